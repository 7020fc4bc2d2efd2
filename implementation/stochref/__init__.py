"""The reference implementation: Tweedie, Dirichlet-process and Gaussian-process laws, and mixtures."""

from stochref import dirichlet, gp, mixture, tweedie
from stochref.dirichlet import *  # noqa: F403
from stochref.gp import *  # noqa: F403
from stochref.mixture import *  # noqa: F403
from stochref.tweedie import *  # noqa: F403

__all__ = []
__all__ += tweedie.__all__
__all__ += dirichlet.__all__
__all__ += gp.__all__
__all__ += mixture.__all__
