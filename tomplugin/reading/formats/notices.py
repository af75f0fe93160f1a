"""A chat's notices: "Ana added Ben", "+1 555 0142 left"."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal

from tomplugin.beliefs.names import fold
from tomplugin.narration import listed
from tomplugin.reading.formats.parts import Notice
from tomplugin.reading.formats.translations import in_english

_CHAT = r"(?:(?:the|this) (?:group|chat|channel|room|conversation|community|call|meeting)|#\S+)"
_HARMLESS = re.compile(
    r"(?:messages|chats) (?:and calls|to this|you send|in this)|this (?:chat|group|business) "
    r"|your security code|disappearing messages|only (?:admins|messages)|waiting for this message"
    r"|(?:missed|silenced) (?:\w+ ){1,2}call|you(?:['’]re| are| blocked| unblocked)|tap to "
    r"|welcome to the|anyone in the community|new members need"
    r"|.{1,200}? (?:requested to join|is a contact|uses a default timer"
    r"|(?:added|removed) the group)",
    re.I,
)
_DEED = re.compile(
    r"(.{1,200}?) (?:created (?:this |the )?(?:group|community|channel)"
    r"|is (?:now|no longer) an admin"
    r"|changed (?:the|this|their|his|her|settings)\b|deleted (?:this|the) group|turned o(?:n|ff) "
    r"|(?:un)?pinned a |started a (?:\w+ )?(?:call|chat)|(?:updated|reset) (?:the|this) )"
)
_RENUMBERED = re.compile(r"(.+?) changed to (\+.+)")
_MOVES: list[tuple[re.Pattern[str], Literal["in", "out"]]] = [
    (
        re.compile(rf"(?P<who>.+?) (?:was|were|has been) (?:removed|kicked)(?: from {_CHAT})?"),
        "out",
    ),
    (re.compile(r"(?P<who>.+?) (?:was|were) (?:removed|kicked) by (?P<by>.+)"), "out"),
    (re.compile(rf"(?P<who>.+?) (?:was|were|has been) added(?: (?:to|from) {_CHAT})?"), "in"),
    (re.compile(r"(?P<who>.+?) (?:was|were) added by (?P<by>.+)"), "in"),
    (re.compile(rf"(?P<by>.+?) (?:removed|kicked) (?P<who>.+?)(?: from {_CHAT})?"), "out"),
    (re.compile(rf"(?P<by>.+?) added (?P<who>.+?)(?: to {_CHAT})?(?:\. Tap to .*)?"), "in"),
    (re.compile(rf"(?P<who>.+?) (?:has |have )?left(?: {_CHAT})?"), "out"),
    (re.compile(rf"(?P<who>.+?) (?:has )?joined(?: {_CHAT}| (?:using|via|from|by) .+)?"), "in"),
]
_SEPARATOR = re.compile(r"(,? and |, )")
_UNNAMED = re.compile(r"\d+ others?|\d+ more|others")
_PHONE = re.compile(r"\+[\d\s()\u2010-\u2015.-]{6,}")
_LONGEST_NOTICE = 4_000
_MOST_PIECES = 7
"""How many pieces one name may fall into when a list is cut at its commas and "and"s."""


def moved(
    people: Iterable[str], way: Literal["in", "out"], channel: str | None, by: str | None = None
) -> Notice:
    """Return a notice, in plain words, for a format that records the change and not a sentence."""
    names = tuple(people)
    if by is None or by in names:
        text = f"{listed(names)} {'joined' if way == 'in' else 'left'}."
    else:
        text = f"{by} {'added' if way == 'in' else 'removed'} {listed(names)}."
    return Notice(names, way, text, channel, by)


def is_notice(text: str) -> bool:
    """Whether text opens as a notice that changes nobody's membership."""
    return bool(_HARMLESS.match(text) or _DEED.match(text))


def not_understood(lines: Sequence[int]) -> list[str]:
    """Return the warning for the lines of a chat that are neither messages nor known notices."""
    warning = (
        f"{len(lines):,} of the chat's notices were not understood, the first on line "
        f"{min(lines, default=0)}. Those whom one names get nothing until they next post."
    )
    return [warning] if lines else []


class NoticeReader:
    """Reads the notices of one file, whose senders are known."""

    def __init__(self, senders: dict[str, str]) -> None:
        """`senders` gives each person's name by the way in which the file shows it."""
        self._names = {_key(shown.lstrip("~ ")): name for shown, name in senders.items()}
        self._names |= {_key(shown): name for shown, name in senders.items()}
        self._senders = dict.fromkeys(senders.values())

    def read(self, text: str, seen: Iterable[str] = ()) -> list[Notice] | None:
        """Return what a notice says, or `None` if it is not understood.

        `seen` holds the senders so far, who cannot be among the "3 others" that someone added.
        """
        line = text.partition("\n")[0][:_LONGEST_NOTICE].removesuffix(".")
        told = self._read_english(line, seen)
        if told is None and (english := in_english(line)):
            told = self._read_english(english, seen) or []
            # The wording may have changed, so any other sender that it names is in doubt.
            meant = {one for notice in told for one in (*notice.people, notice.by)}
            others = (one for one in self.doubt(line).people if one not in meant)
            told += [Notice(tuple(others), "unsure")] if any(one.people for one in told) else []
        return told

    def _read_english(self, line: str, seen: Iterable[str]) -> list[Notice] | None:
        if _HARMLESS.match(line):
            return []
        if deed := _DEED.match(line):
            return [Notice((), "in", by=person) for person in self._people(deed[1])]
        if change := _RENUMBERED.fullmatch(line):
            old, new = map(self._people, change.groups())
            return [Notice(new, "in"), Notice(old, "out", line)]
        for pattern, way in _MOVES:
            if match := pattern.fullmatch(line):
                people = self._people(match["who"])
                by = next(iter(self._people(match.groupdict().get("by") or "")), None)
                named = tuple(person for person in people if not _UNNAMED.fullmatch(person))
                doubtful = self._namesakes(named)
                if named != people:
                    doubtful += tuple(self._senders.keys() - (seen if way == "in" else ()))
                unsure = tuple(sorted(set(doubtful) - {*named, by}))
                return [Notice(named, way, line, by=by), Notice(unsure, "unsure")]
        return None

    def doubt(self, text: str) -> Notice:
        """Return that a notice which is not understood may have moved any sender that it names."""
        words, digits = fold(text), re.sub(r"[\s()\u2010-\u2015.-]", "", text)
        named = (
            name
            for key, name in self._names.items()
            if (key.startswith("+") and key in digits)
            or (key in words and re.search(rf"(?<![a-z]){re.escape(key)}(?![a-z])", words))
        )
        return Notice(tuple(dict.fromkeys(named)), "unsure")

    def _people(self, listing: str) -> tuple[str, ...]:
        """Split a list, keeping whole a sender such as "Mum and Dad". "You" got the whole file."""
        pieces, people = _SEPARATOR.split(listing), []
        while pieces:
            lengths = range(min(len(pieces), _MOST_PIECES), 0, -2)
            length = next((n for n in lengths if _key("".join(pieces[:n])) in self._names), 1)
            shown = "".join(pieces[:length]).strip()
            if _key(shown) in self._names or fold(shown.lstrip("~ ")) not in ("you", ""):
                people.append(self._names.setdefault(_key(shown), self._new(shown)))
            del pieces[: length + 1]
        return tuple(people)

    def _new(self, shown: str) -> str:
        bare = shown.lstrip("~ ")
        return shown if _key(bare) in self._names else bare

    def _namesakes(self, people: tuple[str, ...]) -> tuple[str, ...]:
        """Return the senders whom a name that no sender has may be short for."""
        short = {fold(person) for person in people if person not in self._senders}
        return tuple(name for name in self._senders if fold(name).partition(" ")[0] in short)


def _key(name: str) -> str:
    return re.sub(r"[^\d+]", "", name) if _PHONE.fullmatch(name) else fold(name)
