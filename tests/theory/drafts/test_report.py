"""The terminal report, the page, and the two examples of the manual."""

import os
import subprocess
from collections import defaultdict
from html.parser import HTMLParser
from pathlib import Path

import pytest

from tests.support.cli import fracbound
from tests.support.documents import PATIENT
from theory.drafts.report.typesetting import typeset

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"
HOSTILE = r"""\[ \text{<script>document.title = 'run'</script>} < 1 \]
\[ x^2 \ge 0 \] \[ 2 < 1 \] \[ x / x = 1 \] \[ \text{<u>a</u> b} + 1 > \text{<u>a</u> b} \]
\[ (\href{javascript:run()}{x} \unknown "><img src=x onerror=run()> \] \input{<i>absent}

\begin{lemma}[<u>Squares]\label{<i>square} Always $y^2 \ge 0$. \end{lemma}
\begin{theorem}\label{main} It is <script>so</script>. \end{theorem}
\begin{proof} By \ref{<i>square} and \cite{<u>book},
% assume: nothing
\begin{align} (y+1)^2 &= y^2 + 2y + 1 \nonumber \\[2pt] &\ge 2y + 1 \\ &\ge 2y + 2 \end{align}
\end{proof}

An idle remark.
"""


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags = set()
        self.attributes = defaultdict(list)
        self.text = ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        for name, value in attributes:
            self.attributes[name].append(value)

    def handle_data(self, text):
        self.text += text


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "<u>.tex").write_text(HOSTILE)
    flags = ["--report", folder / "page.html", "--timeout", PATIENT]
    assert fracbound("check", folder / "<u>.tex", *flags).status == 1
    return folder / "page.html"


def test_the_page_stands_alone_and_keeps_text_as_text(report):
    page = Page(report.read_text(encoding="utf-8"))
    assert not {"script", "img", "i", "u", "link", "iframe"} & page.tags
    assert not {"src", "onerror"} & page.attributes.keys()
    assert set(page.attributes["href"]) <= {f"#{name}" for name in page.attributes["id"]}
    for text in ("<u>.tex:2", "<i>absent", "<img src=x", r"% given: x \ne 0", "[<u>book]"):
        assert text in page.text


def test_findings_come_first_then_the_results_then_the_drafts_own_words(report):
    text = Page(report.read_text(encoding="utf-8")).text
    expected = ["Findings", "false-step", "Results", "gives no proof", "Theorem main"]
    expected += ["2 of 3 proved", "Cites Lemma <i>square", "The draft", "Lemma (<u>Squares)"]
    expected += ["It is <script>so</script>.", "By [<i>square]", "It fails here"]
    for part in expected:
        assert part in text
        text = text.partition(part)[2]
    assert not any(part in text for part in ("idle", "nonumber", "2pt"))


def test_a_browser_typesets_the_page_and_marks_each_step_in_its_row(report, tmp_path, program):
    # The page forbids scripts, so it is measured in a frame of another.
    (report.parent / "frame.html").write_text(
        """<iframe src="page.html" width="1200" onload="
        const page = this.contentDocument, box = part => part.getBoundingClientRect();
        const all = name => [...page.querySelectorAll(name)];
        const [base, power] = [...page.querySelector('.proof msup').children].map(box);
        const signs = all('.proof .sign'), badges = all('.proof .marks .badge');
        const colour = part => this.contentWindow.getComputedStyle(part).color;
        document.title = [
            page.title.includes('fracbound'),
            power.bottom < base.bottom,
            new Set(signs.map(sign => Math.round(box(sign).left))).size,
            new Set(signs.map(colour)).size,
            signs.every((sign, k) => Math.abs(box(sign).top - box(badges[k]).top) < 20),
            badges.map(badge => badge.textContent),
        ];
        "></iframe>"""
    )
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync"]
    flags += ["disable-background-networking", "disable-component-update"]
    flags += ["allow-file-access-from-files", "dump-dom", f"user-data-dir={tmp_path}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("no-sandbox")
    command = [program("chromium"), *(f"--{flag}" for flag in flags)]
    frame = (report.parent / "frame.html").as_uri()
    run = subprocess.run([*command, frame], capture_output=True, text=True, check=True)
    assert "<title>true,true,1,2,true,proved,proved,refuted</title>" in run.stdout


def test_a_font_is_kept_without_braces():
    assert typeset(r"x \in \mathcal X") == typeset(r"x \in \mathcal{X}") != typeset(r"x \in X")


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
    text = "Inégalité.\n% assume: x > 0\n\\[ 2 × x\n > x \\quad \\text{(évident)} \\]\n"
    text += "% assume: nothing\n\\[ 2 · x < x + x \\]\n"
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
