"""Clauses that place, move, open, label or change things."""

from tomplugin.beliefs.actions import Change, change_fields
from tomplugin.beliefs.facts import HERE, LOCATION, Fact
from tomplugin.beliefs.names import fold
from tomplugin.english.lexicon import (
    HOLDERS,
    LISTED_VERBS,
    MODIFIERS,
    NOUNS,
    PERSON_NOUNS,
    participle,
    singular,
)
from tomplugin.limits import NAME_CHARACTERS
from tomplugin.reading.story.beats import Beat
from tomplugin.reading.story.cast import words_of
from tomplugin.reading.story.containers import found_inside, imply_label, read_label, read_lid
from tomplugin.reading.story.flashbacks import is_flashback
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.locations import kind_of, packed, source
from tomplugin.reading.story.phrases import Noun
from tomplugin.reading.story.stage import LOOKBACK, Stage
from tomplugin.reading.story.statements import stated
from tomplugin.reading.story.things import core

_JUST_BEFORE = 6
_NOT_WORKED_ON = NOUNS["opening"] | HOLDERS | PERSON_NOUNS


def read_handling(stage: Stage, clause: Clause, actors: list[str]) -> bool:
    """Read what a clause does to things, or says of them."""
    if clause.verb.passive:
        actors = stage.people.of(clause.phrase("by"))
    if read_label(stage, clause, actors) or read_lid(stage, clause, actors):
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
    facts = contents or stated(clause, stage.things) or found_inside(stage, clause)
    facts = facts or _put_back(stage, clause)
    if facts and _is_figure(stage, facts[0]):
        facts = []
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
    handle(stage, clause, actors, facts)
    return True


def _put_back(stage: Stage, clause: Clause) -> list[Fact]:
    """Read "put it back", which returns a thing to where it was before."""
    if not (clause.does("put") and "back" in clause.marks and clause.objects) or clause.phrases:
        return []
    thing = stage.things.of(clause.objects[0])
    facts = (
        fact for beat in stage.beats[:-LOOKBACK:-1] if beat.kind is Change for fact in beat.facts
    )
    stops = [fact for fact in facts if fact[:2] == (thing, LOCATION)]
    return [fact for fact in stops[1:] if fact.kind != "person"][:1]


def _is_figure(stage: Stage, fact: Fact) -> bool:
    """Whether a location is a figure of speech, as in "settled into a neat order"."""
    hints = stage.hints
    if fact.kind == "place" and not hints.allow("lies", "put", "here", "come", "go", "claim"):
        return HOLDERS.isdisjoint(words_of(fact.subject)) and "_" not in fact.subject
    if hints.plain or fact.kind not in ("container", "surface") or not fact.value:
        return False
    words = words_of(fact.value)
    if not HOLDERS.isdisjoint(words) or "_" in fact.value:
        return False
    tags = (tag for tag in hints.tags if tag.who or tag.kind != "put")
    return not any(singular(hints.word(at)) in words for tag in tags for at in tag.where)


def handle(stage: Stage, clause: Clause, actors: list[str], facts: list[Fact]) -> None:
    """Add the beats in which these people make facts true."""
    if actors:
        _bring(stage, clause, actors, facts[0])
        _note_source(stage, clause, actors, facts[0])
        _note_replaced(stage, clause, facts)
    fills = clause.does("fill") or (clause.act == "pack" and clause.phrase("with"))
    if fills or clause.does("contain", "locate") or clause.act in ("keep", "be", "store", "use"):
        imply_label(stage, facts[0])
    if fills:
        stage.things.focus = facts[0].value
    for fact in facts:
        setting = fact is not facts[0] and fact.kind == "place"
        beat = stage.voice(record(stage, clause, [] if setting else actors, fact))
        if fact.value in stage.sealed and clause.does("fill"):
            beat.only = []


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
    words = stage.line[clause.verb.start : clause.end] if clause.does("decorate") else ""
    decorate(stage, actors, thing, participle(clause.verb.word), words)
    return stage.clause is None


def decorate(stage: Stage, actors: list[str], thing: str, attribute: str, words: str) -> None:
    """Add that a thing is with those who work on it, and any mark that they leave, in `words`."""
    things, place = stage.things, stage.where[actors[0]] or HERE
    if place != HERE and not things.locations:
        things.locations[thing], things.focus = place, thing
        stage.voice(_change(stage, actors, place, Fact(thing, LOCATION, place, "place")))
    if words := words.strip(" .")[:NAME_CHARACTERS]:
        things.focus = thing
        stage.voice(_change(stage, actors, place, Fact(thing, attribute, words, visible=True)))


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
    elif first and not actors:
        owners = filter(None, (things.owner(fact.subject), things.owner(fact.value or "")))
        beat.roles.update(dict.fromkeys(owners, "also"))
    return beat


def _furnish(stage: Stage, container: str, place: str) -> None:
    """A container is where it is used, though another of its name stood in another room."""
    stage.furniture.add(container)
    known = stage.things.locations.setdefault(container, place)
    if known != place and known and fold(known) in stage.things.places:
        stage.things.locations[container] = place
        _change(stage, [], place, Fact(container, LOCATION, place, "place"))


def _change(stage: Stage, actors: list[str], place: str, fact: Fact) -> Beat:
    by = actors[0] if actors else None
    return stage.emit(Change, actors, place, by=by, place=place, **change_fields(fact))


def _into_place(stage: Stage, clause: Clause, actors: list[str], fact: Fact) -> Beat:
    things, named = stage.things, fact.value or HERE
    if named.lower() in NOUNS["vicinity"] and fold(named) not in things.places:
        fact = fact._replace(value=stage.scene)
    elif fold(named) not in things.places:
        word = named.partition(" of ")[0].split()[-1].lower()
        fact = fact._replace(value=stage.place_named(Noun(word, named, 0, 0)))
    assert fact.value is not None
    if fact.value != HERE:
        things.places.add(fold(fact.value))
    place = stage.aliases.get(fold(fact.value), fact.value)
    origin = stage.where.get(actors[0]) if actors else None
    furniture = not actors and fact.subject in stage.furniture
    if furniture and things.locations.get(fact.subject) == HERE:
        place = stage.name_scene(place)
    elif furniture:
        _revise_setting(stage, fact.subject, place)
        _stood_already(stage, fact._replace(value=place))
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


def _stood_already(stage: Stage, standing: Fact) -> None:
    """A container whose room the narrator gives stood there before it was used, in plain sight."""
    uses = (beat for beat in stage.beats[stage.first :] if beat.kind is Change and beat.actors)
    use = next((beat for beat in uses if beat.fields["value"] == standing.subject), None)
    if use and standing.value and use.place == standing.value:
        beat = _change(stage, [], standing.value, standing)
        beat.before, beat.background = use, True


def _revise_setting(stage: Stage, container: str, place: str) -> None:
    """The sentence that first named a container took place where it turns out to be."""
    for beat in stage.beats[-_JUST_BEFORE:]:
        if (
            beat.kind is Change
            and not beat.actors
            and beat.fields["value"] == container
            and beat.place != place
        ):
            stage.learned.settings[beat.sentence] = place
            stage.learned.needed = True


def _bring(stage: Stage, clause: Clause, actors: list[str], fact: Fact) -> None:
    """Those who handle a thing are with it. Newcomers to the story were there all along."""
    known = stage.place_of(fact.subject)
    stranger = clause.subject is not None and clause.subject.determiner in ("a", "an")
    place = known or stage.place_of(fact.value) or stage.scene
    if fact.attribute != LOCATION or place not in stage.opened_at:
        place = stage.scene
    stage.settle(
        actors, place, early=known is not None and not (stranger or is_flashback(stage, clause))
    )
    if away := [person for person in actors if stage.where[person] is None]:
        stage.enter(away, place)
    stage.wake(actors)
    stage.scene = stage.where[actors[0]] or stage.scene


def _note_replaced(stage: Stage, clause: Clause, facts: list[Fact]) -> None:
    """What is replaced was there until now, as the container's owner knew."""
    new, *rest = facts
    for old in rest if clause.does("swap") else ():
        if old.value is None and old.subject not in stage.things.locations:
            beat = record(stage, clause, [], new._replace(subject=old.subject))
            beat.background = True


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
