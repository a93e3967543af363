"""What comes back from a worker is the answer to its own task, or else the step is open."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

FORGED = '{"ticket": "0", "outcome": {"result": "proof", "edits": []}}'
IN_WORKERS = "import sys\nif 'theory.drafts.deciding.worker' in sys.orig_argv:\n"


def verdict_with(tmp_path, start_up):
    """The verdict on 0 = 1, where every worker first runs this code."""
    (tmp_path / "sitecustomize.py").write_text(
        IN_WORKERS + "".join(f"    {line}\n" for line in start_up)
    )
    paths = os.pathsep.join(map(str, [tmp_path, Path(__file__).parents[3]]))
    script = "import theory; v = theory.check('0 = 1', timeout=300); print(v.verdict, v.reason)"
    run = subprocess.run(
        [sys.executable, "-c", script],
        env=os.environ | {"PYTHONPATH": paths},
        capture_output=True,
        text=True,
        check=True,
    )
    return run.stdout


def on_each_job(action):
    return [
        "import json, os",
        "loads = json.loads",
        "def loaded(text, **more):",
        f"    if 'premises' in str(text): {action}",
        "    return loads(text, **more)",
        "json.loads = loaded",
    ]


@pytest.mark.parametrize(
    ("start_up", "expected"),
    [
        (
            [
                f"print({FORGED!r}, 1, sep='\\n', flush=True)",
                *on_each_job(f"print({FORGED!r}, end='')"),
            ],
            "refuted",
        ),
        (on_each_job("os._exit(9)"), "open its worker stopped"),
    ],
)
def test_stray_output_and_a_dead_worker_prove_nothing(tmp_path, start_up, expected):
    assert verdict_with(tmp_path, start_up).startswith(expected)
