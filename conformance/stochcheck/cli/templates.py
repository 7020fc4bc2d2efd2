"""The adapter that `stochcheck init` writes: a function for each of the catalogue's operations, yet to be filled in."""

import shlex
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from stochcheck.engine.trials.calls import render
from stochcheck.gate.overlooked import ADAPTER_HEADING
from stochcheck.spec import Law, Operation

WIDTH = 100

HEADING = f"""\
{ADAPTER_HEADING} Make each function that your library has call it, and delete the rest, or leave them as \
they are: the report shows what is declined. Translate conventions here, but never repair a result.

    stochcheck doctor {{file}}    # one call of each function
    stochcheck run {{file}}       # the verdict

If your code computes in single precision, uncomment the next line."""


@dataclass(frozen=True)
class Language:
    suffix: str
    preamble: str
    function: str
    gap: str
    notes: dict[str, str]
    """What there is to know about each kind of argument."""
    left_out: tuple[str, ...] = ()
    """Parameters and operations that the language does without."""
    marker: str = "#"
    """What starts a comment."""


LANGUAGES = {
    "python": Language(
        ".py",
        preamble='# PRECISION = "float32"\n\n# import mylibrary',
        function="{comment}\ndef {name}({parameters}):\n    raise NotImplementedError",
        gap="\n\n\n",
        notes={
            "vector": "a 1-D NumPy array",
            "matrix": "a NumPy array with a row for each point",
            "rng": "a numpy.random.Generator, from which all randomness must come",
            "kernel": "a function of (X1, X2), with .name, .lengthscale and .variance",
            "atoms": "a function of K",
            "data": "dictionaries and lists",
        },
    ),
    "r": Language(
        ".R",
        preamble='# PRECISION <- "float32"\n\n# library(mylibrary)\n\n'
        "# Draw from R's own generator, which the suite seeds: do not call set.seed. Return several results\n"
        "# as a list, and a dictionary as a named list.",
        function="{comment}\n{name} <- function({parameters}) {{\n  decline()\n}}",
        gap="\n\n",
        notes={
            "vector": "a numeric vector",
            "matrix": "a matrix with a row for each point",
            "kernel": 'a function of (X1, X2), with the attributes "name", "lengthscale" and "variance"',
            "atoms": "a function of K",
            "data": "named lists and vectors",
        },
        left_out=("rng", "mixture_object"),
    ),
    "javascript": Language(
        ".mjs",
        preamble='// export const PRECISION = "float32";\n\n// import mylibrary from "mylibrary";',
        function="{comment}\nexport function {name}({parameters}) {{\n  decline();\n}}",
        gap="\n\n",
        notes={
            "vector": "an array of numbers",
            "matrix": "an array with a row for each point",
            "rng": "a function that gives a uniform number. It is also Math.random, which the suite seeds",
            "kernel": "a function of (X1, X2), with .name, .lengthscale and .variance",
            "atoms": "a function of K",
            "data": "objects and arrays",
        },
        left_out=("mixture_object",),
        marker="//",
    ),
}


def adapter(file: str, language: Language, laws: Sequence[Law]) -> str:
    heading = _comment(language, *HEADING.format(file=shlex.quote(file) if file.isprintable() else "FILE").split("\n"))
    blocks = [f"{heading}\n{language.preamble}"]
    for law in laws:
        blocks.append(_comment(language, f"==== {law.title or law.name} ====", " ".join(law.summary.split())))
        blocks += [_function(one, language) for one in law.operations if one.name not in language.left_out]
    return language.gap.join(blocks) + "\n"


def _function(operation: Operation, language: Language) -> str:
    example = {name: value for name, value in operation.example.items() if name not in language.left_out}
    comment = _comment(language, f"Returns {operation.returns}.", *_notes(example, language))
    return language.function.format(comment=comment, name=operation.name, parameters=", ".join(example))


def _notes(example: dict[str, Any], language: Language) -> Iterator[str]:
    for kind, note in language.notes.items():
        if names := [name for name, value in example.items() if _kind(value) == kind]:
            shown = f", such as {render(example[names[0]])}" if kind == "data" else ""
            yield f"  {', '.join(names)}: {note}{shown}"


def _kind(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return "vector" if value.ndim == 1 else "matrix"
    return str(value.get("$", "data")) if isinstance(value, dict) else "number"


def _comment(language: Language, *paragraphs: str) -> str:
    lines = [
        line
        for text in paragraphs
        for line in textwrap.wrap(
            text, WIDTH - 1 - len(language.marker), subsequent_indent="    " * text.startswith(" ")
        )
        or [""]
    ]
    return "\n".join(f"{language.marker} {line}".rstrip() for line in lines)
