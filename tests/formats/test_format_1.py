"""The files here were written by version 0.1.0. Every later version must open them as they are."""

import json
import shutil
from pathlib import Path

import pytest
from support.graphs import texts
from support.models import FakeModel
from support.workers import app, on, saver_at

from tomplugin import Tracker
from tomplugin.agents import enter, prompt_for, retract, say
from tomplugin.inspector.threads import read_thread


@pytest.fixture
def log(tmp_path):
    return Path(shutil.copy(Path(__file__).with_name("log-1.jsonl"), tmp_path))


@pytest.fixture
def database(tmp_path):
    return Path(shutil.copy(Path(__file__).with_name("thread-1.sqlite"), tmp_path))


def words(text):
    return set(text.split())


def test_the_files_use_every_part_of_format_1(log, database):
    events = list(map(json.loads, log.read_text(encoding="utf-8").splitlines()[1:]))
    entries = list(map(json.loads, read_thread(str(database), None)["belief_log"]))

    def keys(records, part=None):
        return {key for record in records for key in (record.get(part, ()) if part else record)}

    assert keys(events) == words(
        "position moment source text audience facts shown scans marks speech unless supersedes"
    )
    assert keys(events, "audience") == words("open secret missed aware addressed")
    assert keys(events, "speech") == words("speaker channel private reported lie secret readings")
    assert {mark[0] for event in events for mark in event.get("marks", ())} == words(
        "person hiding left slipped attention open transparent member nonmember"
    )
    assert {entry["kind"] for entry in entries} == words(
        "setup say narrate brief act retract system private"
    )
    assert keys(entries) == words(
        "format id kind message digest replaces after events links role content extras work setup"
    )
    assert keys(entries, "work") == words("agent hearers answered traffic reply")


@pytest.mark.parametrize(
    ("chain", "subject", "attribute", "value"),
    [
        ("", "key", "location", "drawer"),
        ("Ben", "key", "location", "box"),
        ("Ana Ben", "key", "location", "box"),
        ("Zoë", "key", "location", "box"),
        ("Ana Zoë", "key", "location", "drawer"),
        ("Dan", "key", "location", "drawer"),
        ("Cleo Dan", "key", "location", "drawer"),
        ("Ana", "tin", "contents", "tea"),
        ("", "lamp", "state", "off"),
        ("Ben", "coin", "location", "jar"),
        ("Cleo", "coin", "location", "jar"),
        ("Ana", "coin", "location", None),
        ("Ben Cleo", "coin", "location", None),
        ("Cleo", "key", "colour", "red"),
        ("Ben", "key", "colour", None),
        ("Zoë", "Zoë", "role", "spy"),
        ("Ana", "Zoë", "role", None),
        ("Cleo", "launch", "day", None),
        ("Cleo", "vote", "time", None),
        ("Ana Cleo", "vote", "time", "six"),
        ("Ben", "vote", "time", "six"),
        ("Ben", "code", "value", "4412"),
        ("Ben", "price", "value", None),
    ],
)
def test_the_saved_log_has_its_beliefs(log, chain, subject, attribute, value):
    assert Tracker.load(log).view(*chain.split()).get(subject, attribute) == value


def test_the_saved_log_has_its_past_and_goes_on(log):
    tracker = Tracker.load(log)
    assert tracker.view("Ben", at=tracker.now - 1).get("price", "value") == "90"
    tracker.change("key", "location", "bag", by="Ana")
    tracker.edit("code", "The code is 7.")
    tracker.save(log)
    again = Tracker.load(log)
    places = [again.view(one).get("key", "location") for one in ("Ana", "Dan", "Ben", "Cleo")]
    assert places == ["bag", "bag", "box", "drawer"]
    assert [again.view(one).get("code", "value") for one in ("Ben", "Cleo")] == ["7", None]


def test_the_checkpoint_has_its_beliefs_and_views(database):
    with saver_at(database) as saver:
        state = app(saver).get_state(on("1"))
    tracker = Tracker.from_state(state)
    assert [tracker.view(one).get("key", "location") for one in ("Ben", "Cleo")] == [
        "box",
        "drawer",
    ]
    assert tracker.view("Ana").get("lamp", "state") == "on"
    assert texts(state, "Ben") == [
        "Be brief.",
        "Ana put the key in the box.",
        "The code is 4412.",
        "Ben left.",
    ]
    sought = ["ZEBRA", "You are the host.", "base64,AAAA", "Found it.", "4412", "price"]
    hers, his = (repr(prompt_for(state, one)) for one in ("Cleo", "Ana"))
    assert [text for text in sought if text in hers] == sought[:4]
    assert [text for text in sought if text in his] == sought[2:5]
    # Reasoning is still stored, and is not sent to a model again after its turn.
    assert "OKAPI" in repr(state.values) and "OKAPI" not in hers + his


def test_the_checkpoint_goes_on(database):
    model = FakeModel("Welcome back.")
    with saver_at(database) as saver:
        graph = app(saver, model)
        before = graph.get_state(on("1")).values["belief_log"]
        assert graph.invoke({"messages": []}, on("1"))["belief_log"] == before
        assert not model.prompts
        given = [say("Ana", "While he is out."), retract("code"), enter("Ben"), say("Ben", "Hi.")]
        state = graph.invoke({"messages": given}, on("1"))
    assert texts(state, "Ben")[-2:] == ["Hi.", "Welcome back."]
    assert not any("4412" in text or "he is out" in text for text in texts(state, "Ben"))
    assert "Found it." in model.texts[0]
