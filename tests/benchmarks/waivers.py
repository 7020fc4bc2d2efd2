"""A waiver is a tolerance. Each fault is waived by the command, and the gate is then run at fresh seeds.

python -m tests.benchmarks.waivers [FAULT]... [--seeds N]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HEAD = """
import os
import numpy as np
import stochref

SIZE, SECOND = float(os.environ["SIZE"]), int(os.environ["SECOND"])
"""
TWEEDIE = """
def tweedie_rng(mu, phi, p, n, rng):
    mu, phi, p = float(mu), float(phi), float(p)
    rate = mu ** (2 - p) / (phi * (2 - p))
    jumps = rng.poisson(rate, n)
    {}
    y = rng.gamma(jumps * (2 - p) / (p - 1), phi * (p - 1) * mu ** (p - 1))
    {}
    return y
"""

# SIZE is 1 for the waived fault and 5 for the grown one. SECOND adds another fault.
FAULTS = {
    "GEM alpha 2% high; then alpha ignored": """
def gem_rng(alpha, K, n, rng):
    return stochref.gem_rng(2.0 if SECOND else alpha * (1 + 0.02 * SIZE), K, n, rng)
""",
    "Tweedie mean 0.3% high; then successive draws alike": TWEEDIE.format(
        "jumps[1::40] = jumps[:-1:40] if SECOND else jumps[1::40]", "y *= 1 + 0.003 * SIZE"
    ),
    "Tweedie mean 10% high above p 1.8; then 2% low below p 1.2": TWEEDIE.format(
        "", "y *= 1 + 0.1 * SIZE * (p > 1.8) - 0.02 * SECOND * (p < 1.2)"
    ),
    "Tweedie sampler raises above p 1.9; then returns -1": TWEEDIE.format(
        "if p > 2 - 0.1 * SIZE: raise ValueError('p is too near 2')", "y = np.full(n, -1.0) if SECOND else y"
    ),
    "Tweedie draws NaN once in 1,000; then the mean 2% high": TWEEDIE.format(
        "", "y = np.where(rng.random(n) < 1e-3 * SIZE, np.nan, y * (1 + 0.02 * SECOND))"
    ),
    "CRP alpha 10% high; then the newest table favoured": """
def crp_rng(alpha, n_customers, rng):
    labels, _ = stochref.crp_rng(alpha * (1 + 0.1 * SIZE), n_customers, rng)
    if SECOND:
        moved = rng.random(n_customers) < 0.2
        labels = np.where(moved, np.maximum.accumulate(labels), labels)
    return labels, np.bincount(labels)
""",
    "GP prior variance 5% high; then the mean 0.1 deviations off": """
def gp_prior_sample(X, kernel, n, rng):
    draws = stochref.gp_prior_sample(X, kernel, n, rng) * (1 + 0.05 * SIZE) ** 0.5
    return draws + 0.1 * SECOND * kernel.variance**0.5
""",
    "Tweedie log-density off by 1e-7 times the rate; then by 0.001 above p 1.9": """
def tweedie_logpdf(y, mu, phi, p):
    rate = mu ** (2 - p) / (phi * (2 - p))
    return stochref.tweedie_logpdf(y, mu, phi, p) + 1e-7 * SIZE * rate + 1e-3 * SECOND * (p > 1.9)
""",
    "Tweedie log-density NaN below p 1.05; then 0.01 off elsewhere": """
def tweedie_logpdf(y, mu, phi, p):
    return np.where(p < 1 + 0.05 * SIZE, np.nan, stochref.tweedie_logpdf(y, mu, phi, p) + 0.01 * SECOND)
""",
    "GP noise 1% high; then the covariance 0.1% high": """
def gp_posterior(Xtr, ytr, Xte, kernel, noise):
    mean, covariance = stochref.gp_posterior(Xtr, ytr, Xte, kernel, noise * (1 + 0.01 * SIZE))
    return mean, covariance * (1 + 0.001 * SECOND)
""",
    "Mixture variance floored by 1e-6; then the weights smoothed": """
def mixture_em_step(model, x, weights):
    if any(one["family"] != "gaussian" for one in model["components"]):
        raise NotImplementedError("only Gaussians")
    new = stochref.mixture_em_step(model, x, weights)
    components = [one | {"variance": one["variance"] + 1e-6 * SIZE} for one in new["components"]]
    smoothed = np.add(new["weights"], 0.001 * SECOND)
    return {"weights": (smoothed / smoothed.sum()).tolist(), "components": components}
""",
}


def command(folder, *words, size=1, second=0):
    environment = os.environ | {"SIZE": str(size), "SECOND": str(second)}
    words = [sys.executable, "-m", "stochcheck", *words]
    return subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True, check=False)


def measure(folder, source, seeds):
    (folder / "subject.py").write_text(HEAD + source)
    (folder / "stochcheck.toml").write_text('subject = "subject.py"\n')
    assert (first := command(folder, "run")).returncode == 1, first
    started = time.perf_counter()
    assert (waived := command(folder, "waive")).returncode == 0, waived
    seconds, cells = time.perf_counter() - started, []
    for wanted, runs, change in ((0, seeds, {}), (1, 3, {"size": 5}), (1, 3, {"second": 1})):
        outcomes = [command(folder, "run", **change) for _ in range(runs)]
        for outcome in (outcome for outcome in outcomes if outcome.returncode != wanted):
            print(change, outcome.stdout, (folder / "stochcheck.toml").read_text(), file=sys.stderr)
        cells.append(f"{sum(outcome.returncode == wanted for outcome in outcomes)} of {runs}")
    return [*cells, f"{seconds:.0f} s"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faults", nargs="*", help="words from the names of some faults")
    parser.add_argument("--seeds", type=int, default=10)
    options = parser.parse_args()
    print("| Fault; then a second | Green | Red at five times | Red with the second | `waive` |\n|---|---|---|---|---|")
    for name, source in FAULTS.items():
        if not options.faults or any(words in name for words in options.faults):
            with tempfile.TemporaryDirectory() as folder:
                print(f"| {' | '.join([name, *measure(Path(folder), source, options.seeds)])} |", flush=True)


if __name__ == "__main__":
    main()
