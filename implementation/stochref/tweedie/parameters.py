"""The Tweedie parameters: their ranges, their broadcasting, and the closed forms."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from stochref.arguments import NUMBER, Floats, Parameter, as_floats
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


def _plain_numbers(mu: ArrayLike, phi: ArrayLike, p: ArrayLike) -> tuple[float, float, float] | None:
    """The checked parameters, if none is an array. Making arrays of them would take most of a small call."""
    if isinstance(mu, NUMBER) and isinstance(phi, NUMBER) and isinstance(p, NUMBER):
        return MU.scalar(mu), PHI.scalar(phi), P.scalar(p)
    return None


def broadcast(shape: tuple[int, ...], mu: ArrayLike, phi: ArrayLike, p: ArrayLike) -> tuple[tuple[int, ...], Laws]:
    """Check the parameters, and broadcast them with each other and with `shape`."""
    if law := _plain_numbers(mu, phi, p):
        return shape, Laws(np.array([law[0]]), np.array([law[1]]), np.array([law[2]]))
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


@inlined
def _forms(mu: float, phi: float, p: float) -> tuple[float, float, float, float]:
    rate = poisson_rate(mu, phi, p)
    atom = exp_and_complement(-rate)[0]  # to the bit what the CDF gives at 0
    return rate, gamma_shape(p), gamma_scale(mu, phi, p), atom


_forms_of_one = compiled(_forms)


@compiled
def _closed_forms(mu: Floats, phi: Floats, p: Floats, out: Floats) -> None:
    for i in range(out.shape[1]):
        out[0, i], out[1, i], out[2, i], out[3, i] = _forms(at(mu, i), at(phi, i), at(p, i))


def closed_forms(laws: Laws) -> Floats:
    """Rate, shape, scale and P(0), as four rows with a column for each law."""
    sizes = [column.size for column in laws]
    out = np.empty((4, max(sizes) if all(sizes) else 0))
    _closed_forms(*laws, out)
    return out


def _variance(mu: Any, phi: Any, p: Any) -> Any:
    return phi * mu**p


def _shaped_forms(mu: ArrayLike, phi: ArrayLike, p: ArrayLike) -> Any:
    if law := _plain_numbers(mu, phi, p):
        return _forms_of_one(*law)
    shape, laws = broadcast((), mu, phi, p)
    return closed_forms(laws).reshape(4, *shape)


def tweedie_params(mu: ArrayLike, phi: ArrayLike, p: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """The Poisson rate of the jumps, and the Gamma shape and scale of one jump."""
    rate, shape, scale, _ = _shaped_forms(mu, phi, p)
    return rate, shape, scale


def tweedie_mean_var(mu: ArrayLike, phi: ArrayLike, p: ArrayLike) -> dict[str, Any]:
    """The mean and the variance, under the keys "mean" and "var"."""
    if law := _plain_numbers(mu, phi, p):
        return {"mean": law[0], "var": _variance(*law)}
    shape, laws = broadcast((), mu, phi, p)
    variance = _variance(*laws)
    return {"mean": shaped(np.full_like(variance, laws.mu), shape), "var": shaped(variance, shape)}


def tweedie_p0(mu: ArrayLike, phi: ArrayLike, p: ArrayLike) -> Floats:
    """The probability of an exact zero."""
    atom: Floats = _shaped_forms(mu, phi, p)[3]
    return atom
