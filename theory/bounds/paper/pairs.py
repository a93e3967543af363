"""The map from a sample to its positive-negative pairs, and its cover of weight max(n₊, n₋)."""

from theory.bounds.paper.setting import C, N, chi, i, j, k, kappa, p, support, w
from theory.bounds.paper.thm7a import S
from theory.logic.kernel.rules import Theorem, arithmetic
from theory.logic.lemmas.colouring import (
    cell_in_grid,
    column,
    cyclic_colour,
    cyclic_colouring_proper,
    one_colour,
    row,
)
from theory.logic.lemmas.sums import size_of_range
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import (
    Disjoint,
    ForAll,
    Max,
    Range,
    Sum,
    first,
    indicator,
    lambdas,
    natural,
    pair,
)
from theory.logic.terms.sorts import REAL, function, sequence_of

n_plus, n_minus = Var("n_plus"), Var("n_minus")
positive, negative = Var("pi", function(REAL, REAL)), Var("nu", function(REAL, REAL))
positives, negatives, cells = Range(1, n_plus), Range(1, n_minus), Range(1, n_plus * n_minus)
other = Var("k'")

# The i-th positive input is at π(i), the j-th negative one at ν(j), and no place is listed twice.
LISTED = (
    natural(n_plus),
    natural(n_minus),
    ForAll(
        i,
        ForAll(j, positive(i).eq(positive(j)).implies(i.eq(j)), within=positives),
        within=positives,
    ),
    ForAll(
        i,
        ForAll(j, negative(i).eq(negative(j)).implies(i.eq(j)), within=negatives),
        within=negatives,
    ),
    ForAll(i, ForAll(j, positive(i).ne(negative(j)), within=negatives), within=positives),
)


def cover_pairs(proof: Proof) -> tuple[dict[Var, Term], Term, Term, Term]:
    """Number the pairs, and colour the pair (i, j) by j − i modulo max(n₊, n₋).

    Returns the cover's values, then the row, the column and the pair of inputs for each number.
    """
    index = sequence_of(REAL)
    proof.say("Number the pairs row by row, and colour them along the diagonals.")
    r = proof.let(Var("r", index, 1), [k], row(k, n_minus))
    s = proof.let(Var("s", index, 1), [k], column(k, n_minus))
    weight = Max(n_plus, n_minus)
    colour = proof.let(Var("c", index, 1), [k], cyclic_colour(r(k), s(k), weight))
    members = proof.let(C, [j, k], cells(k) & j.eq(colour(k)))
    places = proof.let(support, [k, p], p.eq(positive(r(k))) | p.eq(negative(s(k))))
    colours = Range(1, weight)

    with proof.given(k, cells(k)):
        proof.note(positives(r(k)) & negatives(s(k)), by=cell_in_grid(a=n_plus, b=n_minus))
    in_grid = proof.last

    def located(cell: Term) -> Theorem:
        return proof.note(positives(r(cell)) & negatives(s(cell)), by=in_grid)

    with proof.given(k, cells(k)):
        proof.note(colours(colour(k)), by=located(k))
        (
            proof.calc(Sum(j, colours, 1 * indicator(members(j, k))))
            .eq(Sum(j, colours, indicator(j.eq(colour(k)))), "the classes are the colours")
            .eq(1, "each pair has one colour, so the cover is exact", by=one_colour)
            .qed()
        )
    proof.have(
        weight.eq(Sum(j, colours, 1)),
        "the total weight of the cover of the pairs",
        by=size_of_range,
    )

    with proof.given(j, colours(j)):
        with proof.given(
            k, members(j, k), other, members(j, other), p, places(k, p) & places(other, p)
        ):
            located(k)
            located(other)
            facts = [
                proof.note(
                    positive(r(k)).eq(positive(r(other))).implies(r(k).eq(r(other))),
                    "no input is listed twice",
                ),
                proof.note(
                    negative(s(k)).eq(negative(s(other))).implies(s(k).eq(s(other))),
                    "no input is listed twice",
                ),
                proof.note(positive(r(k)).ne(negative(s(other))), "no input has both labels"),
                proof.note(positive(r(other)).ne(negative(s(k))), "no input has both labels"),
                proof.note(places(k, p) & places(other, p)),
            ]
            proof.know(arithmetic(r(k).eq(r(other)) | s(k).eq(s(other)), *facts))
            cell = {"a": n_plus, "b": n_minus, "i": r(k), "j": s(k), "i'": r(other), "j'": s(other)}
            same = proof.meet(cyclic_colouring_proper(**cell), "the colouring is proper")
            proof.have(
                k.eq(other), "pairs of one colour that share an input are the same pair", by=same
            )
        proof.know(logic.folded(Disjoint(places, members(j)), proof.last))

    inputs = lambdas([k, S], pair(first(S(positive(r(k)))), first(S(negative(s(k))))))
    cover = {
        N: n_plus * n_minus,
        kappa: weight,
        chi: weight,
        C: members,
        w: Lambda(j, 1),
        support: places,
    }
    return cover, r, s, inputs
