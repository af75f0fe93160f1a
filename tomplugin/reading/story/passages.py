"""Arriving and departing, once a clause is known to say so."""

from tomplugin.beliefs.actions import Enter, Happen, Leave
from tomplugin.beliefs.facts import HERE
from tomplugin.english.lexicon import (
    GRAMMAR,
    MODIFIERS,
    NOUNS,
    PERSON_NOUNS,
)
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.hints import SURE
from tomplugin.reading.story.phrases import Noun
from tomplugin.reading.story.stage import LOOKBACK, Stage
from tomplugin.reading.story.things import core

_STANCES = ("position", "role", "routine", "rhythm", "calm", "crowd")
_FURNITURE = NOUNS["container"] | NOUNS["surface"] | NOUNS["opening"] | NOUNS["body"]


def is_somewhere(stage: Stage, noun: Noun) -> bool:
    """Whether people could go there, though it may be no listed place."""
    noun = core(noun)
    if stage.things.is_place(noun) or noun.head in NOUNS["nook"]:
        return True
    if not stage.hints.allow("go", "come", "away", "here"):  # people also slip into roles and moods
        return noun.of is not None and stage.things.is_place(noun.of)
    if (
        noun.head in _STANCES
        or noun.head in _FURNITURE
        or noun.head in PERSON_NOUNS
        or noun.head in NOUNS["errand"]
    ):
        return False
    name = stage.things.name(noun)
    known = name in stage.things.locations or noun.name in stage.people
    return name is not None and not known and bool(noun.determiner or noun.proper)


def place_after(stage: Stage, clause: Clause, words: tuple[str, ...]) -> Noun | None:
    """The place that follows one of these prepositions."""
    for word, noun in clause.phrases:
        if word == "into" and clause.does("meet") and noun.proper and not noun.determiner:
            continue
        weak = word in ("for", "toward", "towards", "in", "at", "off")
        if word in words and (stage.things.is_place(noun) if weak else is_somewhere(stage, noun)):
            return noun
        if word in words and word in ("in", "at") and clause.does("arrive"):
            return noun if is_somewhere(stage, noun) else None
    return None


def is_premature(stage: Stage, clause: Clause) -> bool:
    """Tell whether a clause is a "before leaving" whose going a later sentence tells."""
    return clause.link == "before" and stage.sentence in stage.known.premature


def note_second_going(stage: Stage, movers: list[str]) -> None:
    """Those who leave after "before leaving…" had not gone yet."""
    moves = (b for b in stage.beats[:-LOOKBACK:-1] if b.kind in (Enter, Leave) and b.is_told)
    last = next((beat for beat in moves if set(movers) & set(beat.actors)), None)
    if last and last.source and last.source.link == "before" and last.sentence < stage.sentence:
        stage.learned.premature.add(last.sentence)
        stage.learned.needed = True


def go_to(stage: Stage, clause: Clause, movers: list[str], goal: Noun) -> bool:
    """Take people to a named place, as a journey from the scene or as an arrival at it."""
    if goal.word == "work":  # "to work in the dairy"
        goal = next((n for w, n in clause.phrases if w == "in" and is_somewhere(stage, n)), goal)
    place = stage.place_named(goal)
    comes = (
        clause.does("arrive") or clause.verb.word in ("come", "return") or "back" in clause.marks
    )
    leaves = not (comes or stage.hints.likely("come", "here")) and stage.hints.likely("go")
    if leaves and stage.where.get(movers[0]) == place:  # two rooms were taken for one
        return depart(stage, clause, movers, None)
    inward = comes or goal is clause.phrase("into", "in", "inside")
    outsiders = not any(stage.where.get(person) == HERE for person in movers)
    if inward and stage.at(HERE):
        back = clause.verb.word in ("come", "return") or "back" in clause.marks
        if (outsiders and (HERE in stage.opened_at or back)) or stage.was_called(place, outsiders):
            place = stage.name_scene(place)
    sets_off = (
        clause.does("go") and not comes and stage.where.get(movers[0]) == stage.scene != place
    )
    if inward and not (sets_off and not stage.at(place) and stage.scene == HERE):
        return arrive(stage, clause, movers, place)
    if stage.scene == HERE and HERE in stage.opened_at and place != HERE:
        stage.settle(movers, early=True)
    left = stage.where.get(movers[0])
    stage.voice(stage.enter(movers, place, destination_seen=left not in (None, place)))
    if (not stage.at(stage.scene) and not stage.things.locations) or left is None:
        stage.scene = place
    return True


def arrive(stage: Stage, clause: Clause, movers: list[str], place: str | None) -> bool:
    """Bring people to a place. With none, it is the scene, or the place that they come back to."""
    hints = stage.hints
    goes = any(tag.chance > SURE for tag in hints.likely("go", within=clause))
    if place is None and goes and not hints.allow("come") and clause.verb.word == "go":
        return depart(stage, clause, movers, None)
    if place is None:
        place = stage.entrance()
        back = "back" in clause.marks or "home" in clause.marks or clause.verb.word == "return"
        if back and (
            stage.where.get(movers[0]) != stage.scene or stage.at(stage.scene) == set(movers)
        ):
            place = stage.last_place.get(movers[0], stage.scene)
        elif place != stage.scene and stage.at(HERE):
            place = stage.name_scene(place)
    for person in movers:
        if stage.where.get(person) == place and not clause.verb.perfect:
            stage.was_away(person)
    hidden = bool(clause.marks & MODIFIERS["secretly"])
    stage.voice(stage.enter(movers, place, secretly=hidden))
    if "last" in clause.marks:
        stage.visitors.update(movers)
    stage.scene = place
    return True


def depart(stage: Stage, clause: Clause, movers: list[str], origin: Noun | None) -> bool:
    """Take people away, to no known place."""
    roams = clause.marks & {"around", "about"} or clause.phrase("about")
    if roams and origin is None and clause.does("go") and not clause.marks & {"off", "out", "away"}:
        return False
    place = stage.place_named(origin) if origin else stage.scene
    if all(stage.where.get(person, HERE) == HERE for person in movers):
        place = stage.name_scene(place) if HERE in stage.opened_at or stage.at(HERE) else place
    note_second_going(stage, movers)
    state = clause.act in ("be", "wait") and clause.link not in GRAMMAR["subordinator"]
    if state and movers[0] not in stage.where:
        stage.leave(movers).only = []
    stage.settle(movers, place, early=True)
    for person in stage.assumed.intersection(movers):
        if stage.where[person] == HERE != place and place in stage.opened_at:
            # To leave a room, someone who was only introduced must have been in it.
            stage.learned.early.setdefault(stage.opened_at[place] + 1, []).append((person, place))
            stage.learned.needed = True
    if clause.verb.perfect and clause.link not in GRAMMAR["subordinator"]:
        # "Ben had already left" puts his going before what was just told.
        for earlier in stage.beats[-3:]:
            if earlier.is_deed and earlier.actors and earlier.fields.get("to") is None:
                earlier.roles.update(
                    (name, "without") for name in movers if name not in earlier.actors
                )
    here = [person for person in movers if stage.where[person] is not None]
    beat = stage.leave(here, secretly=bool(clause.marks & MODIFIERS["secretly"])) if here else None
    if clause.link in GRAMMAR["subordinator"] and (
        beat is None or clause.act == "be" or clause.verb.passive
    ):
        # "While Ben was away" sets the scene for the main clause, and is read along with it.
        if beat:
            beat.described = True
        stage.voice(stage.emit(Happen, [], stage.scene, place=stage.scene))
    elif beat:
        stage.voice(beat)
    else:
        stage.aside(movers)
    return True
