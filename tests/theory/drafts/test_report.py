"""The terminal report, the page, and the two examples of the manual."""

import os
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import pytest

from tests.support.cli import fracbound
from tests.support.documents import PATIENT

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"
HOSTILE = r"""\[ \text{<script>document.title = 'run'</script>} < 1 \]
\[ x^2 \ge 0 \] \[ 2 < 1 \] \[ x / x = 1 \] \[ \text{<b>bold</b> words} + 1 > \text{<b>bold</b> words} \]
\[ (\href{javascript:run()}{x} \unknown "><img src=x onerror=run()> \] \input{<i>absent}
"""


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, text):
        self.text += text


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "<u>.tex").write_text(HOSTILE)
    assert (
        fracbound(
            "check", folder / "<u>.tex", "--report", folder / "page.html", "--timeout", PATIENT
        ).status
        == 1
    )
    return folder / "page.html"


def test_the_page_stands_alone_and_keeps_text_as_text(report):
    page = Page(report.read_text(encoding="utf-8"))
    assert not {"script", "img", "i", "u", "a", "link", "iframe"} & set(page.tags)
    assert not {"src", "href", "onerror"} & page.attributes
    assert all(
        text in page.text for text in ("<u>.tex:2", "<i>absent", "<img src=x", r"% given: x \ne 0")
    )
    assert (
        page.text.index("Findings")
        < page.text.index("It fails here")
        < page.text.index("Other steps")
    )


def test_a_browser_typesets_the_page(report, tmp_path):
    browser = shutil.which("chromium")
    if browser is None:
        assert not os.environ.get("CI")
        pytest.skip("chromium is not installed")
    # The page forbids scripts, so it is measured in a frame of another.
    (report.parent / "frame.html").write_text(
        """<iframe src="page.html" width="1200" onload="
        const page = this.contentDocument, box = name => page.querySelector(name).getBoundingClientRect();
        const [above, below] = [...page.querySelector('mfrac').children].map(part => part.getBoundingClientRect());
        const isBeside = box('.claim').right <= box('.notes').left;
        document.title = [page.title.includes('fracbound'), above.bottom <= below.top, isBeside];
        "></iframe>"""
    )
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync"
    flags += " allow-file-access-from-files dump-dom" + " no-sandbox" * (
        hasattr(os, "geteuid") and os.geteuid() == 0
    )
    command = [browser, *(f"--{flag}" for flag in flags.split()), f"--user-data-dir={tmp_path}"]
    run = subprocess.run(
        [*command, (report.parent / "frame.html").as_uri()],
        capture_output=True,
        text=True,
        check=True,
    )
    assert "<title>true,true,true</title>" in run.stdout


def test_the_report_never_replaces_an_input(tmp_path):
    (tmp_path / "a.tex").write_text(r"\input{b.html}")
    (tmp_path / "b.html").write_text(r"\[ 1 < 2 \]")
    for name in ("b.html", "a.tex", "absent/c.html"):
        assert fracbound("check", tmp_path / "a.tex", "--report", tmp_path / name).status == 2
    assert [path.read_text() for path in sorted(tmp_path.iterdir())] == [
        r"\input{b.html}",
        r"\[ 1 < 2 \]",
    ]


def test_each_encoding_and_line_ending_gives_the_same_verdicts(tmp_path):
    text = "Inégalité.\n% assume: x > 0\n\\[ 2 × x\n > x \\quad \\text{(évident)} \\]\n% assume: nothing\n\\[ 2 · x < x + x \\]\n"
    paths = []
    for encoding in ("utf-8", "utf-8-sig", "latin-1"):
        for ending in ("\n", "\r\n", "\r"):
            paths.append(tmp_path / f"{len(paths)}.tex")
            paths[-1].write_bytes(text.replace("\n", ending).encode(encoding))
    steps = fracbound("check", *paths, "--json", "--timeout", PATIENT).json["steps"]
    assert [(step["file"], step["line"], step["verdict"]) for step in steps] == [
        (str(path), *expected) for path in paths for expected in ((4, "proved"), (6, "refuted"))
    ]


def test_the_finite_class_bound_passes_strictly():
    run = fracbound("check", EXAMPLES / "finite-class.tex", "--strict", "--timeout", PATIENT)
    assert (run.status, run.err) == (0, "")
    assert "6 proved" in run.out


def test_the_three_slips_are_found():
    steps = fracbound("check", EXAMPLES / "three-slips.tex", "--json", "--timeout", PATIENT).json[
        "steps"
    ]
    assert [step["line"] for step in steps if step["verdict"] == "refuted"] == [8, 14, 19]
