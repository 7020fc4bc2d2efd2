import pytest

from stochcheck.engine import pictures
from tests.zoo.stage import CATALOGUE, SEED, connected


@pytest.fixture(scope="package")
def reference():
    with connected("stochref") as connection:
        yield connection


@pytest.fixture(scope="package")
def all_pictures(reference):
    return [picture for law in CATALOGUE.laws for picture in pictures.draw(law, reference, SEED)]
