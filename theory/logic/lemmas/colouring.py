"""Numbering the cells of a grid, and covering a set by the classes of a colouring."""

from theory.logic.axioms.axiom import a, b, i, k
from theory.logic.lemmas.bounded import STANDARD
from theory.logic.lemmas.sums import one_term, sum_over_grid
from theory.logic.proof.calc import Proof, by_arithmetic, lemma
from theory.logic.terms.core import Lambda, Term, Var
from theory.logic.terms.language import If, Max, Range, Sum, floor, indicator, natural
from theory.logic.terms.sorts import REAL, function

j, kappa, colour = Var("j"), Var("kappa"), Var("c")
F = Var("F", function(REAL, REAL, REAL))


def row(cell: Term, width: Term) -> Term:
    """Cells are numbered from 1, row by row."""
    return floor((cell - 1) / width) + 1


def column(cell: Term, width: Term) -> Term:
    return cell - (row(cell, width) - 1) * width


@lemma(
    STANDARD,
    natural(a),
    natural(b),
    Range(1, a * b, k),
    Range(1, a, row(k, b)) & Range(1, b, column(k, b)),
)
def cell_in_grid(proof: Proof) -> None:
    proof.note(Range(1, a, row(k, b)) & Range(1, b, column(k, b)))


@lemma(
    STANDARD,
    natural(a),
    natural(b),
    Sum(k, Range(1, a * b), F(row(k, b), column(k, b))).eq(
        Sum(i, Range(1, a), Sum(j, Range(1, b), F(i, j)))
    ),
)
def sum_over_cells(proof: Proof) -> None:
    cell = (i - 1) * b + j
    with proof.given(i, Range(1, a, i), j, Range(1, b, j)):
        in_row = proof.note(row(cell, b).eq(i))
        proof.note(F(row(cell, b), column(cell, b)).eq(F(i, j)), by=in_row)
    (
        proof.calc(Sum(k, Range(1, a * b), F(row(k, b), column(k, b))))
        .eq(
            Sum(i, Range(1, a), Sum(j, Range(1, b), F(row(cell, b), column(cell, b)))),
            by=sum_over_grid.at(t=Lambda(k, F(row(k, b), column(k, b)))),
        )
        .eq(Sum(i, Range(1, a), Sum(j, Range(1, b), F(i, j))))
        .qed()
    )


def cyclic_colour(row: Term, column: Term, colours: Term) -> Term:
    """column − row modulo the number of colours, counted from 1."""
    return If(column >= row, column - row + 1, column - row + 1 + colours)


_i, _j = Var("i'"), Var("j'")
cyclic_colouring_proper = by_arithmetic(
    "cells of one colour share no row and no column",
    Range(1, a, i) & Range(1, b, j),
    Range(1, a, _i) & Range(1, b, _j),
    cyclic_colour(i, j, Max(a, b)).eq(cyclic_colour(_i, _j, Max(a, b))),
    i.eq(_i) | j.eq(_j),
    i.eq(_i) & j.eq(_j),
)


@lemma(STANDARD, Range(1, kappa, colour), Sum(j, Range(1, kappa), indicator(j.eq(colour))).eq(1))
def one_colour(proof: Proof) -> None:
    colours = Range(1, kappa)
    chain = proof.calc(Sum(j, colours, indicator(j.eq(colour))))
    chain.eq(Sum(j, colours, indicator(j.eq(colour)) * 1)).eq(1, by=one_term).qed()
