"""Write a call to the subject as a person would read it."""

from typing import Any

import numpy as np

from stochcheck.spec import Operation
from stochcheck.subjects.subject import Call

MOST_VALUES = 12
"""Arrays up to this size are written out in full, with exact values."""


def render_call(call: Call, operation: Operation | None) -> str:
    if call.driver is not None or operation is None:
        arguments = ", ".join(map(render, call.arguments))
        return f"{call.driver}({call.operation}, {arguments})" if call.driver else f"{call.operation}({arguments})"
    named = (f"{name}={render(value)}" for name, value in zip(operation.example, call.arguments, strict=False))
    return f"{call.operation}({', '.join(named)})"


def render(value: Any) -> str:
    if isinstance(value, np.ndarray):
        dtype = "" if value.dtype == np.float64 else f"{value.dtype} "
        if value.size <= MOST_VALUES:
            return f"{dtype}{value.tolist()}"
        first, last = value.flat[0].item(), value.flat[-1].item()
        return f"<{' x '.join(map(str, value.shape))} {dtype}values: {first!r}, ..., {last!r}>"
    if isinstance(value, list | tuple):
        more = ", ..." if len(value) > MOST_VALUES else ""
        return f"[{', '.join(map(render, value[:MOST_VALUES]))}{more}]"
    if not isinstance(value, dict):
        return repr(value.item() if isinstance(value, np.generic) else value)
    if "$" not in value:
        return "{" + ", ".join(f"{key!r}: {render(item)}" for key, item in value.items()) + "}"
    details = ", ".join(f"{key}={item!r}" for key, item in value.items() if key != "$")
    return f"{value['$']}({details})" if details else str(value["$"])
