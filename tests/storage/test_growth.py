"""A log grows in step with the number of people who join."""

import json

import pytest
from langgraph.graph import MessagesState
from support.graphs import Chat, texts

from tomplugin import TomError, Tracker
from tomplugin.agents import forget, say, visible


def crowd(tracker, count):
    for number in range(count):
        person = f"Person{number}"
        tracker.say(person, "hello", facts=[])
        tracker.join("all", person)
        tracker.say(person, "hi", channel="all", facts=[])
        if number % 3 == 1:
            tracker.leave(f"Person{number - 1}")
    return tracker


def test_a_saved_log_grows_in_step_and_opens_whole(tmp_path):
    sizes = []
    for count in (100, 200):
        tracker = crowd(Tracker(), count)
        tracker.save(tmp_path / "log")
        sizes.append((tmp_path / "log").stat().st_size)
        assert Tracker.load(tmp_path / "log").world.log[:] == tracker.world.log[:]
    assert sizes[1] < 2.1 * sizes[0]


def test_a_database_opens_whole(tmp_path):
    written = crowd(Tracker.open(tmp_path / "log.db"), 60)
    assert Tracker.open(tmp_path / "log.db").world.log[:] == written.world.log[:]


@pytest.mark.parametrize("like", [{"open": [10**6, [], []]}, {"open": 3}, {"text": [0, [], []]}])
def test_a_damaged_reference_is_refused(like, tmp_path):
    crowd(Tracker(), 60).save(path := tmp_path / "log")
    *lines, last = path.read_text().splitlines()
    path.write_text("\n".join([*lines, json.dumps(json.loads(last) | {"like": like})]))
    with pytest.raises(TomError, match="damaged"):
        Tracker.load(path)


def test_a_graphs_log_grows_in_step_and_is_replayed_whole():
    sizes = []
    for count in (60, 180):
        chat = Chat(participants=None)
        state = chat.send(*(say(f"Person{n}", f"hello {n}", facts=[]) for n in range(count)))
        sizes.append(sum(map(len, state["belief_log"])))
        forget()
        assert texts(state, "Person40") == [f"hello {n}" for n in range(40, count)]
    assert sizes[1] < 3.1 * sizes[0]


def test_a_crowds_trimmed_stamps_are_refused_without_the_log():
    chat = Chat(participants=None, state=MessagesState)
    state = chat.send(*(say(f"Person{n}", "hello", facts=[]) for n in range(50)))
    with pytest.raises(TomError, match="trimmed"):
        visible(state["messages"][45:], "Person49")
