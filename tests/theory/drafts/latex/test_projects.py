"""Folders, archives and chapters lead to the documents to check, and to their macros."""

import gzip
import io
import tarfile
import zipfile
from pathlib import Path

import pytest

from tests.support.latex import Reading
from theory.drafts.latex import archives
from theory.drafts.latex.modes import events, with_macros
from theory.drafts.latex.projects import Draft, open_project
from theory.errors import InputError


def document(body, preamble="", kind="{article}"):
    return rf"\documentclass{kind}{preamble}\begin{{document}}{body}\end{{document}}"


THESIS = {
    "thesis.tex": document(
        r"\[0=\n\]\include{parts/one}\include{parts/two}\input{figure}\[9=\n\]", r"\usepackage{own}"
    ),
    "own.sty": r"\newcommand\n{a}\newcommand\change{\renewcommand\n{b}}",
    "parts/one.tex": r"\[1=\n\]\change\input{absent}",
    "parts/two.tex": r"\[2=\n\]\input{parts/proof}\renewcommand\n{c}",
    "parts/proof.tex": r"\[3=\n\]",
    "figure.tex": document("picture", kind="{standalone}"),
    "notes.tex": "% \\documentclass{article}\n\\[4=4\\]",
}
WHOLE = ["0=a", "1=a", "2=b", "3=b", "9=c"]


def folder_of(path, files):
    for name, text in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(text, "utf-8")
    return path


def zip_of(path, files):
    with zipfile.ZipFile(path / "paper.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path / "paper.zip"


def tar_of(path, files, name="paper.tar.gz", mode="w:gz"):
    with tarfile.open(path / name, mode) as archive:
        for member, text in files.items():
            entry = tarfile.TarInfo(member)
            entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))
    return path / name


def readings(path, overlays=None):
    project = open_project(path, overlays)
    found = []
    for draft in project.drafts:
        expander = with_macros(project.sources, [])
        found.append(Reading(list(events(expander, draft.root, draft.part)), expander))
    return found


def displays(path, overlays=None):
    return [display for reading in readings(path, overlays) for display in reading.displays]


@pytest.mark.parametrize("prefix", ["", "./", "inner/"])
@pytest.mark.parametrize("packed", [folder_of, zip_of, tar_of])
def test_a_whole_project_is_read_from_its_root(tmp_path, packed, prefix):
    path = packed(tmp_path, {prefix + name: text for name, text in THESIS.items()})
    before = sorted(tmp_path.rglob("*"))
    (reading,) = readings(path)
    assert reading.displays == WHOLE
    assert reading.stretches[2].span.file == str(path / prefix / "parts/two.tex")
    assert sorted(tmp_path.rglob("*")) == before


def test_downloads_from_arxiv_need_no_suffix(tmp_path):
    (tmp_path / "2101.00001").write_bytes(gzip.compress(document(r"\[a=b\]").encode()))
    assert displays(tmp_path / "2101.00001") == ["a=b"]
    assert displays(tar_of(tmp_path, THESIS, "2101.00002", "w")) == WHOLE


@pytest.mark.parametrize(
    ("files", "roots"),
    [
        ({"a.tex": document(""), "b/c.tex": document("")}, ["a.tex", "b/c.tex"]),
        ({"a.tex": document(""), "b.tex": document(r"\input{a}")}, ["b.tex"]),
        ({"a.tex": r"\documentclass{book}", "b.tex": r"\input{a}\begin{document}"}, ["b.tex"]),
        ({"a.tex": "", "b.tex": r"\input{a}", "c.tex": ""}, ["b.tex", "c.tex"]),
        ({"a.tex": r"\input{b}", "b.tex": r"\input{a}"}, ["a.tex"]),
        ({"a.tex": "", ".old/b.tex": document(""), "__MACOSX/c.tex": document("")}, ["a.tex"]),
        ({"a.tex": document(""), "b.tex": "", "00README.XXX": "b.tex toplevelfile"}, ["b.tex"]),
        (
            {
                "a.tex": document(""),
                "b.tex": document(""),
                "00README.json": '{"sources": [{"filename": "b.tex", "usage": "toplevel"}]}',
            },
            ["b.tex"],
        ),
        ({"a.tex": document(""), "00README.json": "[1"}, ["a.tex"]),
    ],
)
def test_the_roots_are_the_documents_that_no_other_includes(tmp_path, files, roots):
    path = zip_of(tmp_path, files)
    assert open_project(path).drafts == [Draft(path / name) for name in roots]


def test_a_chapter_has_the_macros_of_its_place_in_the_root(tmp_path, monkeypatch):
    monkeypatch.chdir(folder_of(tmp_path, THESIS) / "parts")
    assert open_project(Path("two.tex")).drafts == [Draft(Path("../thesis.tex"), Path("two.tex"))]
    (reading,) = readings(Path("two.tex"))
    assert (reading.displays, reading.warnings) == (["2=b", "3=b"], [])
    assert reading.stretches[0].span.file == "two.tex"
    assert displays(Path("proof.tex")) == ["3=b"]
    assert "absent was not found" in readings(Path("one.tex"))[0].warnings[0][1]


def test_a_chapter_that_defines_nothing_is_not_expanded_for_another(tmp_path):
    too_much = r"\def\b{" + "x" * 40_000 + "}"
    files = THESIS | {"parts/one.tex": r"\b" * 100, "own.sty": THESIS["own.sty"] + too_much}
    assert displays(folder_of(tmp_path, files) / "parts/two.tex") == ["2=a", "3=a"]


@pytest.mark.parametrize(
    "comment",
    [
        "% !TEX root = ../far/main.tex",
        "%!TeX root=../far/main\r",
        '%%% TeX-master: "../far/main"',
        "% !TEX root = ..\\far\\main.tex",
    ],
)
def test_a_comment_names_the_root(tmp_path, comment):
    main = document(r"\[0=0\]", r"\newcommand\n{a}")
    folder_of(tmp_path, {"far/main.tex": main, "here/part.tex": comment + "\n\\[\\n=1\\]"})
    assert displays(tmp_path / "here/part.tex") == ["a=1"]


def test_a_named_root_that_is_missing_is_a_warning(tmp_path):
    path = folder_of(tmp_path, {"part.tex": "\n% !TEX root = gone.tex\n"}) / "part.tex"
    _, drafts, (notice,) = open_project(path)
    assert (drafts, notice.span.line) == ([Draft(path)], 2)
    assert notice.message == "the root file gone.tex was not found"


@pytest.mark.parametrize(
    ("body", "display"),
    [
        ("% \\include{parts/one}\n", "a=1"),
        (r"\def\chap#1{\input{parts/#1}}\chap{one}", "a=1"),
        (r"\include{one}", r"\n=1"),
    ],
)
def test_a_root_is_one_that_names_the_chapter(tmp_path, body, display):
    folder_of(tmp_path, {"main.tex": document(body, r"\def\n{a}"), "parts/one.tex": r"\[\n=1\]"})
    assert displays(tmp_path / "parts/one.tex") == [display]


def test_a_subfile_has_the_preamble_of_its_main_file(tmp_path):
    part = document(r"\[\n=1\]", kind="[../main.tex]{subfiles}")
    main = document(r"\[0=0\]\subfile{parts/one}", r"\input{macros}")
    folder_of(tmp_path, {"main.tex": main, "macros.tex": r"\def\n{a}", "parts/one.tex": part})
    assert displays(tmp_path / "parts/one.tex") == ["a=1"]
    assert displays(tmp_path) == ["0=0", "a=1"]


def test_unsaved_text_comes_before_the_disk(tmp_path):
    folder_of(tmp_path, THESIS)
    overlays = {
        tmp_path / "thesis.tex": document(r"\input{new/part}", r"\usepackage{own}"),
        tmp_path / "own.sty": r"\def\n{z}",
        tmp_path / "new/part.tex": r"\[5=\n\]",
    }
    assert displays(tmp_path / "new/part.tex", overlays) == ["5=z"]
    assert displays(tmp_path, overlays) == ["5=z"]


@pytest.mark.parametrize("packed", [zip_of, tar_of])
def test_no_input_leaves_an_archive(tmp_path, monkeypatch, packed):
    monkeypatch.chdir(folder_of(tmp_path, {"out.tex": r"\[1=0\]", "out.sty": r"\def\n{0}"}))
    body = rf"\input{{out}}\input{{../out}}\input{{{tmp_path}/out}}\import{{../}}{{out}}\[\n\]"
    files = {"main.tex": document(body, r"\usepackage{../out}"), "../out.tex": r"\[2=0\]"}
    (reading,) = readings(packed(tmp_path, files), {tmp_path / "out.tex": r"\[3=0\]"})
    assert reading.displays == [r"\n"]
    assert ["not found" in message for _, message in reading.warnings] == [True] * 4


def test_a_link_in_an_archive_is_not_followed(tmp_path):
    folder_of(tmp_path, {"out.tex": r"\[1=0\]", "in/main.tex": document(r"\input{link}")})
    (tmp_path / "in/link.tex").symlink_to(tmp_path / "out.tex")
    with tarfile.open(tmp_path / "paper.tgz", "w:gz") as archive:
        archive.add(tmp_path / "in", ".")
    (reading,) = readings(tmp_path / "paper.tgz")
    assert (reading.displays, len(reading.warnings)) == ([], 1)


def test_names_are_found_however_their_accents_are_stored(tmp_path):
    files = {"main.tex": document("\\input{th\u00e9}"), "the\u0301.tex": r"\[a=b\]"}
    assert displays(zip_of(tmp_path, files)) == ["a=b"]


@pytest.mark.parametrize(
    ("packed", "limit", "message"),
    [
        (zip_of, "MOST_TEXT", "an archive may hold"),
        (tar_of, "MOST_TEXT", "an archive may hold"),
        (tar_of, "LARGEST_ARCHIVE", "larger than the limit of 10,000 bytes"),
    ],
)
def test_an_archive_past_a_limit_is_refused(tmp_path, monkeypatch, packed, limit, message):
    monkeypatch.setattr(archives, limit, 10_000)
    with pytest.raises(InputError, match=message):
        open_project(packed(tmp_path, {"a.tex": " " * 20_000, "b.tex": ""}))


@pytest.mark.parametrize("packed", [zip_of, tar_of])
def test_a_damaged_or_empty_archive_is_refused(tmp_path, packed):
    path = packed(tmp_path, THESIS)
    path.write_bytes(path.read_bytes()[:-60])
    with pytest.raises(InputError, match="is damaged"):
        open_project(path)
    with pytest.raises(InputError, match=r"holds no \.tex file"):
        open_project(packed(tmp_path, {"figure.png": "x"}))


@pytest.mark.parametrize(("mode", "at"), [("w:gz", -8), ("w", 1024)])
def test_a_tar_file_with_a_wrong_checksum_is_refused(tmp_path, mode, at):
    path = tar_of(tmp_path, THESIS, "paper", mode)
    content = bytearray(path.read_bytes())
    content[at] ^= 1
    path.write_bytes(content)
    with pytest.raises(InputError, match="is damaged"):
        open_project(path)
