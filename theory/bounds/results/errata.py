"""What the paper gets wrong or leaves unsaid. Each figure is computed when it is asked for."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product
from math import dist, prod, sqrt
from statistics import fmean

import sympy

from theory.bounds.results.catalogue import find
from theory.bounds.results.result import Result


@dataclass(frozen=True, kw_only=True)
class Erratum:
    id: str
    printed: str
    corrected: str
    evidence: str


_ENTRIES: list[tuple[str, str, Callable[[], str]]] = []


def errata() -> list[Erratum]:
    return [
        Erratum(id=f"E{number}", printed=printed, corrected=corrected, evidence=evidence())
        for number, (printed, corrected, evidence) in enumerate(_ENTRIES, 1)
    ]


def _erratum(printed: str, corrected: str) -> Callable[[Callable[[], str]], None]:
    return lambda evidence: _ENTRIES.append((printed, corrected, evidence))


def _bound(id: str, **values: object) -> float:
    """The corrected result's own bound. A number put for a sequence stands for each entry."""
    result = Result(find(id))
    given = {result.symbols[name]: value for name, value in values.items()}
    bound = result.bound.replace(
        lambda node: isinstance(node, sympy.Indexed), lambda node: given[node.base]
    )
    for symbol, value in given.items():
        bound = bound.replace(symbol, value) if callable(value) else bound.subs(symbol, value)
    return float(bound.doit())


def _signs(count: int) -> Iterable[tuple[int, ...]]:
    return product((-1, 1), repeat=count)


def _fit_of_ball(points: Sequence[Sequence[float]]) -> float:
    """E sup Σ σᵢ⟨w, xᵢ⟩ over ‖w‖ ≤ 1."""
    sums = (
        [sum(s * x for s, x in zip(signs, axis, strict=True)) for axis in zip(*points, strict=True)]
        for signs in _signs(len(points))
    )
    return fmean(dist(total, [0] * len(total)) for total in sums)


def _fractional(classes: Sequence[Sequence[Sequence[float]]]) -> float:
    """Definition 3 for the unit ball, with classes of weight 1."""
    return 2 * sum(map(_fit_of_ball, classes)) / sum(map(len, classes))


@_erratum(
    "Section 4 defines R_N(F, Z) = E sup Σ σ_i f(z_i), and says that the identity map gives it "
    "back.",
    "R_N needs the factor 2/N that Definition 3 has.",
)
def _missing_factor() -> str:
    points = [[float(i == k) for k in range(4)] for i in range(4)]
    constants = ", ".join(f"{_fit_of_ball([[1]] * count):g}" for count in range(1, 5))
    return (
        "For the linear unit ball on four orthonormal points the printed R_N is "
        f"{_fit_of_ball(points):g} and Definition 3 gives {_fractional([points]):g}. For the "
        f"constants ±1 on 1 to 4 points the printed R_k is {constants}: it never falls, so the "
        "hypothesis of Theorem 6.2 would force it to be 0."
    )


@_erratum(
    "Two examples are independent if and only if their supports are disjoint.",
    "Only 'if' holds. Build the dependency graph from supports, never from pairwise independence.",
)
def _independence() -> str:
    subsets = [subset for size in range(1, 5) for subset in combinations(range(4), size)]
    outcomes = [[prod(signs[p] for p in subset) for subset in subsets] for signs in _signs(4)]
    correlation = max(
        abs(fmean(row[i] * row[k] for row in outcomes)) for i, k in combinations(range(15), 2)
    )
    return (
        f"The {len(subsets)} parities of 4 fair signs have correlation {correlation:g}, so they "
        "are pairwise independent. Yet P(sum > 14) = "
        f"{fmean(sum(row) > 14 for row in outcomes):g}, where Theorem 2 with χ = 1 gives "
        f"{_bound('thm2', epsilon=14, chi=1, N=len(subsets), beta=2):.3g}."
    )


@_erratum(
    "An exact fractional cover needs only w_j > 0 and Σ_j w_j 1[i ∈ C_j] = 1.",
    "Each C_j must also be independent; otherwise one class of weight 1 makes χ = 1 always.",
)
def _dependent_classes() -> str:
    return (
        "For ten copies of one fair sign P(sum > 9) = "
        f"{fmean(10 * sign > 9 for (sign,) in _signs(1)):g}, where Theorem 2 with χ = 1 gives "
        f"{_bound('thm2', epsilon=9, chi=1, N=10, beta=2):.3g}."
    )


@_erratum(
    "In the proof of Theorem 4 the sum that defines f runs over j = 1..N.", "It runs over j = 1..κ."
)
def _wrong_limit() -> str:
    pairs = list(combinations(range(5), 2))
    classes = [two for two in combinations(pairs, 2) if not set(two[0]) & set(two[1])]
    counted = [Fraction(1, 3) * len(members) for members in classes]
    return (
        f"The N = {len(pairs)} pairs of 5 points are covered by κ = {len(classes)} matchings of "
        f"weight 1/3. Equation (2) with t = 1 gives {sum(counted)}, but "
        f"{sum(counted[: len(pairs)])} if it stops at N."
    )


@_erratum(
    "The ranking example labels the pair (k, l) with sign((y_k − y_l)/2).",
    "A tie gets label 0, outside ±1. Assume no ties, or give tied pairs loss 0 and keep N = n(n "
    "− 1).",
)
def _tied_labels() -> str:
    y = (1, 1, 2)
    margins = [
        ((a > b) - (a < b)) * (a - b) for k, a in enumerate(y) for m, b in enumerate(y) if k != m
    ]
    loss = Fraction(sum(m <= 0 for m in margins), len(margins))
    return f"For y = {y} the perfect scorer has loss {loss}."


@_erratum(
    "H_{K,B} = {K(θ, ·) : K(θ, θ) ≤ B²}.",
    "That is the class an SVM searches only for the linear kernel. Use the ball of radius B in "
    "the RKHS.",
)
def _wrong_class() -> str:
    def kernel(a: int, b: int) -> Fraction:
        return Fraction(1, 2) ** (a - b) ** 2

    expansion = {0: 2, 1: -2}
    norm = sqrt(
        sum(c * d * kernel(a, b) for a, c in expansion.items() for b, d in expansion.items())
    )
    values = " and ".join(
        str(sum(c * kernel(a, x) for a, c in expansion.items())) for x in expansion
    )
    return (
        "With K = 2^(−(x − x')²) the SVM on the points 0 and 1 is 2K(0, ·) − 2K(1, ·), of norm "
        f"{norm:g} and with values {values}. The printed class holds only positive functions."
    )


@_erratum("Theorem 2 puts no condition on ε.", "It needs ε ≥ 0.")
def _negative_deviation() -> str:
    return (
        f"For a fair bit and ε = −2 the left side is {fmean(bit - 0.5 > -2 for bit in (0, 1)):g} "
        f"and the right side {_bound('thm2', epsilon=-2, chi=1, N=1, beta=1):.2g}."
    )


@_erratum(
    "Theorem 7 measures a pair by ‖x − x'‖²_K, and repairs this for other kernels only afterwards.",
    "Use K(x, x) + K(x', x') − 2K(x, x') throughout.",
)
def _pair_distance() -> str:
    def kernel(a: int, b: int) -> int:
        return (a * b) ** 2

    literal = kernel(11 - 10, 11 - 10)
    right = kernel(11, 11) + kernel(10, 10) - 2 * kernel(11, 10)
    return (
        f"For K = (xx')², x = 11 and x' = 10 the literal value is {literal} and the right one "
        f"{right}. With B = 1 the exact complexity is {_fractional([[[11**2 - 10**2]]]):g}, "
        f"against a literal bound of {_bound('thm6.3', B=1, chi=1, N=1, K=kernel, z=11 - 10):g}."
    )


@_erratum(
    "The rate 1/min(n₊, n₋) is set against the earlier 1/n₊ + 1/n₋.",
    "The two are within a factor 2, so the bound gains at most √2, and nothing when the classes "
    "are unbalanced.",
)
def _rates() -> str:
    ratios = {
        Fraction(small * (small + large), small * large)
        for large in range(1, 201)
        for small in range(1, large + 1)
    }
    return f"For n₊, n₋ ≤ 200 their ratio runs from {min(ratios)} to {max(ratios)}."


def _ranking_bound(**values: object) -> float:
    return _bound(
        "thm7b", n_plus=100, n_minus=100, delta=0.05, x_plus=1, x_minus=-1, K=sympy.Mul, **values
    )


@_erratum(
    "Theorem 7 does not say when B and K are chosen.",
    "Both must be fixed before the sample is seen. Feature maps, scalers and bandwidths are part "
    "of K.",
)
def _chosen_afterwards() -> str:
    return (
        "Let g be the label on the training points and 0 elsewhere, K = g(x)g(x'), h = g/2 and B "
        "= 1/2. With n₊ = n₋ = 100 and δ = 0.05 the ranking bound is "
        f"{_ranking_bound(B=0.5, h=lambda g: g / 2):.3f}, but every fresh pair is a tie, so the "
        "risk is 1."
    )


@_erratum(
    "The ranking risk P(h(x) ≤ h(x')) is presented as the complement of the AUC.",
    "It counts a tie as a full error, where the usual AUC counts one half. Do not mix the two "
    "conventions.",
)
def _ties() -> str:
    whole = _ranking_bound(B=0, h=lambda _: 0)
    return (
        f"For h = 0, B → 0 and n₊ = n₋ = 100 the risk is 1 and the bound {whole:.3f}. With 1 − "
        f"AUC = 1/2 in place of the ramp loss 1 it would be {whole - 1 / 2:.3f}."
    )


@_erratum(
    "Footnote 2 and Remark 5: the bounds depend only on χ, and the cover is in some sense optimal.",
    "The complexity depends on the cover, and an optimal cover need not minimise it. Fix the "
    "cover in advance.",
)
def _cover_matters() -> str:
    positives = [(2, 0), (1, 1)]
    negatives = [(0, 0), (-1, 1), (1, 0)]

    def halved_differences(step: int) -> list[list[list[float]]]:
        matchings = [
            [(positives[i], negatives[(step * i + j) % 3]) for i in range(2)] for j in range(3)
        ]
        return [
            [[(a - b) / 2 for a, b in zip(*two, strict=True)] for two in matching]
            for matching in matchings
        ]

    a = [1.0]
    b = [0.0]
    c = [0.0]
    d = [1.0]
    return (
        f"Two optimal covers of the pairs of {positives} and {negatives} give "
        f"{_fractional(halved_differences(1)):.3f} and {_fractional(halved_differences(-1)):.3f} "
        "for B = 1/2. On the path a-b-c-d with z = (1, 0, 0, 1), the optimal cover gives "
        f"{_fractional([[a, c], [b, d]]):g} and {{a, d}}, {{b}}, {{c}} gives "
        f"{_fractional([[a, d], [b], [c]]):g}."
    )


@_erratum(
    "Remark 5: Theorem 2 is necessary for Theorem 4.",
    "McDiarmid's inequality on the inputs gives Theorem 4 with V = Σ_p deg(p)²/N² for χ/N. "
    "Either may be smaller.",
)
def _not_necessary() -> str:
    def rates(degrees: Sequence[int], examples: int) -> str:
        variance = sum(d * d for d in degrees) / examples**2
        return f"V = {variance:g} and χ/N = {max(degrees) / examples:g}"

    return (
        f"One cluster of 10 and 90 singletons have {rates([10] + [1] * 90, 100)}. "
        f"Ranking 10 positives against 10 negatives has {rates([10] * 20, 100)}."
    )
