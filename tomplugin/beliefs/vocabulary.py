"""Keeps a narrated line's facts from bringing anyone a word of an event that they missed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter

from tomplugin.beliefs.audiences import NOBODY, Audience
from tomplugin.beliefs.borrowing import words
from tomplugin.beliefs.events import Event
from tomplugin.beliefs.facts import LOCATION, Fact
from tomplugin.beliefs.names import fold

_Part = Callable[[Audience], frozenset[str]]
_perceivers: _Part = attrgetter("perceivers")
_apparent: _Part = attrgetter("apparent")


class Vocabulary:
    """Who has come across each word, in a story being recorded and in the events before it."""

    def __init__(self, earlier: Iterable[Event], known: Iterable[str]) -> None:
        """`known` are the people met before the story. Others have only the narrator to go by."""
        self._earlier, self._known = earlier, frozenset(known)
        self._met = self._known
        self._around: dict[str, frozenset[str]] = {}
        """For each word, those who had been met when it first came up."""
        self._waiting: list[Event] = []
        self._heard: defaultdict[str, set[Audience]] = defaultdict(set)

    def split(self, event: Event, people: Mapping[str, str]) -> list[Event]:
        """Return an event as it is, or with fewer facts for those who lack some of their words."""
        lacking = [self._lacking(fact, event, people, _perceivers) for fact in event.facts]
        events = [event]
        if any(lacking):
            openly = (self._lacking(fact, event, people, _apparent) for fact in event.facts)
            events = _split(event, lacking, NOBODY.union(*lacking) & NOBODY.union(*openly))
        self._waiting += events
        return events

    def _lacking(
        self, fact: Fact, event: Event, people: Mapping[str, str], got: _Part
    ) -> frozenset[str]:
        """Return those to whom a fact would bring a word from outside their view.

        `got` says who counts as having got an event.
        """
        if fact.attribute == LOCATION and fold(fact.subject) in people and not event.speech:
            return NOBODY
        # One sees whom one is with, and where.
        parts = (fact.subject, None if fact.kind == "place" and not event.speech else fact.value)
        text, lacking = event.text.casefold(), NOBODY
        for part in filter(None, parts):
            if people.get(fold(part)) not in event.audience.apparent:
                for word in words(part):
                    if word not in text and (heard := self._audiences(word)):
                        # "He told her where it was" conveys the word to a story's own people.
                        around = self._known if event.speech else self._around[word]
                        unaware = got(event.audience) & around
                        lacking |= unaware.difference(*map(got, heard))
        return lacking

    def _audiences(self, word: str) -> set[Audience] | None:
        # Most lines borrow no word, so nothing is indexed until one does.
        for event in (*self._earlier, *self._waiting):
            named = (part for fact in (*event.facts, *event.shown) for part in fact[:3:2])
            text = " ".join([event.text, *(part for part in named if isinstance(part, str))])
            if not event.audience.open <= self._met:
                self._met |= event.audience.open
            for one in words(text):
                self._around.setdefault(one, self._met)
                self._heard[one].add(event.audience)
        self._earlier, self._waiting = (), []
        return self._heard.get(word)


def _split(event: Event, lacking: list[frozenset[str]], openly: frozenset[str]) -> list[Event]:
    """Return an event with fewer facts for some. The others can tell that of those in `openly`."""
    outsiders = NOBODY.union(*lacking)
    kept = tuple(fact for fact, some in zip(event.facts, lacking, strict=True) if not some)
    if event.speech:
        readings = dict(event.speech.readings) | dict.fromkeys(sorted(outsiders), kept)
        return [event._replace(speech=event.speech._replace(readings=tuple(readings.items())))]
    audience = event.audience.without(outsiders)
    unnoticed = (outsiders & event.audience.open) - openly
    whole = event._replace(audience=audience._replace(missed=audience.missed | unnoticed))
    after = event.moment + 1
    return [whole, event._replace(position=after, moment=after, facts=kept, unless=event.moment)]
