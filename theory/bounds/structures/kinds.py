"""The named structures, each with N and χ in closed form, its supports and an optimal cover."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, product
from math import factorial as orderings

from theory.bounds.structures import covers
from theory.bounds.structures.covers import (
    CoverClass,
    Support,
    blocks,
    by_colour,
    cross_pairs,
    cyclic_colours,
)
from theory.logic.terms.core import Lambda, Number, Term, Var
from theory.logic.terms.language import (
    INF,
    Max,
    Min,
    Range,
    Sum,
    Sup,
    binomial,
    ceil,
    factorial,
    floor,
)
from theory.logic.terms.sorts import REAL, sequence_of

n, N, k, K, m, s, G, g = (Var(name) for name in "nNkKmsGg")
n_plus, n_minus, Delta, Gamma = (Var(name) for name in ("n_plus", "n_minus", "Delta", "Gamma"))
sizes, positives, negatives = (
    Var(name, sequence_of(REAL), 1) for name in ("m", "n_plus", "n_minus")
)
groups = Range(1, G)


@dataclass(frozen=True, kw_only=True, eq=False)
class Kind:
    """One map φ. Its functions take the values of `symbols`: integers, or tuples for families."""

    usage: str
    symbols: tuple[Var, ...]
    # Conditions on the sizes, each also in words.
    needs: Mapping[Term, str] = field(default_factory=dict)
    examples: Term
    chi: Term
    width: Term = field(default_factory=lambda: Number(2))  # The most inputs that one example uses.
    effective: Term | None = None  # N/χ, where that has a simpler form.
    supports: Callable[..., Iterable[Support]]
    cover: Callable[..., Sequence[CoverClass]] | None  # None if no closed form is known.

    @property
    def name(self) -> str:
        return self.usage.partition(":")[0]


def _per_input(usage: str, each: Term, count: Callable[[int], int]) -> Kind:
    return Kind(
        usage=usage,
        symbols=(n, K),
        needs={K >= 2: "at least 2 classes"},
        examples=n * each,
        chi=each,
        width=ONE,
        effective=n,
        supports=lambda n, K: ((p,) for p in range(n) for _ in range(count(K))),
        cover=lambda n, K: by_colour(rank for _ in range(n) for rank in range(count(K))),
    )


def _windows(usage: str, symbols: tuple[Var, ...], count: Term, overlapping: Term) -> Kind:
    return Kind(
        usage=usage,
        symbols=symbols,
        needs=_FITS,
        examples=count,
        chi=Min(count, overlapping),
        width=m,
        supports=lambda n, m, s=1: (
            tuple(range(start, start + m)) for start in range(0, n - m + 1, s)
        ),
        cover=lambda n, m, s=1: by_colour(i % -(-m // s) for i in range((n - m) // s + 1)),
    )


def _subsets(
    usage: str, order: Term, examples: Term, chi: Term | None = None, ordered: bool = False
) -> Kind:
    def copies(k: int) -> int:
        return orderings(k) if ordered else 1

    return Kind(
        usage=usage,
        symbols=(n, k) if order == k else (n,),
        needs={k <= n: "an order k of at most n"} if order == k else {n >= 2: "at least 2 inputs"},
        examples=examples,
        chi=examples / floor(n / order) if chi is None else chi,
        width=order,
        effective=floor(n / order),
        supports=lambda n, k=2: (
            subset for subset in combinations(range(n), k) for _ in range(copies(k))
        ),
        cover=lambda n, k=2: covers.repeated(covers.baranyai(n, k), copies(k)),
    )


def _clustered(counts: Iterable[int]) -> Iterable[Support]:
    return ((cluster,) for cluster, count in enumerate(counts) for _ in range(count))


def _by_position(counts: Iterable[int]) -> list[CoverClass]:
    return by_colour(position for count in counts for position in range(count))


def _within_queries(positives: Sequence[int], negatives: Sequence[int]) -> Iterable[Support]:
    documents = blocks(
        [count for query in zip(positives, negatives, strict=True) for count in query]
    )
    return (
        pair
        for query in zip(documents[::2], documents[1::2], strict=True)
        for pair in product(*query)
    )


ONE, TWO = Number(1), Number(2)
_FITS = {m <= n: "a width of at most n"}
_ROUNDS = 2 * ceil(n / 2) - 1
_TOTAL = Sum(g, groups, sizes(g))
_PAIRS = positives(g) * negatives(g)
_CROSS = (_TOTAL**2 - Sum(g, groups, sizes(g) ** 2)) / 2

IID = Kind(
    usage="iid:n",
    symbols=(n,),
    examples=n,
    chi=ONE,
    width=ONE,
    effective=n,
    supports=lambda n: ((p,) for p in range(n)),
    cover=lambda n: [CoverClass(Fraction(1), tuple(range(n)))],
)
BIPARTITE = Kind(
    usage="bipartite:n+,n-",
    symbols=(n_plus, n_minus),
    examples=n_plus * n_minus,
    chi=Max(n_plus, n_minus),
    effective=Min(n_plus, n_minus),
    supports=lambda *counts: cross_pairs(counts),
    cover=lambda *counts: by_colour(cyclic_colours(*counts)),
)
PAIRS = _subsets("pairs:n", TWO, n * (n - 1) / 2, _ROUNDS)
ORDERED_PAIRS = _subsets("ordered-pairs:n", TWO, n * (n - 1), 2 * _ROUNDS, ordered=True)
U_STATISTIC = _subsets("u-statistic:n,k", k, binomial(n, k))
ORDERED_TUPLES = _subsets("ordered-tuples:n,k", k, factorial(k) * binomial(n, k), ordered=True)
MULTIPARTITE = Kind(
    usage="multipartite:n1,n2,...",
    symbols=(sizes,),
    needs={G >= 2: "at least 2 classes"},
    examples=_CROSS,
    chi=Max(_TOTAL - INF(groups, Lambda(g, sizes(g))), _CROSS / floor(_TOTAL / 2)),
    supports=cross_pairs,
    cover=None,
)
MULTICLASS = _per_input("multiclass:n,K", K - 1, lambda classes: classes - 1)
ONE_AGAINST_ALL = _per_input("one-against-all:n,K", K, lambda classes: classes)
WINDOWS = _windows("windows:n,width", (n, m), n - m + 1, m)
STRIDED_WINDOWS = _windows("windows:n,width,stride", (n, m, s), floor((n - m) / s) + 1, ceil(m / s))
CYCLIC_WINDOWS = Kind(
    usage="cyclic-windows:n,width",
    symbols=(n, m),
    needs=_FITS,
    examples=n,
    chi=n / floor(n / m),
    width=m,
    effective=floor(n / m),
    supports=lambda n, m: (tuple(sorted((start + t) % n for t in range(m))) for start in range(n)),
    cover=covers.rotations,
)
CLUSTERS = Kind(
    usage="clusters:m1,m2,...",
    symbols=(sizes,),
    examples=_TOTAL,
    chi=Sup(g, groups, sizes(g)),
    width=ONE,
    supports=_clustered,
    cover=_by_position,
)
EQUAL_CLUSTERS = Kind(
    usage="equal-clusters:G,m",
    symbols=(G, m),
    examples=G * m,
    chi=m,
    width=ONE,
    effective=G,
    supports=lambda G, m: _clustered([m] * G),
    cover=lambda G, m: _by_position([m] * G),
)
FIXED_QUERIES = Kind(
    usage="fixed-queries:a1xb1,a2xb2,...",
    symbols=(positives, negatives),
    examples=Sum(g, groups, _PAIRS),
    chi=Sup(g, groups, Max(positives(g), negatives(g))),
    supports=_within_queries,
    cover=lambda a, b: by_colour(
        colour for query in zip(a, b, strict=True) for colour in cyclic_colours(*query)
    ),
)
RANDOM_QUERIES = Kind(
    usage="random-queries:a1xb1,a2xb2,...",
    symbols=(positives, negatives),
    examples=Sum(g, groups, _PAIRS),
    chi=Sup(g, groups, _PAIRS),
    width=ONE,
    supports=lambda a, b: _clustered(map(int.__mul__, a, b)),
    cover=lambda a, b: _by_position(map(int.__mul__, a, b)),
)
# These are given by their edges or supports. Δ is the largest degree, and Γ the largest density of
# an odd set.
USER_ITEM = Kind(
    usage="user-item:u-i,u-i,...",
    symbols=(),
    examples=N,
    chi=Delta,
    supports=tuple,
    cover=covers.konig,
)
MULTIGRAPH = Kind(
    usage="multigraph:u-v,u-v,...",
    symbols=(),
    examples=N,
    chi=Max(Delta, Gamma),
    supports=tuple,
    cover=None,
)
LISTED = Kind(usage="supports", symbols=(), examples=N, chi=Var("chi"), supports=tuple, cover=None)

KINDS = (
    *(
        IID,
        BIPARTITE,
        PAIRS,
        ORDERED_PAIRS,
        U_STATISTIC,
        ORDERED_TUPLES,
        MULTIPARTITE,
        MULTICLASS,
        ONE_AGAINST_ALL,
    ),
    *(WINDOWS, STRIDED_WINDOWS, CYCLIC_WINDOWS, CLUSTERS, EQUAL_CLUSTERS),
    *(FIXED_QUERIES, RANDOM_QUERIES, USER_ITEM, MULTIGRAPH),
)
