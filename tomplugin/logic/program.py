"""The second back end: a build of the SMCDEL program that the user supplies."""

import os
import re
import subprocess
from pathlib import Path

from tomplugin.errors import LimitError
from tomplugin.limits import enforce
from tomplugin.logic.errors import ProgramError
from tomplugin.logic.limits import Limits
from tomplugin.logic.queries import Problem, QueryKind, Result, State
from tomplugin.logic.writer import write

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_HEADING = re.compile(r"^(?:Is .* (?:valid on|true at) .*|At which states is .*)\?\s*$", re.M)
_STATE = re.compile(r"^\[([0-9,]*)\]\s*$", re.M)
_VERDICT = re.compile(r"^(True|False)\s*$", re.M)


def run_program(program: str | os.PathLike[str], problem: Problem, limits: Limits) -> list[Result]:
    """Have `program` answer the queries. It gives no counterexamples and no word on vacuity."""
    try:
        finished = subprocess.run(
            [Path(program).expanduser().absolute(), "-"],
            input=write(problem, limits),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env={**os.environ, "LC_ALL": "C.UTF-8"},
            timeout=limits.seconds,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise LimitError(f"The check passed its limit of {limits.seconds:g} s.") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise ProgramError(f"Cannot run {program}: {reason}.") from None
    if finished.returncode != 0:
        said = " ".join(_COLOUR.sub("", finished.stderr).split())[:300]
        raise ProgramError(f"{program} ended with status {finished.returncode}: {said}")
    blocks = _HEADING.split(_COLOUR.sub("", finished.stdout))[1:]
    if len(blocks) != len(problem.queries):
        raise ProgramError(f"{program} answered {len(blocks)} of {len(problem.queries)} queries.")
    results = [_result(q.kind, block) for q, block in zip(problem.queries, blocks, strict=True)]
    listed = sum(len(result.value) for result in results if isinstance(result.value, list))
    enforce("states to list", listed, limits.states)
    return results


def _result(kind: QueryKind, block: str) -> Result:
    if kind == "WHERE?":
        found = sorted(sorted(map(int, re.findall("[0-9]+", s))) for s in _STATE.findall(block))
        states: list[State] = [list(state) for state in found]
        return Result(kind, states)
    verdict = _VERDICT.search(block)
    if verdict is None:
        raise ProgramError(f"The program's answer to {kind} is neither True nor False.")
    return Result(kind, verdict[1] == "True")
