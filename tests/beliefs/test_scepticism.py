import pytest

from tomplugin import Person, Tracker
from tomplugin.beliefs.actions import Look
from tomplugin.beliefs.facts import Fact
from tomplugin.errors import InputError

PEOPLE = ["Ana", "Ben", "Cleo", "Dev"]
ROLE = ("Cleo", "role")


def call(tracker, speaker, value, topic=ROLE, **options):
    return tracker.say(speaker, f"{topic[0]}: {value}", facts=[(*topic, value)], **options)


@pytest.fixture
def table():
    return Tracker("sceptical", PEOPLE)


def test_an_accusation_is_a_claim_and_leaves_her_own_card(table):
    table.brief("Cleo", "You are the seer.")
    table.say("Ana", "Cleo is a werewolf.")
    chains = [("Cleo",), ("Dev",), ("Ana",), ("Ana", "Dev"), ("Dev", "Ana")]
    assert [table.view(*chain).get(*ROLE) for chain in chains] == ["seer", None, None, None, None]
    found = [table.view(*chain).claims(*ROLE) for chain in chains]
    assert {(one.speaker, one.value) for [one] in found} == {("Ana", "werewolf")}
    assert [one.proved_false for [one] in found] == [True, False, False, False, False]
    assert found[0][0].disproof.text == "You are the seer."
    assert table.view("Ana").at_their_word().get(*ROLE) is None


def test_a_whispered_claim_is_only_in_the_views_that_heard_it(table):
    call(table, "Ana", "werewolf", to="Ben")
    chains = [("Ben",), ("Ana", "Ben"), ("Dev",), ("Ben", "Dev")]
    assert [len(table.view(*chain).claims()) for chain in chains] == [1, 1, 0, 0]
    assert table.view("Ben").claims(by="Dev") == table.view("Ben").claims("Dev") == []


def test_a_claim_contradicts_only_what_others_still_stand_by(table):
    for speaker, value in [("Ana", "werewolf"), ("Ben", "seer"), ("Ana", "seer"), ("Dev", "seer")]:
        call(table, speaker, value)
    claims = table.view("Dev").claims(*ROLE)
    assert [[old.speaker for old in one.contradicts] for one in claims] == [
        [],
        ["Ana"],
        ["Ana"],
        [],
    ]
    assert [one.contradicts_self for one in claims] == [False, False, True, False]


@pytest.mark.parametrize(
    ("first", "second", "clash"),
    [
        ("not a seer", "seer", True),
        ("not a seer", "werewolf", False),
        ("good", "seer", False),
        ("good", "werewolf", True),
        ("good", "evil", True),
        ("evil", "baker", False),
    ],
)
def test_denials_and_sides_contradict_only_their_opposites(table, first, second, clash):
    call(table, "Ana", first)
    call(table, "Ben", second)
    assert bool(table.view("Dev").claims()[1].contradicts) == clash


def test_a_look_proves_a_claim_false_and_a_later_move_does_not():
    tracker, key = Tracker("sceptical"), ("key", "location")
    tracker.enter("Ana", "hall")
    tracker.change(*key, "box", by="Ana")
    tracker.change("pen", "location", "bag", by="Ana")
    tracker.enter(["Ben", "Cleo"], "hall")
    for place in ("bag", "box", "hall"):
        call(tracker, "Ana", place, key)
    tracker.record([Look(by="Ben", target="bag")])
    tracker.change(*key, "jar", by="Ana")
    views = [tracker.view(*chain) for chain in (["Ben"], ["Cleo"], ["Ana"], [])]
    false = [[one.value for one in view.claims(*key) if one.proved_false] for view in views]
    assert false == [["bag"], [], ["bag"], ["bag"]]


@pytest.mark.parametrize("rules", ["default", "sceptical"])
def test_news_of_what_went_on_out_of_sight_is_not_proved_false(rules):
    tracker = Tracker(rules)
    tracker.enter(["Ana", "Ben"], "hall")
    tracker.change("key", "location", "box", by="Ana")
    tracker.leave("Ben")
    call(tracker, "Ana", "bag", ("key", "location"), to="Ben")
    assert not tracker.view("Ben").claims()[0].proved_false


def test_trust_holds_for_one_pair_and_for_what_was_said_before(table):
    call(table, "Ana", "werewolf")
    call(table, "Ben", "seer")
    before, id = table.now, table.trust("Dev", "Ana")
    chains = [("Dev",), ("Dev", "Ana"), ("Ben",), ("Ana", "Dev")]
    assert [table.view(*chain).get(*ROLE) for chain in chains] == ["werewolf"] * 2 + [None] * 2
    assert [one.value for one in table.view("Dev").history(*ROLE)] == ["werewolf"]
    assert table.view("Dev", at=before).get(*ROLE) is None
    table.retract(id)
    assert table.view("Dev").get(*ROLE) is None


def test_a_liar_can_be_distrusted_under_the_default_rules():
    tracker = Tracker(participants=PEOPLE)
    call(tracker, "Ben", "seer")
    call(tracker, "Ana", "werewolf")
    tracker.trust("Dev", "Ana", False, known_to="Ben")
    chains = [("Dev",), ("Ben", "Dev"), ("Ana", "Dev"), ("Ben",)]
    assert [tracker.view(*chain).get(*ROLE) for chain in chains] == ["seer"] * 2 + ["werewolf"] * 2


def test_reports_and_doubts_need_a_trusted_speaker(table):
    table.change("launch", "time", "Tuesday")
    doubt = Fact("launch", "time", None, doubted=True)
    table.say("Ana", "it moved", facts=[doubt, Fact("launch", "time", "Monday", believer="Ben")])
    table.trust("Dev", "Ana")
    for hearer, value, doubtful in [("Cleo", "Tuesday", False), ("Dev", "Monday", True)]:
        assert table.view(hearer, "Ben").get("launch", "time") == value
        assert table.view(hearer).belief("launch", "time").doubtful == doubtful


def test_questions_do_not_rest_on_untrusted_words(table):
    table.say("Ana", "The well is poisoned. Cleo is a werewolf.")
    table.trust("Ben", "Ana")
    for claim in ("the well is poisoned", "Cleo is a werewolf"):
        assert table.ask(f"Does Ben think that {claim}?").text == "yes"
        assert table.ask(f"Does Dev think that {claim}?").text != "yes"


@pytest.mark.parametrize("pair", [("Dev", "Zed"), ("Zed", "Dev"), ("Dev", "dev"), ("Dev", [])])
def test_trust_needs_two_known_people(table, pair):
    with pytest.raises(InputError):
        table.trust(*pair)


def test_trust_follows_a_key_and_goes_with_an_erased_person(tmp_path):
    alex, sam = Person("U1", "Alex"), Person("U2", "Sam")
    tracker = Tracker("sceptical", [alex, sam])
    tracker.trust(sam, alex)
    call(tracker, alex, "seer")
    assert tracker.view("Sam").get(*ROLE) == "seer"
    assert tracker.view("Sam").claims(by="Alex")[0].speaker == "Alex"
    tracker.erase(person=alex)
    tracker.save(tmp_path / "log")
    assert "U1" not in (tmp_path / "log").read_text()


def test_the_rules_trust_and_muting_are_stored(tmp_path):
    with Tracker.open(tmp_path / "db", PEOPLE, rules="sceptical") as tracker:
        tracker.trust("Dev", "Ana")
        call(tracker, "Ana", "werewolf")
        tracker.mute("Ana")
        tracker.save(tmp_path / "log")
    with Tracker.open(tmp_path / "db") as reopened:
        for again in (reopened, Tracker.load(tmp_path / "log")):
            assert [again.view(one).get(*ROLE) for one in ("Dev", "Ben")] == ["werewolf", None]
            with pytest.raises(InputError, match="muted"):
                call(again, "Ana", "seer")


def test_someone_muted_hears_and_can_neither_speak_nor_edit(table):
    id = call(table, "Ana", "werewolf")
    table.mute("Ana")
    for options in ({}, {"to": "Ben"}, {"id": id}):
        with pytest.raises(InputError, match="muted"):
            call(table, "Ana", "seer", **options)
    call(table, "Ben", "villager")
    assert [one.value for one in table.view("Ana").claims()] == ["werewolf", "villager"]
    assert "muted" not in table.view("Ben").text()
    table.mute("Ana", False)
    call(table, "Ana", "seer")
    assert table.view("Ben").claims()[-1].value == "seer"
