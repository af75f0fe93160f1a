"""Clauses that change nothing that is followed: thoughts, scenery and plain doings."""

from tomplugin.beliefs.actions import Happen, Say
from tomplugin.beliefs.facts import Fact
from tomplugin.english.lexicon import MODIFIERS, NOUNS, PERSON_NOUNS
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.handling import record
from tomplugin.reading.story.stage import Stage
from tomplugin.reading.story.statements import is_asserted, stated

_COORDINATE = ("", "and", "but", "so", "yet", "or")


def read_plain(stage: Stage, clause: Clause, actors: list[str]) -> None:
    """A clause that changes nothing we follow is perceived by those who are there."""
    last = stage.beats[-1] if stage.beats else None
    dependent = not clause.verb.finite or clause.relative or clause.link not in _COORDINATE
    if dependent and last and last.sentence == stage.sentence and last.only is not None:
        stage.aside([*last.only, *last.actors])
        return
    if clause.marks & MODIFIERS["unaware"] or (
        clause.relative and (clause.verb.perfect or clause.negated)
    ):
        stage.aside(actors if clause.relative else [])
        return
    _mentions(stage, clause, actors)
    noun = clause.phrase("in", "inside")
    if noun is None:
        noun = clause.phrase("^in")
    if (
        actors
        and noun
        and stage.things.is_place(noun)
        and not clause.does("exist")
        and is_asserted(clause)
        and clause.verb.finite
        and not clause.verb.perfect
    ):
        stage.locate(actors, stage.place_named(noun))
    stage.settle(actors, early=was_there(clause))
    place = stage.where[actors[0]] if actors else stage.scene
    if place is None or (actors and _is_unseen(stage, clause, actors)):
        stage.voice(stage.emit(Happen, actors, None)).only = list(actors)
        return
    if actors and is_asserted(clause) and not clause.does("say", "exist", "own"):
        for noun in clause.nouns():
            met = stage.people.known(noun, actors)
            stage.settle(met, place)
            stage.doubtful.difference_update(met)
    stage.voice(stage.emit(Happen, actors, place, by=actors[0] if actors else None, place=place))
    watching = any(inner.act == "watch" for inner in clause.inner)
    if (clause.does("assist") or watching) and not clause.negated:
        stage.occupied.difference_update(actors)
    elif (
        is_asserted(clause)
        and clause.verb.finite
        and not clause.does("exist", "perceive", "say", "own", "wake")
    ):
        bodily = any(noun.head in NOUNS["body"] for noun in clause.objects)
        if (
            clause.act != "show"
            and not bodily
            and not any(stage.people.known(n, actors) for n in clause.nouns())
        ):
            stage.turn_away(actors)


def _is_unseen(stage: Stage, clause: Clause, actors: list[str]) -> bool:
    """Whether a plain doing is kept from the others: it is stealthy, or a hidden watcher's."""
    if clause.does("steal") or (clause.marks & MODIFIERS["apart"] and clause.act != "leave"):
        return True
    inward = any(word == "to" and n.word.endswith("self") for word, n in clause.phrases)
    if inward:
        return True
    return not clause.does("put") and any(
        beat.roles.get(actors[0]) == "secret" and beat.sentence >= stage.sentence - 2
        for beat in stage.beats[-6:]
    )


def _mentions(stage: Stage, clause: Clause, actors: list[str]) -> None:
    if clause.act == "be":
        for noun in clause.objects[:1]:
            for actor in actors if noun.head in PERSON_NOUNS else ():
                stage.people.describe(actor, noun.head)
        return
    if clause.subject and not actors and clause.subject.determiner == "the":
        stage.things.notice(clause.subject)
    for noun in (n for part in (clause, *clause.inner) for w, n in part.phrases if w == "for"):
        if noun.determiner in ("the", "his", "her", "their") and stage.things.focus is None:
            stage.things.notice(noun)
    for noun in clause.nouns():
        if noun in clause.objects[:1] or noun.head in NOUNS["container"]:
            stage.things.notice(noun, handled=noun in clause.objects and clause.does("take", "put"))


def read_thought(stage: Stage, clause: Clause, actors: list[str]) -> None:
    """Keep a thought to its thinkers. What they know is also so."""
    if len(actors) == 1 and (facts := _supposed(stage, clause)):
        said = {"speaker": actors[0], "to": (), "facts": tuple(facts), "reported": True}
        stage.voice(stage.emit(Say, actors, None, **said)).aside = True
        return
    stage.aside(actors)
    for noun in clause.objects[:1]:
        stage.things.notice(noun)
    if clause.does("know") and not clause.negated:
        for inner in filter(is_asserted, clause.inner):
            for fact in stated(inner, stage.things):
                if fact.subject not in stage.people:
                    stage.settle(actors)
                    record(stage, inner, [], fact).only = list(actors)


def _supposed(stage: Stage, clause: Clause) -> list[Fact]:
    """What "Ana thinks the key is in the jar" has her tell herself, of a thing new to the story."""
    if not (clause.does("believe") and is_asserted(clause) and clause.inner):
        return []
    inner, things = clause.inner[0], stage.things
    if inner.act != "be" or not is_asserted(inner) or not inner.subject or inner.subject.pronoun:
        return []
    if stage.people.known(inner.subject) or things.locations or things.attributes:
        things.notice(inner.subject)
        return []
    return stated(inner, things)


def was_there(clause: Clause) -> bool:
    """Whether a clause shows someone to have been at hand: "was there too", "held the ladder"."""
    helped = clause.act in ("help", "hold", "steady", "assist", "supervise") and not clause.negated
    near = clause.phrase("beside", "next to") or clause.marks & {"by", "nearby", "there"}
    helped |= clause.act in ("stand", "sit") and bool(near) and not clause.negated
    return helped or (clause.act == "be" and bool(clause.marks & {"there", "present"}))
