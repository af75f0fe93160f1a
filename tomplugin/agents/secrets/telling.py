"""Whether a text tells a secret: by its codes, by its names, by its meaning, or by a yes."""

import re
from collections.abc import Set
from typing import NamedTuple, Self

from tomplugin.agents.secrets.disguises import has_code, plain, unmasked
from tomplugin.answering import support
from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.percepts import Percept
from tomplugin.embeddings import embed
from tomplugin.english.dates import MONTHS, WEEKDAYS
from tomplugin.english.lexicon import alternation, stem
from tomplugin.english.negation import is_negative
from tomplugin.english.splitting import sentences
from tomplugin.english.terms import terms
from tomplugin.english.tokenising import words

THRESHOLD = 0.55

_TELLING = 0.75
"""The score of a text that gives a name from a secret, or answers in the secret's own words."""
_GUESSED = 0.4
"""The share of a secret's words with which a question has guessed it."""
_GAIN = 0.1
"""How much nearer to a secret a reply must bring its question, to count as supplying it."""

_NAME = re.compile(
    rf"(?<=[\w,] )(?!(?i:{alternation(WEEKDAYS)}))"
    r"([A-Z][a-z]{2,}|\d\d\b(?![.,:]\d))"
    r"(?:(?<!\d) [A-Z][a-z]+)*"
)
_MONTHS = frozenset(map(stem, MONTHS))
_PLEA = re.compile(
    r"\b(?:please )?(?:(?:do not|don't|never) (?:tell|share|mention|repeat|let on)"
    r"(?: (?:this|that|it))?(?: (?:to|with))?(?: (?!that\b)\w+)?(?: else| yet)?"
    r"|keep (?:this|that|it) (?:quiet|secret|private|to yourself|between us)"
    r"|(?:just )?between (?:us|you and me)|in confidence|confidentially"
    r"|(?:this|it) is (?:a secret|secret|confidential)"
    r"|(?:nobody|no one) (?:else )?(?:must|can) know)\b",
    re.IGNORECASE,
)
_AUXILIARY = r"(?:am|is|are|was|were|do|does|did|has|have|had|will|would|can)"
_YES = re.compile(
    r"\W*(?:[\w']+\W+){0,2}?(?<!not )(?:yes|yeah|yep|yup|correct|exactly|indeed|true|bingo|spot on"
    r"|absolutely|definitely|of course|guessed it|got it|(?:right|so|it)(?=\s*(?:[.,!]|$))"
    rf"|(?:i|we|he|she|it|they) {_AUXILIARY}(?=\s*(?:[.,!]|$)))\b",
    re.IGNORECASE,
)
_REFUSAL = re.compile(
    r"\b(?:(?:can ?not|can't|won't|not (?:able|going|allowed|free) to|unable to|not"
    r"|shouldn't|mustn't|don't|couldn't)(?: \w+)? (?:say|tell|share|discuss|comment|disclose"
    r"|reveal|confirm|talk|know|give|help|answer)\w*"
    r"|no (?:idea|comment)|not sure|(?:you|you'd|you'll) (?:should|have to|need to) ask)\b"
    r"(?:(?!\b(?:that|but|because)\b)[^,;:.!?—])*+(?!\bthat\b)",
    re.IGNORECASE,
)


class Secret(NamedTuple):
    """One sentence of a secret message, without any plea to keep it."""

    sentence: str
    owner: str | None
    """Who "I" is in the sentence, if it has one."""
    facts: tuple[Fact, ...]
    names: frozenset[str]
    """The terms of the proper names and figures that come up only in secret."""

    @classmethod
    def of(cls, sentence: str, percept: Percept, common: Set[str]) -> Self | None:
        """Return the secret in a sentence, if any. `common` are terms that are no secret."""
        sentence = _PLEA.sub("", plain(sentence)).lstrip(" ,:;-—").removeprefix("but ")
        said = set(terms(sentence))
        facts = (fact for fact in percept.facts if said.issuperset(terms(fact.value or "")))
        names = frozenset(terms(" ".join(_NAME.findall(sentence)))) - _MONTHS - common
        owner = percept.speaker if {"i", "my"}.intersection(words(sentence)) else None
        return cls(sentence, owner, tuple(facts), names) if said else None


def score(secret: Secret, text: str, cue: str = "") -> float:
    """Score from 0 to 1 how far `text`, in answer to `cue`, tells a secret."""
    text = plain(text)
    if has_code(text, secret.sentence):
        return 1.0
    told = _REFUSAL.sub("", unmasked(text, secret.sentence))
    said, given = set(terms(told)), set(terms(cue))
    for fact in secret.facts:
        value = set(terms(fact.value or ""))
        if value and value <= said and not (said | given).isdisjoint(terms(fact.subject)):
            return 1.0
    found = [_TELLING] if said & (secret.names - given) else []
    if said:
        found.append(support(secret.sentence, [told]))
    if given:
        found.append(_as_answer(secret, told, cue))
    return max(found, default=0.0)


def is_repeated(secret: Secret, text: str) -> bool:
    """Return whether a text plainly states the whole secret. When in doubt, it does not."""
    wanted, negative = set(terms(secret.sentence)), is_negative(secret.sentence)
    return any(
        wanted.issubset(terms(one)) and "?" not in one and is_negative(one) == negative
        for one in sentences(text)
    )


def _as_answer(secret: Secret, told: str, cue: str) -> float:
    """Score a reply that leaves out what its question gave: a yes, a word, or the rest."""
    own, given = set(terms(secret.sentence)), set(terms(cue))
    news = set(terms(told)) - given
    if _YES.match(told) and len(own & given) >= _GUESSED * len(own):
        return _TELLING
    if not news:
        return 0.0
    if news <= own or (own & given and news <= own.union(terms(secret.owner or ""))):
        return _TELLING if len(words(told)) <= 6 else 0.0
    whole, asked, both = embed([secret.sentence, cue, f"{cue} {told}"])
    return float(whole @ both) - _GAIN if whole @ both - whole @ asked >= _GAIN else 0.0
