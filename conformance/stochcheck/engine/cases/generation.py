"""Choose the cases of a check. Most real faults are large but confined to a narrow region, so cover densely."""

import json
import math
from collections.abc import Iterable, Sequence

import numpy as np

from stochcheck.arrays import Floats, Ints
from stochcheck.engine.cases import pairs
from stochcheck.spec import Case, Choice, Integer, Real, Space

ROUND_SHARE = 1 / 12
"""The share of cases that are added at round values, where special-case branches live."""

CORNER_SHARE = 1 / 6

PAIRS_SHARE, FEWEST_PAIRED = 1 / 2, 16
"""The cases that may go to pairs of extremes: this share of the count, or this many if that is more."""


def generate(space: Space, count: int, seed: Sequence[int], *, thorough: bool = True) -> list[Case]:
    """A space's examples, corners and landmarks, a stratified sweep of about `count`, round values, pairs of
    extremes, and last the values beyond its ranges."""
    examples = [case for case in space.completed_examples if thorough or not space.costly(case)]
    if not space.is_swept:
        return distinct(examples if space.examples or space.axes else [space.complete({})])
    rng = np.random.default_rng(seed)
    count = max(2, round(count * space.density))
    landmarks = _landmarks(space, rng, None if thorough else count)
    sweep = _sobol if thorough else _latin_hypercube
    swept = [_at(space, point) for point in sweep(count + len(landmarks), len(space.axes), rng).tolist()]
    chosen = [
        *(case | corner for case, corner in zip(swept, _corners(space, count, rng), strict=False)),
        *(case | landmark for case, landmark in zip(swept[count:], landmarks, strict=True)),
        *swept[:count],
        *_round_values(space, int(count * ROUND_SHARE), rng),
    ]
    if thorough:
        chosen += pairs.within_ranges(space, chosen, max(FEWEST_PAIRED, int(count * PAIRS_SHARE)), rng)
    chosen += pairs.beyond_ranges(space, rng, thorough=thorough)
    return distinct([*examples, *map(space.complete, chosen)])


def distinct(cases: Iterable[Case]) -> list[Case]:
    return list({json.dumps(case, sort_keys=True): case for case in cases}.values())


def divisions(space: Space, cases: Sequence[Case]) -> list[tuple[str, Ints]]:
    """Ways to group neighbouring cases, for faults that are confined to a region: a parameter, and a label for each
    case."""
    found: list[tuple[str, Ints]] = []
    for name, axis in space.ranged.items():
        values = [case[name] for case in cases]
        if isinstance(axis, Choice):
            found.append((name, np.unique(list(map(str, values)), return_inverse=True)[1]))
        elif len(set(values)) > 1:
            ranks = np.searchsorted(np.sort(values), values)
            found += [(name, ranks * regions // len(cases)) for regions in (3, 12) if 2 * regions <= len(cases)]
    return found


def orders(space: Space, cases: Sequence[Case]) -> list[Ints]:
    """The finest division of each number, where the numbers are so few that the cases fill the corners of any two."""
    finest = {name: labels for name, labels in divisions(space, cases) if not isinstance(space.axes[name], Choice)}
    return list(finest.values()) if 3 ** (len(finest) + 1) <= len(cases) else []


def _sobol(count: int, dimensions: int, rng: np.random.Generator) -> Floats:
    from scipy.stats import qmc

    # The keyword is `seed` in older SciPy and `rng` in newer, which still takes `seed`.
    points: Floats = qmc.Sobol(dimensions, seed=rng).random_base2(math.ceil(math.log2(count)))[:count]
    return points


def _latin_hypercube(count: int, dimensions: int, rng: np.random.Generator) -> Floats:
    """As good for a handful of points, and it spares a quick run the half second of importing scipy.stats."""
    return (rng.random((count, dimensions)).argsort(axis=0) + rng.random((count, dimensions))) / count


def _at(space: Space, point: Sequence[float]) -> Case:
    return {name: axis.at(position) for (name, axis), position in zip(space.axes.items(), point, strict=True)}


def _corners(space: Space, count: int, rng: np.random.Generator) -> list[Case]:
    """The lowest and the highest corner, then as many others as the count affords."""
    ranged = {name: axis for name, axis in space.axes.items() if isinstance(axis, Real | Integer)}
    last = 2 ** len(ranged) - 1
    others = 1 + rng.choice(max(last - 1, 0), min(int(count * CORNER_SHARE), max(last - 1, 0)), replace=False)
    return [
        {name: axis.high if corner >> bit & 1 else axis.low for bit, (name, axis) in enumerate(ranged.items())}
        for corner in (0, last, *others.tolist())
    ]


def _landmarks(space: Space, rng: np.random.Generator, most: int | None) -> list[Case]:
    """Partial cases that between them hold every landmark of every axis.

    Half the cases serve each axis at most, so a landmark also meets ordinary values of the other axes.
    With `most`, there are no more cases than that or than the choices need, and chance picks the numbers that fit.
    """
    marks = {name: axis.landmarks() for name, axis in space.axes.items()}
    total = sum(map(len, marks.values()))
    size = max(*map(len, marks.values()), total // 2)
    if most is not None:
        size = max(
            [min(size, most), *(len(marks[name]) for name, axis in space.axes.items() if isinstance(axis, Choice))]
        )
    cases: list[Case] = [{} for _ in range(size)]
    for name, values in marks.items():
        for value, index in zip(rng.permutation(len(values)), rng.permutation(size), strict=False):
            cases[index][name] = values[value]
    return cases


def _round_values(space: Space, count: int, rng: np.random.Generator) -> list[Case]:
    cases = [_at(space, point) for point in rng.random((count, len(space.axes))).tolist()]
    return [
        {name: axis.rounded(case[name], 1 + index % 2) for name, axis in space.axes.items()}
        for index, case in enumerate(cases)
    ]
