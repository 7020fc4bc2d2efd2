"""The compliance table and the page of confirmed faults, from reports/libraries.json."""

import json
from pathlib import Path

from stochcheck.laws.catalogue import READING_ORDER
from stochcheck.subjects.bundled import ADAPTERS
from tests.published.libraries import LIBRARIES

REPORTS = Path(__file__).parents[2] / "reports"
RESULTS = REPORTS / "libraries.json"

COMPLIANCE = """\
# Compliance of published libraries

Made by `tox -e reports`, which runs [bundled adapters](../docs/testing.md#bundled-adapters) at the strict level. A
cell counts the checks that passed among those that the library supports; the strict column has those that core lacks.
The spec asks more than many libraries promise, and one fault often fails several checks, so read a count beside the
[confirmed faults](faults.md).

Digits are -log10 of the largest error against the oracle over the core range, as a share of the quantity's natural
scale. They are 0 where an answer was not finite, and left out where the check ended in an error.
"""
FAULTS = """\
# Confirmed faults

Made by `tox -e reports`. The suite found each from generated cases alone. The code shown was then run as it stands,
without the adapter, after the imports at the head of its section. Right values come from a closed form or from sums in
50-digit arithmetic, not from the suite's oracle. A fault here is a departure from [the spec](../docs/spec.md), which a
library may not promise to meet.
"""
ONLY_SLOW = "The table counts that as a failure, but it depends on the machine, and no wrong answer was seen there."


def read_results():
    return json.loads(RESULTS.read_text(encoding="utf-8")) if RESULTS.exists() else {}


def render(results):
    ordered = {name: results[name] for name in LIBRARIES if name in results}
    return {REPORTS / "compliance.md": _compliance(ordered), REPORTS / "faults.md": _faults(ordered)}


def found_by(fault, result):
    """The failed checks that a fault explains, if the second route confirmed it. Only a hang explains a time-out."""
    outcome = result["faults"].get(fault.title, {})
    failed = [check for check in result["failed"] if outcome.get("hangs") or check not in result["timed_out"]]
    return list(filter(fault.explains, failed)) if outcome.get("confirmed") else []


def shown(name, result):
    return [fault for fault in LIBRARIES[name].faults if found_by(fault, result)]


def unexplained(name, result, timed_out=False):
    """The failed checks that no fault explains: those that only ran out of time, or the rest."""
    explained = {check for fault in LIBRARIES[name].faults for check in found_by(fault, result)}
    return [one for one in result["failed"] if one not in explained and (one in result["timed_out"]) == timed_out]


def _listed(checks, most=None):
    more = f" and {len(checks) - most} more" if most and len(checks) > most else ""
    return ", ".join(f"`{check}`" for check in checks[:most]) + more


def _title(name, result):
    return f"{LIBRARIES[name].title} {result['versions'][ADAPTERS[name].library]}"


def _compliance(results):
    lines = [COMPLIANCE, "| Library | Law | Core | Strict | Digits |", "|---|---|---|---|---|"]
    for name, result in results.items():
        for law in sorted(result["laws"], key=READING_ORDER.index):
            cells = [_cell(result["laws"][law].get(level)) for level in ("core", "strict")]
            own = {check: value for check, value in sorted(result["digits"].items()) if check.startswith(f"{law}.")}
            digits = ", ".join(f"{check.partition('.')[2]} {value:.1f}" for check, value in own.items())
            lines.append(f"| {_title(name, result)} | {law} | {' | '.join(cells)} | {digits} |")
    lines += [
        "",
        "## The runs",
        "",
        "| Adapter | Profile | Seed | Limit on a call | Versions |",
        "|---|---|---|---|---|",
    ]
    for name, result in results.items():
        versions = ", ".join(map(" ".join, sorted(result["versions"].items())))
        closer = _listed(LIBRARIES[name].closer)
        profile = result["profile"] + (f"; default for {closer}" if closer else "")
        lines.append(f"| `{name}` | {profile} | {result['seed']} | {result['timeout']:g} s | {versions} |")
    return "\n".join(lines) + "\n"


def _cell(counts):
    if counts is None:
        return ""
    return f"{'pass' if counts['passed'] == counts['judged'] else '**fail**'} {counts['passed']}/{counts['judged']}"


def _faults(results):
    blocks = [FAULTS.rstrip()]
    for name, result in results.items():
        library, fence = LIBRARIES[name], "```r" if ADAPTERS[name].suffix == ".R" else "```py"
        if not result["failed"]:
            continue
        blocks += [f"## {_title(name, result)}", library.note, f"{fence}\n{library.imports}\n```"]
        for fault in shown(name, result):
            outcome = result["faults"][fault.title]
            found = _listed(found_by(fault, result), most=4)
            blocks += [f"### {fault.title}", "\n".join([fence, *fault.lines, "```"])]
            blocks.append(f"- Result: `{outcome['returned']}`\n- Right: {outcome['right']}\n- Found by: {found}")
        if slow := unexplained(name, result, timed_out=True):
            blocks += ["### Out of time", f"A call ran past the limit in {_listed(slow)}. {ONLY_SLOW}"]
        if rest := unexplained(name, result):
            blocks += ["### Not confirmed", f"These checks failed too: {_listed(rest)}."]
    return "\n\n".join(filter(None, blocks)) + "\n"
