"""`fit`: summarise the data, search the summary for the maximum, and finish with EM on the rows."""

from .driver import fit
from .em import Fit

__all__ = ["Fit", "fit"]
