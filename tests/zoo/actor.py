"""The reference, able to take on any fault of the zoo, so that one process can play them all."""

import stochref
from tests.zoo import faults

_REFERENCE = {name: getattr(stochref, name) for name in stochref.__all__}
globals().update(_REFERENCE)


def become(name):
    fault = faults()[name]
    globals().update(_REFERENCE | {fault.operation: fault.function})
