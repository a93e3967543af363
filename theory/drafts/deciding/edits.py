"""The small edits that authors get wrong, as changes to a step's tokens."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import Item, Listing, Summand, chain_of, expression, written
from theory.drafts.tasks import Edit, Splice

UNKNOWN = r"\varkappa"  # Stands for a constant that is to be solved for.
_TURNED = {r"\le": r"\ge", r"\ge": r"\le", "<": ">", ">": "<"}
_OPPOSITES = {r"\sum": r"\prod", r"\min": r"\max", r"\sup": r"\inf"}
_OPPOSITES |= {other: one for one, other in _OPPOSITES.items()}
_MOST_SYMBOLS = 5
_LEAST_COPY = 3  # So many symbols and numerals in a bracket are not alike by chance.


def edited(claim: Formula, edit: Edit) -> Formula:
    for position, end, text in reversed(edit.splices):
        claim = claim.with_text(position, end, text)
    return claim


def turned(claim: Formula, sign: Item) -> Edit:
    # The author's own spelling is kept: \leq becomes \geq.
    own = claim.texts[sign.position]
    is_spelled = own.startswith(sign.text) and sign.text.startswith("\\")
    text = own.replace(sign.text, _TURNED[sign.text]) if is_spelled else _TURNED[sign.text]
    return Edit("direction", [Splice(sign.position, sign.end, text)])


class Coefficient(NamedTuple):
    """The number that leads a run of factors, which may be an unwritten 1."""

    run: Sequence[Item]
    below: Sequence[Item] = ()  # The denominator, if the run is the whole of a numerator.

    @property
    def value(self) -> Fraction:
        return _leading(self.run)

    def as_unknown(self) -> Edit:
        return Edit("constant", [_with_leading(self.run, UNKNOWN)])

    def set_to(self, value: Fraction) -> Edit:
        if self.below and (value.denominator > 1 or _leading(self.below) % value == 0):
            value /= _leading(self.below)
            runs = ((self.run, value.numerator), (self.below, value.denominator))
            splices = [_with_leading(run, str(n)) for run, n in runs if _leading(run) != n]
            return Edit("constant", splices)
        is_whole = value.denominator == 1
        text = str(value) if is_whole else rf"\frac{{{value.numerator}}}{{{value.denominator}}}"
        return Edit("constant", [_with_leading(self.run, text)])


def _is_numeral(item: Item) -> bool:
    return item.kind == "NUMBER" and item.is_plain


def _leading(run: Sequence[Item]) -> Fraction:
    return Fraction(run[0].text) if _is_numeral(run[0]) else Fraction(1)


def _with_leading(run: Sequence[Item], text: str) -> Splice:
    first = run[0]
    if not _is_numeral(first):
        return Splice(first.position, first.position, text + " " if text[-1].isalpha() else text)
    is_idle = text == "1" and len(run) > 1 and run[1].text != "/"
    end = run[1].end if is_idle and run[1].kind == "TIMES" else first.end
    return Splice(first.position, end, "" if is_idle else text)


class Edits:
    """Those of the right side come first, since that is what a step newly writes."""

    def __init__(self, claim: Formula, others: Sequence[Formula]) -> None:
        """`others` are the formulas from which a symbol may have been lost."""
        self.claim = claim
        chain = chain_of(claim.tree)
        self.sign = chain.signs[0]
        self.sides = list(chain.sides[::-1])
        self.others = others
        # Such a relation only says where the two lie, which much that is unsaid can decide.
        self.is_between_symbols = all(side.item and side.item.kind == "NAME" for side in self.sides)
        self.turned = turned(claim, self.sign) if self.sign.text in _TURNED else None
        self.bare = {
            (part.position, max(item.end for item in part.items()))
            for outer in claim.tree.items()
            for part in (*(outer.parts if outer.kind != "fenced" else ()), outer.below, outer.above)
            if part is not None and part.relations and self._is_bare(part, outer)
        }

    def _is_bare(self, part: Listing, outer: Item) -> bool:
        before = [t for t in self.claim.texts[outer.position : part.position] if t not in " +-"]
        return before[-1:] != ["{"]

    def braced(self, edit: Edit) -> Edit:
        """The edit, with braces round an argument that was one token and no longer is."""
        splices = list(edit.splices)
        for start, end in self.bare:
            inside = [s for s in edit.splices if start <= s.position < end and s.end <= end]
            if inside and [(s.end - s.position, len(s.text)) for s in inside] != [(1, 1)]:
                splices = [Splice(start, start, "{"), *splices, Splice(end, end, "}")]
        return Edit(edit.kind, sorted(splices, key=lambda splice: splice.position))

    def summands(self, at: int, has_copies: bool = False) -> Iterator[Summand]:
        """Those of a side, at any depth but in subscripts, unless the other side has them too.

        Only with `has_copies` are there those inside a part that the other side has as well.
        """
        other = self.sides[1 - at]
        same = {_key(summand) for summand in _top(other)}
        copies = set() if has_copies else set(map(_inside, other.items()))
        for summand in _top(self.sides[at]):
            if _key(summand) not in same:
                yield from _within(summand, copies)

    def _with_numerators(self, at: int) -> list[Summand]:
        tops = _top(self.sides[at])
        fractions = (top.items[0] for top in tops if top.items[0].text == r"\frac")
        return [*tops, *(summand for item in fractions for summand in _top(item.parts[0]))]

    def coefficients(self, at: int) -> Iterator[Coefficient]:
        summands = list(self.summands(at))
        if not summands and self.sign.text == "=":
            # A side with no term of its own may have lost the 2 of a + b = 2a, where b equals a.
            summands = self._with_numerators(at)
        below: dict[int, Sequence[Item]] = {}
        for item in (item for summand in summands for item in summand.items):
            parts = [_top(part) for part in item.parts] if item.text == r"\frac" else []
            if [len(part) for part in parts] == [1, 1]:
                below[id(parts[0][0])] = parts[1][0].items
        for summand in summands:
            first = summand.items[0]
            is_covered = first.text == r"\frac" and id(_top(first.parts[0])[0]) in below
            is_covered |= any(summand.items is run for run in below.values())
            if not is_covered and first.kind != "DOTS" and first.text != "0":
                yield Coefficient(summand.items, below.get(id(summand), ()))
            for previous, item in zip(summand.items, summand.items[1:], strict=False):
                if previous.text == "/" and _is_numeral(item):
                    yield Coefficient([item])

    def small(self, at: int) -> Iterator[Edit]:
        """All but those of a constant."""
        if at == 0 and self.turned is not None:
            yield self.turned
        summands = list(self.summands(at))
        for summand in summands:
            yield from self._signs(summand)
        for item in (item for summand in summands for item in summand.items):
            yield from self._operators(item)
            yield from self._powers(item)
        for item in (item for summand in self.summands(at, True) for item in summand.items):
            yield from self._indices(item)
        for summand in summands:
            yield from self._roots(summand)
        yield from self._symbols(at, summands)

    def _signs(self, summand: Summand) -> Iterator[Edit]:
        start = summand.items[0].position
        sign = self.claim.sign_of(summand)
        if sign is None:
            yield Edit("sign", [Splice(start, start, "-")])
            return
        before = [text for text in self.claim.texts[:sign] if text != " "][-1:]
        leads = not before or before[0] in (
            "{",
            "(",
            "[",
            "|",
            self.claim.texts[self.sign.position],
        )
        opposite = "-" if summand.signs[-1] == "+" else "" if leads else "+"
        yield Edit("sign", [Splice(sign, sign + 1, opposite)])

    def _operators(self, item: Item) -> Iterator[Edit]:
        if item.text in _OPPOSITES:
            yield Edit("operator", [Splice(item.position, item.head_end, _OPPOSITES[item.text])])
        if item.text == r"\ln" and (item.below is None or written(item.below) == "2"):
            yield Edit(
                "base", [Splice(item.position, item.end, r"\ln" if item.below else r"\log_2")]
            )
        if item.text == r"\cdot":
            yield Edit("operator", [Splice(item.position, item.end, "+")])
        if item.kind == "fenced":
            for sign in (sign for relation in item.parts[0].relations for sign in relation.signs):
                if sign.text in _TURNED:
                    yield turned(self.claim, sign)

    def _powers(self, item: Item) -> Iterator[Edit]:
        if item.kind not in ("NAME", "fenced") or item.text in ("e", r"\mathrm{e}"):
            return
        raised = item.above.item if item.above else None
        if item.above is None and "^" not in item.marks:
            yield Edit("exponent", [Splice(item.end, item.end, "^2")])
        elif item.above is not None and raised is not None and raised.kind == "NAME":
            for shift in ("+1", "-1"):
                yield Edit("exponent", [Splice(raised.position, raised.end, raised.name + shift)])
        elif raised is not None and _is_numeral(raised) and raised.text.isdigit():
            caret = max(
                k for k in range(item.position, raised.position) if self.claim.texts[k] == "^"
            )
            end = raised.end + (self.claim.texts[caret + 1] == "{")
            for power in (int(raised.text) - 1, int(raised.text) + 1):
                splice = Splice(raised.position, raised.end, str(power))
                if power > 0:
                    yield Edit("exponent", [Splice(caret, end, "") if power == 1 else splice])

    def _indices(self, item: Item) -> Iterator[Edit]:
        is_sum = item.text in (r"\sum", r"\prod")
        scripts = (
            [item.below, item.above] if is_sum else [item.below] if item.kind == "NAME" else []
        )
        for script in filter(None, scripts):
            for side in (relation.sides[-1] for relation in script.relations):
                last = side[-1].items[-1]
                if len(side[-1].items) == 1 and _is_numeral(last) and last.text.isdigit():
                    yield from self._shifted(side[-1], is_offset=len(side) > 1)
                elif last.kind == "NAME" and (not is_sum or script is item.above):
                    own = self.claim.part(last.position, last.end).text
                    for shift in ("+1", "-1"):
                        yield Edit("index", [Splice(last.position, last.end, own + shift)])

    def _shifted(self, summand: Summand, is_offset: bool) -> Iterator[Edit]:
        (numeral,) = summand.items
        sign = self.claim.sign_of(summand)
        for number in (int(numeral.text) - 1, int(numeral.text) + 1):
            if is_offset and number == 0 and sign is not None:
                yield Edit("index", [Splice(sign, numeral.end, "")])
                yield Edit("index", [Splice(sign, sign + 1, "-" if summand.signs == "+" else "+")])
            elif number >= 0:
                yield Edit("index", [Splice(numeral.position, numeral.end, str(number))])

    def _roots(self, summand: Summand) -> Iterator[Edit]:
        items = summand.items
        for item in items:
            if item.kind == "root" and len(item.parts) == 1 and item.is_plain:
                is_sum = len(_top(item.parts[0])) > 1
                inner = self.claim.part(item.position + 1, item.end).text.strip()
                inner = inner[1:-1] if inner.startswith("{") else inner
                yield Edit(
                    "root", [Splice(item.position, item.end, f"({inner})" if is_sum else inner)]
                )
        ranges = {(items[0].position, items[-1].end)}
        ranges |= {(i.position, i.end) for i in items if i.kind in ("fraction", "NAME")}
        for start, end in sorted(ranges) if not _is_numeral(items[-1]) else ():
            yield Edit("root", [Splice(start, start, r"\sqrt{"), Splice(end, end, "}")])

    def _symbols(self, at: int, summands: Sequence[Summand]) -> Iterator[Edit]:
        own = _symbols_in(self.sides[at])
        opposite = _symbols_in(self.sides[1 - at])
        elsewhere = Counter(opposite)
        for formula in self.others:
            elsewhere |= _symbols_in(formula.tree)
        lost = [key for key in elsewhere if elsewhere[key] > own[key]]
        lost = sorted(lost, key=lambda key: key in own)[:_MOST_SYMBOLS]
        if self.is_between_symbols:
            lost = []
        for summand in summands:
            items = summand.items
            start = items[1].position if _is_numeral(items[0]) and items[1:] else items[0].position
            for key in lost:
                yield from self._with_factor(items, start, key)
        shared = [key for key in own if opposite[key]][:_MOST_SYMBOLS]
        for summand in summands:
            for item in (item for item in summand.items if item.kind == "NAME"):
                key = _symbol_key(item)
                if own[key] > opposite[key] and len(summand.items) > 1:
                    yield Edit("factor", [Splice(item.position, item.end, "")])
                # A symbol that one side lacks altogether is more likely to be substituted for.
                if key in shared:
                    yield from self._replacing(item, [other for other in shared if other != key])

    def _with_factor(self, items: Sequence[Item], start: int, key: str) -> Iterator[Edit]:
        if any(side.item is items[0] and _is_numeral(items[0]) for side in self.sides):
            return  # To say that something is 1 loses no factor.
        if len(items) == 1 and _is_numeral(items[0]):
            text = key if items[0].text == "1" else f"{items[0].text} {key}"
            yield Edit("factor", [Splice(start, items[0].end, text)])
        elif items[0].text != r"\frac" and self.claim.texts[start] != "/":
            yield Edit("factor", [Splice(start, start, f"{key} ")])
        if items[0].kind == "OPERATOR":
            yield Edit("factor", [Splice(start, start, rf"\frac{{1}}{{{key}}} ")])

    def _replacing(self, item: Item, keys: Sequence[str]) -> Iterator[Edit]:
        power = f"^{{{written(item.above)}}}" if item.above else ""
        for key in keys:
            yield Edit("symbol", [Splice(item.position, item.end, key + power)])


def _top(listing: Listing) -> list[Summand]:
    return [
        summand for relation in listing.relations for side in relation.sides for summand in side
    ]


def _key(summand: Summand) -> str:
    return written(expression([summand])).removeprefix("+").strip()


def _inside(item: Item) -> str:
    """The item without its scripts, if it holds enough to be known again."""
    size = sum(1 for part in item.parts for _ in part.items())
    return item.text + str(list(map(written, item.parts))) if size >= _LEAST_COPY else ""


def _within(summand: Summand, copies: Collection[str] = ()) -> Iterator[Summand]:
    yield summand
    for item in summand.items:
        is_power = item.above is not None and item.kind != "OPERATOR" and item.above.names
        is_copy = bool(copies) and _inside(item) != "" and _inside(item) in copies
        parts = () if is_copy else item.parts
        for part in (*parts, *([item.above] if is_power and item.above else [])):
            for inner in _top(part):
                yield from _within(inner, copies)


def _symbol_key(item: Item) -> str:
    if item.text in ("e", r"\mathrm{e}", r"\infty") or item.name.startswith(
        (r"\mathbb", r"\mathcal")
    ):
        return ""
    script = written(item.below).replace(" ", "") if item.below else ""
    return item.name + (f"_{script}" if len(script) == 1 else f"_{{{script}}}" if script else "")


def _symbols_in(listing: Listing) -> Counter[str]:
    """How often each symbol stands as a factor."""
    runs = [inner.items for summand in _top(listing) for inner in _within(summand)]
    return Counter(
        _symbol_key(item)
        for run in runs
        for item, following in zip(run, [*run[1:], None], strict=True)
        if item.kind == "NAME" and _symbol_key(item) and not _is_called(item, following)
    )


def _is_called(item: Item, following: Item | None) -> bool:
    return (
        following is not None and following.is_bracket("()") and len(_top(following.parts[0])) == 1
    )
