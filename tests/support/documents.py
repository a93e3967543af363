"""Small documents for tests: what is read in them, and what is decided."""

from theory.drafts.checking import check_all
from theory.drafts.context.walker import paper_of
from theory.drafts.document.loading import read_claim, read_file
from theory.drafts.formulas.formula import Formula
from theory.drafts.proving.attempts import Effort, attempt
from theory.drafts.proving.step import Step
from theory.drafts.results import Options

PATIENT = 300  # No test may depend on the speed of the machine.


def document(folder, text, **others):
    """Each keyword is another file, with `_` for the dot in its name."""
    for name, content in {"main_tex": text, **others}.items():
        (folder / name.replace("_", ".")).write_text(content, encoding="utf-8")
    return read_file(folder / "main.tex")


def displayed(found):
    return [claim for claim in paper_of(found).claims if not claim.math.is_inline]


def claim_verdicts(cases, timeout=PATIENT):
    """The verdict on each pair of a claim and its assumptions."""
    documents = [read_claim(claim, assume) for claim, assume in cases]
    options = Options(timeout=timeout, has_notation=False, seeks_slips=False)
    return check_all(documents, options).steps


def step_of(claim, assume=()):
    return Step(Formula.of(claim), assume)


def closed(claim, assume=()):
    """The outcome of a step under just these assumptions, in this process."""
    return attempt(step_of(claim, assume), Effort(is_thorough=True)).outcome


def word(outcome):
    if outcome.result == "proof":
        return "conditional" if outcome.conditions else "proved"
    words = {"contradiction": "vacuous", "unread": "unread"}
    return "refuted" if outcome.is_verified else words.get(outcome.result, "open")


def texts(found):
    """Each step as it stands once macros are expanded, without spaces."""
    return [claim.formula.text.replace(" ", "") for claim in displayed(found)]


def checked(folder, text, **others):
    return check_all([document(folder, text, **others)], Options(timeout=PATIENT))


def verdicts(folder, text):
    return [step.verdict for step in checked(folder, text).steps if not step.inline]
