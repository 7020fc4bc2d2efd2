"""The adapters that come with the suite."""

from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).parent / "adapters"
"""Not a package: each file is loaded on its own, perhaps by another interpreter, and cannot shadow its library."""


@dataclass(frozen=True)
class Adapter:
    name: str
    library: str
    """What to install, as pip or R calls it."""
    covers: str
    suffix: str = ".py"

    @property
    def file(self) -> Path:
        return FOLDER / f"for_{self.name.replace('-', '_')}{self.suffix}"


ADAPTERS = {
    adapter.name: adapter
    for adapter in (
        Adapter("george", "george", "GP kernels, posterior, likelihood and draws"),
        Adapter("glum", "glum", "Tweedie log-density"),
        Adapter("mixle", "mixle", "Tweedie, CRP and the mixture classes"),
        Adapter("scipy", "scipy", "the base samplers and densities of SciPy and NumPy"),
        Adapter("sklearn", "scikit-learn", "GP regression and Gaussian mixtures"),
        Adapter("statsmodels", "statsmodels", "Tweedie log-density"),
        Adapter("superglm", "superglm", "Tweedie log-density and draws"),
        Adapter("tweedie", "tweedie", "Tweedie functions and draws, from PyPI"),
        Adapter("mgcv", "mgcv", "Tweedie log-density and draws, in R", ".R"),
        Adapter("r-tweedie", "tweedie", "Tweedie functions and draws, in R", ".R"),
    )
}

OTHER_NAMES = {"numpy": "scipy", "r-mgcv": "mgcv", "scikit-learn": "sklearn"}


def find(name: str) -> Adapter | None:
    return ADAPTERS.get(OTHER_NAMES.get(name, name))
