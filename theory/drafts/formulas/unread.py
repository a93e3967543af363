"""What keeps a formula from being read, and the limits past which none is."""

LONGEST_FORMULA = 10_000
DEEPEST_NESTING = 40
LONGEST_NUMBER = 100
LONGEST_ROW = 120


class Unread(Exception):
    """`position` counts tokens from the start of the step, or of the assumption of that number."""

    def __init__(self, message: str, position: int, assumption: int | None = None) -> None:
        super().__init__(message)
        self.position = position
        self.assumption = assumption
