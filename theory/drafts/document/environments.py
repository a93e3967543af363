"""What the commands and environments of a text do to its structure."""

from collections.abc import Mapping

from theory.drafts.document.blocks import Kind
from theory.drafts.english.headings import PROOFS, title_of

SECTIONS = (r"\part", r"\chapter", r"\section", r"\subsection", r"\subsubsection", r"\paragraph")
NOTES = (r"\footnote", r"\footnotetext", r"\caption", r"\marginpar", r"\sidenote", r"\todo")
CITING = {r"\eqref", r"\ref", r"\cref", r"\Cref", r"\autoref", r"\cite", r"\citep", r"\citet"}
CITING |= {r"\vref", r"\Autoref", r"\citealp", r"\citeauthor", r"\nameref", r"\pageref", r"\uses"}
ENDS_OF_PROOF = (r"\qed", r"\qedsymbol", r"\QED", r"\blacksquare", r"\square", r"\Box")
# The argument of each of these is not set as text.
SILENT = {
    "\\" + name
    for name in (
        *("index", "includegraphics", "vspace", "hspace", "documentclass", "usepackage", "lean"),
        *("bibliography", "bibliographystyle", "color", "textcolor", "pagestyle", "setcounter"),
        *("setlength", "theoremstyle", "addcontentsline", "hypersetup", "title", "author"),
    )
}
LISTS = {"itemize", "enumerate", "description", "compactitem", "compactenum", "inparaenum", "list"}
_ONLY_LAYOUT = {"document", "center", "flushleft", "flushright", "minipage", "subequations"}
_ONLY_LAYOUT |= {"frame", "columns", "column", "multicols", "small", "footnotesize", "appendices"}
_ONLY_LAYOUT |= {"framed", "mdframed", "tcolorbox", "shaded", "spacing", "sloppypar", "widetext"}
_ONLY_LAYOUT |= {"samepage", "adjustwidth", "fleqn", "block", "appendix", "toappendix", *LISTS}


def block_kind(name: str, theorem_titles: Mapping[str, str]) -> tuple[Kind, str] | None:
    """The kind and the title of the block that an environment opens, unless it is only layout."""
    printed = theorem_titles.get(name, theorem_titles.get(name + "*"))
    if printed is None and name in _ONLY_LAYOUT:
        return None
    title = title_of(printed or name)
    if title in PROOFS:
        return Kind.PROOF, title
    if title or printed is not None:
        return Kind.STATEMENT, title or (printed or name).lower()
    return Kind.ASIDE, name.lower()
