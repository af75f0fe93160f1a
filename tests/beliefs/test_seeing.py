import pytest

from tomplugin import Tracker
from tomplugin.beliefs.actions import Attend, Change, Container, Enter, Look


def kitchen(rules="default"):
    tracker = Tracker(rules)
    tracker.enter(["Ana", "Ben"], "kitchen")
    tracker.change("key", "location", "box", by="Ana")
    return tracker


def key(tracker, *chain):
    return tracker.view(*chain).get("key", "location")


def put(value, **more):
    return [Change(subject="key", attribute="location", value=value, by="Ana", **more)]


def test_someone_who_left_keeps_the_old_belief_and_the_mover_knows_it():
    tracker = kitchen()
    tracker.leave("Ben")
    tracker.change("key", "location", "drawer", by="Ana")
    assert [key(tracker), key(tracker, "Ana")] == ["drawer", "drawer"]
    assert [key(tracker, "Ben"), key(tracker, "Ana", "Ben"), key(tracker, "Ben", "Ana")] == [
        "box"
    ] * 3
    assert (
        tracker.view("Ben").belief("key", "location").evidence.line
        == "Ana moved the key to the box."
    )
    assert tracker.view("Ben").path("key") == ["box", "kitchen"]


@pytest.mark.parametrize(("rules", "expected"), [("default", "box"), ("tomi", "drawer")])
def test_entering_shows_what_containers_hold_only_where_the_rules_say(rules, expected):
    tracker = kitchen(rules)
    tracker.leave("Ben")
    tracker.record(put("drawer"))
    tracker.enter("Ben")
    assert key(tracker, "Ben") == expected


@pytest.mark.parametrize(("rules", "expected"), [("default", None), ("exploretom", "table")])
def test_entering_shows_that_something_is_gone(rules, expected):
    tracker = kitchen(rules)
    tracker.record(put("table", kind="surface"))
    tracker.leave("Ben")
    tracker.record(put("drawer"))
    tracker.enter("Ben")
    assert key(tracker, "Ben") == key(tracker, "Ana", "Ben") == expected


def test_a_transparent_container_shows_what_it_holds():
    tracker = kitchen()
    tracker.record([Container(name="box", transparent=True)])
    tracker.enter("Cleo", "kitchen")
    assert key(tracker, "Cleo") == "box"


def test_a_label_is_believed_until_the_container_is_opened():
    tracker = kitchen()
    tracker.record([Container(name="box", label="sweets")])
    tracker.enter("Cleo", "kitchen")
    assert tracker.view("Cleo").belief("box", "contents").basis == "label"
    assert tracker.view("Ana", "Cleo").get("box", "contents") == "sweets"
    assert tracker.view("Ana").get("box", "contents") == "key"
    tracker.record([Container(name="box", by="Cleo", open=True)])
    assert tracker.view("Cleo").get("box", "contents") == "key"


def test_only_the_looker_sees_inside():
    tracker = kitchen()
    tracker.enter(["Cleo", "Dev"], "kitchen")
    tracker.record([Look(by="Cleo", target="box")])
    assert (key(tracker, "Cleo"), key(tracker, "Dev")) == ("box", None)


def test_a_carried_thing_goes_with_its_carrier():
    tracker = kitchen()
    tracker.change("key", "location", "Ana", by="Ana")
    tracker.enter("Ana", "garden")
    assert tracker.view().place("key") == "garden"
    assert (key(tracker, "Ben"), tracker.view("Ben").place("key")) == ("Ana", None)


def test_those_left_behind_do_not_learn_where_someone_went():
    tracker = kitchen()
    tracker.enter("Ana", "vault")
    assert "vault" not in tracker.view("Ben").text()
    assert tracker.view("Ana").text().splitlines()[-2:] == [
        "Ana moved the key to the box.",
        "Ana entered the vault.",
    ]
    tracker.record([Enter(people=("Ana",), place="kitchen")])
    tracker.record([Enter(people=("Ana",), place="shed", destination_seen=True)])
    assert tracker.view("Ben").get("Ana", "location") == "shed"


def test_a_hidden_watcher_sees_without_being_seen():
    tracker = kitchen()
    tracker.enter("Cleo", "kitchen", secretly=True)
    tracker.record(put("drawer"))
    assert (key(tracker, "Cleo", "Ana"), key(tracker, "Ana", "Cleo")) == ("drawer", None)
    assert tracker.view("Ana").people() == ["Ana", "Ben"]


@pytest.mark.parametrize(("noticed", "expected"), [(False, "drawer"), (True, "box")])
def test_a_sleeper_misses_things_and_is_counted_on_unless_noticed(noticed, expected):
    tracker = kitchen()
    tracker.record([Attend(people=("Ben",), attentive=False, noticed=noticed), *put("drawer")])
    assert (key(tracker, "Ben"), key(tracker, "Ana", "Ben")) == ("box", expected)


def test_any_attribute_has_a_history():
    tracker = kitchen()
    for price in (3, 3, 5):
        tracker.change("Key", "Price", price, by="Ana")
    assert [one.value for one in tracker.view("Ben").history("the key", "price")] == ["3", "5"]


def test_containers_inside_each_other_do_not_hang():
    tracker = kitchen("tomi")
    tracker.change("box", "location", "key", by="Ana")
    tracker.enter("Cleo", "kitchen")
    assert tracker.view().path("key") == ["box"]


def test_differences_and_false_beliefs():
    tracker = kitchen()
    tracker.leave("Ben")
    tracker.record(put("drawer"))
    assert ("key", "location", "drawer", "box") in tracker.differences("Ana", "Ben")
    assert tracker.false_beliefs() == [("Ben", "key", "location", "box", "drawer")]
