"""Clauses about who saw, heard or missed something."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tomplugin.beliefs.actions import Attend
from tomplugin.english.lexicon import MODIFIERS, NOUNS, is_abstract
from tomplugin.reading.story.frames import EXCEPTING, NOBODY, Clause
from tomplugin.reading.story.stage import Stage

_ANYBODY = (*NOBODY[:4], "anyone", "anybody", "anyone else", "everyone else", "everybody else")
_UNKNOWN_TO = ("unbeknownst to", "unknown to", "unbeknown to")
_IN_VIEW = ("in front of", "in full view of", "in view of", "in sight of")
_VANTAGES = ("through", "from", "behind", "via", "on", "to", "at", "over", "in")
_TURNED_AWAY = (("on", "phone"), ("on", "telephone"), ("with", "back"))
_DEVICES = ("phone", "mobile", "battery")
_INBOXES = NOUNS["message"] | {"inbox", *_DEVICES}
_BINS = ("spam", "junk")
_SPYHOLE = re.compile(
    r"\b(keyhole|peephole|reflection|hiding (place|spot)|behind the (door|curtains?|hedge))\b"
)
_INSENSIBLE = {"asleep", "sleep", "distracted", "unconscious", "blindfolded", "blind"}
_AT_HAND = {"there", "here", "present", "around", "nearby", "awake", "home", "still", "alone", "in"}
_READING = {"book", "newspaper", "magazine", "novel", "comic", "phone"}
_WHOSE = {
    **dict.fromkeys([("in", "absence"), ("during", "absence"), ("behind", "back")], False),
    **dict.fromkeys([("without", "knowledge"), ("out of", "sight"), ("out of", "earshot")], False),
    **dict.fromkeys([("in", "presence"), ("under", "gaze"), ("under", "eye")], True),
    **dict.fromkeys([("with", "help"), ("in", "hearing"), ("within", "earshot")], True),
}


@dataclass(slots=True)
class Remark:
    """That people did or did not perceive something. No people means nobody at all."""

    people: list[str]
    perceived: bool
    clause: Clause
    covert: bool = False
    local: bool = False
    """It is about its own sentence only."""
    untold: bool = False
    """It says that they were not told, which implies that they were not there."""
    tagged: bool = False
    """It is known to be about what someone did, whatever its words name."""
    known_to: Sequence[str] = ()
    """Those who notice the secret watching."""


def remark_in(stage: Stage, clause: Clause, actors: list[str]) -> Remark | None:
    """Read a clause as a remark on perception, if it is one."""
    subject = clause.subject
    if subject is None or clause.link in ("whether", "if", "unless"):
        return None
    if unreached := _unreachable(stage, clause, actors):
        return Remark(unreached, False, Clause(clause.verb, clause.start, clause.end))
    if subject.head in NOUNS["gaze"] and not clause.does("perceive"):
        return None
    local = clause.link in ("without", "while", "as", "whilst", "when", "so that")
    if clause.negated and clause.does("address") and not clause.inner:
        untold = (
            actors
            if clause.verb.passive
            else stage.people.of(clause.phrase("to") or next(iter(clause.objects), None), actors)
        )
        return Remark(untold, False, clause, local=local, untold=True) if untold else None
    if subject.word in _ANYBODY:
        absent = clause.act == "be" and (clause.negated or clause.link in ("when", "while"))
        absent |= clause.does("sleep", "depart")
        if absent or (clause.negated and clause.does("perceive", "know")):
            return Remark([], False, clause, local=local or absent)
    if actors and clause.negated and clause.does("wake"):
        return Remark(actors, False, clause)
    if clause.act == "escape" or clause.act == "elude":
        return _escaping(stage, clause)
    if not actors:
        return None
    if clause.act == "miss" or (clause.does("exist") and clause.marks & MODIFIERS["unaware"]):
        return Remark(actors, clause.negated, clause, local=local)
    if (
        (clause.act == "fail" or "too" in clause.marks)
        and clause.inner
        and clause.inner[0].does("perceive")
    ):
        return Remark(actors, False, clause.inner[0], local=local)
    if clause.act == "be" and any(w == "out of" and n.head == "earshot" for w, n in clause.phrases):
        return Remark(actors, False, clause, local=local)
    if clause.act == "know" and not clause.negated and not clause.inner and clause.objects:
        return (
            Remark(actors, True, clause)
            if clause.objects[0].word in ("it", "that", "this")
            else None
        )
    clueless = any(noun.head in ("idea", "clue", "knowledge") for noun in clause.objects)
    ignorant = clause.negated and (clueless or clause.does("know")) and not clause.verb.modal
    if clause.negated and clause.link == "what" and not (clause.inner or clause.objects):
        return None
    if ignorant or (clause.marks & {"aware", "privy"} and clause.does("exist")):
        return Remark(actors, not clause.negated, clause, local=local)
    if not clause.does("perceive") or clause.verb.passive or clause.verb.modal[:1] not in ("", "c"):
        return None
    vantage = any(
        word.lstrip("^") in _VANTAGES and noun.head in NOUNS["opening"]
        for word, noun in clause.phrases
    )
    if clause.act == "catch" and not (
        clause.inner
        or clause.negated
        or any(noun.head == "reflection" for noun in clause.objects)
        or stage.people.known(next(iter(clause.objects), None), actors)
    ):
        return None
    vantage |= any(
        word == "^through" or (word.lstrip("^") == "from" and noun.head in NOUNS["lookout"])
        for word, noun in (*clause.phrases, *clause.qualifiers)
    )
    if clause.link == "before" and not clause.verb.finite:
        return Remark(actors, False, clause)
    if not clause.negated and (stage.line.endswith("?") or (clause.link and clause.verb.modal)):
        return None
    idle = clause.act in ("look", "glance", "feel", "follow", "check", "read", "examine", "note")
    if idle and not (clause.negated or vantage or "on" in clause.marks):
        return None
    covert = clause.does("spy") or vantage or bool(clause.marks & MODIFIERS["secretly"])
    covert |= actors[0] in stage.feigning or bool(_SPYHOLE.search(stage.line))
    covert |= "little did" in clause.marks or any(word in _UNKNOWN_TO for word, _ in clause.phrases)
    return Remark(actors, not clause.negated, clause, covert, local)


def _unreachable(stage: Stage, clause: Clause, actors: list[str]) -> list[str]:
    """Those to whom a message was just sent, if it went astray or their phone is dead."""
    if not (sent := [name for beat in stage.beats[-3:] for name in beat.fields.get("to") or ()]):
        return []
    subject = clause.subject
    if subject and (subject.head in NOUNS["message"] or subject.word == "it"):
        astray = clause.act == "bounce" or any(n.name.startswith(_BINS) for n in clause.nouns())
        failed = clause.negated and clause.act in (
            "go",
            "get",
            "send",
            "arrive",
            "reach",
            "deliver",
        )
        return sent if astray or failed else []
    if clause.negated and clause.does("receive") and not clause.inner:
        unread = all(n.word == "it" or n.head in _INBOXES for n in clause.objects)
        posted = any(b.clause and b.clause.does("remote", "put") for b in stage.beats[-2:])
        return [name for name in actors if name in sent and unread and posted]
    phone = next((n for n in (subject, *clause.nouns()) if n and n.head in _DEVICES), None)
    if phone is None or clause.negated:
        return []
    parts = (clause, *clause.inner)
    if not any(part.act == "die" or part.marks & {"off", "dead", "flat"} for part in parts):
        return []
    owners = actors or [stage.people.owner(phone) or ""]
    return [name for name in owners if name in sent]


def _escaping(stage: Stage, clause: Clause) -> Remark | None:
    """Read "it did not escape Ben's notice"."""
    for noun in clause.objects[:1]:
        if people := stage.people.known(noun.owner or noun):
            return Remark(people, clause.negated, clause, covert=clause.negated, tagged=True)
    return None


def side_remarks(stage: Stage, clause: Clause, actors: list[str]) -> Iterator[Remark]:
    """Yield what phrases such as "unknown to Ben" and "in front of Ben" say of a sentence."""
    if clause.marks & MODIFIERS["unaware"] and actors and not clause.does("exist"):
        left = (
            stage.people.known(next(iter(clause.objects), None), actors)
            if clause.act == "leave"
            else []
        )
        yield Remark(left or actors, False, clause)
    for marked, noun in (*clause.phrases, *clause.qualifiers):
        word, whose = marked.lstrip("^"), noun.owner or noun.of
        if (
            word in _UNKNOWN_TO
            or (word == "by" and clause.marks & MODIFIERS["secretly"])
            or (
                word in EXCEPTING
                and (marked, noun) in clause.phrases
                and stage.people.of(noun, actors)
            )
        ):
            people, perceived = stage.people.of(noun, actors), False
        elif word in _IN_VIEW:
            people, perceived = stage.people.of(noun, actors), True
            if len(people) > 1 and not noun.proper and actors:  # "the girls" are those still there
                there = stage.where.get(actors[0])
                people = [name for name in people if stage.where.get(name, there) == there]
        elif whose and (word, noun.head) in _WHOSE:
            people, perceived = stage.people.of(whose, actors), _WHOSE[word, noun.head]
        else:
            continue
        if people or not perceived:
            yield Remark(people, perceived, clause, local=True)
    asleep = clause.link == "before" and clause.does("wake")
    visiting = clause.link in ("while", "whilst", "when") and clause.act in ("stay", "visit")
    visiting &= clause.verb.form == "gerund" and not clause.phrase("in", "by", "beside")
    occupied = clause.link in ("while", "whilst") and _is_occupied(clause)
    if actors and (asleep or visiting or occupied):
        yield Remark(actors, False, clause, local=True)


def _is_occupied(clause: Clause) -> bool:
    """Whether "while Ben…" has him at something that keeps his attention."""
    if (
        clause.does("perceive", "feel", "believe")
        and not clause.does("inspect")
        and clause.act != "read"
    ):
        return False

    if clause.does("assist") or (
        clause.act == "look" and not clause.phrases and "away" not in clause.marks
    ):
        return False
    state = clause.verb.passive or (clause.act == "be" and bool(clause.marks or clause.objects))
    if state and not (clause.negated or clause.phrases or clause.marks & _AT_HAND):
        return True
    engagements = NOUNS["errand"] | NOUNS["event"] | {"work", "school"}
    if clause.act == "be" and (noun := clause.phrase("in", "at", "on")) and not clause.negated:
        return noun.head in engagements or is_lapse(clause)
    tasks = [n for n in clause.objects if not is_abstract(n.head) or n.head in NOUNS["errand"]]
    return clause.verb.form == "gerund" or bool(tasks and clause.act != "have") or is_lapse(clause)


def read_attention(stage: Stage, clause: Clause, actors: list[str]) -> bool:
    """Read falling asleep, being absorbed, hiding and waking."""
    uncovers = clause.does("open") and any(noun.head == "eye" for noun in clause.objects)
    if (clause.does("wake") or uncovers) and not clause.negated:
        if woken := stage.people.known(next(iter(clause.objects), None), actors):
            stage.wake(woken)
        elif clause.act not in ("look up", "turn around", "turn round"):
            stage.inattentive.update(person for person in actors if stage.where.get(person))
        stage.wake(actors)
        return False
    if clause.act == "pretend" and not clause.negated:
        feigned = (is_lapse(c) or c.does("depart", "go") or c.act == "read" for c in clause.inner)
        if not clause.inner or any(feigned):
            stage.feigning.update(actors)
    lurks = clause.act in ("hide", "lurk", "crouch") and not clause.negated
    if (
        lurks
        and not clause.objects
        and clause.verb.form != "infinitive"
        and stage.where.get(actors[0]) is None
    ):
        stage.voice(stage.enter(actors, stage.scene, secretly=True)).background = True
        return True
    if not is_lapse(clause):
        if any(noun.head in NOUNS["earplug"] for noun in clause.nouns()):
            stage.wake(actors)
        return False
    stage.settle(actors, early=not clause.does("exist") or clause.link != "")
    if any(noun.determiner == "all" or noun.name.startswith("whole") for noun in clause.nouns()):
        for person in actors:
            stage.was_away(person)
    stage.inattentive.update(actors)
    noticed = not clause.marks & MODIFIERS["secretly"]
    fields = {"people": tuple(actors), "attentive": False, "noticed": noticed}
    stage.voice(stage.emit(Attend, actors, stage.where[actors[0]], **fields))
    return True


def is_lapse(clause: Clause) -> bool:
    """Whether a clause says that its subject stops attending to what goes on."""
    words = {clause.verb.text, *clause.marks, *(inner.verb.text for inner in clause.inner)}
    heads = {noun.head for noun in clause.nouns()}
    if clause.negated:
        return clause.act == "pay" and "attention" in heads
    if clause.act == "pretend":
        return False
    if clause.does("sleep") or words & _INSENSIBLE:
        return (
            all(n.head in NOUNS["time"] or n.word.endswith("ly") for n in clause.objects)
            or " " in clause.act
        )
    if clause.act == "be" and any((word, n.head) in _TURNED_AWAY for word, n in clause.phrases):
        return True
    if words & MODIFIERS["absorbed"] and (clause.verb.passive or clause.does("exist")):
        return True
    if heads & NOUNS["earplug"] and not clause.phrase("into", "to", "inside"):
        worn = clause.act in ("wear", "have") or "on" in clause.marks or clause.phrase("on", "with")
        return bool(worn or "in" in clause.marks) and not any(
            noun.head in NOUNS["surface"] for noun in clause.nouns()
        )
    if clause.act == "have" and heads & {"nose", "head"} and heads & _READING:
        return True
    if clause.act in ("gaze", "stare", "scroll") and heads & {"window", "phone", "screen", "space"}:
        return not clause.phrase("through") or "phone" in heads
    if clause.verb.word in ("close", "shut", "cover"):
        return "eye" in heads
    return clause.verb.word in ("look", "turn") and ("away" in clause.marks or "back" in heads)
