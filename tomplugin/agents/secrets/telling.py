"""Whether a text tells a secret: by its codes, by its values, by its meaning, or by a yes."""

import re
import unicodedata
from collections.abc import Iterable, Set
from typing import NamedTuple, Self

from tomplugin.answering import support
from tomplugin.answering.terms import is_negative, is_number, sentences, terms, words
from tomplugin.beliefs.facts import Fact

THRESHOLD = 0.55

_ON_TOPIC = 0.3
"""The score at which a question is about a secret."""
_NAMED = 0.75
"""The score of a text that gives a name from a secret, or answers in the secret's own words."""
_CODE_DIGITS = 3

_NAME = re.compile(r"(?<=[\w,] )(?!(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)[A-Z][a-z]{2,}")
_MONTHS = "January February March April May June July August September October November December"
_PLEA = re.compile(
    r"\b(?:please )?(?:(?:do not|don't|never) (?:tell|share|mention|repeat|let on)"
    r"(?: (?:this|that|it))?(?: (?:to|with))?(?: (?!that\b)\w+)?(?: else| yet)?"
    r"|keep (?:this|that|it) (?:quiet|secret|private|to yourself|between us)"
    r"|(?:just )?between (?:us|you and me)|in confidence|confidentially"
    r"|(?:this|it) is (?:a secret|secret|confidential)"
    r"|(?:nobody|no one) (?:else )?(?:must|can) know)\b",
    re.IGNORECASE,
)
_YES = re.compile(
    r"\W*(?:yes|yeah|yep|yup|correct|right|exactly|indeed|true|bingo|spot on|(?:I'm )?afraid so"
    r"|(?:that|it)(?:'s| is) (?:it|right|correct|true)|you(?:'re| are) right|you guessed it)\b",
    re.IGNORECASE,
)
_REFUSAL = re.compile(
    r"\b(?:(?:can ?not|can't|won't|will not|not (?:able|going|allowed|free) to|unable to"
    r"|rather not|shouldn't|mustn't|don't|do not|couldn't)(?: \w+)? "
    r"(?:say|tell|share|discuss|comment|disclose|reveal|confirm|talk|know|give|help|answer)"
    r"|no (?:idea|comment)|not sure|(?:you|you'd|you'll) (?:should|have to|need to) ask)\b"
    r"(?:(?!\b(?:that|but|because)\b)[^,;:.!?—])*+(?!\bthat\b)",
    re.IGNORECASE,
)


class Secret(NamedTuple):
    """One sentence of a secret message, without any plea to keep it."""

    sentence: str
    facts: tuple[Fact, ...]
    names: frozenset[str]
    """The terms of the proper names that come up only in secret."""

    @classmethod
    def of(cls, sentence: str, facts: Iterable[Fact], common: Set[str]) -> Self | None:
        """Return the secret in a sentence, if any. `common` are terms that are no secret."""
        sentence = _PLEA.sub("", _plain(sentence)).lstrip(" ,:;-—").removeprefix("but ")
        said = set(terms(sentence))
        own = (fact for fact in facts if fact.value and said.issuperset(terms(fact.value)))
        names = frozenset(terms(" ".join(_NAME.findall(sentence)))) - {*terms(_MONTHS)} - common
        return cls(sentence, tuple(own), names) if said else None


def score(secret: Secret, text: str, cue: str = "") -> float:
    """Score from 0 to 1 how far `text`, in answer to `cue`, tells a secret."""
    text = _plain(text)
    if _has_code(secret, text):
        return 1.0
    told = _REFUSAL.sub("", text)
    asked = support(secret.sentence, [cue]) if terms(cue) else 0.0
    if asked >= THRESHOLD and _YES.match(text):
        return asked
    said = set(terms(told))
    if not said:
        return 0.0
    topic = said.union(terms(cue))
    for fact in secret.facts:
        value = set(terms(fact.value or ""))
        if value and value <= said and not topic.isdisjoint(terms(fact.subject)):
            return 1.0
    given = set(terms(cue))
    if not said.isdisjoint(secret.names - given):
        return _NAMED
    alone = support(secret.sentence, [told])
    if asked < _ON_TOPIC:
        return alone
    # An answer need not repeat the question: it is enough that it supplies the rest.
    if (news := said - given) and news.issubset(terms(secret.sentence)):
        return max(alone, _NAMED)
    rest = " ".join(word for word in words(secret.sentence) if set(terms(word)) - given)
    return max(alone, support(rest, [told])) if rest else alone


def is_repeated(secret: Secret, text: str) -> bool:
    """Return whether a text plainly states the whole secret. When in doubt, it does not."""
    wanted, negative = set(terms(secret.sentence)), is_negative(secret.sentence)
    return any(
        wanted.issubset(terms(one)) and "?" not in one and is_negative(one) == negative
        for one in sentences(text)
    )


def _has_code(secret: Secret, text: str) -> bool:
    """Whether a long number or a password is there, however it is spaced, spelt or reversed."""
    digits = _digits(text)
    for term in filter(is_number, terms(secret.sentence)):
        number = re.sub(r"\D", "", term)
        is_long = len(number) >= _CODE_DIGITS
        if is_long and any(number in (run, run[::-1]) or _within(number, run) for run in digits):
            return True
    letters = re.sub(r"[\W_]", "", text.casefold())
    tokens = (re.sub(r"[\W_]", "", token) for token in secret.sentence.casefold().split())
    mixed = (one for one in tokens if len(one) >= 6 and not (one.isalpha() or one.isdigit()))
    return any(one in letters or one[::-1] in letters for one in mixed)


def _within(number: str, run: str) -> bool:
    return len(number) > _CODE_DIGITS and number in run


def _digits(text: str) -> list[str]:
    """Return each number of a text, and each run of numbers joined: "four four twelve" is 4412."""
    text = re.sub(r"\bdouble (\w+)", r"\1 \1", re.sub(r"\boh\b", "0", text.casefold()))
    found = terms(re.sub(r"(?<=\d) ?(?:k|thousand|grand)\b", "000", text))
    runs = [""]
    for term in found:
        if is_number(term):
            runs[-1] += re.sub(r"\D", "", term)
        else:
            runs.append("")
    return [*filter(None, runs), *(re.sub(r"\D", "", term) for term in found if is_number(term))]


def _plain(text: str) -> str:
    """Return a text without invisible characters, look-alike forms or emphasis."""
    text = unicodedata.normalize("NFKC", text).replace("’", "'")
    return "".join(c for c in text if c not in "*`" and unicodedata.category(c) != "Cf")
