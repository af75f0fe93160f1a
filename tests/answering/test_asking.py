from itertools import permutations

import pytest

from tomplugin import Tracker
from tomplugin.answering import answer
from tomplugin.beliefs.actions import Happen
from tomplugin.errors import InputError, QuestionError, UnknownNameError

pytestmark = pytest.mark.usefixtures("no_download")


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Where is the key?", "vase"),
        ("In which room is the key?", "kitchen"),
        ("In which container is the key?", "vase"),
        ("Where was the key at the beginning?", "box"),
        ("Where was the key before?", "drawer"),
        ("Where was the key before Ana moved the key to the drawer?", "box"),
        ("Where was the key when Cleo left?", "drawer"),
        ("Where will Ben look for the key?", "box"),
        ("Where does cleo think the keys are?", "drawer"),
        ("Where does Ana think Cleo thinks Ben thinks the key is?", "box"),
        ("What does Cleo think is in the drawer?", "key"),
        ("What is in the box?", "nothing"),
        ("Who is in the kitchen?", "Ana"),
        ("Who moved the key?", "Ana"),
        ("Is the key in the kitchen?", "yes"),
        ("Does Ben think the key is in the vase?", "no"),
        ("Does Ben think the key is in the vase or the box?", "the box"),
        ("Does Ana know where the key is?", "yes"),
        ("Does Ben know where the key is?", "no"),
        ("Does Ben know that the key is in the box?", "no"),
        ("Does Cleo know that Ben thinks the key is in the box?", "yes"),
        ("Does Cleo know that the key has been moved?", "yes"),
        ("Does Ben know that the key has been moved?", "no"),
        ("Did Ben see Ana move the key?", "no"),
        ("Who knows where the key is?", "Ana"),
        ("Who does not know where the key is?", "Ben, Cleo"),
        ("Who has a false belief about the key?", "Ben, Cleo"),
        ("What did Cleo miss?", "Ana moved the key to the vase."),
    ],
)
def test_a_story_is_answered_with_evidence_from_its_lines(story, question, expected):
    found = story.ask(question)
    assert found.text == expected
    assert found.evidence
    assert set(found.evidence) <= set(story.view().text().splitlines())


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What time does Ben think the meeting is?", "3pm"),
        ("When does Ana think the meeting is?", "5pm"),
        ("When does Cleo think Ben thinks the meeting is?", "3pm"),
        ("Does Ben know when the meeting is?", "no"),
        ("Does Cleo think the meeting is at 3pm?", "no"),
        ("Does Cleo know that the code is 9999?", "no"),
        ("Who knows the code?", "Ana, Cleo"),
        ("Who knows about the driving test?", "Ana, Cleo"),
        ("When did Ana first say the meeting was?", "3pm"),
    ],
)
def test_a_chat_is_answered_from_what_each_person_heard(chat, question, expected):
    assert chat.ask(question).text == expected


def test_any_attribute_can_be_asked_about():
    tracker = Tracker(participants=["Ana", "Ben"])
    tracker.change("project", "owner", "Dana", by="Ana")
    tracker.leave("Ben")
    tracker.change("project", "owner", "Eli", by="Ana")
    assert tracker.ask("Who is the owner of the project?").text == "Eli"
    assert tracker.ask("Who does Ben think the project's owner is?").text == "Dana"
    assert tracker.ask("Who was the owner of the project at first?").text == "Dana"


def test_a_claim_is_not_given_as_reality(chat):
    found = chat.ask("What is the code?")
    assert (found.text, found.evidence) == ("unknown", ["Ana: The code is 4412."])
    assert "Ana's word" in found.reason


def test_a_lie_is_known_to_those_who_saw_otherwise(story):
    story.say("Ana", "The key is in the box.", to=["Cleo"])
    assert story.ask("Did Ana lie?").text == "yes"
    assert story.ask("Where does Ana think the key is?").text == "vase"
    assert story.ask("Where does Cleo think the key is?").text == "box"


def test_being_told_the_room_leaves_the_container_as_it_was(story):
    story.say("Ana", "The key is in the kitchen.", to=["Cleo"])
    assert story.ask("In which container will Cleo look for the key?").text == "drawer"


def test_unknown_says_why():
    tracker = Tracker(participants=["Ana", "Ben", "Dev"])
    tracker.leave("Ben")
    tracker.say("Ana", "The code is 4412.")
    tracker.say("Ana", "The password is tulip.", to=["Ben"])
    tracker.enter("Cleo")
    reasons = [
        tracker.ask(f"What does {person} think the {thing} is?").reason
        for person, thing in [("Ben", "code"), ("Cleo", "code"), ("Dev", "password")]
    ]
    assert reasons == [
        "Ben left before this was said.",
        "Cleo arrived after this was said.",
        "Dev was not among those who were told this.",
    ]


def test_a_choice_comes_back_verbatim_in_any_order(story):
    for choices in permutations(["In the Box.", "in the drawer", "under the mat"]):
        assert story.ask("Where will Ben look for the key?", choices).text == "In the Box."
    choices = ["Yes, he does.", "No, he does not."]
    assert story.ask("Does Ben know where the key is?", choices).text == choices[1]


def test_the_chain_extends_the_asking_view(story):
    found = answer("Where will Ben look for the key?", story.view("Cleo"))
    assert (found.text, found.chain, found.source) == ("box", ("Cleo", "Ben"), "beliefs")
    assert answer("Where do I think the key is?", story.view("Cleo")).text == "drawer"


@pytest.mark.parametrize(
    "question",
    [
        "Where will Bne look for the key?",
        "Where does Ana think bne thinks the key is?",
        "Where is Bne?",
    ],
)
def test_a_mistyped_person_gets_a_suggestion(story, question):
    with pytest.raises(UnknownNameError, match="Did you mean 'Ben'"):
        story.ask(question)


def test_part_of_a_name_will_do_unless_it_is_shared():
    tracker = Tracker(participants=["Mei Lin", "Mei Chen", "Mr. Voss"])
    tracker.say("Mr. Voss", "The code is 4412.")
    assert tracker.ask("Does Voss know the code?").chain == ("Mr. Voss",)
    assert tracker.ask("Does Meilin know the code?").chain == ("Mei Lin",)
    with pytest.raises(UnknownNameError, match="could be"):
        tracker.ask("Does Mei know the code?")


def test_a_choice_that_only_resembles_the_story_is_not_taken(story):
    choices = ["a brass key ring", "a cake"]
    assert story.ask("What did Ana buy?", choices).text == "unknown"


def test_a_thing_is_never_guessed(story):
    assert "Did you mean 'key'" in story.ask("Where is the kye?").reason
    story.change("red ball", "location", "box", by="Ana")
    story.change("blue ball", "location", "vase", by="Ana")
    found = story.ask("Where is the ball?")
    assert found.text == "unknown"
    assert "could be" in found.reason


@pytest.mark.parametrize("question", ["", None, "Why did Ben go?", "What is the capital of Peru?"])
def test_an_unreadable_question_is_refused(story, question):
    with pytest.raises(QuestionError):
        story.ask(question)


@pytest.mark.parametrize("choices", ["box", ["box", ""], [1, 2], 7])
def test_bad_choices_are_refused(story, choices):
    with pytest.raises(InputError, match="Choices"):
        story.ask("Where is the key?", choices)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Somehow the key wound up inside a dusty leather bag.", "leather bag"),
        ("Ana wants the key to be in the bag.", "vase"),
        ("The key is certainly not in the bag.", "vase"),
    ],
)
def test_a_sentence_that_gave_no_fact_can_still_place_a_thing(story, sentence, expected):
    story.record([Happen(text=sentence, by="Ana")])
    assert story.ask("Where is the key?").text == expected
    assert story.ask("Where will Ben look for the key?").text == "box"
