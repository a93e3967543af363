"""How a theorem introduces each structure.

In these words N, χ and n stand for the number of examples, the weight of the cover and the number
of inputs.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from theory.bounds.paper.setting import S, chi, i, support
from theory.bounds.structures import kinds
from theory.bounds.structures.colourings import a, b
from theory.bounds.structures.kinds import (
    G,
    K,
    Kind,
    N,
    g,
    groups,
    k,
    m,
    n,
    n_minus,
    n_plus,
    negatives,
    positives,
    s,
    sizes,
)
from theory.logic.proof.abbreviation import Gloss
from theory.logic.terms.core import Term, Var
from theory.logic.terms.language import Range, Sum, floor, pair, size
from theory.logic.terms.sorts import REAL, function, set_of


@dataclass(frozen=True, kw_only=True)
class Wording:
    title: str
    summary: str  # For a list of the structures.
    examples: Gloss  # Sentences that say what the examples are.
    inputs: Term = n
    sample: Gloss = ()  # What the coordinates of the sample are, if that needs saying.
    uses: Gloss  # What example i is a function of.
    cover: Gloss = ()  # What gives an optimal cover, where the kernel does not derive one.
    # Symbols for those of N, χ and n that are long.
    named: Mapping[Var, Var] = field(default_factory=dict)


_numbered = Range(1, N, i)
_largest, FRACTIONAL_WEIGHT = Var("m_max"), Var("W")
_in_groups = {N: N, chi: _largest}
_U = Var("U", set_of(REAL))
_density = 2 * Var("e", function(_U.sort, REAL))(_U) / (size(_U) - 1)
_by_matchings = ("Edmonds' theorem on the matching polytope",)
_by_families = ("an equal weight on every family of ", floor(n / k), " disjoint sets")


def _each(what: Gloss) -> Gloss:
    return ("Let there be one example ", _numbered, " for each ", *what, ".")


def _listed(what: Gloss) -> Gloss:
    return ("Let ", pair(a(i), b(i)), ", for ", _numbered, ", list the ", *what, ".")


_QUERIES = (
    *(
        "Consider ",
        G,
        " queries, of which query ",
        g,
        " has ",
        positives(g),
        " relevant and ",
        negatives(g),
    ),
    *(
        " irrelevant documents. ",
        *_each(("pair of a relevant and an irrelevant document of one query",)),
    ),
)


WORDING: dict[Kind, Wording] = {
    kinds.IID: Wording(title="i.i.d. data", summary="Independent examples", examples=(), uses=()),
    kinds.BIPARTITE: Wording(
        title="bipartite ranking",
        summary="Pairs of a positive and a negative input, as in the AUC",
        examples=_listed(
            (
                "pairs of a positive input ",
                Range(1, n_plus, a(i)),
                " and a negative one ",
                Range(1, n_minus, b(i)),
            )
        ),
        inputs=n_plus + n_minus,
        sample=("the positive inputs followed by the negative ones",),
        uses=(S(a(i)), " and ", S(n_plus + b(i))),
    ),
    kinds.PAIRS: Wording(
        title="unordered pairs",
        summary="Unordered pairs of inputs",
        examples=_listed(("pairs in ", Range(1, n), " with ", a(i) < b(i))),
        uses=(S(a(i)), " and ", S(b(i))),
    ),
    kinds.ORDERED_PAIRS: Wording(
        title="ordered pairs",
        summary="Ordered pairs of inputs",
        examples=_each(("ordered pair of distinct inputs out of ", n)),
        uses=("its two inputs",),
        cover=("a round-robin tournament, played once in each order,",),
    ),
    kinds.U_STATISTIC: Wording(
        title="a U-statistic",
        summary="Sets of k inputs",
        examples=_each(("set of ", k, " inputs out of ", n)),
        uses=("its ", k, " inputs"),
        cover=_by_families,
    ),
    kinds.ORDERED_TUPLES: Wording(
        title="ordered tuples",
        summary="Tuples of k distinct inputs",
        examples=_each(("ordered tuple of ", k, " distinct inputs out of ", n)),
        uses=("its ", k, " inputs"),
        cover=(*_by_families[:-1], " disjoint tuples"),
        named={N: N},
    ),
    kinds.MULTIPARTITE: Wording(
        title="multipartite ranking",
        summary="Pairs from different classes of these sizes",
        examples=(
            *("Consider ", G, " classes, of which class ", g, " has ", sizes(g), " inputs. "),
            *_each(("pair of inputs from different classes",)),
        ),
        inputs=Sum(g, groups, sizes(g)),
        uses=("its two inputs",),
        cover=_by_matchings,
        named={n: n, N: N, chi: FRACTIONAL_WEIGHT},
    ),
    kinds.MULTICLASS: Wording(
        title="multiclass classification",
        summary="An input and a rival of its true class",
        examples=(
            *("Consider ", K, " classes. "),
            *_listed(
                (
                    "pairs of an input ",
                    Range(1, n, a(i)),
                    " and a rival ",
                    Range(1, K - 1, b(i)),
                    " of its true class",
                )
            ),
        ),
        uses=(S(a(i)),),
    ),
    kinds.ONE_AGAINST_ALL: Wording(
        title="one class against all",
        summary="An input and a class",
        examples=_each(("pair of one of ", n, " inputs and one of ", K, " classes")),
        uses=("its input",),
        cover=("grouping the examples by class",),
    ),
    kinds.WINDOWS: Wording(
        title="sliding windows",
        summary="Sliding windows on independent inputs",
        examples=_each(("window of width ", m, " on a sequence of ", n, " inputs")),
        uses=("the inputs ", Range(i, i + m - 1)),
    ),
    kinds.STRIDED_WINDOWS: Wording(
        title="sliding windows",
        summary="Sliding windows with a stride",
        examples=_each(
            ("window of width ", m, " and stride ", s, " on a sequence of ", n, " inputs")
        ),
        uses=("the inputs ", Range((i - 1) * s + 1, (i - 1) * s + m)),
        named={N: N},
    ),
    kinds.CYCLIC_WINDOWS: Wording(
        title="cyclic windows",
        summary="Windows on a cycle",
        examples=_each(("window of width ", m, " on a cycle of ", n, " inputs")),
        uses=("the inputs in its window",),
        cover=("rotating ", floor(n / m), " adjacent windows around the cycle"),
    ),
    kinds.CLUSTERS: Wording(
        title="clustered data",
        summary="Members of clusters, with one size for each cluster",
        examples=(
            "Let the examples form ",
            G,
            " clusters, of which cluster ",
            g,
            " has ",
            sizes(g),
            " members.",
        ),
        inputs=G,
        sample=("with one coordinate for each cluster",),
        uses=("the coordinate of its cluster",),
        cover=("grouping the examples by their place within a cluster",),
        named=_in_groups,
    ),
    kinds.EQUAL_CLUSTERS: Wording(
        title="clusters of equal size",
        summary="G clusters of m members, such as patients and their visits",
        examples=_listed(
            (
                "pairs of a cluster ",
                Range(1, G, a(i)),
                " and a place ",
                Range(1, m, b(i)),
                " within it",
            )
        ),
        inputs=G,
        sample=("with one coordinate for each cluster",),
        uses=(S(a(i)),),
    ),
    kinds.FIXED_QUERIES: Wording(
        title="ranking for fixed queries",
        summary="Pairs of documents, for new documents of the same queries",
        examples=_QUERIES,
        inputs=Sum(g, groups, positives(g) + negatives(g)),
        sample=("with one coordinate for each document",),
        uses=("its two documents",),
        cover=("colouring the pairs of each query along diagonals",),
        named={n: n} | _in_groups,
    ),
    kinds.RANDOM_QUERIES: Wording(
        title="ranking for random queries",
        summary="Pairs of documents, for new queries",
        examples=_QUERIES,
        inputs=G,
        sample=("with one coordinate for each query and all its documents",),
        uses=("the coordinate of its query",),
        cover=("grouping the pairs by their place within a query",),
        named=_in_groups,
    ),
    kinds.USER_ITEM: Wording(
        title="users and items",
        summary="The listed pairs of a user and an item",
        examples=(
            *(
                "Let the examples be ",
                N,
                " fixed pairs of a user and an item, among ",
                n,
                " users and items in all, ",
            ),
            *("and let the largest number of examples that share a user or an item be ", chi, "."),
        ),
        sample=("with one coordinate for each user and each item",),
        uses=("its user and its item",),
        cover=("the edge colouring of a bipartite graph",),
    ),
    kinds.MULTIGRAPH: Wording(
        title="the edges of a multigraph",
        summary="The listed edges",
        examples=(
            *(
                "Let the examples be the ",
                N,
                " edges of a fixed multigraph on ",
                n,
                " vertices, without loops. Let ",
            ),
            *(
                "the maximum of the degrees and of ",
                _density,
                ", where ",
                _U,
                " is an odd set of three or more ",
            ),
            *("vertices that spans ", _density.operands[0].operands[1], " edges, be ", chi, "."),
        ),
        sample=("with one coordinate for each vertex",),
        uses=("its two ends",),
        cover=_by_matchings,
        named={chi: FRACTIONAL_WEIGHT},
    ),
    kinds.LISTED: Wording(
        title="given supports",
        summary="Any listed sets of inputs",
        examples=(
            "Let each example ",
            _numbered,
            " use a fixed set ",
            support(i),
            " of the ",
            n,
            " inputs.",
        ),
        uses=("the inputs in ", support(i)),
    ),
}
