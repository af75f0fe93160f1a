import pytest
from support.roles import PLAYERS, ROLES, TABLE, started

from tomplugin import TomError, Tracker
from tomplugin.answering import answer
from tomplugin.roles import Deck, Table, holds


def inspected(roles, target):
    tracker = started(roles=roles)
    tracker.record([TABLE.show("", holds(target, TABLE.deck.side(roles[target])), to="Cleo")])
    tracker.record([TABLE.show("Eli was a villager.", holds("Eli", "villager"))])
    tracker.record(TABLE.deduce(tracker.view()))
    return tracker


def test_views_hold_exactly_what_posteriors_are_sure_of():
    tracker = inspected(ROLES, "Ben")
    for chain in [(first, second) for first in PLAYERS for second in PLAYERS]:
        view = tracker.view(*chain)
        for name, chance in TABLE.posterior(view).chances("evil").items():
            assert view.get(name, "alignment") == {0: "good", 1: "evil"}.get(chance), (chain, name)


def test_a_seer_knows_that_the_wolves_know_each_other_and_they_do_not_know_that():
    tracker = inspected(ROLES, "Ben")
    assert tracker.view("Cleo", "Ana", "Dev", "Ana").get("Dev", "role") == "werewolf"
    assert tracker.view("Cleo", "Ana", "Cleo").get("Dev", "role") is None
    assert tracker.view("Ana", "Cleo").get("Dev", "role") is None


def test_what_others_deduce_leaves_no_trace_in_a_view():
    def all_of(tracker):
        lens = tracker.view("Eli").lens
        events = lens.forward(lens.log.story)
        return [(event.text, event.facts, lens.audience(event.audience)) for event in events]

    swapped = ROLES | {"Ana": "villager", "Ben": "werewolf"}
    assert all_of(inspected(ROLES, "Ben")) == all_of(inspected(swapped, "Dev"))


def test_nothing_is_deduced_twice():
    tracker = inspected(ROLES, "Dev")
    assert TABLE.deduce(tracker.view()) == []
    with pytest.raises(TomError, match="every player"):
        TABLE.deduce(tracker.view("Ana"))


def test_the_public_list_of_cards_tells_nobody_who_holds_one():
    roles = {"Ana": "werewolf", "Ben": "villager", "Cleo": "seer", "Dev": "werewolf"}
    deck = Deck(roles.values(), evil="werewolf", sees={"werewolf": "werewolf"})
    tracker = Tracker("sceptical")
    tracker.record(Table(deck, list(roles)).deal(roles))
    assert tracker.ask("Who knows that Dev is a werewolf?").text == "Ana, Dev"
    assert tracker.ask("Does Ben know that Cleo is the seer?").text == "no"
    assert answer("Is Cleo the seer?", tracker.view("Ben")).text == "unknown"
