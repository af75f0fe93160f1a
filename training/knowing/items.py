"""Questions of the form "Does X know this information?", on conversations that X partly missed.

Each text file here holds model-written, model-labelled statements about one kind of conversation:

    # ID               a conversation: its id in the source, or a title
    3 Ana: words       one of its turns, if we wrote it
    away Ana 4 9       Ana missed turns 4 to 9, if we wrote it
    4,5 | 9 :: words   a statement, known by hearing both 4 and 5, or else 9
    - :: words         a statement that nobody made

QMSum's statements are its own questions and answers, which people wrote.
"""

import csv
import json
import re
from collections.abc import Collection, Iterator
from itertools import groupby
from pathlib import Path
from random import Random
from typing import NamedTuple

from tomplugin import Tracker

Turns = list[tuple[str, str]]
Sources = list[set[int]]
"""Sets of turns, any one of which makes a statement known."""

LISTENER = "Quinn"
_SPEAKERS = ("Nora", "Emil")
_OTHERS = ("Zora", "Yann")
_SEQUELS = 3
"""How many other conversations follow in most items, heard or missed, to give look-alike lines."""
_ABSENCES = (2, 5)
"""The most turns in the shorter absences."""
_MEETINGS, _LONGEST_SPAN, _MARGIN = 50, 40, 25
"""How many meetings are used, the most turns behind an answer, and the turns kept around them."""


class KnowingItem(NamedTuple):
    """A conversation, who missed which of its turns, and whether they know a statement."""

    conversation: str
    turns: Turns
    person: str
    away: Collection[int]
    statement: str
    knows: bool
    was_said: bool = True

    def tracker(self, *, read: bool) -> Tracker:
        """Return the conversation as a log. Without `read`, no facts are taken from it."""
        tracker = Tracker(participants=sorted({self.person, *(who for who, _ in self.turns)}))
        for number, (speaker, text) in enumerate(self.turns):
            if number in self.away and number - 1 not in self.away:
                tracker.leave(self.person)
            elif number - 1 in self.away and number not in self.away:
                tracker.enter(self.person)
            tracker.say(speaker, text, facts=None if read else [])
        return tracker


def items(kind: str, folder: Path) -> Iterator[KnowingItem]:
    """Yield the items of one kind. `folder` holds a copy of each source of people's chats."""
    if kind == "qmsum":
        yield from _meetings(folder)
        return
    chats = _CHATS[kind](folder) if kind in _CHATS else {}
    blocks = Path(__file__).with_name(f"{kind}.txt").read_text("utf-8").split("# ")[1:]
    for block in blocks:
        name, turns = block.partition("\n")[0], _turns(block, chats)
        made = []
        for where, statement in re.findall(r"^(.+) :: (.*)", block, re.M):
            if where == "-":
                yield KnowingItem(name, turns, LISTENER, range(0), statement, False, False)
            else:
                made.append((statement, [set(map(int, s.split(","))) for s in where.split("|")]))
        for person, first, last in re.findall(r"^away (\w+) (\d+) (\d+)", block, re.M):
            away = range(int(first), int(last) + 1)
            for statement, sources in made:
                if (knows := _knows(sources, away)) is not None:
                    yield KnowingItem(name, turns, person, away, statement, knows)
        others = Random(name).sample([other for other in blocks if other != block], _SEQUELS)
        longer = turns + [
            (_OTHERS[n % 2], text)
            for other in others
            for n, (_, text) in enumerate(_turns(other, chats))
        ]
        for statement, sources in [*made, *_joined(made)]:
            for number, item in enumerate(_drawn(name, turns, statement, sources)):
                sequels = range(len(turns), len(longer))
                padded = item._replace(turns=longer)
                variants = [item, padded, padded._replace(away={*item.away, *sequels})]
                yield variants[(number + len(statement)) % len(variants)]


def _turns(block: str, chats: dict[str, list[str]]) -> Turns:
    texts = chats.get(block.partition("\n")[0], [])
    written = re.findall(r"^\d+ (\w+): (.*)", block, re.M)
    return written or [(_SPEAKERS[n % 2], text) for n, text in enumerate(texts)]


def _joined(made: list[tuple[str, Sources]]) -> Iterator[tuple[str, Sources]]:
    """Yield pairs of statements as one, which someone who heard only half does not know."""
    plain = [(text, sources) for text, sources in made if "?" not in text and len(sources) == 1]
    for (first, [one]), (second, [other]) in zip(plain[::2], plain[1::2], strict=False):
        yield f"{first} {second}", [one | other]


def _knows(sources: Sources, away: range) -> bool | None:
    """Return whether some source was heard whole, or `None` if most of one was."""
    missed = min(len(source.intersection(away)) / len(source) for source in sources)
    return None if 0 < missed < 1 / 2 else missed == 0


def _drawn(name: str, turns: Turns, statement: str, sources: Sources) -> Iterator[KnowingItem]:
    """Yield a silent listener's absences, short and long, that hide a statement or do not."""
    spans = [range(a, b) for b in range(len(turns) + 1) for a in range(b)]
    Random(statement).shuffle(spans)
    for knows in (True, False):
        fitting = [span for span in spans if _knows(sources, span) is knows]
        for longest in (*_ABSENCES, 2 * len(turns) // 3):
            if away := next((span for span in fitting if len(span) <= longest), None):
                fitting.remove(away)
                yield KnowingItem(name, turns, LISTENER, away, statement, knows)


def _meetings(folder: Path) -> Iterator[KnowingItem]:
    for path in sorted(folder.glob("QMSum/data/Product/all/*.json"))[::2][:_MEETINGS]:
        meeting = json.loads(path.read_bytes())
        for query in meeting["specific_query_list"]:
            (first, last), *others = (map(int, span) for span in query["relevant_text_span"])
            if others or last - first > _LONGEST_SPAN or not query["query"].endswith("?"):
                continue
            turns: Turns = []
            source = set()
            for number, line in enumerate(meeting["meeting_transcripts"]):
                text = re.sub(r" +([.,?])", r"\1", re.sub(r"\{\w+\}|_", "", line["content"]))
                if first - _MARGIN <= number <= last + _MARGIN and len(text.split()) > 3:
                    source |= {len(turns)} if first <= number <= last else set()
                    turns.append((line["speaker"], text.strip()))
            statement = f"{query['query']} {query['answer']}"
            if source:  # no one turn is marked as the key, so all of them are missed or none
                start, stop = min(source), max(source) + 1
                for away in filter(None, (range(start // 2), range(stop + 2, len(turns)))):
                    yield KnowingItem(path.stem, turns, LISTENER, away, statement, True)
                for away in (range(start, stop), range(stop)):
                    yield KnowingItem(path.stem, turns, LISTENER, away, statement, False)


def _chitchat(folder: Path) -> dict[str, list[str]]:
    chats = json.loads((folder / "chitchat_dataset/dataset.json").read_bytes())
    return {
        name: [" ".join(message["text"] for message in run) for run in chat["messages"][:24]]
        for name, chat in chats.items()
    }


def _casino(folder: Path) -> dict[str, list[str]]:
    chats = json.loads((folder / "CaSiNo/data/split/casino_train.json").read_bytes())
    return {
        str(chat["dialogue_id"]): [
            line["text"] for line in chat["chat_logs"] if not line["text"].endswith("-Deal")
        ]
        for chat in chats
    }


def _persuasion(folder: Path) -> dict[str, list[str]]:
    path = folder / "persuasionforgood/data/FullData/full_dialog.csv"
    with path.open(encoding="utf-8", newline="") as file:
        return {
            name: [
                " ".join(row["Unit"] for row in run)
                for _, run in groupby(rows, lambda row: row["B4"])
            ]
            for name, rows in groupby(csv.DictReader(file), lambda row: row["B2"])
        }


_CHATS = {"chitchat": _chitchat, "casino": _casino, "persuasion": _persuasion}
