"""Clauses that place, move, open, label or change things."""

from tomplugin.beliefs.actions import Change, Container, Look
from tomplugin.beliefs.facts import HERE, LOCATION, Fact
from tomplugin.beliefs.names import fold
from tomplugin.limits import NAME_CHARACTERS
from tomplugin.reading.story.beats import Beat
from tomplugin.reading.story.chunks import Noun
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.lexicon import (
    HOLDERS,
    LISTED_VERBS,
    MODIFIERS,
    NOUNS,
    PERSON_NOUNS,
    VERBS,
    participle,
)
from tomplugin.reading.story.stage import Stage
from tomplugin.reading.story.statements import kind_of, packed, source, stated
from tomplugin.reading.story.things import core

_LOOKBACK = 6
_NOT_WORKED_ON = NOUNS["opening"] | HOLDERS | PERSON_NOUNS


def read_handling(stage: Stage, clause: Clause, actors: list[str]) -> bool:
    """Read what a clause does to things, or says of them."""
    if clause.verb.passive:
        actors = stage.people.of(clause.phrase("by"))
    if _label(stage, clause, actors) or _lid(stage, clause, actors):
        return True
    contents = (
        list(packed(clause, stage.things)) if not clause.does("put", "take") or not actors else []
    )
    if (
        clause.does("decorate")
        and not clause.phrase("in", "into")
        and not clause.marks & MODIFIERS["color"]
        and _decorate(stage, clause, actors)
    ):
        return True
    facts = contents or stated(clause, stage.things) or _found_inside(stage, clause)
    if not facts:
        return _decorate(stage, clause, actors)
    if facts[0].subject in stage.people and facts[0].kind == "place" and facts[0].value:
        stage.voice(stage.enter([fact.subject for fact in facts], stage.things.add(facts[0].value)))
        stage.things.places.add(fold(facts[0].value))
        return True
    if clause.does("locate") and actors and facts[0].kind == "place" and facts[0].value:
        stage.locate(actors, facts[0].value)
    if clause.act == "keep" and facts[0].value in stage.sealed and actors:
        stage.settle(actors)
        stage.voice(record(stage, clause, actors, facts[0])).only = []
        return True
    if clause.does("exist") or contents:
        stage.settle(actors)
        actors = []
    if actors:
        _bring(stage, clause, actors, facts[0])
        _note_source(stage, clause, actors, facts[0])
    if clause.does("fill", "contain") or clause.act in ("keep", "be"):
        _imply_label(stage, facts[0])
    for fact in facts:
        setting = fact is not facts[0] and fact.kind == "place"
        beat = stage.voice(record(stage, clause, [] if setting else actors, fact))
        if fact.value in stage.sealed and clause.does("fill"):
            beat.only = []
    return True


def _decorate(stage: Stage, clause: Clause, actors: list[str]) -> bool:
    """Read work done on a thing. It shows where the thing is, and may leave a mark on it."""
    unlisted = clause.act not in LISTED_VERBS and clause.verb.form == "past"
    if not actors or not (clause.does("decorate", "other", "reset") or unlisted):
        return False
    things = stage.things
    nouns = (
        core(noun.owner or (noun.of if noun.head in NOUNS["label"] else None) or noun)
        for noun in (
            *clause.objects,
            *(n for w, n in clause.phrases if w in ("on", "to", "for", "around", "of", "inside")),
        )
    )
    definite = (n for n in nouns if n.determiner == "the" and not things.is_place(n))
    noun = next((n for n in definite if n.of or n.head not in _NOT_WORKED_ON), None)
    place = stage.where.get(actors[0])
    if place is None or not clause.verb.finite or not (thing := things.of(noun)):
        return False
    if place != HERE and thing not in things.locations and not things.locations:
        things.locations[thing], things.focus = place, thing
        stage.voice(_change(stage, actors, place, Fact(thing, LOCATION, place, "place")))
    if clause.does("decorate"):
        words = stage.line[clause.verb.start : clause.end].strip(" .")[:NAME_CHARACTERS]
        things.focus = thing
        mark = Fact(thing, participle(clause.verb.word), words, visible=True)
        stage.voice(_change(stage, actors, place, mark))
    return stage.clause is None


def record(stage: Stage, clause: Clause, actors: list[str], fact: Fact) -> Beat:
    """Add the beat that makes one fact true."""
    things = stage.things
    place = stage.where.get(actors[0]) if actors else None
    if fact.attribute == LOCATION and fact.value and fact.kind == "place":
        return _into_place(stage, clause, actors, fact)
    if place is None:
        place = stage.known.settings.get(stage.sentence)
    if place is None:
        settled = stage.place_of(fact.value if fact.attribute == LOCATION else fact.subject)
        vacant = settled is None or not stage.at(settled) or clause.does("exist")
        place = stage.scene if vacant and (stage.at(stage.scene) or not settled) else settled
    assert place is not None
    first = fact.subject not in things.locations
    if fact.attribute == LOCATION:
        things.locations[fact.subject] = fact.value
        if fact.value and fact.kind != "person":
            _furnish(stage, fact.value, place)
    beat = _change(stage, actors, place, fact)
    covered = fact.value in stage.sealed or clause.marks & MODIFIERS["contrary"]
    if not actors and covered and fact.kind == "container":
        beat.only = []
    elif first and not actors and (owner := things.owner(fact.subject)):
        beat.roles[owner] = "also"
    return beat


def _furnish(stage: Stage, container: str, place: str) -> None:
    """A container is where it is used, though another of its name stood in another room."""
    known = stage.things.locations.setdefault(container, place)
    if known != place and known and fold(known) in stage.things.places:
        stage.things.locations[container] = place
        _change(stage, [], place, Fact(container, LOCATION, place, "place"))


def _change(stage: Stage, actors: list[str], place: str, fact: Fact) -> Beat:
    by = actors[0] if actors else None
    return stage.emit(Change, actors, place, by=by, place=place, **fact._asdict())


def _into_place(stage: Stage, clause: Clause, actors: list[str], fact: Fact) -> Beat:
    assert fact.value is not None
    things = stage.things
    if fact.value.lower() in NOUNS["vicinity"] and fold(fact.value) not in things.places:
        fact = fact._replace(value=stage.scene)
    elif fold(fact.value) not in things.places:
        word = fact.value.partition(" of ")[0].split()[-1].lower()
        fact = fact._replace(value=stage.place_named(Noun(word, fact.value, 0, 0)))
    assert fact.value is not None
    if fact.value != HERE:
        things.places.add(fold(fact.value))
    place = stage.aliases.get(fold(fact.value), fact.value)
    origin = stage.where.get(actors[0]) if actors else None
    furniture = fact.subject in things.locations.values() if not actors else False
    if furniture and things.locations.get(fact.subject) == HERE:
        place = stage.name_scene(place)
    elif furniture:
        _revise_setting(stage, fact.subject, place)
    things.locations[fact.subject] = place
    if origin not in (None, HERE, place) and clause.does("carry"):
        stage.scene = place
        return stage.enter(actors, place, destination_seen=True, carrying=(fact.subject,))
    if not stage.opened_at and not stage.at(stage.scene):
        stage.scene = place
    if origin is None:
        unseen = not stage.at(place) and not furniture and stage.scene == HERE
        origin = HERE if unseen and stage.at(HERE) else place
    return _change(stage, actors, origin, fact._replace(value=place))


def _revise_setting(stage: Stage, container: str, place: str) -> None:
    """The sentence that first named a container took place where it turns out to be."""
    for beat in stage.beats[-_LOOKBACK:]:
        if beat.kind is Change and not beat.actors and beat.fields["value"] == container:
            if beat.place != place:
                stage.learned.settings[beat.sentence] = place
                stage.learned.needed = True


def _bring(stage: Stage, clause: Clause, actors: list[str], fact: Fact) -> None:
    """Those who handle a thing are with it. Newcomers to the story were there all along."""
    known = stage.place_of(fact.subject)
    stranger = clause.subject is not None and clause.subject.determiner in ("a", "an")
    place = known or stage.place_of(fact.value) or stage.scene
    if fact.attribute != LOCATION or place not in stage.opened_at:
        place = stage.scene
    stage.settle(actors, place, early=known is not None and not stranger)
    if away := [person for person in actors if stage.where[person] is None]:
        stage.enter(away, place)
    stage.wake(actors)
    stage.scene = stage.where[actors[0]] or stage.scene


def _note_source(stage: Stage, clause: Clause, actors: list[str], fact: Fact) -> None:
    """Taking a thing from somewhere shows that it was there."""
    noun = source(clause, stage.things)
    if noun and fact.attribute == LOCATION and fact.subject not in stage.things.locations:
        container = stage.things.container
        if (origin := stage.things.of(noun)) and not stage.things.is_place(noun):
            kind = kind_of("to", noun, stage.things)
            beat = record(stage, clause, actors, Fact(fact.subject, LOCATION, origin, kind))
            beat.background = True
            if owner := stage.things.owner(fact.subject):
                beat.roles[owner] = "also"
        stage.things.container = container


def _container(stage: Stage, noun: Noun | None) -> str | None:
    if noun is None or core(noun).word in ("it", "lid", "flap", "flaps", "top"):
        opened = (beat.fields["name"] for beat in stage.beats[:-5:-1] if beat.fields.get("open"))
        return next(opened, stage.things.container)
    name = stage.things.of(noun)
    known = core(noun).head in NOUNS["container"] or name in stage.sealed
    return name if known or (name and name == stage.things.container) else None


def _show(stage: Stage, actors: list[str], name: str, **fields: str | bool) -> Beat:
    stage.settle(actors, stage.place_of(name))
    place = (actors and stage.where[actors[0]]) or stage.place_of(name) or stage.scene
    stage.things.container = name
    stage.things.locations.setdefault(name, place)
    by = actors[0] if actors else None
    return stage.voice(
        stage.emit(Container, actors, place, name=name, by=by, place=place, **fields)
    )


def _imply_label(stage: Stage, fact: Fact) -> None:
    """A "biscuit tin" that is used for something else still suggests biscuits."""
    *rest, head = (fact.value or "?").split()
    if head in NOUNS["packaging"] and rest and fact.value and fact.value not in stage.labelled:
        goods = rest[-1]
        if goods in NOUNS["goods"] and goods not in fact.subject:
            stage.labelled.add(fact.value)
            place = stage.place_of(fact.value) or stage.scene
            label = goods.replace("-", " ")
            stage.emit(Container, [], place, name=fact.value, place=place, label=label)


def _label(stage: Stage, clause: Clause, actors: list[str]) -> bool:
    """Read "the box is marked BOOKS" and "the label on the box says books"."""
    subject, nouns = clause.subject, list(clause.objects)
    if subject and subject.head in NOUNS["label"] and clause.does("display"):
        on = subject.of or subject.owner or next((noun for _, noun in clause.qualifiers), None)
        name = stage.things.of(on) if on else stage.things.container or stage.things.focus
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
    stage.sealed.add(name)
    stage.labelled.add(name)
    stage.things.focus = stage.things.focus or name
    _show(stage, actors, name, label=label.lower() if label.isupper() else label)
    return True


def _lid(stage: Stage, clause: Clause, actors: list[str]) -> bool:
    """Read opening, closing and looking inside."""
    if clause.does("inspect") and actors:
        noun = clause.phrase("in", "into", "inside", "through")
        direct = clause.objects[0] if clause.objects and clause.act != "look" else None
        if (noun or direct or "inside" in clause.marks) and (
            name := _container(stage, noun or direct)
        ):
            stage.settle(actors, stage.place_of(name))
            stage.things.container = name
            stage.voice(stage.emit(Look, actors, stage.where[actors[0]], by=actors[0], target=name))
            return True
        return False
    if clause.act == "be" and clause.marks & MODIFIERS["clear"] and clause.subject:
        name = _container(stage, clause.subject)
        return bool(name and _show(stage, [], name, transparent=True))
    lid = next((noun for noun in clause.nouns() if noun.head in ("lid", "flap")), None)
    if (
        lid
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
            return bool(_show(stage, actors, name, open=lifted))
    opens = clause.does("open") or ("open" in clause.marks and not clause.phrases)
    if not (opens or clause.does("close") or "shut" in clause.marks) or clause.phrase(
        "in", "into", "inside"
    ):
        return False
    name = _container(stage, clause.objects[0] if clause.objects else clause.subject)
    if name is None:
        return False
    (stage.sealed.discard if opens else stage.sealed.add)(name)
    _show(stage, actors, name, open=opens)
    return True


def _last_look(stage: Stage, actors: list[str]) -> Beat | None:
    for beat in stage.beats[:-3:-1]:
        if beat.actors == actors and (beat.kind is Look or beat.fields.get("open")):
            return beat
    return None


def _found_inside(stage: Stage, clause: Clause) -> list[Fact]:
    """Read the end of "opens the box and finds a pen"."""
    if clause.act not in VERBS["locate"] or not clause.objects or clause.inner:
        return []
    look = _last_look(stage, stage.people.of(clause.subject))
    container = look and look.fields.get("name", look.fields.get("target"))
    if container is None and "inside" in clause.marks:
        container = stage.things.container
    if not container:
        return []
    inside = [name for name, at in stage.things.locations.items() if at == container][:1]
    if inside and clause.objects[0].determiner == "the":
        return []
    names = (stage.things.of(noun) for noun in clause.objects[0].each())
    return [
        Fact(name, LOCATION, container, "container") for name in names if name and name != container
    ]
