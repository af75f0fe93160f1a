"""Which thing or place a noun phrase means."""

from itertools import islice

from tomplugin.beliefs.names import fold
from tomplugin.english.lexicon import (
    GRAMMAR,
    HOLDERS,
    KINDS_OF,
    MODIFIERS,
    NOUNS,
    PERSON_NOUNS,
    is_abstract,
    is_adverb,
    singular,
)
from tomplugin.limits import NAME_CHARACTERS
from tomplugin.reading.story.cast import People, words_of
from tomplugin.reading.story.glossary import CONTRASTS, Glossary
from tomplugin.reading.story.phrases import Noun

_RECENT = 12
_IT = ("it", "them", "they", "this", "that", "one", "both", "these", "those")
_NOT_MOVED = PERSON_NOUNS.union(*(NOUNS[kind] for kind in ("opening", "body", "time", "surface")))
_TRANSPARENT = NOUNS["part"] | NOUNS["portion"]
_TELLING = {"old", "new", "big", "small", "little", "tiny", "huge", "last", "empty"}
_ORNAMENTS = (MODIFIERS["describing"] - _TELLING) | {"and"}


def core(noun: Noun) -> Noun:
    """Look through "the top of", "both of" and the like, to the noun that matters."""
    while noun.of and (noun.head in _TRANSPARENT or noun.pronoun or noun.of.pronoun):
        noun = noun.of
    return noun


def _is_plural(name: str) -> bool:
    head = name.partition(" of ")[0].rpartition(" ")[2].lower()
    return singular(head) != head


class Things:
    """The things and places met so far, and which of them a mention means."""

    def __init__(self, people: People) -> None:
        self.people = people
        self.glossary = Glossary([])
        self.literal = True
        """Names are taken as they stand, as those of a plain sentence are."""
        self.focus: str | None = None
        """What "it" is taken to mean."""
        self.container: str | None = None
        self.attributes: dict[str, str] = {}
        """What was last said of a thing, other than where it is."""
        self.led: str | None = None
        """What "took command" is taken to be about."""
        self.places: set[str] = set()
        self.locations: dict[str, str | None] = {}
        self._named: Noun | None = None
        self._names: dict[str, str] = {}
        self._owners: dict[str, str] = {}
        self._by_word: dict[str, dict[str, None]] = {}

    def of(self, noun: Noun | None, besides: str | None = None) -> str | None:
        """The name of the thing that a phrase means, or `None` if it is no thing."""
        if noun is None:
            return None
        noun = core(noun)
        if noun.pronoun:
            if noun.word == "it" and self._holds_many():
                return self.container
            if noun.word in ("it", "them") and self.focus is None and self._named:
                self.focus, self._named = self.of(self._named), None
            return self.focus if noun.word in _IT else None
        generic = noun.head in NOUNS["stand-in"] and noun.determiner in (
            "the",
            "this",
            "its",
            "those",
        )
        if generic and self.focus and noun.head not in self._by_word:
            return self.focus
        if (
            noun.of
            and (inside := self._names.get(fold(noun.of.name)))
            and noun.head in words_of(self.locations.get(inside) or "")
        ):
            return inside
        name = self.name(noun)
        if name is None or name in self.people:
            return None
        owner = self.people.owner(noun)
        known = self._names.get(fold(name))
        if known is None and noun.determiner not in ("a", "an", "another"):
            known = self._fuller(name, noun, besides)
        if known and owner and self._owners.get(known, owner) != owner:
            name = f"{owner}'s {noun.name}"
            known = self._names.get(fold(name))
        known = self.add(known or name)
        if owner:
            self._owners.setdefault(known, owner)
        return known

    def owner(self, thing: str) -> str | None:
        """The person whose a thing was said to be."""
        owner = self._owners.get(thing)
        return owner if owner and owner in self.people else None

    def notice(self, noun: Noun, handled: bool = False) -> None:
        """Let a passing mention of a thing be what a later "it" means."""
        noun = core(noun.of if noun.of and noun.word in GRAMMAR["number"] else noun)
        counted = noun.determiner or noun.head != noun.word
        if noun.pronoun or noun.proper or not counted or noun.head in PERSON_NOUNS:
            return
        if self.is_place(noun) or noun.head in NOUNS["opening"] or not (thing := self.of(noun)):
            return
        handled &= noun.head not in NOUNS["event"]
        if noun.head in HOLDERS and not noun.of:
            self.container = thing
            self.focus = thing if handled else self.focus
        elif handled or self._is_followed(thing) or not self._is_followed(self.focus):
            self.focus = thing

    def remember(self, noun: Noun) -> None:
        """Keep the first definite thing that is named, which "it" means for want of another."""
        definite = noun.determiner in ("the", "his", "her", "their") and not noun.proper
        if self._named is None and definite and noun.head not in _NOT_MOVED:
            self._named = noun if self.name(noun) and not self.is_place(noun) else None

    def name(self, noun: Noun) -> str | None:
        """A phrase's own words as a name."""
        compound = "_" in noun.word or (noun.head == "seat" and " " in noun.name)
        if noun.pronoun or (is_abstract(noun.head) and not compound):
            return None
        if not self.literal and (usual := self._usual(noun)):
            return usual
        words = noun.name.split()
        while len(words) > 1 and (words[0].rstrip(",") in _ORNAMENTS or is_adverb(words[0])):
            del words[0]
        if len(words) > 1 and words[-1].endswith("ed") and words[-2] in NOUNS["container"]:
            words = words if words[-1] in HOLDERS else words[:-1]  # "a case lined with velvet"
        if len(words) > 1 and words[-1] == "close":
            del words[-1]  # "in the box close by"
        name = " ".join(words)
        if noun.of and not noun.of.pronoun:
            article = "the " if noun.of.determiner == "the" else ""
            name = f"{name} of {article}{self.name(noun.of) or noun.of.name}"
        if noun.owner or (noun.determiner == "my" and self.people.speaker):
            name = f"{self.people.owner(noun)}'s {name}"
        return name if len(name) <= NAME_CHARACTERS else None

    def add(self, name: str) -> str:
        """Note a thing, and return its name as first written."""
        name = self._names.setdefault(fold(name), name)
        for word in words_of(name):
            mentions = self._by_word.setdefault(word, {})
            mentions.pop(name, None)
            mentions[name] = None
        return name

    def is_place(self, noun: Noun) -> bool:
        """Whether a phrase names somewhere that people can be."""
        noun = core(noun)
        if noun.pronoun:
            return False
        if fold(self.name(noun) or "") in self.places:
            return True
        head = noun.word if noun.word[0].isalpha() else noun.name.split()[0].lower()
        head = singular(head.rpartition("_")[2])
        return head in NOUNS["place"] and head not in NOUNS["surface"]

    def _usual(self, noun: Noun) -> str | None:
        """The glossary's name for a room or container, unless it is someone's or holds a thing."""
        holds = noun.of and not self.is_place(noun.of) and noun.head in NOUNS["container"]
        owned = noun.owner and (noun.owner.proper or noun.head not in NOUNS["container"])
        return None if holds or owned else self.glossary.usual(noun.name)

    def _holds_many(self) -> bool:
        """Whether the things in mind are several, so that "it" is what they were just put in."""
        if self.focus is None or self.container is None or " of " in self.focus:
            return False
        word = self.focus.rpartition(" ")[2]
        return singular(word) != word.lower() and self.locations.get(self.focus) == self.container

    def _is_followed(self, thing: str | None) -> bool:
        return thing in self.locations or thing in self.attributes

    def _fuller(self, name: str, noun: Noun, besides: str | None) -> str | None:
        words = words_of(name)
        plain = words_of(noun.name) - MODIFIERS["describing"]
        fixed = noun.of or noun.head in HOLDERS or noun.head in NOUNS["place"]
        adorned = not (self.literal or fixed) and words.isdisjoint(CONTRASTS)
        for other in islice(reversed(self._by_word.get(singular(noun.word), {})), _RECENT):
            parts = [singular(part.split()[-1].lower()) for part in other.split(" of ") if part]
            heads = parts if parts[0] in HOLDERS else parts[:1]
            theirs = words_of(other)
            trimmed = words <= theirs or (plain == theirs and (noun.owner or not noun.of))
            alike = trimmed or (adorned and theirs < words)
            one_of_many = noun.head == noun.word and noun.head in HOLDERS and _is_plural(other)
            if other != besides and singular(noun.word) in heads and alike and not one_of_many:
                return other
        if self.container and self.container != besides and name in ("box", "bag", "pot", "case"):
            return self.container if self.container.endswith(name) else None
        if self.focus and self.focus != besides and noun.determiner == "the" and " " not in name:
            last = singular(self.focus.rpartition(" ")[2].lower())
            if last in KINDS_OF.get(noun.head, ()) or last == f"{name}book":
                return self.focus
        shortened = self.focus and len(name) > 3 and self.focus.endswith(name)
        return (
            self.focus
            if shortened and self.focus != besides and "_" not in str(self.focus)
            else None
        )
