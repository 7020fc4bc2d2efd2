"""`assert_follows` reads the draws of any array library, and judges them in the precision in which they come."""

import functools

import numpy as np
import pytest
from scipy import stats

import stochcheck

follows = functools.partial(stochcheck.assert_follows, draws=100_000, seed=1)


class Foreign:
    """An array that NumPy may not read, as CuPy's is."""

    def __init__(self, values, dtype="float32"):
        self._values, self.shape, self.dtype = values, values.shape, f"foreign.{dtype}"

    def __array__(self, *_, **__):
        raise TypeError("Implicit conversion to a NumPy array is not allowed")

    def tolist(self):
        return self._values.tolist()


def tensor(x, dtype="float32", **options):
    torch = pytest.importorskip("torch")
    return torch.tensor(x, dtype=getattr(torch, dtype), **options)


FORMATS = {
    "float16": lambda x: x.astype(np.float16),
    "big-endian float32": lambda x: x.astype(">f4"),
    "a list of float32": lambda x: list(x.astype(np.float32)),
    "another library's": lambda x: Foreign(x.astype(np.float32)),
    "a tensor": tensor,
    "a tensor with gradients": lambda x: tensor(x, requires_grad=True),
    "a float16 tensor": lambda x: tensor(x, "float16"),
    "a bfloat16 tensor": lambda x: tensor(x, "bfloat16", requires_grad=True),
    "a list of tensors": lambda x: list(tensor(x, "bfloat16", requires_grad=True)),
}


@pytest.mark.parametrize("name", FORMATS)
def test_rounding_to_the_format_is_excused_and_nothing_more(name):
    cast, draws = FORMATS[name], 5000 if name == "a list of tensors" else 100_000
    assert follows(lambda n, rng: cast(rng.normal(100, 1, n)), stats.norm(100, 1), draws=draws).estimates
    with pytest.raises(AssertionError, match="e-value"):
        follows(lambda n, rng: cast(rng.normal(100.3, 1, n)), stats.norm(100, 1), draws=draws)


@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16"])
@pytest.mark.parametrize(
    ("family", "right", "wrong", "law"),
    [
        ("Normal", (0.1, 0.003), (0.101, 0.003), stats.norm(0.1, 0.003)),
        ("Normal", (0, 1), (0, 1.15), stats.norm()),
        ("Uniform", (-1, 2.3), (-0.7, 2.3), stats.uniform(-1, 3.3)),
        ("Poisson", (1000,), (1025,), stats.poisson(1000)),
    ],
)
def test_pytorchs_own_samplers_pass_in_each_format(dtype, family, right, wrong, law):
    torch = pytest.importorskip("torch")

    def sampler(parameters):
        distribution = getattr(torch.distributions, family)(*(tensor(one, dtype) for one in parameters))
        return lambda n: distribution.sample((n,))

    with torch.random.fork_rng():
        torch.manual_seed(1)
        assert follows(sampler(right), law).estimates
        with pytest.raises(AssertionError, match="e-value"):
            follows(sampler(wrong), law)


@pytest.mark.parametrize(
    ("name", "law"),
    [("float16", stats.norm(0.1, 0.003)), ("a bfloat16 tensor", stats.norm()), ("", stats.norm(1.7e9, 1e-3))],
)
def test_a_wide_slack_does_not_hide_dependence(name, law):
    cast = FORMATS.get(name, np.asarray)
    with pytest.raises(AssertionError, match="independent"):
        follows(lambda n, rng: cast(np.sort(law.rvs(size=n, random_state=rng))), law)


def test_counts_that_the_format_rounds_are_excused():
    law = stats.rv_discrete(values=([0, 1e9, 1e9 + 1], [0.5, 0.25, 0.25]))
    assert follows(lambda n, rng: rng.choice(law.xk, n, p=law.pk).astype(np.float32), law).estimates
    with pytest.raises(AssertionError, match="e-value"):
        follows(lambda n, rng: rng.choice(law.xk, n).astype(np.float32), law)
    # The greatest value, 4099, rounds to 4100.
    assert follows(lambda n, rng: rng.integers(4100, size=n).astype(np.float16), stats.randint(0, 4100)).estimates
    with pytest.raises(AssertionError, match="from 0 to 4099"):
        follows(lambda n, rng: rng.integers(4120, size=n).astype(np.float16), stats.randint(0, 4100))


@pytest.mark.parametrize(
    ("sampler", "law", "cause"),
    [
        (lambda n: Foreign(np.zeros(n), "float8_e5m2"), stats.norm(), "float8_e5m2 are too coarse"),
        (lambda n: np.full(n, 1e15, np.float32), stats.poisson(1e15), "too narrow for float32"),
        (lambda n: np.zeros(n, np.float16), stats.norm(1e6, 1e4), "beyond the range of float16"),
    ],
)
def test_a_format_that_cannot_hold_the_law_is_refused(sampler, law, cause):
    with pytest.raises(stochcheck.UsageError, match=cause):
        follows(sampler, law)
