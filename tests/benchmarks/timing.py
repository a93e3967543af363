"""Times are given as multiples of importing SymPy, which carries over between machines."""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median

FRACBOUND = str(Path(sys.executable).with_name("fracbound"))


def seconds(command, runs=5):
    def once():
        start = time.perf_counter()
        subprocess.run(command, capture_output=True, check=False)
        return time.perf_counter() - start

    return median(once() for _ in range(runs))


def sympy_import():
    return seconds([sys.executable, "-c", "import sympy"])
