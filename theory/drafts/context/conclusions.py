"""Finds the chain of a proof that gives its statement's conclusion."""

from collections.abc import Sequence

from theory.drafts.context.claims import Claim, ends_of
from theory.drafts.context.facts import Fact
from theory.drafts.formulas.chains import Chain
from theory.drafts.formulas.tree import chain_of, written
from theory.drafts.tasks import Origin, Role


def concluding_facts(conclusion: Claim, steps: Sequence[Claim]) -> list[Fact]:
    """What the proof's last chain with a side of the conclusion says, if there is such a chain."""
    sides = {written(side) for side in chain_of(conclusion.formula.tree).sides}
    for step in reversed(steps):
        chain = next((c for c in step.math.claims if id(c) == step.link[0]), None)
        if chain is None or step.stance or chain.doubt or step.link[1] + 1 < len(chain.signs):
            continue
        ends = ends_of(chain, step.link[1])
        if ends is None or ends.error:
            continue
        own = {written(side) for side in chain_of(ends.tree).sides}
        links = range(len(chain.signs))
        if own != sides and own & sides:
            ordered = [(id(chain), at) for at in links]
            return [Fact(ends, Role.EARLIER, Origin.DOUBTFUL, chain.formula.span, steps=ordered)]
        if own == sides and len(links) > 1:  # Its ends alone would be the conclusion itself.
            return [_link(chain, at) for at in links]
    return []


def _link(chain: Chain, at: int) -> Fact:
    link = chain.link(at)
    return Fact(link, Role.EARLIER, Origin.DOUBTFUL, link.span, steps=[(id(chain), at)])
