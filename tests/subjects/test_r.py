"""An R user writes plain functions, and the host does the rest."""

import hashlib
import math
from pathlib import Path

import numpy as np
import pytest

from stochcheck.engine import seeds
from stochcheck.errors import UsageError
from stochcheck.subjects.answers import fields, numbers, parts
from stochcheck.subjects.faults import Crashed, Declined, OutOfMemory, Raised
from stochcheck.subjects.python_host.arguments import Kernel
from stochcheck.subjects.subject import RNG, Subject, kernel_argument
from tests.subjects.judging import command, judge, only_finding, unpassed

pytestmark = pytest.mark.usefixtures("with_r")

LAWS = """
    tweedie_params <- function(mu, phi, p) {
      list(rate = mu^(2 - p) / (phi * (2 - p)), shape = (2 - p) / (p - 1), scale = phi * (p - 1) * mu^(p - 1))
    }
    tweedie_mean_var <- function(mu, phi, p) c(mean = mu, var = phi * mu^p)
    gem_rng <- function(alpha, K, n) {
      w <- matrix(rbeta(n * K, 1, alpha), n, K)
      left <- 1
      for (k in seq_len(K)) { v <- w[, k]; w[, k] <- v * left; left <- left * (1 - v) }
      w
    }
    dp_random_measure <- function(alpha, atoms_rng, K) list(at = atoms_rng(K), weights = gem_rng(alpha, K, 1)[1, ])
    crp_rng <- function(alpha, n_customers) {
      labels <- integer(n_customers)
      for (i in seq_len(n_customers)) {
        pick <- ceiling(runif(1) * (i - 1 + alpha))
        labels[i] <- if (pick < i) labels[pick] else max(labels) + 1L
      }
      list(labels - 1, table(labels))
    }
    gp_posterior <- function(Xtr, ytr, Xte, kernel, noise) {
      root <- chol(kernel(Xtr, Xtr) + diag(noise, nrow(Xtr)))
      cross <- backsolve(root, kernel(Xtr, Xte), transpose = TRUE)
      mean <- drop(crossprod(cross, backsolve(root, ytr, transpose = TRUE)))
      list(mean = mean, cov = kernel(Xte, Xte) - crossprod(cross))
    }
    mixture_em_step <- function(model, x, weights) {
      if (!all(sapply(model$components, `[[`, "family") == "poisson")) decline("only Poisson components")
      joint <- function(one, w) log(w) + dpois(x, one$rate, log = TRUE)
      logs <- matrix(mapply(joint, model$components, model$weights), length(x))
      shares <- exp(logs - apply(logs, 1, max))
      shares <- weights * shares / rowSums(shares)
      rates <- colSums(x * shares) / colSums(shares)
      components <- lapply(rates, function(rate) list(family = "poisson", rate = rate))
      list(weights = colSums(shares) / sum(weights), components = components)
    }
    """


@pytest.fixture
def r(write, connect):
    return lambda source, **options: Subject(connect(write("my adapter.R", source), **options))


def test_plain_functions_pass_through_command_with_no_mention_of_the_host(write, connect):
    connection = connect(command=f"Rscript --vanilla '{write('my adapter.R', LAWS)}'")
    checks = [
        "tweedie.params_accuracy",
        "tweedie.mean_var_accuracy",
        "gem.shape",
        "gem.reproducible",
        "gem.first_weight",
    ]
    checks += ["dp.shape", "dp.atoms", "crp.labels", "gp.posterior", "mixture.em_step"]
    assert unpassed(judge(connection, *checks)) == {}


def test_labels_from_1_are_diagnosed(write, connect):
    connection = connect(write("adapter.R", LAWS.replace("labels - 1", "labels")))
    status, finding = only_finding(connection, "crp.labels")
    assert (status, finding.hints) == ("fail", ["Labels start at 1; they should start at 0."])


@pytest.mark.parametrize(
    ("check", "right", "wrong", "hint"),
    [
        ("tweedie.params", "scale = phi * (p - 1) * mu^(p - 1)", "rate = mu^(1 - p) / phi / (p - 1)", "Gamma rate"),
        ("tweedie.mean_var", "phi * mu^p)", "sqrt(phi * mu^p))", "standard deviation"),
        ("tweedie.mean_var", "c(mean = mu, var = phi * mu^p)", "list(var = sqrt(phi * mu^p), mean = mu)", "deviation"),
        ("crp.labels", "labels - 1, table(labels)", "sizes = table(labels), labels - 1", "sizes come first"),
    ],
)
def test_a_mixup_is_diagnosed_in_a_result_with_names(write, connect, check, right, wrong, hint):
    result = judge(connect(write("adapter.R", LAWS.replace(right, wrong))), check)[check]
    assert any(hint in one for finding in result.findings for one in finding.hints)


@pytest.mark.parametrize("make", ["list", "c", "data.frame"])
def test_a_result_with_names_is_read_by_position_or_by_name(r, make):
    answer = r(f"pair <- function() {make}(b = 1, a = 2)").pair()
    for members in (parts(answer, "x", "y"), fields(answer, "b", "a"), [answer[0], answer["a"]], answer[:2], answer):
        assert [numbers(member, ()) for member in members] == [1, 2]
    assert (answer | {"a": 3}) == {"b": 1, "a": 3}


def test_names_that_are_missing_repeated_or_many_lose_no_member(r):
    subject = r("some <- function() list(1, 2, a = 3, a = 4)\nmany <- function(n) setNames(1:n, 1:n)")
    assert np.ravel(parts(subject.some(), *"wxyz")).tolist() == [1, 2, 3, 4]
    assert [numbers(1 - subject.many(n), (n,))[-1] for n in (1, 100, 101)] == [0, -99, -100]


EXTENSION = """
    from stochcheck.spec import Law, Operation, Real, Space, close, fields, parts

    law = Law("flat", operations=[Operation(name, {"width": 2.0}, "") for name in ("flat_ends", "flat_moments")])
    WIDTHS = Space({"width": Real(0.1, 10, plain=1.0)})

    @law.numerical(WIDTHS, "flat_ends")
    def ends(subject, width):
        "The ends come in order."
        low, high = parts(subject.flat_ends(width), "low", "high")
        yield close("the width", high - low, width)

    @law.numerical(WIDTHS, "flat_moments")
    def moments(subject, width):
        "The moments come by name."
        mean, var = fields(subject.flat_moments(width), "mean", "var")
        yield close("the mean", mean, width / 2)
        yield close("the variance", var, width**2 / 12)
    """


def test_an_extensions_operations_return_sequences_and_fields(write):
    source = """
        flat_ends <- function(width) list(from = 0, to = width)
        flat_moments <- function(width) c(var = width^2 / 12, mean = width / 2)
        """
    write("flat.py", EXTENSION)
    write("stochcheck.toml", 'extensions = ["flat.py"]\nonly = ["flat"]\nrequire = ["flat"]')
    status, printed = command("run", write("adapter.R", source), "--profile", "quick", "-n", "1")
    assert status == 0, printed


def test_every_bit_survives_the_way_there_and_back(r):
    subject = r("echo <- function(x) x\nsecond_row <- function(x) x[2, ]")
    doubles = np.random.default_rng(0).integers(0, 2**63 - 2**52, 200).view(float).tolist()
    for sent in (doubles, [math.nan, math.inf, -math.inf, 5e-324, -0.0, 0.1], np.arange(24.0).reshape(2, 3, 4)):
        assert subject.echo(sent).tobytes() == np.array(sent).tobytes()
    for sent in (np.array([-(2**40), -1, 0, 2**31]), np.int32([-7, 7]), np.float32([0.1]), np.zeros(0)):
        assert subject.echo(sent).tolist() == sent.tolist()
    assert subject.second_row(np.arange(6.0).reshape(2, 3)).tolist() == [3, 4, 5]
    assert subject.echo({"name": 'é"\\\n😀'}) == {"name": 'é"\\\n😀'}


@pytest.mark.parametrize("name", ["rbf", "matern12", "matern32", "matern52"])
def test_both_hosts_build_the_same_kernel(r, name):
    X = 1.7e9 + np.array([[0.0, 1.0], [2.0, 0.5], [3.0, 4.0]])
    theirs = r("apply_to <- function(kernel, X) kernel(X, X[1:2, ])").apply_to(kernel_argument(name, 2.0, 3.0), X)
    np.testing.assert_allclose(theirs, Kernel(name, 2.0, 3.0)(X, X[:2]), rtol=1e-14)


def test_every_bit_of_the_seed_counts_and_the_stream_goes_on_between_calls(r):
    subject, words = r("draw <- function(n) runif(n)"), seeds.derive("any")

    def draws(words, *sizes):
        subject.seed(words)
        return tuple(value for size in sizes for value in subject.draw(size, RNG))

    flipped = [[word ^ (place == i) << bit for i, word in enumerate(words)] for place in range(4) for bit in range(32)]
    assert len({draws(one, 2) for one in [words, words[::-1], *flipped]}) == 130
    assert draws(words, 2, 3) == draws(words, 5)
    subject.seed(words)
    assert tuple(subject.repeat(5, "draw", 1, RNG)[0].values) == draws(words, 5)


def test_the_ways_of_not_answering_are_told_apart(r):
    subject = r(
        """
        fail <- function() { cat("printed\\n"); stop("é went wrong") }
        pass <- function() decline("not mine")
        gorge <- function() numeric(2^30)
        leave <- function() quit(status = 4)
        odd <- function() list(NULL, sum, factor("a"), 1i, letters, NA)
        c <- length <- paste0 <- function(...) stop("the host must not use these")
        """,
        memory=1,
    )
    with pytest.raises(Raised, match="é went wrong") as raised:
        subject.fail()
    assert "printed" in raised.value.log
    for operation, fault in (("pass", Declined), ("gorge", OutOfMemory), ("leave", Crashed)):
        with pytest.raises(fault):
            subject.call(operation)
    *described, missing = subject.odd()
    assert described == [None, "<function>", "<factor>", "<complex>", "<character>"]
    assert np.isnan(missing).all()


@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
def test_the_greeting_has_versions_sources_and_precision_of_a_file_as_windows_saves_it(
    write, connect, monkeypatch, locale
):
    monkeypatch.setenv("LC_ALL", locale)
    library = write("library.R", "tweedie_p0 <- function(...) 1")
    source = '# Jørgensen\r\nPRECISION <- "float32"\r\nsource("library.R")\r\nlater <- function() mgcv::rTweedie(1)'
    Path("adapter.R").write_bytes(source.encode("utf-8-sig"))
    greeting = connect("adapter.R").greeting
    assert (greeting.operations, greeting.precision) == (["later", "tweedie_p0"], "float32")
    assert greeting.versions.keys() == {"R", "mgcv"}
    assert (
        greeting.source_hash()
        == hashlib.sha256(Path("adapter.R").read_bytes() + Path(library).read_bytes()).hexdigest()
    )


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("f <- function( {", "adapter.R:1:16"),
        ("library(absent)", r'install.packages\("absent"\)'),
        ("quit()", "status 0"),
    ],
)
def test_an_adapter_that_does_not_load_says_why(r, source, words):
    with pytest.raises(UsageError, match=words):
        r(source)
