"""The labelled chats, split into those to train on and those held out."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from training import sources

DATA = Path(__file__).parent / "data"
HELD_OUT_SOURCE = "persuasion"
_HELD_OUT_GAMES = ("7ax9by", "Pdy7aQ")
_HELD_OUT_SHARE = {"work": 4, "life": 4, "mixed": 4, "chitchat": 12}
"""One chat in this many is held out."""


class Chat(NamedTuple):
    """A chat, with each message's labels as `FORMAT.md` writes them."""

    source: str
    title: str
    messages: list[tuple[str, str, list[str]]]

    @property
    def is_held_out(self) -> bool:
        """Whether this chat is only for measuring."""
        if share := _HELD_OUT_SHARE.get(self.source):
            return zlib.crc32(self.title.split("/")[0].encode()) % share == 0
        return self.source == HELD_OUT_SOURCE or self.title.startswith(_HELD_OUT_GAMES)

    def __str__(self) -> str:
        lines = (" || ".join([f"{who}: {text}", *facts]) for who, text, facts in self.messages)
        return "\n".join([f"# {self.title}", *lines, "", ""])


def chats(folder: Path) -> Iterator[Chat]:
    """Yield our own chats, then people's, whose text is read from the sources in `folder`."""
    for path in sorted(DATA.glob("written/*.txt")):
        for title, lines in _blocks(path):
            yield Chat(path.stem, title, [(*said.partition(": ")[::2], f) for said, f in lines])
    for path in sorted(DATA.glob("labels/*.txt")):
        for title, lines in _blocks(path):
            source, name = title.split()
            labels = {int(number): facts for number, facts in lines}
            turns = enumerate(sources.chats(folder, source)[name])
            yield Chat(source, name, [(who, text, labels.get(n, [])) for n, (who, text) in turns])


def _blocks(path: Path) -> Iterator[tuple[str, list[tuple[str, list[str]]]]]:
    for block in re.split(r"(?m)^# ", path.read_text(encoding="utf-8"))[1:]:
        title, *lines = filter(str.strip, block.splitlines())
        parts = ([part.strip() for part in line.split("||")] for line in lines)
        yield title.strip(), [(first, rest) for first, *rest in parts]
