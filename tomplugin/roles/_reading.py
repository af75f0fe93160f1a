"""Reads what a remark claims about roles: by the trained reader, and by the deck's own words.

The reader knows chat in general. The deck adds what it cannot know: which words are roles in this
game, and which are players. A remark is read by itself, so a reading is safe for any audience.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.names import fold
from tomplugin.caching import text_cache
from tomplugin.english.negation import is_negative
from tomplugin.english.splitting import sentences
from tomplugin.recording import Recorder
from tomplugin.roles._deals import Deals
from tomplugin.roles._deck import EVIL, GOOD
from tomplugin.roles._facts import ROLE, roles_in

_BY_WORDS = 0.8
"""The confidence of a claim that only the deck's words show."""

_BY_HINT = 0.4
"""And of one that they only suggest."""

_FIRST_PERSON = re.compile(r"\b(?:i|im|me|my|mine|myself|yours truly)\b", re.I)
_ABOUT_ANOTHER = re.compile(
    r"\b(?:think|guess|bet|hope|want|need|know|found|find\w*|protect\w*|help\w*|trust\w*"
    r"|agree|like|suspect|should|would|could|who|he|she|you|someone)\b",
    re.I,
)
_NUMBERED = re.compile(r"(?:player|p)[\s_-]?(\d+)", re.I)
_SUPPOSING = re.compile(
    r"\b(?:if|unless|suppos\w+|imagine|whether|maybe|wish|doubt|pretend\w*|claim\w*|says|said"
    r"|thinks|thought|calls|called)\b",
    re.I,
)
_DENYING = re.compile(
    r"(?:(?:n[’']t|not) (?:think|believe|true)|\bno (?:way|chance))\b[^,]*$", re.I
)
_OF_A_THING = re.compile(
    r"\b(?:good|bad) at\b|\ban? (?:\w+ )?(?:good|bad|evil) "
    r"(?!(?:guy|one|player|person|role|card|character|servant|minion)\b)\w+$",
    re.I,
)
"""Ends in a side's word that describes something else: "a bad team", "good at"."""
_OF_ANOTHER = re.compile(
    r"[’']s (?!(?:\w+ )?(?:card|role|identity)\b)(?:\w+ )+(?:is|was|are|were|looks?|seems?)\b"
    r"|(?:[’']s|\b(?:is|was)) (?:\w+ly )?(?!(?:be|play|hold|act|look|seem|freak)ing)\w+ing "
    r"(?:the )?\w+$",
    re.I,
)
"""Ties a player's thing or target to a role: "Ana's team is evil", "Ana is hunting Merlin"."""
_CLAUSE = re.compile(r"[;.!—]|\b(?:but|so|because|while)\b", re.I)
_ARE = {"are": "is", "were": "was", "seem": "seems", "look": "looks", "have": "has"}
_FILL = r"(?:\s+(?!(?:and|or|with|for|to|on|in|of|than|that|about)\b)[\w’']+)"
_HOLDING = "am|being|have|got|drew|pulled|hold|holding|play|playing|given|dealt|assigned|to be"
_SELF = (
    rf"\b(?:i[’']?m|i(?:[’']ve)?{_FILL}{{0,2}}?(?: up to)? (?:{_HOLDING})|(?:speaking |^\W*)as"
    rf"|my (?:\w+ )?(?:card|role|identity) (?:is|was|says|reads)|this is)"
    r"(?:\s+(?:the|a|an|your|our|not|real|true|actual|one|only|\w+ly|in fact|indeed))*\s+"
)


@text_cache(maxsize=16_384)
def role_facts(deals: Deals, speaker: str, text: str) -> tuple[Fact, ...]:
    """Return what a remark claims about the players' roles and sides."""
    return _vocabulary(deals).read(speaker, text)


@text_cache(maxsize=16)
def _vocabulary(deals: Deals) -> "_Vocabulary":
    return _Vocabulary(deals)


class _Vocabulary:
    """The players and the roles of one table, as patterns."""

    def __init__(self, deals: Deals) -> None:
        self._deck, self._players = deals.deck, deals.players
        self._names = {fold(name): name for name in deals.players}
        name = f"(?:{_any_of(deals.players)})"
        joined = r"(?:\s*,\s*(?:and\s+|n?or\s+)?|\s+(?:and|n|n?or)\s+|\s*[&/+]\s*)"
        self._name = re.compile(rf"(?<![\w-]){name}(?![\w-])", re.I)
        self._people = re.compile(
            rf"(?<![\w-])(?P<how>(?:either|neither|both|one of|between)\s+)?"
            rf"(?P<people>{name}(?:{joined}{name})*)(?![\w-])(?:\s+(?P<verb>{'|'.join(_ARE)})\b)?",
            re.I,
        )
        plurals = (re.sub(r"f$", "ves", re.sub(r"y$", "ies", word)) for word in self._deck.words)
        self._role = rf"(?:{_any_of((*self._deck.words, *plurals))})s?\b(?![’']s\b)"

    def read(self, speaker: str, text: str) -> tuple[Fact, ...]:
        text = self._with_full_names(text)
        # The reader takes one subject at a time, so a list is read as its first name.
        lists: dict[str, tuple[str, ...]] = {}
        single = self._people.sub(lambda found: self._first(found, lists), text)
        facts: dict[str, Fact] = {}
        for fact in (*self._by_words(speaker, single), *self._by_reader(speaker, single)):
            roles = set(roles_in(fact.value or "", self._deck))
            if not roles:
                continue
            names = lists.get(fact.subject, (fact.subject,))
            if len(roles) == 1 and len(names) > max(self._deck.cards[min(roles)], 1):
                # "Ana and Ben are minions" speaks loosely of their side.
                fact = fact._replace(value=self._deck.side(*roles))
            for name in names:
                if name not in facts or self._replaces(fact, facts[name]):
                    facts[name] = fact._replace(subject=name)
        return tuple(facts.values())

    def _replaces(self, new: Fact, old: Fact) -> bool:
        """Return whether a reading is narrower than another of the same player, or else surer."""
        now, before = (set(roles_in(fact.value or "", self._deck)) for fact in (new, old))
        return now < before or (not now > before and new.confidence > old.confidence)

    def _with_full_names(self, text: str) -> str:
        """Return a text in which "p2" and "player 2" are spelt as the table spells them."""
        found = (_NUMBERED.fullmatch(name) for name in self._players)
        numbered = {each[1]: each[0] for each in found if each}
        pattern = rf"\b{_NUMBERED.pattern}\b"
        return re.sub(pattern, lambda each: numbered.get(each[1], each[0]), text, flags=re.I)

    def _first(self, found: re.Match[str], lists: dict[str, tuple[str, ...]]) -> str:
        """Return a list of players as its first, and note in `lists` whom that stands for."""
        names = [self._spelled(name) for name in self._name.findall(found["people"])]
        if len(names) < 2 or not re.search(r"\b(?:and|n|n?or)\b|[&/+]", found["people"], re.I):
            return found[0]
        how = (found["how"] or "").strip().lower()
        denied = how == "neither" or is_negative(_CLAUSE.split(found.string[: found.start()])[-1])
        either = how in ("one of", "between") or re.search(r"\bor\b|/", found["people"], re.I)
        lists[names[0]] = () if either and not denied else tuple(names)
        verb = f" {_ARE[found['verb'].lower()]}" if found["verb"] else ""
        return f"{'it is not true that ' * (how == 'neither')}{names[0]}{verb}"

    def _by_reader(self, speaker: str, text: str) -> Iterator[Fact]:
        for fact in self._recorder.reader.claims(speaker, text, self._recorder.view(speaker)):
            if fact.is_claim and fact.attribute == ROLE and fold(fact.subject) in self._names:
                subject = self._spelled(fact.subject)
                yield Fact(subject, ROLE, fact.value, confidence=round(fact.confidence, 2))

    def _by_words(self, speaker: str, text: str) -> Iterator[Fact]:
        """Yield a claim wherever a clause plainly ties a player to one of the deck's words."""
        name, role = self._name.pattern, self._role
        shapes = (
            rf"{_SELF}(?P<role>{role})",
            rf"(?:^|[,:])\W*(?:(?:ok|okay|yes|fine|hi|your|the|real)\W+)*(?P<role>{role})"
            r"(?: (?:here|speaking|is (?:me|my (?:role|card)))\b|(?:[’']s|, that[’']s) me\b)",
            rf"(?P<name>{name})(?:[’']s|\s*[=:]|\s+(?:(?:is|was|seems|looks)(?:n[’']t)?"
            rf"|(?:must|has to) be|as|serves|works for)){_FILL}{{0,4}}?\s+(?P<role>{role})",
            rf"(?<!\w)(?P<role>{role}){_FILL}{{0,3}}?"
            rf"(?:\s+(?:is|are|were)\s+|\s*:\s*)(?P<name>{name})",
        )
        told = (sentence for sentence in sentences(text) if "?" not in sentence)
        for clause in (clause for sentence in told for clause in _CLAUSE.split(sentence)):
            for found in (each for shape in shapes for each in re.finditer(shape, clause, re.I)):
                before = re.split(r":|, and ", clause[: found.start()])[-1]
                phrase = found[0] + "".join(re.findall(r"^ \w+", clause[found.end() :]))
                is_stray = _OF_A_THING.search(phrase) or _OF_ANOTHER.search(found[0])
                if is_stray or _SUPPOSING.search(before):
                    continue
                denied = is_negative(found[0]) != bool(_DENYING.search(before))
                subject = self._spelled(found.groupdict().get("name") or speaker)
                yield Fact(subject, ROLE, self._value(found["role"], denied), confidence=_BY_WORDS)
            yield from self._hints(speaker, clause)

    def _hints(self, speaker: str, clause: str) -> Iterator[Fact]:
        """Yield a weak claim where a clause holds a special good role, "I", and nobody else."""
        if not _FIRST_PERSON.search(clause) or self._name.search(clause) or is_negative(clause):
            return
        if _SUPPOSING.search(clause) or _ABOUT_ANOTHER.search(clause):
            return
        for word in re.findall(rf"(?<!\w){self._role}", clause, re.I):
            roles = roles_in(word, self._deck)
            if len(roles) == 1 and self._deck.side(*roles) == GOOD:
                yield Fact(speaker, ROLE, word, confidence=_BY_HINT)

    def _value(self, word: str, denied: bool) -> str:
        roles = roles_in(word, self._deck)
        if roles in (self._deck.named(GOOD), self._deck.named(EVIL)):
            return GOOD if (roles == self._deck.named(GOOD)) != denied else EVIL
        return f"not {word}" if denied else word

    def _spelled(self, name: str) -> str:
        return self._names.get(fold(name), name)

    @cached_property
    def _recorder(self) -> Recorder:
        return Recorder(participants=self._players)


def _any_of(words: tuple[str, ...]) -> str:
    return "|".join(map(re.escape, sorted(set(words), key=len, reverse=True)))
