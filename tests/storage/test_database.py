"""What `Tracker.open` promises, on every kind of database."""

import asyncio
import copy
import multiprocessing
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from support.histories import histories

from tomplugin import Tracker
from tomplugin.beliefs.actions import CatchUp, Change
from tomplugin.beliefs.facts import Fact
from tomplugin.errors import InputError, StorageError, UnknownNameError
from tomplugin.reading.reader import Reading
from tomplugin.recording import Recorder


def texts(view):
    return [percept.text for percept in view.events() if percept.is_speech]


class Meanwhile:
    """A reader during whose first reading something else happens, in another thread."""

    def __init__(self, happen):
        self.happen, self.audiences = happen, []

    def claims(self, speaker, text, context):
        self.audiences.append(sorted(context.lens.common))
        if len(self.audiences) == 1:
            thread = threading.Thread(target=self.happen)
            thread.start()
            thread.join(20)
            assert not thread.is_alive()
        return (Fact("readings", "count", str(len(self.audiences))),)

    def read(self, text, context):
        self.claims("", text, context)
        return Reading([Change(subject="key", attribute="colour", value="red", text=text)])


def test_each_handle_sees_what_the_others_wrote(home):
    first, second = home.open(), home.open()
    when = datetime(2026, 3, 1, tzinfo=UTC)
    first.join("launch", "Ana", "Ben")
    second.say("Ana", "The launch is on Thursday.", channel="launch", id="m", time=when)
    first.grant("m", ["Eve"])
    first.say("Ben", "Nul \0, 'quotes' and 100%s 🙂", ["Ana"], reply_to="m", facts=[])
    for tracker in (first, second, home.open()):
        assert tracker.view("Ben").get("launch", "time") == "Thursday"
        assert tracker.view("Ana").shared_with(["Eve"]).events()[0].time == when
        assert tracker.view("Cleo").text() == ""
        assert list(tracker.world.log) == list(first.world.log)


@settings(max_examples=10)
@given(history=histories)
def test_two_writers_in_turn_make_the_log_that_one_makes_in_memory(home, history):
    memory, writers = Tracker(), [Tracker.open(home.where) for _ in range(2)]
    writers[0].erase(everything=True)
    for number, action in enumerate(history):
        for tracker in (memory, writers[number % 2]):
            tracker._write(lambda t=tracker, a=action: t.world.record([a]))
    for writer in writers:
        with writer:
            assert list(writer.copy().world.log) == list(memory.world.log)


def test_names_keep_logs_apart(home):
    home.open(name="red").say("Ana", "Ours.", facts=[])
    assert home.open(name="blue").view().text() == ""
    with pytest.raises(UnknownNameError, match="blue, red"):
        home.open(name="green", create=False)


def test_opening_again_brings_nobody_back_and_keeps_the_rules(home):
    home.open(rules="tomi").leave("Ben")
    again = home.open(["Ana", "Ben", "Dev"])
    again.say("Ana", "Hello.", facts=[])
    assert (texts(again.view("Ben")), texts(again.view("Dev"))) == ([], ["Hello."])
    assert not again.world.rules.containers_hide
    with pytest.raises(InputError, match="other rules"):
        home.open(rules="default")


def test_a_repeat_does_nothing_whatever_came_between(home):
    first = home.open()
    first.join("launch", "Ana", "Ben")
    calls = [
        lambda t: t.say("Ana", "Monday.", channel="launch", id="m", facts=iter([])),
        lambda t: t.record([Change(subject="door", attribute="state", value="open")], id="a"),
        lambda t: t.read("Ana put the key in the box.", id="s"),
        lambda t: t.brief("Ben", "The code is 12.", id="b"),
    ]
    for call in calls:
        call(first)
    first.edit("m", "Tuesday.", facts=[])
    first.quit("launch", "Ana")
    first.retract("a")
    now, second = first.now, home.open()
    for call in calls:
        call(second)
    assert second.now == now
    assert texts(second.view("Ben"))[0] == "Tuesday."


@pytest.mark.parametrize("same_handle", [True, False])
def test_no_lock_is_held_while_a_reader_runs(home, same_handle):
    reader = Meanwhile(lambda: other.say("Ben", "First.", facts=[]))
    tracker = home.open(reader=reader, wait=1)
    other = tracker if same_handle else home.open(wait=1)
    tracker.say("Ana", "Second.", (name for name in ["Ben"]))
    assert texts(other.view("Ben")) == ["First.", "Second."]
    reader.audiences.clear()
    tracker.read("Third.")
    assert [one.text for one in other.view().events()][-2:] == ["First.", "Third."]
    assert reader.audiences.count([]) == 1


def test_a_message_is_read_again_if_its_audience_changed_meanwhile(home):
    reader = Meanwhile(lambda: home.open().enter("Dev"))
    tracker = home.open(reader=reader)
    tracker.say("Ana", "Put it there.")
    assert ["Dev" in audience for audience in reader.audiences] == [False, True]
    assert tracker.view("Dev").get("readings", "count") == "2"


def test_a_call_that_reads_many_messages_is_not_run_again_for_each(home, monkeypatch):
    class Echo:
        def claims(self, speaker, text, context):
            assert not tracker._journal.is_writing
            return (Fact(text, "context", str(len(context.events()))),)

    tracker, attempts = home.open(["Ana", "Ben", "Cleo"], reader=Echo()), []
    tracker.leave("Cleo")
    tracker.say("Ana", "Psst.", ["Ben"])
    for number in range(30):
        tracker.say("Ana", f"line {number}")
    tracker.enter("Cleo")
    plain = Recorder(reader=Echo())
    plain.world = tracker.world.copy()
    begin = tracker._journal.database.begin
    monkeypatch.setattr(
        tracker._journal.database, "begin", lambda n: attempts.append(n) or begin(n)
    )
    for one in (tracker, plain):
        one.record([CatchUp(people=("Cleo",), by="Ana")])
    assert list(home.open().world.log) == list(plain.world.log)
    assert len(attempts) == 9


def test_a_file_is_read_again_under_its_id_when_it_has_changed(sqlite, tmp_path):
    tracker, path = sqlite.open(), tmp_path / "story.txt"
    for place in ("box", "jar"):
        path.write_text(f"Ana put the key in the {place}.")
        tracker.read(path, id="story")
    assert tracker.view("Ben").get("key", "location") == "jar"


def test_catching_up_reads_only_what_is_new(home):
    first, second = home.open(), home.open()
    first.say("Ana", "One.", facts=[])
    assert texts(second.view()) == ["One."]
    home.run("UPDATE tomplugin_log SET body = 'unreadable'")
    first.say("Ana", "Two.", facts=[])
    assert texts(second.view()) == ["One.", "Two."]


@pytest.mark.parametrize("stored", [True, False])
def test_events_and_attachments_are_kept_together_or_not_at_all(home, tmp_path, stored):
    tracker = home.open() if stored else Tracker(participants=["Ana"])

    def change(fails):
        tracker.say("Ana", f"Fails: {fails}.", id=str(fails), facts=[])
        tracker._attach(str(fails), {"calls": (1, 2)}, ["Ana"])
        if fails:
            raise KeyError

    with pytest.raises(KeyError):
        tracker._write(lambda: change(True))
    tracker._write(lambda: change(False))
    tracker.save(tmp_path / "log")
    for one in (tracker, tracker.copy(), Tracker.load(tmp_path / "log"), home.open())[: 3 + stored]:
        assert texts(one.view()) == ["Fails: False."]
        assert one._attachments == [("False", {"calls": [1, 2]}, ("Ana",), one.now)]


async def test_threads_and_tasks_share_handles(home):
    handles = [home.open(), home.open()]

    def say(number):
        tracker = handles[number % 2]
        tracker.say("Ana", f"The count is {number // 2}.", id=str(number // 2))
        assert f"The count is {number // 2}." in tracker.view("Ben").text()

    await asyncio.gather(*(asyncio.to_thread(say, number) for number in range(40)))
    assert sorted(texts(handles[0].view())) == sorted(f"The count is {n}." for n in range(20))
    assert texts(handles[0].view()) == texts(handles[1].view())


def test_many_may_create_one_log_at_once(home):
    with ThreadPoolExecutor(6) as pool:
        trackers = list(pool.map(lambda _: home.open(), range(6)))
    assert len({(tracker._key, tracker.now) for tracker in trackers}) == 1


@pytest.mark.filterwarnings("ignore:.*fork")
def test_forked_workers_write_through_the_handle_that_they_inherit(home):
    tracker = home.open()

    def work(name):
        for number in range(15):
            tracker.say("Ana", f"{name} {number}", facts=[])

    fork = multiprocessing.get_context("fork")
    workers = [fork.Process(target=work, args=(name,)) for name in "ab"]
    for worker in workers:
        worker.start()
    work("c")
    tracker.close()
    for worker in workers:
        worker.join()
    said = texts(home.open().view())
    for name in "abc":
        assert [one for one in said if one[0] == name] == [f"{name} {n}" for n in range(15)]


def test_a_copy_is_in_memory_and_a_closed_tracker_is_refused(home):
    with home.open() as tracker:
        own = pickle.loads(pickle.dumps(copy.deepcopy(tracker.copy())))
        own.say("Ana", "Only here.", facts=[])
        assert texts(tracker.view()) == []
        with pytest.raises(InputError, match="each process"):
            pickle.dumps(tracker)
    with pytest.raises(StorageError, match="closed"):
        tracker.view()


def test_a_new_file_is_private_and_is_not_saved_over(sqlite):
    tracker = sqlite.open()
    assert {path.stat().st_mode & 0o777 for path in sqlite.folder.iterdir()} == {0o600}
    with pytest.raises(InputError, match="another file"):
        tracker.save(Path(sqlite.where))


@pytest.mark.parametrize(
    "bad",
    [{"where": w} for w in ("", None, ":memory:", "mysql://x/y")]
    + [{"name": ""}, {"name": "a\0"}, {"wait": -1}, {"participants": [3]}],
)
def test_bad_arguments_are_refused(sqlite, bad):
    with pytest.raises(InputError):
        Tracker.open(**{"where": sqlite.where} | bad)
