"""Every result, by its id."""

from difflib import get_close_matches

from theory.errors import InputError
from theory.extensions import hoeffding, holdout, kl, tail_mean, thm2_sharp, thm4c, thm7_uniform
from theory.paper import eq2, eq4, eq8, pairs, rate_remark, setting, thm2, thm2_instances, thm4, thm6, thm7a, thm7b
from theory.proof.statement import Statement
from theory.terms.language import natural

STATEMENTS = {
    statement.id: statement
    for statement in (
        eq2.eq2,
        thm2.thm2,
        thm2_instances.mcdiarmid,
        thm2_instances.janson,
        eq4.eq4,
        thm4.thm4a,
        thm4.thm4b,
        thm6.thm6_1,
        thm6.thm6_2,
        thm6.thm6_3,
        eq8.eq8,
        thm7a.thm7a,
        thm7b.thm7b,
        rate_remark.rate_remark,
        thm2_sharp.thm2_sharp,
        thm4c.thm4c,
        thm7_uniform.thm7a_uniform,
        thm7_uniform.thm7b_uniform,
        hoeffding.holdout_hoeffding,
        kl.holdout_kl,
        tail_mean.tail_mean,
    )
}

# What a symbol's meaning says of its value, even where no hypothesis does.
RANGES = (
    *(natural(count) for count in (setting.n, setting.N, setting.kappa, pairs.n_plus, pairs.n_minus)),
    setting.chi >= 1,
    thm6.L >= 0,
    (setting.ZERO <= holdout.r_hat) & (holdout.r_hat <= 1),
)


def find(name: str) -> Statement:
    if name not in STATEMENTS:
        typed = str(name).lower().replace("theorem", "thm").replace(" ", "")
        nearest = [known for known in STATEMENTS if typed and known.startswith(typed)]
        nearest = nearest or get_close_matches(typed, STATEMENTS, n=1, cutoff=0.0)
        raise InputError(
            f"there is no result {name!r}; did you mean {' or '.join(nearest)}? The ids are {', '.join(STATEMENTS)}"
        )
    return STATEMENTS[name]
