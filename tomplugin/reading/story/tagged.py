"""Comings, goings and handlings that the tagger finds where the grammar found none."""

import re
from collections.abc import Iterator

from tomplugin.beliefs.actions import Action, Attend, Brief, Change, Container, Enter, Leave, Look
from tomplugin.beliefs.facts import HERE, LABEL, LOCATION, Fact
from tomplugin.english.lexicon import GIVEN_NAMES, HOLDERS, NOUNS, alternation, is_adjective
from tomplugin.reading.story import containers, handling
from tomplugin.reading.story.beats import Beat
from tomplugin.reading.story.flashbacks import is_flashback
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.hints import LIKELY, QUOTE, SURE
from tomplugin.reading.story.locations import can_hold, located
from tomplugin.reading.story.passages import (
    arrive,
    depart,
    go_to,
    is_premature,
    note_second_going,
)
from tomplugin.reading.story.phrases import Noun
from tomplugin.reading.story.stage import LOOKBACK, Stage
from tomplugin.reading.story.statements import is_asserted
from tomplugin.reading.story.tagger import Tag
from tomplugin.reading.story.things import core

_OF_A_PERSON = NOUNS["body"] | NOUNS["agent"] | NOUNS["talk"] | NOUNS["telling"] | {"presence"}
_OF_A_CONTAINER = NOUNS["part"] | NOUNS["label"] | {"lid", "cover", "glass", "plastic"}
_APART = ("go", "away", "spy", "miss", "tell", "write")
"""Kinds of sentence that can name someone who is not there."""
_THROUGHOUT = re.compile(
    r"\b(all (the )?(day|morning|afternoon|evening|night|week|time)|the whole|throughout)\b"
)
_CONTAINER = re.compile(rf"\b{alternation(NOUNS['container'])}\b")
_PREPOSITION = re.compile(r".*\b(on|onto|upon|atop|top|to|in|into|inside|within|under|behind)\b")


def read_tags(stage: Stage, clause: Clause) -> None:
    """Add what the tagger finds in a clause, unless the grammar has read the same already."""
    for tag in stage.hints.tags:
        if tag.kind not in _READINGS or stage.hints.clause_of(tag) is not clause:
            continue
        if (tag.chance >= LIKELY or _is_expected(stage, tag)) and not _is_unreal(
            stage, clause, tag
        ):
            _READINGS[tag.kind](stage, clause, tag)
    for noun in clause.mentions():
        if noun.owner and noun.head in _OF_A_PERSON and not stage.hints.likely(*_APART):
            stage.settle(stage.people.known(noun.owner))


def _is_expected(stage: Stage, tag: Tag) -> bool:
    """Tell whether a faint tag puts a thing that the story follows into a listed container."""
    if tag.kind != "put" or not (tag.what and tag.where):
        return False
    thing, holder = stage.hints.word(tag.what[0]), stage.hints.word(tag.where[0])
    followed = (stage.things.focus or "").endswith(
        thing
    ) and stage.things.focus in stage.things.locations
    return followed and holder in NOUNS["container"]


def _is_unreal(stage: Stage, clause: Clause, tag: Tag) -> bool:
    """Tell whether the grammar finds a move to be only planned, supposed, claimed or denied."""
    if tag.kind not in ("come", "go", "put", "lies"):
        return False
    for parent, part in ((None, clause), *((clause, inner) for inner in clause.inner)):
        if part.verb.start <= tag.at < part.verb.end:
            if parent and not parent.does("achieve"):
                planned = part.verb.form == "infinitive" and parent.does("exist")
                if planned or parent.does("feel", "believe", "say"):
                    return True
            return not is_asserted(part)
    return False


def people_in(
    stage: Stage, offsets: tuple[int, ...], besides: list[str] | None = None
) -> list[str]:
    """Return the people whom the words of a slot mean."""
    people, found = stage.people, []
    nouns = list(stage.hints.nouns(offsets))
    owners = [noun.owner for noun in nouns if noun.owner and noun.head not in _OF_A_PERSON]
    for noun in (noun for noun in nouns if noun not in owners):
        if noun.owner and noun.head in _OF_A_PERSON:
            noun = noun.owner
        # A capital that opens the sentence is no sign of a name.
        if not noun.proper or noun.word in GIVEN_NAMES or people.known(noun) or noun.start:
            found += people.of(noun, besides or ())
    return list(dict.fromkeys(found))


def placed(stage: Stage, tag: Tag) -> list[Fact]:
    """Return where a tag says that a thing is, or goes."""
    things, hints = stage.things, stage.hints
    it = Noun("it", "it", tag.at, tag.at, pronoun=True)
    thing, holder = hints.noun(tag.what) or it, hints.noun(tag.where) or it
    is_given = tag.kind == "put" and holder.head not in HOLDERS  # "the chair" is also a role
    if is_given and (takers := stage.people.known(holder, people_in(stage, tag.who))):
        name = things.of(thing)
        return [Fact(name, LOCATION, takers[0], "person")] if name else []
    holder = it if holder.pronoun else holder
    if hints.line.startswith(("'s", "’s"), holder.end):
        return []  # "to the club's network" is not "to the club"
    if tag.kind == "put" and thing.pronoun and things.focus not in things.locations:
        moves = (beat for beat in stage.beats[:-LOOKBACK:-1] if beat.kind is Change and beat.actors)
        things.focus = next((beat.fields["subject"] for beat in moves), things.focus)
    if core(holder).head in NOUNS["part"] and (
        whole := _CONTAINER.search(hints.line, holder.start)
    ):
        holder = hints.noun((whole.start(),)) or holder
    if not can_hold("in", core(holder), things) or things.is_place(thing):
        return []
    if holder.determiner in ("a", "an") and core(holder).head not in HOLDERS and not tag.who:
        return []
    lead = _PREPOSITION.match(hints.line[max(0, holder.start - 12) : holder.start].lower())
    word = "on" if lead and lead[1] in ("on", "onto", "upon", "atop", "top") else "in"
    word = "to" if lead and lead[1] == "to" and not holder.pronoun else word
    return list(located(thing, word, holder, things))


def _in_sentence(stage: Stage, *kinds: type) -> list[Beat]:
    return [beat for beat in stage.beats[stage.first :] if beat.kind in kinds]


def _unmoved(stage: Stage, tag: Tag) -> list[str]:
    """Return those of a tag whom the sentence has not yet said to come or go."""
    told = (beat for beat in _in_sentence(stage, Enter, Leave) if beat.is_told)
    moved = {name for beat in told for name in beat.actors}
    return [name for name in people_in(stage, tag.who) if name not in moved]


def _place(stage: Stage, tag: Tag) -> Noun | None:
    noun = stage.hints.noun(tag.where)
    # In "the diner's back room", the room is meant, whichever word is pointed at.
    owned = (n for one in stage.hints.clauses for n in one.mentions() if noun and n.owner is noun)
    return next((one for one in (*owned, noun) if one and stage.things.is_place(one)), None)


def _come(stage: Stage, clause: Clause, tag: Tag) -> None:
    if movers := _unmoved(stage, tag):
        others = [beat.place for beat in _in_sentence(stage, Enter) if beat.is_told]
        noun = _place(stage, tag)
        place = stage.place_named(noun) if noun else next(iter(others), None)
        if noun and place and stage.at(HERE).difference(movers) and movers[0] not in stage.where:
            place = stage.name_scene(place)
        arrive(stage, clause, movers, place)


def _go(stage: Stage, clause: Clause, tag: Tag) -> None:
    if is_premature(stage, clause) or (tag.kind == "go" and _in_sentence(stage, Attend)):
        return
    movers = [name for name in _unmoved(stage, tag) if stage.where.get(name, "") is not None]
    note_second_going(stage, [name for name in _unmoved(stage, tag) if name not in movers])
    for person in movers if tag.kind == "away" and _THROUGHOUT.search(stage.line) else ():
        stage.was_away(person)
    if movers and (noun := _place(stage, tag)) and tag.kind == "go":
        go_to(stage, clause, movers, noun)
    elif movers:
        depart(stage, clause, movers, None)


def _here(stage: Stage, clause: Clause, tag: Tag) -> None:
    if people := _unmoved(stage, tag):
        if noun := _place(stage, tag):
            stage.locate(people, stage.place_named(noun))
        stage.settle(people, early=True)
        stage.doubtful.difference_update(people)


def _lapse(stage: Stage, clause: Clause, tag: Tag) -> None:
    if clause.link in ("while", "whilst", "as") and not clause.does("sleep"):
        return  # It lasts for this sentence only, which the remark on it covers.
    if tag.chance < SURE:
        return  # A lapse hides all that follows, so a guess costs too much.
    people = [name for name in _unmoved(stage, tag) if name not in stage.inattentive]
    stage.settle(people, early=True)
    if people := [name for name in people if stage.where[name] and name not in stage.feigning]:
        stage.inattentive.update(people)
        fields = {"people": tuple(people), "attentive": False, "noticed": True}
        stage.voice(stage.emit(Attend, people, stage.where[people[0]], **fields))


def _wake(stage: Stage, clause: Clause, tag: Tag) -> None:
    stage.wake(people_in(stage, tag.who))


def _put(stage: Stage, clause: Clause, tag: Tag) -> None:
    travels = any(one.at == tag.at and one.chance > tag.chance for one in stage.hints.likely("go"))
    if (tag.where or (tag.what and tag.kind == "put")) and not travels:
        minded = stage.things.focus, stage.things.container
        known = {fact[:3] for beat in _in_sentence(stage, Change) for fact in beat.facts}
        carried = {
            name for b in _in_sentence(stage, Enter) for name in b.fields.get("carrying", ())
        }
        read = {
            beat.fields["subject"]
            for beat in _in_sentence(stage, Change)
            if beat.source is clause and beat.fields["kind"] != "person"
        }
        facts = [
            fact
            for fact in placed(stage, tag)
            if fact.subject not in read
            and fact.subject not in stage.people
            and (
                stage.things.locations.get(fact.subject) != fact.value
                or is_flashback(stage, clause)
            )
            and not (fact.subject in carried and fact.kind == "place")
            and not any(fact.value in (subject, value) for subject, _, value in known)
        ]
        if facts:
            stage.things.focus = facts[0].subject
            actors = people_in(stage, tag.who)
            handling.handle(stage, clause, actors, facts)
        else:
            stage.things.focus, stage.things.container = minded


def _swap(stage: Stage, clause: Clause, tag: Tag) -> None:
    things = stage.things
    old, new = things.of(stage.hints.noun(tag.what)), things.of(stage.hints.noun(tag.whom))
    where = things.locations.get(old or "")
    if old and new and where and old != new and not _in_sentence(stage, Change):
        facts = [Fact(new, LOCATION, where), Fact(old, LOCATION, None)]
        handling.handle(stage, clause, people_in(stage, tag.who), facts)


def _holder(stage: Stage, tag: Tag) -> str | None:
    noun = stage.hints.noun(tag.where)
    if noun is None or noun.pronoun or noun.head in _OF_A_CONTAINER:
        return stage.things.container
    known = core(noun).head in HOLDERS or stage.things.of(noun) in stage.furniture
    return stage.things.of(noun) if known else None


def _look(stage: Stage, clause: Clause, tag: Tag) -> None:
    opened = any(
        b.kind is Look or b.fields.get("open") for b in _in_sentence(stage, Look, Container)
    )
    outside = clause.phrase("at") and not clause.does("open") and "inside" not in clause.marks
    if not (opened or outside or clause.negated) and (name := _holder(stage, tag)):
        for person in people_in(stage, tag.who):
            containers.look(stage, [person], name)


def _clear(stage: Stage, clause: Clause, tag: Tag) -> None:
    if not clause.negated:
        containers.see_through(stage, _holder(stage, tag))


def _label(stage: Stage, clause: Clause, tag: Tag) -> None:
    name = _holder(stage, tag)
    if not (name and tag.what) or stage.hints.likely("tell", "say"):
        return
    word = stage.hints.word(tag.what[0])
    quoted = next(
        (q for q in QUOTE.finditer(stage.line) if q.start() < tag.what[0] < q.end()), None
    )
    written = bool(quoted) or stage.line[tag.what[0] :][:2].isupper()
    marked = any(
        beat.fields.get("label") and beat.is_told for beat in _in_sentence(stage, Container)
    )
    compound = bool(tag.where) and 0 < tag.where[0] - tag.what[0] <= len(word) + 1
    if compound and not written:
        containers.imply_label(stage, Fact("", LOCATION, name))
    elif not marked and (written or name not in stage.labelled) and not is_adjective(word):
        noun = stage.hints.noun(tag.what)
        whole = noun and not noun.pronoun and noun.head not in HOLDERS
        label = noun.name if noun and whole else stage.hints.word(tag.what[0])
        containers.mark(stage, [], name, quoted[0][1:-1].strip(" .,") if quoted else label)


def _illiterate(stage: Stage, clause: Clause, tag: Tag) -> None:
    stage.illiterate.update(people_in(stage, tag.who))


def unread_labels(stage: Stage) -> Iterator[Action]:
    """Keep the words of labels from those who cannot read, and yield that they learn nothing."""
    for beat in stage.beats if stage.illiterate else ():
        if beat.fields.get("label"):
            readers = sorted(stage.illiterate.difference(beat.actors))
            beat.roles.update(dict.fromkeys(readers, "without"))
            for person in readers:
                yield Brief(to=(person,), facts=(Fact(beat.fields["name"], LABEL, None),), text="")


_READINGS = {
    "come": _come,
    "go": _go,
    "away": _go,
    "here": _here,
    "lapse": _lapse,
    "wake": _wake,
    "put": _put,
    "lies": _put,
    "swap": _swap,
    "look": _look,
    "clear": _clear,
    "label": _label,
    "illiterate": _illiterate,
}
