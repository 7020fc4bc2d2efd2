"""The adapters that come with the suite."""

from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent / "adapters"
"""Not a package: each file is loaded on its own, perhaps by another interpreter, and cannot shadow its library.
One may import another by its bare name."""


@dataclass(frozen=True)
class Adapter:
    name: str
    library: str
    """What to install, as pip, R or npm calls it. Where it comes with a language, that language's name."""
    covers: str
    suffix: str = ".py"

    @property
    def file(self) -> Path:
        return FOLDER / f"for_{self.name.replace('-', '_')}{self.suffix}"


ADAPTERS = {
    adapter.name: adapter
    for adapter in (
        Adapter("scipy", "scipy", "the families in scipy.stats"),
        Adapter("numpy", "numpy", "the samplers of NumPy's Generator"),
        Adapter("numpy-legacy", "numpy", "the samplers of NumPy's RandomState"),
        Adapter("random", "python", "the samplers of Python's random"),
        Adapter("torch", "torch", "the families in torch.distributions, in single precision"),
        Adapter("jax", "jax", "the families in jax.random and jax.scipy.stats, in single precision"),
        Adapter("jax-x64", "jax", "the same in double precision"),
        Adapter("r-stats", "R", "the families in R's stats", ".R"),
        Adapter("cpp", "c++", "the samplers of C++ <random>"),
        Adapter("jstat", "jstat", "the families in jStat, in JavaScript", ".mjs"),
        Adapter("gpytorch", "gpytorch", "GP kernels, posterior, likelihood and draws"),
        Adapter("tinygp", "tinygp", "GP kernels, posterior, likelihood and draws"),
        Adapter("george", "george", "GP kernels, posterior, likelihood and draws"),
        Adapter("glum", "glum", "Tweedie log-density"),
        Adapter("mixle", "mixle", "Tweedie, CRP and the mixture classes"),
        Adapter("sklearn", "scikit-learn", "GP regression and Gaussian mixtures"),
        Adapter("statsmodels", "statsmodels", "Tweedie log-density"),
        Adapter("superglm", "superglm", "Tweedie log-density and draws"),
        Adapter("tweedie", "tweedie", "Tweedie functions and draws, from PyPI"),
        Adapter("mgcv", "mgcv", "Tweedie log-density and draws, in R", ".R"),
        Adapter("r-tweedie", "tweedie", "Tweedie functions and draws, in R", ".R"),
    )
}

OTHER_NAMES = {"r-mgcv": "mgcv", "scikit-learn": "sklearn"}


def find(name: str) -> Adapter | None:
    return ADAPTERS.get(OTHER_NAMES.get(name, name))
