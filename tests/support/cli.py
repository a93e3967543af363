"""Runs the `fracbound` program in this process."""

import contextlib
import io
import json
import sys
from typing import NamedTuple
from unittest import mock

from numeric.cli.main import main


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def fracbound(*arguments):
    out, err, status = io.StringIO(), io.StringIO(), 0
    with (
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        mock.patch.object(sys, "argv", ["fracbound", *map(str, arguments)]),
    ):
        try:
            main()
        except SystemExit as stop:
            status = stop.code or 0
    return Run(status, out.getvalue(), err.getvalue())
