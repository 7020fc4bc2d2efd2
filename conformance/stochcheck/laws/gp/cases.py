"""The Gaussian-process problems that are tried, each as a few scalars. `problem.py` builds their arrays."""

from dataclasses import replace

from stochcheck.laws.gp.oracle import KERNELS
from stochcheck.spec import Case, Choice, Integer, Layout, Real, Space
from stochcheck.spec.space import Axis, significant

YEARS, TIMESTAMPS = 2020.0, 1.7e9

LARGE = 1030
"""Past both 1,000 and 1,024, where libraries turn to blocks and approximations."""


def _lengthscale_and_noise(case: Case) -> Case:
    unit = 1e4 if case.get("offset") == TIMESTAMPS else 1.0
    derived = {"lengthscale": significant(case["reach"] * unit, 7)}
    if "noise_ratio" in case:
        derived["noise"] = significant(case["noise_ratio"] * case["variance"], 7)
    if case.get("noise_ratio") == 0:  # Without noise, only points that lie well apart make a problem at all.
        derived["spacing"] = max(case["spacing"], 2.0)
        if "repeats" in case:
            derived["repeats"] = False
    return derived


def is_costly(case: Case) -> bool:
    return bool(max(case["points"], case.get("targets", 0)) > SIZES.high)


def _held(value: float) -> Real:
    """An axis of one value, which a user's range can still move."""
    return Real(value, value, plain=value)


def with_examples(space: Space, *examples: Case) -> Space:
    """The space with these examples, less the parameters that it does not have."""
    return replace(space, examples=[{name: one[name] for name in one if name in space.axes} for one in examples])


KERNEL = Choice(KERNELS, declinable=True)
SIZES = Integer(1, 64, beyond=[LARGE])
FEW = [
    {"points": points, "targets": targets, "dimensions": dimensions}
    for points, targets, dimensions in ((8, 8, 1), (64, 64, 3), (LARGE, 64, 3))
]
_POINTS = Space(
    {
        "points": SIZES,
        "dimensions": Integer(1, 5, beyond=[50]),
        "offset": Choice((0.0, 0.0, YEARS, TIMESTAMPS)),
        "reach": Real(1e-3, 1e3, plain=1.0),
        "spacing": Real(0.01, 4, plain=1.0),
        "variance": Real(0.01, 1e10, plain=1.0),
        "repeats": Choice((False, False, True)),
        "gap": Choice([0.0], beyond=[1e3, 1e7]),
        "layout": Layout(),
    },
    derive=_lengthscale_and_noise,
    costly=is_costly,
    few=FEW,
)

PAIRS = _POINTS.but(targets=SIZES)
PRIOR = _POINTS.but(kernel=KERNEL)
DATA = PRIOR.but(noise_ratio=Real(1e-6, 1, plain=0.1, beyond=[0.0]))
POSTERIOR = DATA.but(targets=SIZES)

# Well conditioned even in single precision, for requirements that have nothing to do with scales.
ORDINARY_PRIOR = Space(
    {"kernel": KERNEL, "points": Integer(1, 8), "dimensions": Choice((1, 3)), "layout": Layout()},
    derive=_lengthscale_and_noise,
    few=FEW,
).but(reach=_held(1.5), spacing=_held(0.8), variance=_held(2.0))
ORDINARY = ORDINARY_PRIOR.but(targets=Integer(1, 8), noise_ratio=_held(0.05))


def at_every_scale(space: Space) -> Space:
    """An ordinary space at any size and in any units, for requirements on how calls follow one another."""
    axes: dict[str, Axis] = {
        "points": Integer(1, 64),
        "targets": Integer(1, 64),
        "reach": Real(1e-3, 1e3, plain=1.5),
        "variance": Real(0.01, 1e10, plain=2.0),
        "noise_ratio": Real(0.01, 1, plain=0.05, beyond=[0.0]),
    }
    return replace(space, axes={name: axes.get(name, axis) for name, axis in space.axes.items()})


# The bounds grow with offset / lengthscale times the size and conditioning of the data. These keep them tight.
TIGHT_TIMESTAMPS = POSTERIOR.but(
    offset=Choice((TIMESTAMPS,)),
    reach=Real(5e-3, 100, plain=0.01),
    points=Integer(1, 12),
    targets=Integer(1, 64),
    gap=Choice([0.0]),
    noise_ratio=Real(0.02, 1, plain=0.1),
)

# A smooth kernel on close points is singular to working precision, so an absolute jitter is lost at a large variance.
SINGULAR: Case = {"points": 20, "targets": 20, "spacing": 0.05, "variance": 1e8, "noise_ratio": 0.01}
# About the worst conditioning in the core range, where an unstable solve loses the most.
CROWDED: Case = {"points": 64, "targets": 16, "spacing": 0.02, "noise_ratio": 1e-6}
_SCATTERED: Case = {"spacing": 0.03, "variance": 3.0, "noise_ratio": 0.01, "layout": 1}
# Of equal failures the first is shrunk, so this goes before the large cases.
FEW_POINTS = _SCATTERED | {"points": 6, "targets": 4, "spacing": 0.7, "repeats": True}
# Shapes at which code can take the axis of points for that of dimensions.
LIKE_SHAPES = [_SCATTERED | {"points": size, "targets": size, "dimensions": 3, "spacing": 0.7} for size in (1, 3)]
MANY_POINTS = _SCATTERED | {"points": LARGE, "targets": 9}
MANY_TARGETS = _SCATTERED | {"points": 9, "targets": LARGE}
# So far apart that each observation matters where it lies.
SPARSE_POINTS = MANY_POINTS | {"dimensions": 3, "spacing": 1.0}
# Well conditioned even in single precision: a few lengthscales across, yet with few close neighbours.
AIRY: Case = {"dimensions": 5, "spacing": 2.0, "variance": 3.0, "noise_ratio": 1.0, "layout": 1}
AIRY_POINTS, AIRY_TARGETS = AIRY | {"points": LARGE, "targets": 9}, AIRY | {"points": 9, "targets": LARGE}
AIRY_YEARS = AIRY_POINTS | {"offset": YEARS}
# Close enough for an error in the distances to tell, and noisy enough for single precision to show it.
MANY_YEARS = AIRY_YEARS | {"dimensions": 2, "spacing": 0.5}
# Libraries have a route for middling sizes too, which the sweep meets only by chance.
HUNDREDS = _SCATTERED | {"points": 260, "targets": 130, "dimensions": 2, "spacing": 1.5, "noise_ratio": 0.3}

EXTREME = POSTERIOR.but(
    points=Integer(1, 24),
    targets=Integer(1, 64),
    dimensions=Integer(1, 5),
    gap=Choice([0.0]),
    offset=Choice((0.0,)),
    reach=Real(1e-60, 1e60, plain=1.0),
    spacing=Real(1e-9, 1e6, plain=1.0),
    variance=Real(1e-60, 1e60, plain=1.0),
    noise_ratio=Real(1e-18, 1e12, plain=0.1),
)
