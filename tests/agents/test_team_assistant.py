"""The shared assistant in channels, on one tracker."""

from datetime import datetime, timedelta, timezone

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from support.models import FakeModel, calls_tool

from tomplugin import Tracker
from tomplugin.agents.assistant import shared_assistant
from tomplugin.beliefs.facts import Fact
from tomplugin.errors import InputError

TEAM = ["Ana", "Ben", "Tom", "Aide"]
MONDAY = datetime(2027, 3, 1, 9, 5, tzinfo=timezone(timedelta(hours=-8)))


class Team:
    """The shared assistant, with a thread for each channel and each person."""

    def __init__(self, model=None, **options):
        self.tracker = Tracker(participants=TEAM)
        saver = InMemorySaver()
        self.graph = shared_assistant(model, tracker=self.tracker, checkpointer=saver, **options)

    def post(self, speaker, text=None, channel=None, **options):
        place = {"channel": channel} if channel else {"direct": True}
        post = {"speaker": speaker, "text": text, **place, **options}
        self.config = {"configurable": {"thread_id": channel or speaker}}
        last = self.graph.invoke({"post": post}, self.config)["messages"][-1]
        return last.text if last.name == "Aide" else None

    def says(self, channel, value, **options):
        text, facts = f"The launch is on {value}.", [Fact("launch", "time", value)]
        self.tracker.say("Ana", text, channel=channel, facts=facts, **options)


def test_a_value_that_a_joiner_may_have_outlived_is_dated_whatever_is_hidden():
    def replies(changed):
        model, found = FakeModel("Noted."), []
        for team in (Team(), Team(model)):
            team.tracker.join("general", "Ana", "Tom", "Aide")
            team.tracker.join("launch", "Ana", "Aide")
            team.says("general", "Tuesday", time=MONDAY)
            if changed:
                team.says("launch", "Thursday")
            team.tracker.join("launch", "Tom")
            found.append(team.post("Ana", "Aide, when is the launch?", "launch"))
        return found[0], model.texts[-1]

    reply, given = replies(changed=True)
    as_of = "as of Ana's message in #general on Mon 2027-03-01 09:05-08:00"
    assert reply.startswith("Tuesday") and as_of in reply and f'"Tuesday", {as_of}.' in given
    assert (reply, given) == replies(changed=False)


def away_for_a_week(model=None):
    team = Team(model)
    for channel in ("launch", "ops"):
        team.tracker.join(channel, "Ana", "Ben", "Aide")
    team.tracker.leave("Ben")
    for channel, text, days in [("launch", "old", -3), ("launch", "new", 0), ("ops", "other", 1)]:
        team.tracker.say("Ana", text, channel=channel, facts=[], time=MONDAY + timedelta(days))
    return team


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What did I miss in #launch since Monday?", ["new"]),
        ("catch me up since last Monday on #ops please", ["other"]),
        ("What did I miss since yesterday?", ["other"]),
        ("What happened in #launch in the last 7 days?", ["old", "new"]),
        ("What did I miss since I left?", ["old", "new", "other"]),
        ("What did I miss in #nowhere?", []),
    ],
)
def test_a_catch_up_keeps_to_its_channel_and_time(question, expected):
    reply = away_for_a_week().post("Ben", question, time=MONDAY + timedelta(2, hours=8))
    assert [line.split("Ana: ")[1] for line in reply.splitlines() if "Ana: " in line] == expected


def test_a_catch_up_says_when_it_cannot_tell_the_time_and_serves_those_who_were_there():
    team, now = away_for_a_week(), MONDAY + timedelta(2)
    assert team.post("Ben", "What did I miss since the fire drill?").startswith("I cannot tell")
    team.tracker.join("ops", "Tom")
    team.tracker.say("Ana", "latest", channel="ops", facts=[], time=now)
    assert "latest" in team.post("Tom", "What did I miss in #ops since Monday?", time=now)


def test_a_model_s_tool_takes_the_channel_and_the_time():
    call = calls_tool("missed_by", person="Ben", channel="#launch", since="2027-03-01")
    team = away_for_a_week(FakeModel(call, lambda prompt: prompt[-1].text))
    assert team.post("Ben", "News?") == "- [Mon 2027-03-01 09:05-08:00] Ana: new"


def test_someone_caught_up_in_private_is_no_longer_stale_in_the_channel():
    team = Team()
    team.tracker.join("launch", "Ana", "Ben", "Aide")
    team.says("launch", "Tuesday")
    team.tracker.leave("Ben")
    team.says("launch", "Friday", id="moved")
    assert team.tracker.view("Ana", "Ben").get("launch", "time") == "Tuesday"
    assert "Friday" in team.post("Ben", "What did I miss while hiding in Peru?")
    assert team.post("Ana", "Aide, what is stale now?", "launch") == "I know of nothing stale."
    assert "Peru" not in team.tracker.view("Ana").text()
    team.tracker.retract("moved")
    assert team.tracker.view("Ana", "Ben").get("launch", "time") == "Tuesday"


def test_it_can_answer_only_when_addressed_and_still_records_everything():
    model = FakeModel("Here.")
    team = Team(model, when="addressed")
    posts = [
        team.post("Ana", "Bring lemonade.", "launch"),
        team.post("Ana", "We need an Aidelike tool.", "launch"),
        team.post("Ana", "@aide, are you there?", "launch"),
        team.post("Ana", "Thanks.", "launch", reply_to=team.tracker.world.log[-1].source),
        team.post("Ben", "Hello."),
    ]
    assert posts == [None, None, "Here.", "Here.", "Here."]
    assert len(model.prompts) == 3 and "lemonade" in model.texts[0]


def test_the_host_s_own_rule_decides_when_it_answers():
    team = Team(FakeModel("Here."), when=lambda turn: turn.message.channel == "help")
    assert [team.post("Ana", "Hm.", channel) for channel in ("ops", "help")] == [None, "Here."]
    with pytest.raises(InputError, match="when"):
        shared_assistant(when="sometimes")


def test_a_post_s_list_of_members_lets_people_in_and_out():
    team = Team(when="addressed")
    team.post("Ana", "one", "ops", members=["Ben"])
    team.post("Ana", "two", "ops", members=["Tom"], history=True)
    heard = [team.tracker.view(one).text() for one in ("Ben", "Tom")]
    assert heard == ["Ana: one", "Ana: two"]
    assert "Ana: one" in team.post("Tom", "What did I miss?")


def test_a_post_can_pass_on_its_speaker_s_own_direct_message():
    model = FakeModel("Noted.")
    team = Team(model)
    team.post("Ana", "I am off sick.", id="dm")
    with pytest.raises(InputError, match="of their own"):
        team.post("Ben", id="dm", share_with=["Ben"])
    team.post("Ben", "Where is Ana?")
    team.post("Ana", id="dm", share_with=["Ben"])
    team.post("Ben", "Where is Ana?")
    assert ["sick" in text for text in model.texts] == [True, False, True]


@pytest.mark.parametrize("stated", [{}, {"id": "m"}])
def test_a_rewound_post_is_not_said_again(stated):
    team = Team(FakeModel("Noted."))
    team.post("Ana", "Once.", "launch", **stated)
    before = team.tracker.now
    for point in list(team.graph.get_state_history(team.config)):
        team.graph.invoke(None, point.config)
    assert team.tracker.now == before


@pytest.mark.parametrize("has_model", [False, True])
def test_an_old_value_that_it_gave_a_joiner_does_not_become_the_latest(has_model):
    team = Team(FakeModel("The launch is on Tuesday.") if has_model else None)
    team.tracker.join("general", "Ana", "Ben", "Tom", "Aide")
    team.tracker.join("launch", "Ana", "Ben", "Aide")
    team.says("general", "Tuesday")
    team.says("launch", "Thursday")
    team.tracker.join("launch", "Tom")
    assert "Tuesday" in team.post("Tom", "Aide, when is the launch?", "launch")
    assert team.tracker.view("Ben").get("launch", "time") == "Thursday"
    if not has_model:
        assert team.post("Ben", "When is the launch?").startswith("Thursday, according to Ana")
        assert "as of Ana's message in #general" in team.post("Tom", "When is the launch?")


def test_a_catch_up_on_an_old_value_does_not_replace_a_newer_one():
    team = Team()
    team.tracker.join("launch", "Ana", "Ben", "Aide")
    team.tracker.leave("Ben")
    team.says("launch", "Tuesday")
    team.tracker.enter("Ben")
    team.says("launch", "Friday")
    assert "Tuesday" in team.post("Ben", "What did I miss?")
    assert team.tracker.view("Ben").get("launch", "time") == "Friday"


def test_what_it_told_from_a_document_gives_way_to_the_document_s_edit():
    team = Team()
    team.tracker.brief("Aide", "The launch is on Tuesday.", readers=["Ben"], id="plan")
    assert "Tuesday" in team.post("Ben", "When is the launch?")
    team.tracker.say("Aide", "The launch is on Tuesday.", to="Ben")
    team.tracker.edit("plan", "The launch is on Friday.")
    assert "Friday" in team.post("Ben", "When is the launch?")
    shared = team.tracker.view("Aide").shared_with(["Ben"]).at_their_word()
    assert shared.get("launch", "time") == "Friday"


@pytest.mark.parametrize("hidden", [{}, {"away": True}])
def test_a_post_in_a_private_channel_does_not_show_its_author_to_the_rest(hidden):
    def prompt(has_post):
        team = Team(model := FakeModel("Noted."))
        if has_post:
            team.post("Counsel", "Hello.", "merger", **hidden)
            team.post("Counsel", "Me again.", "merger")
        team.post("Ana", "The demo is on Monday.", "ops", members=["Ben"])
        team.post("Ben", "When is the demo?", "ops")
        return model.texts[-1], team.tracker.view("Ben").people()

    assert prompt(True) == prompt(False)


def test_someone_who_is_only_in_a_channel_can_go_away_and_be_caught_up():
    team = Team(when="addressed")
    team.post("Kit", "Off to lunch.", "ops", members=["Ana"], away=True)
    team.post("Ana", "The demo is on Monday.", "ops")
    team.post("Kit", "Hello again.", "ops")
    team.post("Ana", "The room is booked.", "ops")
    assert team.post("Kit", "What did I miss?") == "- Ana: The demo is on Monday."


def test_a_late_delivery_of_an_erased_post_lets_nobody_back_in():
    team, first = Team(), {"members": ["Ben", "Tom"], "id": "m1"}
    team.post("Ana", "Wrong window.", "hr", **first)
    team.post("Ana", "Tom has moved on.", "hr", members=["Ben"])
    team.tracker.erase("m1")
    team.post("Ana", "Wrong window.", "hr", **first)
    team.post("Ben", "The bonus is $900.", "hr")
    assert "900" not in team.tracker.view("Tom").text()


def test_a_catch_up_outdates_what_was_reported_of_someone_before_it():
    team = Team()
    team.tracker.join("launch", "Ana", "Ben", "Tom", "Aide")
    team.says("launch", "Tuesday")
    team.tracker.leave("Ben")
    team.says("launch", "Friday")
    report = Fact("launch", "time", "Tuesday", believer="Ben")
    team.tracker.say("Tom", "Ben has it as Tuesday.", channel="launch", facts=[report])
    team.post("Ben", "What did I miss?")
    assert team.tracker.view("Ana", "Ben").get("launch", "time") == "Friday"


def test_a_channel_does_not_learn_that_an_outsider_was_told():
    team = Team()
    team.tracker.join("launch", "Ana", "Ben", "Aide")
    team.says("launch", "Friday", id="m")
    team.tracker.grant("m", "Tom")
    assert "Friday" in team.post("Tom", "When is the launch?")
    assert team.tracker.view("Tom").get("launch", "time") == "Friday"
    assert team.tracker.view("Aide").shared_with(["Ben"]).of("Tom").get("launch", "time") is None


def test_with_no_model_its_own_wording_adds_no_facts():
    team = Team(when="addressed")
    team.post("Ben", "The hosting bill is $300.", "ops", members=["Ana", "Tom"])
    team.post("Tom", None, "ops", away=True)
    team.post("Ana", "The hosting bill is $350 now.", "ops")
    assert "Tom still thinks" in team.post("Ben", "Aide, who is out of date?", "ops")
    assert team.tracker.view("Ana").events()[-1].facts == ()
