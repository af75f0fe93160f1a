"""Varied stories, each with the beliefs and lines that it must give."""

from pathlib import Path

import pytest

from tomplugin import Tracker

BLOCKS = Path(__file__).with_name("stories.txt").read_text("utf-8").strip().split("\n\n")[1:]


@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: " ".join(block.split()[:6]))
def test_story(block):
    text, *expectations = block.splitlines()
    tracker = Tracker()
    tracker.read(text)
    for expectation in expectations:
        chain, subject, expected = (part.strip() for part in expectation.split("|"))
        view = tracker.view(*([] if chain == "-" else chain.split()))
        if subject in ("+", "!"):
            assert (expected in view.text()) == (subject == "+"), expectation
            continue
        attribute, _, value = expected.rpartition("=")
        held = [
            belief.value
            for belief in view.beliefs()
            if belief.subject.lower().endswith(subject)
            and belief.attribute == (attribute or "location")
        ]
        assert (held or ["?"])[0].endswith(value), expectation


@pytest.mark.parametrize(
    ("text", "question", "expected"),
    [
        (
            "The crate had NAILS stencilled on it. It was actually full of corks. Vera came in.",
            "What does Vera think is in the crate?",
            "nails",
        ),
        (
            "Amy thinks the cookies are in the jar. But Bob has since moved them to the tin.",
            "Where will Amy look for the cookies?",
            "jar",
        ),
    ],
)
def test_an_answer_rests_on_a_marking_or_a_stated_thought(text, question, expected):
    tracker = Tracker()
    tracker.read(text)
    assert expected in tracker.ask(question).text


def test_a_stated_thought_reaches_nobody_else():
    tracker = Tracker()
    tracker.read("Amy and Bob are in the hall. Amy thinks the cookies are in the jar.")
    assert "cookies" in tracker.view("Amy").text()
    assert "cookies" not in tracker.view("Bob").text()
