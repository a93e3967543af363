r"""A step fails as it stands, and is proved after one small edit.

The edit is of a sign, a constant, an exponent, a direction, an index, a factor or a root. Some of
the text or the notation was not understood, so the failure is not certain.

Example:
    The learner's potential drops by
    \[ \|w - \eta g\|^2 - \|w\|^2 = \eta^2 \|g\|^2 - \eta \langle g, w \rangle . \]
"""

from theory.drafts.findings import WARNING
from theory.drafts.tasks import Outcome

SEVERITY = WARNING
_CHANGES = {
    "direction": "with a relation turned round",
    "factor": "with a factor put in or left out",
    "root": "with a root put in or left out",
}


def headline(outcome: Outcome) -> str:
    kind = outcome.edits[0].kind
    failure = "does not follow from what it rewrites" if outcome.is_local else "fails as it stands"
    success = "is proved" if outcome.is_edit_proved else "held at all values tried"
    return f"this step {failure}, but {success} {_CHANGES.get(kind, f'with another {kind}')}"
