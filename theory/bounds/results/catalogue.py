"""Every result, by its id."""

from difflib import get_close_matches

from theory.bounds.extensions import (
    clusters,
    hoeffding,
    kl,
    read_k,
    tail_mean,
    thm2_sharp,
    thm4c,
    thm7_uniform,
)
from theory.bounds.paper import (
    eq2,
    eq4,
    eq8,
    pairs,
    rate_remark,
    setting,
    thm2,
    thm2_instances,
    thm4,
    thm6,
    thm7a,
    thm7b,
)
from theory.errors import InputError
from theory.logic.proof.statement import Statement
from theory.logic.terms.language import natural

# Each with what it is for, in the words of someone who has not read the paper.
SUMMARIES = {
    eq2.eq2: "A sum over the examples splits along a cover",
    thm2.thm2: "Tail bound for a function with bounded differences",
    thm2_instances.mcdiarmid: "Tail bound for independent data (McDiarmid)",
    thm2_instances.janson: "Tail bound for a sum (Janson)",
    eq4.eq4: "Generalization bound for i.i.d. data, by the Rademacher complexity",
    thm4.thm4a: "Generalization bound, by the mean fractional Rademacher complexity",
    thm4.thm4b: "Generalization bound, by the complexity of the sample",
    thm6.thm6_1: "Complexity under a Lipschitz map (contraction)",
    thm6.thm6_2: "Complexity from a known rate for independent data",
    thm6.thm6_3: "Complexity of a kernel's ball",
    eq8.eq8: "Margin bound for any structure",
    thm7a.thm7a: "Margin bound for kernel classifiers",
    thm7b.thm7b: "Margin bound for kernel rankers (AUC)",
    rate_remark.rate_remark: "Two rates for ranking are within a factor 2",
    thm2_sharp.thm2_sharp: "Tail bound: thm2, sharper where the classes differ",
    thm4c.thm4c: "Generalization bound: thm4b with a smaller confidence term",
    thm7_uniform.thm7a_uniform: "Margin bound: thm7a for a radius chosen after training",
    thm7_uniform.thm7b_uniform: "Margin bound: thm7b for a radius chosen after training",
    hoeffding.holdout_hoeffding: "Held-out bound for one fixed model (Hoeffding)",
    kl.holdout_kl: "Held-out bound, by relative entropy",
    tail_mean.tail_mean: "Held-out bound, by the binomial tail, for classes of one size",
    clusters.holdout_clusters: "Held-out bound, for clusters of unequal sizes (Hoeffding)",
    read_k.read_k_hoeffding: "Held-out bound with no cover (Finner and Hoeffding)",
    read_k.read_k_kl: "Held-out bound with no cover, by relative entropy (Finner)",
}
STATEMENTS = {statement.id: statement for statement in SUMMARIES}

# What a symbol's meaning says of its value, even where no hypothesis does.
RANGES = (
    *(
        natural(count)
        for count in (setting.n, setting.N, setting.kappa, pairs.n_plus, pairs.n_minus)
    ),
    setting.chi >= 1,
    thm6.L >= 0,
)


def find(name: str) -> Statement:
    if not isinstance(name, str) or name not in STATEMENTS:
        typed = str(name)[:60].lower().replace("theorem", "thm").replace(" ", "")
        nearest = [known for known in STATEMENTS if typed and known.startswith(typed)]
        nearest = nearest or get_close_matches(typed, STATEMENTS, n=1, cutoff=0.0)
        raise InputError(
            f"there is no result {name!r:.60}; did you mean {' or '.join(nearest)}? The ids are "
            f"{', '.join(STATEMENTS)}"
        )
    return STATEMENTS[name]
