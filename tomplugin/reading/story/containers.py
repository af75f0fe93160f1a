"""Clauses that open, close, label or look into containers."""

import re

from tomplugin.beliefs.actions import Container, Look
from tomplugin.beliefs.facts import LOCATION, Fact
from tomplugin.english.lexicon import (
    GRAMMAR,
    MODIFIERS,
    NOUNS,
    VERBS,
    is_adjective,
    singular,
)
from tomplugin.reading.story.beats import Beat
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.phrases import Noun
from tomplugin.reading.story.stage import Stage
from tomplugin.reading.story.things import core

_OF_A_CONTAINER = ("it", "its", "lid", "flap", "flaps", "top", "front", "side", "outside", "cover")
_MURKY = re.compile(r"\b(dark|frosted|opaque|tinted|smoked|painted)\b")
_NOT_GOODS = NOUNS["place"] | MODIFIERS["clear"] | {"storage", "display", "cool", "lunch", "gift"}


def _container(stage: Stage, noun: Noun | None) -> str | None:
    if noun is None or core(noun).word in _OF_A_CONTAINER:
        opened = (beat.fields["name"] for beat in stage.beats[:-5:-1] if beat.fields.get("open"))
        return next(opened, stage.things.container)
    name = stage.things.of(noun)
    known = core(noun).head in NOUNS["container"] or name in stage.sealed
    return name if known or (name and name == stage.things.container) else None


def show(stage: Stage, actors: list[str], name: str, **fields: str | bool) -> Beat:
    """Add the beat in which a container is met, opened or closed."""
    stage.settle(actors, stage.place_of(name))
    place = (actors and stage.where[actors[0]]) or stage.place_of(name) or stage.scene
    if actors and not stage.at(stage.scene):
        stage.scene = place
    stage.things.container = name
    stage.things.locations.setdefault(name, place)
    by = actors[0] if actors else None
    return stage.voice(
        stage.emit(Container, actors, place, name=name, by=by, place=place, **fields)
    )


def see_through(stage: Stage, name: str | None) -> None:
    """Add that a container shows what it holds."""
    if name and name not in stage.clear:
        stage.clear.add(name)
        minded, clause, stage.clause = stage.things.container, stage.clause, None
        show(stage, [], name, transparent=True).echoes = None
        stage.things.container, stage.clause = minded or name, clause


def suggest(stage: Stage, name: str, goods: str) -> None:
    """Add the label that a container's own name amounts to, unless it has one."""
    if goods and name not in stage.labelled:
        stage.labelled.add(name)
        place = stage.place_of(name) or stage.scene
        stage.emit(Container, [], place, name=name, place=place, label=goods.replace("-", " "))


def imply_label(stage: Stage, fact: Fact) -> None:
    """A "biscuit tin" that is used for something else still suggests biscuits."""
    *rest, head = (fact.value or "?").split()
    if head in NOUNS["packaging"] and rest and fact.value and fact.value not in stage.labelled:
        goods = " ".join(word for word in rest if not is_adjective(word) and "'" not in word)
        made = (
            goods in MODIFIERS["material"] or goods in _NOT_GOODS or goods.endswith(("ing", "ed"))
        ) or (goods in GRAMMAR["number"])
        if goods and not made and singular(goods.split()[-1]) not in fact.subject:
            suggest(stage, fact.value, goods)


def read_label(stage: Stage, clause: Clause, actors: list[str]) -> bool:
    """Read "the box is marked BOOKS" and "the label on the box says books"."""
    subject, nouns = clause.subject, list(clause.objects)
    if subject and subject.head in NOUNS["label"] and clause.does("display"):
        on = subject.of or subject.owner or next((noun for _, noun in clause.qualifiers), None)
        name = _container(stage, on) or (stage.things.of(on) if on else stage.things.focus)
        nouns += [
            noun for inner in clause.inner for noun in (*inner.objects, inner.subject) if noun
        ]
    elif subject and clause.act in ("say", "read") and not actors and (clause.quote or nouns):
        name = _container(stage, subject)
    elif (
        subject
        and nouns
        and nouns[0].head in NOUNS["label"]
        and clause.act in ("have", "bear", "show", "carry")
    ):
        name, marking = _container(stage, subject), nouns.pop(0)
        nouns = [marking.of] if marking.of else [n for c in clause.inner for n in c.objects]
        clause = next((c for c in clause.inner if c.quote), clause)
    elif subject and clause.act == "have" and not actors and (marked := _marking(clause)):
        name, nouns = _container(stage, subject), [marked]
    elif clause.does("label") and subject:
        own = bool(actors) and not clause.verb.passive and not clause.relative and bool(nouns)
        target = nouns.pop(0) if own else subject
        name = (
            _container(stage, target) or (clause.act == "label" and stage.things.of(target)) or None
        )
    else:
        return False
    nouns += [noun for word, noun in clause.phrases if word in ("as", "with")]
    label = clause.quote.strip(" .,") or (nouns and not nouns[0].pronoun and nouns[0].name)
    if not name or not label:
        return False
    mark(stage, actors, name, label)
    return True


def mark(stage: Stage, actors: list[str], name: str, label: str) -> None:
    """Add the beat that gives a container its label."""
    stage.sealed.add(name)
    stage.labelled.add(name)
    things = stage.things
    if things.focus is None or things.locations.get(things.focus) == name:
        things.focus = name
    show(stage, actors, name, label=label.lower() if label.isupper() else label)


def look(stage: Stage, actors: list[str], name: str) -> None:
    """Add the beat in which someone looks into a container."""
    stage.settle(actors, stage.place_of(name))
    stage.things.container = name
    stage.voice(stage.emit(Look, actors, stage.where[actors[0]], by=actors[0], target=name))


def _marking(clause: Clause) -> Noun | None:
    """The word in "has FLOUR printed on it"."""
    inner = (c for c in clause.inner if c.does("label") or c.act in ("write", "paint", "scrawl"))
    return next((clause.objects[0] if clause.objects else c.subject for c in inner), None)


def _samples(clause: Clause) -> bool:
    """Whether a clause is like "takes a sip", which tells what a container really holds."""
    tasted = any(noun.head in ("sip", "gulp", "mouthful", "sniff") for noun in clause.objects)
    return tasted or (clause.act in ("sip", "sniff") and clause.verb.finite)


def read_lid(stage: Stage, clause: Clause, actors: list[str]) -> bool:
    """Read opening, closing and looking inside."""
    if actors and _samples(clause) and (name := _container(stage, None)) in stage.labelled:
        look(stage, actors, name)
        return True
    if clause.does("inspect") and actors:
        noun = clause.phrase("in", "into", "inside", "through")
        direct = clause.objects[0] if clause.objects and clause.act != "look" else None
        inside = any("inside" in part.marks for part in (clause, *clause.inner))
        noun = None if noun and noun.head == "lid" else noun
        inside |= any(word == "through" and n.head == "lid" for word, n in clause.phrases)
        if (noun or direct or inside) and (name := _container(stage, noun or direct)):
            look(stage, actors, name)
            return True
        return False
    stuff = clause.nouns() if clause.act == "make" else clause.objects
    made_of = (n.name.split() for n in stuff if not n.determiner)
    if (
        (clause.act == "be" or (clause.act == "make" and clause.verb.passive))
        and clause.subject
        and not MODIFIERS["clear"].isdisjoint([*clause.marks, *next(made_of, ())])
        and not _MURKY.search(stage.line)
    ):
        if clause.subject.word in ("both", "they", "all") or clause.subject.others:
            group = (n for one in stage.hints.clauses for n in one.mentions())
            stage.clear_kinds |= {noun.head for noun in group} & NOUNS["container"]
        elif clause.subject.head != clause.subject.word:
            stage.clear_kinds.add(clause.subject.head)
        for other in sorted(stage.furniture):
            if singular(other.split()[-1]) in stage.clear_kinds:
                see_through(stage, other)
        if name := _container(stage, clause.subject):
            stage.clear.add(name)
        return bool(name and show(stage, [], name, transparent=True))
    lid = next((noun for noun in clause.nouns() if noun.head in ("lid", "flap")), None)
    if (
        lid
        and not clause.does("perceive")
        and actors
        and not clause.phrase("in", "into", "to")
        and (name := _container(stage, None))
    ):
        lifted = (
            not clause.marks & {"on", "back", "down"}
            and not clause.does("close")
            and clause.act != "replace"
        )
        if clause.objects[:1] == [lid] or clause.phrase("off") is lid:
            (stage.sealed.discard if lifted else stage.sealed.add)(name)
            return bool(show(stage, actors, name, open=lifted))
    opens = clause.does("open") or ("open" in clause.marks and not clause.phrases)
    if not (opens or clause.does("close") or "shut" in clause.marks) or clause.phrase(
        "in", "into", "inside"
    ):
        return False
    name = _container(stage, clause.objects[0] if clause.objects else clause.subject)
    if name is None:
        return False
    (stage.sealed.discard if opens else stage.sealed.add)(name)
    if not opens and clause.objects and clause.objects[0].pronoun:
        stage.things.focus = name
    show(stage, actors, name, open=opens)
    return True


def _last_look(stage: Stage, actors: list[str]) -> Beat | None:
    for beat in stage.beats[:-3:-1]:
        if beat.actors == actors and (beat.kind is Look or beat.fields.get("open")):
            return beat
    return None


def found_inside(stage: Stage, clause: Clause) -> list[Fact]:
    """Read the end of "opens the box and finds a pen"."""
    if clause.act not in VERBS["locate"] or not clause.objects or clause.inner:
        return []
    last = _last_look(stage, stage.people.of(clause.subject))
    container = last and last.fields.get("name", last.fields.get("target"))
    if container is None and "inside" in clause.marks:
        container = stage.things.container
    if not container:
        return []
    if container in stage.furniture and clause.objects[0].determiner == "the":
        return []
    names = (stage.things.of(noun) for noun in clause.objects[0].each())
    return [
        Fact(name, LOCATION, container, "container") for name in names if name and name != container
    ]
