"""How constants are written. `#1` is the first operand, and `⟨ ⟩` are round brackets that fit."""

from enum import IntEnum
from typing import NamedTuple

from theory.logic.terms import language as L
from theory.logic.terms.core import Const


class Binding(IntEnum):
    """How tightly a piece of text holds together."""

    SENTENCE = 0
    OR = 1
    AND = 2
    RELATION = 3
    SUM = 4
    PRODUCT = 5
    POWER = 6
    ATOM = 7


class Notation(NamedTuple):
    template: str
    binding: Binding = Binding.ATOM
    operands: Binding = Binding.SENTENCE  # Looser operands get brackets.
    explained: bool = False  # Whether a statement that uses it recalls its definition.


def _relation(template: str) -> Notation:
    return Notation(template, Binding.RELATION)


GENERAL: dict[Const, Notation] = {
    L.TRUE: Notation("1"),
    L.FALSE: Notation("(-1)"),
    L.sign: Notation("#1", operands=Binding.POWER),
    L.exp: Notation(r"\exp⟨#1⟩"),
    L.Min: Notation(r"\min⟨#1, #2⟩"),
    L.Max: Notation(r"\max⟨#1, #2⟩"),
    L.PI: Notation(r"\pi"),
    L.root: Notation(r"\sqrt[#1]{#2}"),
    L.factorial: Notation("#1!", Binding.POWER, Binding.ATOM),
    L.binomial: Notation(r"\binom{#1}{#2}", Binding.POWER),
    L.sinh: Notation(r"\sinh⟨#1⟩"),
    L.cosh: Notation(r"\cosh⟨#1⟩"),
    L.tanh: Notation(r"\tanh⟨#1⟩"),
    L.signum: Notation(r"\operatorname{sgn}⟨#1⟩"),
    L.pair: Notation("⟨#1, #2⟩"),
    L.first: Notation("#1^{(1)}", Binding.POWER, Binding.ATOM),
    L.second: Notation("#1^{(2)}", Binding.POWER, Binding.ATOM),
    L.integer: _relation(r"#1 \in \mathbb{Z}"),
    L.natural: _relation(r"#1 \in \mathbb{N}"),
    L.NonEmpty: _relation(r"#1 \ne \emptyset"),
    L.Subset: _relation(r"#1 \subseteq #2"),
    L.Finite: _relation(r"#1 \text{ is finite}"),
    L.Bounded: _relation(r"#1 \text{ is bounded}"),
    L.BoundedOn: _relation(r"#2 \text{ is bounded on } #1"),
    L.BoundedAbove: _relation(r"#2 \text{ is bounded above on } #1"),
    L.Lipschitz: _relation(r"#1 \text{ is } #2\text{-Lipschitz}"),
    L.DependsOnly: _relation(r"#1 \text{ depends only on the coordinates in } #2"),
    L.BoundedDifferences: _relation(r"#1 \text{ has differences bounded by } #3 \text{ on } #2"),
    L.Disjoint: _relation(
        r"\text{the sets } #1 \text{ indexed by } #2 \text{ are pairwise disjoint}"
    ),
    L.Independent: _relation(
        r"\text{the coordinates of } #3 \text{ in } #2 \text{ are independent under } #1"
    ),
    L.nth: Notation(r"\operatorname{nth}⟨#1, #2⟩"),
    L.Given: Notation(r"#1⟨\cdot \mid #2⟩"),
    L.COIN: Notation(r"\mathrm{Unif}\{\pm 1\}"),
    L.inner: Notation(r"\langle #1, #2 \rangle"),
    L.norm: Notation(r"\lVert #1 \rVert"),
    L.plus: Notation("#1 + #2", Binding.SUM, Binding.PRODUCT),
    L.scale: Notation("#1 #2", Binding.PRODUCT, Binding.PRODUCT),
}
