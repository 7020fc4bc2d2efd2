"""Everything that the author of a law or a requirement needs."""

from stochcheck.evidence.partition import Partition, Tails
from stochcheck.evidence.table import Average, Direction, Effect, Table
from stochcheck.spec.claims import Abstain, Claims, close, holds, refuses
from stochcheck.spec.experiment import Experiment, View
from stochcheck.spec.requirement import Check, Law, Operation, Sample
from stochcheck.spec.space import Case, Choice, Integer, Layout, Real, Space
from stochcheck.subjects.answers import draws, fields, numbers, parts
from stochcheck.subjects.faults import WrongAnswer
from stochcheck.subjects.subject import RNG, Mixup, Subject, kernel_argument, uniform_atoms

__all__ = [
    "RNG",
    "Abstain",
    "Average",
    "Case",
    "Check",
    "Choice",
    "Claims",
    "Direction",
    "Effect",
    "Experiment",
    "Integer",
    "Law",
    "Layout",
    "Mixup",
    "Operation",
    "Partition",
    "Real",
    "Sample",
    "Space",
    "Subject",
    "Table",
    "Tails",
    "View",
    "WrongAnswer",
    "close",
    "draws",
    "fields",
    "holds",
    "kernel_argument",
    "numbers",
    "parts",
    "refuses",
    "uniform_atoms",
]
