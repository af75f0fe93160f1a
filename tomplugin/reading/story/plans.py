"""A move that someone announces beforehand: "I'm going to put it in the shed"."""

from dataclasses import replace

from tomplugin.beliefs.actions import Say
from tomplugin.beliefs.facts import LOCATION, Fact
from tomplugin.english.splitting import sentences
from tomplugin.reading.story.clauses import clauses
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.locations import placement
from tomplugin.reading.story.stage import Stage

_FUTURE = ("will", "'ll", "would", "'d", "shall")
_INTENDING = ("go", "plan", "intend", "mean", "decide", "be")
_PROMISING = ("promise", "offer", "agree", "threaten")


def announced(stage: Stage, speech: Clause) -> list[Fact]:
    """Return where a speaker says that they are about to put things."""
    told = [one for line in sentences(speech.quote) if "?" not in line for one in clauses(line)]
    for clause in (*told, *speech.inner):
        inner = next((one for one in clause.inner if one.verb.form == "infinitive"), None)
        if inner and clause.verb.word in _INTENDING and not clause.negated:
            clause = inner
        elif clause.verb.modal not in _FUTURE and speech.act not in _PROMISING:
            continue
        if clause.does("put") and not clause.negated:
            done = replace(clause, verb=replace(clause.verb, modal="", finite=True, form="past"))
            if facts := [one for one in placement(done, stage.things) if one.attribute == LOCATION]:
                return facts
    return []


def expect(stage: Stage) -> None:
    """Have those who heard of a plan take it to be carried out, once they are out of sight."""
    for speech, facts, waiting in stage.plans:
        place = stage.place_of(facts[0].subject) or speech.place
        gone = [name for name in waiting if stage.where.get(name) != place]
        if hearers := tuple(name for name in gone if speech.reaches(name)):
            speaker = speech.actors[0]
            stage.emit(Say, [speaker], None, speaker=speaker, to=hearers, facts=tuple(facts))
        waiting[:] = [name for name in waiting if name not in gone]
    stage.plans = [plan for plan in stage.plans if plan[2]]
