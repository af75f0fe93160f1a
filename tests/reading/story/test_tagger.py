import pytest

from tomplugin import Tracker
from tomplugin.reading.story import tagger
from training.stories import corpus

RAIN = (
    " Outside, the drizzle kept on over the slates and the deserted lanes and the long dull line"
    " of the sea wall, as it had for most of that month, with no sign at all of ever letting up."
)


def test_a_tag_points_at_its_words():
    text = "Noor slid the ticket under the clock and dashed off to the station."
    likely = {tag.kind: tag for tag in tagger.tags(text) if tag.chance > 0.5}
    assert set(likely) == {"put", "go"}
    put = likely["put"]
    assert (put.who, put.what, put.where) == tuple(
        (text.index(word),) for word in ("Noor", "ticket", "clock")
    )


@pytest.mark.parametrize("text", ["", "…", "\ud800 🙂", "word " * 500, "小明走了。"])
def test_any_text_can_be_tagged(text):
    assert all(0 <= tag.at < len(text) for tag in tagger.tags(text))


def test_plain_sentences_need_no_tagger(monkeypatch):
    monkeypatch.delattr(tagger, "tags")
    tracker = Tracker()
    tracker.read("Ana and Ben are in the hall. Ben left the hall. Ana put the key in the box.")
    assert tracker.view("Ana").get("key", "location") == "box"


@pytest.mark.parametrize("going", ["went to the small office", "wandered off to the small office"])
@pytest.mark.parametrize("weather", [0, 1, 6])
def test_the_length_of_sentences_moves_nobody(going, weather):
    tracker = Tracker()
    tracker.read(
        f"Ana and Ben were in the office. Ana put the key in the box. Ben {going}. "
        f"Ana moved the key to the drawer.{RAIN * weather}"
    )
    assert tracker.view("Ben").get("key", "location") == "box"


@pytest.mark.parametrize(
    ("more", "believed"),
    [
        ("", "cocoa"),
        ("The jar is made of clear glass.", "lentils"),
        ("Noor's friend told her that the jar has lentils in it.", "lentils"),
        ("Noor cannot read.", "unknown"),
    ],
)
def test_what_a_labelled_container_is_taken_to_hold(more, believed):
    tracker = Tracker()
    tracker.read(
        'On the shelf stands a jar. It is full of lentils. The label says "cocoa". '
        f"Noor walks in. {more}"
    )
    assert tracker.ask("What does Noor think is in the jar?").text == believed


@pytest.mark.parametrize(
    "question",
    [
        "Where does Ana expect Ben to look?",
        "Where does Ana think Ben will look?",
        "Where does Ana expect him to look?",
        "Where does Ana think Ben believes it is?",
    ],
)
def test_a_question_may_leave_out_the_thing_that_the_story_is_about(question):
    tracker = Tracker()
    tracker.read(
        "Ana and Ben were in the hall. Ben put the ruby in the box and left. "
        "Ana slid the stone into her bag."
    )
    assert tracker.ask(question).text == "box"
    assert tracker.ask("Where is the ruby?").text == "bag"


def test_every_label_names_words_of_its_sentence():
    kinds = {label.kind for sentence in corpus.written() for label in sentence.labels}
    assert kinds == set(tagger.KINDS)
