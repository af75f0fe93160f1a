"""Short chats made from `data/contrasts.txt` and the facts of our own chats.

Denials, doubts and reported beliefs are rare in natural talk, and differ from a statement by a
word or two. These put them side by side.
"""

import re
from collections.abc import Iterator
from random import Random

from training.corpus import DATA, Chat

_CHATS = 330
_PEOPLE = ("Ana", "Ben", "Cleo", "Dev")
_PREPOSITIONS = {"time": ("", "on ", "at "), "location": ("in ",), "amount": ("",), "value": ("",)}


def contrasts(chats: list[Chat], rng: Random) -> Iterator[Chat]:
    """Yield chats that state a fact, and then change, doubt, report or only mention it."""
    sections = re.split(r"\[(\w+)\]\n", (DATA / "contrasts.txt").read_text(encoding="utf-8"))
    wordings = {
        name: body.strip().splitlines()
        for name, body in zip(sections[1::2], sections[2::2], strict=True)
    }
    facts = [fact for chat in chats for fact in _short_facts(chat)]
    for number in range(_CHATS):
        messages = []
        for subject, attribute, value in rng.sample(facts, 2):
            others = [fact[2] for fact in facts if fact[1] == attribute and fact[2] != value]
            slots = {"s": subject, "p": rng.choice(_PREPOSITIONS[attribute]), "o": value}
            for kind in ("stated", *rng.choice([["changed"], ["changed", "nothing"]])):
                speaker, other = rng.sample(_PEOPLE, 2)
                slots |= {"n": other, "v": value if kind == "stated" else rng.choice(others)}
                text, *label = rng.choice(wordings[kind]).format(**slots).split(" || ")
                labels = [f"{subject} ; {attribute} ; {one}" for one in label]
                messages.append((speaker, _typed(text, rng), labels))
        if rng.random() < 0.4:
            slots = dict(zip("inm", rng.sample(_PEOPLE, 3), strict=True))
            slots["r"] = rng.choice(["good", "evil"])
            text, _, people = rng.choice(wordings["roles"]).format(**slots).partition(" || ")
            messages.append(
                (slots["i"], text, [f"{p} ; role ; {slots['r']}" for p in people.split()])
            )
        yield Chat("contrasts", str(number), messages)


def _short_facts(chat: Chat) -> Iterator[tuple[str, str, str]]:
    people = {who for who, _, _ in chat.messages}
    for label in (label for _, _, labels in chat.messages for label in labels):
        match = re.fullmatch(r"([\w ]+) ; (\w+) ; (?!NOT|in |on |at )([^ ?]+(?: \S+)?)", label)
        if match and match[2] in _PREPOSITIONS and match[1] not in people:
            yield match[1], match[2], match[3]


def _typed(text: str, rng: Random) -> str:
    return text[0].upper() + text[1:] + "." * text[-1].isalnum() if rng.random() < 0.5 else text
