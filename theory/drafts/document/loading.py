"""From a file, or from one claim, to a document."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from theory.drafts.document.blocks import Block, Document, Kind, Sentence
from theory.drafts.document.builder import Builder
from theory.drafts.document.mathematics import Comment, comment_of, math_of
from theory.drafts.formulas.tidy import Fault
from theory.drafts.latex.expansion import Expander
from theory.drafts.latex.lexer import tokenize
from theory.drafts.latex.modes import Stretch, directive, events, with_macros
from theory.drafts.latex.projects import Draft, open_project
from theory.drafts.latex.sources import Sources
from theory.drafts.latex.spans import NOWHERE, Source, Span


def read_project(
    path: Path,
    macros: Sequence[Path] = (),
    assume: Sequence[str] = (),
    overlays: Mapping[Path, str] | None = None,
) -> list[Document]:
    """The documents of a file, a folder or an archive. `overlays` are texts not yet saved."""
    project = open_project(path, overlays)
    documents = [read_draft(draft, project.sources, macros, assume) for draft in project.drafts]
    for document in documents[:1]:
        document.notices[:0] = project.notices
    return documents


def read_file(
    path: Path,
    macros: Sequence[Path] = (),
    assume: Sequence[str] = (),
    sources: Sources | None = None,
) -> Document:
    """The document of one file, with no search for a root that includes it."""
    return read_draft(Draft(path, None), sources or Sources(), macros, assume)


def read_draft(
    draft: Draft, sources: Sources, macros: Sequence[Path] = (), assume: Sequence[str] = ()
) -> Document:
    expander = with_macros(sources, macros, draft.part or draft.root)
    found = list(events(expander, draft.root, draft.part))
    builder = Builder(expander.theorem_titles)
    builder.throughout += _comments(expander, "assume throughout", assume)
    builder.read(found)
    notices = list(dict.fromkeys([*expander.notices, *builder.notices]))
    document = Document(builder.root, notices, expander.files)
    _tie_proofs(document)
    return document


def read_claim(claim: str, assume: Sequence[str] = (), macros: Sequence[Path] = ()) -> Document:
    """A document of one display, which has all its context."""
    expander = with_macros(Sources(), macros)
    source = Source(claim)
    tokens = expander.expand(token for token in tokenize(source) if not token.is_comment)
    math = math_of(Stretch(tokens, Span(source, 0, len(claim)), r"\["))
    math.comments = _comments(expander, "assume", assume or ["nothing"])
    if not math.claims and math.fault is None:
        math.fault = Fault("there is no relation here", math.span)
    root = Block(Kind.DOCUMENT, NOWHERE)
    root.children.append(Sentence(root, "⟦0⟧", [math], span=math.span))
    return Document(root, expander.notices, expander.files)


def _comments(expander: Expander, kind: str, texts: Iterable[str]) -> list[Comment]:
    comments = []
    for number, text in enumerate(texts, 1):
        span = Span(Source(text, title=f"assumption {number}"), 0, len(text))
        comments.append(comment_of(directive(expander, kind, text, span)))
    return comments


def _tie_proofs(document: Document) -> None:
    """A proof whose heading cites a statement proves that one, and not the one before it."""
    for block in document.root.blocks():
        if block.kind is Kind.PROOF and block.heading is not None and block.heading.references:
            cited = [
                document.labelled.get(label)
                for reference in block.heading.references
                for label in reference.labels
            ]
            statements = [b for b in cited if isinstance(b, Block) and b.kind is Kind.STATEMENT]
            block.proves = statements[0] if statements else None
