"""Text and numbers made fit to show, whoever wrote them."""

import math
import re
from decimal import ROUND_CEILING, Context

# CI services obey "::name" at the start of a line of a job's log, and "##name[" anywhere in it.
CI_COMMAND = re.compile(r"(?<=#)#(?=\w{0,10}\[)|^( *:):", re.MULTILINE)
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def printable(text: str) -> str:
    """Text with control characters, direction marks and CI commands spelled out, so that it acts on nothing."""
    if not text.isprintable():
        text = "".join(c if c.isprintable() or c == "\n" else c.encode("unicode_escape").decode() for c in text)
    return CI_COMMAND.sub(lambda found: rf"{found[1] or ''}\x{ord(found[0][-1]):x}", text)


def barred(text: str) -> str:
    """Printable text whose later lines start with a bar, so that none can pass for a line of ours."""
    return printable(text).replace("\n", "\n  | ")


def one_line(text: str, most: int = 300) -> str:
    return printable(shortened(text, most).replace("\n", r"\n"))


def shortened(text: str, most: int = 3000) -> str:
    """The start and the end of a long text. The record keeps it whole."""
    return text if len(text) <= most else f"{text[: most // 2]} [...] {text[-most // 2 :]}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: list[str], most: int = 6) -> str:
    return (
        ", ".join(names) if len(names) <= most else f"{', '.join(names[: most - 1])} and {len(names) - most + 1} more"
    )


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(SUPERSCRIPTS)


def number(value: float, digits: int = 3, zeros: int = 6) -> str:
    """A number to so many significant digits, in full unless that takes more than about `zeros` zeros."""
    if not math.isfinite(value) or value == 0:
        return f"{value + 0:g}"
    rounded = Context(prec=digits).create_decimal(value).normalize()
    exponent = rounded.adjusted()
    if -zeros <= exponent <= zeros + 1:
        return f"{rounded:,f}"
    mantissa = f"{rounded.scaleb(-exponent):f}"
    return ("" if mantissa == "1" else f"{mantissa}\N{MULTIPLICATION SIGN}") + power_of_ten(exponent)


def upper_bound(value: float) -> str:
    """A bound to two digits, rounded up so that it never claims too much."""
    return number(float(Context(prec=2, rounding=ROUND_CEILING).create_decimal(f"{value:.12g}")), digits=2)
