"""Theorems are declared, and the author's environments show in the events."""

import pytest

from tests.support.latex import read


@pytest.mark.parametrize(
    ("declaration", "titles"),
    [
        (r"\newtheorem{lem}[thm]{Lemma}", {"lem": "Lemma"}),
        (r"\newtheorem{thm}{\bf Main theorem}[section]", {"thm": "Main theorem"}),
        (r"\def\n{Claim}\newtheorem*{cl}{\n}", {"cl": "Claim"}),
        (r"\declaretheorem[style=a, name = {Lemma}]{lem}", {"lem": "Lemma"}),
        (r"\declaretheorem{lem}[title=Lemma]", {"lem": "Lemma"}),
        (r"\declaretheorem{fact, remark}", {"fact": "Fact", "remark": "Remark"}),
        (r"\spnewtheorem{obs}[thm]{Observation}{\bfseries}{\itshape}", {"obs": "Observation"}),
        (r"\newtcbtheorem[a]{th}{Theorem}{colback=red}{t}", {"th": "Theorem", "th*": "Theorem"}),
        (r"\newmdtheoremenv[a=b]{df}{Definition}[section]", {"df": "Definition"}),
    ],
)
def test_a_declaration_gives_titles_and_no_tokens(declaration, titles):
    reading = read(declaration)
    assert (reading.expander.theorem_titles, reading.shown) == (titles, "")


def test_a_local_class_declares_theorems_with_its_own_command():
    own = r"\def\spnewtheorem#1#2#3#4{}\spnewtheorem{lem}{Lemma}{}{}"
    assert read(r"\documentclass{own}", own_cls=own).expander.theorem_titles == {"lem": "Lemma"}


@pytest.mark.parametrize(
    ("definition", "shown"),
    [
        ("{A}{B}", r"\begin{own}Ax=1B\end{own}"),
        (r"{\begin{proof}}{\end{proof}}", r"\begin{own}\begin{proof}x=1\end{proof}\end{own}"),
        (r"{}{$\Box$}", r"\begin{own}x=1‹\Box›\end{own}"),
        (r"{\begin{gather}}{\end{gather}}", "«x=1»"),
        (r"{A\[}{\]B}", "A«x=1»B"),
    ],
)
def test_the_ends_of_an_environment_show_unless_it_opens_a_formula(definition, shown):
    assert read(rf"\newenvironment{{own}}{definition}\begin{{own}}x=1\end{{own}}").shown == shown


def test_an_environment_inside_a_formula_shows_only_its_expansion():
    assert read(r"\newenvironment{p}{(}{)}\[\begin{p}x\end{p}\]").shown == "«(x)»"
