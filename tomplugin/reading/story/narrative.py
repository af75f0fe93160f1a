"""Reading a story: each clause goes to the first reading that fits it."""

import re
from dataclasses import replace

from tomplugin.beliefs.actions import Attend, Enter, Happen, Leave, Witnesses
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.views import View
from tomplugin.reading.reader import Reading
from tomplugin.reading.story import gist, perception, witnesses
from tomplugin.reading.story.beats import actions
from tomplugin.reading.story.chunks import Noun
from tomplugin.reading.story.clauses import clauses
from tomplugin.reading.story.doubts import doubts
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.handling import read_handling, record
from tomplugin.reading.story.lexicon import KNOWN_NOUNS, MODIFIERS, NOUNS, PERSON_NOUNS, TAGS
from tomplugin.reading.story.movement import is_gone, read_mentioned_movement, read_movement
from tomplugin.reading.story.perception import Remark
from tomplugin.reading.story.speech import disbelieve, read_speech
from tomplugin.reading.story.splitting import sentences
from tomplugin.reading.story.stage import LOOKBACK, Hindsight, Stage
from tomplugin.reading.story.statements import is_asserted, stated

_COORDINATE = ("", "and", "but", "so", "yet", "or")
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
    gist.withhold_recaps(stage.beats, lines)
    told = list(actions(stage.beats, lines))
    known = {*context.people(), *stage.where}
    if offstage := tuple(name for name in stage.people.names.values() if name not in known):
        told.append(Happen(text="", witnesses=Witnesses(only=(), without=offstage)))
    return Reading(told, unread, doubts(text, lines))


class _Narrative:
    def __init__(self, stage: Stage, lines: list[str]) -> None:
        self.stage, self.lines = stage, lines
        self.remarks: list[Remark] = []
        self.simultaneous = False
        """The sentence is about the moment of the one before: "While this was happening…"."""

    def read(self, parsed: list[list[Clause]]) -> Stage:
        stage = self.stage
        for index, sentence in enumerate(parsed):
            stage.begin(index, self.lines[index])
            first = len(stage.beats)
            self.remarks = []
            self.simultaneous = any(map(_refers_back, sentence))
            for clause in sentence:
                self._outer(clause)
            gist.read_stowing(stage, sentence, stage.beats[first:])
            if not self.simultaneous:
                gist.read_talk(stage, sentence, stage.beats[first:])
            for watcher in sorted(stage.watchers):
                for beat in stage.beats[first:]:
                    if beat.is_deed and not beat.reaches(watcher) and beat.place == stage.scene:
                        beat.roles[watcher] = "secret"
            for remark in self.remarks:
                if witnesses.correct(stage, remark, self.lines, self.simultaneous):
                    stage.explained.add(index)
        return stage

    def _outer(self, clause: Clause) -> None:
        stage = self.stage
        stage.clause = clause
        first, remarks = len(stage.beats), len(self.remarks)
        actors = self._actors(clause)
        for noun in clause.objects[:1]:
            if noun.head in NOUNS["group"] and noun.head != noun.word and clause.act == "show":
                stage.settle([*actors, *stage.people.of(noun, actors)])
        if self.simultaneous and not (actors and clause.verb.finite):
            stage.aside([])
            return
        if (
            _skips_time(clause) and "a bit" not in clause.marks and "a little" not in clause.marks
        ) or (actors and clause.subject and clause.subject.determiner in ("a", "an")):
            stage.lose_track(
                long=any(w[0] == "^" and n.head in NOUNS["time"] for w, n in clause.phrases)
            )
        if not clause.negated and not _is_thought(clause):
            stage.doubtful.difference_update(actors)
        self._clause(clause, actors)
        if stage.clause is not None and not (
            is_asserted(clause) and read_mentioned_movement(stage, clause)
        ):
            self._plain(clause, actors)
        stage.people.meet(clause.mentions())
        self._introduce(clause)
        about_perception = len(self.remarks) > remarks and stage.beats[-1].aside
        if about_perception:
            return
        self.remarks += perception.side_remarks(stage, clause, actors)
        unnamed = not any(word == "by" for word, _ in (*clause.phrases, *clause.qualifiers))
        hidden = unnamed and bool(clause.marks & MODIFIERS["secretly"])
        if "alone" in clause.marks and actors and clause.act == "be":
            stage.doubtful |= stage.at(stage.where.get(actors[0])) - set(actors)
        backstory = clause.verb.perfect and actors and (clause.relative or stage.sentence)
        if hidden or (backstory and len(self.remarks) == remarks):
            for beat in stage.beats[first:]:
                if beat.kind not in (Enter, Leave, Attend) and beat.only is None:
                    beat.only = None if beat.fields.get("to") else []

    def _introduce(self, clause: Clause) -> None:
        """Note those who are only spoken of, so that a question about them has an answer."""
        if not clause.does("exist", "go", "arrive", "depart", "label", "display", "change"):
            for noun in (*clause.objects[:1], clause.phrase("to", "with", "for", "not to")):
                role = (
                    noun
                    and noun.word in PERSON_NOUNS
                    and noun.determiner in ("the", "his", "her", "their")
                )
                if noun and (
                    role or (noun.proper and not noun.determiner and not noun.name.isupper())
                ):
                    if fold(noun.name) not in self.stage.things.places:
                        self.stage.people.of(noun, self.stage.people.recent[:1])
        for inner in clause.inner:
            if inner.subject and inner.subject.proper and not inner.subject.determiner:
                self.stage.people.of(inner.subject, self.stage.people.recent[:1])
            self._introduce(inner)

    def _actors(self, clause: Clause) -> list[str]:
        """The people whom a clause is about. "Ana's hands" are Ana."""
        people, subject = self.stage.people, clause.subject
        before = people.recent[:1]
        if (
            subject
            and subject.pronoun
            and clause.does("put", "take")
            and not clause.does("go", "depart")
        ):
            elsewhere = people.away.intersection(people.recent)
            people.prefer_others(subject, elsewhere)
        elif subject and _acts_like_a_person(clause, subject):
            people.enrol(subject)
        if actors := people.of(subject):
            aside = clause.relative or clause.link == "because" or "little did" in clause.marks
            people.mention(before if aside else actors)
        elif (
            subject
            and subject.owner
            and subject.owner.proper
            and (owners := people.of(subject.owner))
        ):
            people.mention(owners)
            if clause.act == "be" and not self.stage.things.locations:
                self.stage.settle(owners)
        if not actors and subject and subject.head in NOUNS["agent"]:
            owner = people.owner(subject)
            actors = [owner] if owner and owner in people else []
        return actors

    def _clause(self, clause: Clause, actors: list[str]) -> None:
        stage = self.stage
        clause = _achieved(clause)
        if self.simultaneous and perception.is_lapse(clause):
            self.remarks.append(Remark(actors, False, clause))
            stage.aside([])
        elif actors and _disbelieves(clause):
            disbelieve(stage, actors)
            stage.aside(actors)
        elif is_asserted(clause) and self._speech(clause, actors):
            pass
        elif remark := perception.remark_in(stage, clause, actors):
            self._perception(remark)
        elif actors and _is_thought(clause):
            self._thought(clause, actors)
        elif actors and perception.read_attention(stage, clause, actors):
            pass
        elif is_asserted(clause):
            self._event(clause, actors)
        elif actors and clause.negated:
            is_gone(stage, clause, actors)

    def _speech(self, clause: Clause, actors: list[str]) -> bool:
        if clause.subject and clause.subject.head in NOUNS["container"] | NOUNS["label"]:
            return False
        if clause.does("summon") and clause.phrase("into") and not (clause.quote or clause.inner):
            return False
        if clause.does("say"):
            self._setting(clause, actors)
        return read_speech(self.stage, clause, actors)

    def _setting(self, clause: Clause, actors: list[str]) -> None:
        """Put the actors where "In the canteen, he…" has them."""
        noun = clause.phrase("^in", "^at", "^inside")
        if actors and noun and self.stage.things.is_place(noun) and clause.link != "where":
            self.stage.locate(actors, self.stage.place_named(noun))

    def _event(self, clause: Clause, actors: list[str]) -> None:
        stage = self.stage
        if not read_movement(stage, clause, actors):
            self._setting(clause, actors)
            read_handling(stage, clause, actors)
        for inner in map(_achieved, clause.inner):
            enabled = clause.does("enable") and clause.objects
            if inner.verb.form == "infinitive" and not (enabled or inner.does("locate")):
                continue
            doers = stage.people.of(clause.objects[0] if enabled else inner.subject)
            if remark := perception.remark_in(stage, inner, doers):
                self._perception(remark)
            elif is_asserted(inner) and not (doers and read_speech(stage, inner, doers)):
                self._event(inner, doers)

    def _perception(self, remark: Remark) -> None:
        """Read what is perceived as part of the story, and keep the remark for the sentence's end."""
        stage, clause, people = self.stage, remark.clause, remark.people
        own = stage.clause
        on_stage = all(stage.where.get(person, stage.scene) == stage.scene for person in people)
        openly = remark.perceived and on_stage and not (remark.covert or self.simultaneous)
        if openly:
            stage.wake(people)
        if remark.perceived and (openly or (clause.does("inspect", "locate") and not clause.inner)):
            if not self.simultaneous and read_handling(stage, clause, people):
                return
        if not remark.perceived and any(map(_is_open_question, clause.inner)):
            stage.aside([])
            return
        if openly and clause.act != "know":
            stage.occupied.difference_update(people)
            stage.settle(people, early=not stage.things.locations or bool(clause.inner))
        first = len(stage.beats)
        stage.clause = own if openly else None
        for inner in clause.inner:
            doers = stage.people.of(inner.subject, people)
            if nested := perception.remark_in(stage, inner, doers):
                self._of_watching(remark, nested)
                stage.clause = own
                stage.aside(people if remark.perceived else nested.people * nested.perceived)
                return
            if (
                is_asserted(inner)
                and inner.link not in ("what", "where")
                and not self._is_old(inner)
            ):
                if not read_speech(stage, inner, doers):
                    self._event(inner, doers)
        for beat in stage.beats[first:]:
            if not openly:
                beat.described, beat.echoes = beat.is_deed, None
            if beat.is_deed and (clause.does("know") or clause.inner[0].verb.perfect):
                beat.only = list(people) if remark.perceived else []
            remark.local |= beat.is_deed
        self.remarks.append(remark)
        if stage.clause or not openly:
            stage.clause = own
            stage.aside(people if remark.perceived else [])
            for noun in clause.nouns() if remark.perceived else ():
                stage.things.notice(noun)

    def _of_watching(self, outer: Remark, inner: Remark) -> None:
        """Read "Ana noticed Ben watching" and "Ana never knew that Ben had seen it"."""
        inner.covert, inner.local = inner.perceived, False
        if outer.perceived and inner.perceived:
            inner.known_to = outer.people
            for beat in self.stage.beats[-LOOKBACK:]:
                watchers = [name for name in inner.people if beat.roles.get(name) == "secret"]
                beat.aware += [(p, w) for p in outer.people for w in watchers if beat.reaches(p)]
        self.remarks.append(inner)

    def _is_old(self, clause: Clause) -> bool:
        """Whether a clause only retells what has already been told."""
        stage = self.stage
        facts = stated(clause, stage.things)
        if not facts:
            return clause.does("go", "depart", "arrive") and clause.verb.perfect
        told = (fact[:3] for beat in stage.beats[-LOOKBACK:] if beat.actors for fact in beat.facts)
        return facts[0][:3] in told

    def _thought(self, clause: Clause, actors: list[str]) -> None:
        stage = self.stage
        stage.aside(actors)
        for noun in clause.objects[:1]:
            stage.things.notice(noun)
        if clause.does("know") and not clause.negated:
            for inner in filter(is_asserted, clause.inner):
                for fact in stated(inner, stage.things):
                    if fact.subject not in stage.people:
                        stage.settle(actors)
                        record(stage, inner, [], fact).only = list(actors)

    def _plain(self, clause: Clause, actors: list[str]) -> None:
        """A clause that changes nothing we follow is perceived by those who are there."""
        stage = self.stage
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
        self._mentions(clause, actors)
        noun = clause.phrase("in", "inside")
        if actors and noun and stage.things.is_place(noun) and not clause.does("exist"):
            if is_asserted(clause) and clause.verb.finite and not clause.verb.perfect:
                stage.locate(actors, stage.place_named(noun))
        stage.settle(actors, early=clause.act == "be" and bool(clause.marks & {"there", "present"}))
        place = stage.where[actors[0]] if actors else stage.scene
        if place is None:
            stage.voice(stage.emit(Happen, actors, None)).only = list(actors)
            return
        if actors and is_asserted(clause) and not clause.does("say", "exist", "own"):
            for noun in clause.nouns():
                met = stage.people.known(noun, actors)
                stage.settle(met, place)
                stage.doubtful.difference_update(met)
            if clause.act == "show" and clause.objects:
                shown = stage.people.of(clause.phrase("to") or clause.objects[0], actors)
                stage.settle(shown, place)
                self.remarks += [Remark(shown, True, clause)] if shown else []
        stage.voice(
            stage.emit(Happen, actors, place, by=actors[0] if actors else None, place=place)
        )
        if clause.does("assist") and not clause.negated:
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

    def _mentions(self, clause: Clause, actors: list[str]) -> None:
        stage = self.stage
        for noun in (clause.subject, *(n for _, n in clause.qualifiers), *clause.nouns()):
            if noun and not actors:
                stage.glimpse(noun)
        if clause.act == "be":
            for noun in clause.objects[:1]:
                for actor in actors if noun.head in PERSON_NOUNS else ():
                    stage.people.describe(actor, noun.head)
            return
        if clause.subject and not actors and clause.subject.determiner == "the":
            stage.things.notice(clause.subject)
        for noun in clause.nouns():
            if noun in clause.objects[:1] or noun.head in NOUNS["container"]:
                stage.things.notice(
                    noun, handled=noun in clause.objects and clause.does("take", "put")
                )


def _refers_back(clause: Clause) -> bool:
    subject = clause.subject
    return (
        clause.link in ("while", "as", "when", "whilst")
        and subject is not None
        and subject.head in NOUNS["act"]
        and clause.act in ("happen", "occur", "go on", "take place", "unfold")
    )


def _acts_like_a_person(clause: Clause, subject: Noun) -> bool:
    """Whether an unlisted noun such as "the bookkeeper" does what only people do."""
    unlisted = subject.head not in KNOWN_NOUNS and not subject.proper and bool(subject.determiner)
    mindful = clause.does("say", "perceive", "believe", "know", "feel") and not clause.does(
        "ambiguous", "display"
    )
    handles = clause.does("put", "take") and bool(clause.objects)
    trade = subject.word.endswith(("er", "or", "ist", "ian", "ant", "ent", "man", "ee", "ess"))
    return unlisted and trade and (mindful or handles) and not clause.verb.passive


def _skips_time(clause: Clause) -> bool:
    """Whether a clause opens like "That night", "Later" or "Meanwhile"."""
    fronted = [noun.head for word, noun in clause.phrases if word[0] == "^" or noun.head == "dark"]
    if any(head in ("moment", "minute", "second") for head in fronted):
        return False
    return bool(clause.marks & MODIFIERS["later"]) or any(head in NOUNS["time"] for head in fronted)


def _achieved(clause: Clause) -> Clause:
    """Look through "managed to", "began to" and the like, to what was done."""
    while clause.inner and clause.does("achieve", "locate") and is_asserted(clause):
        inner = clause.inner[0]
        if clause.does("locate") and not (inner.subject and "sel" in inner.subject.word):
            break
        objects = [noun for noun in clause.objects if "sel" not in noun.word]
        phrases = [word for word, _ in clause.phrases if word[0] != "^"]
        needs = clause.act == "have" and clause.verb.text != "had"
        if (
            inner.verb.finite
            or objects
            or phrases
            or needs
            or (clause.marks & {"off", "out", "away"} and clause.act != "turn out")
        ):
            break
        verb = replace(inner.verb, finite=True, form=clause.verb.form)
        clause = replace(inner, verb=verb, subject=clause.subject, marks=inner.marks | clause.marks)
    return clause


def _disbelieves(clause: Clause) -> bool:
    if clause.does("doubt"):
        return not clause.negated
    return clause.negated and not clause.inner and clause.act in ("believe", "trust")


def _is_thought(clause: Clause) -> bool:
    attitude = any(noun.head in NOUNS["attitude"] for noun in clause.objects)
    if clause.act == "forget" and clause.objects and clause.phrase("in", "on", "at"):
        return False
    averse = clause.negated and clause.act in ("stand", "bear") and bool(clause.objects)
    return (
        clause.does("feel", "believe", "know", "doubt")
        or "fond" in clause.marks
        or attitude
        or averse
    )


def _is_open_question(clause: Clause) -> bool:
    """Whether a clause is like the end of "cannot see what is inside" or "that it would rain"."""
    return bool(clause.verb.modal) or (clause.link in ("what", "why") and clause.act == "be")
