"""Reading a story: each clause goes to the first reading that fits it."""

import re
from dataclasses import replace

from tomplugin.beliefs.actions import Attend, Enter, Happen, Leave, Witnesses
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.views import View
from tomplugin.english.lexicon import MODIFIERS, NOUNS, TAGS
from tomplugin.english.splitting import sentences
from tomplugin.reading.reader import Reading
from tomplugin.reading.story import audiences, contents, gist, perception, plans, witnesses
from tomplugin.reading.story.actors import actors_of, introduce
from tomplugin.reading.story.asides import read_plain, read_thought, was_there
from tomplugin.reading.story.beats import actions
from tomplugin.reading.story.cues import (
    achieved,
    complies,
    disbelieves,
    is_open_question,
    is_thought,
    refers_back,
    skips_time,
)
from tomplugin.reading.story.doubts import doubts
from tomplugin.reading.story.flashbacks import backdate, goes_back, note_date
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.glossary import Glossary
from tomplugin.reading.story.handling import read_handling
from tomplugin.reading.story.hints import Hints
from tomplugin.reading.story.movement import is_gone, read_movement, read_passage
from tomplugin.reading.story.openings import scenery, staged
from tomplugin.reading.story.perception import Remark
from tomplugin.reading.story.speech import disbelieve, read_speech
from tomplugin.reading.story.stage import LOOKBACK, Hindsight, Stage
from tomplugin.reading.story.statements import is_asserted, stated
from tomplugin.reading.story.tagged import read_tags, unread_labels

_CAPITALISED = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")


def read_story(text: str, context: View) -> Reading:
    """Read narrative English into actions, going on from `context`.

    Every sentence yields at least one action with its words, understood or not.
    """
    lines = sentences(text)
    names = {word.lower() for word in _CAPITALISED.findall(text)} - NOUNS["time"]
    names = {word for word in names if TAGS.get(word, "modal") == "modal"}
    names.update(fold(name) for name in context.people())
    warnings = doubts(text)
    hinted = [Hints(line, names, english=not warnings) for line in lines]
    prose = [hints.line for hints in hinted if not hints.plain]
    glossary = Glossary(prose, scenery(hinted))
    stage = _Narrative(staged(context, Hindsight(), glossary, prose), lines).read(hinted)
    if (hindsight := stage.conclude()).needed:
        stage = _Narrative(staged(context, hindsight, glossary, prose), lines).read(hinted)
    understood = {beat.sentence for beat in stage.beats if beat.kind is not Happen and beat.clause}
    understood |= stage.explained
    unread = [line for index, line in enumerate(lines) if index not in understood]
    gist.withhold_recaps(stage.beats, lines)
    contents.conceal(stage, lines)
    ignored = list(unread_labels(stage))
    told = [*actions(stage.beats, lines), *ignored]
    known = {*context.people(), *stage.where}
    if offstage := tuple(name for name in stage.people.names.values() if name not in known):
        told.append(Happen(text="", witnesses=Witnesses(only=(), without=offstage)))
    return Reading(told, unread, warnings)


class _Narrative:
    def __init__(self, stage: Stage, lines: list[str]) -> None:
        self.stage, self.lines = stage, lines
        self.remarks: list[Remark] = []
        self.simultaneous = False
        """The sentence is about the moment of the one before: "While this was happening…"."""
        self.request: tuple[int, Clause] | None = None
        """What someone was last asked to do, and in which sentence."""

    def read(self, hinted: list[Hints]) -> Stage:
        stage = self.stage
        for index, hints in enumerate(hinted):
            stage.begin(index, hints)
            note_date(stage)
            sentence, first = hints.clauses, stage.first
            self.remarks = []
            self.simultaneous = any(map(refers_back, sentence))
            for clause in sentence:
                self._outer(clause)
            if not self.simultaneous:
                gist.read_talk(stage, sentence, stage.beats[first:])
            if hints.tags and not self.simultaneous:
                audiences.read_talk(stage)
                self.remarks = audiences.tagged_remarks(stage, self.remarks)
            if not hints.plain or index in stage.ages:
                backdate(stage)
                gist.confine_unplaced(stage)
            for watcher in sorted(stage.watchers):
                for beat in stage.beats[first:]:
                    if beat.is_deed and not beat.reaches(watcher) and beat.place == stage.scene:
                        beat.roles[watcher] = "secret"
            for remark in self.remarks:
                if witnesses.correct(stage, remark, self.lines, self.simultaneous):
                    stage.explained.add(index)
            witnesses.keep_from_the_unaware(stage, self.remarks)
            if hints.tags:
                audiences.read_reactions(stage)
            if stage.plans:
                plans.expect(stage)
        return stage

    def _outer(self, clause: Clause) -> None:
        stage = self.stage
        stage.clause = clause
        first, remarks = len(stage.beats), len(self.remarks)
        actors = actors_of(stage, clause)
        if not actors:
            stage.glimpse(clause)
        if self.simultaneous and not (actors and clause.verb.finite):
            stage.aside([])
            return
        stranger = actors and clause.subject and clause.subject.determiner in ("a", "an")
        if stranger or skips_time(clause):
            dated = any(word[0] == "^" and n.head in NOUNS["time"] for word, n in clause.phrases)
            stage.lose_track(long=dated)
        if "alone" in clause.marks and actors and not clause.negated and not is_thought(clause):
            stage.doubtful |= stage.at(stage.where.get(actors[0])) - set(actors)
        elif "alone" in clause.marks and actors and clause.does("believe"):
            stage.doubtful |= stage.assumed - stage.watchers - set(actors)
        aside = "aside" in clause.marks
        if (aside or clause.does("meet")) and actors and is_asserted(clause):
            other = next(iter(clause.objects), None) or clause.phrase("into", "with")
            if met := stage.people.known(other, actors):
                stage.meeting = stage.sentence, [*actors, *met], aside
        if actors and is_asserted(clause):
            gist.read_finding(stage, clause, actors)
        if clause.act == "show" and actors and is_asserted(clause):
            self._showing(clause, actors)
        if not clause.negated and not is_thought(clause):
            stage.doubtful.difference_update(actors)
        self._clause(clause, actors)
        if not (stage.hints.plain or self.simultaneous):
            read_tags(stage, clause)
            if stage.clause is not None and is_asserted(clause):
                read_passage(stage, clause)
        if stage.clause is not None:
            read_plain(stage, clause, actors)
        if clause.act == "stand" and clause.phrase("beside", "next to") and is_asserted(clause):
            witnesses.admit(stage, actors)
        if not stage.hints.plain:
            contents.read_containers(stage, clause, actors)
            for part in (clause, *clause.inner):
                for noun in (*part.objects, *(n for w, n in part.phrases if w in ("for", "of"))):
                    stage.things.remember(noun)
        stage.people.meet(clause.mentions())
        introduce(stage, clause)
        if clause.verb.word == "leave" and not clause.verb.finite and clause.objects:
            # After "leaving Ben alone", the story goes on with Ben.
            stage.people.mention(stage.people.known(clause.objects[0], actors))
        about_perception = len(self.remarks) > remarks and stage.beats[-1].aside
        if about_perception:
            return
        self.remarks += perception.side_remarks(stage, clause, actors)
        if actors and clause.verb.perfect and was_there(clause):
            self.remarks.append(Remark(actors, True, clause, tagged=True))
        unnamed = not any(word == "by" for word, _ in (*clause.phrases, *clause.qualifiers))
        hidden = unnamed and bool(clause.marks & MODIFIERS["secretly"])
        backstory = clause.verb.perfect and actors and (clause.relative or stage.sentence)
        backstory = backstory or (actors and goes_back(stage, clause))
        if hidden or (backstory and len(self.remarks) == remarks):
            for beat in stage.beats[first:]:
                if beat.kind not in (Enter, Leave, Attend) and beat.only is None:
                    beat.only = None if beat.fields.get("to") else []

    def _showing(self, clause: Clause, actors: list[str]) -> None:
        """Those who are shown something are there, and see it."""
        stage = self.stage
        viewers = clause.phrase("to") or next(iter(clause.objects), None)
        if shown := stage.people.of(viewers, actors):
            stage.settle([*actors, *shown], stage.where.get(actors[0]))
            stage.doubtful.difference_update(shown)
            self.remarks.append(Remark(shown, True, clause))

    def _clause(self, clause: Clause, actors: list[str]) -> None:
        stage = self.stage
        clause = achieved(self._complied(clause, actors))
        if self.simultaneous and perception.is_lapse(clause):
            self.remarks.append(Remark(actors, False, clause))
            stage.aside([])
        elif actors and disbelieves(clause):
            disbelieve(stage, actors)
            if not (clause.quote and self._speech(clause, actors)):
                stage.aside(actors)
        elif is_asserted(clause) and self._speech(clause, actors):
            pass
        elif remark := perception.remark_in(stage, clause, actors):
            self._perception(remark)
        elif actors and is_thought(clause):
            read_thought(stage, clause, actors)
        elif (actors or clause.does("wake")) and perception.read_attention(stage, clause, actors):
            pass
        elif is_asserted(clause):
            self._event(clause, actors)
        elif actors and clause.negated:
            is_gone(stage, clause, actors)

    def _complied(self, clause: Clause, actors: list[str]) -> Clause:
        """Take "and he did so" to be the doing of what was just asked."""
        if clause.act in ("ask", "tell") and clause.inner and not clause.negated:
            if clause.inner[0].verb.form == "infinitive":
                self.request = self.stage.sentence, clause.inner[0]
        elif self.request and actors and complies(clause):
            (since, asked), self.request = self.request, None
            if self.stage.sentence - since < 3:
                verb = replace(asked.verb, finite=True, form="past")
                return replace(asked, verb=verb, subject=clause.subject)
        return clause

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
        # What someone is told is no event, even if the teller cannot be made out.
        for inner in map(achieved, () if clause.does("address") else clause.inner):
            enabled = clause.does("enable") and clause.objects
            if inner.verb.form == "infinitive" and not (enabled or inner.does("locate")):
                continue
            doers = stage.people.of(clause.objects[0] if enabled else inner.subject)
            if remark := perception.remark_in(stage, inner, doers):
                self._perception(remark)
            elif is_asserted(inner) and not (doers and read_speech(stage, inner, doers)):
                self._event(inner, doers)

    def _perception(self, remark: Remark) -> None:
        """Read what is perceived as part of the story, and keep the remark for later."""
        stage, clause, people = self.stage, remark.clause, remark.people
        own = stage.clause
        gone = [person for person in people if stage.where.get(person, "") is None]
        if remark.perceived and len(gone) > 1 and not (remark.covert or stage.at(stage.scene)):
            stage.enter(gone, stage.scene)  # With nobody left there, the story went with them.
        on_stage = all(stage.where.get(person, stage.scene) == stage.scene for person in people)
        openly = remark.perceived and on_stage and not (remark.covert or self.simultaneous)
        if openly:
            stage.wake(people)
        first = len(stage.beats)
        if (
            remark.perceived
            and (openly or (clause.does("inspect", "locate") and not clause.inner))
            and not self.simultaneous
            and read_handling(stage, clause, people)
        ):
            for beat in stage.beats[first:]:
                beat.seen.update(people)
            return
        if not remark.perceived and any(map(is_open_question, clause.inner)):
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
                and not _is_old(stage, inner)
                and not read_speech(stage, inner, doers)
            ):
                self._event(inner, doers)
        for beat in stage.beats[first:]:
            if not openly:
                beat.described, beat.echoes = beat.is_deed, None
            if beat.is_deed and (clause.does("know") or clause.inner[0].verb.perfect):
                beat.only = list(people) if remark.perceived else []
            remark.local |= beat.is_deed
            beat.seen.update(people if openly else ())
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


def _is_old(stage: Stage, clause: Clause) -> bool:
    """Whether a clause only retells what has already been told."""
    facts = stated(clause, stage.things)
    if not facts:
        return clause.does("go", "depart", "arrive") and clause.verb.perfect
    told = (fact[:3] for beat in stage.beats[-LOOKBACK:] if beat.actors for fact in beat.facts)
    return facts[0][:3] in told
