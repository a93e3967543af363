"""The covers that the kernel derives: colourings in which no two of a colour share an input."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass

from theory.bounds.paper.setting import chi, i, j, p
from theory.bounds.structures import kinds
from theory.bounds.structures.kinds import K, Kind, m, n, n_minus, n_plus, s
from theory.bounds.structures.simplifying import by_shape
from theory.logic.kernel import rules
from theory.logic.kernel.rules import Theorem
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.colouring import one_colour
from theory.logic.lemmas.sums import size_of_range
from theory.logic.proof import logic
from theory.logic.proof.calc import Proof, by_arithmetic, lemma
from theory.logic.proof.lemma import Lemma
from theory.logic.proof.matching import match
from theory.logic.terms.core import AND, Lambda, Term, Var, substitute
from theory.logic.terms.language import (
    Abs,
    Disjoint,
    Exists,
    ForAll,
    If,
    Range,
    Sum,
    ceil,
    define,
    floor,
    indicator,
    integer,
    lambdas,
    natural,
)
from theory.logic.terms.sorts import REAL, sequence_of
from theory.printing.notation import Binding, Notation

x, y, t, u, modulus, other = Var("x"), Var("y"), Var("t"), Var("u"), Var("kappa"), Var("i'")
a, b = Var("a", sequence_of(REAL), 1), Var("b", sequence_of(REAL), 1)

Congruent = define("congruent", [x, y, modulus], Exists(t, integer(t) & x.eq(y + t * modulus)))
NOTATION = {Congruent: Notation(r"#1 \equiv #2 \ (\mathrm{mod}\ #3)", Binding.RELATION)}


def _multiple(proof: Proof, variable: Var, congruence: Term) -> AbstractContextManager[Theorem]:
    return proof.obtain(variable, logic.unfolded(proof.note(congruence)))


_near = (x - y).eq(0) | Abs(x - y).eq(modulus) | (Abs(x - y) >= 2 * modulus)


@lemma(STANDARD, modulus > 0, Congruent(x, j, modulus), Congruent(y, j, modulus), _near)
def congruent_numbers(proof: Proof) -> None:
    with (
        _multiple(proof, t, Congruent(x, j, modulus)) as one,
        _multiple(proof, u, Congruent(y, j, modulus)) as two,
    ):
        steps = proof.note((t - u).eq(0) | Abs(t - u).eq(1) | (Abs(t - u) >= 2), by=[one, two])
        proof.note(_near, by=[one, two, steps])


_turns = floor((x - 1) / modulus)
_residue = x - _turns * modulus


@lemma(
    STANDARD,
    natural(modulus),
    integer(x),
    Sum(j, Range(1, modulus), indicator(Congruent(x, j, modulus))).eq(1),
)
def one_residue(proof: Proof) -> None:
    colours = Range(1, modulus)
    in_range = proof.note(colours(_residue))
    fits = proof.note(Congruent(x, _residue, modulus), by=_turns)
    with proof.given(j, colours(j)):
        with (
            proof.given(Congruent(x, j, modulus)),
            _multiple(proof, t, Congruent(x, j, modulus)) as multiple,
        ):
            whole = proof.note(t.eq(_turns), by=[multiple, in_range, proof.note(colours(j))])
            proof.note(j.eq(_residue), by=[multiple, whole])
        only = proof.last
        with proof.given(j.eq(_residue)):
            same = logic.symmetric(proof.note(j.eq(_residue)))
            proof.know(rules.rewrite(same, Lambda(j, Congruent(x, j, modulus)), fits))
        proof.know(
            rules.arithmetic(
                indicator(Congruent(x, j, modulus)).eq(indicator(j.eq(_residue))), only, proof.last
            )
        )
    chain = proof.calc(Sum(j, colours, indicator(Congruent(x, j, modulus))))
    chain.eq(Sum(j, colours, indicator(j.eq(_residue)))).eq(1, by=one_colour).qed()


_whole = by_arithmetic("a product of counts is a count", natural(x), natural(y), natural(x * y))
_halves = by_arithmetic(
    "a count is even or odd",
    natural(x),
    (x.eq(2 * floor(x / 2)) | x.eq(2 * floor(x / 2) + 1)) & (ceil(x / 2) + floor(x / 2)).eq(x),
)
_overlap = by_arithmetic(
    "windows that overlap start less than a width apart",
    natural(m) & natural(s),
    Range((x - 1) * s + 1, (x - 1) * s + m, p) & Range((y - 1) * s + 1, (y - 1) * s + m, p),
    Abs(x - y) < ceil(m / s),
)


def _round(low: Term, high: Term, rounds: Term) -> Term:
    """When two players meet. With an even number of them, the last meets whoever would rest."""
    return If(high <= rounds, low + high, 2 * low)


_x, _y = Var("x'"), Var("y'")
_rounds_apart = Abs(_round(x, y, modulus) - _round(_x, _y, modulus))
_same_game = x.eq(_x) & y.eq(_y)
_other_round = _same_game | (
    (_rounds_apart > 0) & _rounds_apart.ne(modulus) & (_rounds_apart < 2 * modulus)
)
_games = [Range(1, n, low) & Range(1, n, high) & (low < high) for low, high in ((x, y), (_x, _y))]
_one_player = (p.eq(x) | p.eq(y)) & (p.eq(_x) | p.eq(_y))


@lemma(
    STANDARD,
    natural(n),
    natural(modulus),
    modulus.eq(kinds.PAIRS.chi),
    *_games,
    _one_player,
    _other_round,
)
def _round_robin(proof: Proof) -> None:
    rounds = proof.note(modulus.eq(kinds.PAIRS.chi))
    enough = logic.both(proof.note(natural(modulus)), rules.arithmetic(n <= modulus + 1, rounds))
    apart = proof.note((Abs(x - _x) < ceil(n / 2)).implies(Abs(x - _x) + 1 <= ceil(n / 2)))
    facts = [
        rules.arithmetic(Abs(2 * x - 2 * _x).ne(modulus), apart, rounds),
        proof.note(_one_player),
    ]
    for game, low, high in zip(_games, (x, _x), (y, _y), strict=True):
        placed = (
            (low >= 1)
            & (low < high)
            & (low <= modulus)
            & ((high <= modulus) | high.eq(modulus + 1))
        )
        facts.append(rules.arithmetic(placed, enough, proof.note(game), proof.note(natural(n))))
    proof.know(rules.arithmetic(_other_round, *facts))


@dataclass(frozen=True, kw_only=True)
class Colouring:
    """Terms in the sizes, an example's number i and an input p. It may be listed as (aᵢ, bᵢ)."""

    uses: Term
    label: Term  # Its colour, or a number congruent to that.
    why: str  # Why two examples of one class that share an input are the same.
    cyclic: bool = True
    listed: Term | None = None  # The values of (aᵢ, bᵢ), no two of which are the same.
    # A fact on two examples, which arithmetic would not find.
    helps: tuple[Lemma, Mapping[str, Term]] | None = None


_WINDOWS_APART = "distinct windows of a class start too far apart"
COLOURINGS: dict[Kind, Colouring] = {
    kinds.BIPARTITE: Colouring(
        listed=Range(1, n_plus, a(i)) & Range(1, n_minus, b(i)),
        uses=p.eq(a(i)) | p.eq(n_plus + b(i)),
        label=b(i) - a(i),
        why="on a diagonal, either input determines the other",
    ),
    kinds.PAIRS: Colouring(
        listed=Range(1, n, a(i)) & Range(1, n, b(i)) & (a(i) < b(i)),
        uses=p.eq(a(i)) | p.eq(b(i)),
        label=_round(a(i), b(i), chi),
        why="in a round robin, nobody plays twice in a round",
        helps=(
            _round_robin,
            {"x": a(i), "y": b(i), "x'": a(other), "y'": b(other), "n": n, "kappa": chi},
        ),
    ),
    kinds.MULTICLASS: Colouring(
        listed=Range(1, n, a(i)) & Range(1, K - 1, b(i)),
        uses=p.eq(a(i)),
        label=b(i),
        why="they have the same input and the same rival",
        cyclic=False,
    ),
    kinds.EQUAL_CLUSTERS: Colouring(
        listed=Range(1, kinds.G, a(i)) & Range(1, m, b(i)),
        uses=p.eq(a(i)),
        label=b(i),
        why="they have the same cluster and the same place",
        cyclic=False,
    ),
    kinds.WINDOWS: Colouring(uses=Range(i, i + m - 1, p), label=i, why=_WINDOWS_APART),
    kinds.STRIDED_WINDOWS: Colouring(
        uses=Range((i - 1) * s + 1, (i - 1) * s + m, p),
        label=i,
        why=_WINDOWS_APART,
        helps=(_overlap, {"x": i, "y": other, "m": m, "s": s}),
    ),
}


def _for_reals(fact: Theorem) -> Theorem:
    """The fact without its claims that numbers are whole, which slow arithmetic down."""

    def weakened(claim: Term) -> Term:
        if claim.operator is Range:
            low, high, number = claim.operands
            return (low <= number) & (number <= high)
        if claim.operator is natural:
            return claim.operands[0] >= 1
        return AND(*map(weakened, claim.operands)) if claim.operator is AND else claim

    return (
        fact if weakened(fact.claim) == fact.claim else rules.arithmetic(weakened(fact.claim), fact)
    )


@dataclass(frozen=True)
class Cover:
    """A colouring at given sizes, with its number of examples and of colours."""

    colouring: Colouring
    at: Callable[[Term], Term]  # Puts the sizes in.
    count: Term
    colours: Term

    @property
    def examples(self) -> Term:
        return Range(1, self.count)

    @property
    def supports(self) -> Term:
        return lambdas([i, p], self.at(self.colouring.uses))

    @property
    def label(self) -> Term:
        return Lambda(i, self.at(self.colouring.label))

    def has_colour(self, example: Term) -> Term:
        label = self.label(example)
        return Congruent(label, j, self.colours) if self.colouring.cyclic else label.eq(j)

    @property
    def classes(self) -> Term:
        return lambdas([j, i], self.examples(i) & self.has_colour(i))

    @property
    def hypotheses(self) -> list[Term]:
        if self.colouring.listed is None:
            return []
        once = ForAll(other, self._same_pair.implies(i.eq(other)), within=self.examples)
        return [
            ForAll(i, claim, within=self.examples)
            for claim in (self.at(self.colouring.listed), once)
        ]

    @property
    def _same_pair(self) -> Term:
        return self.at(a(i).eq(a(other)) & b(i).eq(b(other)))

    def _facts(self, proof: Proof, example: Term) -> list[Theorem]:
        listed = (
            []
            if self.colouring.listed is None
            else [substitute(self.at(self.colouring.listed), {i: example})]
        )
        return [proof.note(claim) for claim in (self.examples(example), *listed)]

    def derive(self, proof: Proof, sizes: list[Theorem]) -> None:
        """Show from the facts on the `sizes` that the classes are an exact, independent cover."""
        colours = Range(1, self.colours)
        classes = self.classes
        label = self.label
        cyclic = self.colouring.cyclic
        proof.note(natural(self.colours), by=sizes)
        with proof.given(i, self.examples(i)):
            proof.note(integer(label(i)) if cyclic else colours(label(i)), by=self._facts(proof, i))
            one = self.has_colour(i) if cyclic else j.eq(label(i))
            with proof.given(j, colours(j)):
                same = (1 * indicator(classes(j, i))).eq(indicator(one))
                proof.know(rules.arithmetic(same, proof.note(self.examples(i))))
            chain = proof.calc(Sum(j, colours, 1 * indicator(classes(j, i)))).eq(
                Sum(j, colours, indicator(one))
            )
            chain.eq(1, by=one_residue if cyclic else one_colour).qed()
            proof.show(chain.start.eq(1), "the cover is exact: each example lies in one class")

        shared = self.supports(i, p) & self.supports(other, p)
        with proof.given(j, colours(j)):
            saying = ("Let ", i, " and ", other, " lie in ", classes(j), " and share an input.")
            with proof.given(i, classes(j, i), other, classes(j, other), p, shared, saying=saying):
                facts = [
                    *sizes,
                    *self._facts(proof, i),
                    *self._facts(proof, other),
                    proof.note(shared),
                ]
                if self.colouring.helps is not None:
                    fact, values = self.colouring.helps
                    helping = proof.meet(
                        fact(**{name: self.at(v) for name, v in values.items()}), fact.name
                    )
                    facts = [helping] if self.colouring.listed is not None else [helping, *facts]
                if cyclic:
                    near = congruent_numbers(x=label(i), y=label(other), kappa=self.colours)
                    facts.append(proof.meet(near, "they have one colour"))
                else:
                    facts += [proof.note(self.has_colour(example)) for example in (i, other)]
                if self.colouring.listed is not None:
                    opaque = [self.colours] if self.colouring.helps and self.colours.free else []
                    facts = [
                        by_shape(self._same_pair, [_for_reals(fact) for fact in facts], opaque)
                    ]
                    facts.append(
                        proof.note(self._same_pair.implies(i.eq(other)), "no pair is listed twice")
                    )
                proof.know(rules.arithmetic(i.eq(other), *facts))
                proof.show(i.eq(other), self.colouring.why)
            proof.know(logic.folded(Disjoint(self.supports, classes(j)), proof.last))
        total = proof.note(Sum(j, colours, 1).eq(self.colours), by=size_of_range)
        proof.show(Sum(j, colours, 1).eq(self.colours), "the weight of the cover")
        proof.know(logic.symmetric(total))


def count_of_examples(
    proof: Proof, count: Term, weight: Term, each: Term, sizes: list[Theorem], whole: bool
) -> None:
    """N is χ times the size of each class, and so a whole number if χ is."""
    proof.note(natural(each), by=sizes)
    halved = match(floor(x / 2), each, {x})
    parity = [] if halved is None else [proof.meet(_halves(x=halved[x]), "a count is even or odd")]
    proof.know(rules.arithmetic(count.eq(weight * each), proof.note(each > 0), *parity, *sizes))
    if whole:
        proof.show(count.eq(weight * each), "the number of examples")
        product = proof.meet(_whole(x=weight, y=each), "the number of examples")
        proof.know(
            rules.rewrite(logic.symmetric(proof.note(count.eq(weight * each))), natural, product)
        )
