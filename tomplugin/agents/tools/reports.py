"""What a view can report about minds, in words. Each function reads that view and nothing else."""

from collections.abc import Sequence

from tomplugin.agents._prompt.claims import open_claims, remarks
from tomplugin.agents._prompt.dating import as_of, timestamp
from tomplugin.answering.asking import knowers
from tomplugin.answering.facts.gaps import as_clause, one_line, stale_beliefs
from tomplugin.answering.findings import DOUBT, UNKNOWN, YES, Answer
from tomplugin.answering.standpoint import Standpoint
from tomplugin.beliefs.claims import Claim
from tomplugin.beliefs.comparing import FalseBelief
from tomplugin.beliefs.facts import HERE, LOCATION, Fact
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.percepts import Belief, Percept
from tomplugin.beliefs.views import View
from tomplugin.english.terms import name_terms
from tomplugin.narration import listed

LINES = 40
"""A report goes into a prompt, so it keeps to the latest of these."""
_GROUPS = {
    YES: "Has seen or heard this",
    "outdated": "Still believes this, though it has changed",
    "otherwise": "Believes otherwise",
    UNKNOWN: "Does not know, as far as you know",
}


def beliefs(view: View, about: str | None = None) -> str:
    """Return the beliefs of a view, oldest first, with where each comes from, then open claims."""
    wanted = set(name_terms(about or ""))

    def is_wanted(one: Belief | Claim) -> bool:
        return not wanted or bool(wanted & {*name_terms(_clause(one)), *name_terms(one.attribute)})

    found = [one for one in view.at_their_word().beliefs() if one.value != HERE and is_wanted(one)]
    found.sort(key=lambda belief: belief.evidence.event)
    lines = [f"- {one_line(_clause(belief))} ({_source(view, belief)})" for belief in found]
    report = _latest(lines, "No such belief is recorded. Not every remark makes one.")
    claims = [
        f"- {one.speaker} claimed that {one_line(_clause(one))}{remarks(one)}"
        for one in open_claims(view)
        if is_wanted(one)
    ]
    return f"{report}\nClaims heard:\n{_latest(claims, '')}" if claims else report


def who_knows(view: View, claim: str) -> str:
    """Return who the view takes to know a claim, to hold otherwise, and not to know."""
    groups: dict[str, list[str]] = {title: [] for title in _GROUPS.values()}
    for person, found in knowers(claim, view).items():
        groups[_GROUPS[YES if found.text == YES else found.holds or UNKNOWN]].append(person)
    return "\n".join(f"{title}: {listed(people)}." for title, people in groups.items() if people)


def reply(found: Answer) -> str:
    """Return an answer as an assistant gives it: with whose word it is, and any doubt."""
    text = (found.latest_word or UNKNOWN) if found.text == UNKNOWN else found.text
    if found.said_by and text == found.latest_word:
        text = f"{text}, according to {found.said_by}."
    return f"{text.rstrip('.')}. {DOUBT}" if found.doubtful else text


def stale(view: View, about: Sequence[tuple[str, str]] | None = None) -> list[FalseBelief]:
    """Return what others still believe against the view, apart from where people are."""
    people = set(map(fold, view.people()))
    return [
        wrong
        for wrong in stale_beliefs(Standpoint(view), about)
        if fold(wrong.attribute) != LOCATION or fold(wrong.subject) not in people
    ]


def quoted(percepts: Sequence[Percept], empty: str, meant_for: str | None = None) -> str:
    """Return lines in their own words, noting those that are not for passing on."""
    lines, is_mixed = [], len({percept.channel for percept in percepts} - {None}) > 1
    for percept in percepts:
        audience, note = percept.audience, ""
        if percept.secret:
            note = "[secret] "
        elif percept.private:
            note = "[private] "
        elif meant_for and percept.is_speech and meant_for not in audience.addressed:
            note = f"[not addressed to {meant_for}] "
        if is_mixed and percept.channel:
            note = f"[#{percept.channel.lstrip('#').replace(']', ')')}] {note}"
        if percept.time:
            note = f"[{timestamp(percept.time)}] {note}"
        lines.append(f"- {note}{one_line(percept.line)}")
    return _latest(lines, empty)


def _latest(lines: list[str], empty: str) -> str:
    left_out = [f"({len(lines) - LINES} earlier ones are left out.)"] if len(lines) > LINES else []
    return "\n".join([*left_out, *lines[-LINES:]]) or empty


def _clause(held: Belief | Claim) -> str:
    kind = held.kind if isinstance(held, Belief) else None
    return as_clause(Fact(held.subject, held.attribute, held.value, kind))


def _source(view: View, belief: Belief) -> str:
    evidence = belief.evidence
    sources = {
        "told": f"told by {evidence.speaker}" if evidence.speaker else "from a briefing",
        "said": "by their own word",
        "label": "from a label",
    }
    notes = [sources.get(belief.basis, "seen")]
    # A newer value may be hidden from one of a shared view's hearers.
    notes += [as_of(evidence)] if view.lens.hearers else []
    notes += ["secret"] * evidence.secret + ["may have changed since"] * belief.doubtful
    return ", ".join(notes)
