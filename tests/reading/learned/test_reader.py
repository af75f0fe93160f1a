import pytest

from tomplugin import Tracker
from tomplugin.reading.learned import encoder

PEOPLE = ["Ana", "Ben", "Cleo", "Dev", "Zed"]


def chat(*lines):
    tracker = Tracker(participants=PEOPLE)
    for line in lines:
        tracker.say(*line.split(": ", 1))
    return tracker


def believed(tracker, *chain):
    beliefs = tracker.view(*chain or ["Zed"]).beliefs()
    return {f"{b.subject} / {b.attribute} / {b.value}" for b in beliefs if b.value != "here"}


@pytest.mark.parametrize(
    ("lines", "beliefs"),
    [
        (["Ana: Pro is $49/mo"], {"Pro / price / $49/mo"}),
        (["Ben: I'll take the pricing page"], {"pricing page / owner / Ben"}),
        (["Ana: retro is monday", "Ana: sorry, meant Tuesday"], {"retro / time / Tuesday"}),
        (["Ana: is the demo still friday?", "Ben: yep"], {"demo / time / friday"}),
        (["Ana: stuck at the airport, sorry all"], {"Ana / location / airport"}),
        (["Ana: Dev is sus"], {"Dev / role / evil"}),
        (["Ana: I trust Ben"], {"Ben / role / good"}),
        (["Ana: i think Ben and Dev are both evil"], {"Ben / role / evil", "Dev / role / evil"}),
        (["Ana: could we do lisbon for the offsite maybe?", "Ben: lol"], set()),
        (
            ["Ana: i'll do the slides", "Ana: actually Ben can you take them?", "Ben: sure"],
            {"slides / owner / Ben"},
        ),
        (
            [
                "Ana: wifi password is maple-77",
                "Ben: team lunch is on friday",
                "Ana: wifi pw changed again, it's now birch-42",
            ],
            {"wifi password / value / birch-42", "team lunch / time / friday"},
        ),
    ],
)
def test_a_listener_ends_with_what_the_chat_says(lines, beliefs):
    assert believed(chat(*lines)) == beliefs
    transcript = Tracker(participants=PEOPLE)
    transcript.read("\n".join(["Zed: hello all", *lines]))
    assert believed(transcript) == beliefs


def test_a_guess_is_less_sure_than_a_plain_sentence():
    view = chat("Ana: The code is 4412.", "Ben: fyi standup moved to 9:30").view("Zed")
    assert 0.5 < view.belief("standup", "time").confidence < 1
    assert view.belief("code", "value").confidence == 1


def test_a_reported_belief_is_the_believers_and_does_not_change_the_date():
    tracker = chat("Ana: launch is thursday now", "Cleo: Ben still thinks it's Tuesday")
    assert believed(tracker) == {"launch / time / thursday"}
    assert believed(tracker, "Zed", "Ben") == {"launch / time / Tuesday"}


def test_a_change_with_no_value_leaves_the_old_belief_doubtful():
    tracker = chat("Ana: The launch is on Tuesday.", "Ana: heads up, the launch got moved")
    belief = tracker.view("Zed").belief("launch", "time")
    assert (belief.value, belief.doubtful) == ("Tuesday", True)


def test_a_change_to_one_thing_casts_no_doubt_on_another():
    tracker = chat(
        "Dev: The review is in room 4.",
        "Dev: Correction: the launch is on Friday.",
        "Ana: The review has been moved.",
    )
    assert not tracker.view("Zed").belief("launch", "time").doubtful


def test_an_answer_says_when_its_belief_is_doubtful():
    tracker = Tracker(participants=["Ana", "Ben", "Cleo"])
    tracker.say("Ana", "The launch is on Tuesday.")
    tracker.say("Ana", "the launch got moved", to=["Ben"])
    answers = [tracker.ask(f"When does {one} think the launch is?") for one in ("Ben", "Cleo")]
    assert [(one.text, one.doubtful) for one in answers] == [("Tuesday", True), ("Tuesday", False)]


def test_a_denial_ends_the_value_that_it_names():
    tracker = chat("Ana: The retro is on Friday.", "Ben: retro's not on friday any more")
    assert tracker.view("Zed").get("retro", "time") is None


def test_a_figure_is_not_replaced_by_words_about_something_else():
    tracker = chat("Ana: oh and the gate code is 7120", "Ben: got it. it's for a class in pottery")
    assert tracker.view("Zed").get("gate code", "value") == "7120"


def test_two_peoples_sisters_are_kept_apart():
    tracker = chat("Ana: my sister lives in ohio", "Ben: oh nice, my sister lives in texas")
    assert believed(tracker) == {"sister / location / ohio", "Ben's sister / location / texas"}


def test_the_encoder_is_given_nothing_that_a_hearer_missed(monkeypatch):
    windows, score = [], encoder.score
    monkeypatch.setattr(encoder, "score", lambda window: windows.append(window) or score(window))
    for hidden in (False, True):
        tracker = chat("Ana: hey all")
        if hidden:
            tracker.say("Quinn", "the diamond's in the drawer btw", to=["Ana", "Ben"])
        tracker.say("Ana", "ok Quinn, moved it to the safe", bcc=["Quinn"] * hidden)
        windows.append(tracker.view("Cleo").events()[-1].facts)
    middle = next(n for n, one in enumerate(windows) if isinstance(one, tuple))
    assert windows[middle] == windows[-1]
    assert windows[middle - 1].tokens == windows[middle + 3].tokens


@pytest.mark.parametrize(
    "text", ["🎉" * 300, "a" * 50_000, "\ud83d x", "发布会在周五", "?", "x. " * 99]
)
def test_odd_text_is_delivered(text):
    assert chat("Ana: hi there", f"Ben: {text}", "Ana: ok").view("Zed").events()[1].text == text


def test_the_weights_fit_in_thirty_megabytes():
    assert sum(path.stat().st_size for path in encoder.FOLDER.iterdir()) <= 30_000_000


@pytest.mark.parametrize(
    ("last", "offsite"),
    [
        ("change of plan, offsite moved to March 19", "March 19"),
        ("pushing it to 5pm because of the offsite", "March 12"),
    ],
)
def test_a_value_goes_to_the_known_thing_that_opens_its_clause(last, offsite):
    tracker = chat("Ana: offsite is on March 12", "Ben: The retro is at 3pm.", f"Ana: {last}")
    assert tracker.view("Zed").get("offsite", "time") == offsite
