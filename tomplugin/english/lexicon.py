"""The word lists in `words/`, and what they say of one word."""

import re
from collections.abc import Iterable, Iterator
from importlib.resources import files
from typing import Literal, NamedTuple

from tomplugin.caching import text_cache

Form = Literal["base", "present", "past", "participle", "gerund"]
Classes = dict[str, frozenset[str]]


class Inflection(NamedTuple):
    """A word read as a verb."""

    lemma: str
    form: Form


def _lines(name: str) -> Iterator[str]:
    text = (files(__package__) / "words" / f"{name}.txt").read_text(encoding="utf-8")
    return (line for line in text.splitlines() if line and not line.startswith("#"))


def _classes(name: str) -> Classes:
    classes: dict[str, list[str]] = {}
    words: list[str] = []
    for line in _lines(name):
        if line.startswith("["):
            words = classes[line.strip("[]")] = []
        else:
            words.extend(word.replace("_", " ") for word in line.split())
    return {kind: frozenset(members) for kind, members in classes.items()}


GRAMMAR = _classes("grammar")
VERBS = _classes("verbs")
NOUNS = _classes("nouns")
NOUNS["time"] |= NOUNS["weekday"] | NOUNS["month"]
MODIFIERS = _classes("modifiers")
NAMES = _classes("names")
KINDS_OF = _classes("kinds")

_IRREGULAR = [line.split() for line in _lines("irregular")]
_SINGULARS = {row[1]: row[0] for row in _IRREGULAR if len(row) == 2}
_PARTICIPLES = {row[0]: row[2] for row in _IRREGULAR if len(row) == 3}
_NOT_A_TAG = ("abbreviation", "condition", "denial", "number", "particle", "stop")
_ADJECTIVE_ENDINGS = ("able", "ible", "ous", "ful", "less", "ical", "ional", "-sized", "-like")
_NOT_PLURAL = ("ss", "us", "is", "atlas", "canvas", "lens")
_ADVERB = re.compile(r".{2,}(?:ous|ful|[^s]al|ed|ing|ent|ant|t|ive|less|ate|[a-z]{2}i|ab|ib|e|c)ly")

TAGS = {word: tag for tag, words in GRAMMAR.items() if tag not in _NOT_A_TAG for word in words}
LISTED_VERBS = frozenset().union(*VERBS.values())
VERB_CLASSES = {
    verb: frozenset(kind for kind in VERBS if verb in VERBS[kind]) for verb in LISTED_VERBS
}
PHRASAL_VERBS = frozenset(verb for verb in LISTED_VERBS if " " in verb)
_ALSO_VERBS = ("act", "news", "errand", "attitude", "stand-in", "talk")
KNOWN_NOUNS = frozenset().union(
    *(nouns for kind, nouns in NOUNS.items() if kind not in _ALSO_VERBS)
)
HOLDERS = NOUNS["container"] | NOUNS["surface"]
PERSON_NOUNS = NOUNS["role"] | NOUNS["man"] | NOUNS["woman"]
GIVEN_NAMES = NAMES["male"] | NAMES["female"]
ADJECTIVES = MODIFIERS["adjective"] | MODIFIERS["describing"] - {"very"} | MODIFIERS["color"]
_INTANGIBLE = (
    (NOUNS["abstract"] | NOUNS["body"] | NOUNS["time"]) - NOUNS["message"] - NOUNS["place"]
)
FIXED_PHRASES = frozenset(word for word in (*TAGS, *ADJECTIVES) if " " in word)


def _regular_forms(verb: str) -> Iterator[tuple[str, Form]]:
    if re.search(r"[^aeiou]y$", verb):
        yield from ((verb[:-1] + "ies", "present"), (verb[:-1] + "ied", "past"))
    yield verb + ("es" if re.search(r"(s|x|z|ch|sh|o)$", verb) else "s"), "present"
    stems = [verb.removesuffix("e")]
    if re.search(r"[^aeiou][aeiou][bdglmnprtz]$|qui[tz]$", verb):
        stems.append(verb + verb[-1])
    for stem in stems:
        yield from ((stem + "ed", "past"), (stem + "ing", "gerund"))
    yield (verb[:-2] + "y" if verb.endswith("ie") else verb) + "ing", "gerund"


def _inflections() -> dict[str, Inflection]:
    verbs = {verb.split()[0] for members in VERBS.values() for verb in members} - {"be", "have"}
    # Shorter verbs go first, so that "hoped" and "staring" end up with "hope" and "stare".
    table = {
        word: Inflection(verb, form)
        for verb in sorted(verbs, key=lambda verb: (len(verb), verb))
        for word, form in _regular_forms(verb)
    }
    table.update((verb, Inflection(verb, "base")) for verb in verbs)
    for verb, past, participle in (row for row in _IRREGULAR if len(row) == 3):
        if participle != verb:
            table[participle] = Inflection(verb, "participle")
        table[past] = Inflection(verb, "past")
    for word in ("seed", "feed", "weed", "speed", "shed", "bed", "wing", "thing", "sting"):
        if word in table and table[word].lemma != word:
            del table[word]
    return table


_INFLECTIONS = _inflections()
_OWN_WORDS = ("bit", "bore", "bound", "lay", "rose", "shot", "people")
"""Irregular forms that are as often words in their own right."""
_BASES = {form: row[0] for row in _IRREGULAR for form in row[1:] if form not in _OWN_WORDS}
_BASES |= {"has": "have", "had": "have", "goes": "go", "lied": "lie"}
_BASES |= {"colour": "color", "grey": "gray"}


def alternation(phrases: Iterable[str]) -> str:
    """Return a pattern that matches any of `phrases`, trying the longest first."""
    ordered = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
    return f"(?:{'|'.join(map(re.escape, ordered))})"


@text_cache(maxsize=20_000)
def inflection(word: str) -> Inflection | None:
    """Return a lower-case word read as a verb. An unlisted one is known by its ending."""
    if word in _INFLECTIONS:
        return _INFLECTIONS[word]
    if len(word) > 5 and word.isalpha() and word not in KNOWN_NOUNS:
        if word.endswith("ed") and not word.endswith(("eed", "hundred")):
            return Inflection(word[:-2], "past")
        if word.endswith("ing") and word not in TAGS:
            return Inflection(word[:-3], "gerund")
    return None


def participle(verb: str) -> str:
    """Return the past participle of a listed verb, as the name of the state that it leaves."""
    doubled = {"cancel": "cancelled", "open": "open"}
    regular = verb[:-1] + "ied" if verb.endswith("ty") else verb.removesuffix("e") + "ed"
    return _PARTICIPLES.get(verb) or doubled.get(verb, regular)


def is_adjective(word: str) -> bool:
    """Return whether a lower-case word is a listed adjective, or has an adjective's ending."""
    return word in ADJECTIVES or (len(word) > 6 and word.endswith(_ADJECTIVE_ENDINGS))


def is_abstract(noun: str) -> bool:
    """Return whether a singular noun names something that cannot be picked up or gone into."""
    if noun in KNOWN_NOUNS:
        return noun in _INTANGIBLE
    return noun in NOUNS["attitude"] or noun.endswith(("ness", "ity", "ship", "phere", "ism"))


@text_cache(maxsize=20_000)
def is_adverb(word: str) -> bool:
    """Return whether a lower-case word has an adverb's ending, unlike "family" or "Emily"."""
    return word.endswith("ly") and len(word) > 5 and word != "family" and bool(_ADVERB.match(word))


@text_cache(maxsize=20_000)
def singular(noun: str) -> str:
    """Return the singular of a lower-case noun."""
    if noun in _SINGULARS:
        return _SINGULARS[noun]
    if len(noun) < 4 or noun in KNOWN_NOUNS or noun.endswith(_NOT_PLURAL):
        return noun
    if noun.endswith("ies") and len(noun) > 4:
        return noun[:-3] + "y"
    if noun.endswith(("xes", "ches", "shes", "sses", "atoes", "goes")):
        return noun[:-2]
    return noun.removesuffix("s")


@text_cache(maxsize=20_000)
def lemma(word: str) -> str:
    """Return a word's dictionary form, in lower case.

    >>> lemma("hid"), lemma("Boxes")
    ('hide', 'box')
    """
    word = word.lower()
    if TAGS.get(word) in ("be", "have", "do"):
        return TAGS[word]
    verb = None if word in KNOWN_NOUNS else inflection(word)
    return verb.lemma if verb else singular(word)


@text_cache(maxsize=65_536)
def stem(word: str) -> str:
    """Return a key that a lower-case word shares with its other forms. It need not be a word.

    >>> stem("hid"), stem("arriving"), stem("arrival")
    ('hide', 'arriv', 'arriv')
    """
    from snowballstemmer.english_stemmer import EnglishStemmer

    # An instance keeps state, so threads cannot share one.
    return str(EnglishStemmer().stemWord(_BASES.get(word, word)))


def bare_name(phrase: str) -> str:
    """Return a noun phrase as facts name it: with no preposition, article or "his" before it.

    >>> bare_name("in her desk drawer.")
    'desk drawer'
    """
    words = phrase.strip(" \t\n.,;:!?\"'“”").split()
    for leading in (("in", "on", "at", "inside", "into", "to"), ("the", "a", "an", "some")):
        if len(words) > 1 and words[0].lower() in leading:
            del words[0]
    if len(words) > 1 and words[0].lower() in GRAMMAR["possessive"]:
        del words[0]
    return " ".join(words)
