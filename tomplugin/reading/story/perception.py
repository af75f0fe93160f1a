"""Clauses about who saw, heard or missed something. They correct the audiences of other beats."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from tomplugin.beliefs.actions import Attend, Enter, Happen, Leave, Say
from tomplugin.reading.story.beats import Beat
from tomplugin.reading.story.clauses import Clause
from tomplugin.reading.story.lexicon import GRAMMAR, MODIFIERS, NOUNS, content_words, lemma
from tomplugin.reading.story.speech import LOOKBACK
from tomplugin.reading.story.stage import Stage

NOBODY = ("nobody", "no one", "anyone", "anybody", "nobody else", "no one else", "anyone else")
_UNKNOWN_TO = ("unbeknownst to", "unknown to", "unbeknown to")
_VANTAGES = ("through", "from", "behind", "via", "on", "^through", "^from", "^behind")


@dataclass(slots=True)
class Remark:
    """That people did or did not perceive something. No people means nobody at all."""

    people: list[str]
    perceived: bool
    clause: Clause
    covert: bool = False
    local: bool = False
    """It is about its own sentence only."""
    known_to: Sequence[str] = ()
    """Those who notice the secret watching."""


def remark_in(stage: Stage, clause: Clause, actors: list[str]) -> Remark | None:
    """Read a clause as a remark on perception, if it is one."""
    subject = clause.subject
    if subject and subject.head in NOUNS["gaze"] and (owner := stage.people.owner(subject)):
        actors = [owner] if owner in stage.people and clause.does("perceive") else []
    nobody = subject is not None and subject.word in NOBODY
    if not actors and not nobody:
        return None
    local = clause.link in ("without", "while", "as", "whilst", "when") or clause.relative
    clueless = any(noun.head in ("idea", "clue", "knowledge") for noun in clause.objects)
    if clause.marks & MODIFIERS["unaware"] or clause.act == "miss":
        return Remark(actors, clause.negated, clause, local=local)
    if "aware" in clause.marks or (clause.negated and (clueless or clause.does("know"))):
        return Remark(actors, not clause.negated, clause, local=local)
    if not clause.does("perceive") or (clause.verb.modal and clause.verb.modal[:1] != "c"):
        return None
    if clause.verb.passive:
        return None
    if clause.act == "look" and not clause.phrase("through") and not (clause.negated or clause.marks & {"on"}):
        return None
    if clause.act in ("feel", "follow", "check", "read") and not clause.negated:
        return None
    vantage = any(word in _VANTAGES and n.head in NOUNS["opening"] for word, n in clause.phrases)
    covert = clause.does("spy") or vantage or bool(clause.marks & MODIFIERS["secretly"])
    covert |= any(word in _UNKNOWN_TO for word, _ in clause.phrases)
    return Remark(actors, not clause.negated, clause, covert, local)


def side_remarks(stage: Stage, clause: Clause, actors: list[str]) -> Iterator[Remark]:
    """Yield what phrases such as "unknown to Ben" and "in front of Ben" say of a sentence."""
    for marked, noun in (*clause.phrases, *clause.qualifiers):
        word = marked.lstrip("^")
        whose = noun.owner or noun.of
        if word in _UNKNOWN_TO or (word == "by" and clause.marks & MODIFIERS["secretly"]):
            yield Remark(stage.people.of(noun, actors), False, clause, local=True)
        elif word in ("in front of", "in full view of", "in view of", "in sight of"):
            if people := stage.people.of(noun, actors):
                yield Remark(people, True, clause, local=True)
        elif whose and (word, noun.head) in _PHRASES:
            if people := stage.people.of(whose, actors):
                yield Remark(people, _PHRASES[word, noun.head], clause, local=True)


_PHRASES = {
    **dict.fromkeys([("in", "absence"), ("during", "absence"), ("behind", "back")], False),
    **dict.fromkeys([("without", "knowledge"), ("out of", "sight"), ("out of", "earshot")], False),
    **dict.fromkeys([("in", "presence"), ("under", "gaze"), ("under", "eye")], True),
}


def read_attention(stage: Stage, clause: Clause, actors: list[str]) -> bool:
    """Read falling asleep, being absorbed, hiding and waking."""
    if clause.does("wake") and not clause.negated and stage.inattentive.intersection(actors):
        stage.wake(actors)
        return False
    if clause.act in ("hide", "lurk", "crouch") and not clause.objects and not clause.negated:
        place = stage.where.get(actors[0]) or stage.scene
        if stage.where.get(actors[0]) is None:
            stage.voice(stage.enter(actors, place, secretly=True))
            return True
    if not is_lapse(clause):
        if any(noun.head in NOUNS["earplug"] for noun in clause.objects):
            stage.wake(actors)
        return False
    stage.settle(actors, early=True)
    stage.inattentive.update(actors)
    place = stage.where[actors[0]]
    noticed = not clause.marks & MODIFIERS["secretly"]
    fields = {"people": tuple(actors), "attentive": False, "noticed": noticed}
    stage.voice(stage.emit(Attend, actors, place, **fields))
    return True


def is_lapse(clause: Clause) -> bool:
    """Whether a clause says that its subject stops attending to what goes on."""
    words = {clause.verb.text, *clause.marks, *(inner.verb.text for inner in clause.inner)}
    heads = {noun.head for noun in clause.nouns()}
    if clause.negated:
        return clause.act == "pay" and "attention" in heads
    if clause.does("sleep") or words & {"asleep", "sleep", "distracted", "unconscious"}:
        return not clause.objects or " " in clause.act
    if words & MODIFIERS["absorbed"] and (clause.verb.passive or clause.does("exist")):
        return True
    if heads & NOUNS["earplug"]:
        return not (clause.marks & {"off", "out"} or clause.phrase("off", "out") or clause.act == "remove")
    shut = clause.verb.word in ("close", "shut", "cover") and "eye" in heads
    return shut or (clause.verb.word in ("look", "turn") and ("away" in clause.marks or "back" in heads))


def apply(stage: Stage, remark: Remark, sentences: list[str], simultaneous: bool) -> bool:
    """Correct the beats that a remark is about. Return whether there were any."""
    targets = _targets(stage, remark, sentences, simultaneous)
    for beat in targets:
        if not remark.people:
            if not remark.perceived and beat.kind in (Enter, Leave):
                beat.fields["secretly"] = beat.kind is Leave
            elif not remark.perceived and beat.kind is not Say:
                beat.only = list(beat.actors)
        for person in remark.people:
            if person not in beat.actors:
                _correct(stage, beat, person, remark, simultaneous)
    if remark.perceived and remark.covert and not simultaneous:
        if not targets or remark.clause.verb.form == "gerund":
            stage.watchers.update(remark.people)
    return bool(targets)


def _correct(stage: Stage, beat: Beat, person: str, remark: Remark, simultaneous: bool) -> None:
    if remark.perceived:
        if not beat.reaches(person) or person in stage.inattentive:
            in_view = not remark.covert and (remark.local or person not in stage.where)
            beat.roles[person] = "also" if in_view and beat.only is None else "secret"
            beat.aware += [(other, person) for other in remark.known_to]
        elif remark.covert and simultaneous and person not in beat.present:
            beat.roles[person] = "secret"
    elif beat.reaches(person):
        known = (remark.local or person in stage.inattentive) and not simultaneous
        beat.roles[person] = "without" if known else "missed"


def _targets(stage: Stage, remark: Remark, sentences: list[str], simultaneous: bool) -> list[Beat]:
    recent = (beat for beat in stage.beats[:-LOOKBACK:-1] if not beat.aside)
    groups = [(index, list(beats)) for index, beats in groupby(recent, lambda b: b.sentence)]
    people = set(remark.people)
    if simultaneous:
        return next((beats for index, beats in groups if index < stage.sentence), [])
    topic = _topic(remark.clause) - {word for name in people for word in content_words(name)}
    vague = not topic or bool(topic & NOUNS["act"])
    first = True
    for index, beats in groups:
        others = [b for b in beats if not people.intersection(b.actors) and b.kind is not Attend]
        others = [b for b in others if b.kind is not Enter or b.clause or not remark.perceived]
        own = index == stage.sentence
        if remark.local and not own:
            return []
        if not others:
            continue
        if remark.local:
            return others
        deeds = [beat for beat in others if beat.is_deed or beat.fields.get("carrying")]
        words = " ".join(sentences[index][b.clause.start : b.clause.end] for b in others if b.clause)
        shared = bool(topic.intersection(content_words(words)))
        by_someone = any(beat.actors for beat in deeds)
        if shared and (first or by_someone):
            return others
        if vague and (by_someone or (deeds and first)):
            return _with_lead_up(others, groups, people) if remark.perceived else others
        if first and not remark.perceived and not by_someone:
            if all(beat.kind is Happen or beat.is_deed for beat in others):
                if not any(b.is_deed and b.actors for _, bs in groups[:4] for b in bs if not people.intersection(b.actors)) or not vague:
                    return others
        first = first and own
    return []


def _with_lead_up(beats: list[Beat], groups: list[tuple[int, list[Beat]]], people: set[str]) -> list[Beat]:
    """Add what the same people did in the sentence before, if it was the start of one deed."""
    subjects = {fact.subject for beat in beats for fact in beat.facts}
    index = beats[0].sentence
    earlier = next((group for at, group in groups if at == index - 1), [])
    taking = [b for b in earlier for f in b.facts if f.kind == "person" and f.subject in subjects]
    return [*beats, *(beat for beat in taking if not people.intersection(beat.actors))]


def _topic(clause: Clause) -> set[str]:
    """The words of what is perceived."""
    topic: set[str] = set()
    for word, noun in (*(("", noun) for noun in clause.objects), *clause.phrases):
        if word in ("", "of", "to", "about", "on", "in", "at") and noun.head not in NOUNS["opening"]:
            for part in (*noun.each(), noun.of, noun.owner):
                if part:
                    topic.update([part.word] if part.pronoun else content_words(part.name))
    for inner in clause.inner:
        topic |= _topic(inner) | {lemma(inner.verb.text)} - GRAMMAR["be"]
        if inner.subject:
            topic.update(content_words(inner.subject.name) or ["it"])
    return topic
