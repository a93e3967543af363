"""Graphs in text files: DIMACS, and lists of edges."""

import csv
import io
import re
import unicodedata
from array import array
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

import numpy as np

from numeric.covers.problem import Problem, from_edges, require_size
from numeric.inputs.columns import UNKNOWN
from numeric.inputs.files import read_bytes
from numeric.inputs.numerals import plainly, readings
from theory.covers.graph import MOST_EDGES, MOST_VERTICES
from theory.errors import InputError
from theory.files import decoded

MOST_LINES = 2 * MOST_EDGES
_TABLE = "if this is a table, name the columns that make rows dependent with --dependent-by"
_PROBLEM = re.compile(r"^[ \t]*p[ \t]+(edges?|col)[ \t]+\S+[ \t]+\S", re.MULTILINE | re.IGNORECASE)
_HEADER = re.compile(
    r"source target|destination source|de?st src|from to|u v|i j|head "
    r"tail|(node|vertex|id)_?[1a] \1_?[2b]"
)
_PLAIN_EDGES = re.compile(r"(?:e [0-9]{1,9} [0-9]{1,9}\n++)++")
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,14}")
_WHOLE = re.compile(r"[-+]?(0|[1-9][0-9]*)([.,]0+|(\.[0-9]+)?[eE]\+[0-9]{1,2})?")
_NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")


def read_graph(path: Path) -> Problem:
    content = read_bytes(path)
    try:
        text = decoded(content, str(path))
    except InputError as error:
        raise InputError(f"{error}; {_TABLE}") from None
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if text.count("\n") > MOST_LINES:
        raise InputError(
            f"{path} has more than {MOST_LINES:,} lines; "
            f"a graph may have at most {MOST_EDGES:,} edges"
        )
    is_dimacs = path.suffix.lower() == ".col" or _PROBLEM.search(text, 0, 100_000)
    return _dimacs(path, text) if is_dimacs else _edge_list(path, text)


class _Fault(Exception):
    """What is wrong with a line."""


def _dimacs(path: Path, text: str) -> Problem:
    order = declared = header = 0
    tails = array("i")
    heads = array("i")
    for number, line in enumerate(lines := io.StringIO(text), 1):
        try:
            match line.lower().split():
                case ["e", one, other] if header:
                    u, v = _edge(one, other, order)
                    tails.append(u - 1)
                    heads.append(v - 1)
                case ["p", "edge" | "edges" | "col", one, other] if not header:
                    header = number
                    order, declared = _sizes(one, other)
                    require_size(f"line {number} of {path}", order, declared)
                    if (ends := _plain_edges(text[lines.tell() :], order)) is not None:
                        tails, heads = ends
                        break
                case [word, *_] if word[0] not in "c#%":
                    form = "e VERTEX VERTEX" if header else "p edge VERTICES EDGES"
                    raise _Fault(f"is not of the form {form!r}")
        except _Fault as fault:
            raise InputError(f"line {number} of {path} {fault}: {line.strip()[:60]!r}") from None
    if not header:
        raise InputError(f"{path} has no line 'p edge VERTICES EDGES'")
    if len(tails) < declared:
        # A missing edge could make χ too small, and with it every bound.
        raise InputError(
            f"line {header} of {path} declares {declared:,} edges, "
            f"but the file ends after {len(tails):,}"
        )
    require_size(str(path), edges=len(tails))
    return from_edges(range(1, order + 1), tails, heads)


def _plain_edges(text: str, order: int) -> "tuple[array[int], array[int]] | None":
    """All at once, if the text is nothing but valid edges.

    A fault is left to be found with its line.
    """
    if not _PLAIN_EDGES.fullmatch(text + "\n"):
        return None
    ends = np.fromstring(text.replace("e", ""), np.intc, sep=" ").reshape(-1, 2) - np.intc(1)
    if ends.min() < 0 or ends.max() >= order or (ends[:, 0] == ends[:, 1]).any():
        return None
    return array("i", ends[:, 0].tobytes()), array("i", ends[:, 1].tobytes())


def _edge(one: str, other: str, order: int) -> tuple[int, int]:
    try:
        u, v = map(int, (one, other))
    except ValueError:
        raise _Fault("must give two vertex numbers") from None
    if not (0 < u <= order and 0 < v <= order):
        raise _Fault(f"has a vertex out of the range 1 to {order}")
    if u == v:
        raise _Fault("is a self-loop")
    return u, v


def _sizes(vertices: str, edges: str) -> tuple[int, int]:
    with suppress(ValueError):
        if int(edges) >= 0:
            return int(vertices), int(edges)
    raise _Fault("must give the numbers of vertices and edges")


def _edge_list(path: Path, text: str) -> Problem:
    rows = _rows(path, text)
    if (first := next(rows, None)) is None:
        raise InputError(f"{path} has no edges and no vertices")
    opening, words = first
    places: dict[str, int] = {}
    tails, heads = array("i"), array("i")
    # The first line comes last, when it is known whether its words name vertices.
    for number, cells in chain(rows, [first]):
        unseen = number == opening and places.keys().isdisjoint(words[:2])
        if unseen and _is_header(path, text, first, places):
            break
        if len(cells) > 2:
            _require_weight(f"line {number} of {path}", cells, words)
        if not all(cells):
            raise InputError(f"line {number} of {path} has an empty cell")
        u = places.setdefault(cells[0], len(places))
        if len(cells) > 1:
            if cells[0] == cells[1]:
                raise InputError(f"line {number} of {path} is a self-loop at {cells[0][:40]!r}")
            tails.append(u)
            heads.append(places.setdefault(cells[1], len(places)))
        if len(places) > MOST_VERTICES or len(tails) > MOST_EDGES:
            require_size(f"{path}, by line {number},", len(places), len(tails))
    if not tails:
        raise InputError(f"{path} has no line with the two ends of an edge; {_TABLE}")
    return _in_order(path, places, tails, heads)


def _in_order(
    path: Path, places: dict[str, int], tails: "array[int]", heads: "array[int]"
) -> Problem:
    """The graph with its vertices sorted by name, or by number if all are numbers."""
    names = list(places)
    if not all(map(_INTEGER.fullmatch, names)):
        _require_no_gap(path, names)
        names = _one_spelling(names)
    numbered = all(map(_INTEGER.fullmatch, names))
    members = sorted(set(names), key=int) if numbered else sorted(set(names))
    ranks = {member: rank for rank, member in enumerate(members)}
    renumbered = np.array([ranks[name] for name in names])
    ones = renumbered[np.asarray(tails)]
    others = renumbered[np.asarray(heads)]
    if len(loops := ones[ones == others]):
        raise InputError(f"{path} has a self-loop at {members[loops[0]][:40]!r}, spelt in two ways")
    return from_edges(list(map(int, members)) if numbered else members, ones, others)


def _require_no_gap(path: Path, names: list[str]) -> None:
    """Among names, NA may be one. Among numbers it stands for an end that is not known."""
    words = [name for name in names if not _NUMBER.fullmatch(name)]
    if 0 < len(words) < len(names) and all(word.lower() in UNKNOWN for word in words):
        raise InputError(f"{path} has {words[0]!r} where a vertex is missing: fill it in")


def _one_spelling(names: list[str]) -> list[str]:
    """2, +2 and 2.0 are one vertex, where more than one of them occurs."""
    wholes: dict[str, str] = {}
    for name in names:
        if _WHOLE.fullmatch(written := unicodedata.normalize("NFKC", name)):
            if (value := min(readings(written), key=abs)) == value.to_integral_value():
                wholes[name] = plainly(value)
    spellings = Counter(wholes.values())
    return [wholes[name] if spellings[wholes.get(name, "")] > 1 else name for name in names]


def _separator(text: str) -> str | None:
    """That of the first line with two cells. None stands for spaces."""
    for line in io.StringIO(text[:100_000]):
        line = line.partition("{")[0].strip()
        if not line.startswith(("#", "%")):
            if marks := [mark for mark in "\t;|," if mark in line]:
                return marks[0]
            if " " in line:
                break
    return None


def _rows(path: Path, text: str) -> Iterator[tuple[int, list[str]]]:
    separator = _separator(text)
    for number, line in enumerate(io.StringIO(text), 1):
        if (line := line.strip()).startswith(("#", "%")):
            continue
        if "#" in line or "{" in line:  # A closing comment, or the attributes that networkx writes.
            line = re.split(r"\s#\s|[\s,;|]\{.*\}$", line, maxsplit=1)[0]
        if cells := _cells(line, separator, number, path):
            yield number, cells


def _cells(line: str, separator: str | None, number: int, path: Path) -> list[str]:
    if '"' in line:
        reader = csv.reader([line], delimiter=separator or " ", skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
        except csv.Error:
            raise InputError(
                f"a quotation mark is out of place in line {number} of {path}"
            ) from None
    else:
        cells = line.split(separator)
    if separator:
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) == 1 and '"' not in line and re.search(r"[\s,;|]", cells[0]):
            raise InputError(
                f"line {number} of {path} lacks the separator {separator!r}: {line[:60]!r}"
            )
    elif len(cells) == 1 and re.search("[,;|]", cells[0]):
        raise InputError(
            f"line {number} of {path} lacks the space between two vertices: {line[:60]!r}"
        )
    return cells


def _is_header(path: Path, text: str, first: tuple[int, list[str]], places: dict[str, int]) -> bool:
    """For a first line whose words occur nowhere else.

    Where it could be a header or an edge, ask.
    """
    number, words = first
    if _HEADER.fullmatch(" ".join(sorted(word.lower() for word in words[:2]))):
        return True
    if all(map(_NUMBER.fullmatch, words[:2])):
        return False
    if _separator(text) or (places and all(map(_NUMBER.fullmatch, places))):
        raise InputError(
            f"line {number} of {path} may be a header: {', '.join(words)[:60]!r}; {_TABLE}. "
            "If it lists edges, make its first line 'source,target', with the file's own separator"
        )
    return False


def _require_weight(where: str, cells: list[str], first: list[str]) -> None:
    """A third cell is a weight, and is ignored, if the first line has one too."""
    headed = len(first) == 3 and first[2].lower() == "weight"
    weighted = headed or (len(first) == 3 and _NUMBER.fullmatch(first[2]))
    if len(cells) > 3 or not weighted or not _NUMBER.fullmatch(cells[2]):
        raise InputError(f"{where} has {len(cells)} cells, where an edge has two; {_TABLE}")
    if float(cells[2].replace(",", ".")) == 0:
        raise InputError(f"{where} has an edge of weight 0; delete it, or give it another weight")
