r"""A chain has both ≤ and ≥.

Such a chain says nothing about its two ends, so one of the signs is likely to be turned round.
The same holds for ⊂ and ⊃. A last link that only adds a sign or finiteness, as in a ≤ b > 0, and a
zigzag are in order.

Example:
    \[ a \le b \ge c . \]
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Fix, Related, Slip
from theory.drafts.formulas.chains import Chain
from theory.drafts.formulas.tidy import Node
from theory.drafts.latex.lexer import Token
from theory.printing.plain import plain

SEVERITY = WARNING

# For each order, its rising signs with their mirror images.
_ORDERS = (
    {"<": ">", r"\le": r"\ge", r"\lesssim": r"\gtrsim", r"\ll": r"\gg"},
    {r"\prec": r"\succ", r"\preceq": r"\succeq", r"\preccurlyeq": r"\succcurlyeq"},
    {r"\subset": r"\supset", r"\subseteq": r"\supseteq"},
)


def check(document: Document) -> Iterator[Slip]:
    for math in document.maths:
        for chain in math.claims:
            if len(chain.signs) > 1 and _is_one_chain(chain):
                for order in _ORDERS:
                    yield from _slips(chain, order)


def _is_one_chain(chain: Chain) -> bool:
    """Whether each inner side is one expression, and not the end of a claim and a start."""
    for at, side in enumerate(chain.formulas[1:-1]):
        relation = side.tree.relation
        if relation is None or relation.signs:
            return False
        # An unknown sign may be a connective.
        items = (item for summand in relation.sides[0] for item in summand.items)
        if chain.rows[at] == chain.rows[at + 1] and any(item.kind == "SYMBOL" for item in items):
            return False
    return not chain.faults


def _slips(chain: Chain, order: dict[str, str]) -> Iterator[Slip]:
    mirrored = order | {falling: rising for rising, falling in order.items()}
    links = [at for at, sign in enumerate(chain.signs) if sign.text in mirrored]
    if links and _only_adds_range(chain, links[-1]):
        links.pop()
    runs = [list(run) for _, run in groupby(links, lambda at: chain.signs[at].text in order)]
    if not 2 <= len(runs) <= 3 or _is_zigzag(chain, runs):
        return
    is_first_odd = len(runs) == 2 and len(runs[0]) == 1 and len(runs[1]) > 1
    odd = chain.signs[runs[0 if is_first_odd else 1][0]]
    usual = chain.signs[runs[1 if is_first_odd else 0][0]]
    sign = odd.nodes[0]
    message = (
        f"this chain has {plain(odd.text)} and {plain(usual.text)}, "
        "so it says nothing about its two ends"
    )
    is_outvoted = len(links) > 2 and len(runs[0 if is_first_odd else 1]) == 1
    is_typed = isinstance(sign, Token) and not sign.from_macro
    fixes = [Fix(sign.span, _spaced(mirrored[odd.text], sign))] if is_outvoted and is_typed else []
    yield Slip(
        sign.span, message, [Related(usual.nodes[0].span, "it goes the other way here")], fixes
    )


def _only_adds_range(chain: Chain, at: int) -> bool:
    is_last = at == len(chain.signs) - 1 and chain.rows[at] == chain.rows[at - 1]
    return is_last and chain.side(-1) in ("0", r"\infty", r"+\infty", r"-\infty")


def _is_zigzag(chain: Chain, runs: Sequence[Sequence[int]]) -> bool:
    """Whether one row goes up and down by turns, or up for a while and then down for a while."""
    is_by_turns = len(runs) == 3 and all(len(run) == 1 for run in runs)
    return len(set(chain.rows)) == 1 and (is_by_turns or all(len(run) > 1 for run in runs))


def _spaced(text: str, old: Node) -> str:
    return text if len(old.text) > 1 or len(text) == 1 else text + " "
