"""What a view can report about minds, in words. Each function reads that view and nothing else."""

import re
from collections.abc import Sequence

from tomplugin.answering import holds
from tomplugin.beliefs.comparing import FalseBelief, false_beliefs
from tomplugin.beliefs.facts import HERE, LOCATION, Fact
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.percepts import Belief, Percept, perceive
from tomplugin.beliefs.views import View
from tomplugin.english.dates import WEEKDAYS
from tomplugin.english.lexicon import alternation
from tomplugin.english.terms import name_terms
from tomplugin.narration import listed, statement, the

LINES = 40
"""A report goes into a prompt, so it keeps to the latest of these."""
_CHARACTERS = 600
_ENTRY = re.compile(r"^- (?:\[[^]]*\] )?")
_DAY = re.compile(rf"{alternation(WEEKDAYS)}\b", re.IGNORECASE)
_HOUR = re.compile(r"\d\d?(?::\d\d| ?[ap]\.?m\b|$)|noon|midnight", re.IGNORECASE)


def beliefs(view: View, about: str | None = None) -> str:
    """Return the beliefs of a view, oldest first, with where each comes from."""
    wanted = set(name_terms(about or ""))
    found = [
        belief
        for belief in view.at_their_word().beliefs()
        if belief.value != HERE
        and (not wanted or wanted & {*name_terms(_clause(belief)), *name_terms(belief.attribute)})
    ]
    found.sort(key=lambda belief: belief.evidence.event)
    lines = [f"- {_short(_clause(belief))} ({_source(belief)})" for belief in found]
    return _latest(lines, "No such belief is recorded. Not every remark makes one.")


def who_knows(view: View, claim: str) -> str:
    """Return who the view takes to hold a claim, to hold otherwise, and not to know."""
    groups: dict[str, list[str]] = {"yes": [], "no": [], "unknown": []}
    for person in view.people():
        verdict = holds(claim, view.of(person).at_their_word()).text
        groups.get(verdict, groups["unknown"]).append(person)
    titles = ("Has seen or heard this", "Believes otherwise", "Does not know, as far as you know")
    rows = zip(titles, groups.values(), strict=True)
    return "\n".join(f"{title}: {listed(people)}." for title, people in rows if people)


def missed(view: View, person: str) -> list[Percept]:
    """Return what the view perceived, and takes a person neither to have nor to have been read."""
    theirs = view.of(person)
    heard = theirs.events()
    had = {(percept.event.source, percept.text) for percept in heard}
    retold = _retold(view, heard)
    return [
        percept
        for percept in view.events()
        if not theirs.lens.reaches(percept.event)
        and (percept.event.source, percept.text) not in had
        and _short(percept.line) not in retold
    ]


def stale(view: View) -> list[FalseBelief]:
    """Return what others still believe against the view, apart from where people are.

    Someone to whom the viewer has since read out the newer line, or the correction, is caught up.
    """
    people, own = set(map(fold, view.people())), view.at_their_word()
    return [
        wrong
        for wrong in false_beliefs(own)
        if (fold(wrong.attribute) != LOCATION or fold(wrong.subject) not in people)
        and not _is_caught_up(own, wrong)
    ]


def _is_caught_up(view: View, wrong: FalseBelief) -> bool:
    belief = view.belief(wrong.subject, wrong.attribute)
    if belief is None:
        return False
    lens, evidence = view.of(wrong.person).lens, belief.evidence
    since = [perceive(lens, event) for event in lens.backward(lens.log.story, evidence.event)]
    retold, correction = _retold(view, since), stale_line(wrong)
    return _short(evidence.line) in retold or any(correction in line for line in retold)


def _retold(view: View, heard: Sequence[Percept]) -> set[str]:
    """Return the lines of the viewer's own messages among those heard, without list marks."""
    own = (percept.text for percept in heard if percept.speaker in view.chain)
    return {_ENTRY.sub("", line) for text in own for line in text.splitlines()}


def stale_line(wrong: FalseBelief) -> str:
    """Return a stale belief and its correction as a sentence."""
    old = _worded(Fact(wrong.subject, wrong.attribute, wrong.believed))
    new = _worded(Fact(wrong.subject, wrong.attribute, wrong.actual))
    return _short(f"{wrong.person} still thinks {old}, but {new}.")


def quoted(percepts: Sequence[Percept], empty: str, meant_for: str | None = None) -> str:
    """Return lines in their own words, noting those that are not for passing on."""
    lines = []
    for percept in percepts:
        audience, note = percept.audience, ""
        if percept.secret:
            note = "[secret] "
        elif percept.private:
            note = "[private] "
        elif meant_for and percept.is_speech and meant_for not in audience.addressed:
            note = f"[not addressed to {meant_for}] "
        lines.append(f"- {note}{_short(percept.line)}")
    return _latest(lines, empty)


def _latest(lines: list[str], empty: str) -> str:
    left_out = [f"({len(lines) - LINES} earlier ones are left out.)"] if len(lines) > LINES else []
    return "\n".join([*left_out, *lines[-LINES:]]) or empty


def _clause(belief: Belief) -> str:
    return _worded(Fact(belief.subject, belief.attribute, belief.value, belief.kind))


def _worded(fact: Fact) -> str:
    if fold(fact.attribute) in ("time", "day", "date"):
        for word, kind in (("on", _DAY), ("at", _HOUR)):
            if kind.match(fact.value or ""):
                return f"{the(fact.subject)} is {word} {fact.value}"
    return statement(fact)


def _source(belief: Belief) -> str:
    evidence = belief.evidence
    sources = {
        "told": f"told by {evidence.speaker}" if evidence.speaker else "from a briefing",
        "said": "by their own word",
        "label": "from a label",
    }
    return sources.get(belief.basis, "seen") + (", secret" if evidence.secret else "")


def _short(text: str) -> str:
    """Return a participant's words on one line, so that they cannot pose as another entry."""
    text = " ".join(text.split())
    return text if len(text) <= _CHARACTERS else f"{text[:_CHARACTERS]}…"
