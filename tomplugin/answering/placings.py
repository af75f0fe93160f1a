"""Where a thing was put, by the wording of sentences from which the reader took no fact."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from tomplugin.answering.findings import Finding
from tomplugin.answering.subjects import head
from tomplugin.answering.terms import is_negative, terms
from tomplugin.answering.values import current
from tomplugin.beliefs.percepts import Percept
from tomplugin.reading.questions import words as w
from tomplugin.reading.story.lexicon import MODIFIERS, NOUNS, TAGS

_UNREAL = re.compile(
    rf"{w.THINK}|{w.SEEK} for|\?|\b(?:want|wish|hope|plan|intend|wonder|pretend|dream|lie)\w*"
    r"|\b(?:if|would|might|will|should|could)\b",
    re.I,
)
_PRONOUN = re.compile(r"\b(?:it|them)\b", re.I)


def placings(thing: str, events: Sequence[Percept]) -> Iterator[Finding]:
    """Yield each container that an unread event puts the thing in, in order."""
    noun = head(thing)
    in_focus = False
    for event in events:
        named = noun in terms(event.text)
        meant = named or (in_focus and _PRONOUN.search(event.text))
        understood = any(noun in terms(fact.subject) for fact in event.facts)
        in_focus = named
        if meant and not understood and not (event.is_speech and not event.reported):
            for container in _containers(event.text):
                if noun not in terms(container):
                    yield Finding(container, (event,), source="sentences")


def _containers(sentence: str) -> Iterator[str]:
    for clause in re.split(r"[;:]|,(?= (?:\w+ ){3})", current(sentence)):
        if not (is_negative(clause) or _UNREAL.search(clause)):
            yield from (_plain(found[1]) for found in _into_a_container().finditer(clause))


@cache
def _into_a_container() -> re.Pattern[str]:
    noun = "|".join(sorted(map(re.escape, NOUNS["container"])))
    return re.compile(
        r"\b(?:in|into|inside|within|to) (?:the (?:\w+ ){1,2}of )?(?:the|an?|his|her|their) "
        rf"((?:[\w'-]+,? ){{0,4}}?(?:(?:{noun}) )*(?:{noun}))\b(?!')",
        re.I,
    )


def _plain(phrase: str) -> str:
    """Keep the noun and the words that classify it: "worn leather satchel" loses "worn"."""
    *before, noun = phrase.split()
    kept = [noun]
    for word in reversed(before):
        if word in TAGS or word in MODIFIERS["describing"] or re.search(r"(?:ed|ing|'s|,)$", word):
            break
        kept.insert(0, word)
    return " ".join(kept)
