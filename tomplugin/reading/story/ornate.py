"""Ornate sentences, read by whom and what they name where their grammar gave nothing.

Such prose has "the hall swallowed Ana" for an arrival, and "the ring found a home in the tin"
for a move. No list of verbs covers it, but its names and prepositions stay plain.
"""

import re
from collections import Counter

from tomplugin.beliefs.actions import Change, Enter, Happen, Leave, Say
from tomplugin.beliefs.facts import HERE, LOCATION, Fact
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.views import View
from tomplugin.english.lexicon import (
    GIVEN_NAMES,
    KNOWN_NOUNS,
    MODIFIERS,
    NOUNS,
    TAGS,
    VERBS,
    is_abstract,
    singular,
)
from tomplugin.english.terms import content_words
from tomplugin.reading.story.beats import Beat
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.glossary import Glossary, spans, tokens_of
from tomplugin.reading.story.handling import record
from tomplugin.reading.story.phrases import Noun
from tomplugin.reading.story.stage import Hindsight, Stage
from tomplugin.reading.story.things import core

_NAME = re.compile(r"(?:\b(\w+),? )?\b([A-Z][a-z]+)\b(['’]s)?")
_PERSON = re.compile(r"\b([A-Z][a-z]+)\b(?:['’]s(?=((?: [\w-]+,?){1,3})))?")
_TOPIC = re.compile(r"(?<=\w )(?:about|that|regarding|how|why|what|where|whether|lest|because) ")
_OF_A_PERSON = NOUNS["body"] | NOUNS["agent"] | NOUNS["talk"] | NOUNS["telling"] | {"presence"}
_QUOTE = re.compile(r"[\"“][^\"”]*[\"”]")
_VOCATIVE = re.compile(r"(?:[\"“]|, )([A-Z][a-z]+)(?:,|[.!?][\"”])")
_SPOKEN_OF = ("about", "of", "that", "without", "not", "unlike", "regarding", "except", "by")
_NOT_OF_A_PERSON = ("the", "a", "an", "in", "at", "into", "on")
_TALK = (
    NOUNS["talk"] | NOUNS["telling"] | (VERBS["say"] - VERBS["ambiguous"]) | {"share", "brief"}
) - {"confidence", "lie", "lip", "voice", "express", "transmit"}
_HUSH = VERBS["whisper"] | MODIFIERS["hushed"] | MODIFIERS["muted"]
_ALOUD = VERBS["loud"] | MODIFIERS["publicly"] | {"announcement", "everyone"}
_INSIDE = ("in", "inside", "within")
_INTO = (*_INSIDE, "into", "to", "onto")
_UNREAL = frozenset(("not", "never", "no", "would", "could", "might", "if", "should", "will", "?"))
_LEAD = 7
"""How many words before a container's name its preposition may stand."""


def staged(context: View, known: Hindsight, glossary: Glossary, lines: list[str]) -> Stage:
    """A stage for a text. For an ornate one, it knows the cast and the setting beforehand."""
    if glossary.ornate and not context.people() and (setting := glossary.setting()):
        known.opening = setting
        known.places.add(setting)
    stage = Stage(context, known)
    stage.things.glossary = glossary
    for name in _cast(lines) if glossary.ornate else ():
        stage.people.of(Noun(name.lower(), name, 0, 0, proper=name))
    if glossary.ornate:
        firsts = {line.partition(" ")[0].rstrip(",") for line in lines}
        stage.people.common = {word for word in firsts if _is_common(word, glossary)}
    stage.people.recent = stage.people.recent if context.people() else []
    return stage


def _is_common(word: str, glossary: Glossary) -> bool:
    key = word.lower()
    derived = key.endswith(("tion", "sion", "ment", "escent", "ness", "ing"))
    return key not in GIVEN_NAMES and (derived or key in glossary.lower_case)


def _cast(lines: list[str]) -> list[str]:
    """The capitalised words that a text uses as it would a person's name."""
    uses: Counter[str] = Counter()
    barred: set[str] = set()
    for line in lines:
        for found in _NAME.finditer(_QUOTE.sub("", line)):
            before, name, owns = found.groups()
            key = name.lower()
            if before in _NOT_OF_A_PERSON and not owns and key not in GIVEN_NAMES:
                barred.add(name)
            compound = (before or "").istitle() or line[found.end() : found.end() + 2].istitle()
            listed = key in KNOWN_NOUNS or key in TAGS
            if before and not compound and not listed:
                uses[name] += 1
    return [name for name in uses if name not in barred]


def props(parsed: list[list[Clause]]) -> Counter[str]:
    """The nouns for portable things that a text comes back to, with how often it does."""
    nouns = (core(n) for sentence in parsed for clause in sentence for n in clause.mentions())
    uses = Counter(noun.word for noun in nouns if _is_portable(noun))
    handled = {
        core(noun).word
        for sentence in parsed
        for outer in sentence
        for clause in (outer, *outer.inner)
        if clause.does("put", "take", "decorate")
        for noun in (clause.subject if clause.verb.passive else None, *clause.objects[:1])
        if noun
    }
    return Counter({word: n for word, n in uses.items() if n > (0 if word in handled else 2)})


def _is_portable(noun: Noun) -> bool:
    plain = noun.head not in KNOWN_NOUNS or (noun.head in NOUNS["container"] and bool(noun.of))
    named = noun.owner or noun.proper or noun.pronoun or is_abstract(noun.head)
    return plain and not named and noun.determiner in ("the", "a", "an", "his", "her")


def _named(stage: Stage) -> list[str]:
    """Those whom the narrator names as taking part in the sentence, and not as its topic."""
    line = _QUOTE.sub("", stage.line)
    topic = _TOPIC.search(line)
    names = []
    for found in _PERSON.finditer(line):
        name, owned = found.groups()
        lead = tokens_of(line[max(0, found.start() - 12) : found.start()])
        if name not in stage.people or lead[-2:] == ["away", "from"]:
            continue
        if owned is not None and _OF_A_PERSON.isdisjoint(content_words(owned)):
            continue
        before = "".join(lead[-1:])
        if not (before in _SPOKEN_OF or (topic and topic.start() < found.start())):
            names.append(stage.people.names[fold(name)])
    return list(dict.fromkeys(names))


def _words(text: str) -> set[str]:
    return {*content_words(text), *tokens_of(text)}


def is_talk(stage: Stage) -> bool:
    """Whether the sentence has a quotation, or a word for talking."""
    return bool(_QUOTE.search(stage.line)) or not _TALK.isdisjoint(_words(stage.line))


def read_presence(stage: Stage, sentence: list[Clause]) -> None:
    """Before a sentence is read, place those whom it shows in a room, with no verb of going."""
    if is_talk(stage):
        if _HUSH.isdisjoint(_words(stage.line)) and not any(c.does("arrive") for c in sentence):
            stage.settle(_named(stage)[:1])
        return
    if any(
        clause.does("depart", "arrive", "believe", "know", "spy") or clause.negated
        for clause in sentence
    ):
        return
    tokens = tokens_of(stage.line)
    if not MODIFIERS["secretly"].isdisjoint(tokens) or {"out", "from", "away"} & set(tokens):
        return
    rooms = {
        stage.things.glossary.usual(" ".join(tokens[start:end]))
        for start, end in spans(tokens)
        if singular(tokens[end - 1]) in NOUNS["place"]
    }
    people = _named(stage)[:1]
    rooms = {stage.scene if room in NOUNS["vicinity"] else room for room in rooms}
    room = rooms.pop() if len(rooms) == 1 else None
    visited = room in stage.opened_at or room in _goals(stage, tokens, "place", _INSIDE)
    if people and room and visited and stage.where.get(people[0]) != room:
        stage.things.places.add(room)
        stage.locate(people, room)
    elif not any(clause.does("go") for clause in sentence):
        stage.settle(_named(stage))


def read_company(stage: Stage, beats: list[Beat]) -> None:
    """Newcomers who are named along with someone's arrival arrive too."""
    arrival = next((beat for beat in beats if beat.kind is Enter and beat.clause), None)
    if arrival and not is_talk(stage) and MODIFIERS["secretly"].isdisjoint(_words(stage.line)):
        stage.settle(_named(stage), arrival.place)


def read_exchange(stage: Stage, sentence: list[Clause], beats: list[Beat]) -> None:
    """All of a sentence about talking reaches those whom it joins. If hushed, only them."""
    if not is_talk(stage):
        return
    words = _words(_QUOTE.sub("", stage.line))
    said = [beat for beat in beats if beat.kind is Say]
    told = [name for beat in said for name in beat.fields["to"] or ()]
    actors = [name for beat in beats if beat.kind is Happen for name in beat.actors]
    called = [name for name in _VOCATIVE.findall(stage.line) if name in stage.people]
    speakers = [name for beat in said for name in beat.actors]
    named = [*speakers, *told] if told else [*_named(stage), *speakers, *actors[:1], *called]
    party = list(dict.fromkeys(named))
    hushed = bool(told) or (not words.isdisjoint(_HUSH) and words.isdisjoint(_ALOUD))
    since, last = stage.exchange
    goes_on = stage.sentence - since == 1 and set(party) <= set(last) and words.isdisjoint(_ALOUD)
    if goes_on and len(party) < 2:
        party, hushed = last, True
    if hushed and len(party) > 1:
        stage.exchange = stage.sentence, party
    if any(clause.negated and clause.does("say", "perceive") for clause in sentence):
        return
    for beat in beats:
        if hushed and len(party) > 1 and beat.kind in (Enter, Leave) and beat.clause:
            # Bystanders see someone come or go, but do not get the words around it.
            stage.clause, beat.clause, beat.described = beat.clause, None, True
            stage.aside(party)
        inward = beat.aside and beat.clause and beat.clause.does("feel", "believe", "know")
        if inward or beat.kind not in (Happen, Say) or (beat.kind is Happen and beat.facts):
            continue
        if hushed and len(party) > 1 and beat.kind is Say:
            hearers = tuple(name for name in party if name not in beat.actors[:1])
            beat.fields["to"] = beat.fields["to"] or hearers
        elif hushed and len(party) > 1:
            beat.only = list(party)
        elif beat.only is not None:
            beat.only = list(dict.fromkeys([*beat.only, *party]))
        elif beat.fields.get("to") is None:
            beat.roles.update(dict.fromkeys(party, "also"))


def read_stowing(
    stage: Stage, sentence: list[Clause], beats: list[Beat], props: Counter[str]
) -> None:
    """Move the thing that a sentence is about to each container that it leads into, in order."""
    tokens = tokens_of(_QUOTE.sub("", stage.line))
    voiced = [beat for beat in beats if beat.clause]
    if not voiced or is_talk(stage) or not _UNREAL.isdisjoint(tokens):
        return
    if any(clause.does("believe", "know") for clause in sentence):
        return
    things = stage.things
    moves = [b for b in beats if b.kind is Change and b.fields["kind"] == "container"]
    nouns = [core(noun) for clause in sentence for noun in clause.mentions()]
    prop = max(nouns, key=lambda noun: props[noun.word] * _is_portable(noun), default=None)
    if moves and not (prop and props[prop.word] > props[moves[-1].fields["subject"].split()[-1]]):
        thing = moves[-1].fields["subject"]
    elif prop and props[prop.word] and _is_portable(prop):
        thing, moves = things.of(prop), []
    else:
        thing = things.focus if "it" in tokens and things.focus in things.locations else None
    if thing is None:
        return
    goals = _goals(stage, tokens, "container", _INTO)
    goals = [goal for goal in goals if goal.split()[-1] not in thing.split()]
    reached = {beat.fields["value"].split()[-1] for beat in moves if beat.fields["value"]}
    done = [at for at, goal in enumerate(goals) if goal.split()[-1] in reached]
    open_beats = [beat for beat in voiced if not beat.aside and beat.kind not in (Enter, Leave)]
    carrier = (moves or open_beats or voiced)[-1]
    actors = next((beat.actors for beat in (*moves, *open_beats) if beat.actors), [])
    for goal in goals[done[-1] + 1 :] if done else goals:
        if (container := things.add(goal)) != things.locations.get(thing):
            things.focus, things.container = thing, container
            fact = Fact(thing, LOCATION, container, "container")
            beat = record(stage, sentence[0], actors, fact)
            beat.echoes, beat.only = carrier, carrier.only


def read_furnishing(
    stage: Stage, sentence: list[Clause], beats: list[Beat], props: Counter[str]
) -> None:
    """The containers and things that a narrator describes at the scene are there to be seen."""
    tokens = tokens_of(stage.line)
    shown = [beat for beat in beats if beat.clause and not beat.aside and beat.only is None]
    if not shown or stage.scene == HERE or is_talk(stage) or not _UNREAL.isdisjoint(tokens):
        return
    things = stage.things
    if MODIFIERS["secretly"].union(VERBS["know"], VERBS["believe"]) & _words(stage.line):
        return
    names = [
        things.glossary.usual(" ".join(tokens[start:end]))
        for start, end in spans(tokens)
        if singular(tokens[end - 1]) in NOUNS["container"]
        and end - start > 1
        and tokens[end : end + 1] != ["of"]
    ]
    nouns = (core(noun) for clause in sentence for noun in clause.mentions())
    most = max(props.values(), default=0)
    names += [things.of(n) for n in nouns if props[n.word] == most > 1 and _is_portable(n)]
    for name in filter(None, names):
        if (name := things.add(name)) not in things.locations:
            record(stage, sentence[0], [], Fact(name, LOCATION, stage.scene, "place"))


def _goals(stage: Stage, tokens: list[str], kind: str, after: tuple[str, ...]) -> list[str]:
    """The containers or places that come after one of these prepositions."""
    goals = []
    for start, end in spans(tokens):
        lead = tokens[max(0, start - _LEAD) : start]
        marks = [word for word in lead if TAGS.get(word) == "preposition" or word in _INTO]
        marks = [word for word in marks if word != "of"]
        passing = marks[-1:] in (["in"], ["to"]) and end - start == 1
        if passing and stage.things.glossary.uses[tokens[start]] < 2:
            continue
        if tokens[end - 1] in NOUNS[kind] and marks and marks[-1] in after:
            goals.append(stage.things.glossary.usual(" ".join(tokens[start:end])) or "")
    return list(filter(None, goals))
