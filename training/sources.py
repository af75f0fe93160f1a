"""Chats that people wrote, read from a folder that holds a copy of each source.

Only our labels are in this repository. The model card says where each source is to be had.
"""

import csv
import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from random import Random

Turns = list[tuple[str, str]]
"""The speaker and text of each message."""

_NAMES = ("Ana", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jude", "Kira", "Leo")
_ADDRESS = re.compile(
    r"\S+://\S+|\S+@\S+|\b(?:[\w-]+\.)+(?:com|org|net|edu|io)\b\S*|\b\d+(\.\d+){3}\b"
)
_PART = 40


@cache
def chats(folder: Path, source: str) -> dict[str, Turns]:
    """Return a source's chats by id, long ones in parts, with host names taken out."""
    found = {}
    for name, turns in SOURCES[source](folder):
        clean = [(who, " ".join(_ADDRESS.sub("LINK", text).split())) for who, text in turns]
        clean = [turn for turn in clean if turn[1]]
        for start in range(0, len(clean), _PART):
            found[f"{name}/{start // _PART}"] = clean[start : start + _PART]
    return found


def _named(chat: str, turns: Turns) -> tuple[str, Turns]:
    """Return a chat whose anonymous speakers have first names."""
    speakers = dict.fromkeys(who for who, _ in turns)
    names = dict(zip(speakers, Random(chat).sample(_NAMES, len(speakers)), strict=True))
    return chat, [(names[who], text) for who, text in turns]


def _chitchat(folder: Path) -> Iterator[tuple[str, Turns]]:
    for name, chat in json.loads((folder / "chitchat_dataset/dataset.json").read_bytes()).items():
        turns = []
        for run in chat["messages"]:
            texts = [message["text"].strip() for message in run]
            ended = [text + "." * text[-1:].isalnum() for text in texts[:-1]]
            turns.append((run[0]["sender"], " ".join([*ended, texts[-1]])))
        yield _named(name[:8], turns)


def _casino(folder: Path) -> Iterator[tuple[str, Turns]]:
    for chat in json.loads((folder / "CaSiNo/data/split/casino_train.json").read_bytes()):
        said = [line for line in chat["chat_logs"] if not re.match(r"\w+-\w+$", line["text"])]
        yield _named(str(chat["dialogue_id"]), [(line["id"], line["text"]) for line in said])


def _persuasion(folder: Path) -> Iterator[tuple[str, Turns]]:
    path = folder / "persuasionforgood/data/FullData/full_dialog.csv"
    with path.open(encoding="utf-8", newline="") as file:
        for name, rows in groupby(csv.DictReader(file), lambda row: row["B2"]):
            yield _named(name, [(row["B4"], row["Unit"]) for row in rows])


def _qmsum(folder: Path) -> Iterator[tuple[str, Turns]]:
    for path in sorted(folder.glob("QMSum/data/Product/all/*.json")):
        turns = []
        for line in json.loads(path.read_bytes())["meeting_transcripts"]:
            text = re.sub(r"\{\w+\}|_", "", line["content"])
            if len(text.split()) > 2:
                turns.append((line["speaker"], re.sub(r" +([.,?])", r"\1", text)))
        yield _named(path.stem, turns)


def _irc(folder: Path) -> Iterator[tuple[str, Turns]]:
    for path in sorted(folder.glob("irc-disentanglement/data/*/*.ascii.txt")):
        log = path.read_text(encoding="utf-8")
        yield path.name.split(".")[0], re.findall(r"^\[[\d:]+\] <(\w+)> (.*)", log, re.M)


def _llmafia(folder: Path) -> Iterator[tuple[str, Turns]]:
    """The lines of the human players, without those of the model that played among them."""
    for path in sorted(folder.glob("LLMafia/games/*/public_daytime_chat.txt")):
        players = json.loads(path.with_name("config.json").read_bytes())["players"]
        people = {player["name"] for player in players if not player["is_llm"]}
        lines = re.findall(r"^\[[\d:]+\] (\w+): (.*)", path.read_text(encoding="utf-8"), re.M)
        yield path.parent.name, [line for line in lines if line[0] in people]


def _avalon(folder: Path) -> Iterator[tuple[str, Turns]]:
    for path in sorted(folder.glob("avalon-nlu/*.json")):
        lines = json.loads(path.read_bytes())["messages"].values()
        yield path.stem, [(m["player"], m["msg"]) for m in lines if m["player"] != "system"]


SOURCES: dict[str, Callable[[Path], Iterator[tuple[str, Turns]]]] = {
    "avalon": _avalon,
    "casino": _casino,
    "chitchat": _chitchat,
    "irc": _irc,
    "llmafia": _llmafia,
    "persuasion": _persuasion,
    "qmsum": _qmsum,
}
