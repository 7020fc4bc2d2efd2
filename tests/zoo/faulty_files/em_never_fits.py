"""The step updates the weights and forgets the components."""

import numpy as np
from scipy import special, stats

CAUGHT_BY = ["mixture.em_gains"]


def mixture_em_step(model, x, weights):
    if any(one["family"] != "weibull" for one in model["components"]):
        raise NotImplementedError("only Weibull components")
    x, weights = x[weights > 0], weights[weights > 0]
    with np.errstate(all="ignore"):
        logs = [stats.weibull_min.logpdf(x, one["shape"], scale=one["scale"]) for one in model["components"]]
        counts = weights @ special.softmax(np.transpose(logs) + np.log(model["weights"]), axis=1)
    return {"weights": (counts / counts.sum()).tolist(), "components": model["components"]}
