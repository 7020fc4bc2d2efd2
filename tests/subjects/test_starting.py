"""`init`, `doctor` and `list`, as a new user meets them."""

import json
from pathlib import Path

import pytest

from stochcheck.subjects.bundled import ADAPTERS, FOLDER
from tests.subjects import peers
from tests.subjects.judging import command
from tests.zoo.stage import CATALOGUE


def test_the_python_template_declines_every_operation_and_so_never_passes(connect):
    assert command("init")[0] == 0
    operations = {one.name for law in CATALOGUE.laws if not law.optional for one in law.operations}
    assert set(connect("adapter.py").greeting.operations) == operations
    status, printed = command("doctor", "adapter.py")
    assert (status, printed.count("  declined ")) == (2, len(operations))


def test_the_r_template_for_chosen_laws_works_once_it_is_filled_in():
    with peers.r_on_path():
        assert command("init", "mine.R", "--only", "tweedie", "--only", "gp")[0] == 0
        stub = "tweedie_p0 <- function(mu, phi, p) {\n  decline()"
        filled = stub.replace("decline()", "exp(-mu^(2 - p) / (phi * (2 - p)))")
        Path("mine.R").write_text(Path("mine.R").read_text().replace(stub, filled))
        status, printed = command("doctor", "mine.R")
    assert status == 0
    assert all(words in printed for words in ("| [0.0752", "gp: 8 of 8", "crp: 0 of 3"))
    assert "  error " not in printed


def test_init_never_overwrites_nor_follows_a_link(write):
    Path("link.py").symlink_to("elsewhere.py")
    for name in (write("adapter.py", "mine"), "link.py"):
        status, printed = command("init", name)
        assert (status, "already there" in printed) == (2, True)
    assert Path("adapter.py").read_text() == "mine"
    assert not Path("elsewhere.py").exists()


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--language", "julia"], "python or r"),
        (["a.py", "--language", "R"], "must end in .R"),
        (["tweedie"], "--only chooses the laws"),
        (["--only", "tweedy"], "did you mean tweedie"),
        (["no/folder.py"], "cannot write"),
    ],
)
def test_init_names_what_is_wrong_and_writes_nothing(words, said):
    status, printed = command("init", *words)
    assert (status, said in printed, list(Path().iterdir())) == (2, True, [])


def test_doctor_shows_each_call_and_points_out_near_misses(write):
    source = """
        import os
        from fractions import Fraction as Tweedie
        def tweedie_params(mu, phi, p): os.abort()
        def tweedie_mean_var(mu, phi): pass
        def tweedie_p0(mu, phi, p): return 0.25
        def tweedie_cdf(*_): raise ValueError("\\x1b[31m\\n::error::")
        def tweedie_log_pdf(y, mu, phi, p): pass
        def GEM_rng(alpha, K, n, rng): pass
        """
    status, printed = command("doctor", write("subject.py", source))
    assert status == 1
    assert "answered tweedie_p0(mu=3.0, phi=1.5, p=1.6)\n         | 0.25" in printed
    assert "was killed" in printed
    assert "takes 2 positional arguments but 3 were given" in printed
    notes = [line.split()[-1] for line in printed.splitlines() if line.startswith("note")]
    assert notes == ["gem_rng?", "tweedie_logpdf?"]
    assert "\x1b" not in printed
    assert "\n::" not in printed


def test_a_run_labels_single_precision_and_records_what_it_judged():
    subject = Path(__file__).parents[1] / "zoo" / "correct" / "float32_tweedie.py"
    status, printed = command(
        "run", str(subject), "--only", "tweedie.p0", "--profile", "quick", "--out", "out", "--seed", "1"
    )
    assert (status, "in single precision" in printed) == (0, True)
    recorded = json.loads(Path("out/report.json").read_text())["subject"]
    assert (recorded["precision"], len(recorded["source_sha256"])) == ("float32", 64)
    assert {"python", "numpy", "scipy"} == recorded["versions"].keys()


def test_list_shows_every_adapter_that_is_shipped():
    assert {adapter.file for adapter in ADAPTERS.values()} == set(FOLDER.glob("for_*.*"))
    for words in (["list"], ["list", "--adapters"]):
        assert {line.split()[0] for line in command(*words)[1].splitlines() if line} >= ADAPTERS.keys()
