"""Stated audiences: "Ana (to Ben):", "[DM to Ben]", "(whispering)" and the like."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import islice

from tomplugin import limits
from tomplugin.beliefs.names import fold
from tomplugin.reading.formats import lookalikes
from tomplugin.reading.formats.labels import label
from tomplugin.reading.formats.members import with_outsiders
from tomplugin.reading.formats.parts import Attendance, Notice, Part, Turn

_HUSHED = (
    r"whisper\w*|privat\w*|aside|quiet(?:ly)?|secret(?:ly)?|softly|mutter\w*|murmur\w*|mouth[si]\w*"
    r"|dm(?:s|ing)?|pm|direct(?:ly| message)?|sotto voce|under (?:\w+ )?breath|hushed"
    r"|low(?:er\w*)? (?:\w+ )?voice|confiden(?:ce|tial\w*)|text(?:s|ing|ed)?|side ?(?:chat|bar)"
    r"|off the record|pass\w+ a note|discreetly|undertone|low(?=,? to\b)|sotto"
    r"|(?<!\w )apart(?! from)|in(?:to)? \S+ ear"
)
_PRIVATE = re.compile(rf"\b(?:{_HUSHED})\b", re.I)
_SURELY_PRIVATE = re.compile(
    r"\b(?:whisper|privat|secret|dm\b|direct m|aside|confiden|sotto|(?<!\w )apart\b(?! from))"
    r"|^in(?:to)? \S+ ear\b",
    re.I,
)
_PUT_ASIDE = re.compile(r"\b(?!(?:take|draw|pull|lead)s (?:him|her) aside)\w+s \w+.* aside", re.I)
_INWARD = re.compile(r"\b(?:\w*self|thinking|thinks|thoughts?|internally|inwardly)\b", re.I)
_ALOUD = re.compile(r"\b(?:aloud|out loud|loudly|shout\w*|publicly|openly|yell\w*)\b", re.I)
_GESTURE = re.compile(r"\b(?:turn|nod|point|wav|gestur|repl|respond|listen|look)\w* to\b", re.I)
_TARGET = re.compile(r"(?:\bto\b:?|->|→|@)\s*(.+)", re.I)
_TARGET_IF_HUSHED = re.compile(
    r"\b(?:with|for|in(?:to)?(?= \S+['’]s ear)|dm(?:s|ing)?|pm|text(?:s|ing)"
    r"|whispers?(?! in)|(?:tak|draw|pull|lead)\w+(?= .+ aside)):? (.+)",
    re.I,
)
_PADDING = re.compile(
    rf"\b(?:so|while|as|via|over|by|in|on|behind|without|before|after)\b.*|['’]s ear.*"
    rf"|\b(?:{_HUSHED}|only|just|alone|both|message)\b|[()\[\]*@]",
    re.I,
)
_EVERYONE = re.compile(
    r"(?:the |whole |entire ){0,2}(?:all|every(?:one|body)\b.*|group|room|table|team|others|class"
    r"|channel|chat|both|them|rest|party)",
    re.I,
)
_EXCEPT = re.compile(
    r"\b(?:every(?:one|body)|all) (?:except|but|apart from)(?: for)? (.+)"
    r"|\bso (?:that )?(.+?) (?:can ?not|can['’]t|does ?n['’o]t|won['’]t) (?:over)?hear",
    re.I,
)
_QUALIFIED = re.compile(
    r"every(?:one|body) (?!else$|in meeting$)|all (?:but|except|apart) |not ", re.I
)
_EARSHOT = re.compile(r"\b(?:only|just) (.+?) (?:can |could |will )?(?:hears?|sees?)\b", re.I)
_OUT_OF_EARSHOT = re.compile(r"(?:not|n['’]t) (?:over)?hear|out of earshot|under \w+ breath", re.I)
_SEPARATOR = re.compile(r"[,;&+/、]|\band\b")
_OPENING_NOTE = re.compile(r"\(([^()\n]{1,120})\)|\[([^\[\]\n]{1,120})\]|\*([^*\n]{1,120})\*")
_INNER_NOTE = re.compile(rf"(?<=[.!?…] )(?:{_OPENING_NOTE.pattern})")
_ACTED_OUT = re.compile(
    r"\b(?:whisper(?:s|ed|ing)?|aside|privately|secretly|confidentially|sotto voce"
    r"|in (?:private|confidence|secret|\S+ ear)|to (?:her|him|them)sel\w+)"
    r"(?:$|[.,:]| (?:to|with|in|so|\w+ly))"
    rf"|^(?:(?:{_HUSHED}|\w+ly),? (?:message )?to|(?-i:to)) (?-i:[A-Z@])",
    re.I,
)
_INVITING = re.compile(r"\b(?:me|us|you|please|if)\b", re.I)
_NAMING = re.compile(rf"\b(?:{_HUSHED}|message|only|just|to|for|with)\b|->|[→@]", re.I)
_ADDRESSING = re.compile(rf"[(\[,] ?(?:to|only|just|{_HUSHED})\b|->|=>|→| (?:to|whispers?) [A-Z@]")
_COMMAND = re.compile(r"/(?:w|whisper|msg|dm|pm|tell) @?([^\s:,]{1,40})[:,]? ", re.I)
_MOST_NOTES = 20


def names_in(listing: str) -> tuple[str, ...]:
    """Split "Ana, Ben and Cleo" into names."""
    names = (" ".join(piece.split()).strip(".:-–—'\"") for piece in _SEPARATOR.split(listing))
    return tuple(name for name in names if fold(name))


def stated_audience(listing: Iterable[str]) -> tuple[str, ...] | None:
    """Return the names in a `to` field, or `None` where it means everyone."""
    names = tuple(listing)
    return None if any(_EVERYONE.fullmatch(name) for name in names) else names


def is_qualified(listing: str) -> bool:
    """Whether a `to` field is for some of everyone, as "all but Ben" or "everyone in sales" is."""
    return _QUALIFIED.match(listing) is not None


def is_hushed(note: str) -> bool:
    """Whether a note on a turn may keep it from some of those who are there."""
    return any(cue.search(note) for cue in (_PRIVATE, _INWARD, _EARSHOT, _OUT_OF_EARSHOT, _EXCEPT))


def states_audience(words: str) -> bool:
    """Whether the words before a colon say whom a turn is for, as "Ana (to Ben)" does."""
    return _ADDRESSING.search(words) is not None


def sent_by(sender: str, text: str) -> Turn:
    """Return an export's message. A script written in its layout may have a note by the name."""
    noted = label(f"{sender}: ") if states_audience(sender) else None
    name, manner = (noted.name, noted.note) if noted and noted.note else (sender, "")
    return Turn(name, text, manner=manner, exported=True)


def settled(parts: Sequence[Part]) -> list[Part]:
    """Give each person one spelling, and each turn the audience that its notes state.

    A note cannot bring a message to someone whom a notice has kept out of its chat.
    """
    others = lookalikes.numbered(parts)
    parts = lookalikes.renamed(parts, others)
    cast = _Cast(parts, others)
    done: list[Part] = []
    last: Turn | None = None
    for part, outside in with_outsiders(parts):
        if isinstance(part, Turn):
            turn = part._replace(speaker=cast.spelling(part.speaker))
            pieces = _pieces(turn, cast, last) if part.channel is None else _in_channel(turn, cast)
            done += pieces if part.to is not None else (_less(one, outside) for one in pieces)
            last = pieces[-1]
        elif isinstance(part, Attendance):
            done.append(Attendance(cast.stated(part.people)))
        else:
            done.append(part)
    return done


def _less(turn: Turn, people: Collection[str]) -> Turn:
    return turn._replace(to=tuple(one for one in turn.to if one not in people)) if turn.to else turn


def _in_channel(turn: Turn, cast: "_Cast") -> list[Turn]:
    """All of a channel's members get a post, unless a note in a written script narrows it."""
    if turn.exported and not turn.manner:
        return [turn]
    members = turn.to or ()
    return [
        piece._replace(to=members)
        if piece.to is None
        else _less(piece, {*piece.to} - {*members})._replace(channel=None)
        for piece in _pieces(turn._replace(to=None), cast, None)
    ]


class _Cast:
    """The speakers of a document, found by whole name or by a word that only one name has."""

    def __init__(self, parts: Sequence[Part], others: Mapping[str, str]) -> None:
        self._others = others
        self.names: dict[str, str] = {}
        exact: set[str] = set()
        for part in parts:
            if isinstance(part, Turn):
                self.names.setdefault(fold(part.speaker), part.speaker)
                exact.update([fold(part.speaker)] if part.exported else ())
        for part in parts:
            for name in part.people if isinstance(part, Notice) else ():
                self.names.setdefault(fold(name), name)
        limits.enforce("participants", len(self.names), limits.PARTICIPANTS)
        for key, name in self.names.items():
            chorus = names_in(name)
            if (
                key not in exact
                and len(chorus) > 1
                and all(fold(one) in self.names for one in chorus)
            ):
                self.names[key] = self.names[fold(chorus[0])]
        self._is_exact = bool(exact)
        self._by_word: dict[str, list[str]] = {}
        for key, name in self.names.items():
            for word in key.split() if key == fold(name) else ():
                self._by_word.setdefault(word, []).append(name)

    def spelling(self, name: str) -> str:
        return self.names.get(fold(name), name)

    def stated(self, names: tuple[str, ...]) -> tuple[str, ...]:
        """Those whom a field names. In an export, "Ben" is not short for "Ben Ode"."""
        return tuple(map(self.spelling if self._is_exact else self.resolve, names))

    def resolve(self, name: str) -> str:
        name = self._others.get(name.lower(), name)
        if fold(name) not in self.names:
            name = unicodedata.normalize("NFKC", name)
        sharing = self._by_word.get(fold(name), [])
        return self.names.get(fold(name), sharing[0] if len(sharing) == 1 else name)

    def among(self, listing: str) -> tuple[str, ...]:
        """The speakers and other proper names in a list of addressees."""
        names = map(self.resolve, names_in(_PADDING.sub("", listing)))
        return tuple(name for name in names if fold(name) in self.names or not name[0].islower())


def _pieces(turn: Turn, cast: _Cast, last: Turn | None) -> list[Turn]:
    """Split a turn where its speaker drops to a whisper. A note can only narrow its audience."""
    stated = turn.to
    if stated is not None:
        turn = turn._replace(to=cast.stated(stated))
    elif turn.manner:
        turn = turn._replace(to=_audience(turn.manner, turn, cast, last, beside_name=True))
    turn = turn._replace(bcc=cast.stated(turn.bcc))
    if turn.to is not None:
        return [turn]
    if excepted := _EXCEPT.search(turn.manner):
        without = cast.among(excepted[1] or excepted[2])
        return [turn._replace(without=without) if without else turn._replace(to=())]
    if command := _COMMAND.match(turn.text):
        return [turn._replace(text=turn.text[command.end() :], to=(cast.resolve(command[1]),))]
    opening = _OPENING_NOTE.match(turn.text)
    for note in filter(None, (opening, *islice(_INNER_NOTE.finditer(turn.text), _MOST_NOTES))):
        rest = turn.text[note.end() :].lstrip(" :")
        if not rest or (turn.posted and not _is_direction(note.group()[1:-1], cast)):
            continue
        aside = turn._replace(text=rest)
        to = _audience(note.group()[1:-1], aside, cast, last, beside_name=False)
        if to is not None:
            before = turn.text[: note.start()].rstrip()
            return [turn._replace(text=before)] * bool(before) + [aside._replace(to=to)]
    return [turn]


def _is_direction(note: str, cast: _Cast) -> bool:
    """Whether a note can only be about who hears, unlike a post's "[Confidential]" or "*To Do*"."""
    if _INVITING.search(note):
        return False
    if any(cue.search(note) for cue in (_ACTED_OUT, _EARSHOT, _OUT_OF_EARSHOT)):
        return True
    names = names_in(_NAMING.sub("", note))
    return bool(names) and all(fold(cast.resolve(name)) in cast.names for name in names)


def _audience(
    note: str, turn: Turn, cast: _Cast, last: Turn | None, *, beside_name: bool
) -> tuple[str, ...] | None:
    hushed = _PRIVATE.search(note) is not None
    rest, excepts = _EXCEPT.subn("", note)
    if beside_name and excepts and not _TARGET.search(rest.removesuffix("to ")):
        return None
    if (earshot := _EARSHOT.search(note)) and (names := cast.among(earshot[1])):
        return names
    if _ALOUD.search(note) or (_GESTURE.search(note) and not hushed):
        return None
    target = _TARGET.search(note) or (_TARGET_IF_HUSHED.search(note) if hushed else None)
    if target:
        if _EVERYONE.fullmatch(_PADDING.sub("", target[1]).strip(" ,.")):
            return None
        if (names := cast.among(target[1])) and (hushed or beside_name or target.start() == 0):
            return names
    if _INWARD.search(note) and (
        "self" in note.lower() or (beside_name and "thinking" not in note)
    ):
        return () if target or "self" not in note.lower() else None
    if note.lower().endswith(" only") and (names := cast.among(note)):
        return names
    if (_SURELY_PRIVATE.search(note) or _OUT_OF_EARSHOT.search(note)) and not _PUT_ASIDE.search(
        note
    ):
        return _confidants(turn, cast, last)
    return None


def _confidants(turn: Turn, cast: _Cast, last: Turn | None) -> tuple[str, ...]:
    """Whom a whisper that names no hearer is for: whoever it calls by name, or answers."""
    called = cast.resolve(turn.text[:60].partition(",")[0])
    if fold(called) in cast.names:
        return (called,)
    if last is not None and last.to is not None:
        party = (last.speaker, *last.to)
        if turn.speaker in party:
            return tuple(name for name in party if name != turn.speaker)
    return ()
