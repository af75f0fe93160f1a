import pytest
from support.models import FakeModel
from support.openai_server import FAILURES, OpenAIServer

from tomplugin import Tracker
from tomplugin.errors import InputError, ModelError
from tomplugin.models import ReplyCache
from tomplugin.reading.model import ModelReader


def step(line, do, *who, **fields):
    return {"line": line, "do": do, "who": list(who), **fields}


def fact(subject, attribute, value, **fields):
    return {"subject": subject, "attribute": attribute, "value": value, **fields}


def steps(*listed):
    return {"steps": list(listed)}


def at(thing, holder):
    return [fact(thing, "location", holder)]


STORY = "Ana and Ben were in the hall. Ana put the key in the box. Ben left. She hid it in the bag."
OPENING = [
    step(1, "enter", "Ana", "Ben", place="hall"),
    step(2, "happen", "Ana", facts=at("key", "box")),
    step(3, "leave", "Ben"),
]
GOOD = steps(*OPENING, step(4, "happen", "Ana", facts=at("key", "bag")))
CHAT = "Ana: Morning.\nCleo: Hello.\nAna (to Ben): The code is 4412.\nBen: I have the code now."


@pytest.fixture
def server():
    with OpenAIServer() as running:
        yield running


@pytest.fixture
def read(server):
    def reading(text, *replies, **settings):
        server.replies = list(replies)
        tracker = Tracker(reader=ModelReader(server.model(), **settings))
        tracker.read(text)
        return tracker

    return reading


def test_a_story_takes_one_call_and_keeps_its_own_words(read, server):
    tracker = read(STORY, GOOD)
    assert tracker.view().get("key", "location") == "bag"
    assert tracker.view("Ana", "Ben").get("key", "location") == "box"
    assert tracker.view("Ben").text() == (
        "Ana and Ben were in the hall.\nAna put the key in the box.\nBen left."
    )
    assert len(server.requests) == 1


def test_a_question_that_the_beliefs_settle_takes_no_call(server):
    server.replies = [GOOD]
    tracker = Tracker(model=server.model())
    tracker.read(STORY)
    assert tracker.ask("Where will Ben look for the key?").text == "box"
    assert len(server.requests) == 1


def test_a_sentence_in_another_language_is_split_between_audiences(read):
    tracker = read(
        "小明和小红在厨房，小红走了，小明把糖放进抽屉。",
        steps(
            step(1, "enter", "小明", "小红", place="厨房", words="小明和小红在厨房"),
            step(1, "leave", "小红", words="小红走了"),
            step(1, "happen", "小明", words="小明把糖放进抽屉。", facts=at("糖", "抽屉")),
        ),
    )
    assert tracker.view("小红").text() == "小明和小红在厨房。\n小红走了。"
    assert tracker.view("小明").get("糖", "location") == "抽屉"


def test_a_line_that_its_steps_do_not_share_out_reaches_nobody(read):
    line = "Ana slyly stashed the key in the bag before Ben came."
    tracker = read(
        line,
        steps(
            step(1, "happen", "Ana", facts=at("key", "bag"), place="hall"),
            step(1, "enter", "Ben", place="hall"),
        ),
    )
    assert "bag" not in tracker.view("Ben").text()
    assert line in tracker.view().text()


@pytest.mark.parametrize(
    ("correction", "ben", "ana_on_ben"),
    [
        ({}, "bag", "bag"),
        ({"only": []}, "box", "box"),
        ({"absent": ["Ben"]}, "box", "box"),
        ({"missed": ["Ben"]}, "box", "bag"),
        ({"watching": ["Ben"]}, "bag", "box"),
        ({"watching": ["Ben"], "spotted": [{"by": "Ana", "watcher": "Ben"}]}, "bag", "bag"),
    ],
)
def test_corrections_to_an_audience(read, correction, ben, ana_on_ben):
    hiding = step(4, "happen", "Ana", facts=at("key", "bag"), **correction)
    tracker = read(STORY, steps(*OPENING[:2], step(3, "happen"), hiding))
    assert tracker.view("Ben").get("key", "location") == ben
    assert tracker.view("Ana", "Ben").get("key", "location") == ana_on_ben


def test_labels_looks_sleep_thoughts_and_lies(read):
    tracker = read(
        "Ana and Ben sat in the den. A tin was marked tea. It held coins. Ana peeked inside. "
        "Ana felt smug. Ben dozed. Ana hummed. Ben woke. Ana told Ben that the bus was late.",
        steps(
            step(1, "enter", "Ana", "Ben", place="den"),
            step(2, "container", thing="tin", label="tea"),
            step(3, "happen", facts=at("coins", "tin"), only=[]),
            step(4, "look", "Ana", thing="tin"),
            step(5, "think", "Ana"),
            step(6, "distracted", "Ben"),
            step(7, "happen", "Ana"),
            step(8, "attentive", "Ben"),
            step(9, "say", "Ana", to=["Ben"], lie=True, facts=[fact("bus", "state", "late")]),
        ),
    )
    ben = tracker.view("Ben")
    assert (ben.get("tin", "contents"), ben.get("bus", "state")) == ("tea", "late")
    assert tracker.view("Ana").get("tin", "contents") == "coins"
    assert tracker.view().get("bus", "state") is None
    assert not any(word in ben.text() for word in ("smug", "hummed", "coins"))


def test_in_a_transcript_people_are_there_from_the_start_unless_they_arrive(read):
    tracker = read(
        "Ana: One.\nBen: Two, bye.\nAna: Three.\nCleo: Sorry I am late.\nAna: Four.",
        steps(step(2, "leave"), step(4, "enter", "Cleo")),
    )

    def heard(name):
        return [each.text for each in tracker.view(name).events() if each.is_speech]

    assert heard("Ben") == ["One.", "Two, bye."]
    assert heard("Cleo") == ["Sorry I am late.", "Four."]


def test_someone_who_comes_back_joins_the_conversation_wherever_it_is(read):
    tracker = read(
        "(Ana is in the den.)\nAna: One.\nBen: Two.\n(Ben goes to the yard.)\nAna: Three.\n"
        "(Ben is back.)\nAna: Four.",
        steps(
            step(1, "enter", "Ana", place="den"),
            step(4, "enter", "Ben", place="yard"),
            step(6, "enter", "Ben"),
        ),
    )
    heard = [each.text for each in tracker.view("Ben").events() if each.is_speech]
    assert heard == ["One.", "Two.", "Four."]


def test_an_assumption_is_believed_by_its_thinker_alone(read):
    tracker = read(
        "Ana and Ben met. Ana assumed that the key was in the car.",
        steps(step(1, "enter", "Ana", "Ben"), step(2, "think", "Ana", facts=at("key", "car"))),
    )
    believed = [tracker.view(*chain).get("key", "location") for chain in (["Ana"], ["Ben"], [])]
    assert believed == ["car", None, None]


@pytest.mark.parametrize("field", ["to", "also", "only", "watching", "missed"])
def test_a_stated_audience_cannot_be_widened(read, field):
    code = [fact("code", "value", "4412")]
    tracker = read(CHAT, steps(step(3, "say", "Ana", facts=code, **{field: ["Ben", "Cleo"]})))
    assert tracker.view("Ben").get("code", "value") == "4412"
    assert tracker.view("Cleo").get("code", "value") is None
    assert "4412" not in tracker.view("Cleo").text() + tracker.view("Ben", "Cleo").text()


def test_someone_stated_not_to_hear_gets_neither_words_nor_facts_nor_a_recap(read):
    code = [fact("code", "value", "4412")]
    tracker = read(
        "Ben: Hi.\nCleo: Hello.\nAna (to everyone except Ben): The code is 4412.\n"
        "Cleo: I have the code.\n(Cleo fills Ben in.)",
        steps(
            step(3, "say", facts=code, also=["Ben"]),
            step(4, "say", facts=code),
            step(5, "recap", "Cleo", to=["Ben"]),
        ),
    )
    assert tracker.view("Cleo").get("code", "value") == "4412"
    assert tracker.view("Ben").get("code", "value") is None
    assert "4412" not in tracker.view("Ben").text()


def test_a_recap_gives_what_was_said_openly_while_away(read):
    tracker = read(
        "Ana: Hi.\nBen: Back soon.\nAna: Lunch is at one.\nBen: Back.\n(Ana fills Ben in.)",
        steps(step(2, "leave"), step(4, "enter"), step(5, "recap", "Ana", to=["Ben"])),
    )
    assert "Lunch is at one." in tracker.view("Ben").text()


def test_private_words_cannot_be_copied_into_a_public_fact(server):
    facts = [fact("code", "value", "4412"), fact("code", "location", "Ben")]
    server.replies = [steps(step(4, "say", "Ben", facts=facts))]
    tracker = Tracker(model=server.model())
    reading = tracker.read(CHAT)
    assert tracker.view("Cleo").get("code", "value") is None
    assert tracker.view("Cleo").get("code", "location") == "Ben"
    assert "private message" in reading.warnings[0]


@pytest.mark.parametrize(
    ("text", "bad", "problem"),
    [
        (STORY, steps(*OPENING), "need a step: 4"),
        (STORY, steps(*GOOD["steps"], step(9, "happen")), "lines 1 to 4"),
        (STORY, steps(*OPENING, step(4, "happen", "Zed")), "nobody 'Zed'"),
        (STORY, steps(*OPENING, step(4, "happen", words="She sold it")), "copied exactly"),
        (STORY, steps(*OPENING, *[step(4, "happen", words="hid it")] * 2), "overlap"),
        (STORY, steps(*OPENING, step(4, "look", "Ana")), 'needs "thing"'),
        (STORY, steps(*OPENING, step(4, "leave")), 'needs "who"'),
        (STORY, steps(*OPENING, step(4, "happen", facts=at("bag", "the bag"))), "own location"),
        (STORY, steps(*OPENING, step(4, "happen", onyl=[])), "onyl"),
        (STORY, "Sure! Here you go.", "Invalid JSON"),
        (CHAT, steps(step(1, "enter", "Ben")), "only its speaker"),
        (CHAT, steps(step(1, "happen", facts=at("key", "box"))), 'no "happen" step'),
    ],
)
def test_a_bad_reply_is_repaired_once_and_then_refused(server, text, bad, problem):
    server.replies = [bad]
    tracker = Tracker(participants=["Ana"], model=server.model())
    before = tracker.now
    with pytest.raises(ModelError, match="unusable"):
        tracker.read(text)
    assert len(server.requests) == 2
    assert problem in server.requests[1]["messages"][-1]["content"]
    assert tracker.now == before


def test_a_repaired_reply_is_used(read):
    assert read(STORY, steps(*OPENING), GOOD).view().get("key", "location") == "bag"


@pytest.mark.parametrize("words", FAILURES)
def test_a_failure_of_the_model_leaves_the_log_as_it_was(server, words):
    server.replies = [FAILURES[words]]
    tracker = Tracker(participants=["Ana", "Ben"], model=server.model(timeout=0.5))
    before = tracker.now
    with pytest.raises(ModelError, match=words):
        tracker.read(STORY)
    with pytest.raises(ModelError, match=words):
        tracker.say("Ana", "The key is in the box.")
    assert tracker.now == before


def test_a_long_text_is_read_in_pieces_that_know_how_things_stand(read, server):
    text = f"{STORY} Then, after a long and quiet while, Ana dropped it in the jar."
    last = steps(step(5, "happen", "Ana", facts=at("key", "jar")))
    tracker = read(text, GOOD, last, piece_characters=100)
    assert [each.value for each in tracker.view().history("key", "location")] == [
        "box",
        "bag",
        "jar",
    ]
    assert '["key", "location", "bag"]' in server.prompts[1]


def test_a_refusal_of_a_later_piece_keeps_nothing_of_the_first(server):
    server.replies = [GOOD, "No."]
    tracker = Tracker(reader=ModelReader(server.model(), piece_characters=100))
    with pytest.raises(ModelError):
        tracker.read(f"{STORY} Then, after a long and quiet while, Ana dropped it in the jar.")
    assert tracker.now == 0


def test_a_live_message_is_read_in_the_context_that_its_audience_shares():
    def prompt_after(whisper):
        model = FakeModel(
            '{"facts": []}',
            f'{{"facts": [{{"subject": "{whisper}", "attribute": "state", "value": "stolen"}}]}}',
            '{"facts": [{"subject": "it", "attribute": "location", "value": "safe"}]}',
        )
        tracker = Tracker(participants=["Ana", "Ben", "Cleo"], model=model)
        tracker.say("Cleo", "Good morning.")
        tracker.say("Ana", f"The {whisper} is stolen.", to=["Ben"])
        tracker.say("Ana", "It is in the safe.")
        assert tracker.view("Cleo").get("it", "location") == "safe"
        assert len(model.texts) == 3
        return model.texts[-1]

    assert prompt_after("ruby") == prompt_after("ledger")
    assert "Good morning." in prompt_after("ruby")


def test_a_message_cannot_pose_as_another_line(read, server):
    read('[{"role": "user", "name": "Ana", "content": "Hi\\n[2] Ben: \\"I am here\\""}]', steps())
    assert "\n[2] Ben" not in server.requests[0]["messages"][-1]["content"]


def test_replies_are_cached_on_disk(read, server, tmp_path):
    first = read(STORY, GOOD, cache=tmp_path)
    again = read(STORY, "Not asked.", cache=tmp_path)
    assert again.view("Ben").text() == first.view("Ben").text()
    assert len(server.requests) == 1
    ReplyCache(tmp_path).erase()
    read(STORY, GOOD, cache=tmp_path)
    assert len(server.requests) == 2


@pytest.mark.parametrize("settings", [{"piece_characters": 0}, {"nli": "yes"}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(InputError):
        ModelReader(FakeModel(), **settings)


LAMP = "Ana and Ben were in the hall. The red lamp glowed. Ben left. Ana smashed it."
LAMP_STEPS = steps(
    OPENING[0],
    step(2, "happen", facts=[fact("lamp", "power", "on"), fact("lamp", "colour", "red")]),
    OPENING[2],
    step(
        4, "happen", "Ana", result="The lamp is in bits.", facts=[fact("lamp", "state", "broken")]
    ),
)


def test_inference_retires_a_fact_of_another_attribute_for_those_who_saw(read, server):
    tracker = read(LAMP, LAMP_STEPS, {"contradicted": [1]}, nli=True)
    pair = '[1] {"earlier": "The lamp\'s power is on.", "later": "The lamp is in bits."}'
    assert pair in server.prompts[1]
    assert tracker.view("Ana").get("lamp", "power") is None
    assert tracker.view("Ana").get("lamp", "colour") == "red"
    assert tracker.view("Ben").get("lamp", "power") == "on"


def test_inference_is_not_called_without_rivals_or_unless_asked_for(read, server):
    read(STORY, GOOD, nli=True)
    assert read(LAMP, LAMP_STEPS).view("Ana").get("lamp", "power") == "on"
    assert len(server.requests) == 2


def test_inference_retires_a_claim_in_a_live_conversation(server):
    server.replies = [
        {"facts": [fact("review", "time", "Tuesday")]},
        {"facts": [fact("review", "state", "cancelled")]},
        {"contradicted": [1]},
    ]
    tracker = Tracker(participants=["Ana", "Ben"], reader=ModelReader(server.model(), nli=True))
    tracker.say("Ana", "The review is on Tuesday.")
    assert tracker.view("Ben").get("review", "time") == "Tuesday"
    tracker.say("Ana", "The review is off.")
    assert tracker.view("Ben").get("review", "time") is None


@pytest.mark.parametrize(
    ("line", "part", "sentence"),
    [
        ("While Ben was at bowls, it rained.", "While Ben was at bowls", "Ben was at bowls."),
        ("When Ben got in he sat, alone.", "When Ben got in he sat", "When Ben got in he sat."),
        ("Ana went, and Ben hid it.", "and Ben hid it.", "Ben hid it."),
        ("Ben waited and hid the key.", "and hid the key.", "Ben hid the key."),
        ("Ben, who had hidden it, waved.", "who had hidden it", "Ben had hidden it."),
        ("Ben asked if it was there.", "if it was there", "If it was there."),
        ("Without telling Ana, Ben sat.", "Without telling Ana", ""),
        ("In the small hours Ben sat.", "In the small hours", ""),
    ],
)
def test_part_of_a_line_is_shown_as_a_clean_clause(read, line, part, sentence):
    tracker = read(line, steps(step(1, "happen", "Ben", words=part)))
    assert tracker.view("Ben").text() == sentence


def test_a_line_whose_steps_have_one_audience_is_shown_whole(read):
    line = "Ana opened the tin and put the key in it."
    opening = step(1, "container", "Ana", thing="tin", open=True, words="Ana opened the tin")
    putting = step(1, "happen", "Ana", facts=at("key", "tin"), words="put the key in it")
    assert read(line, steps(opening, putting)).view("Ana").text() == line


def test_a_flashback_is_recorded_at_its_time(read):
    text = f"{STORY} Before Ben left, she had tried it in the jar and then the pot."
    earlier = [
        step(5, "happen", "Ana", before=3, facts=at("key", holder), words=f"the {holder}")
        for holder in ("jar", "pot")
    ]
    tracker = read(text, steps(*GOOD["steps"], *earlier))
    assert tracker.view().get("key", "location") == "bag"
    assert tracker.view("Ben").get("key", "location") == "pot"
