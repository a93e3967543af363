"""The held-out bounds where no input is read by more than χ examples. No cover is needed.

The pairs of an AUC between groups of rows are such examples, and each reads two groups.
"""

from dataclasses import replace
from functools import partial, reduce

from theory.bounds.extensions.finner import finner
from theory.bounds.extensions.hoeffding import by_hoeffding, holdout_hoeffding
from theory.bounds.extensions.holdout import HYPOTHESES
from theory.bounds.extensions.kl import by_relative_entropy, holdout_kl
from theory.bounds.extensions.moments import example_moments
from theory.bounds.paper.setting import (
    INDEPENDENT_COVER,
    D,
    N,
    S,
    chi,
    examples,
    ghost,
    i,
    n,
    p,
    phi,
    support,
)
from theory.logic.kernel.rules import Theorem, specialize
from theory.logic.lemmas.bounded import note_size_bound
from theory.logic.lemmas.sums import term_below_sum
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof
from theory.logic.proof.hints import Hint
from theory.logic.terms.core import Term, Var, substitute
from theory.logic.terms.language import (
    Abs,
    DependsOnly,
    ForAll,
    Range,
    Subset,
    Sum,
    indicator,
    natural,
)

READ_K = (
    natural(N),
    natural(n),
    chi > 0,
    ForAll(i, Subset(support(i), Range(1, n)), within=examples),
    ForAll(i, DependsOnly(phi(i), support(i)), within=examples),
    ForAll(p, Sum(i, examples, indicator(support(i, p))) <= chi, within=Range(1, n)),
    *(hypothesis for hypothesis in HYPOTHESES if hypothesis not in INDEPENDENT_COVER),
)


def moment_by_finner(proof: Proof, term: Term, reason: str, by: Hint) -> tuple[Term, Theorem]:
    """As `moment_over_cover`."""
    Y = example_moments(proof, term, reason, by)
    with proof.given(i, examples(i), S):
        each = note_size_bound(proof, Y(i, S), S).claim.operands[1]
    sized = proof.last
    k = Var("k")
    most = Sum(k, examples, Abs(substitute(each, {i: k})))
    with proof.given(i, examples(i), S):
        one = proof.note(Abs(each) <= most, by=term_below_sum.at(u=i))
        proof.note(Abs(Y(i, S)) <= most, by=[one, proof.note(Abs(Y(i, S)) <= each, by=sized)])
    with proof.given(i, examples(i)):
        with proof.given(S, ghost, ForAll(p, S(p).eq(ghost(p)), within=support(i))):
            depends = logic.unfolded(proof.note(DependsOnly(phi(i), support(i))))
            same = proof.meet(reduce(specialize, (S, ghost), depends), "the same inputs")
            proof.note(Y(i, S).eq(Y(i, ghost)), by=same)
        proof.note(DependsOnly(Y(i), support(i)), by=proof.last)
    reason = "Finner's inequality: no input is read by too many examples"
    moment = proof.meet(finner(I=examples, D=D, Delta=chi, A=support, Y=Y, M=most), reason)
    proof.show(moment.claim, reason)
    return Sum(i, examples, Y(i, S)) / chi, moment


read_k_hoeffding = replace(
    holdout_hoeffding,
    id="read-k-hoeffding",
    title="Hoeffding's bound, where each input is read by few examples",
    hypotheses=READ_K,
    argument=partial(by_hoeffding, over=moment_by_finner),
)
read_k_kl = replace(
    holdout_kl,
    id="read-k-kl",
    title="The relative-entropy bound, where each input is read by few examples",
    hypotheses=READ_K,
    argument=partial(by_relative_entropy, over=moment_by_finner),
)
