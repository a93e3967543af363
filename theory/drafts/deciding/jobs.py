"""One step to decide, in a form that can be sent to a worker."""

from collections.abc import Sequence
from typing import NamedTuple


class Job(NamedTuple):
    text: str
    assume: Sequence[str] = ()
    is_closed: bool = True  # Whether its assumptions are all its context.
    is_prepared: bool = (
        False  # Whether its author has given it a comment, and so waits for a verdict.
    )
    is_definition: bool = False  # Then it is only read.
    remarks: Sequence[str] = ()  # Conditions that the display itself states.
    definitions: Sequence[str] = ()
    premises: Sequence[str] = ()  # What it may rely on, at the price of being conditional on it.
    cites: bool = False  # Whether the author has named some of those.
    nearby: Sequence[str] = ()  # Relations in the prose around it.
    doubt: str = ""  # Why a counterexample would be no finding.
    hazard: str = ""  # Why a proof of it, as it is written, would be none of what is meant.
    by: Sequence[str] = ()  # The theorems that its author names.
    beside: Sequence[str] = ()
    numbers: Sequence[str] = ()
    functions: Sequence[str] = ()
