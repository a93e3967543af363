"""Small documents for tests: what is read in them, and what is decided."""

from theory.drafts.deciding.checking import check_all
from theory.drafts.deciding.planning import plan
from theory.drafts.document.scanner import read_file

PATIENT = 300  # No test may depend on the speed of the machine.


def document(folder, text, **others):
    """Each keyword is another file, with `_` for the dot in its name."""
    for name, content in {"main_tex": text, **others}.items():
        (folder / name.replace("_", ".")).write_text(content, encoding="utf-8")
    return read_file(folder / "main.tex")


def texts(found):
    """Each step as it stands once macros are expanded, without spaces."""
    return [step.text.replace(" ", "") for step in plan(found).steps]


def checked(folder, text, **others):
    return check_all([document(folder, text, **others)], PATIENT)


def verdicts(folder, text):
    return [step.verdict for step in checked(folder, text).steps]
