r"""One quantity is written with both forms of a Greek letter, such as \epsilon and \varepsilon.

The two look different on the page, and some authors use them for different things.

Example:
    Fix $\varepsilon > 0$. Then
    \[ \Pr(X \ge \varepsilon) \le \frac{1}{\epsilon} . \]
"""

from collections.abc import Iterator

from theory.drafts.document.blocks import Document
from theory.drafts.findings import WARNING, Related, Slip
from theory.drafts.rules.usage.edits import renaming
from theory.drafts.rules.usage.index import CLOSE, Usage, likeness, usage_of
from theory.drafts.rules.usage.uses import Use

SEVERITY = WARNING
_FORMS = [("\\" + name, r"\var" + name) for name in ("epsilon", "phi", "theta", "rho")]


def check(document: Document) -> Iterator[Slip]:
    usage = usage_of(document)
    for forms in _FORMS:
        for name, other in (forms, forms[::-1]):
            for use in usage.uses(name):
                if (twin := _twin(usage, use, other)) is not None:
                    yield Slip(
                        use.atom.span,
                        f"{name} stands here, where the text round it has {other}",
                        [Related(twin.atom.span, f"{other} stands here")],
                        renaming(use.formula, use.atom, twin),
                    )


def _twin(usage: Usage, use: Use, other: str) -> Use | None:
    """A use of the other form in the same role, if that form prevails here."""
    own = usage.near(use.name, use.formula, CLOSE)
    if len(own) > 2 or own[0] is not use or not use.is_free:
        return None
    twins = [twin for twin in usage.near(other, use.formula, CLOSE) if twin.shape == use.shape]
    if len(twins) + sum(twin.is_defined for twin in twins) <= len(own):
        return None
    if any(stray.is_defined for stray in own) and (
        "epsilon" not in other or any(twin.is_defined for twin in twins)
    ):
        return None
    close = [twin for twin in twins if abs(twin.formula.number - use.formula.number) <= 3]
    best = max(close, key=lambda twin: likeness(use, twin), default=None)
    is_unknown = len(usage.near(use.name, use.formula)) == len(own)
    return best if best and (is_unknown or "epsilon" in other or likeness(use, best) >= 3) else None
