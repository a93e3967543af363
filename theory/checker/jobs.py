"""One step to decide, in a form that can be sent to a worker."""

from enum import StrEnum
from typing import NamedTuple


class Given(StrEnum):
    """How much of a step's context its assumptions are."""

    ALL = "all"
    SOME = "some"
    NOT_ITS_PREMISES = "not its premises"  # It leans on a definition or a display that is not modelled.


class Job(NamedTuple):
    text: str
    assume: list[str]
    position: int  # Which relation of the chain.
    given: Given = Given.ALL
