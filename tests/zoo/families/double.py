"""Every univariate family, in double precision."""

from tests.zoo.families._laws import OPERATIONS

globals().update(OPERATIONS)
