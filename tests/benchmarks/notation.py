"""The notation rules, ChkTeX and lacheck, on slips that authors corrected and on finished text.

Run as `python -m tests.benchmarks.notation development|held-out CLONES`. The lists, and the layout
of CLONES, are described in corrections/README.md.
"""

import argparse
import csv
import io
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from numeric.cli.main import main as fracbound_main
from theory.files import decoded

LISTS = Path(__file__).parent / "corrections"
KINDS = ["symbol", "bracket", "binder", "mismatch", "false"]

# Not the checker's own reader: what is measured must not choose the lines on which it is scored.
FORMULA = re.compile(
    r"""(?P<formula>
        \\begin\{(?P<name>
            (?:equation|align|alignat|flalign|eqnarray|gather|multline|displaymath|IEEEeqnarray)\*?
        )\} .*? \\end\{(?P=name)\}
      | \$\$ (?:(?!\n\s*\n).)*? \$\$
      | \$ (?:\\.|(?!\n\s*\n)[^$\\])+ \$
      | \\\[ (?:(?!\n\s*\n).)*? \\\]
      | \\\( (?:(?!\n\s*\n).)*? \\\)
    ) | \\.""",
    re.DOTALL | re.VERBOSE,
)
COMMENT = re.compile(r"(\\.)|%.*")


class Version(NamedTuple):
    """A file as it was at one commit."""

    clone: Path
    commit: str
    path: str
    macros: tuple[str, ...]


class Finding(NamedTuple):
    rule: str
    line: int
    end_line: int
    column: int = 1
    message: str = ""


class CheckFailed(Exception):
    """A tool refused a file, or crashed on it."""


def fracbound(file, macros):
    """The findings of `fracbound check --quick` that lie in the file."""
    arguments = ["fracbound", "check", "--quick", "--json", str(file)]
    for path in macros:
        arguments += ["--macros", str(path)]
    printed = io.StringIO()
    complaint = io.StringIO()
    status = 0
    try:
        # In this process, because starting Python for each file would take most of the time.
        with redirect_stdout(printed), redirect_stderr(complaint), patch("sys.argv", arguments):
            fracbound_main()
    except SystemExit as stop:
        status = stop.code
    except Exception as error:
        raise CheckFailed(repr(error)) from error
    if status not in (None, 0, 1):
        raise CheckFailed(" ".join((complaint.getvalue() or printed.getvalue()).split()))
    return [
        Finding(*(finding[key] for key in Finding._fields))
        for finding in json.loads(printed.getvalue())["findings"]
        if Path(finding["file"]).resolve() == file.resolve()
    ]


def peer_output(command, file):
    """What the command prints on the file. Its exit status only says whether it warned."""
    try:
        run = subprocess.run(
            [*command, file.name], cwd=file.parent, capture_output=True, timeout=60
        )
    except subprocess.TimeoutExpired as error:
        raise CheckFailed("no answer in 60 s") from error
    if run.returncode < 0:
        raise CheckFailed(f"ended by signal {-run.returncode}")
    return run.stdout.decode(errors="replace")


def chktex(file, _macros):
    """ChkTeX's warnings with its default settings. A warning's number is its rule."""
    printed = peer_output(["chktex", "-q", "-I0", "-f", "%l %n\n"], file)
    return [
        Finding(f"warning {number}", int(line), int(line))
        for line, number in re.findall(r"^(\d+) (\d+)$", printed, re.MULTILINE)
    ]


def lacheck(file, _macros):
    """lacheck's warnings. A message, less the text that it quotes, is its rule."""
    warning = rf'^"{re.escape(file.name)}", line (\d+): (.*)'
    return [
        Finding(re.sub(r'".*', "…", message), int(line), int(line))
        for line, message in re.findall(warning, peer_output(["lacheck"], file), re.MULTILINE)
        if not message.startswith("Could not open")
    ]


PEERS = [chktex, lacheck]


def clone_of(clones, repository):
    """The git repository of OWNER/NAME in the folder of clones."""
    folder = clones / repository.replace("/", "+")
    for clone in (folder / "repo", folder):
        if (clone / "HEAD").is_file() or (clone / ".git").exists():
            return clone
    sys.exit(f"{repository} is missing: clone it into {folder}")


def version_of(row, clones, suffix=""):
    macros = tuple(path for path in row["macros"].split(",") if path)
    return Version(clone_of(clones, row["repository"]), row["commit"] + suffix, row["path"], macros)


@cache
def content(clone, commit, path):
    """The file's bytes at the commit, or None if it is not there."""
    run = subprocess.run(["git", "-C", clone, "show", f"{commit}:{path}"], capture_output=True)
    return None if run.returncode else run.stdout


def text_of(version):
    stored = content(version.clone, version.commit, version.path)
    if stored is None:
        sys.exit(f"{version.clone} has no {version.path} at {version.commit}")
    return decoded(stored, version.path)


def export(version, folder):
    """The paths of the file and of its macro files, once written into the folder."""
    written = []
    for path in (version.path, *version.macros):
        # The correcting commit may have added or removed a macro file.
        if (stored := content(version.clone, version.commit, path)) is not None:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(stored)
            written.append(folder / path)
    return written


@cache
def findings_of(tool, version):
    """The tool's findings, or None if it failed, which is said on standard error."""
    with tempfile.TemporaryDirectory() as scratch:
        file, *macros = export(version, Path(scratch))
        try:
            return tool(file, macros)
        except CheckFailed as error:
            print(
                f"{tool.__name__} failed on {version.path} at {version.commit}: {error}",
                file=sys.stderr,
            )
            return None


def formula_lines(text, line):
    """The first and last line of the formulas that touch the line; the line itself if none does."""
    text = COMMENT.sub(r"\1", text)
    touched = [line]
    first = 1
    counted = 0
    for match in FORMULA.finditer(text):
        first += text.count("\n", counted, match.start())
        counted = match.start()
        last = first + match[0].count("\n")
        if match["formula"] and first <= line <= last:
            touched += [first, last]
    return min(touched), max(touched)


def rules_at(tool, version, line):
    """The rules with a finding in the formula at the line, or None if the tool failed."""
    first, last = formula_lines(text_of(version), line)
    findings = findings_of(tool, version)
    if findings is None:
        return None
    return {found.rule for found in findings if found.line <= last and first <= found.end_line}


def rules_that_find(tool, slip, clones):
    """The rules that the correction silences, or None if the tool failed on either version."""
    before = rules_at(tool, version_of(slip, clones, "^"), int(slip["line"]))
    after = rules_at(tool, version_of(slip, clones), int(slip["line_after"]))
    if before is None or after is None:
        return None
    return before - after


def is_counted(tool, rule, options):
    return tool in PEERS or not options.rule or rule in options.rule


def share(part, whole):
    return f"{part} of {whole} ({part / whole:.1%})"


def report_recall(tool, slips, options):
    by_kind = Counter()
    by_rule = Counter()
    failures = 0
    print(f"\n{tool.__name__} on corrected slips")
    for slip in slips:
        silenced = rules_that_find(tool, slip, options.clones)
        failures += silenced is None
        rules = sorted(rule for rule in silenced or () if is_counted(tool, rule, options))
        by_kind[slip["kind"]] += bool(rules)
        by_rule.update(rules)
        if options.each:
            place = f"{slip['repository']} {slip['commit'][:10]} {slip['path']}:{slip['line']}"
            print(f"  {place} {slip['kind']}: {', '.join(rules) or 'missed'}")
    print(f"  found: {share(by_kind.total(), len(slips))}")
    print(f"  missed because the tool failed: {failures}")
    kinds = Counter(slip["kind"] for slip in slips)
    for kind in sorted(kinds, key=KINDS.index):
        print(f"  kind {kind}: {share(by_kind[kind], kinds[kind])}")
    for rule, count in by_rule.most_common():
        print(f"  rule {rule}: {share(count, len(slips))}")


def print_finding(row, finding, lines):
    place = f"{row['repository']} {row['path']}:{finding.line}:{finding.column}"
    print(f"  {finding.rule} {place}: {finding.message}")
    for line in lines[finding.line - 1 : finding.end_line]:
        print(f"      | {line.strip()}")


def report_finished(tool, rows, options):
    by_rule = Counter()
    length = 0
    failures = 0
    print(f"\n{tool.__name__} on finished text")
    for row in rows:
        version = version_of(row, options.clones)
        lines = text_of(version).removesuffix("\n").split("\n")
        findings = findings_of(tool, version)
        if findings is None:
            # Lines that were never checked must not pass for silence.
            failures += 1
            continue
        length += len(lines)
        for finding in findings:
            if is_counted(tool, finding.rule, options):
                by_rule[finding.rule] += 1
                if tool not in PEERS:
                    print_finding(row, finding, lines)
    print(f"  checked: {length:,} lines in {len(rows) - failures} files; failed on {failures} more")
    if length:
        print(f"  findings: {rate(by_rule.total(), length)}")
    if tool not in PEERS:
        for rule, count in by_rule.most_common():
            print(f"  rule {rule}: {rate(count, length)}")


def rate(count, lines):
    return f"{count:,} ({1000 * count / lines:.2f} per 1,000 lines)"


def listed(name, options):
    """The rows of one list, of the chosen owners."""
    path = options.lists / f"{name}.tsv"
    if not path.is_file():
        sys.exit(f"{path} is missing")
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))
    if options.owner:
        return [row for row in rows if row["repository"].split("/")[0] in options.owner]
    return rows


def parsed(arguments):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", choices=["development", "held-out"])
    parser.add_argument("clones", type=Path, help="holds each repository as OWNER+NAME")
    parser.add_argument("--rule", action="append", help="count only this rule; may be repeated")
    parser.add_argument("--owner", action="append", help="take only this owner; may be repeated")
    parser.add_argument("--only", choices=["slips", "finished"], help="run one half")
    parser.add_argument("--each", action="store_true", help="say of each slip what found it")
    parser.add_argument("--lists", type=Path, default=LISTS, help="another folder of lists")
    peers = parser.add_mutually_exclusive_group()
    peers.add_argument("--no-peers", action="store_true", help="skip ChkTeX and lacheck")
    peers.add_argument("--only-peers", action="store_true", help="skip fracbound")
    return parser.parse_args(arguments)


def chosen_tools(options):
    if options.no_peers:
        return [fracbound]
    for peer in PEERS:
        if not shutil.which(peer.__name__):
            sys.exit(f"{peer.__name__} is not installed: install it, or pass --no-peers")
    return PEERS if options.only_peers else [fracbound, *PEERS]


def main(arguments=None):
    options = parsed(arguments)
    slips = [] if options.only == "finished" else listed(options.corpus, options)
    finished = [] if options.only == "slips" else listed(f"{options.corpus}-finished", options)
    if not slips and not finished:
        sys.exit(f"the {options.corpus} lists hold nothing of the chosen owners")
    for tool in chosen_tools(options):
        if slips:
            report_recall(tool, slips, options)
        if finished:
            report_finished(tool, finished, options)


if __name__ == "__main__":
    main()
