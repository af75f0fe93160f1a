"""The chunks of a sentence, and the class that a token is first given."""

from collections.abc import Container
from dataclasses import dataclass, field

from tomplugin.english.lexicon import (
    ADJECTIVES,
    GIVEN_NAMES,
    KNOWN_NOUNS,
    NOUNS,
    PERSON_NOUNS,
    TAGS,
    inflection,
    is_adverb,
    singular,
)
from tomplugin.english.tokenising import Token

_UNCOUNTED = (
    "event",
    "weather",
    "time",
    "abstract",
    "setting",
    "price",
    "place",
    "group",
    "portion",
)


@dataclass(slots=True)
class Noun:
    """A noun phrase. `word` is its head in lower case, and `name` its words after the article."""

    word: str
    name: str
    start: int
    end: int
    determiner: str = ""
    proper: str = ""
    pronoun: bool = False
    owner: "Noun | None" = None
    of: "Noun | None" = None
    others: "list[Noun]" = field(default_factory=list)
    head: str = field(init=False)
    """The head in the singular. Of `blue_box`, it is "box"."""

    def __post_init__(self) -> None:
        self.head = singular(self.word.rpartition("_")[2])

    def each(self) -> "list[Noun]":
        """The members of a list such as "Ana, Ben and Cleo"."""
        return [self, *self.others]


@dataclass(slots=True)
class Verb:
    """A verb with its auxiliaries. `word` is the lemma, and `text` the main verb as written."""

    word: str
    text: str
    form: str
    start: int
    end: int
    finite: bool = True
    negated: bool = False
    modal: str = ""
    perfect: bool = False
    passive: bool = False
    adverbs: tuple[str, ...] = ()


@dataclass(slots=True)
class Word:
    """Any other token. `kind` is a class of grammar.txt, or comma, stop, adjective or quote."""

    word: str
    kind: str
    start: int
    end: int


Chunk = Noun | Verb | Word


def first_tag(tokens: list[Token], index: int, names: Container[str]) -> str:
    """Return a token's class: one of grammar.txt, "name", a kind of mark, or "" for any other."""
    token = tokens[index]
    word, first = token.word, token.text[:1]
    if token.quoted:
        return "quote"
    if not first.isalnum() and first in ",()[]—–-;:?":
        return "stop" if first in ";:?" else "comma"
    if word in ("'s", "'"):
        return "clitic"
    if word == "am" and index and tokens[index - 1].word[:1].isdigit():
        return ""
    tag = TAGS.get(word) or ("adverb" if is_adverb(word) else "")
    if tag and word in names and tag in ("modal", "adverb") and first.isupper():
        return "name"
    if not tag and word in names and (first.isupper() or not inflection(word)):
        return "name" if first.isupper() or word not in KNOWN_NOUNS else ""
    if not first.isalpha() or first.islower() or word in ("i", "that"):
        return tag or ("that" if word == "that" else "")
    if index and tokens[index - 1].word not in (":", "(", "["):
        return tag if tag and (token.text.isupper() or tag not in ("modal", "adverb")) else "name"
    following = tokens[index + 1].word if index + 1 < len(tokens) else ""
    verb = inflection(following)
    acts = TAGS.get(following) in ("be", "have") or bool(verb and verb.form in ("past", "present"))
    if tag:
        return "name" if tag == "modal" and (acts or following == "and") else tag
    if word in GIVEN_NAMES or word in PERSON_NOUNS:
        return "name"
    if acts and word in KNOWN_NOUNS and not any(word in NOUNS[kind] for kind in _UNCOUNTED):
        return "name"
    if singular(word) in KNOWN_NOUNS or word in ADJECTIVES or word in NOUNS["weather"]:
        return ""
    own = inflection(word)
    if following == "of":
        return ""
    if word != singular(word) and following in ("are", "were", "have", "cost"):
        return ""
    return "name" if not own or (own.form == "base" and (acts or following in ("and", ","))) else ""
