"""A decided step as a verdict and as a finding, in the author's notation and at its place."""

from theory.drafts.context.claims import Claim
from theory.drafts.findings import Finding, Fix, Related, Slip
from theory.drafts.formulas.formula import Formula
from theory.drafts.formulas.tree import chain_of
from theory.drafts.latex.lexer import Token
from theory.drafts.latex.spans import NOWHERE, Span
from theory.drafts.rules.catalogue import rule_named
from theory.drafts.rules.policy import Case, Ruling
from theory.drafts.tasks import Edit, Origin, Result, Role, Splice
from theory.drafts.verdict import Verdict, example_lines
from theory.printing.plain import plain


def blank_verdict(claim: Claim, word: str, reason: str) -> Verdict:
    return Verdict(
        verdict=word,
        claim=claim.formula.text[:500],
        reason=reason,
        file=claim.span.file,
        line=claim.span.line,
        inline=claim.math.is_inline,
    )


def place_of(span: Span) -> str:
    return f"line {span.line}" if span.file else f"character {span.start + 1}"


def verdict_of(case: Case, ruling: Ruling) -> Verdict:
    claim = case.claim
    outcome = case.outcome
    is_proof = ruling.verdict in ("proved", "conditional")
    is_backed = is_proof or ruling.rule
    return Verdict(
        verdict=ruling.verdict,
        claim=outcome.claim or claim.formula.text[:500],
        reason=ruling.reason(case) + _where_unread(case),
        uses=outcome.lemmas if is_proof else [],
        conditions=case.conditions if is_proof else [],
        counterexample=outcome.counterexample if ruling.verdict == "refuted" else None,
        opaque=outcome.opaque,
        file=claim.span.file,
        line=claim.span.line,
        inline=claim.math.is_inline,
        facts=[
            {
                "claim": " ".join(fact.formula.text.split()),
                "file": fact.span.file,
                "line": fact.span.line,
            }
            for fact in (claim.facts[at] for at in _used(case) if is_backed)
        ],
    )


def _used(case: Case) -> list[int]:
    """A counterexample meets every premise, whereas a proof needs only some."""
    is_against_all = case.outcome.is_verified or case.has(Result.CONTRADICTION)
    return list(range(len(case.task.premises))) if is_against_all else case.outcome.used


def _where_unread(case: Case) -> str:
    outcome = case.outcome
    if outcome.position is None:
        return ""
    formula = case.claim.formula
    where = place_of(formula.span_at(outcome.position))
    if outcome.premise is not None:
        fact = case.claim.facts[outcome.premise]
        formula = fact.formula
        where = (
            f"the assumption on line {fact.span.line}" if fact.span.file else fact.span.source.title
        )
    ahead = " ".join(formula.part(outcome.position, outcome.position + 24).text[:24].split())
    return f" ({where}, at “{ahead}”)"


def finding_of(case: Case, ruling: Ruling) -> Finding:
    rule = rule_named(ruling.rule)
    claim = case.claim
    outcome = case.outcome
    fixes = [fix for edit in outcome.edits if (fix := _fix(claim.formula, edit))]
    span = _marked(claim, fixes)
    fixes = fixes if outcome.is_edit_proved and not _breaks_chain(case) else []
    lines = [rule.module.headline(outcome), *example_lines(outcome.counterexample)]
    if outcome.reason and ruling.verdict != "open":
        lines.append(outcome.reason)
    related = [
        Related(fact.span, f"given {plain(fact.formula.text)}")
        for fact in (claim.facts[at] for at in _used(case))
        if fact.span.file and fact.role is not Role.KIND and fact.origin is not Origin.DISPLAY
    ]
    return rule.finding(Slip(span, "\n".join(lines), related, fixes))


def _breaks_chain(case: Case) -> bool:
    """Whether its edit turns its sign against the others, so that the chain would say nothing."""
    claim = case.claim
    own = chain_of(claim.formula.tree).signs[0]
    kind, (splice, *_) = case.outcome.edits[0]
    chain = next((chain for chain in claim.math.claims if id(chain) == claim.link[0]), None)
    way = ("<", r"\le") if own.text in ("<", r"\le") else (">", r"\ge")
    alike = sum(sign.text in way for sign in chain.signs) if chain else 0
    return kind == "direction" and splice.position == own.position and alike > 1


def _marked(claim: Claim, fixes: list[Fix]) -> Span:
    """What a fix changes; or else the step, from where its sign's line starts it."""
    spans = [
        t.span for t in claim.formula.tokens if t.text != " " and claim.math.span.holds(t.span)
    ]
    if fixes and claim.math.span.holds(span := fixes[0].span):
        beside = (other for other in spans if span.start in (other.start, other.end))
        return span if span.text else max(beside, key=lambda other: other.start, default=span)
    later = [span for span in spans if span.line >= claim.span.line] or [claim.span]
    return min(later, key=lambda span: span.start).to(max(later, key=lambda span: span.end))


def _fix(formula: Formula, edit: Edit) -> Fix | None:
    """The edit as one change to the text, unless some of it lies in the body of a macro."""
    spans = [_span_of(formula, splice) for splice in edit.splices]
    first = spans[0]
    if first is None:
        return None
    text = ""
    end = first.start
    for span, splice in zip(spans, edit.splices, strict=True):
        if span is None or span.source is not first.source or span.start < end:
            return None
        text += first.source.text[end : span.start]
        written = first.source.text[max(0, first.start - 30) : first.start] + text
        text += _apart(written, splice.text, first.source.text[span.end : span.end + 1])
        end = span.end
    return Fix(Span(first.source, first.start, end), text)


def _apart(before: str, text: str, after: str) -> str:
    """The text, with the spaces that keep a command from swallowing a letter."""
    if _ends_in_command(before) and (text or after)[:1].isalpha():
        text = " " + text
    return text + " " if _ends_in_command(text) and after.isalpha() else text


def _ends_in_command(text: str) -> bool:
    return text.rpartition("\\")[2].isalpha() and "\\" in text


def _span_of(formula: Formula, splice: Splice) -> Span | None:
    if splice.position < splice.end:
        return formula.editable(splice.position, splice.end)
    before = _solid(formula.tokens[: splice.position][::-1])
    after = _solid(formula.tokens[splice.position :])
    if before.span == after.span:
        return None
    # A token of a macro's body stands at the whole call, so it serves only at the call's end.
    is_closing = splice.text[:1] in "^}"
    ends = [(before, before.span.end, after), (after, after.span.start, before)]
    for token, offset, other in ends if is_closing else ends[::-1]:
        if token.span is not NOWHERE and not (token.from_macro and token.span.holds(other.span)):
            return Span(token.span.source, offset, offset)
    return None


def _solid(tokens: tuple[Token, ...]) -> Token:
    return next((token for token in tokens if token.text != " "), Token(""))
