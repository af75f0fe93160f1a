import json

import pytest
from hypothesis import given, settings
from support.histories import histories

from tomplugin import Rules, TomError, Tracker


@pytest.fixture
def saved(tmp_path):
    tracker = Tracker(Rules(backlog=True), ["Ana", "Ben", "李"])
    tracker.leave("Ben")
    tracker.edit(tracker.say("Ana", "two\nlines\u2028and ☃"), "edited\u2028☃")
    tracker.say("Ana", "psst", to="李", bcc="Ben", facts=[("code", "value", "4412")])
    tracker.save(tmp_path / "log.jsonl")
    return tracker, tmp_path / "log.jsonl"


@settings(max_examples=30)
@given(history=histories)
def test_a_loaded_log_goes_on_exactly_as_the_original(tmp_path_factory, history):
    path = tmp_path_factory.getbasetemp() / "history.jsonl"
    tracker = Tracker("hitom")
    tracker.record(history[:-3])
    tracker.save(path)
    loaded = Tracker.load(path)
    for each in (tracker, loaded):
        each.record(history[-3:])
    assert (loaded.world.rules, list(loaded.world.log)) == (
        tracker.world.rules,
        list(tracker.world.log),
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_log_saved_again_on_windows_opens(saved, encoding):
    tracker, path = saved
    path.write_bytes((path.read_bytes().decode() + "\n").replace("\n", "\r\n").encode(encoding))
    assert list(Tracker.load(path).world.log) == list(tracker.world.log)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "not a saved log"),
        (lambda data: b"\x89PNG\xff\xfe", "not text"),
        (lambda data: data[:-20], "not JSON"),
        (lambda data: data[: data.rindex(b"\n", 0, -1)], "of its 6 events"),
        (lambda data: data + data.splitlines(True)[-1], "cannot follow"),
        (lambda data: data.replace(b'"version": 2', b'"version": 3'), "newer version"),
        (lambda data: data.replace(b'"version": 2', b'"version": "x"'), "header"),
        (lambda data: data.replace(b'"text"', b'"txt"'), "line 2"),
        (lambda data: data.replace(b'"secret": ["Ben"]', b'"secret": ["Bem"]'), "never met"),
    ],
)
def test_a_damaged_log_is_refused_and_left_untouched(saved, damage, message):
    _, path = saved
    data = damage(path.read_bytes())
    path.write_bytes(data)
    with pytest.raises(TomError, match=message):
        Tracker.load(path)
    assert path.read_bytes() == data


def test_a_newer_log_is_not_overwritten(saved):
    tracker, path = saved
    path.write_text(json.dumps({"format": "tomplugin-log", "version": 3}))
    with pytest.raises(TomError, match="newer version"):
        tracker.save(path)
    assert json.loads(path.read_text())["version"] == 3


def test_a_path_that_cannot_be_used_is_a_clear_error(tmp_path):
    with pytest.raises(TomError, match="Cannot open"):
        Tracker.load(tmp_path / "missing.jsonl")
    for path in (tmp_path / "missing" / "log.jsonl", tmp_path):
        with pytest.raises(TomError, match="Cannot save"):
            Tracker().save(path)
    assert list(tmp_path.iterdir()) == []
