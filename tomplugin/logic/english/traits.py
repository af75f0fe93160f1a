"""Reduces the many wordings of a property to one: "wears a red hat" is "'s hat is red"."""

import re
from dataclasses import dataclass, field
from typing import Literal

from tomplugin.english.lexicon import singular, stem
from tomplugin.logic.english import words
from tomplugin.logic.errors import PuzzleError

Seen = Literal["outward", "inward", "drawn", "unknown"]

_AUXILIARY = re.compile(
    r"(?:(?P<be>is|are|am|was|were|feels?)|(?P<can>can)|does|do|did"
    r"|(?:has|have|had)(?= not | got | (?:[a-z]{3,}e[dn]|won|lost|paid)(?:$| an? | the )))"
    r"(?: (?:now|still|also|both|all))?(?P<no> not)? (?P<rest>.+)"
)
_POSSESSIVE = r"(?:his|her|their|my|the)(?: own)?"
_ON_THE_BODY = re.compile(rf"(?:an? |some )?(?P<value>.+) [oi]n {_POSSESSIVE} (?P<thing>\S+)")
_QUALIFIED = re.compile(r"(?:an? |the )?(?!an? |the )(?P<value>\S+) (?P<thing>\S+(?: \S+)?)")
_WORD = re.compile(r"[\w'-]+")


@dataclass(frozen=True, slots=True)
class Trait:
    """A yes-or-no property: the `value` of a person, or of a `thing` of theirs."""

    thing: str
    value: str
    seen: Seen = field(default="unknown", compare=False)
    wording: str = field(default="", compare=False)
    """What follows the owner's name: "'s hat is red", " is thirsty"."""


def thing_key(noun: str) -> str:
    """The key of a noun phrase, singular or plural."""
    *first, last = noun.lower().split()
    return " ".join([*first, singular(last)])


_HAVING = frozenset(map(stem, words.HAVING))
_DRAWING = frozenset(map(stem, words.DRAWING))
_ACHING = frozenset(map(stem, words.ACHING))
_OUTWARD_THINGS = frozenset(map(thing_key, words.OUTWARD_THINGS))


def read_trait(phrase: str, thing: str = "") -> tuple[Trait, bool]:
    """The trait that a verb phrase ascribes to a person or their `thing`, and whether it holds."""
    text, holds, copula = phrase.lower(), True, False
    if found := _AUXILIARY.fullmatch(text):
        text, holds, copula = found["rest"], not found["no"], bool(found["be"])
    verb, _, rest = text.partition(" ")
    if verb in ("feel", "feeling") and rest:
        text, copula, (verb, _, rest) = rest, True, rest.partition(" ")
    if rest.startswith("no "):
        rest, holds = rest.removeprefix("no "), not holds
        text = f"{verb} {rest}"
    for word in f"{thing} {text}".lower().split():
        if word in words.STRUCTURAL or not _WORD.fullmatch(word):
            raise PuzzleError(f"{word[:40]!r} is not understood here")
    if found and found["can"]:
        return _trait(thing, f"can {text}", "unknown", f"can {text}"), holds
    if not thing and rest and (owned := _possession(verb, rest)):
        return owned, holds
    if copula and not verb.endswith("ing"):
        return described(thing, text), holds
    value = re.sub(rf"\b{_POSSESSIVE} |\ban? ", "", f"{stem(verb)} {rest}").strip()
    said = f"is {text}" if copula else text if found else phrase if holds else text
    said = f"does {said}" if found and not copula and not holds else said
    seen: Seen = "inward" if stem(verb) in _ACHING else "unknown"
    carried = stem(verb) in _HAVING and rest and seen_by_default(rest) == "outward"
    if not thing and (carried or stem(verb) == "wear" or verb in words.OUTWARD_STATES):
        seen = "outward"
    return _trait(thing, value, seen, said), holds


def _trait(thing: str, value: str, seen: Seen, said: str) -> Trait:
    if thing:
        return Trait(thing_key(thing), value, seen, f"'s {thing} {said}")
    return Trait("", value, seen, f" {said}")


def described(thing: str, value: str) -> Trait:
    """The trait of being `value`, or of having a `thing` that is."""
    key = re.sub(r"^(?:an?|the) ", "", value.lower())
    if thing:
        kind = "inward" if key in words.INWARD_STATES - {"hot", "cold"} else seen_by_default(thing)
        return _trait(thing, key, kind, f"is {value}")
    parts = set(key.split())
    seen: Seen = "inward" if parts & words.INWARD_STATES else "unknown"
    if parts & (words.OUTWARD_STATES | words.OUTWARD_THINGS) or key.startswith("covered "):
        seen = "outward"
    return _trait("", key, seen, f"is {value}")


def seen_by_default(thing: str) -> Seen:
    """Who can tell how someone's `thing` is, when the puzzle does not say."""
    noun = thing_key(thing).split()[-1]
    if noun in _OUTWARD_THINGS:
        return "outward"
    return "inward" if noun in words.INWARD_THINGS else "unknown"


def _possession(verb: str, rest: str) -> Trait | None:
    drawn = stem(verb) in _DRAWING or verb in words.DEALT
    if not drawn and stem(verb) not in _HAVING:
        return None
    if found := _ON_THE_BODY.fullmatch(rest):
        thing, mark = found["thing"], found["value"]
        states = (f"{mark}y", f"{mark}{mark[-1]}y", f"{mark}ed")
        state = next((state for state in states if state in words.OUTWARD_STATES), None)
        if state:
            return described(thing, state)
        if worn := _QUALIFIED.fullmatch(mark):
            thing, mark = worn["thing"], worn["value"]
        return Trait(thing_key(thing), mark, seen_by_default(found["thing"]), f" has {rest}")
    if drawn and (found := re.fullmatch(r"(?:an? )?(\S+)", rest)):
        return Trait("", found[1], "drawn", f" got {rest}")
    found = _QUALIFIED.fullmatch(rest)
    if not found or (" " in found["thing"] and not drawn):
        return None
    if found["thing"] == "one":
        raise PuzzleError("it is not clear what 'one' stands for")
    trait = described(found["thing"], found["value"])
    seen: Seen = "drawn" if drawn else "outward" if stem(verb) == "wear" else trait.seen
    return Trait(trait.thing, trait.value, seen, trait.wording)
