from itertools import combinations, product
from random import Random

import pytest

from tomplugin import Tracker
from tomplugin.errors import InputError
from tomplugin.planning import plan_messages
from tomplugin.planning.cover import cover


@pytest.fixture
def tracker():
    """Ben missed the new time, Cleo the new room, and Dev both."""
    tracker = Tracker(participants=["Ana", "Ben", "Cleo", "Dev"])
    tell(tracker, None, ("review", "time", "3pm"), ("review", "room", "B1"))
    tracker.leave(["Ben", "Dev"])
    tell(tracker, None, ("review", "time", "4pm"))
    tracker.enter("Ben")
    tracker.leave("Cleo")
    tell(tracker, None, ("review", "room", "C2"))
    return tracker


def tell(tracker, to, *facts, speaker="Ana", **options):
    tracker.say(speaker, "An update.", to, facts=facts, **options)


def summary(messages):
    return [(" ".join(m.to), " ".join(fact.value for fact in m.facts)) for m in messages]


def test_one_message_corrects_everyone_and_then_nothing_is_left(tracker):
    found = plan_messages(tracker.view("Ana"))
    assert summary(found.messages) == [("Ben Cleo Dev", "C2 4pm")]
    assert found.fewest
    tracker.record([message.said_by("Ana") for message in found.messages])
    for person in ("Ben", "Cleo", "Dev"):
        assert [tracker.view(person).get("review", a) for a in ("time", "room")] == ["4pm", "C2"]
    assert plan_messages(tracker.view("Ana")).messages == ()


def test_a_secret_is_withheld_from_someone_whose_belief_is_stale(tracker):
    tell(tracker, None, ("budget", "total", "10k"))
    tell(tracker, ["Cleo"], ("budget", "total", "2k"), secret=True)
    found = plan_messages(tracker.view("Ana"))
    assert summary(found.withheld) == [("Ben", "2k")]
    assert "2k" not in found.text()


def test_a_secret_reaches_those_for_whom_it_was_meant_in_a_message_of_its_own(tracker):
    tracker.join("party", "Ana", "Ben", "Cleo")
    tell(tracker, ["Ben", "Cleo"], ("party", "day", "Friday"), secret=True)
    tell(tracker, None, ("party", "day", "Sunday"), channel="party")
    found = plan_messages(tracker.view("Ana"))
    assert len(found.messages) == 2
    assert [(m.to, m.secret) for m in found.messages if "Sunday" in m.text] == [(("Cleo",), True)]


def test_subjects_can_be_kept_secret_or_picked(tracker):
    view = tracker.view("Ana")
    assert plan_messages(view, secrets=["The Review"]).messages == ()
    assert plan_messages(view, about="lunch").messages == ()
    assert plan_messages(view, about="review") == plan_messages(view)


def test_telling_everyone_leaves_whispers_out(tracker):
    tell(tracker, None, ("lunch", "place", "cafe"))
    tell(tracker, ["Ben"], ("door", "code", "4412"))
    assert "cafe" not in plan_messages(tracker.view("Ana")).text()
    text = plan_messages(tracker.view("Ana"), tell_everyone=True).text()
    assert "cafe" in text and "4412" not in text


def test_what_the_viewer_did_not_perceive_changes_nothing(tracker):
    before = plan_messages(tracker.view("Ana"), tell_everyone=True)
    tell(tracker, ["Dev"], ("review", "time", "4pm"), ("raise", "size", "5%"), speaker="Cleo")
    tracker.enter("Eve", "attic")
    assert plan_messages(tracker.view("Ana"), tell_everyone=True) == before


@pytest.mark.parametrize("seed", range(30))
def test_no_fewer_messages_would_do(seed):
    random = Random(seed)
    allowed = {p: frozenset(f for f in range(4) if random.random() < 0.7) for p in "abcde"}
    needs = {p: frozenset(f for f in allowed[p] if random.random() < 0.7) for p in allowed}
    wanted = {(person, fact) for person in needs for fact in needs[person]}
    found = cover(needs, allowed)
    assert found.fewest and set().union(*found.messages) == wanted
    assert all(f in allowed[p] for m in found.messages for (p, _), (_, f) in product(m, m))
    contents = [set(facts) for size in range(1, 5) for facts in combinations(range(4), size)]
    for fewer in combinations(contents, len(found.messages) - 1):
        assert not all(any(f in c and c <= allowed[p] for c in fewer) for p, f in wanted)


def test_a_tracker_in_place_of_a_view_is_refused(tracker):
    with pytest.raises(InputError, match="Expected a view"):
        plan_messages(tracker)
