"""A game of Werewolf. Run it with `{}`, or with `{"seed": 1}` for the same game each time.

Eight bots play. Name a model in TOMPLUGIN_MODEL, and it takes every seat behind the gate.
"""

import os

from tomplugin.werewolf import game_graph

PLAYERS = ["Ana", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hana"]

model = os.environ.get("TOMPLUGIN_MODEL")
graph = game_graph(dict.fromkeys(PLAYERS, model) if model else None, players=PLAYERS)
