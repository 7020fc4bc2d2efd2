"""The JSON Schema of report.json, from the record's model."""

import json

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from stochcheck.report.record import SCHEMA_VERSION, Report

ALWAYS_PRESENT = ("schema_version", "verdict", "checks")
"""Promised to every reader, although the model has defaults for them."""


class _AsWritten(GenerateJsonSchema):
    def float_schema(self, schema: core_schema.FloatSchema) -> JsonSchemaValue:
        finite = super().float_schema(schema)
        return finite if "maximum" in finite else {"anyOf": [finite, {"enum": ["NaN", "Infinity", "-Infinity"]}]}

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def render() -> str:
    schema = Report.model_json_schema(mode="serialization", schema_generator=_AsWritten)
    schema["required"] = [*ALWAYS_PRESENT, *schema["required"]]
    schema["title"] = f"A stochcheck report, schema version {SCHEMA_VERSION}"
    return json.dumps({"$schema": _AsWritten.schema_dialect, **schema}, indent=1) + "\n"
