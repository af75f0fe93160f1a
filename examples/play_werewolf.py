"""A game of Werewolf, as its first victim watched it. A model, if named, plays Ana.

python examples/play_werewolf.py [provider:name]
"""

import sys

from tomplugin import Tracker
from tomplugin.werewolf import game_graph

agents = {"Ana": sys.argv[1]} if len(sys.argv) > 1 else {}
state = game_graph(agents).invoke({"messages": [], "seed": 4})
tracker, victim = Tracker.from_state(state), state["game"]["dead"][0]

print(f"What {victim} perceived:\n{tracker.view(victim).text()}\n")

print(f"Claims that {victim} saw proved false:")
for claim in tracker.view(victim).claims(attribute="role"):
    if claim.disproof:
        print(f"{claim.speaker} called {claim.subject} {claim.value}. {claim.disproof.text}")

print(f"\nThe night channel, which {victim} never heard:")
for event in tracker.view().events():
    if event.channel:
        print(event.line)
