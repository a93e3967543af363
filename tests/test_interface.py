"""The names, flags and JSON keys that the manual shows. Programs rely on each."""

import inspect
import re
import shlex
import subprocess
import sys
from functools import cache
from importlib import resources
from pathlib import Path

import pytest
import typer.main

import numeric
import theory
from numeric.cli.main import app
from tests.support.cli import fracbound

ROOT = Path(__file__).parents[1]
CLINIC = "docs/examples/clinic.csv --label diagnosis --positive malignant"
FLIGHTS = "numeric/data/flights.csv --label late --features delay"
RUNS = {
    "demo": "demo",
    "check": "check docs/examples/three-slips.tex --timeout 300",
    "prove": "prove eq2 --steps",
    "errata": "errata",
    "latex": "latex thm2 --structure iid",
    "latex --list": "latex --list",
    "derive": "derive --structure clusters",
    "cover": "cover --structure pairs:4 --certificate",
    "bound --score": f"bound {CLINIC} --score risk",
    "bound --loss": "bound numeric/data/flights.csv --loss late",
    "bound --weights": f"bound {FLIGHTS} --weights 0.08 --radius 0.08",
    "bound --fit": f"bound {CLINIC} --features risk --fit",
    "complexity": "complexity docs/examples/clinic.csv --features risk --radius 1",
    "simulate": "simulate --structure pairs:6 --risk 0.2",
}


def keys(value, path=""):
    if isinstance(value, list):
        return {key for entry in value for key in keys(entry, path)} or {path}
    if not isinstance(value, dict) or path.endswith(
        (".values", ".dual")
    ):  # Those are keyed by the user's names.
        return {path}
    return {key for name, inner in value.items() for key in keys(inner, f"{path}.{name}")} or {path}


def described(name, thing):
    if not inspect.isclass(thing):
        parameters = inspect.signature(thing).parameters.values()
        return [f"{name} takes {'*' * (p.kind is p.KEYWORD_ONLY)}{p.name}" for p in parameters]
    own = {
        *getattr(thing, "__dataclass_fields__", ()),
        *([] if issubclass(thing, Exception) else dir(thing)),
    }
    return [
        name,
        *(f"{name}.{attribute}" for attribute in sorted(own) if not attribute.startswith("_")),
    ]


def interface():
    for package in (theory, numeric):
        for name in package.__all__:
            yield from described(f"{package.__name__}.{name}", getattr(package, name))
    yield from described("theory.chain()", type(theory.chain("0 < 1")))
    yield from described("theory.check()", type(theory.check("0 < 1", timeout=300)))
    yield from described("theory.theorem()", type(theory.theorem("eq2")))
    for name, command in typer.main.get_command(app).commands.items():
        yield from (
            f"fracbound {name} {flag}"
            for option in command.params
            for flag in option.opts
            if flag[0] == "-"
        )
    for name, command in RUNS.items():
        yield from (
            f"fracbound {name} gives {key}"
            for key in sorted(keys(fracbound(*shlex.split(command), "--json").json))
        )


@cache
def words_of_the_manual():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    text = "\n".join(page.read_text("utf-8") for page in pages)
    code = re.findall(r"```.*?```|`[^`]*`", text, re.S)
    return set(re.findall(r"--[\w-]+|\w+", " ".join(code)))


def is_shown(line):
    return re.findall(r"--[\w-]+|\w+", line)[-1] in words_of_the_manual()


def test_the_interface_is_the_pinned_one(monkeypatch):
    monkeypatch.chdir(ROOT)
    assert (
        list(filter(is_shown, interface()))
        == (ROOT / "tests" / "interface.txt").read_text("utf-8").splitlines()
    )


@pytest.mark.parametrize("package", ["theory", "numeric"])
def test_the_packages_are_typed(package):
    assert resources.files(package).joinpath("py.typed").is_file()


@pytest.mark.parametrize(
    ("arguments", "needed"),
    [
        (["--help"], []),
        (["check", "--quick", "docs/examples/three-slips.tex"], ["lark"]),
        (["check", "--claim", "0 < 1"], ["flint", "lark", "z3"]),
    ],
)
def test_a_command_imports_only_what_it_needs(arguments, needed):
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-c",
        "from numeric.cli.main import main; main()",
        *arguments,
    ]
    run = subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", check=True, cwd=ROOT
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert sorted(imported & {"flint", "lark", "numpy", "polars", "scipy", "sympy", "z3"}) == needed
