"""Run as `python -m tests.benchmarks.prove`."""

from tests.benchmarks.timing import FRACBOUND, seconds, sympy_import

if __name__ == "__main__":
    unit, proving = sympy_import(), seconds([FRACBOUND, "prove"])
    print(
        f"import sympy {unit:.2f} s; fracbound prove {proving:.2f} s; "
        f"ratio {proving / unit:.1f} (target: 20)"
    )
