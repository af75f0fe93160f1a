"""The second back end. Set TOMPLUGIN_SMCDEL to a build of smcdel to try the real one too."""

import os
import random
import sys

import pytest
from support import worlds

from tomplugin.errors import LimitError
from tomplugin.logic import Limits, ProgramError, check

SOURCE = "VARS 1,2 LAW Top OBS a:1 VALID? 1 WHERE? 1 TRUE? {1} 1"
ANSWERS = (
    "Is 1 valid on F?\n\x1b[97mFalse\n\n\x1b[mAt which states is 1 true?\n\x1b[97m[1,2]\n"
    "\x1b[m\x1b[97m[1]\n\x1b[m\nIs 1 true at [1]?\n\x1b[97mTrue\n"
)

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the stand-in is a script")


@pytest.fixture
def program(tmp_path):
    def make(code):
        path = tmp_path / "a program; with $odd name"
        path.write_text(f"#!{sys.executable}\nimport sys, time\nsys.stdin.read()\n{code}\n")
        path.chmod(0o755)
        return path

    return make


def test_its_answers_are_read_and_no_shell_sees_its_path(program):
    report = check(SOURCE, program=program(f"print({ANSWERS!r})"))
    assert [result.value for result in report.results] == [False, [[1], [1, 2]], True]


@pytest.mark.parametrize(
    ("code", "said"), [("sys.exit('out of memory')", "status 1: out of"), ("", "answered 0 of 3")]
)
def test_its_failures_are_reported(program, code, said):
    with pytest.raises(ProgramError, match=said):
        check(SOURCE, program=program(code))


def test_it_is_stopped_at_the_time_limit(program):
    with pytest.raises(LimitError):
        check(SOURCE, program=program("time.sleep(60)"), limits=Limits(seconds=0.2))


def test_a_missing_program_is_named(tmp_path):
    with pytest.raises(ProgramError, match=r"Cannot run .*absent"):
        check(SOURCE, program=tmp_path / "absent")


@pytest.mark.skipif("TOMPLUGIN_SMCDEL" not in os.environ, reason="needs a build of smcdel")
def test_the_real_program_agrees_on_random_formulas():
    chance = random.Random(3)
    for _ in range(100):
        head, _, formula = worlds.random_problem(chance)
        source = f"{head} WHERE? {worlds.text(formula)} VALID? {worlds.text(formula)}"
        theirs = check(source, program=os.environ["TOMPLUGIN_SMCDEL"]).results
        assert [r.value for r in theirs] == [r.value for r in check(source).results], source
