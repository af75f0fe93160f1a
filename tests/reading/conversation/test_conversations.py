"""Whole conversations: each line reaches those who were there for it, and nobody else."""

import re
from pathlib import Path

import pytest

from tomplugin.tracker import Tracker

CASES = dict(
    case.strip().split("\n", 1)
    for case in Path(__file__).with_name("conversations.txt").read_text("utf-8").split("\n== ")[1:]
)


@pytest.mark.parametrize("title", CASES)
def test_each_line_reaches_those_who_were_there(title):
    lines = [line.partition(" ~")[::2] for line in CASES[title].splitlines()]
    tracker = Tracker()
    tracker.read("\n".join(line for line, _ in lines))
    people = tracker.view().people()
    expected = [missed for line, missed in lines if re.search(r"(?<!Attendees): ", line)]
    turns = [percept for percept in tracker.view().events() if percept.is_speech]
    missed = [",".join(sorted(set(people) - turn.audience.perceivers)) for turn in turns]
    assert [(turn.text, names) for turn, names in zip(turns, missed, strict=True)] == [
        (turn.text, names) for turn, names in zip(turns, expected, strict=True)
    ]


def test_a_short_conversation_in_another_language_gets_a_warning():
    reading = Tracker().read("Ana: Hola a todos.\nBen: Me tengo que ir.\nAna: El código es 4412.")
    assert "English" in reading.warnings[0]
