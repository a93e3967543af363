"""Numbers for display, rounded towards the safe side."""

from decimal import ROUND_CEILING, Decimal


def rounded_up(risk: float) -> Decimal:
    """To four places, or three digits of a small risk: a sentence stays as true as the bound."""
    exact = Decimal(risk)
    digits = exact.adjusted()
    last = max(min(-4, digits - 2), digits - 15)  # Floating point has no more.
    return exact.quantize(Decimal(1).scaleb(last), ROUND_CEILING)


def level(delta: float) -> str:
    """1 − δ, never rounded to 1."""
    return f"{1 - Decimal(repr(delta)):f}" if delta >= 1e-9 else f"1 - {delta}"
