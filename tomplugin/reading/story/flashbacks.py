"""Deeds that are told late ("earlier that day", "she had hidden it"), and when they happened."""

import re

from tomplugin.beliefs.actions import Change, Enter, Leave
from tomplugin.beliefs.facts import LOCATION
from tomplugin.reading.story.beats import Beat
from tomplugin.reading.story.dates import hours_ago
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.stage import LOOKBACK, Stage

_EARLIER = re.compile(
    r"\b(?:earlier|previously|beforehand|originally"
    r"|the previous \w+|(?:day|night|week|evening|morning|hour|minute)s? before(?=[,.]| [A-Z])"
    r"|(?:before|prior to) (?:all )?(?:that|this)(?=,| [A-Z]))\b(?! than)",
    re.I,
)
_DATED = re.compile(r"\bhad\b.*\b(yesterday|ago|last (night|week))\b|\b(yesterday|ago)\b.*\bhad\b")
_FURTHER = re.compile(r"\b(earlier|before that|previously)\b", re.I)
_STILL_FURTHER = re.compile(
    r"\b((before|prior to) (all )?(that|this)|(day|week|month|year)s? (earlier|before))\b", re.I
)
_BEFORE_A_MOVE = re.compile(
    r"\bbefore ((?:[\w.'-]+ ){0,3}?)(?:had )?(?:(left|leaving|went|going|gone|set o\w+)"
    r"|arriv\w+|came|coming|got|return\w+|walked)\b",
    re.I,
)
_GOING_ON = re.compile(
    r"(?:(?:And )?[Tt]hen,? )?(?:[Ss]?[Hh]e|[Tt]hey) (?:\w+ ){1,3}?(?:it|them)\b"
)


def note_date(stage: Stage) -> None:
    """Note whether the sentence about to be read goes back in time by its date.

    A story that opens "Last week" is told from then, and "yesterday" takes it forwards.
    """
    hours = hours_ago(stage.hints)
    if hours is None:
        if stage.sentence - 1 in stage.ages and _GOING_ON.match(stage.line):
            stage.ages[stage.sentence] = stage.ages[stage.sentence - 1]
    elif hours <= stage.told_from or _is_opening(stage):
        stage.told_from = hours
    else:
        stage.ages[stage.sentence] = hours


def _is_opening(stage: Stage) -> bool:
    """Tell whether nobody has acted yet, or this sentence is the first to put anyone anywhere."""
    if stage.things.locations:
        return False
    told = [beat for beat in stage.beats[-LOOKBACK:] if beat.is_told and beat.actors]
    sets_scene = all(one.does("exist", "arrive", "go") for one in stage.hints.clauses)
    return not told or (sets_scene and not any(beat.kind is Enter for beat in told))


def goes_back(stage: Stage, clause: Clause) -> bool:
    """Tell whether a clause is in a sentence that its date puts before the story's time."""
    return stage.sentence in stage.ages and not _is_now(clause)


def backdate(stage: Stage) -> None:
    """Give the flashbacks of the sentence that was just read their place in time."""
    own = [beat for beat in stage.beats[stage.first :] if not beat.aside]
    dated = _is_dated(stage.line) or stage.sentence in stage.ages
    past = [
        beat
        for beat in own
        if beat.is_deed and (is_flashback(stage, beat.source) if beat.source else dated)
    ]
    told = [b for b in stage.beats[max(0, stage.first - LOOKBACK) : stage.first] if not b.before]
    if not past or not told:
        return
    move = _named_move(stage, told, past[0])
    if (anchor := move or _anchor(stage, told, past, dated)) is None:
        return
    later = told[told.index(anchor) :]
    last = next((b for b in stage.beats[max(0, stage.first - 6) : stage.first] if b.before), None)
    further = _FURTHER.search(stage.line) or (last and _explains(last, later) and dated)
    if last and not move and further:
        anchor = last
    if not move and (age := stage.ages.get(stage.sentence)):
        recent = stage.beats[max(0, stage.first - LOOKBACK) : stage.first]
        after = (b for b in recent if b.before and stage.ages.get(b.sentence, age) < age)
        anchor = max(after, key=lambda beat: stage.ages[beat.sentence], default=anchor)
        later = [anchor, *later] if anchor.before else later
    for beat in past:
        beat.before = anchor
        if move and beat.only == [] and not stage.hints.likely("miss"):
            beat.only = None
        elif not move and beat.only is None and beat.fields.get("to") is None:
            beat.only = _bystanders(stage, beat)
        if beat.only is not None:
            beat.only += beat.actors[1:]
        for fact in beat.facts if beat.kind is Change else ():
            if newer := _placings(later, fact.subject):
                stage.things.locations[fact.subject] = newer[-1].fields["value"]
                _keep_from_doers(stage, beat, newer[-1])
    # To have been here then is not to be here now.
    arrivals = (beat for beat in own if beat.kind is Enter and (dated or not beat.is_told))
    stage.doubtful |= {name for beat in arrivals for name in beat.actors} & set(past[0].actors)


def is_flashback(stage: Stage, clause: Clause) -> bool:
    """Tell whether a clause of the sentence being read goes back in time."""
    dated = not stage.hints.plain and _is_dated(stage.line)
    had = clause.verb.perfect and clause.link not in ("after", "once", "when", "as soon as")
    return not _is_now(clause) and (dated or had or stage.sentence in stage.ages)


def _is_now(clause: Clause) -> bool:
    return not clause.marks.isdisjoint(("now", "since", "today"))


def _is_dated(line: str) -> bool:
    return bool(_EARLIER.search(line) or _DATED.search(line.lower()))


def _keep_from_doers(stage: Stage, flashback: Beat, placing: Beat) -> None:
    """To have put a thing somewhere then is not to see where the narrator says that it is now."""
    if not placing.actors and placing.facts != flashback.facts:
        for name in sorted(stage.assumed.intersection(flashback.actors) - placing.seen):
            placing.roles.setdefault(name, "without")


def _explains(flashback: Beat, later: list[Beat]) -> bool:
    """Tell whether a flashback told how a thing came to be where the narrator says that it is."""
    return any(beat.facts and beat.facts == flashback.facts for beat in later if not beat.actors)


def _bystanders(stage: Stage, beat: Beat) -> list[str]:
    """Return those whom a flashback itself puts at the scene."""
    arrivals = (b for b in stage.beats[stage.first :] if b.kind is Enter and b.is_told)
    return [name for one in arrivals if one.place == beat.place for name in one.actors]


def _named_move(stage: Stage, told: list[Beat], deed: Beat) -> Beat | None:
    """Return the going or coming that "before Ben left" points back to."""
    if not (found := _BEFORE_A_MOVE.search(stage.line)):
        return None
    named = [name for name in stage.where if name.split()[-1] in found[1].split()]
    for beat in reversed(told):
        goes = beat.kind is Leave or beat.left_behind is not None
        fits = set(named or deed.actors) & set(beat.actors) or (found[1] and not named)
        if beat.is_told and fits and (goes if found[2] else beat.kind is Enter):
            return beat
    return None


def _anchor(stage: Stage, told: list[Beat], past: list[Beat], dated: bool) -> Beat | None:
    """Return the first beat that happened after a flashback, or `None` if none did."""
    moves = [fact for beat in past if beat.kind is Change for fact in beat.facts]
    fact = next((fact for fact in reversed(moves) if fact.attribute == LOCATION), None)
    placings = _placings(told, fact.subject) if fact else []
    for beat in placings:
        if fact and beat.fields["value"] == fact.value and (beat.background or not beat.actors):
            # It explains how the thing came to be there, which the narrator alone had told.
            if beat.fields["kind"] == "container" and not beat.actors:
                beat.only = []
            return _opening(told, beat)
    if placings and _is_current(stage, placings[-1], past[-1]):
        return _opening(told, placings[0])
    since = told[told.index(placings[-1]) + 1 :] if placings else told
    gone = {name for b in told if b.kind is Leave or b.left_behind is not None for name in b.actors}
    arrivals = [b for b in since if b.kind is Enter and b.is_told and b.left_behind is None]
    arrivals = [beat for beat in arrivals if set(beat.actors).isdisjoint(past[0].actors)]
    if arrivals and (not dated or not gone.isdisjoint(arrivals[-1].actors)):
        return arrivals[-1]
    follows_on = placings and (
        placings[-1].fields["value"] in _sources(stage) or _was_former(stage, placings[-1])
    )
    if follows_on or (placings and gone - set(past[0].actors) and _is_meanwhile(stage, past[0])):
        return None
    last = next(
        (beat for beat in stage.beats[max(0, stage.first - 3) : stage.first] if beat.before), None
    )
    return told[0] if dated else last and last.before


def _is_current(stage: Stage, placing: Beat, flashback: Beat) -> bool:
    """Tell whether a thing's place was told as the one that it has now.

    "It is in the safe" comes after "she had left it on the desk", and before "she had moved it".
    """
    moved = flashback.source and flashback.source.does("carry", "take")
    if not (placing.actors or placing.background or moved or _is_usual(placing)):
        return True
    own = (b for b in stage.beats[-LOOKBACK:] if b.sentence == placing.sentence and b.source)
    return any(b.source and b.source.marks & {"now", "currently"} and b.facts for b in own)


def _is_usual(placing: Beat) -> bool:
    clause = placing.source
    if clause is None:
        return False
    habit = clause.marks & {"always", "usually", "normally"} or clause.verb.perfect
    return bool(habit) or clause.act in ("keep", "live", "belong", "use", "store")


def _was_former(stage: Stage, placing: Beat) -> bool:
    """Tell whether a thing's place was itself told as past or usual, so that a move came later."""
    clause = placing.source
    if clause is None or _STILL_FURTHER.search(stage.line):
        return False
    return not placing.before and (_is_usual(placing) or not placing.actors)


def _sources(stage: Stage) -> set[str | None]:
    nouns = (clause.phrase("from", "out of", "off") for clause in stage.hints.clauses)
    return {stage.things.name(noun) for noun in nouns if noun}


def _is_meanwhile(stage: Stage, deed: Beat) -> bool:
    """Tell whether a deed falls in an absence: "Ben went abroad. Last week Ana moved it"."""
    moved = deed.source and deed.source.does("carry", "take") and not _is_dated(stage.line)
    return bool(stage.hints.likely("away") or (moved and stage.sentence in stage.ages))


def _placings(beats: list[Beat], thing: str) -> list[Beat]:
    return [
        beat for beat in beats if beat.kind is Change and beat.facts[0][:2] == (thing, LOCATION)
    ]


def _opening(told: list[Beat], beat: Beat) -> Beat:
    return next(one for one in told if one.sentence == beat.sentence)
