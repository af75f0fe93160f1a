"""The checker's conformance, and its speed beside the smcdel program, parsing included.

    python -m benchmarks.checker CASES_FOLDER MINDGAMES.jsonl [--smcdel PROGRAM]

The folder holds conformance.jsonl, expected.json and the files that the latter names. Each time is
the best of a few runs. The program is started once for each problem, as ToM-LM starts it.
"""

import argparse
import json
import os
import resource
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from tomplugin.errors import InputError
from tomplugin.evaluation.formalisation.puzzles import load_puzzles
from tomplugin.logic import check

SAMPLE = 100


class Timing(NamedTuple):
    """Seconds for each problem."""

    wall: float
    cpu: float


def agrees(source: str, expected: list[dict[str, Any]] | None) -> bool:
    """Whether the answers are those `expected`, where `None` is a refusal."""
    try:
        answers = [(result.query, result.value) for result in check(source).results]
    except InputError:
        return expected is None
    return expected is not None and answers == [
        (each["query"], sorted(map(sorted, each["states"])) if "states" in each else each["value"])
        for each in expected
    ]


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(run: Callable[[str], object], sources: list[str], repeats: int) -> Timing:
    timings = []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), cpu_seconds()
        for source in sources:
            run(source)
        timings.append((time.perf_counter() - wall, cpu_seconds() - cpu))
    return Timing(*(min(column) / len(sources) for column in zip(*timings, strict=True)))


def run_program(program: str, seconds: float, source: str) -> None:
    subprocess.run(
        [program, "-"],
        input=source.encode(),
        stdout=subprocess.DEVNULL,
        env={**os.environ, "LC_ALL": "C.UTF-8"},
        timeout=seconds,
        check=True,
    )


def compared(sources: list[str], options: argparse.Namespace) -> str:
    ours = timed(check, sources, options.repeats)
    line = f"{ours.wall * 1e3:9.2f} ms (CPU {ours.cpu * 1e3:7.2f})"
    if not options.smcdel:
        return line
    try:
        run = partial(run_program, options.smcdel, options.timeout)
        theirs = timed(run, sources, options.repeats)
    except subprocess.TimeoutExpired:
        return f"{line}   smcdel over {options.timeout:g} s"
    return (
        f"{line}   smcdel {theirs.wall * 1e3:7.1f} ms (CPU {theirs.cpu * 1e3:6.1f})"
        f"   {theirs.wall / ours.wall:6.1f}x (CPU {theirs.cpu / ours.cpu:.1f}x)"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("mindgames", type=Path)
    parser.add_argument("--smcdel", help="a build of the program to compare with")
    parser.add_argument("--timeout", type=float, default=60, help="for each run of the program")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    lines = (options.cases / "conformance.jsonl").read_bytes().splitlines()
    right = sum(agrees(case["input"], case.get("results")) for case in map(json.loads, lines))
    print(f"conformance: {right} of {len(lines)}")
    formulas = [puzzle.formula for puzzle in load_puzzles(options.mindgames)[:SAMPLE]]
    print(f"{'one MindGames problem':<26}{compared(formulas, options)}", flush=True)
    for name, expected in json.loads((options.cases / "expected.json").read_bytes()).items():
        source = (options.cases / name).read_text(encoding="utf-8")
        verdict = "right" if agrees(source, expected) else "WRONG"
        print(f"{name.split('.')[0]:<20}{verdict} {compared([source], options)}", flush=True)


if __name__ == "__main__":
    main()
