"""What the page says of one step, and of one finding."""

from collections.abc import Iterator

from theory.drafts.findings import Finding
from theory.drafts.report.terminal import excerpt, fix_lines
from theory.drafts.report.typesetting import as_text, typeset
from theory.drafts.verdict import Verdict
from theory.printing.plain import plain


def badge(word: str, count: int | None = None) -> str:
    return f'<span class="badge {word}">{"" if count is None else f"{count} "}{word}</span>'


def step_note(step: Verdict) -> str:
    is_read = step.verdict != "unread"
    claim = typeset(step.claim) if is_read else f"<code>{as_text(step.claim)}</code>"
    place = f"line {step.line} " if step.file else ""
    return f"<li><p>{badge(step.verdict)} {place}{claim}</p>{''.join(_grounds(step))}</li>"


def _grounds(step: Verdict) -> Iterator[str]:
    if step.conditions:
        given = "\n".join(as_text(f"% given: {condition}") for condition in step.conditions)
        yield f"<p>Proved once this stands before the display:</p><pre>{given}</pre>"
    if example := step.counterexample:
        rows = [(typeset(name), value) for name, value in example["values"].items()]
        rows += [("left side", example["left"]), ("right side", example["right"])]
        cells = "".join(f"<tr><th>{name}</th><td>{_value(value)}</td></tr>" for name, value in rows)
        yield f"<p>It fails here:</p><table>{cells}</table>"
    if facts := [fact["claim"] for fact in step.facts if fact["claim"] not in step.conditions]:
        yield f"<p>From the text: {'; '.join(map(typeset, facts))}</p>"
    if step.uses:
        yield f"<p>By {as_text('; '.join(step.uses))}.</p>"
    if step.reason:
        yield f"<p>{as_text(step.reason[0].upper() + step.reason[1:])}.</p>"
    if step.opaque:
        yield f"<p>Not modelled: {'; '.join(map(typeset, step.opaque))}</p>"


def _value(value: str) -> str:
    return as_text(f"{{{plain(value[1:-1])}}}" if value.startswith("{") else value)


def finding_note(finding: Finding) -> str:
    """Its message, its line of the source, the related places and the fixes."""
    before, marked, after = map(as_text, excerpt(finding.span))
    lines = finding.message.split("\n")
    lines += [f"{span}: {message}" for span, message in finding.related]
    said = "".join(f"<p>{as_text(line)}</p>" for line in lines)
    fixes = "".join(f"<p><b>{as_text(line.strip())}</b></p>" for line in fix_lines(finding))
    return f'<div class="notes"><pre>{before}<mark>{marked}</mark>{after}</pre>{said}{fixes}</div>'
