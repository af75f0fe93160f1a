"""Two histories that differ only in what Cleo never perceived give her the same of everything."""

from hypothesis import given, settings
from hypothesis import strategies as st
from support.histories import TOPICS, histories, histories_with_trust

from tomplugin import Rules, TomError, Tracker
from tomplugin.beliefs.actions import Change, Enter, Membership, Mute, Say, Trust, Witnesses
from tomplugin.beliefs.comparing import false_beliefs
from tomplugin.beliefs.facts import Fact

insider = st.sampled_from(["Ana", "Ben", "Zed"])
claim = st.sampled_from(
    [Fact("key", "location", "safe"), Fact("KEY", "state", "lost"), Fact("plot", "time", "noon")]
)
hidden = st.one_of(
    st.builds(Say, speaker=insider, to=st.tuples(insider), facts=st.tuples(claim)),
    st.builds(
        Enter,
        people=st.just(("Zed",)),
        place=st.sampled_from(["hall", "lab"]),
        secretly=st.just(True),
    ),
    st.builds(Trust, by=st.just("Ana"), people=st.just(("Ben", "Cleo")), trusted=st.booleans()),
    st.builds(Mute, people=st.just(("Zed",))),
    st.builds(Membership, channel=st.just("plotters"), people=st.tuples(insider)),
    st.builds(
        Change,
        subject=st.just("plot"),
        attribute=st.just("time"),
        value=st.just("dusk"),
        by=insider,
        witnesses=st.just(Witnesses(only=("Ben",))),
    ),
)


def outcome(call, *arguments):
    try:
        return repr(call(*arguments))
    except TomError as error:
        return f"{type(error).__name__}: {error}"


def everything(view):
    topics = [*TOPICS, ("plot", "time"), ("Zed", "location"), ("box", "contents")]
    return {
        "text": view.text(),
        "events": repr(view.events()),
        "beliefs": repr([(belief, belief.evidence) for belief in view.beliefs()]),
        "history": repr([view.history(*topic) for topic in topics]),
        "claims": repr(
            [(c, c.evidence, c.contradicts, c.disproof, c.trusted) for c in view.claims()]
        ),
        "people": view.people(),
        "graphs": (view.mermaid(), view.graphml()),
        "names": [outcome(view.of, name) for name in ("Zed", "Zedd", "ben")],
        "false": outcome(false_beliefs, view),
    }


@settings(max_examples=60)
@given(
    rules=st.sampled_from(["default", "sceptical"]),
    history=histories | histories_with_trust,
    secrets=st.lists(st.tuples(st.integers(0, 20), hidden, st.booleans()), min_size=1, max_size=6),
)
def test_events_that_cleo_never_perceived_change_nothing_for_her(rules, history, secrets):
    plain, plotted = Tracker(rules), Tracker(rules)
    for number, action in enumerate(history):
        plain.record([action])
        plotted.record([action])
        for position, secret, withdrawn in secrets:
            if position % len(history) == number:
                (*_, event) = plotted.world.record([secret])
                if withdrawn:
                    plotted.retract(event.source)
    for chain in [("Cleo",), ("Cleo", "Ana"), ("Cleo", "Ben", "Ana")]:
        assert everything(plotted.view(*chain)) == everything(plain.view(*chain))
    shared = [tracker.view("Cleo").shared_with(["Ben"]) for tracker in (plain, plotted)]
    assert everything(shared[0]) == everything(shared[1])


class Pronouns:
    """A reader that takes "it" to be the last word of the last line in its context."""

    def claims(self, speaker, text, context):
        recent = context.recent(1)
        if text != "it is in the safe" or not recent:
            return ()
        return (Fact(recent[0].text.split()[-1], "location", "safe"),)


def chat():
    tracker = Tracker(participants=["Ana", "Ben", "Cleo"], reader=Pronouns())
    tracker.say("Ana", "about the key")
    tracker.say("Ana", "about the diamond", to=["Ben"])
    return tracker


def test_a_public_message_is_not_read_in_the_light_of_a_whisper():
    tracker = chat()
    tracker.say("Ana", "it is in the safe")
    assert tracker.view("Cleo").get("key", "location") == "safe"
    assert "diamond" not in tracker.view("Cleo").mermaid()


def test_a_blind_copy_neither_gains_the_whisper_nor_changes_how_others_read():
    tracker = chat()
    tracker.say("Ana", "it is in the safe", to=["Ben"], bcc=["Cleo"])
    assert tracker.view("Ben").get("diamond", "location") == "safe"
    assert "diamond" not in repr(everything(tracker.view("Cleo")))
    assert tracker.view("Cleo", "Ben").get("diamond", "location") is None


def test_someone_who_slept_does_not_gain_what_they_slept_through():
    tracker = chat()
    tracker.say("Ana", "about the ruby", witnesses=Witnesses(missed=("Cleo",)))
    tracker.say("Ana", "it is in the safe")
    assert tracker.view("Ben").get("ruby", "location") == "safe"
    assert "ruby" not in repr(everything(tracker.view("Cleo")))


def test_a_backlog_is_not_read_in_the_light_of_a_whisper_between_those_who_stayed():
    tracker = Tracker(Rules(backlog=True), ["Ana", "Ben", "Cleo"], reader=Pronouns())
    tracker.leave("Cleo")
    tracker.say("Ana", "about the key")
    tracker.say("Ana", "about the diamond", to=["Ben"])
    tracker.say("Ana", "it is in the safe")
    tracker.enter("Cleo")
    assert tracker.view("Cleo").get("key", "location") == "safe"
    assert "diamond" not in repr(everything(tracker.view("Cleo")))


def test_a_post_that_someone_away_may_be_told_is_not_read_in_the_light_of_a_whisper():
    tracker = chat()
    tracker.join("team", "Ana", "Ben", "Cleo")
    tracker.leave("Cleo")
    tracker.say("Ana", "about the ruby", to=["Ben"])
    tracker.say("Ana", "it is in the safe", channel="team")
    shared = tracker.view("Ben").shared_with(["Cleo"])
    assert "it is in the safe" in shared.text()
    assert "ruby" not in repr(everything(shared))
