import pytest
from support.roles import DECK, TABLE

from tomplugin.roles import Table

WOLF, SEER, GOOD = ("werewolf",), ("seer",), ("villager", "seer")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I'm the seer, and Dev is a wolf.", {"Cleo": SEER, "Dev": WOLF}),
        ("Seer here. The werewolves are Ana and Dev.", {"Cleo": SEER, "Ana": WOLF, "Dev": WOLF}),
        ("ana & dev are both wolves", {"Ana": WOLF, "Dev": WOLF}),
        ("Neither Ben nor Eli is evil.", {"Ben": GOOD, "Eli": GOOD}),
        ("Dev is the wolf here.", {"Dev": WOLF}),
        ("so i have the seer card", {"Cleo": SEER}),
        ("Seer is my role.", {"Cleo": SEER}),
        ("I think the seer should stay quiet.", {}),
        ("I am trying to protect the seer.", {}),
        ("Luck made me the seer this time.", {"Cleo": SEER}),
        ("Ana or Dev is a wolf.", {}),
        ("Is Dev a wolf?", {}),
        ("This is a good plan.", {}),
        ("I have an evil idea.", {}),
        ("Dev is good at chess.", {}),
        ("Dev's target was the seer.", {}),
        ("Dev's card is werewolf.", {"Dev": WOLF}),
        ("Dev is guarding the seer.", {}),
        ("No chance Dev is evil.", {"Dev": GOOD}),
        ("Good morning, everyone.", {}),
    ],
)
def test_a_remark_is_read_with_the_decks_own_words(text, expected):
    assert {claim.subject: claim.what for claim in TABLE.claims("Cleo", text)} == expected


def test_numbered_players_are_known_by_their_short_names():
    table = Table(DECK, [f"player-{number}" for number in range(1, 6)])
    facts = table.read("player-1", "P2 and player 4 are evil")
    assert [(fact.subject, fact.value) for fact in facts] == [
        ("player-2", "evil"),
        ("player-4", "evil"),
    ]
