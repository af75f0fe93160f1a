"""Hidden roles in any game: the deck, the evidence, and each player's exact posterior."""

from tomplugin.roles._deals import Deals
from tomplugin.roles._deck import Deck
from tomplugin.roles._evidence import Among, Behaviour, Claim, Vote, holds
from tomplugin.roles._posterior import ContradictionError, Posterior
from tomplugin.roles._table import Table

__all__ = [
    "Among",
    "Behaviour",
    "Claim",
    "ContradictionError",
    "Deals",
    "Deck",
    "Posterior",
    "Table",
    "Vote",
    "holds",
]
