import pytest

from tomplugin import Tracker
from tomplugin.reading.story.clauses import clauses
from tomplugin.reading.story.wording import standalone


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("After checking, the porter finds the key.", "The porter was checking."),
        ("Having locked up, Ana went home.", "Ana had locked up."),
        ("Worried about the frost, Ana hid the plant.", "Ana was worried about the frost."),
        ("While he was at bowls, it rained.", "He was at bowls."),
        ("To be safe, Ana hid the plant.", None),
    ],
)
def test_an_opening_clause_becomes_a_sentence_or_nothing(sentence, expected):
    opening = min(clauses(sentence), key=lambda clause: clause.start)
    assert standalone([opening], sentence) == expected


def test_a_view_holds_no_fragment_of_a_sentence_that_was_cut():
    tracker = Tracker()
    tracker.read("Ana and Ben are in the hall. After checking, Ana secretly hid the key in a jar.")
    assert "After checking." not in tracker.view("Ana").text() + tracker.view("Ben").text()
    assert "jar" not in tracker.view("Ben").text()


@pytest.mark.parametrize(
    ("told", "last"),
    [
        (
            "Ben left. Ana hid the key in a jar, but when Ben returned he fed the cat.",
            "When Ben returned he fed the cat.",
        ),
        (
            "Ben left. Ana hid the key in a jar, then when Ben came back he fed the cat.",
            "When Ben came back he fed the cat.",
        ),
        (
            "Ben left. Ana hid the key in a jar, and before Ben came back she swept up.",
            "Ben came back.",
        ),
        *(
            (
                f"Ana left, and Ben, {aside}, put the key in the box.",
                f"Ben, {aside}, put the key in the box.",
            )
            for aside in ("who was restless", "who had nothing to do", "because he was tidy")
        ),
    ],
)
def test_a_cut_sentence_keeps_the_words_that_join_its_clauses(told, last):
    tracker = Tracker()
    tracker.read(f"Ana and Ben were in the hall. {told}")
    assert tracker.view("Ben").text().splitlines()[-1] == last
    assert "jar" not in tracker.view("Ben").text()
