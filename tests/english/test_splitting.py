import pytest

from tomplugin.english.lexicon import bare_name, lemma
from tomplugin.english.splitting import LONGEST_SENTENCE, sentences, split_passage
from tomplugin.english.terms import content_words


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Lee left at 5 p.m. on Monday.", "Ana stayed."],
        ['"Wait! Come back," said Ana.', "Ben left."],
        ["It cost $4.50.", "Was that all?", "Yes!"],
        ["Ana's dog isn't here.", "'It ran off,' she said."],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_wrapped_line_runs_on_and_a_line_with_no_stop_does_not():
    assert sentences("Ana put the key\nin the box.") == ["Ana put the key in the box."]
    assert sentences("Ana likes tea\nBen left") == ["Ana likes tea", "Ben left"]


def test_an_endless_line_is_cut_without_losing_a_word():
    pieces = sentences("word " * 5_000)
    assert max(map(len, pieces)) <= LONGEST_SENTENCE
    assert sum(len(piece.split()) for piece in pieces) == 5_000


def test_nothing_has_no_sentences():
    assert sentences(" \n\n ") == []


def test_words():
    assert [lemma(word) for word in ("hid", "Boxes", "moving")] == ["hide", "box", "move"]
    assert content_words("She hasn't hidden the keys") == ["hide", "key"]
    assert bare_name("in her desk drawer.") == "desk drawer"


def test_a_lone_capital_is_an_initial_unless_the_caller_says_that_it_is_a_name():
    text = "Ana sees Agent B. Kennedy does not."
    assert list(split_passage(text)) == [text]
    assert list(split_passage(text, initials=False)) == ["Ana sees Agent B.", "Kennedy does not."]
