"""The law and its operation."""

from stochcheck.spec import RNG, Law, Mixup, Operation, uniform_atoms

# Neither the unit interval nor centred, so that a subject that draws atoms of its own stands out.
LOW, HIGH = 3.0, 7.0
ATOMS = uniform_atoms(LOW, HIGH)

law = Law(
    "dp",
    title="Dirichlet process",
    summary="""A draw is a discrete distribution with GEM weights on atoms that are drawn independently from the base
        measure H, cut off after K atoms. The checks use a uniform base measure.""",
    source="Ferguson (1973), A Bayesian analysis of some nonparametric problems",
    forms=(),
    operations=[
        Operation(
            "dp_random_measure",
            {"alpha": 2.0, "atoms_rng": ATOMS, "K": 4, "rng": RNG},
            "K locations and K weights; atoms_rng(K) draws K atoms from the base measure",
        )
    ],
    mixups=[
        Mixup(
            "The weights come first; the order is locations, weights.",
            ["dp_random_measure"],
            after=lambda result, *_: result[::-1],
        ),
        Mixup(
            "The weights are renormalised, or the last takes what is left; they should sum to less than 1.",
            ["dp_random_measure"],
            before=lambda alpha, atoms, count, rng: (alpha, atoms, count + int(16 * alpha) + 16, rng),
            after=lambda result, alpha, atoms, count, rng: [part[:count] for part in result],
        ),
        Mixup("alpha is inverted.", ["dp_random_measure"], before=lambda alpha, *rest: (1 / alpha, *rest)),
    ],
)
