"""Questions as people put them, and statements that only look like what was said."""

import pytest

from tomplugin import Tracker
from tomplugin.errors import QuestionError, UnknownNameError


@pytest.fixture(scope="module")
def home():
    tracker = Tracker()
    tracker.read(
        "Maya, Tom and Helen were in the kitchen. Maya put the passport in the drawer. "
        "Maya left the kitchen. Helen left the kitchen. Tom moved the passport to the backpack. "
        "He ate the last cookie. Helen entered the kitchen. Helen put three apples in the fridge. "
        "Tom told Helen that the passport was in the safe."
    )
    return tracker


@pytest.fixture(scope="module")
def office():
    tracker = Tracker(participants=["Priya", "Marcus", "Jonas"])
    tracker.say("Priya", "The client demo is on Thursday at 2pm in room 4B.")
    tracker.leave("Marcus")
    tracker.say("Jonas", "The demo is moved to Friday at 10am.")
    tracker.say("Priya", "And Elena will present instead of Jonas.")
    tracker.say("Jonas", "I'm flying to Berlin on Monday.")
    tracker.say("Priya", "We will need to hire a few more testers for the spring release.")
    tracker.say("Priya", "My sister is expecting a baby.")
    tracker.say("Jonas", "My goal for this year is to finish my novel.")
    tracker.say("Priya", "Lunch is at the Thai place.")
    return tracker


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who ate the cookie?", "Tom"),
        ("What did Tom eat?", "the last cookie"),
        ("What did Helen eat?", "unknown"),
        ("How many apples are in the fridge?", "three"),
        ("How many pears are in the fridge?", "unknown"),
        ("Who lied?", "Tom"),
        ("Who lied to Maya?", "unknown"),
        ("Will Maya look for the passport in the drawer?", "yes"),
        ("Will Maya look for the passport in the backpack?", "no"),
        ("Do Maya and Tom know where the passport is?", "no"),
        ("Does Maya or Tom know where the passport is?", "yes"),
        ("Does everyone know where the passport is?", "no"),
        ("Does anyone know where the passport is?", "yes"),
        ("Does Tom know that Tom moved the passport?", "yes"),
        ("Does Tom know that Helen ate the cookie?", "no"),
        ("Did Tom eat the apples?", "unknown"),
        ("Who ate the apples?", "unknown"),
    ],
)
def test_a_story_gives_short_values_and_no_guesses(home, by_meaning, question, expected):
    assert home.ask(question).text == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("When does Marcus think the demo is?", "Thursday at 2pm"),
        ("Where does Marcus think the demo is?", "room 4B"),
        ("Where does Priya think Jonas is flying?", "Berlin"),
        ("Where does Jonas think lunch is?", "Thai place"),
        ("Where does Marcus think lunch is?", "unknown"),
        ("Where is lunch?", "unknown"),
        ("Who does Jonas think will present?", "Elena"),
        ("Who mentioned Berlin?", "Jonas"),
    ],
)
def test_a_chat_gives_short_values(office, by_meaning, question, expected):
    assert office.ask(question).text == expected


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("Jonas is flying to Berlin", "Jonas is flying to Paris"),
        ("lunch is at the Thai place", "lunch is at the Italian place"),
        ("Priya's sister is expecting", "Priya's daughter is expecting"),
        ("they need more testers", "they need seven more testers"),
        ("they need to hire testers", "they do not need to hire developers and testers"),
        ("Jonas's goal is to finish his novel", "Priya's goal is to finish her novel"),
    ],
)
def test_a_look_alike_statement_is_not_known(office, by_meaning, true, false):
    assert office.ask(f"Does Priya know that {true}?").text == "yes"
    assert office.ask(f"Does Priya know that {false}?").text == "no"


def test_expecting_a_baby_is_no_belief(by_meaning):
    chat = Tracker(participants=["Ana", "Ben"])
    chat.say("Ana", "Kate is expecting a baby.")
    chat.enter("Kate")
    assert chat.ask("Does Ben know that Kate is expecting a baby?").text == "yes"


@pytest.mark.parametrize(
    "question",
    [
        "What doesn't Marcus know?",
        "What does Marcus not know?",
        "What happened while Marcus was away?",
    ],
)
def test_what_someone_does_not_know_is_what_they_missed(office, question):
    found = office.ask(question).text
    assert "Friday" in found
    assert "Thursday" not in found


@pytest.mark.parametrize(
    "question",
    [
        "Where is the passport? Where is Maya?",
        "Where doesn't Maya think the passport is?",
        "Does Maya know?",
    ],
)
def test_a_question_that_would_be_misread_is_refused(home, question):
    with pytest.raises(QuestionError):
        home.ask(question)


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        ("Ben thinks about moving it to the pantry.", ["on the shelf", "in the pantry"]),
        ("", ["on the shelf", "in the toy chest"]),
    ],
)
def test_a_thought_or_a_shared_word_moves_nothing(text, choices):
    story = Tracker()
    story.read(f"Ana and Ben are in the hall. Ana puts the toy car on the shelf and leaves. {text}")
    assert story.ask("Where is the car?", choices).text == "on the shelf"


def test_nobody_is_chosen_as_holding_what_lies_in_a_container(home):
    assert home.ask("Who has the apples?", ["Helen", "Tom"]).text == "unknown"


def test_one_persons_thing_is_not_taken_for_anothers(by_meaning):
    chat = Tracker(participants=["Lena", "Mo", "Raj"])
    chat.say("Raj", "My car broke down yesterday.")
    assert chat.ask("Does Lena know that Raj's car broke down?").text == "yes"
    assert chat.ask("Does Lena know that Mo's car broke down?").text == "no"


@pytest.fixture(scope="module")
def news():
    tracker = Tracker(participants=["Ines", "Kwame"])
    tracker.say("Ines", "Also Dara resigned from the audit project.")
    tracker.enter("Theo")
    tracker.say("Theo", "What is Dara doing about the audit project?")
    tracker.say("Theo", "My daughter has chickenpox.")
    tracker.say("Ines", "The offsite is in Porto, on the 14th.")
    return tracker


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("Dara resigned", "yes"),
        ("Ines resigned", "no"),
        ("Dara was fired", "no"),
        ("Theo's daughter has chickenpox", "yes"),
        ("Theo has chickenpox", "no"),
        ("the offsite is on the 14th", "yes"),
        ("the offsite is on the 15th", "no"),
    ],
)
def test_the_doer_and_the_day_must_be_the_same(news, by_meaning, statement, expected):
    assert news.ask(f"Does Kwame know that {statement}?").text == expected


@pytest.mark.parametrize(
    ("said", "question", "expected"),
    [
        ("My son has measles.", "What does Ben think Ana's son has?", "measles"),
        (
            "I'm allergic to nuts and have a cold.",
            "What does Ben think Ana is allergic to?",
            "nuts",
        ),
        (
            "I booked a room at the Hotel Sol.",
            "Which hotel does Ben think Ana booked?",
            "Hotel Sol",
        ),
    ],
)
def test_a_thing_is_taken_out_of_its_sentence(said, question, expected):
    chat = Tracker(participants=["Ana", "Ben"])
    chat.say("Ana", said)
    assert chat.ask(question).text == expected


def test_hearing_a_question_is_not_knowing_its_answer(news, by_meaning):
    pair = "Question: What is Dara doing about the audit project? Answer: She resigned."
    assert news.ask(f"Does Kwame know this information? {pair}").text == "yes"
    assert news.ask(f"Does Theo know this information? {pair}").text == "no"


def test_the_answer_is_not_the_questions_own_subject():
    tracker = Tracker()
    tracker.read("Omar set the thermostat to 20 degrees and went to bed.")
    assert tracker.ask("What does Omar think the thermostat is set to?").text == "20 degrees"


def test_a_mistyped_name_inside_a_topic_is_an_error(home):
    with pytest.raises(UnknownNameError, match="Did you mean 'Helen'"):
        home.ask("What does Tom think about Hellen's belief on the passport?")
