"""From documents to steps and findings: the one way through the checker."""

from collections.abc import Iterable, Sequence

from theory.drafts.document.blocks import Document
from theory.drafts.document.loading import read_claim
from theory.drafts.results import Checked, Options
from theory.drafts.rules.catalogue import Silencer, notation_findings, rule_named
from theory.drafts.verdict import Verdict
from theory.errors import InputError


def check_all(documents: Sequence[Document], options: Options) -> Checked:
    """Findings of notation are announced at once, and those of steps as they are decided."""
    checked = check_notation(documents, options)
    return checked if options.is_quick else with_steps(checked, options)


def check_notation(documents: Sequence[Document], options: Options) -> Checked:
    for name in options.ignored:
        rule_named(name)
    checked = Checked(documents=documents, is_quick=True)
    for document in documents:
        options.checkpoint()
        checked.notices += [*document.notices, *Silencer(document).notices]
        if options.has_notation:
            checked.findings += notation_findings(document, options.ignored)
    checked.sort()
    for finding in checked.findings:
        options.on_finding(finding)
    return checked


def with_steps(notation: Checked, options: Options) -> Checked:
    from theory.drafts.steps import check_steps  # It loads the kernel, which takes time.

    checked = Checked(documents=[])
    checked.add(notation)
    check_steps(checked, options)
    checked.sort()
    return checked


def check_claim(claim: object, assume: object, timeout: float) -> Verdict:
    is_several = isinstance(assume, Iterable) and not isinstance(assume, str)
    texts = []
    implied: list[str] = []
    for part in (claim, *(assume if is_several else [assume])):  # type: ignore[misc]
        if not isinstance(part, str):
            from theory.drafts.deciding.sympy_input import as_latex

            part, more = as_latex(part)
            implied += more
        texts.append(part)
    document = read_claim(texts[0], [*texts[1:], *dict.fromkeys(implied)])
    count = sum(len(chain.signs) for chain in document.maths[0].claims)
    if count > 1:
        raise InputError(
            f"this chain has {count} steps; check them one at a time, or with `fracbound check`"
        )
    options = Options(timeout=timeout, has_notation=False, seeks_slips=False)
    return check_all([document], options).steps[0]
