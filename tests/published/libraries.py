"""Each library that is reported on, with the faults that are known in it."""

import math

from scipy.optimize import brentq

from tests.published.fault import REFUSAL, Fault, Library
from tests.reference.exact import mp, tweedie_logpdf, tweedie_tail

LOGPDF = (
    "tweedie.logpdf* tweedie.extreme tweedie.far_tails tweedie.scaling tweedie.per_row* tweedie.input_forms "
    "tweedie.successive_calls tweedie.batches tweedie.many_points tweedie.endpoints"
)


def cdf(*arguments):
    return tweedie_tail(*arguments, upper=False)


def quantile(level, *parameters):
    """A quantile between 1e-300 and 1."""
    return math.exp(brentq(lambda log: cdf(math.exp(log), *parameters) - level, -690, 0, xtol=1e-14))


def gamma_shape(*x):
    """The maximum-likelihood shape."""
    gap = mp.log(mp.fsum(x) / len(x)) - mp.fsum(map(mp.log, x)) / len(x)
    return float(mp.findroot(lambda shape: mp.log(shape) - mp.digamma(shape) - gap, 1 / (2 * gap)))


STATSMODELS = Library(
    "statsmodels",
    "import numpy as np\nfrom statsmodels.genmod.families import Tweedie",
    [
        Fault(
            "The log-density is wrong where the series is long",
            LOGPDF,
            "Tweedie(var_power=1.1).loglike_obs(np.array([5000.0]), np.array([5000.0]), scale=0.5)",
            lambda: tweedie_logpdf(5000, 5000, 0.5, 1.1),
        ),
        Fault(
            "The log-density is infinite for p near 1",
            LOGPDF,
            "Tweedie(var_power=1.01).loglike_obs(np.array([20.0]), np.array([20.0]), scale=1)",
            lambda: tweedie_logpdf(20, 20, 1, 1.01),
        ),
        Fault(
            "A negative value has a density",
            "tweedie.below_zero",
            "Tweedie(var_power=1.5).loglike_obs(np.array([-5.0]), np.array([1.0]), scale=1)",
            -math.inf,
        ),
    ],
)

GLUM = Library(
    "glum",
    "from glum import TweedieDistribution",
    [
        Fault(
            "p is rounded to single precision",
            LOGPDF,
            "TweedieDistribution(1.02).log_likelihood([0.24], [1.0], dispersion=0.5)",
            lambda: tweedie_logpdf(0.24, 1, 0.5, 1.02),
        ),
        Fault(
            "The log-density underflows for p near 1",
            LOGPDF,
            "TweedieDistribution(1.01).log_likelihood([1e-6], [1.0], dispersion=0.5)",
            lambda: tweedie_logpdf(1e-6, 1, 0.5, 1.01),
        ),
    ],
)

SUPERGLM = Library(
    "superglm",
    "import numpy as np\nimport superglm",
    [
        Fault(
            "The sampler raises when a draw underflows, for p near 2",
            "tweedie.mean tweedie.variance tweedie.zero_mass tweedie.distribution tweedie.convolution "
            "tweedie.independence tweedie.small_calls tweedie.large_calls tweedie.shape tweedie.reproducible",
            "superglm.generate_tweedie_cpg(100_000, 1.0, 50.0, 1.99, np.random.default_rng(0))",
            "100,000 draws",
        )
    ],
)

PYPI_TWEEDIE = Library(
    "tweedie (PyPI)",
    "from tweedie import tweedie",
    [
        Fault(
            "The log-density hangs for p near 1",
            "tweedie.logpdf* tweedie.integral tweedie.per_row_few tweedie.input_forms",
            "tweedie.logpdf(13, p=1.01, mu=13, phi=1)",
            lambda: tweedie_logpdf(13, 13, 1, 1.01),
        ),
        Fault(
            "The log-density is NaN for p near 1",
            "tweedie.logpdf* tweedie.batches tweedie.extreme",
            "tweedie.logpdf(1e-5, p=1.01, mu=0.001, phi=0.00054)",
            lambda: tweedie_logpdf(1e-5, 0.001, 0.00054, 1.01),
        ),
        Fault(
            "The distribution function hangs when the terms for one of several values underflow",
            "tweedie.cdf* tweedie.sf* tweedie.complement tweedie.scaling tweedie.per_row tweedie.arguments_unchanged",
            "tweedie.cdf([1e-9, 0.1], p=1.01, mu=0.001, phi=0.1)",
            lambda: [cdf(1e-9, 0.001, 0.1, 1.01), cdf(0.1, 0.001, 0.1, 1.01)],
        ),
        Fault(
            "The upper tail is lost to rounding",
            "tweedie.far_tails",
            "tweedie.sf(30, p=1.5, mu=1, phi=1)",
            lambda: tweedie_tail(30, 1, 1, 1.5, upper=True),
        ),
        Fault(
            "Small quantiles are wrong for p near 2",
            "tweedie.ppf* tweedie.round_trip tweedie.extreme",
            "tweedie.ppf(0.2, p=1.95, mu=1, phi=10)",
            lambda: quantile(0.2, 1, 10, 1.95),
        ),
        Fault(
            "The quantile of 0 is below the support",
            "tweedie.endpoints tweedie.input_forms",
            "tweedie.ppf(0, p=1.5, mu=1, phi=1)",
            0.0,
        ),
    ],
    profile="quick",
    timeout=20,
)

MGCV = Library(
    "mgcv (R)",
    "library(mgcv)",
    [
        Fault(
            "A negative value has a density",
            "tweedie.below_zero",
            "ldTweedie(-5, mu = 1, p = 1.5, phi = 1)[, 1]",
            -math.inf,
        ),
        Fault(
            "The series runs out of memory at a Poisson rate of 1e8",
            "tweedie.extreme",
            "ldTweedie(c(1e-6, 1, 2), mu = 1, p = 1.0001, phi = 1e-8)[, 1]",
            "three numbers, or a refusal",
        ),
        Fault(
            "The sampler holds every jump in memory",
            "tweedie.extreme_draws",
            "rTweedie(rep(1, 1000), p = 1.5, phi = 2e-6)",
            "1,000 draws, or a refusal",
        ),
    ],
)

R_TWEEDIE = Library(
    "tweedie (R)",
    "library(tweedie)",
    [
        Fault(
            "The distribution function is wrong when each row has its own mean",
            "tweedie.per_row tweedie.per_row_few",
            "ptweedie(c(2, 400), mu = c(2, 400), phi = 1, power = 1.4)",
            lambda: [cdf(2, 2, 1, 1.4), cdf(400, 400, 1, 1.4)],
        ),
        Fault(
            "The distribution function is wrong near 0 for p near 2",
            "tweedie.extreme",
            "ptweedie(1e-6, mu = 1, phi = 10, power = 1.999)",
            lambda: cdf(1e-6, 1, 10, 1.999),
        ),
        Fault(
            "Small quantiles are wrong for p near 2",
            "tweedie.ppf* tweedie.round_trip tweedie.extreme",
            "qtweedie(0.2, mu = 1, phi = 10, power = 1.95)",
            lambda: quantile(0.2, 1, 10, 1.95),
        ),
        Fault(
            "The quantiles of a matrix come back without its dimensions",
            "tweedie.input_forms",
            "length(dim(qtweedie(matrix(c(0.5, 0.75)), mu = 1, phi = 1, power = 1.5)))",
            2.0,
        ),
        Fault(
            "The lower tail is cut short",
            "tweedie.far_tails",
            "ptweedie(0.7, mu = 1, phi = 2e-4, power = 1.5)",
            lambda: cdf(0.7, 1, 2e-4, 1.5),
        ),
        Fault(
            "The log-likelihood is the logarithm of a density that has underflowed",
            "tweedie.logpdf* tweedie.batches tweedie.scaling tweedie.extreme tweedie.far_tails",
            "dtweedie.logl(phi = 0.5, y = 1e-6, mu = 1, power = 1.01)",
            lambda: tweedie_logpdf(1e-6, 1, 0.5, 1.01),
        ),
        Fault(
            "The quantile of 0 raises when the atom underflows",
            "tweedie.endpoints",
            "qtweedie(c(0, 0), mu = 1, phi = 2e-4, power = 1.5)",
            [0.0, 0.0],
        ),
    ],
    profile="quick",
    closer=("tweedie.cdf", "tweedie.ppf", "tweedie.extreme"),
)

SKLEARN = Library(
    "scikit-learn",
    "import numpy as np\nfrom sklearn.gaussian_process import GaussianProcessRegressor, kernels\n"
    "from sklearn.mixture import GaussianMixture",
    [
        Fault(
            "A prior draw at one point raises",
            "gp.prior_* gp.arguments_unchanged",
            "GaussianProcessRegressor().sample_y([[0.0]])",
            "a draw",
        ),
        Fault("A negative lengthscale is accepted", "gp.invalid", "kernels.RBF(-1.5)([[0.0]], [[0.5]])", REFUSAL),
        Fault(
            "A fitted variance cancels at a large offset",
            "mixture.em_step* mixture.many_rows mixture.equivariance mixture.monotone mixture.order "
            "mixture.repeated_rows mixture.extreme",
            """
            x = 1.7e9 + np.arange(4.0)[:, None]
            GaussianMixture(covariance_type="diag", reg_covar=0).fit(x).covariances_
            """,
            1.25,
        ),
        Fault(
            "The log-density and the posterior cancel at a large offset",
            "mixture.log_density* mixture.posterior* mixture.successive_calls mixture.equivariance mixture.extreme",
            """
            fit = GaussianMixture(covariance_type="diag", reg_covar=0).fit([[1e6 - 1], [1e6 + 1]])
            fit.score_samples([[1e6 + 0.1]])
            """,
            -(math.log(2 * math.pi) + 0.1**2) / 2,
        ),
        Fault(
            "The square of an integer overflows",
            "mixture.input_forms",
            """
            fit = GaussianMixture(covariance_type="diag", reg_covar=0).fit([[-1e5], [1e5]])
            fit.score_samples(np.array([[100_000]], dtype=np.int32))
            """,
            -(math.log(2 * math.pi * 1e10) + 1) / 2,
        ),
    ],
    note='The mixture faults are those of `covariance_type="diag"`, which the adapter uses; the default is `"full"`.',
)

GEORGE = Library(
    "george",
    "import george\nimport numpy as np",
    [
        Fault(
            "A fixed jitter of 1.25e-12 swamps a small variance",
            "gp.extreme_draws",
            """
            np.random.seed(0)
            draws = george.GP(1e-35 * george.kernels.ExpSquaredKernel(1.0)).sample([0.0], size=10_000)
            np.round(np.log10(draws.var()))
            """,
            -35.0,
        )
    ],
)

MIXLE = Library(
    "mixle",
    "import numpy as np\nfrom mixle import inference, stats\n"
    "from mixle.stats import HeterogeneousMixtureDistribution as Mixture",
    [
        Fault(
            "A NaN gets a Tweedie log-density of -inf",
            "tweedie.invalid",
            "stats.TweedieDistribution(3, 1.5, 1.6).seq_log_density(np.array([np.nan]))",
            REFUSAL,
        ),
        Fault(
            "The log-probability of a partition cancels at a large alpha",
            "crp.extreme_logpmf crp.logpmf_accuracy",
            "stats.ChineseRestaurantProcessDistribution(1e12, 2).log_density([0, 1])",
            -math.log1p(1e-12),
        ),
        Fault(
            "A component of weight 0 loses its own log-density",
            "mixture.object_scores*",
            """
            mixture = Mixture([stats.GaussianDistribution(0, 1), stats.ExponentialDistribution(1)], [1, 0])
            mixture.seq_component_log_density(mixture.dist_to_encoder().seq_encode([1.0]))
            """,
            [-(math.log(2 * math.pi) + 1) / 2, -1.0],
        ),
        Fault(
            "Batched Tweedie draws differ from those made one at a time",
            "mixture.object_batches",
            """
            mixture = Mixture([stats.TweedieDistribution(2, 1, 1.5)], [1])
            np.subtract(mixture.sampler(1).sample(3), mixture.sampler(1).sample(3, batched=False))
            """,
            [0.0, 0.0, 0.0],
        ),
        Fault(
            "A single value outside one component's support raises",
            "mixture.object_update mixture.object_initialize",
            """
            mixture = Mixture([stats.GaussianDistribution(0, 1), stats.GammaDistribution(2, 1)], [0.5, 0.5])
            accumulator = mixture.estimator().accumulator_factory().make()
            accumulator.update(-1.0, 1.0, mixture)
            accumulator.value()[0]
            """,
            [1.0, 0.0],
        ),
        Fault(
            "Mixtures that share their weights by a key cannot be estimated",
            "mixture.object_keys",
            """
            mixture = Mixture([stats.GaussianDistribution(0, 1)] * 2, [0.25, 0.75])
            tied = stats.HeterogeneousMixtureEstimator([stats.GaussianEstimator()] * 2, keys=("w", None))
            accumulators, pool = [tied.accumulator_factory().make() for _ in range(2)], {}
            for accumulator in accumulators:
                accumulator.seq_update(mixture.dist_to_encoder().seq_encode([0.0, 1.0]), np.ones(2), mixture)
                accumulator.key_merge(pool)
            accumulators[0].key_replace(pool)
            tied.estimate(2.0, accumulators[0].value()).w
            """,
            [0.25, 0.75],
        ),
        Fault(
            "A step of EM lowers the likelihood of a Weibull component",
            "mixture.em_step* mixture.monotone mixture.extreme",
            """
            x, before = [0.002507, 0.05155, 0.3019, 1.836], Mixture([stats.WeibullDistribution(0.4, 0.3)], [1])
            after = inference.seq_estimate(stats.seq_encode(x, model=before), before.estimator(), before)
            min(0, sum(after.log_density(one) - before.log_density(one) for one in x))
            """,
            0.0,
        ),
        Fault(
            "A step of EM lowers the likelihood of a Tweedie component",
            "mixture.em_step* mixture.monotone",
            """
            x, before = [0.0, 0.7958, 1.581, 3.217], Mixture([stats.TweedieDistribution(1, 2, 1.5)], [1])
            after = inference.seq_estimate(stats.seq_encode(x, model=before), before.estimator(), before)
            min(0, sum(after.log_density(one) - before.log_density(one) for one in x))
            """,
            0.0,
        ),
        Fault(
            "A fitted Gaussian variance loses digits at a moderate offset",
            "mixture.em_step_accuracy",
            """
            x, before = [1998.373, 1999.549, 2000.451, 2001.627], Mixture([stats.GaussianDistribution(2000, 2)], [1])
            inference.seq_estimate(stats.seq_encode(x, model=before), before.estimator(), before).components[0].sigma2
            """,
            (1.627**2 + 0.451**2) / 2,
        ),
        Fault(
            "A fitted Gamma shape stops short of the maximum",
            "mixture.em_step_accuracy",
            """
            x, before = [0.7047, 1.2652, 1.8611, 2.8844], Mixture([stats.GammaDistribution(3, 0.6)], [1])
            inference.seq_estimate(stats.seq_encode(x, model=before), before.estimator(), before).components[0].k
            """,
            lambda: gamma_shape(0.7047, 1.2652, 1.8611, 2.8844),
        ),
    ],
    profile="quick",
)

LIBRARIES = {
    "sklearn": SKLEARN,
    "george": GEORGE,
    "mixle": MIXLE,
    "statsmodels": STATSMODELS,
    "glum": GLUM,
    "superglm": SUPERGLM,
    "tweedie": PYPI_TWEEDIE,
    "r-tweedie": R_TWEEDIE,
    "mgcv": MGCV,
}
