"""The exact value of one written number."""

import re
from decimal import Decimal

_FORMS = {
    mark: re.compile(
        rf"[-+]?(([1-9][0-9]{{0,2}}([{other}'’\s][0-9]{{3}})+|[0-9]+)([{mark}][0-9]*)?"
        rf"|[{mark}][0-9]+)([eE][-+]?[0-9]{{1,3}})?"
    )
    for mark, other in (".,", ",.")
}


def readings(text: str) -> set[Decimal]:
    """Its values with a decimal point and with a decimal comma: none, one or, for 1,234, two."""
    text = text.replace("−", "-")
    return {
        Decimal(re.sub(rf"[^-+0-9eE{mark}]", "", text).replace(",", "."))
        for mark, form in _FORMS.items()
        if form.fullmatch(text)
    }


def plainly(number: Decimal) -> str:
    """One spelling for each value: no plus sign, exponent or needless zero."""
    text = f"{number:f}" if number else "0"
    return text.rstrip("0").removesuffix(".") if "." in text else text
