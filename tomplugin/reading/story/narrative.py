"""Reading a story: each clause goes to the first reading that fits it."""

import re

from tomplugin.beliefs.actions import Attend, Enter, Happen, Leave, Look
from tomplugin.beliefs.facts import LOCATION
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.views import View
from tomplugin.reading.reader import Reading
from tomplugin.reading.story import perception
from tomplugin.reading.story.beats import actions
from tomplugin.reading.story.clauses import Clause, clauses
from tomplugin.reading.story.doubts import doubts
from tomplugin.reading.story.handling import read_handling, record
from tomplugin.reading.story.lexicon import MODIFIERS, NOUNS, TAGS
from tomplugin.reading.story.movement import read_movement
from tomplugin.reading.story.perception import Remark
from tomplugin.reading.story.speech import disbelieve, read_speech
from tomplugin.reading.story.splitting import sentences
from tomplugin.reading.story.stage import Hindsight, Stage
from tomplugin.reading.story.statements import is_asserted, stated

_CAPITALISED = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")


def read_story(text: str, context: View) -> Reading:
    """Read narrative English into actions, going on from `context`.

    Every sentence yields at least one action with its words, understood or not.
    """
    lines = sentences(text)
    names = {word.lower() for word in _CAPITALISED.findall(text)} - NOUNS["time"]
    names = {word for word in names if TAGS.get(word, "modal") == "modal"}
    names.update(fold(name) for name in context.people())
    parsed = [clauses(line, names) for line in lines]
    stage = _Narrative(Stage(context, Hindsight()), lines).read(parsed)
    if stage.learned.needed or stage.people.crowd_mentioned:
        met = [name for name in stage.people.names.values() if name not in stage.where]
        stage.learned.residents = [*context.people(), *stage.learned.residents, *met]
        stage = _Narrative(Stage(context, stage.learned), lines).read(parsed)
    understood = {beat.sentence for beat in stage.beats if beat.kind is not Happen and beat.clause}
    understood |= stage.explained
    unread = [line for index, line in enumerate(lines) if index not in understood]
    return Reading(list(actions(stage.beats, lines)), unread, doubts(text, lines))


class _Narrative:
    def __init__(self, stage: Stage, lines: list[str]) -> None:
        self.stage, self.lines = stage, lines
        self.remarks: list[Remark] = []
        self.simultaneous = False
        """The sentence is about the moment of the one before: "While this was happening…"."""

    def read(self, parsed: list[list[Clause]]) -> Stage:
        stage = self.stage
        for index, sentence in enumerate(parsed):
            stage.begin(index)
            first = len(stage.beats)
            self.remarks = []
            self.simultaneous = any(map(_refers_back, sentence))
            for clause in sentence:
                self._outer(clause, sentence)
            for beat in stage.beats[first:] if stage.watchers else ():
                for watcher in sorted(stage.watchers):
                    if not beat.aside and not beat.reaches(watcher) and beat.place == stage.scene:
                        beat.roles[watcher] = "secret"
            for remark in self.remarks:
                if perception.apply(stage, remark, self.lines, self.simultaneous):
                    stage.explained.add(index)
        return stage

    def _outer(self, clause: Clause, sentence: list[Clause]) -> None:
        stage = self.stage
        stage.clause = clause
        first = len(stage.beats)
        actors = stage.people.of(clause.subject)
        stage.people.mention(actors) if actors and not clause.relative else None
        before = len(self.remarks)
        if self.simultaneous and (self.remarks or _refers_back(clause)) and not (actors and clause.verb.finite):
            stage.aside([])
        else:
            self._clause(clause, actors)
        if stage.clause is not None:
            self._plain(clause, actors)
        beats = [beat for beat in stage.beats[first:] if not beat.aside]
        hidden = clause.marks & MODIFIERS["secretly"] and len(self.remarks) == before
        if hidden or (clause.verb.perfect and actors and (clause.relative or stage.sentence)):
            for beat in beats:
                if beat.kind not in (Enter, Leave, Attend) and not beat.fields.get("to"):
                    beat.only = list(beat.actors)
        if len(self.remarks) == before or not stage.beats[-1].aside:
            self.remarks += perception.side_remarks(stage, clause, actors)
        if clause.link in ("while", "whilst") and actors and len(sentence) > 1:
            busy = clause.verb.form == "gerund" or perception.is_lapse(clause) or clause.objects
            if busy and not clause.does("assist", "perceive", "say") or clause.phrase("to", "on"):
                if not clause.does("assist") or clause.act == "be":
                    self.remarks.append(Remark(actors, False, clause, local=True))

    def _clause(self, clause: Clause, actors: list[str]) -> None:
        stage = self.stage
        while clause.does("achieve") and not clause.negated and _completed(clause):
            clause = clause.inner[0]
        if self.simultaneous and actors and perception.is_lapse(clause):
            self.remarks.append(Remark(actors, False, clause))
            stage.aside([])
        elif not is_asserted(clause) and clause.does("believe") and _of_a_claim(clause) and actors:
            disbelieve(stage, actors)
            stage.aside(actors)
        elif is_asserted(clause) and read_speech(stage, clause, actors):
            pass
        elif remark := perception.remark_in(stage, clause, actors):
            self._perception(remark)
        elif actors and _is_thought(clause):
            self._thought(clause, actors)
        elif actors and perception.read_attention(stage, clause, actors):
            pass
        elif is_asserted(clause):
            self._event(clause, actors)

    def _event(self, clause: Clause, actors: list[str]) -> bool:
        stage = self.stage
        done = read_movement(stage, clause, actors) or read_handling(stage, clause, actors)
        for inner in clause.inner:
            if inner.verb.form != "infinitive" or inner.does("locate"):
                doers = stage.people.of(inner.subject)
                if remark := perception.remark_in(stage, inner, doers):
                    self._perception(remark)
                elif is_asserted(inner):
                    done |= self._event(inner, doers)
        return done

    def _perception(self, remark: Remark) -> None:
        stage, clause, people = self.stage, remark.clause, remark.people
        if remark.perceived and not remark.covert and not self.simultaneous:
            stage.wake(people)
            if read_handling(stage, clause, people):
                return
        if remark.perceived and remark.covert and clause.does("inspect"):
            if read_handling(stage, clause, people) and stage.beats[-1].kind is Look:
                return
        if not remark.perceived and any(inner.verb.modal for inner in clause.inner):
            stage.aside([])
            return
        if not remark.perceived and clause.inner and clause.inner[0].link == "what":
            if clause.inner[0].act == "be":
                stage.aside(people)
                return
        own, first = stage.clause, len(stage.beats)
        openly = remark.perceived and not remark.covert and all(
            stage.where.get(person, stage.scene) == stage.scene for person in people
        )
        if openly and not self.simultaneous:
            stage.settle(people, early=True)
        stage.clause = own if openly else None
        first = len(stage.beats)
        for inner in clause.inner:
            doers = stage.people.of(inner.subject, people)
            if nested := perception.remark_in(stage, inner, doers):
                self._of_watching(remark, nested)
                stage.clause = own
                stage.aside(nested.people if not remark.perceived else people)
                return
            if is_asserted(inner) and inner.link not in ("what", "where") and not self._is_old(inner):
                if not read_speech(stage, inner, doers):
                    self._event(inner, doers)
        for beat in stage.beats[first:]:
            if not openly:
                beat.described, beat.echoes = beat.is_deed, None
            if not remark.perceived and clause.does("know") or clause.inner[0].verb.perfect:
                beat.only = [*beat.actors, *(people if remark.perceived else ())]
        remark.local |= any(beat.is_deed for beat in stage.beats[first:])
        self.remarks.append(remark)
        if not openly or stage.clause:
            stage.clause = own
            stage.aside(people if remark.perceived else [])

    def _of_watching(self, outer: Remark, inner: Remark) -> None:
        """Read "Ana noticed Ben watching" and "Ana never knew that Ben had seen it"."""
        inner.covert = inner.perceived
        inner.local = False
        if outer.perceived and inner.perceived:
            for beat in self.stage.beats[-20:]:
                beat.aware += [
                    (person, watcher)
                    for person in outer.people
                    for watcher in inner.people
                    if beat.roles.get(watcher) == "secret" and beat.reaches(person)
                ]
            inner.known_to = outer.people
        self.remarks.append(inner)

    def _is_old(self, clause: Clause) -> bool:
        """Whether a clause only retells what has already been told."""
        things = self.stage.things
        facts = stated(clause, things)
        if not facts or facts[0].attribute != LOCATION:
            return not facts and clause.does("go", "depart", "arrive") and clause.verb.perfect
        known = things.locations.get(facts[0].subject, "")
        return known == facts[0].value or (facts[0].kind == "person" and any(
            fact.subject == facts[0].subject and beat.actors == [facts[0].value]
            for beat in self.stage.beats[-8:] for fact in beat.facts
        ))

    def _thought(self, clause: Clause, actors: list[str]) -> None:
        stage = self.stage
        if clause.does("doubt") and not clause.negated:
            disbelieve(stage, actors)
        stage.aside(actors)
        if clause.does("know") and not clause.negated:
            for inner in clause.inner:
                for fact in stated(inner, stage.things) if is_asserted(inner) else ():
                    if fact.attribute == LOCATION and not inner.verb.perfect:
                        stage.settle(actors)
                        beat = record(stage, inner, [], fact)
                        beat.only = list(actors)
        else:
            for noun in clause.objects[:1]:
                if not stage.people.of(noun, actors) and not stage.things.locations:
                    stage.things.focus = stage.things.of(noun) or stage.things.focus

    def _plain(self, clause: Clause, actors: list[str]) -> None:
        """A clause that changes nothing we follow is perceived by those who are there."""
        stage = self.stage
        subject = clause.subject
        if not actors and subject and (owner := stage.people.owner(subject)) in stage.where:
            if subject.head in NOUNS["body"] | NOUNS["abstract"] and owner:
                actors = [owner]
        for noun in clause.objects[:1]:
            if not stage.people.of(noun, actors or ["?"]) and not noun.pronoun:
                thing = stage.things.of(noun)
                if noun.head in NOUNS["container"]:
                    stage.things.container = thing
                elif thing in stage.things.locations or not stage.things.locations:
                    stage.things.focus = thing or stage.things.focus
        if clause.relative and actors and clause.verb.perfect:
            stage.aside(actors)
            return
        stage.settle(actors)
        place = stage.where[actors[0]] if actors else stage.scene
        if place is None:
            stage.voice(stage.emit(Happen, actors, None)).only = list(actors)
            return
        if actors and not clause.negated and not clause.does("say"):
            for noun in clause.nouns():
                if noun.proper and not noun.determiner and noun.name in stage.people:
                    stage.settle(stage.people.of(noun, actors), place)
        stage.voice(stage.emit(Happen, actors, place, by=actors[0] if actors else None, place=place))


def _refers_back(clause: Clause) -> bool:
    subject = clause.subject
    return (
        clause.link in ("while", "as", "when", "whilst")
        and subject is not None
        and subject.head in NOUNS["act"]
        and clause.act in ("happen", "occur", "go on", "take place", "unfold")
    )


def _completed(clause: Clause) -> bool:
    inner = clause.inner[0] if clause.inner else None
    return bool(inner and not inner.verb.finite and not clause.objects and not clause.phrases
                and not clause.marks & {"off", "out", "away"} and not clause.verb.modal)


def _of_a_claim(clause: Clause) -> bool:
    return clause.negated and not clause.inner and clause.act in ("believe", "trust")


def _is_thought(clause: Clause) -> bool:
    return clause.does("feel", "believe", "know", "doubt") or "fond" in clause.marks
