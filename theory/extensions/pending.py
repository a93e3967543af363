"""For a result whose derivation is not written yet. Its verdict is `open`."""

from theory.errors import ProofError


def unproved() -> None:
    raise ProofError("this result has no derivation yet")
