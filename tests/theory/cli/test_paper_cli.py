"""`prove`, `errata` and `latex` as commands."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import theory
from tests.support.cli import fracbound
from theory.bounds.results.catalogue import STATEMENTS
from theory.bounds.structures.kinds import KINDS

JUNK = st.text(max_size=8)
IDS = st.sampled_from(list(STATEMENTS))
SYMBOLS = st.sampled_from(
    [*"nNmGKkBMRScqi", "n+", "n_-", "m_max", "delta", "epsilon", "chi", "kappa", "phi", "r_hat"]
)
NUMBERS = st.sampled_from(
    ["0", "-1", "1", "2", "3", "7", "0.05", "1/3", "1e29", "1e99", "1e-99", "nan", "1/0", ""]
)
SIZES = st.sampled_from(
    ["1", "2", "3", "40", "1e29", "n", "m", "N", "k", "G", "c", "n+", "2x3", "axb", "1-2", "2-3"]
)
NAMES = st.sampled_from([kind.name for kind in KINDS])
STRUCTURES = NAMES | st.builds(
    "{}:{}".format, NAMES, st.lists(SIZES, min_size=1, max_size=3).map(",".join)
)
SPELLINGS = st.sampled_from(
    ["T", "n", r"\eta", "u_1", "f^*", "Z'", r"\hat{\mathcal{F}}", "$", r"\input{x}"]
)
OPTIONS = st.one_of(
    st.builds("--structure={}".format, STRUCTURES),
    st.builds("--solve-for={}".format, st.sampled_from(["n", "delta", "epsilon"]) | SYMBOLS),
    st.builds("--set={}={}".format, SYMBOLS, NUMBERS),
    st.builds("--rename={}={}".format, SYMBOLS, SPELLINGS),
    st.sampled_from(["--proof", "--numbered", "--document", "--json"]),
)
FLAGS = st.sampled_from(
    ["", "--structure=", "--structure=pairs:", "--solve-for=", "--set=", "--set=n=", "--rename=n="]
)


def assert_result_or_refusal(*arguments):
    run = fracbound(*arguments)
    assert (run.status, bool(run.out), bool(run.err)) in [(0, True, False), (2, False, True)]


@given(IDS, st.lists(OPTIONS, max_size=4))
def test_any_request_gives_latex_or_a_clear_error(id, options):
    assert_result_or_refusal("latex", id, *options)


@given(st.sampled_from(["prove eq2", "errata", "latex", "latex thm2"]), FLAGS, JUNK)
def test_any_text_gives_a_result_or_a_clear_error(command, flag, text):
    assert_result_or_refusal(*command.split(), flag + text)


@pytest.mark.parametrize(
    "flag", ["", "--structure=", "--structure=iid:", "--solve-for=", "--set=N=", "--rename=N="]
)
def test_a_long_argument_gets_a_short_message(flag):
    run = fracbound("latex", *(["thm4b"] if flag else []), flag + "x9" * 50_000)
    assert run.status == 2 and len(run.err) < 600


def test_the_list_names_what_latex_accepts():
    listed, text = fracbound("latex", "--list", "--json").json, fracbound("latex", "--list").out
    assert [result["id"] for result in listed["results"]] == list(STATEMENTS)
    for entry in listed["structures"]:
        assert (
            theory.structure(entry["structure"].partition(":")[0]).symbolic
            and entry["structure"] in text
        )
    run = fracbound("latex")
    assert run.status == 2 and "--list" in run.err


def test_printing_a_statement_imports_no_numeric_library():
    script = (
        "import sys; from numeric.cli.main import app; "
        "app(['latex', 'thm7b'], standalone_mode=False); "
        "print([name for name in ('sympy', 'numpy', 'polars', 'lark') if name in sys.modules])"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.endswith("\n[]\n")
