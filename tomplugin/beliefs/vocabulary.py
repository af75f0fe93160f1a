"""Keeps a narrated line's facts from bringing anyone a word of an event that they missed."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from tomplugin.beliefs.audiences import NOBODY, Audience
from tomplugin.beliefs.borrowing import words
from tomplugin.beliefs.events import Event
from tomplugin.beliefs.facts import LOCATION, Fact
from tomplugin.beliefs.names import fold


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
        lacking = [self._lacking(fact, event, people) for fact in event.facts]
        events = _split(event, lacking) if any(lacking) else [event]
        self._waiting += events
        return events

    def _lacking(self, fact: Fact, event: Event, people: Mapping[str, str]) -> frozenset[str]:
        """Return the perceivers to whom a fact would bring a word from outside their view."""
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
                        unaware = event.audience.perceivers & around
                        lacking |= unaware.difference(*(one.perceivers for one in heard))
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


def _split(event: Event, lacking: list[frozenset[str]]) -> list[Event]:
    outsiders = NOBODY.union(*lacking)
    kept = tuple(fact for fact, some in zip(event.facts, lacking, strict=True) if not some)
    if event.speech:
        readings = dict(event.speech.readings) | dict.fromkeys(sorted(outsiders), kept)
        return [event._replace(speech=event.speech._replace(readings=tuple(readings.items())))]
    whole = event._replace(audience=event.audience.without(outsiders))
    after = event.moment + 1
    return [whole, event._replace(position=after, moment=after, facts=kept, unless=event.moment)]
