"""Who is on stage through a play or screenplay, by its headings and directions alone.

Directions are often vague ("They exit", "Enter two lords"), and who speaks later settles them.
"""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from tomplugin.english.splitting import sentences
from tomplugin.reading.conversation.directions import Movement, movements, own_movements
from tomplugin.reading.conversation.playbill import Playbill, stems
from tomplugin.reading.formats.headings import is_slug, scene_place
from tomplugin.reading.formats.parts import Narration, Part, Turn
from tomplugin.reading.formats.scripts import is_staging

_ENTRANCE = re.compile(r"\b(?:(?:re-?)?enter(?:s|ing)?|descends?|(?:is|are) discovered)\b", re.I)
_EXIT = re.compile(
    r"\b(?:exit(?:s|ing)?|exeunt|vanish(?:es)?|dies?$|(?:is|are) (?:slain|killed)"
    r"|(?:is|are) (?:driven|carried|led|taken|borne|dragged) (?:off|out|away))\b",
    re.I,
)
_CLAUSE_BREAK = re.compile(
    r"(?:[;,]|\band|\bas|\bthen) (?=(?:then )?(?:re-?)?(?:enter|exit|exeunt) (?-i:[A-Z]))"
    r"|,? (?:as|while) (?=[\w ,]{1,60} (?:enter|exit)s?\b)",
    re.I,
)
_FULL_STOP = re.compile(r"(?i:(?<!\bM[rs])(?<!\bDr)(?<!\bMrs))\. ")
_STAYING = re.compile(
    r"\b(?:but|except|save|leaving|manen?t)\b(.+)|(?:^|[,;])([^,;]+) (?:remain|stay)(?:s|ing)?\b",
    re.I,
)
_REMAINS = re.compile(r"manen?t\b|[\w ,]+ (?:remain|stay)s?\b", re.I)
_EVERYONE = re.compile(r"\b(?:they|all|both|exeunt|everyone|everybody|the (?:others|rest))\b", re.I)
_SPEAKER = re.compile(r"(?:s?he\b.*)?", re.I)
_PRONOUN = re.compile(r"(s?he|they|every(?:one|body))\b(?: (?:all|both))?", re.I)
_UNSEEN = re.compile(
    r"\b(?:invisible|unseen|unnoticed|unobserved|concealed|hidden|behind(?! \w))", re.I
)
_UNNAMED = re.compile(r"(?-i:[A-Z])|\b(?:others?|\w+[^su]s|train|court|company|\w*men|an?)\b", re.I)
_MANNER = re.compile(
    r",(?:[,;] [a-z]|[,;]? (?:[LRCUD]{1,3}|[OP]\.?[PS]|(?i:left|right|cent(?:re|er)|\w*stage"
    r"|\w+stairs|up|down|in|into|out|off|on|at|by|to|via|through|from|behind|under|over|across|as)"
    r"|[a-z]+(?:ly|ing|wards?|ed(?= by|$))|\w+doors)\b)"
)
"""What follows "Exit" says how or where, and not who: "Exit L.", "Exit, pursued by a bear"."""
_OFFSTAGE = re.compile(r"\b(?:within|off(?:[- ]?(?:stage|screen))?$|O\.? ?[SC]\b)", re.I)
_VOICE_OVER = re.compile(r"\bV\.? ?O\b|voice[- ]?over", re.I)
_BY_PHONE = re.compile(r"\b(?:on|over|through) (?:the )?(?:\w*phone|radio|line)|filtered", re.I)
_GONE = re.compile(
    r"\b(?:leav\w+|left|exit\w*|depart\w*|out(?:side)?|off|away|\w+stairs|home|disappears?"
    r"|withdraws?)\b|\binto the \w",
    re.I,
)
"""Wording that takes someone off the stage, where "goes to the hall" may only cross it."""
_IN_PLACE = re.compile(r"\bh[au]ngs? up\b|\bout of (?:bed|\w+ (?:bed|chair|seat))\b", re.I)
_NEXT_ROOM = re.compile(r"\b(?:go|goes|pass(?:es)?) (?:\w+ )?into the \w+ room", re.I)
_COMPANIONS = re.compile(r"\b(?:with|(?:followed|accompanied) by|taking|leading) ([^;,]+)")
_ADMITTED = re.compile(
    r"\b(?:door (?:for|to)|admit\w*|(?:show|usher|bring|let)\w* in) ([^;,]+)"
    r"|\b(?:show|usher|bring|let)\w* ([^;,]+) in\b"
)
_SUBJECTLESS = re.compile(r"(?:[A-Z][a-z]+ly )?[A-Za-z][a-z]+[^\Wsu]s\b")
"""A direction such as "Bows and goes out", which is about whoever spoke last."""
_UNHEARD = 20
"""Whoever first shows after so many speeches, and after others' entrances, was not there."""
_SUBJECT = re.compile(
    r"(?:(?:[A-Z][\w.-]*|(?<=[A-Z]) ?\([^()]*\))(?:,? and |, | & | |$))+|(?:[Tt]he|An?) \w+ "
)


class SceneChange(NamedTuple):
    """A new scene opens, on an empty stage."""

    place: str


class Direction(NamedTuple):
    """A sentence of the narrator's, with all the comings and goings that it means."""

    text: str
    moves: list[Movement]


class _Clause(NamedTuple):
    text: str
    way: Literal["in", "out", "other"]
    subject: str = ""
    """The words that say who moves."""
    staying: str = ""


def is_staged(parts: Sequence[Part]) -> bool:
    """Whether a transcript is a script: it has a scene heading, or the theatre's directions."""
    texts = (part.text for part in parts if isinstance(part, Narration) and part.direction)
    return any(is_staging(text) or scene_place(text) is not None for text in texts)


def is_directed(parts: Sequence[Part]) -> bool:
    """Whether a script marks its own exits, as a transcript under a mere heading does not."""
    texts = [part.text for part in parts if isinstance(part, Narration)]
    action = [text for text in texts if scene_place(text) is None]
    is_film = bool(action) and any(map(is_slug, texts))
    return is_film or any(is_staging(text) or re.search(r"\bexits?\b", text) for text in action)


def staged(
    parts: Sequence[Turn | Narration], cast: Mapping[str, str], present: Collection[str]
) -> list[Turn | Direction | SceneChange]:
    """Return a script with every entrance and exit spelled out. `present` are there at first."""
    return _Stage(parts, cast, present).run()


def _lines(parts: Sequence[Turn | Narration]) -> Iterator[Turn | SceneChange | list[_Clause]]:
    for number, part in enumerate(parts):
        if isinstance(part, Turn):
            yield part
        elif (place := scene_place(part.text)) is not None:
            yield SceneChange(place or f"{part.text.strip('. ').lower()} ({number})")
        else:
            told: list[str] = []
            for sentence in sentences(part.text):
                if told and _EXIT.search(told[-1]) and _REMAINS.match(sentence):
                    told[-1] += f" {sentence}"
                else:
                    told.append(sentence)
            for sentence in told:
                yield [_Clause(sentence, "other"), *_clauses(sentence)]


def _clauses(sentence: str) -> Iterator[_Clause]:
    for text in _CLAUSE_BREAK.split(_FULL_STOP.sub("; ", sentence[:600]).strip(" .")):
        entrance, going = _ENTRANCE.search(text), _EXIT.search(text)
        if entrance and not (going and going.start() < entrance.start()):
            before, after = text[: entrance.start()], text[entrance.end() :]
            if (before.strip() and not re.fullmatch(r"\w+,? ", before)) or entrance[0].endswith(
                "s"
            ):
                after = after if re.match(r",? (?:with|followed|and|[A-Z])", after) else ""
            yield _Clause(text, "in", f"{before},{after}")
        elif going:
            staying = _STAYING.search(text)
            kept = (staying[1] or staying[2]) if staying else ""
            words = _EXIT.sub(",", text.replace(kept, "") if kept else text, count=1)
            yield _Clause(text, "out", words, kept)


class _Stage:
    def __init__(
        self, parts: Sequence[Turn | Narration], cast: Mapping[str, str], present: Collection[str]
    ) -> None:
        self.cast, self.bill = cast, Playbill(cast.values())
        self.lines = list(_lines(parts))
        self.breaks = [n for n, line in enumerate(self.lines) if isinstance(line, SceneChange)]
        self.marks: dict[str, list[tuple[int, bool]]] = {}
        """Each line that names someone or is theirs, and whether it shows them there already."""
        for number, line in enumerate(self.lines):
            self._survey(number, line)
        self.steps: list[Turn | Direction | SceneChange] = []
        self.on: dict[str, None] = {}
        """Those on stage, with whoever spoke or acted last at the end."""
        self.left: dict[str, int] = {}
        self.heard: dict[str, int] = {}
        self.entrances: list[tuple[int, _Clause]] = []
        self.vague_exit = -1
        self._open()
        self.on = {one: None for one in present if self._next(one, -1) is not False}
        self._move(self.steps[0], [*self.on], "in")

    def _survey(self, number: int, line: Turn | SceneChange | list[_Clause]) -> None:
        if isinstance(line, Turn) and not _is_elsewhere(line):
            self.marks.setdefault(line.speaker, []).append((number, True))
        for clause in line[1:] if isinstance(line, list) else ():
            if clause.way == "in" and is_staging(clause.text):
                self.bill.admit(clause.subject)
            for names in self.bill.named(clause.subject):
                for name in names if clause.way == "in" or len(names) == 1 else ():
                    self.marks.setdefault(name, []).append((number, clause.way == "out"))

    def _next(self, person: str, number: int) -> bool | None:
        """Whether the next sign of someone in this scene shows them there. `None` with no sign."""
        marks = self.marks.get(person, [])
        after, scene = bisect_right(marks, (number, True)), bisect_right(self.breaks, number)
        if after == len(marks) or (
            self.breaks[scene : scene + 1] and self.breaks[scene] < marks[after][0]
        ):
            return None
        return marks[after][1]

    def run(self) -> list[Turn | Direction | SceneChange]:
        for number, line in enumerate(self.lines):
            if isinstance(line, SceneChange):
                self.steps.append(line)
                self._open()
            elif isinstance(line, Turn):
                self._speak(line)
            else:
                self.steps.append(Direction(line[0].text, []))
                for clause in line[1:] or line:
                    {"in": self._enter, "out": self._exit, "other": self._act}[clause.way](
                        clause, number
                    )
        return self.steps

    def _open(self) -> None:
        self.on, self.left, self.entrances = {}, {}, []
        self.opening = len(self.steps)
        self.opens_empty = False
        self.speeches = 0
        self.steps.append(Direction("", []))

    def _move(
        self,
        step: object,
        people: Sequence[str],
        way: Literal["in", "out"],
        *,
        unseen: bool = False,
    ) -> None:
        if people and isinstance(step, Direction):
            moves = step.moves
            if moves and moves[-1][1:] == (way, unseen):
                people = [*moves.pop().people, *people]
            moves.append(Movement(tuple(dict.fromkeys(people)), way, unseen))
        for person in people if way == "out" else ():
            self.on.pop(person, None)
            self.left[person] = len(self.steps)

    def _speak(self, turn: Turn) -> None:
        acted = own_movements(turn.speaker, turn.text, turn.manner)
        if acted.arrives and turn.speaker not in self.on and not _is_elsewhere(turn):
            self._arrive([turn.speaker], unseen=False)
        if _is_elsewhere(turn):
            others = [one for one in self.on if one != turn.speaker]
            by_phone, unheard = _BY_PHONE.search(turn.manner), _VOICE_OVER.search(turn.manner)
            hearers = others[-1:] if by_phone else [] if unheard else others
            turn = turn if turn.to is not None else turn._replace(to=tuple(hearers))
        else:
            whispered = [one for one in turn.to or () if one in self.marks and one not in self.left]
            for person in (*whispered, turn.speaker):
                self._find(person)
        self.steps += [turn, Direction("", [])]
        self.heard[turn.speaker] = len(self.steps) - 1
        self.speeches += 1
        if acted.leaves and _GONE.search(turn.manner or turn.text):
            self._move(self.steps[-1], [turn.speaker], "out")

    def _find(self, person: str) -> None:
        """Note that someone acts. If nothing brought them on, find the likeliest moment."""
        if person not in self.on:
            since = [each for each in self.entrances[-20:] if each[0] >= self.left.get(person, 0)]
            words = set(stems(person))
            by_role = [
                at
                for at, clause in since
                if words.intersection(stems(clause.subject)[1:] or stems(clause.subject))
                - {"the", "of"}
            ]
            unnamed = [
                at
                for at, clause in since
                if any(map(_UNNAMED.search, self.bill.strangers(clause.subject)))
                and (is_staging(clause.text) or len(self.steps) - at < _UNHEARD)
            ]
            is_late = self.speeches > _UNHEARD and bool(self.entrances or self.left)
            first = [] if person in self.left or self.opens_empty or is_late else [self.opening]
            at = (by_role or first or unnamed or [len(self.steps) - 1])[-1]
            self._move(self.steps[at], [person], "in")
        self.on.pop(person, None)
        self.on[person] = None

    def _enter(self, clause: _Clause, number: int) -> None:
        people = self._sure(clause.subject)
        if not people and _PRONOUN.match(clause.subject) and self.left:
            people = [max(self.left, key=self.left.__getitem__)]
        self.opens_empty |= is_staging(clause.text) and not (self.on or self.left)
        self.entrances.append((len(self.steps) - 1, clause))
        self._arrive(people, unseen=_UNSEEN.search(clause.text) is not None)

    def _arrive(self, people: Sequence[str], *, unseen: bool) -> None:
        for person in people:
            spoke = self.heard.get(person, -1)
            if person in self.on and max(spoke, self.vague_exit) > self.opening:
                # They must have gone, though no direction said so.
                self._move(self.steps[max(spoke, self.vague_exit)], [person], "out")
        self._move(self.steps[-1], people, "in", unseen=unseen)
        self.on = dict.fromkeys(people) | self.on

    def _exit(self, clause: _Clause, number: int) -> None:
        named = self.bill.named(clause.subject)
        staying = {one for names in self.bill.named(clause.staying) for one in names}
        for person in (names[0] for names in named if len(names) == 1):
            if person not in self.on and person not in self.left:
                self._find(person)
        free = [one for one in self.on if one not in staying and not self._next(one, number)]
        going = [one for names in named for one in names if len(names) == 1 or one in free]
        before = clause.subject.partition(",")[0].strip()
        is_bare = not named and not any(map(_UNNAMED.search, self.bill.strangers(clause.subject)))
        joined = re.search(
            r",\s*(?:with|carrying|dragging|bearing|leading|after)\b", clause.subject
        )
        is_own = joined or _MANNER.match(clause.subject) or clause.text.startswith("Exits")
        if _EVERYONE.search(before) or (
            _EVERYONE.search(clause.text) and (is_bare or not named or clause.staying)
        ):
            going += free[-2:] if "both" in stems(clause.text) else free
        elif _SPEAKER.fullmatch(before) and (before or is_bare or is_own):
            going += [one for one in free if one not in going][-1:]
        if not named or self.bill.strangers(clause.subject):
            self.vague_exit = len(self.steps) - 1
        self._move(self.steps[-1], [one for one in going if one in self.on], "out")

    def _act(self, clause: _Clause, number: int) -> None:
        """Follow a line of action, whose subject is there unless it brings them in."""
        text = re.sub(r"\s*\([^()]*\)", "", clause.text)
        if _OFFSTAGE.search(text.rstrip(".")):
            unseen = (one for names in self.bill.named(text) for one in names)
            self.left.update((one, len(self.steps)) for one in unseen if one not in self.on)
            return
        text = self._with_subject(text, number)
        subject = _SUBJECT.match(text)
        acting = self._sure(subject[0] if subject else "")
        for move in [] if _IN_PLACE.search(text) else movements(text, self.cast):
            people = [names[0] for one in move.people for names in self.bill.named(one)[:1]]
            acting = [one for one in acting if one not in people]
            self._follow(move._replace(people=tuple(people)), text, number)
        for person in acting:
            if self.opens_empty and person not in self.on and person not in self.left:
                self._arrive([person], unseen=False)
            if person not in self.left or person in self.on:
                self._find(person)
        admitted = self._sure(" ".join(map("".join, _ADMITTED.findall(text))))
        self._arrive([one for one in admitted if one not in self.on], unseen=False)

    def _with_subject(self, text: str, number: int) -> str:
        """Put names for the pronoun that opens a direction, or for a subject that is left out."""
        if _SUBJECTLESS.match(text) and not self.bill.named(text.partition(" ")[0]):
            text = f"He {text[0].lower()}{text[1:]}"
        if (pronoun := _PRONOUN.match(text)) is None:
            return text
        rest = text[pronoun.end() :]
        if len(pronoun[1]) > 3:
            meant = [one for one in self.on if not self._next(one, number)]
        else:
            others = self._sure(rest) if rest.startswith(" and ") else []
            meant = [one for one in self.on if one not in others][-1:]
        return " and ".join(meant[-10:]) + rest

    def _follow(self, move: Movement, text: str, number: int) -> None:
        people, step = list(move.people), self.steps[-1]
        company = self._sure(" ".join(_COMPANIONS.findall(text))) if people else []
        leaves_room = _NEXT_ROOM.search(text) and all(one in self.on for one in people)
        if move.way == "in" and not leaves_room:
            coming = [one for one in (*people, *company) if one not in self.on]
            self._arrive(coming, unseen=move.unnoticed)
            return
        for person in people if move.way != "hiding" else ():
            self._find(person)
        if move.way in ("in", "out"):
            going = [one for one in people if _GONE.search(text) or not self._next(one, number)]
            going += [
                one for one in company if going and one in self.on and not self._next(one, number)
            ]
            self._move(step, going, "out", unseen=move.unnoticed)
        elif people and isinstance(step, Direction):
            step.moves.append(move)
            self.on = dict.fromkeys(people) | self.on

    def _sure(self, text: str) -> list[str]:
        """Return the characters whom a text names beyond doubt."""
        return [names[0] for names in self.bill.named(text) if len(names) == 1]


def _is_elsewhere(turn: Turn) -> bool:
    """Whether a line is spoken from off the stage, or is no part of the scene."""
    return any(pattern.search(turn.manner) for pattern in (_OFFSTAGE, _VOICE_OVER, _BY_PHONE))
