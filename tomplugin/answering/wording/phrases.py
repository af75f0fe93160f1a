"""Taking the phrase that answers a question out of a sentence."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from tomplugin.answering.facts.attributes import NOW, may_be_verb
from tomplugin.answering.facts.values import figures, values_asked
from tomplugin.answering.standpoint import Passage
from tomplugin.beliefs.percepts import Percept
from tomplugin.english.dates import CLOCK, DATE
from tomplugin.english.lexicon import inflection, stem
from tomplugin.english.negation import is_negative
from tomplugin.english.terms import terms
from tomplugin.english.tokenising import words

_FORMER = re.compile(
    r"\bfrom (?:\S+ ){1,4}?(?=(?:in)?to\b)|\b(?:instead of|rather than|in place of|no longer"
    r"|used to be|out of|, not)(?: [^\s,.;]+){1,4}"
    r"|(?:(?<=\bswap)|(?<=\bswapp)|(?<=\breplac)|(?<=\bexchang)|(?<=\bswitch)|(?<=\btrad))"
    r"(?:s|es?|ed|ing)? [^,.;]{1,80}?(?= (?:with|for) )",
    re.I,
)
_PHRASE_END = (
    r"(?=[.!]*$|[,;]| (?:but|because|so|to|in|into|on|at|for|from|with|and (?:\w+ed|I|ha\w+)"
    r"|while|when|after|before|today|tomorrow|yesterday|last|next|this|now|instead)\b)"
)
_NOUN_PHRASE = (
    r"((?:(?:the|an?|some|my|our|his|her|their|room) |(?=[\d$€£A-Z]))[^\s,;]+(?:,\d+)*"
    rf"(?: [^\s,;]+){{0,3}}?){_PHRASE_END}"
)
_COMPLEMENT = re.compile(rf"(?: (?:is|are|was|were|will be|to|up))* {_NOUN_PHRASE}")
_IS = re.compile(
    r"(?:(?: is| are| was| were| will be|['’]s|:| =)(?: now)?) (?!not\b)"
    r"(.+?)(?:[.!]*$|[,;] | but | because )"
)
_UNSURE = re.compile(
    r"\?|^(?:\w+, )?(?:is|are|do|does|did|can|should|shall|when|what|who|where|how)\b(?! \w+ly)"
    r"|\b(?:if|whether|maybe|might|could|what about|wonder\w*)\b",
    re.I,
)
_KINDS_OF_VALUE = frozenset(terms("cost price time date day am pm"))
_PLACE = re.compile(
    rf"(?: (?:is|are|will|be|now|has|been|moved|held|booked))* (?:in|at|to) {_NOUN_PHRASE}"
)
_OTHER_TIMES = [
    (re.compile(asked, re.I), re.compile(said, re.I))
    for asked, said in (
        (
            r" (?:end|finish)(?:e?s)?$",
            r"\b(?:end|finish|wrap|clos|over|done|until|till|through)|\d\w* ?(?:[-–]|to )",
        ),
        (r" (?:announced|decided)$", r"\b(?:announc|decid)"),
        (r"\b(?:last \w+['’]s|the previous)\b", r"\b(?:last|previous|was|were|ago)\b"),
        (r"\bnext (?:year|quarter)['’]s", r"\bnext\b"),
    )
]
"""Words that ask about another time than a thing's own, and those that a line on it would have."""


def is_of_another_time(question: str, evidence: Sequence[Percept]) -> bool:
    """Tell whether a thing's end, or last year's, is asked, and the messages give only its own."""
    lines = " ".join(event.text for event in evidence if event.speaker)
    return bool(lines) and any(
        asked.search(question) and not said.search(lines) for asked, said in _OTHER_TIMES
    )


def current(sentence: str) -> str:
    """Return a sentence without the values it replaces: "from ten to three" keeps "three"."""
    return _FORMER.sub(" ", sentence)


def value_in(sentence: str, asking: str) -> str | None:
    """Return the last value in a sentence that is of the kind asked for."""
    found = values_asked(asking, current(sentence))
    return found[-1] if found else None


def phrase_after(asking: str, question: str, sentence: str) -> str | None:
    """Return the noun phrase that completes a question: "a pear" for "what" and "Ana eat"."""
    kind = set(terms(asking))
    for name in re.findall(r"(?<= )[A-Z]\w+(?: [A-Z]\w+)+", sentence):
        if kind and kind < set(terms(name)):
            return str(name)  # "which hotel"
    rest, dangling = _after(question, sentence), question.rpartition(" ")[2]
    found = _COMPLEMENT.match(rest)
    if dangling in ("has", "have", "had", "to", "of", "with", "for"):
        found = found or re.match(rf" {dangling} ([\w-]+(?: [\w-]+)??){_PHRASE_END}", rest)
    if found and set(terms(found[1])) <= set(terms(question)):
        return None  # the question's own subject is no answer to it
    return found[1].rstrip(".!") if found else None


def place_after(question: str, sentence: str) -> str | None:
    """Return the place that a sentence gives the subject of a question: "lunch is at the pub"."""
    rest = _after(question, current(sentence))
    found = _PLACE.match(re.sub(rf" (?:at|on|in|to) (?:{DATE}|{CLOCK})\b", "", rest, flags=re.I))
    return found[1].rstrip(".!") if found else None


def _after(question: str, sentence: str) -> str:
    """Return the part of a sentence that follows the question's last content word."""
    last = terms(question)[-1:]
    ends = (word.end() for word in re.finditer(r"[\w'’]+", sentence) if terms(word[0]) == last)
    return sentence[next(ends, len(sentence)) :] if last else ""


def is_asserted(sentence: str) -> bool:
    """Tell whether a sentence says that something is so, and does not ask, deny or suppose it."""
    return not (_UNSURE.search(sentence) or is_negative(current(sentence)))


def is_about(subject: str, *passages: Passage) -> bool:
    """Tell whether passages have every word of a subject, apart from a verb at either end."""
    needed = [word for word in words(subject) if set(terms(word)) - NOW - _KINDS_OF_VALUE]
    had = frozenset.union(*(one.terms for one in passages))
    for end in (-1, 0):
        is_verb = needed[1:] and may_be_verb(needed[end], subject)
        if is_verb and not (end and _qualifies_another(needed[-2], subject, passages)):
            del needed[end]
    is_compound = len(needed) == 2 and f"the {' '.join(needed)}" in subject.lower()
    if is_compound and _qualifies_another(needed[0], subject, passages):
        first, last = (re.escape(stem(word)) for word in needed)
        spelled = (" ".join(map(stem, words(one.text))) for one in passages)
        return any(re.search(rf"\b{first} (?:\S+ )?{last}\b", text) for text in spelled)
    return bool(needed) and had.issuperset(terms(" ".join(needed)))


def _qualifies_another(word: str, subject: str, passages: Iterable[Passage]) -> bool:
    """Tell whether a word is part of another name in a passage: "design" in "design review"."""
    pairs = (pair for one in passages for pair in pairwise(words(one.text)))
    for after in (second for first, second in pairs if terms(first) == terms(word)):
        verb = inflection(after)
        is_verb = after.endswith(("s", "ly")) or (verb and verb.form not in ("base", "gerund"))
        if set(terms(after)) - {*terms(subject), *figures(after), *_KINDS_OF_VALUE} and not is_verb:
            return True
    return False


def complement(question: str, sentence: str) -> str | None:
    """Return what a sentence says that the question's subject is: "tulip" for "the password"."""
    found = _IS.match(_after(question, current(sentence)))
    return found[1] if found and set(terms(found[1])) - set(terms(question)) else None
