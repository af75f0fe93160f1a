"""A small game of Werewolf for tests."""

from tomplugin import Tracker
from tomplugin.roles import Deck, Table

ROLES = {"Ana": "werewolf", "Ben": "villager", "Cleo": "seer", "Dev": "werewolf", "Eli": "villager"}
PLAYERS = tuple(ROLES)
DECK = Deck(
    ROLES.values(),
    evil="werewolf",
    sees={"werewolf": "werewolf"},
    informed="seer",
    aliases={"wolf": "werewolf"},
)
TABLE = Table(DECK, PLAYERS)


def started(table=TABLE, roles=ROLES):
    """A tracker in which these roles have been dealt."""
    tracker = Tracker()
    tracker.record(table.deal(roles))
    return tracker
