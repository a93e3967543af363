"""The verdicts as one HTML page that needs no network and runs no script."""

import re
from collections.abc import Iterator
from html import escape, unescape
from importlib import resources
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element

from theory.drafts.results import Checked
from theory.drafts.verdict import Verdict
from theory.printing.inert import inert
from theory.printing.plain import plain

FINDINGS = ("refuted", "vacuous")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_ELEMENTS = re.compile(
    r"m(ath|row|i|n|o|text|space|frac|sqrt|root|style|su[bp]|subsup|under|over|underover|table|tr|td)"
)
_ATTRIBUTES = (
    "display",
    "displaystyle",
    "stretchy",
    "fence",
    "form",
    "accent",
    "width",
    "linethickness",
    "mathvariant",
)


def page(checked: Checked) -> str:
    names = (
        ", ".join(dict.fromkeys(step.file for step in checked.steps if step.file)) or "one claim"
    )
    style = resources.files(__package__).joinpath("report.css").read_text("utf-8")
    counts = "".join(
        f'<li class="{name}"><b>{count}</b> {name}</li>' for name, count in checked.summary.items()
    )
    warnings = "".join(
        f"<li>{_text(f'{notice.span}: {notice.message}')}</li>" for notice in checked.notices
    )
    findings = [step for step in checked.steps if step.verdict in FINDINGS]
    others = [step for step in checked.steps if step.verdict not in FINDINGS]
    sections = [
        ("Findings", "".join(map(_step, findings))),
        ("Warnings", warnings and f"<ul>{warnings}</ul>"),
    ]
    sections.append(("Other steps" if findings else "Steps", "".join(map(_step, others))))
    return "\n".join([
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>fracbound: {_text(names)}</title><style>{style}</style></head><body>",
        f'<h1>fracbound check</h1><p>{_text(names)}</p><ul class="counts">{counts}</ul>',
        f"<p>Each step is shown as it was read. Inline relations, not checked: {checked.inline_relations}.</p>",
        *(f"<h2>{title}</h2>{body}" for title, body in sections if body),
        "</body></html>\n",
    ])  # fmt: skip


def _text(text: str) -> str:
    return escape(inert(text))


def _step(step: Verdict) -> str:
    place = "" if step.file is None else f"{step.file}:{step.line}"
    claim = (
        f"<code>{_text(step.claim)}</code>"
        if step.verdict == "unread"
        else _typeset(step.claim, "block")
    )
    return (
        f'\n<article class="{step.verdict}"><header><b>{step.verdict}</b><span>{_text(place)}</span></header>'
        f'<div class="claim">{claim}</div><div class="notes">{"".join(_notes(step))}</div></article>'
    )


def _notes(step: Verdict) -> Iterator[str]:
    if step.conditions:
        yield "<p>Proved once this stands before the display:</p>"
        yield (
            "<pre>"
            + "\n".join(_text(f"% given: {condition}") for condition in step.conditions)
            + "</pre>"
        )
    if example := step.counterexample:
        rows = [(_typeset(name), value) for name, value in example["values"].items()]
        rows += [("left side", example["left"]), ("right side", example["right"])]
        cells = "".join(
            f"<tr><th>{name}</th><td>{_text(_value(value))}</td></tr>" for name, value in rows
        )
        yield f"<p>It fails here:</p><table>{cells}</table>"
    if step.uses:
        yield f"<p>By {_text('; '.join(step.uses))}.</p>"
    if step.reason:
        yield f"<p>{_text(step.reason[0].upper() + step.reason[1:])}.</p>"
    if step.opaque:
        yield f"<p>Not modelled: {'; '.join(map(_typeset, step.opaque))}</p>"


def _value(value: str) -> str:
    return f"{{{plain(value[1:-1])}}}" if value.startswith("{") else value


def _typeset(latex: str, display: str = "inline") -> str:
    """MathML, or the source where there can be none."""
    fitted = re.sub(
        r"\\([Bb]igg?)([lr])", lambda size: r"\left" if size[2] == "l" else r"\right", latex
    )
    try:
        return _serialized(convert_to_element(fitted, display=display))
    except Exception:  # The converter has many errors and no common root for them.
        return f"<code>{_text(latex)}</code>"


def _serialized(element: ElementTree.Element, after_operand: bool = False) -> str:
    """Only mathematics gets through, and all its text stays text."""
    tag = element.tag if _ELEMENTS.fullmatch(element.tag) else "mrow"
    text = unescape(element.text or "")
    attributes = {name: value for name, value in element.attrib.items() if name in _ATTRIBUTES}
    if tag == "mo" and text in "()[]{}|‖⟨⟩⌊⌋⌈⌉" and "fence" not in attributes:
        attributes["stretchy"] = "false"
    if tag == "mo" and (text in ("|", "‖") or (text == "−" and not after_operand)):
        attributes |= {"lspace": "0", "rspace": "0"}
    ends = [
        False,
        *(child.tag != "mo" or unescape(child.text or "") in ")]}|‖⟩⌋⌉!" for child in element),
    ]
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    return f"<{tag}{written}>{_text(text)}{''.join(map(_serialized, element, ends))}</{tag}>"
