"""Optimal covers and lower bounds for small structures that have no cover in closed form."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq_mat
from scipy.optimize import LinearConstraint, linprog, milp
from scipy.sparse import coo_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from theory.bounds.structures.covers import CoverClass, Support, first_fit, merged, star
from theory.errors import InputError

MOST_EXAMPLES, MOST_SECONDS, MOST_VERTICES = 300, 30, 1000
_TOLERANCE = 1e-8


def optimal_cover(supports: Sequence[Support]) -> tuple[list[CoverClass], dict[int, Fraction]]:
    """An exact cover and a dual solution of the same weight, by column generation."""
    greedy, clique = first_fit(supports), star(supports)
    if len(greedy) == len(clique):
        return greedy, dict.fromkeys(clique, Fraction(1))
    advice = "`numeric.cover` solves larger ones"
    if len(supports) > MOST_EXAMPLES:
        raise InputError(
            f"a cover with no closed form is found for at most {MOST_EXAMPLES} examples; {advice}"
        )
    columns, deadline = [members for _, members in greedy], time.process_time() + MOST_SECONDS
    uses, generator = _incidence(supports), np.random.default_rng(0)
    while time.process_time() < deadline:
        matrix = _incidence(columns).toarray()
        solution = linprog(
            np.ones(len(columns)), -matrix, -np.ones(len(supports)), method="highs-ds"
        )
        prices = -solution.ineqlin.marginals
        orders = (
            np.argsort(-prices * generator.uniform(0.5, 1, len(prices))).tolist() for _ in range(30)
        )
        tries = {_packed(supports, order) for order in orders}
        if all(prices[list(members)].sum() < 1 + _TOLERANCE for members in tries):
            options = {"mip_rel_gap": 0, "time_limit": MOST_SECONDS}
            # Scaled up, because the solver also stops at an absolute gap.
            best = milp(
                -1e6 * prices,
                integrality=1,
                constraints=LinearConstraint(uses, ub=1),
                options=options,
            )
            if not best.success:
                break
            tries = {_packed(supports, np.argsort(-best.x).tolist())}
        if better := sorted(
            members for members in tries if prices[list(members)].sum() >= 1 + _TOLERANCE
        ):
            columns += better
            continue
        weights, dual = _exact_vertex(matrix, solution.x), _exact_vertex(matrix.T, prices)
        if sum(weights.values()) != sum(dual.values()):
            break
        return _trimmed([CoverClass(weight, columns[c]) for c, weight in weights.items()]), dual
    raise InputError(f"no optimal cover was found in {MOST_SECONDS} seconds; {advice}")


def _incidence(sets: Sequence[Sequence[int]]) -> Any:
    """A sparse matrix with one column for each set."""
    entries = [(member, column) for column, members in enumerate(sets) for member in members]
    return coo_array((np.ones(len(entries), dtype=int), tuple(zip(*entries, strict=True))))


def _packed(supports: Sequence[Support], order: Iterable[int]) -> tuple[int, ...]:
    """Take each example in turn that shares no input with those taken."""
    used, members = set[int](), []
    for example in order:
        if used.isdisjoint(supports[example]):
            used.update(supports[example])
            members.append(example)
    return tuple(sorted(members))


def _exact_vertex(matrix: Any, vertex: Any) -> dict[int, Fraction]:
    """The rational point that a basic solution approximates, from the rows that it makes 1."""
    used = np.flatnonzero(vertex > _TOLERANCE)
    tight = matrix[np.abs(matrix @ vertex - 1) < _TOLERANCE][:, used]
    exact = fmpq_mat((tight.T @ tight).tolist()).solve(
        fmpq_mat(tight.sum(axis=0)[:, None].tolist())
    )
    return {
        place: Fraction(int(x.p), int(x.q))
        for place, x in zip(used.tolist(), exact.entries(), strict=True)
    }


def _trimmed(cover: list[CoverClass]) -> list[CoverClass]:
    """Drop each example from its surplus classes, so that its weights add up to exactly 1."""
    needed, classes = dict[int, Fraction](), []
    for weight, members in cover:
        shares = {member: min(weight, needed.setdefault(member, Fraction(1))) for member in members}
        below = Fraction(0)
        for level in sorted(set(shares.values()) - {Fraction(0)}):
            classes.append(
                (level - below, [member for member, share in shares.items() if share >= level])
            )
            below = level
        for member, share in shares.items():
            needed[member] -= share
    return merged(classes)


def edge_dual(edges: Sequence[Support]) -> dict[int, Fraction]:
    """An optimal dual solution for a multigraph: the edges at a vertex, or within an odd set.

    By Edmonds' theorem nothing else binds. Each round finds an odd set that beats the bound so far.
    """
    if max(map(max, edges)) >= MOST_VERTICES:
        raise InputError(f"a multigraph may have at most {MOST_VERTICES} vertices")
    dual = dict.fromkeys(star(edges), Fraction(1))
    while odd := _denser_odd_set(edges, Fraction(sum(dual.values()))):
        dual = {
            e: Fraction(2, len(odd) - 1) for e, ends in enumerate(edges) if odd.issuperset(ends)
        }
    return dual


def _denser_odd_set(edges: Sequence[Support], bound: Fraction) -> set[int]:
    """An odd set U with 2e(U)/(|U| − 1) above the bound, or the empty set (Padberg and Rao).

    Join each vertex to a root by its slack. The cut around U is then bound·|U| − 2e(U), and the
    least odd cut is among those of a Gomory-Hu tree, which is built here by Gusfield's method.
    """
    degrees = Counter(end for ends in edges for end in ends)
    root = len(degrees)
    arcs = [(u, v, bound.denominator) for u, v in edges]
    arcs += [
        (v, root, bound.numerator - bound.denominator * degree) for v, degree in degrees.items()
    ]
    tails, heads, capacities = zip(*arcs, strict=True)
    half = coo_array(
        (capacities, (tails, heads)), shape=(root + 1, root + 1), dtype="int32"
    ).tocsr()
    network, parent = half + half.T, [root] * (root + 1)
    for vertex in range(root):
        other = parent[vertex]
        residual = (network - maximum_flow(network, vertex, other).flow) > 0
        side = set(breadth_first_order(residual, vertex, return_predecessors=False).tolist())
        for neighbour in side - {vertex}:
            if parent[neighbour] == other:
                parent[neighbour] = vertex
        if parent[other] in side:
            parent[vertex], parent[other] = parent[other], vertex
    below = [{vertex} for vertex in range(root)]
    for vertex in range(root):
        above = vertex
        while (above := parent[above]) != root:
            below[above].add(vertex)
    gains = {
        frozenset(odd): 2 * sum(map(odd.issuperset, edges)) - bound * (len(odd) - 1)
        for odd in below
        if len(odd) % 2
    }
    best = max(gains, key=gains.__getitem__)
    return set(best) if gains[best] > 0 else set()
