"""Whom a noun phrase means: names, roles, pronouns and shortened mentions."""

from collections.abc import Iterable

from tomplugin.beliefs.names import fold
from tomplugin.caching import text_cache
from tomplugin.english.lexicon import (
    GIVEN_NAMES,
    NAMES,
    NOUNS,
    PERSON_NOUNS,
    singular,
)
from tomplugin.limits import NAME_CHARACTERS
from tomplugin.reading.story.phrases import Noun

_RECENT = 12
_GENDERS = {
    **dict.fromkeys((*NAMES["male"], *NOUNS["man"], "he", "him", "his", "himself"), "male"),
    **dict.fromkeys((*NAMES["female"], *NOUNS["woman"], "she", "her", "herself"), "female"),
}
_ENDINGS = {"a": "female", "o": "male"}
_THEY = ("they", "them", "their", "themselves", "both", "each other", "neither", "all")
_EVERYONE = ("everyone", "everybody", "everyone else", "everybody else", "we", "us")
_KIN = ("parents", "grandparents")
"""Groups that are taken as one person, since their members are seldom named."""
_FULL_TITLES = {"dr": "doctor", "prof": "professor", "capt": "captain", "sgt": "sergeant"}


@text_cache(maxsize=4_096)
def words_of(name: str) -> frozenset[str]:
    """The words of a name, in a form in which two mentions can be compared."""
    words = name.lower().replace(",", "").replace(".", "").split()
    return frozenset(_FULL_TITLES.get(word) or singular(word) for word in words)


class People:
    """The people met so far, and which of them a mention means."""

    def __init__(self, known: Iterable[str], speaker: str | None = None) -> None:
        self.speaker = speaker
        self.names: dict[str, str] = {}
        self.recent: list[str] = []
        self.together: list[str] = []
        self.away: set[str] = set()
        self.crowd: list[str] = []
        """Those whom a group such as "the family" is taken to mean."""
        self.crowd_mentioned = False
        self.common: set[str] = set()
        """Words that have a capital only because they open a sentence."""
        self.roles: dict[str, str] = {}
        """Roles that the text puts beside a name: "the conductor, Agnes"."""
        self._genders: dict[str, str] = {}
        self._by_word: dict[str, list[str]] = {}
        self._resolved: dict[int, tuple[Noun, list[str]]] = {}
        for name in known:
            self._add(name)

    def __contains__(self, name: str) -> bool:
        return fold(name) in self.names

    def of(self, noun: Noun | None, besides: Iterable[str] = ()) -> list[str]:
        """The people that a phrase means, if any. A pronoun does not mean those `besides`."""
        if noun is None:
            return []
        if id(noun) not in self._resolved:
            taken = list(besides)
            found = [name for part in noun.each() for name in self._one(part, taken)]
            found = list(dict.fromkeys(found))
            self._resolved[id(noun)] = noun, found  # holding the phrase keeps its id its own
            if len(found) > 1:
                self.together = found
            self.mention(found, leading=not taken)
        return self._resolved[id(noun)][1]

    def known(self, noun: Noun | None, besides: Iterable[str] = ()) -> list[str]:
        """Like `of`, but "a kind person" or "Paris" does not become someone new."""
        if noun is None or noun.determiner in ("a", "an"):
            return []
        stranger = noun.proper and noun.name not in self and noun.word not in _GENDERS
        return [] if stranger and not self._fuller(noun.proper) else self.of(noun, besides)

    def meet(self, nouns: Iterable[Noun]) -> None:
        """Note those who are named in passing, so that a pronoun can mean them."""
        for noun in nouns:
            if noun.owner and noun.owner.proper and not self.recent:
                self.of(noun.owner)
            familiar = noun.word in GIVEN_NAMES or (bool(noun.proper) and noun.name in self)
            familiar |= " " in noun.proper and noun.proper.split()[0].lower() in PERSON_NOUNS
            if familiar and noun.proper and not noun.determiner:
                named = self._named(noun)
                self.recent = [*self.recent, *(n for n in named if n not in self.recent)][:_RECENT]

    def enrol(self, noun: Noun) -> None:
        """Take a phrase to name a person by their trade."""
        if len(noun.name) < NAME_CHARACTERS // 2:
            self._resolved[id(noun)] = noun, [self._role(noun, [])]

    def equate(self, noun: Noun, name: str) -> None:
        """Take "an artist" in "Ana is an artist who…" to be her, and nobody new."""
        self._resolved.setdefault(id(noun), (noun, [name]))
        self.describe(name, noun.head)

    def add_role(self, noun: Noun) -> None:
        """Take an unlisted noun to name a person from now on."""
        if len(noun.name) < NAME_CHARACTERS // 2:
            self._role(noun, [])

    def prefer_others(self, pronoun: Noun, absent: set[str]) -> None:
        """Take a pronoun to mean someone who is not absent, if it can."""
        if (
            absent
            and pronoun.word in _GENDERS
            and id(pronoun) not in self._resolved
            and (found := self._by_gender(_GENDERS[pronoun.word], sorted(absent)))
        ):
            self._resolved[id(pronoun)] = pronoun, found

    def describe(self, name: str, role: str) -> None:
        """Note that someone is "a nurse", so that "the nurse" can mean them."""
        self._by_word.setdefault(role, []).append(name)

    def mention(self, people: list[str], leading: bool = True) -> None:
        """Bring people to mind. A subject comes before an object."""
        rest = [name for name in self.recent if name not in people]
        keep = 0 if leading else 1
        self.recent = [*rest[:keep], *people, *rest[keep:]][:_RECENT]

    def owner(self, noun: Noun) -> str | None:
        """Whose a thing is said to be."""
        if noun.owner:
            return self.names.get(fold(noun.owner.name), noun.owner.name)
        if noun.determiner in ("his", "her"):
            return next(iter(self._by_gender(_GENDERS[noun.determiner], [])), None)
        return self.speaker if noun.determiner == "my" else None

    def _one(self, noun: Noun, besides: list[str]) -> list[str]:
        if noun.of and (noun.pronoun or noun.head in NOUNS["portion"] | {"group"}):
            noun = noun.of
        word = noun.word
        if noun.pronoun:
            if word in ("i", "me"):
                return [self.speaker or self._add("I")]
            if word in _GENDERS:
                return self._by_gender(_GENDERS[word], [] if word.endswith("self") else besides)
            if word in _THEY:
                group = [name for name in self.together or self.recent[:2] if name not in besides]
                several = len(group) > 1 or any(name.split()[-1] in _KIN for name in group)
                return group if several or besides else self.recent[:2]
            return self._group(besides) if word in _EVERYONE else []
        if name := self.names.get(fold(noun.name)):
            return [name]
        if noun.proper and noun.head not in NOUNS["time"] and len(noun.name) <= NAME_CHARACTERS:
            return self._named(noun)
        if word in _KIN and noun.determiner in ("his", "her", "their") and not self.speaker:
            self.together = [self._add(f"the {word}")]
            self._genders[self.together[0]] = "several"
            return self.together
        if noun.head in NOUNS["group"] and (noun.head != word or noun.head not in PERSON_NOUNS):
            definite = noun.determiner not in ("", "a", "an", "some", "many", "several", "few")
            return self._group(besides) if definite else []
        if (
            noun.head == word
            and (word in PERSON_NOUNS or f"the {word}" in self)
            and len(noun.name) < NAME_CHARACTERS // 2
        ):
            return [self._role(noun, besides)]
        return []

    def _group(self, besides: list[str]) -> list[str]:
        self.crowd_mentioned = True
        return [self._add(name) for name in self.crowd if name not in besides]

    def _named(self, noun: Noun) -> list[str]:
        if noun.proper in self.common and noun.proper not in self:
            return []
        words = noun.proper.split()
        epithet = words[0].lower() in ("little", "young", "poor", "only", "today", "tonight")
        if len(words) > 1 and (epithet or (words[0] == "Old" and len(words) > 2)):
            del words[0]
        name = " ".join(words)
        if (
            name not in self
            and noun.determiner not in ("", "both", "neither")
            and noun.name == noun.proper
            and noun.head not in PERSON_NOUNS
            and words[0].lower() not in PERSON_NOUNS
        ):
            return []
        name = self.names.get(fold(name)) or self._fuller(name) or self._add(name)
        for role in noun.name.removesuffix(noun.proper).split()[-1:]:
            self.describe(name, role)
            if role in _GENDERS:
                self._genders[name] = _GENDERS[role]
        return [name]

    def _fuller(self, name: str) -> str | None:
        """The one person whose name holds this one, or is this one without a title."""
        words = words_of(name)
        found = {
            other
            for word in words
            for other in self._by_word.get(word, ())[-_RECENT:]
            if words < words_of(other) or words - NOUNS["title"] == words_of(other)
        }
        return found.pop() if len(found) == 1 else None

    def _role(self, noun: Noun, besides: list[str]) -> str:
        if (named := self.roles.get(noun.word)) and noun.determiner not in ("a", "an", "another"):
            return self.names.get(fold(named)) or self._fuller(named) or self._add(named)
        holders = [
            name for name in self._by_word.get(noun.word, [])[-_RECENT:] if name not in besides
        ]
        if noun.determiner in ("his", "her") and len(holders) > 1:
            holders = [name for name in holders if name not in self.recent[:1]]
        if holders and noun.determiner not in ("a", "an", "another"):
            holder = holders[-1]
            if " " not in noun.name or words_of(noun.name) <= words_of(holder):
                return holder
        if noun.determiner == "the" and noun.word in ("man", "boy", "woman", "girl"):
            for name in self.recent:
                if self._genders.get(name) == _GENDERS[noun.word]:
                    return name
        if noun.owner:
            if noun.owner.proper and not noun.owner.determiner:
                self.recent += [name for name in self._named(noun.owner) if name not in self.recent]
            return self._add(f"{self.owner(noun)}'s {noun.name}")
        name = noun.name.removeprefix("new ")
        return self._add(f"the {name}" if noun.determiner else name)

    def _by_gender(self, gender: str, besides: list[str]) -> list[str]:
        others = [name for name in self.recent if name not in besides]
        fitting = [name for name in others if self._genders.get(name, gender) == gender]
        if not fitting:
            return [] if besides else others[:1]
        if len(fitting) > 1 and fitting[0] not in self._genders:
            contrary = _ENDINGS.get(fitting[0][-1], gender) != gender
            fitting = fitting[1:] if contrary and fitting[1] in self._genders else fitting
        paired = len(fitting) > 1 and set(fitting[:2]) <= set(self.together) - self.away
        if paired and fitting[0] not in self._genders and fitting[1] in self._genders:
            del fitting[0]
        self._genders[fitting[0]] = gender
        return fitting[:1]

    def _add(self, name: str) -> str:
        key = fold(name)
        if key not in self.names:
            self.names[key] = name
            for word in words_of(key):
                self._by_word.setdefault(word, []).append(name)
            first = key.split()[0].rstrip(".") if key else ""
            if gender := _GENDERS.get(first) or _GENDERS.get(key.rpartition(" ")[2]):
                self._genders[name] = gender
        return self.names[key]
