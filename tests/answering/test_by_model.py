import json

import pytest
from support.models import FakeModel

from tomplugin import Tracker
from tomplugin.answering import answer, answer_by_model
from tomplugin.beliefs.actions import Container, Happen
from tomplugin.errors import ModelError, UnknownNameError

pytestmark = pytest.mark.usefixtures("no_download")


@pytest.mark.parametrize(
    "question",
    [
        "When does Ben think the meeting is?",
        "What does Ben think the code is?",
        "Who knows the code?",
    ],
)
def test_no_call_is_made_for_what_the_engine_can_answer(chat, question):
    model = FakeModel()
    assert answer(question, chat.view(), model=model) == chat.ask(question)
    assert not model.prompts


def test_an_open_question_is_put_as_one_about_the_world_with_the_chains_lines(chat):
    model = FakeModel("Answer: a letter.")
    found = answer("What does Ben think his solicitor is writing?", chat.view(), model=model)
    assert (found.text, found.chain, found.source) == ("a letter", ("Ben",), "model")
    assert found.evidence == ["Ben: My solicitor is drafting a letter to the landlord."]
    assert "driving test" not in model.texts[0]
    assert "Ben think" not in model.texts[0]


def test_the_filter_keeps_lines_that_name_something_in_the_question(story):
    model = FakeModel("box")
    for filtered in (False, True):
        question = "Where will Ben look for the key?"
        answer_by_model(question, story.view(), None, model, filter_by_question=filtered)
    assert ["entered" in text for text in model.texts] == [True, False]
    assert all("in the box" in text and "Where is the key now?" in text for text in model.texts)


def test_where_beliefs_do_not_decide_the_model_gets_who_perceived_what(story):
    model = FakeModel("(B)")
    found = answer("How does Ben feel?", story.view(), ["proud", "puzzled"], model)
    assert found.text == "puzzled"
    assert "6. Ana moved the key to the vase." in model.texts[0]
    assert "Ben: lines 1-3" in model.texts[0]


def test_no_guess_at_who_perceived_what_is_given_where_nobody_leaves():
    tracker, model = Tracker(), FakeModel("(A)")
    tracker.read('Ana showed her cake to Ben. Ben said, "What a brick." Cleo laughed.')
    answer("How does Ana feel?", tracker.view(), ["hurt", "proud"], model)
    assert "What a brick" in model.texts[0]
    assert "perceived" not in model.texts[0]


def test_a_question_in_another_language_has_its_chain_found_by_the_model(story):
    rewritten = json.dumps({"chain": ["Ben"], "question": "¿Dónde está la llave?"})
    model = FakeModel(rewritten, "en la caja")
    found = answer("¿Dónde buscará Ben la llave?", story.view(), model=model)
    assert (found.text, found.chain) == ("en la caja", ("Ben",))
    assert "drawer" not in model.texts[1]


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("B", "a sad face"),
        ("The answer is (a).", "a big smile"),
        ("答案是B。", "a sad face"),
        ("a sad face", "a sad face"),
        ("Bananas, I think", "unknown"),
    ],
)
def test_a_reply_is_one_of_the_choices_or_unknown(story, reply, expected):
    choices = ["a big smile", "a sad face"]
    assert answer("Why did Ben go?", story.view(), choices, FakeModel(reply)).text == expected


def test_someone_whom_the_reader_took_for_a_thing_is_left_to_the_model(story):
    story.record([Happen(text="Zorblax hovered overhead.", by="Ana")])
    found = answer("What does Zorblax think is going on?", story.view(), model=FakeModel("A game"))
    assert (found.text, found.chain) == ("A game", ())


def test_a_label_seen_on_entering_reaches_the_model():
    tracker, model = Tracker(), FakeModel("tea")
    tracker.enter("Ana", "shed")
    tracker.record([Container(name="tin", by="Ana", label="tea")])
    tracker.change("nail", "location", "tin", by="Ana")
    tracker.enter("Ben", "shed")
    answer_by_model("What does Ben think is in the tin?", tracker.view(), None, model)
    assert "tea" in model.texts[0]
    assert "nail" not in model.texts[0]


def test_choices_that_name_the_person_keep_the_question_as_it_was_put(story):
    model = FakeModel("A")
    choices = ["On his return, Ben tries the box.", "On his return, Ben tries the vase."]
    answer_by_model("Where will Ben look for the key?", story.view(), choices, model)
    assert "Where will Ben look for the key?" in model.texts[0]
    assert "to the vase" not in model.texts[0]


def test_a_description_that_fits_no_name_is_left_to_the_model(story):
    found = answer("Does the young man know about the key?", story.view(), model=FakeModel("yes"))
    assert (found.text, found.source) == ("yes", "model")


def test_a_hedge_is_no_part_of_a_name(story):
    assert answer("Where does Ben possibly think the key is?", story.view()).text == "box"


def test_errors_pass_through(story):
    with pytest.raises(ModelError):
        answer("Why did Ben go?", story.view(), model=FakeModel(RuntimeError("down")))
    with pytest.raises(UnknownNameError):
        answer("Where will Bne look for the key?", story.view(), model=FakeModel())
