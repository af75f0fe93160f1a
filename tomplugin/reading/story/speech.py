"""Clauses in which someone says, writes or reads something."""

import re

from tomplugin.beliefs.actions import Attend, Change, Say
from tomplugin.beliefs.facts import Fact
from tomplugin.english.lexicon import MODIFIERS, NOUNS
from tomplugin.reading.story.beats import Beat
from tomplugin.reading.story.cast import words_of
from tomplugin.reading.story.contents import reads_label
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.live import asserted, spoken
from tomplugin.reading.story.phrases import Noun
from tomplugin.reading.story.plans import announced
from tomplugin.reading.story.stage import LOOKBACK, Stage

_SENT = NOUNS["message"] | {"photo", "picture"}
_ANSWER = re.compile(r"((still|right|just|back|over) )?(in|on|under|behind|inside) ", re.I)


def read_speech(stage: Stage, clause: Clause, actors: list[str]) -> bool:
    """Read reported or quoted speech, a call, or the writing or reading of a note."""
    kinds = _SENT if clause.act == "send" else NOUNS["message"]
    message = next((noun for noun in clause.objects if noun.head in kinds), None)
    noted = (stage.things.focus or "?").split()[-1] in NOUNS["message"]
    reads = noted and clause.does("receive") and [n.word for n in clause.objects] == ["it"]
    if actors and clause.does("receive") and reads_label(stage, clause):
        return False
    reads |= clause.link == "which" and not clause.objects and clause.act in ("read", "find", "see")
    if (message or reads) and clause.does("receive") and actors:
        return deliver(stage, clause, actors)
    written = message is not None and clause.does("write", "give", "put")
    if written and message and message.determiner not in ("a", "an") and not clause.inner:
        return False
    if not clause.verb.word and clause.quote:
        actors = stage.people.recent[:1]
    elif not (written or clause.does("say") or (clause.quote and not clause.objects and actors)):
        return False
    if clause.act == "write" and not written and clause.phrase("on") and not clause.phrase("to"):
        return False
    if clause.act == "lie" and not (
        clause.quote
        or clause.phrase("to", "about")
        or any(inner.link == "that" for inner in clause.inner)
    ):
        return False
    if clause.quote and clause.does("believe", "feel"):
        return False
    if clause.verb.passive:
        return _told(stage, clause, actors)
    if not actors and clause.objects:
        actors = stage.people.of(clause.objects[0]) if clause.quote else []
        clause = clause if not actors else _without_objects(clause)
    if not actors:
        return _wording(stage, clause)
    hearers = _hearers(stage, clause, actors)
    evident = hearers or clause.quote or clause.inner or clause.phrase("about") or written
    evident = evident or clause.does("confess")
    if not evident and (clause.does("ambiguous") or not (clause.phrases or clause.objects)):
        return False
    facts = _content(stage, clause, actors)
    if written and message:
        stage.things.notice(message, handled=True)
    aloud = clause.does("loud") or bool(clause.marks & MODIFIERS["publicly"])
    hushed = clause.does("whisper") or bool(clause.marks & MODIFIERS["privately"])
    to: list[str] | None = hearers if hearers and not aloud else None
    if to is None and (written or hushed or clause.does("remote")) and not aloud:
        to = _last_hearers(stage, actors) if not written else []
    since, met, aside = stage.meeting
    if to is None and not aloud and stage.sentence - since < 2 and actors[0] in met:
        apart = stage.where.get(met[0]) is None or len({stage.where.get(name) for name in met}) > 1
        to = [name for name in met if name not in actors] if apart or aside else None
    last = next((beat for beat in stage.beats[:-3:-1] if beat.kind is Say), None)
    if (
        to is None
        and last
        and last.fields["to"]
        and last.sentence >= stage.sentence - 1
        and not aloud
    ):
        party = [*last.actors, *last.fields["to"]]
        if actors[0] in party and (clause.quote or last.sentence == stage.sentence):
            to = [name for name in party if name not in actors]
    if written and clause.verb.word != "send" and not clause.does("give"):
        to = []
    if to is None:
        stage.settle([*actors, *hearers])
        stage.wake(actors)
        if stage.where[actors[0]] is None and stage.at(stage.scene):
            to = _last_hearers(stage, actors)
    if facts:
        phoned = stage.assumed.intersection(to or ()) if clause.does("remote") else set()
        _lost_sight(stage, (phoned | stage.looked_away) - set(actors))
    beat = _say(stage, actors, to, facts)
    if not facts and (planned := announced(stage, clause)):
        stage.plans.append((beat, planned, sorted({*(to or beat.present)} - {*actors})))
    beat.fields["lie"] = clause.does("deceive") or "falsely" in clause.marks
    beat.roles.update(dict.fromkeys((*actors[1:], *(hearers if aloud else ())), "also"))
    return True


def disbelieve(stage: Stage, people: list[str]) -> None:
    """These people heard the last claim made to them, and are not moved by it."""
    for at in range(len(stage.beats) - 1, max(-1, len(stage.beats) - LOOKBACK), -1):
        beat = stage.beats[at]
        if (
            beat.kind is Say
            and beat.facts
            and beat.reaches(people[0])
            and people[0] not in beat.actors
        ):
            claim = Beat(
                Say, dict(beat.fields), beat.sentence, beat.actors, beat.place, beat.present
            )
            claim.roles = {**beat.roles, **dict.fromkeys(people, "missed")}
            beat.fields["facts"] = ()
            stage.beats.insert(at + 1, claim)
            return


def _lost_sight(stage: Stage, people: set[str]) -> None:
    """Record that people have not kept an eye on things, so that they believe what they hear."""
    stage.looked_away -= people
    for name in sorted((people & stage.at(stage.scene)) - stage.inattentive):
        for attentive in (False, True):
            stage.emit(Attend, [name], stage.scene, people=(name,), attentive=attentive).only = []


def _without_objects(clause: Clause) -> Clause:
    return Clause(
        clause.verb,
        0,
        0,
        clause.act,
        phrases=clause.phrases,
        marks=clause.marks,
        quote=clause.quote,
    )


def _say(stage: Stage, actors: list[str], to: list[str] | None, facts: list[Fact]) -> Beat:
    named = to if to is None else tuple(to)
    place = stage.where.get(actors[0])
    beat = stage.emit(
        Say, actors, place, speaker=actors[0], to=named, facts=tuple(facts), reported=True
    )
    return stage.voice(beat)


def _hearers(stage: Stage, clause: Clause, actors: list[str]) -> list[str]:
    candidates: list[Noun | None] = [*clause.objects[:1], clause.phrase("to", "with", "for", "at")]
    candidates += [noun.owner for _, noun in clause.phrases if noun.head == "ear"]
    for noun in candidates:
        if noun and noun.word in ("everyone", "everybody", "all", "others", "room"):
            stage.settle([*actors, *stage.people.of(noun, actors)], stage.where.get(actors[0]))
            return []
        if found := [name for name in stage.people.of(noun, actors) if name not in actors]:
            if noun and not (noun.proper or noun.pronoun) and len(found) > 1:
                there = stage.where.get(actors[0], stage.scene)
                if not clause.does("remote", "write"):
                    found = [name for name in found if stage.where.get(name, there) == there]
                stage.settle([*actors, *found])
            return found
    return []


def _last_hearers(stage: Stage, actors: list[str]) -> list[str]:
    """Those whom the speaker was just talking with, apart from the rest."""
    for beat in stage.beats[:-4:-1]:
        party = [*beat.actors, *(beat.fields.get("to") or ())]
        if beat.kind is Say and actors[0] in party:
            return [name for name in party if name not in actors]
    here = stage.at(stage.where.get(actors[0])) - set(actors)
    return list(here) if len(here) == 1 else []


def _content(stage: Stage, clause: Clause, actors: list[str]) -> list[Fact]:
    people = stage.people
    if clause.act in ("ask", "inquire", "enquire") and not clause.quote:
        for noun in (*clause.nouns(), *(c.subject for c in clause.inner if c.subject)):
            stage.things.notice(noun)
        return []
    if clause.quote:
        people.speaker = actors[0]
        answer = _ANSWER.match(clause.quote)
        facts = spoken(clause.quote, stage.things)
        if answer and not facts:
            facts = spoken(f"It is {clause.quote[0].lower()}{clause.quote[1:]}", stage.things)
        people.speaker = None
        return facts
    inner = list(clause.inner)
    if clause.act in ("promise", "swear", "agree") and inner and inner[0].does("address"):
        return []
    while inner and inner[0].does("say") and not inner[0].verb.finite:
        if inner[0].quote:
            return _content(stage, inner[0], actors)
        clause, inner = inner[0], inner[0].inner
    if facts := list(asserted(inner, stage.things)):
        return facts
    about = (noun for word, noun in clause.phrases if word in ("about", "of"))
    topics = [noun for noun in (*clause.objects, *about) if not people.known(noun, actors)]
    indirect = [c for c in inner if c.link in ("where", "what", "how")]
    if indirect:
        topics = [noun for c in indirect for noun in (c.subject, *c.objects) if noun]
    bare = not inner and all(noun.head in _SENT | NOUNS["time"] for noun in topics)
    fresh = any(b.kind is Change and b.actors == actors for b in stage.beats[-2:])
    bare &= clause.does("address") or fresh
    vague = bare or bool(indirect) or any(map(_is_news, topics))
    vague |= any(noun.head in NOUNS["whereabouts"] for noun in topics)
    last = next(
        (
            beat.facts[0]
            for beat in stage.beats[:-LOOKBACK:-1]
            if beat.kind is Change and beat.actors
        ),
        None,
    )
    if last and last.value and any(words_of(noun.name) <= words_of(last.value) for noun in topics):
        vague = True
    named = words_of(" ".join((noun.owner or noun.of or noun).name for noun in topics))
    return passed_on(stage, actors[0], named, vague) if vague else []


def _is_news(noun: Noun) -> bool:
    plain = " " not in noun.name.removeprefix("new ").removeprefix("whole ")
    return plain and noun.word in NOUNS["news"]


def passed_on(stage: Stage, speaker: str, named: frozenset[str], vague: bool) -> list[Fact]:
    """What "told her about it" passes on: the speaker's latest news, of the thing if named."""
    first_act = next(
        (b for b in stage.beats[-LOOKBACK:] if speaker in b.actors and b.is_told), None
    )
    witnessed = any(tag.who for tag in stage.hints.tags if tag.kind in ("see", "spy"))
    stranger = speaker not in stage.where or (witnessed and first_act is None)
    news = [
        beat.facts
        for beat in stage.beats[:-LOOKBACK:-1]
        if beat.kind in (Change, Say) and beat.facts and (stranger or beat.reaches(speaker))
        if beat.actors or beat.facts[0].kind != "place"
    ]
    on_topic = (facts for facts in news if words_of(facts[0].subject) & named)
    return list(next(on_topic, news[0] if news and vague else ()))


def _told(stage: Stage, clause: Clause, hearers: list[str]) -> bool:
    """Read "Ana was told that…", where the teller may have no name."""
    if not hearers or not clause.does("address"):
        return False
    tellers = stage.people.of(clause.phrase("by"), hearers) or ["someone"]
    facts = _content(stage, clause, tellers)
    if not (facts or clause.inner or clause.objects or clause.phrase("about", "of")):
        facts = next((list(beat.facts) for beat in stage.beats[:-4:-1] if beat.facts), [])
    _say(stage, tellers, hearers, facts)
    return True


def _last_message(stage: Stage) -> Beat | None:
    notes = (b for b in stage.beats[:-LOOKBACK:-1] if b.kind is Say and b.fields["to"] is not None)
    return next(notes, None)


def _wording(stage: Stage, clause: Clause) -> bool:
    """Read "The note said that…", which tells what the last message held."""
    subject, message = clause.subject, _last_message(stage)
    if subject is None or message is None or subject.head not in NOUNS["message"] | {"it"}:
        return False
    _say(stage, message.actors, list(message.fields["to"]), _content(stage, clause, message.actors))
    return True


def deliver(stage: Stage, clause: Clause, readers: list[str]) -> bool:
    """Read "Ben found the note"."""
    message = _last_message(stage)
    own = _content(stage, clause, readers) if clause.inner or clause.quote else []
    if message is None and not own:
        return False
    if message is not None and not own:
        beat = _say(stage, message.actors, readers, list(message.facts))
        beat.roles.update(dict.fromkeys(readers, "secret") if not message.fields["to"] else {})
        beat.quote = message.clause.quote if message.clause and message.facts else ""
        if not message.facts:
            message.roles.update(dict.fromkeys(readers, "secret"))
    else:
        _say(stage, message.actors if message else ["someone"], readers, own)
    return True
