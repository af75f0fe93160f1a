"""Plain sentences, which a small exact grammar reads with no model: "The code is 4412."."""

import re

from tomplugin.beliefs.facts import Fact
from tomplugin.english.lexicon import NOUNS
from tomplugin.english.splitting import sentences
from tomplugin.reading.shared import Shared
from tomplugin.reading.story.live import spoken, things_in

_LONGEST = 400
_WORD = r"[$€£¥]?\w(?:[\w'’:./-]*\w)?%?"
_SHORT = re.compile(rf'{_WORD}(?: {_WORD}){{2,10}}(?: "[^"]+")?\.?')
_NOT_PLAIN = re.compile(
    r"\b(?:it|its|that|this|they|them|he|she|there|not|no|never|and|but|so|or|because|as|if|when"
    r"|just|still|thinks?|says?|said|wants?|like|really|very|too|been|was|were|am|have|has)\b"
    r"|n['’]t\b|['’](?:m|re|ll|ve|d)\b",
    re.I,
)
"""Words that need context or judgement, which are the trained reader's."""
_OPENING = re.compile(
    r"(?:The|My|Our) |(?:I|We) (?:put|hid|moved|gave|left) |[A-Z]\w+ (?:is|are|costs?) .*\.$"
)
_ROLE = re.compile(
    r"(?:My role is|(?P<your>Your) role is|(?P<who>.+?)(?:['’]s role is| is| am| are)) "
    r"(?P<article>the |an? )?(?P<role>[A-Za-z]+)\.?"
)
_TO_BE_DONE = re.compile(
    r"(?:Put|Move|Hide|(?:I|We)(?: will|['’]ll) (?:put|move|hide)) the [\w ]+\."
)
"""A request or a promise to move something, which has not moved yet."""
_PARTS = frozenset({"good", "evil"})


def claims(speaker: str, text: str, shared: Shared) -> list[Fact] | None:
    """Return what a message claims, or `None` unless each of its sentences is plain and read."""
    if len(text) > _LONGEST:
        return None
    found: list[Fact] = []
    for sentence in sentences(text):
        facts = _role(speaker, sentence, shared)
        if _is_plain(sentence, shared):
            stated = [*found[::-1], *shared.facts()][::-1]
            facts += spoken(sentence, things_in(speaker, shared.people, stated))
        if not facts and not _TO_BE_DONE.fullmatch(sentence):
            return None
        found += facts
    return found


def _is_plain(sentence: str, shared: Shared) -> bool:
    named = any(sentence.startswith((f"{one} ", f"{one}'s ")) for one in shared.people)
    opens = named or _OPENING.match(sentence)
    return bool(opens and _SHORT.fullmatch(sentence) and not _NOT_PLAIN.search(sentence))


def _role(speaker: str, sentence: str, shared: Shared) -> list[Fact]:
    """Read "Ana is a werewolf.", "I am the seer.", "Ana is evil." and "Your role is Merlin."."""
    if not (match := _ROLE.fullmatch(sentence)):
        return []
    role, who = match["role"], match["your"] or match["who"] or "I"
    known = role.lower() in NOUNS["game role"] | NOUNS["office"]
    if not (known or "role is" in sentence or (role in _PARTS and not match["article"])):
        return []
    hearers = shared.hearers - {speaker}
    if who in ("You", "Your"):
        people = sorted(hearers) if len(hearers) == 1 or not speaker else []
    else:
        people = [speaker] if who == "I" else [who] if who in shared.people else []
    return [Fact(person, "role", role) for person in people if person]
