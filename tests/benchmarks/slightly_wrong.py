"""The reference with one small fault of a chosen size, as a subject."""

import numpy as np

import stochref

_REFERENCE = {name: getattr(stochref, name) for name in stochref.__all__}
globals().update(_REFERENCE)


def _faults(size, place):
    """`place`, from 0 to 1, says where a local fault lies."""

    def in_window(mu, phi, p, n, rng):
        decades = np.log10(stochref.tweedie_params(mu, phi, p)[0]) - 2.8 * place
        return stochref.tweedie_rng(mu * (1 + size * ((decades >= 0) & (decades <= 0.2))), phi, p, n, rng)

    def at_low_rates(mu, phi, p, n, rng):
        faulty = (stochref.tweedie_params(mu, phi, p)[0] < 0.1) & (p >= 1.4)
        return stochref.tweedie_rng(mu * (1 + size * faulty), phi, p, n, rng)

    def with_strays(mu, phi, p, n, rng):
        y = stochref.tweedie_rng(mu, phi, p, n, rng)
        far = mu + 40 * np.sqrt(phi * mu**p) + 40 * stochref.tweedie_params(mu, phi, p)[2]
        return np.where(rng.random(n) < size, far, y)

    def wider_posterior(Xtr, ytr, Xte, kernel, n, rng, noise):
        mean = stochref.gp_posterior(Xtr, ytr, Xte, kernel, noise)[0]
        return mean + np.sqrt(1 + size) * (stochref.gp_posterior_sample(Xtr, ytr, Xte, kernel, n, rng, noise) - mean)

    def share_moved(model, n, rng):
        weights = np.array(model["weights"])
        if len(weights) > 1:
            giver, taker = np.argsort(weights)[[-1, -2]] if place < 0.5 else (0, -1)
            if weights[giver] > size and weights[taker] > 0:
                weights[giver], weights[taker] = weights[giver] - size, weights[taker] + size
        return stochref.mixture_rng(model | {"weights": weights.tolist()}, n, rng)

    return {
        "mean": lambda mu, phi, p, n, rng: stochref.tweedie_rng(mu * (1 + size), phi, p, n, rng),
        "dispersion": lambda mu, phi, p, n, rng: stochref.tweedie_rng(mu, phi * (1 + size), p, n, rng),
        "window": in_window,
        "insurance": at_low_rates,
        "strays": with_strays,
        "sticks": lambda alpha, K, n, rng: stochref.gem_rng(alpha * (1 + size), K, n, rng),
        "tables": lambda alpha, n, rng: stochref.crp_rng(alpha * (1 + size), n, rng),
        "prior": lambda X, kernel, n, rng: np.sqrt(1 + size) * stochref.gp_prior_sample(X, kernel, n, rng),
        "posterior": wider_posterior,
        "share": share_moved,
    }


def become(operation, fault, size, place):
    globals().update(_REFERENCE | {operation: _faults(size, place)[fault]})
