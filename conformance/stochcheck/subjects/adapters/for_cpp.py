"""The samplers of C++ <random>, as the compiler that $CXX names has them. By default that is `c++`."""

import ctypes
import os
import shlex
import shutil
import subprocess
import tempfile
from typing import Any

import numpy as np

LIMITS = {"it takes only whole numbers of successes": {"negative_binomial": {"successes": 3.0}}}

# Each family's draw, from its parameters p[0] to p[k - 1]. Counts have 64 bits, since the core range overflows an int.
_DRAWS = {
    "gaussian": "normal_distribution<>(p[0], sqrt(p[1]))",
    "lognormal": "lognormal_distribution<>(p[0], sqrt(p[1]))",
    "exponential": "exponential_distribution<>(1 / p[0])",
    "gamma": "gamma_distribution<>(p[0], p[1])",
    "weibull": "weibull_distribution<>(p[0], p[1])",
    "student_t": "student_t_distribution<>(p[0])",
    "poisson": "poisson_distribution<long long>(p[0])",
    "binomial": "binomial_distribution<long long>(whole, p[1])",
    "negative_binomial": "negative_binomial_distribution<long long>(whole, p[1])",
    "geometric": "geometric_distribution<long long>(p[0])",
    "categorical": "discrete_distribution<>(p, p + k)",
}
_FUNCTION = """
extern "C" void draw_%s(const double *p, long long k, long long whole, const uint32_t *seed, double *out, long long n) {
    seed_seq words(seed, seed + 4);
    mt19937_64 engine(words);
    auto law = %s;
    for (long long i = 0; i < n; i++) out[i] = law(engine);
}"""
_HEADING = """
#include <cmath>
#include <cstdint>
#include <random>
using namespace std;
extern "C" const char *compiler() { return __VERSION__; }"""


def _compiled() -> Any:
    compiler = shlex.split(os.environ.get("CXX") or "c++")
    if shutil.which(compiler[0]) is None:
        raise RuntimeError(f"{compiler[0]} was not found: install a C++ compiler, or name one in $CXX")
    source = _HEADING + "".join(_FUNCTION % pair for pair in _DRAWS.items())
    with tempfile.TemporaryDirectory(prefix="stochcheck-") as folder:
        command = [*compiler, "-std=c++17", "-O2", "-shared", "-fPIC", "-x", "c++", "-", "-o", f"{folder}/random.so"]
        subprocess.run(command, input=source, text=True, check=True)
        return ctypes.CDLL(f"{folder}/random.so")


_library = _compiled()
_library.compiler.restype = ctypes.c_char_p
VERSIONS = {"c++": _library.compiler().decode()}


def _sampler(family: str) -> Any:
    draw, count = _library[f"draw_{family}"], ctypes.c_longlong

    def sample(*given: Any) -> Any:
        *parameters, n, rng = given
        # `float` refuses a value for each row.
        p = np.array([float(value) for value in (parameters[0] if family == "categorical" else parameters)])
        # A double would round a count above 2^53.
        whole = int(parameters[0]) if family.endswith("binomial") else 0
        if family.endswith("binomial") and whole != parameters[0]:
            raise NotImplementedError("a count that is not whole")
        seed, out = rng.integers(2**32, size=4, dtype=np.uint32), np.empty(n)
        draw(p.ctypes, count(len(p)), count(whole), seed.ctypes, out.ctypes, count(n))
        return out + (family == "geometric")  # It counts the failures.

    return sample


globals().update({f"{family}_rng": _sampler(family) for family in _DRAWS})
