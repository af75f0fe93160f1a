"""Views: the log as a chain of people has it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from itertools import groupby, islice
from typing import TYPE_CHECKING

from tomplugin import limits
from tomplugin.beliefs import graphs, names, tables
from tomplugin.beliefs.audiences import Audience
from tomplugin.beliefs.believing import ground
from tomplugin.beliefs.claims import Claim, claims
from tomplugin.beliefs.facts import CONTENTS, LABEL, LOCATION
from tomplugin.beliefs.lens import Lens
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.percepts import Belief, Percept, believe, perceive
from tomplugin.errors import InputError

if TYPE_CHECKING:
    import networkx as nx


class View:
    """What a chain of people holds at one moment. Later events never change it.

    `()` is reality, `("Ben",)` what Ben believes, `("Ana", "Ben")` what Ana thinks that he
    believes. Nothing that a view returns, its errors included, depends on events outside it.
    """

    __slots__ = ("lens",)

    def __init__(self, lens: Lens) -> None:
        self.lens = lens

    @property
    def chain(self) -> tuple[str, ...]:
        """The people through whom this view is taken."""
        return self.lens.chain

    def get(self, subject: str, attribute: str) -> str | None:
        """Return the believed value, or `None` if there is none."""
        found = ground(self.lens, (self._key(subject), fold(attribute)))
        return found.fact.value if found else None

    def belief(self, subject: str, attribute: str) -> Belief | None:
        """Return the believed value with its basis and evidence."""
        found = ground(self.lens, (self._key(subject), fold(attribute)))
        return believe(self.lens, found) if found else None

    def beliefs(self) -> list[Belief]:
        """Return every belief that has a value, by subject and attribute."""
        log = self.lens.log
        keys = {*log.seen, *log.told, *log.reported}
        keys.update([(subject, CONTENTS) for subject, attribute in keys if attribute == LABEL])
        found = []
        for key in sorted(keys):
            held = ground(self.lens, key)
            if held is None or held.fact.value is None:
                continue
            # What a container holds is already among the locations, unless it was stated.
            stated = (*held.event.facts_for(self._viewer), *held.event.shown)
            if key[1] != CONTENTS or held.basis == "label" or held.fact in stated:
                found.append(believe(self.lens, held))
        return found

    def history(self, subject: str, attribute: str) -> list[Belief]:
        """Return each value that was believed in turn, oldest first."""
        lens, log, key = self.lens, self.lens.log, (self._key(subject), fold(attribute))
        events = lens.forward(log.seen.get(key, ())) + lens.forward(log.told.get(key, ()))
        if len(lens.chain) > 1:
            events += lens._replace(chain=lens.chain[:-1]).forward(log.reported.get(key, ()))
        for length in range(1, len(lens.chain) + 1 if log.trusted else 0):
            outer = lens._replace(chain=lens.chain[:length])
            events += [one for some in list(log.trusted.values()) for one in outer.forward(some)]
        if key[1] == LOCATION:
            for holder, subjects in list(log.ever_in.items()):
                if key[0] in subjects:
                    events += lens.forward(log.scans.get(holder, ()))
        history: list[Belief] = []
        for event in sorted(events):
            found = ground(then := lens.until(event), key)
            if found and not (history and names.same(history[-1].value, found.fact.value)):
                history.append(believe(then, found))
        return history

    def claims(
        self, subject: str | None = None, attribute: str | None = None, *, by: str | None = None
    ) -> list[Claim]:
        """Return what people were heard to claim, believed or not, oldest first.

        Each argument narrows the list. The host's briefings are not claims.
        """
        told = self.lens.log.told
        thing, aspect = subject and self._key(subject), attribute and fold(attribute)
        keys = [(thing, aspect)] if thing and aspect else list(told)
        wanted = (key for key in keys if thing in (None, key[0]) and aspect in (None, key[1]))
        speaker = None if by is None else self.person(by)
        return [one for one in claims(self.lens, wanted) if speaker in (None, one.speaker)]

    def path(self, subject: str) -> list[str]:
        """Return where something is believed to be, from the inside out: box, shelf, hall."""
        path: list[str] = []
        passed = {fold(subject)}
        while (found := ground(self.lens, (fold(subject), LOCATION))) and found.fact.value:
            subject = found.fact.value
            if fold(subject) in passed:
                break
            passed.add(fold(subject))
            path.append(subject)
        return path

    def place(self, subject: str) -> str | None:
        """Return the place where something is believed to be, through whatever holds it."""
        for inner in (subject, *self.path(subject)):
            found = ground(self.lens, (fold(inner), LOCATION))
            if found and found.fact.kind == "place":
                return found.fact.value
        return None

    def events(self) -> list[Percept]:
        """Return the perceived events that have words. One sentence's events come as one."""
        return list(self._backward())[::-1]

    def recent(self, count: int) -> list[Percept]:
        """Return the last few of `events`, without going through the rest."""
        return list(islice(self._backward(), count))[::-1]

    def text(self) -> str:
        """Return the lines perceived, in their own words."""
        return "\n".join(percept.line for percept in self.events())

    def people(self) -> list[str]:
        """Return everyone who has been met in this view."""
        everyone = self.lens.log.people
        if self._is_whole:
            return sorted(everyone.values())
        met = set(self.chain)
        for audience in self._audiences():
            met.update(audience.open, audience.secret, audience.missed, audience.addressed)
            if len(met) == len(everyone):
                break
        return sorted(met)

    def person(self, name: str) -> str:
        """Return someone's own spelling of their name, or refuse one not met in this view."""
        if not isinstance(name, str):
            raise InputError(f"A name is text, not {type(name).__name__}.")
        known = self.lens.log.people.get(self._key(name))
        if known and (self._is_whole or known in self.chain or known in self.people()):
            return known
        raise names.unknown(name, self.people())

    def of(self, *people: str) -> "View":
        """Return what this view takes those people, each in turn, to believe."""
        limits.enforce("people in a chain", len(self.chain) + len(people), limits.CHAIN_DEPTH)
        chain = tuple(one for one, _ in groupby((*self.chain, *map(self.person, people))))
        return View(self.lens._replace(chain=chain))

    def until(self, percept: Percept) -> "View":
        """Return this view as it stood just after an event."""
        return View(self.lens.until(percept.event))

    def before(self, percept: Percept) -> "View":
        """Return this view as it stood just before an event."""
        return View(self.lens.before(percept.event))

    def since(self, time: datetime) -> "View":
        """Return the part of this view from a time on."""
        if not isinstance(time, datetime):
            raise InputError(f"Expected a datetime, and got {type(time).__name__}.")
        return View(self.lens.since(time))

    def replied_to(self, percept: Percept) -> Percept | None:
        """Return the message that a message replies to, if this view holds it."""
        log, target = self.lens.log, (percept.event.speech and percept.event.speech.reply_to) or ""
        found = log.keyed.get((percept.event.source, target)) or log.sources.get(target, [])
        events = filter(self.lens.holds, found)
        return next((perceive(self.lens, event) for event in events if event.text), None)

    def shared_with(self, hearers: Iterable[str]) -> "View":
        """Return the part of this view that all these people perceived or may be told of."""
        return View(self.lens._replace(hearers=self.lens.hearers | self._spelled(hearers)))

    def common_to(self, people: Iterable[str]) -> "View":
        """Return the part of this view for which all these people seemed to be present."""
        return View(self.lens._replace(common=self.lens.common | self._spelled(people)))

    def at_their_word(self) -> "View":
        """Return this view with the viewer's own claims believed, where they saw nothing else."""
        return View(self.lens._replace(at_their_word=True))

    def graph(self) -> "nx.MultiDiGraph[str]":
        """Return the beliefs as a graph: an edge from subject to value, keyed by attribute."""
        return graphs.graph(self.chain, self.beliefs())

    def mermaid(self) -> str:
        """Return the graph as a Mermaid flowchart."""
        return graphs.mermaid(self.graph())

    def graphml(self) -> str:
        """Return the graph as a GraphML document."""
        return graphs.graphml(self.graph())

    def __repr__(self) -> str:
        return f"<View of {' > '.join(self.chain) or 'reality'}>"

    def _repr_html_(self) -> str:
        title = " > ".join(self.chain) or "reality"
        return tables.html(title, self.people(), self.recent(tables.SHOWN), self.beliefs())

    @property
    def _viewer(self) -> str | None:
        return self.chain[0] if self.chain else None

    @property
    def _is_whole(self) -> bool:
        return not (self.chain or self.lens.hearers or self.lens.common)

    def _key(self, name: str) -> str:
        return fold(self.lens.names.of(name) if self.lens.names else name)

    def _spelled(self, people: Iterable[str]) -> frozenset[str]:
        everyone = self.lens.log.people
        people = [people] if isinstance(people, str) else people
        return frozenset(everyone.get(self._key(name), name) for name in people)

    def _audiences(self) -> Iterator[Audience]:
        lens = self.lens
        for audience, events in list(lens.log.audiences.items()):
            may_be_granted = lens.hearers and lens.log.grants.may_touch(audience)
            if lens.audience(audience) is None and not may_be_granted:
                continue
            if (last := next(lens.backward(events), None)) and (shown := lens.shown(last)):
                yield shown

    def _backward(self) -> Iterator[Percept]:
        lens = self.lens
        later: Percept | None = None
        for event in lens.backward(lens.log.story):
            if not event.text:
                continue
            percept = perceive(lens, event)
            if later and _is_one_sentence(percept, later):
                first = later if later.is_speech and not percept.is_speech else percept
                later = replace(first, facts=percept.facts + later.facts, event=later.event)
                continue
            if later:
                yield later
            later = percept
        if later:
            yield later


def _is_one_sentence(first: Percept, second: Percept) -> bool:
    same_words = first.text == second.text and first.event.source == second.event.source
    return same_words and first.reported and second.reported
