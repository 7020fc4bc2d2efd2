"""The Tweedie parameters: their ranges, their broadcasting, and the closed forms."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from stochref.arguments import Floats, Parameter, as_floats
from stochref.numerics.compiled import compiled, helper, inlined
from stochref.numerics.elementary import exp_and_complement, power

# Within these limits the rate, the scale and the variance are all ordinary doubles.
MU = Parameter("mu", 1e-100, 1e100)
PHI = Parameter("phi", 1e-100, 1e100)
P = Parameter("p", 1.0, 2.0)


class Laws(NamedTuple):
    """Checked parameters as flat arrays. Each holds one value per row, or a single one for all rows."""

    mu: Floats
    phi: Floats
    p: Floats

    @property
    def is_single(self) -> bool:
        return self.mu.size == self.phi.size == self.p.size == 1


def broadcast(shape: tuple[int, ...], mu: ArrayLike, phi: ArrayLike, p: ArrayLike) -> tuple[tuple[int, ...], Laws]:
    """Check the parameters, and broadcast them with each other and with `shape`."""
    if isinstance(mu, float | int) and isinstance(phi, float | int) and isinstance(p, float | int):
        return shape, Laws(np.array([MU.scalar(mu)]), np.array([PHI.scalar(phi)]), np.array([P.scalar(p)]))
    arrays = MU.array(mu), PHI.array(phi), P.array(p)
    shapes = [array.shape for array in arrays]
    if any(own and own != shape for own in shapes):
        try:
            shape = np.broadcast_shapes(shape, *shapes)
        except ValueError:
            raise ValueError(f"mu, phi and p have shapes {shapes}, which do not fit {shape}") from None
    return shape, Laws(*[array.ravel() if array.size == 1 else _flat(array, shape) for array in arrays])


def broadcast_with(
    name: str, values: ArrayLike, mu: ArrayLike, phi: ArrayLike, p: ArrayLike
) -> tuple[tuple[int, ...], Floats, Laws]:
    """The shape of the result, the flat first argument, and the laws of its rows."""
    array = as_floats(name, values)
    shape, laws = broadcast(array.shape, mu, phi, p)
    return shape, _flat(array, shape), laws


def _flat(array: Floats, shape: tuple[int, ...]) -> Floats:
    return array.ravel() if array.shape == shape else np.broadcast_to(array, shape).flatten()


def shaped(flat: Floats, shape: tuple[int, ...]) -> Floats:
    """A NumPy scalar for the empty shape, as from a ufunc."""
    return flat.reshape(shape)[()]


@inlined
def at(column: Floats, row: int) -> float:
    """A row's value in one field of `Laws`."""
    return float(column[row if column.size > 1 else 0])


@helper
def copy_rows(column: Floats, first: int, out: Floats) -> None:
    """`at` for a run of rows, as input to a vectorised loop."""
    if column.size > 1:
        rows = column[first:]
        for k in range(out.size):
            out[k] = rows[k]
    else:
        for k in range(out.size):
            out[k] = column[0]


@inlined
def poisson_rate(mu: float, phi: float, p: float) -> float:
    return power(mu, 2.0 - p) / (phi * (2.0 - p))


@inlined
def gamma_shape(p: float) -> float:
    return (2.0 - p) / (p - 1.0)


@inlined
def gamma_scale(mu: float, phi: float, p: float) -> float:
    return phi * (p - 1.0) * power(mu, p - 1.0)


@compiled
def _closed_forms(mu: Floats, phi: Floats, p: Floats, out: Floats) -> None:
    for i in range(out.shape[1]):
        out[0, i] = poisson_rate(at(mu, i), at(phi, i), at(p, i))
        out[1, i] = gamma_shape(at(p, i))
        out[2, i] = gamma_scale(at(mu, i), at(phi, i), at(p, i))
        out[3, i] = exp_and_complement(-out[0, i])[0]  # to the bit what the CDF gives at 0


def closed_forms(laws: Laws) -> Floats:
    """Rate, shape, scale and P(0), as four rows with a column for each law."""
    sizes = [column.size for column in laws]
    out = np.empty((4, max(sizes) if all(sizes) else 0))
    _closed_forms(*laws, out)
    return out


def tweedie_params(mu: ArrayLike, phi: ArrayLike, p: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """The Poisson rate of the jumps, and the Gamma shape and scale of one jump."""
    shape, laws = broadcast((), mu, phi, p)
    rate, jump_shape, scale, _ = closed_forms(laws).reshape(4, *shape)
    return rate, jump_shape, scale


def tweedie_mean_var(mu: ArrayLike, phi: ArrayLike, p: ArrayLike) -> dict[str, Floats]:
    """The mean and the variance, under the keys "mean" and "var"."""
    shape, laws = broadcast((), mu, phi, p)
    variance = laws.phi * laws.mu**laws.p
    return {"mean": shaped(np.full_like(variance, laws.mu), shape), "var": shaped(variance, shape)}


def tweedie_p0(mu: ArrayLike, phi: ArrayLike, p: ArrayLike) -> Floats:
    """The probability of an exact zero."""
    shape, laws = broadcast((), mu, phi, p)
    return shaped(closed_forms(laws)[3], shape)
