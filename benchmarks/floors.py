"""Fails if a key-free score has fallen below the floor that was reached.

    python -m benchmarks.floors DATA_FOLDER [NAME ...]

Each NAME keeps only the files whose names contain it. The floors are in `floors.toml`.
"""

import argparse
import sys
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path

from tomplugin.errors import TomError
from tomplugin.evaluation.options import RunOptions
from tomplugin.evaluation.run import evaluate
from tomplugin.evaluation.scores import ArmReport

FLOORS = Path(__file__).with_name("floors.toml")
_CEILINGS = ("leaked", "withheld")


def verdicts(report: ArmReport | None, floors: Mapping[str, float]) -> Iterator[tuple[bool, str]]:
    """Yield whether each floor holds, and a line that says so. A missing score fails."""
    shares = report.groups | report.totals if report else {}
    for name, floor in floors.items():
        if name not in shares:
            yield False, f"{name}: not scored"
            continue
        percent = 100 * shares[name].count / shares[name].total
        if name in _CEILINGS:
            yield percent <= floor, f"{name}: {percent:.1f}, at most {floor}"
        else:
            yield percent >= floor, f"{name}: {percent:.1f}, at least {floor}"


def main(arguments: list[str] | None = None) -> int:
    """Print a line for each floor, and return 1 if any fails."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of benchmark files")
    parser.add_argument("names", nargs="*")
    parser.add_argument("--floors", type=Path, default=FLOORS)
    asked = parser.parse_args(arguments)
    table = tomllib.loads(asked.floors.read_text(encoding="utf-8"))
    files = [file for file in table if not asked.names or any(n in file for n in asked.names)]
    if not files:
        parser.error("no file with floors has such a name")
    failures = 0
    for file in files:
        try:
            scored = evaluate([asked.data / file], RunOptions())
            reports = {each.name: each for each in scored if each.arm == "key-free"}
        except TomError as error:
            print(error, file=sys.stderr)
            reports = {}
        for suite, floors in table[file].items():
            for holds, line in verdicts(reports.get(suite), floors):
                print(f"{'ok  ' if holds else 'FAIL'} {suite}, {line}", flush=True)
                failures += not holds
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
