import pytest
from hypothesis import given
from hypothesis import strategies as st

from tomplugin.errors import LimitError, QuestionError
from tomplugin.reading.questions import read_question
from tomplugin.reading.questions.queries import (
    Contents,
    Detail,
    Knows,
    Moment,
    Not,
    Statement,
    Thinks,
    Topic,
    Where,
    Who,
    peel,
    wording,
)

PEOPLE = {"ana", "ben", "mei lin", "the nurse"}
KEY = Where("the key")


def read(question):
    return read_question(question, lambda name: name.casefold() in PEOPLE)


@pytest.mark.parametrize(
    ("question", "chain", "ask"),
    [
        ("Where is the key?", (), KEY),
        ("where's the key really", (), KEY),
        ("In which room is the key?", (), Where("the key", "place")),
        ("Who has the key?", (), Where("the key", "person")),
        ("Where is Ben going to look for the key first?", ("Ben",), KEY),
        (
            "Where does Mei Lin think the nurse will search for the key?",
            ("Mei Lin", "the nurse"),
            KEY,
        ),
        ("From Ben's point of view, where is the key?", ("Ben",), KEY),
        ("According to the story, where does Ben believe the key is?", ("Ben",), KEY),
        ("When Ben returns, where will he look for the key?", ("Ben",), KEY),
        ("Can you tell me where Ben thinks the key is?", ("Ben",), KEY),
        ("What does Ana expect to find in the tin?", ("Ana",), Contents("the tin")),
        ("How much does Ana think the lamp costs?", ("Ana",), Detail("how much", "the lamp costs")),
        ("Does Ana believe that the lamp is broken?", ("Ana",), Statement("the lamp is broken")),
        ("Does Ana think Ben knows where the key is?", ("Ana",), Knows("Ben", KEY)),
        ("Is Ben unaware of the merger?", (), Not(Knows("Ben", Topic("the merger")))),
        ("Who doesn't know where the key is?", (), Who(Knows("", KEY), negated=True)),
        ("Does Ben know this? It rained.", (), Knows("Ben", Statement("It rained.", granted=True))),
    ],
)
def test_minds_are_peeled_off_the_question_about_the_world(question, chain, ask):
    assert peel(read(question).ask) == (chain, ask)


@pytest.mark.parametrize(
    ("question", "moment"),
    [
        ("Where was the key at the beginning?", Moment("first")),
        ("Where was the key before?", Moment("before")),
        ("Where was the key before Ana took it?", Moment("before", "Ana took it")),
        ("Where was the key when Ben left?", Moment("after", "Ben left")),
        ("Where will Ben look for the key after he returns?", None),
        ("Where will Ben look for the key on Monday?", None),
    ],
)
def test_a_time_is_read_apart_from_the_thing(question, moment):
    query = read(question)
    assert (peel(query.ask)[1], query.moment) == (KEY, moment)


def test_options_may_be_written_into_the_question():
    assert read("Does Ben think the door is open or shut?").options == ("open", "shut")
    assert read("Where is the key? (box / bag)").options == ("box", "bag")


@pytest.mark.parametrize(
    "question",
    [
        "Purple monkey dishwasher",
        "Why did Ben leave?",
        "How does Ana feel?",
        "What does Ana do next?",
        "Why does Ana say this?",
        "Where does Ben think?",
        "Where do Ana and Ben think the key is?",
        "¿Dónde está la llave?",
    ],
)
def test_what_cannot_be_read_is_refused(question):
    with pytest.raises(QuestionError, match="Cannot read"):
        read(question)


def test_depth_and_length_have_limits():
    assert len(peel(read(f"Where does Ana think {'Ben thinks ' * 30}the key is?").ask)[0]) == 31
    with pytest.raises(LimitError):
        read(f"Where does Ana think {'Ben thinks ' * 200}the key is?")
    with pytest.raises(LimitError):
        read("Where is " + "x" * 20_000)


def test_a_query_is_worded_as_a_question_about_the_world():
    assert wording(Thinks("Ben", KEY)) == "Where is the key now?"
    assert wording(KEY, Moment("first")) == "Where was the key at the beginning?"
    assert wording(Detail("what", "the code is")) == "What is the code?"


WORDS = (
    "where what who does is will Ana Ben think know about that the key in before look for or ? ,"
)


@given(st.lists(st.sampled_from(WORDS.split()), max_size=12))
def test_any_run_of_words_is_read_or_refused(words):
    try:
        query = read(" ".join(words))
    except QuestionError:
        return
    assert wording(query.ask).endswith("?")
