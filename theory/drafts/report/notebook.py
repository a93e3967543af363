"""What `theory.check_file` returns."""

from collections.abc import Iterable
from html import escape
from os import PathLike
from pathlib import Path
from typing import Any

from theory.drafts.paths import check_paths
from theory.drafts.report.terminal import finding_lines, totals
from theory.drafts.results import Checked, Options
from theory.drafts.settings import Settings
from theory.printing.inert import inert


class Report:
    """Its attributes are the keys of `fracbound check --json`."""

    def __init__(self, checked: Checked) -> None:
        self._checked = checked
        self.findings = checked.findings
        self.steps = checked.steps
        self.summary = checked.summary
        self.inline_relations = checked.inline_relations
        self.warnings = checked.warnings

    def as_dict(self) -> dict[str, Any]:
        """What `fracbound check --json` prints."""
        return self._checked.as_dict()

    def __repr__(self) -> str:
        lines = [line for finding in self.findings for line in finding_lines(finding)]
        lines += [f"{span}: warning: {message}" for span, message in self._checked.notices]
        return inert("\n".join([*lines, totals(self._checked)]))

    def _repr_html_(self) -> str:
        from theory.drafts.report.page import page

        # In a frame, the page's styles and the notebook's leave each other alone.
        content = escape(page(self._checked, is_framed=True))
        style = "width: 100%; height: 36rem; border: 0; resize: vertical"
        return f'<iframe title="fracbound" sandbox style="{style}" srcdoc="{content}"></iframe>'


def report_on(
    path: str | PathLike[str],
    macros: Iterable[Any] | Any,
    assume: Iterable[str] | str,
    ignore: Iterable[str] | str,
    timeout: float | None,
    options: Options,
) -> Report:
    given = Settings(
        macros=tuple(map(Path, _several(macros))),
        assume=_several(assume),
        ignore=_several(ignore),
        timeout=timeout,
    )
    return Report(check_paths([Path(path)], given, options))


def _several(given: Any) -> tuple[Any, ...]:
    return tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
