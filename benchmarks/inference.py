"""How often the local inference model retires the right facts. It needs `tomplugin[nli]`.

    python -m benchmarks.inference

The pairs are model-written and model-labelled.
"""

from tomplugin.beliefs.facts import Fact
from tomplugin.reading.model import LocalInference
from tomplugin.reading.model.inference import statement

# A resulting state, its subject, a fact that it ends, and a fact that it leaves standing.
CHANGES = [
    ("The lamp is smashed to pieces.", "lamp", ("power", "on"), ("colour", "red")),
    ("The review is cancelled.", "review", ("time", "Tuesday"), ("topic", "pricing")),
    ("The apple has been eaten.", "apple", ("location", "bowl"), ("owner", "Ana")),
    ("The door is wide open.", "door", ("lock", "locked"), ("colour", "green")),
    ("The soup is frozen solid.", "soup", ("temperature", "hot"), ("location", "pot")),
    ("The shirt is soaked with rain.", "shirt", ("state", "dry"), ("size", "large")),
    ("The car has been sold to Ben.", "car", ("owner", "Ana"), ("location", "garage")),
    ("The shop has shut down for good.", "shop", ("status", "open"), ("location", "arcade")),
    ("The tickets are free.", "ticket", ("price", "20 euros"), ("seat", "row F")),
    ("The tank is empty.", "tank", ("contents", "diesel"), ("location", "yard")),
    ("The letter is burnt to ash.", "letter", ("condition", "intact"), ("author", "Cleo")),
    ("Ben is fast asleep.", "Ben", ("activity", "cooking"), ("job", "teacher")),
    ("The phone's battery is dead.", "phone", ("power", "on"), ("location", "drawer")),
    ("The cake is baked.", "cake", ("state", "raw"), ("flavour", "lemon")),
    ("Cleo has retired.", "Cleo", ("status", "employed"), ("home town", "Leeds")),
]


def main() -> None:
    """Print how many of each kind of fact were retired."""
    inference = LocalInference()
    for name, column in (("ended, and retired", 0), ("still true, and retired", 1)):
        pairs = [(state, statement(Fact(of, *facts[column]))) for state, of, *facts in CHANGES]
        print(f"{name}: {sum(inference.contradicts(pairs))} of {len(pairs)}")


if __name__ == "__main__":
    main()
