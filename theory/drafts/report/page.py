"""A draft with its findings and verdicts, as one page that needs no network and runs no script."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from importlib import resources

from theory.drafts.document.blocks import Block, Document, Kind, Sentence
from theory.drafts.document.mathematics import Math, Reference
from theory.drafts.findings import Finding
from theory.drafts.latex.lexer import text_of
from theory.drafts.latex.spans import Source, Span
from theory.drafts.report.coverage import Coverage, coverage_of
from theory.drafts.report.notes import badge, finding_note, step_note
from theory.drafts.report.terminal import totals
from theory.drafts.report.typesetting import Row, as_text, rows_of, typeset
from theory.drafts.results import Checked
from theory.drafts.verdict import VERDICTS, Verdict

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_PLACEHOLDER = re.compile(r"([⟦⟪])(\d+)[⟧⟫]")
_CITATION = re.compile(r"\*?\s*(?:\[[^\]]{0,99}\]\s*){0,2}\{([^{}]{1,200})\}")
_MEANINGS = {
    "proved": "true under what the text assumes",
    "conditional": "true if its conditions are",
    "refuted": "false, with a counterexample",
    "vacuous": "its assumptions cannot all hold",
    "open": "neither proved nor refuted",
    "definition": "introduces a symbol",
    "unread": "not understood, so not checked",
}


def page(checked: Checked, is_framed: bool = False) -> str:
    """A page that `is_framed` has no links, which there would lead to the page round it."""
    files = (document.files[:1] for document in checked.documents)
    names = as_text(", ".join(dict.fromkeys(str(f) for own in files for f in own)) or "one claim")
    style = resources.files(__package__).joinpath("report.css").read_text("utf-8")
    writer = _Writer(checked, has_links=not is_framed)
    key = "".join(
        f"<li>{badge(name, count)} {_MEANINGS[name]}</li>"
        for name, count in checked.summary.items()
        if count
    )
    warnings = "".join(f"<li>{as_text(f'{span}: {text}')}</li>" for span, text in checked.notices)
    sections = {
        "Findings": "".join(map(writer.finding, checked.findings)) or "<p>None.</p>",
        "What could not be followed": warnings and f"<ul>{warnings}</ul>",
        "Results": "" if checked.is_quick or checked.left_out else writer.results(),
        "The draft": "".join(writer.block(d.root, d) for d in checked.documents),
    }
    lines = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>fracbound: {names}</title><style>{style}</style></head><body>",
        f'<h1>{names}</h1><p>{totals(checked)}.</p><ul class="key">{key}</ul>',
        *(f"<h2>{title}</h2>{body}" for title, body in sections.items() if body),
        "</body></html>\n",
    ]
    return "\n".join(lines)


class _Writer:
    def __init__(self, checked: Checked, has_links: bool) -> None:
        self.documents = checked.documents
        self.has_links = has_links
        self.anchors: dict[Block | Math, str] = {}
        self.steps: dict[Math, list[Verdict]] = defaultdict(list)
        self.signs: dict[Math, dict[Span, list[Verdict]]] = defaultdict(dict)
        for step, claim in zip(checked.steps, checked.claims, strict=True):
            self.steps[claim.math].append(step)
            self.signs[claim.math].setdefault(claim.span, []).append(step)
        self.maths: dict[Source, list[Math]] = defaultdict(list)
        for math in (math for document in self.documents for math in document.maths):
            self.maths[math.span.source].append(math)
        self.findings: dict[Math | None, list[Finding]] = defaultdict(list)
        for finding in checked.findings:
            self.findings[self.math_at(finding.span)].append(finding)

    def math_at(self, span: Span) -> Math | None:
        return next((math for math in self.maths[span.source] if math.span.holds(span)), None)

    def anchor(self, target: Block | Math) -> str:
        return self.anchors.setdefault(target, f"at{len(self.anchors)}")

    def link(self, target: Block | Math | None, content: str) -> str:
        if target is None or not self.has_links:
            return content
        return f'<a href="#{self.anchor(target)}">{content}</a>'

    def finding(self, finding: Finding) -> str:
        math = self.math_at(finding.span)
        place = self.link(math, as_text(str(finding.span)))
        header = f"<header>{badge(finding.severity)} {place} <small>{finding.rule}</small></header>"
        formula = self.table(math) if math else ""
        body = header + formula + finding_note(finding)
        return f'\n<article class="{finding.severity}">{body}</article>'

    def results(self) -> str:
        rows = "".join(
            self.result(coverage)
            for document in self.documents
            for coverage in coverage_of(document, self.steps)
        )
        head = "<tr><th>Result</th><th>The steps of its proof</th><th>It rests on</th></tr>"
        caution = "<p>Only steps are checked, not the words that lead from them to the result.</p>"
        return rows and f'{caution}<table class="results">{head}{rows}</table>'

    def result(self, coverage: Coverage) -> str:
        counts = Counter(step.verdict for step in coverage.steps)
        badges = " ".join(badge(name, counts[name]) for name in VERDICTS if counts[name])
        checked = f"{counts['proved']} of {counts.total()} proved<br>{badges}"
        if not counts:
            checked = "Its proof has no step." if coverage.proofs else "The draft gives no proof."
        grounds = {
            "Cites": list(map(self.name, coverage.cited)),
            "Needs": list(map(typeset, coverage.conditions)),
            "Uses": list(map(as_text, coverage.lemmas)),
        }
        rests = "".join(f"<p>{verb} {'; '.join(own)}</p>" for verb, own in grounds.items() if own)
        cells = (self.name(coverage.statement), checked, rests)
        return f"\n<tr>{''.join(f'<td>{cell}</td>' for cell in cells)}</tr>"

    def name(self, statement: Block) -> str:
        """Its label stands for its number, which only TeX knows."""
        known_as = next(iter(statement.labels), f"at {statement.span}")
        return self.link(statement, as_text(f"{statement.title.capitalize()} {known_as}"))

    def block(self, block: Block, document: Document) -> str:
        """Statements and proofs in full, and of the rest the paragraphs with something to show."""
        is_whole = any(outer.kind in (Kind.STATEMENT, Kind.PROOF) for outer in block.outwards())
        heading = self.sentence(block.heading, document) if block.heading else ""
        parts = []
        for part in _parts(block):
            if isinstance(part, Block):
                parts.append(self.block(part, document))
            elif is_whole or self.is_marked(part):
                text = " ".join(self.sentence(sentence, document) for sentence in part)
                parts.append(f'\n<div class="paragraph">{text}</div>')
        if not (is_whole or any(parts) or (block.heading and self.is_marked([block.heading]))):
            return ""
        kind = block.kind.name.lower()
        body = _title(block, heading) + "".join(parts)
        return f'\n<section class="{kind}" id="{self.anchor(block)}">{body}</section>'

    def is_marked(self, paragraph: Sequence[Sentence]) -> bool:
        maths = (math for sentence in paragraph for math in sentence.maths)
        return any(not m.is_inline or m in self.steps or m in self.findings for m in maths)

    def sentence(self, sentence: Sentence, document: Document) -> str:
        def filled(found: re.Match[str]) -> str:
            if found[1] == "⟦":
                return self.math(sentence.maths[int(found[2])])
            return self.reference(sentence.references[int(found[2])], document)

        text = sentence.text.replace("``", "“").replace("''", "”").replace("---", "—")
        return _PLACEHOLDER.sub(filled, as_text(text.replace("--", "–")))

    def reference(self, reference: Reference, document: Document) -> str:
        names = [self.link(document.labelled.get(key), as_text(key)) for key in reference.labels]
        cited = _CITATION.match(reference.span.source.text, reference.span.end)
        return f"[{', '.join(names) or as_text(cited[1] if cited else '…')}]"

    def math(self, math: Math) -> str:
        findings = self.findings.get(math, [])
        said = "".join(
            f'<span class="remark">{badge(finding.severity)} {as_text(first)}</span>'
            for finding in findings
            for first in finding.message.split("\n")[:1]
        )
        if math.is_inline:
            (row,) = rows_of(math, self.signs.get(math, {}))
            formula = typeset(" ".join(map(text_of, row.cells)))
            marks = "".join(badge(step.verdict) for step in row.steps)
            return f'<span class="inline" id="{self.anchor(math)}">{formula}{marks}</span>{said}'
        notes = "".join(map(step_note, self.steps.get(math, ())))
        details = notes and f"<details><summary>How it was read</summary><ul>{notes}</ul></details>"
        body = self.table(math) + said + details
        return f'<div class="display" id="{self.anchor(math)}">{body}</div>'

    def table(self, math: Math) -> str:
        rows = "".join(map(_row, rows_of(math, self.signs.get(math, {}))))
        labels = as_text(", ".join(math.labels))
        caption = labels and f"<caption>[{labels}]</caption>"
        return f'<div class="formula"><table>{caption}{rows}</table></div>'


def _parts(block: Block) -> Iterator[Block | list[Sentence]]:
    """Its inner blocks and its paragraphs."""
    paragraph: list[Sentence] = []
    for child in block.children:
        if paragraph and (isinstance(child, Block) or child.starts_paragraph):
            yield paragraph
            paragraph = []
        if isinstance(child, Block):
            yield child
        else:
            paragraph.append(child)
    if paragraph:
        yield paragraph


def _title(block: Block, heading: str) -> str:
    if block.kind in (Kind.SECTION, Kind.DOCUMENT, Kind.ITEM):
        return heading and (f"<h3>{heading}</h3>" if block.kind is Kind.SECTION else heading)
    title = as_text(block.title.capitalize())
    if not heading.startswith(title):
        title += f" ({heading})" if heading else ""
    else:
        title = heading
    place = as_text(" ".join([*block.labels[:1], str(block.span)]))
    return f"<header><b>{title}</b> <small>{place}</small></header>"


def _row(row: Row) -> str:
    cells = [typeset(text_of(cell), is_display=True) for cell in row.cells]
    marks = " ".join(badge(step.verdict) for step in row.steps)
    if len(cells) == 1:
        sides = f'<td colspan="2">{cells[0]}</td>'
    else:
        sides = f'<td class="left">{cells[0]}</td><td>{cells[1]}</td>'
    return f'<tr>{sides}<td class="marks">{marks}</td></tr>'
