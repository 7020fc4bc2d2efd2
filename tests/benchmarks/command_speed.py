"""The time and memory of each command, from start to finish.

python -m tests.benchmarks.command_speed [--published PATH]
"""

import argparse
import contextlib
import os
import secrets
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from stochcheck.report import files
from tests.benchmarks.timing import best_times
from tests.zoo.stage import CATALOGUE, connected, results

COMMAND = Path(sys.executable).with_name("stochcheck")
USERS_FILE = "import numpy as np\n\ndef tweedie_p0(mu, phi, p):\n    return np.exp(-mu ** (2 - p) / (phi * (2 - p)))\n"
WRONG_FILE = USERS_FILE.replace("(2 - p)))", "(p - 1)))")


def timed(*arguments, environment=None):
    """Seconds, and the largest resident memory of any one process, in MB."""
    started, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen([COMMAND, *arguments], env=os.environ | (environment or {}), **quiet)
    while True:
        with contextlib.suppress(psutil.TimeoutExpired):
            status = process.wait(0.01 if time.perf_counter() - started < 1 else 0.1)
            break
        with contextlib.suppress(psutil.Error):
            if int(10 * (time.perf_counter() - started)) % 5 == 4:
                peak = max(peak, *(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
    assert status in (0, 1), f"{arguments} exited with {status}"
    return time.perf_counter() - started, peak / 1e6


def row(label, target, *arguments, repeats=1, environment=None):
    seconds, peak = min(timed(*arguments, environment=environment) for _ in range(repeats))
    outcome = "" if target is None else f"{target:g} s, {'met' if seconds <= target else 'missed'}"
    memory = f"{peak:.0f} MB" if seconds > 3 else ""
    print(f"| {label} | {seconds:.{2 if seconds < 1 else 1}f} s | {outcome} | {memory} |", flush=True)
    return seconds


def shares(folder):
    report = files.read(Path(folder))
    spent = {
        part: sum(getattr(check.seconds, part) for check in report.checks) for part in ("subject", "oracle", "judge")
    }
    (spent["rendering"],) = best_times(lambda: files.write(report, Path("again")), repeats=2)
    return ", ".join(f"{part} {seconds / sum(spent.values()):.0%}" for part, seconds in spent.items())


def cost_per_draw():
    """The suite's own processor time for a draw, oracle and transfer included, and NumPy's for a Gamma draw."""
    rng = np.random.default_rng()
    (gamma,) = best_times(lambda: rng.gamma(2.5, 1.5, 100_000))
    with connected("stochref") as connection:
        started = time.process_time()
        (result,) = results(connection, [CATALOGUE.checks["tweedie.variance"]], profile="certify")
    return 1e9 * (time.process_time() - started) / result.draws, 1e9 * gamma / 100_000


def small_commands():
    Path("mine.py").write_text(USERS_FILE)
    Path("wrong.py").write_text(WRONG_FILE)
    row("`--help`", 0.3, "--help", repeats=5)
    for words in ("list", "list --spec", "schema", "doctor mine.py"):
        row(f"`{words}`", None, *words.split(), repeats=2)
    row("`init`", None, "init")
    row("`run mine.py --only tweedie.p0`", 4, "run", "mine.py", "--only", "tweedie.p0", repeats=2)
    row("the same, failing and shrunk", 4, "run", "wrong.py", "--only", "tweedie.p0", "--out", "wrong", repeats=2)
    row("`replay`", None, "replay", "wrong", repeats=2)
    # Their settings stay in a folder of their own, where the later runs do not look.
    (settings := Path("gate/stochcheck.toml")).parent.mkdir()
    settings.touch()
    row("`keep`", None, "keep", "wrong", "--config", settings)
    row("`waive`", None, "waive", "wrong", "--config", settings, "--reason", "to be timed")


def on_a_report(folder):
    row(f"`report` of {folder}", None, "report", folder)
    row(f"`compare` of {folder}", None, "compare", folder, folder)


def usual_runs(published):
    row("first `run`, compiling the reference", 60, "run", environment={"NUMBA_CACHE_DIR": f"{Path.cwd()}/cache"})
    row("`run --profile quick`", 10, "run", "--profile", "quick", repeats=2)
    row("`run`", 30, "run", "--out", "default")
    row("`run --level strict`", None, "run", "--level", "strict")
    on_a_report("default")
    for shard in "12":
        timed("run", "--profile", "quick", "--seed", "1", "--shard", f"{shard}/2", "--out", shard)
    row("`merge`", None, "merge", "1", "2")
    if published:
        row("`run` on the published module", 120, "run", published)


def certify():
    """One seed serves both, so that they do the same work."""
    words = ["run", "--profile", "certify", "--seed", str(secrets.randbits(53)), "--out", "certify"]
    one = row("`run --profile certify -n 1`", None, *words, "-n", "1")
    two = row("`run --profile certify -n 2`", 600, *words, "-n", "2")
    on_a_report("certify")
    print(f"\nTwo workers are {one / two:.2f} times as fast as one. Shares of certify: {shares('certify')}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--published", type=lambda path: Path(path).resolve())
    options = parser.parse_args()
    ours, gamma = cost_per_draw()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        print("| Command | Time | Target | Largest process |\n|---|---:|---|---:|")
        small_commands()
        usual_runs(options.published)
        certify()
        print(f"Shares of the default run: {shares('default')}.")
    print(f"The suite spends {ours:.1f} ns on a draw; NumPy's Gamma sampler takes {gamma:.1f} ns.")


if __name__ == "__main__":
    main()
