"""The belief notes of a prompt: what a participant believes, and where they think others differ."""

import json
from itertools import islice

from tomplugin.beliefs.events import Event
from tomplugin.beliefs.facts import CONTENTS, HERE, LABEL, LOCATION
from tomplugin.beliefs.log import Key, key_of
from tomplugin.beliefs.names import fold, same
from tomplugin.beliefs.views import View

BELIEFS = 16
"""The most beliefs that the notes hold. The latest are kept."""
_PEOPLE = 24
_CHARACTERS = 120


class BeliefNotes:
    """One view's notes, cached: only the beliefs that new events touch are worked out again."""

    def __init__(self) -> None:
        self._events: list[Event] = []
        self._people: dict[str, int] = {}
        """When each person was first met."""
        self._lines: dict[Key, str | None] = {}
        self._mentions: list[Key] = []
        self._counts = [0]
        """How many mentions there were after each event."""

    def follow(self, view: View, start: int) -> None:
        """Drop what came from the moment `start` on, and take in the view's events from there."""
        lens = view.lens
        changed: list[Event] = []
        while self._events and self._events[-1].moment >= start:
            changed.append(self._events.pop())
            self._counts.pop()
        del self._mentions[self._counts[-1] :]
        people = {one: met for one, met in self._people.items() if met < start}
        new = lens.forward(lens.log.story) if start == 0 else filter(lens.holds, lens.log[start:])
        for event in new:
            changed.append(event)
            self._events.append(event)
            self._mentions += [
                key_of(fact) for fact in (*event.shown, *lens.facts(event)) if fact.value != HERE
            ]
            self._counts.append(len(self._mentions))
            if audience := lens.shown(event):
                for person in audience.open.difference(people):
                    people[person] = event.moment
        if start == 0 or people.keys() != self._people.keys():
            self._lines.clear()
        self._people = people
        for event in changed:
            if event.speech is None:
                self._lines.clear()
            for key in map(key_of, event.reading_of(view.chain[0])):
                self._lines.pop(key, None)
                if key[1] in (LOCATION, LABEL):  # What containers hold follows from these.
                    self._lines = {k: line for k, line in self._lines.items() if k[1] != CONTENTS}

    def lines(self, view: View) -> list[str]:
        """Return a line for each of the latest beliefs, oldest first."""
        lines: list[str] = []
        for key in dict.fromkeys(islice(reversed(self._mentions), 25 * BELIEFS)):
            if key not in self._lines:
                self._lines[key] = self._line(view, key)
            if line := self._lines[key]:
                lines.append(line)
                if len(lines) == BELIEFS:
                    break
        return lines[::-1]

    def _line(self, view: View, key: Key) -> str | None:
        belief = view.belief(*key)
        if belief is None or belief.value == HERE:
            return None
        is_person = key[0] in map(fold, self._people)
        others: dict[str | None, list[str]] = {}
        for person in sorted(self._people.keys() - set(view.chain))[:_PEOPLE]:
            theirs = View(view.lens._replace(chain=(*view.chain, person))).get(*key)
            if not same(theirs, belief.value) and theirs != HERE:
                others.setdefault(theirs, []).append(person)
        unaware = others.pop(None, [])
        if belief.value is None and not others:
            return None
        value = "no longer known" if belief.value is None else _quoted(belief.value)
        line = f"- {_quoted(belief.subject)}, {_quoted(belief.attribute)}: {value}."
        if belief.doubtful:
            line += " Doubtful: a later message may have changed it."
        for theirs, people in others.items():
            line += f" Believed to be {_quoted(theirs or '')} by {', '.join(people)}."
        if unaware and not is_person:
            line += f" Not known to {', '.join(unaware)}."
        return line


def _quoted(text: str) -> str:
    """Return a participant's words as a short quotation, which cannot start a line of its own."""
    text = " ".join(text.split())
    short = text if len(text) <= _CHARACTERS else f"{text[:_CHARACTERS]}…"
    return json.dumps(short, ensure_ascii=False)
