"""The sentences of a premise: who is there, who observes what, and what is then announced."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from tomplugin.logic.english.scene import PuzzleScene
from tomplugin.logic.english.sight import Sight
from tomplugin.logic.english.statements import Statements
from tomplugin.logic.english.subjects import (
    NUMBER,
    PEOPLE_NOUN,
    Context,
    none_of,
    number,
    read_subject,
)
from tomplugin.logic.english.traits import Seen, described, thing_key
from tomplugin.logic.errors import PuzzleError
from tomplugin.logic.formulas import Formula, Op, all_of, announce

_Match = re.Match[str]

_PLACE = r"(?:(?:in|into|at|around|on) (?:a|the|one) \w+(?: \w+)?|together|outside|a game)"
_GATHERED = rf"(?:are|sit|stand|play|meet|walk) (?:\w+ing |seated )?(?:{_PLACE}|{PEOPLE_NOUN})"
_MANNER = (
    r"(?: publicly| openly| aloud| truthfully| privately| in private| in public| then| now){0,3}"
)
_PRONOUN = r"(?:I|he|she|they|my|his|her|their)\b"
_LINK = rf"(?: (?:that|(?P<whether>whether(?: or not)?))|[:,]|(?= {_PRONOUN})) (?P<fact>.+)"
_SEES = r"(?:can |does |do )?(?:all |each |also )?(?P<no>not )?(?P<only>only )?"
_HIDDEN = re.compile(
    r"unrevealed|unseen|hidden|concealed|sealed|folded|face[ -]down|secret|without looking"
)
_HIDDEN_PART = re.compile(r", (?!not\b|never\b)\w+ (?:unrevealed|unseen|hidden|concealed)")
_OPENLY = re.compile(r"face[ -]up|openly|in (?:plain|full) (?:sight|view)|\brevealed")
_LOOKED_AT = re.compile(r"(?<!not )\blooks? at it")
_OPTIONS = re.compile(r"((?:[\w-]+, )*[\w-]+),? or ([\w-]+)")
_DEAL_FILLER = re.compile(
    r"\b(?:and|that|which|is|are|it|its|either|face|kept|keeps?|colou?r(?:ed)?|from|a|the|with|but"
    r"|result|outcome|value|side|contents|length|size|suit|bag|box|deck|urn|pile|jar"
    r"|at random|randomly|on (?:their|his|her) \w+)\b|\W"
)
_ABOUT_THE_HEARER = re.compile(
    r"^(?:s?he|his|her)\b|\b(?:they|their|them\w*|else|others?)\b", re.IGNORECASE
)
_EXCEPT = re.compile(r",? (?:but not|but|except(?: for)?|and not) ")


class Premise:
    """Takes in a premise, a sentence at a time."""

    def __init__(self, scene: PuzzleScene) -> None:
        self.scene = scene
        self.statements = Statements(scene)
        self.sight = Sight(scene)
        self.laws: list[Formula] = []
        self.steps: list[Callable[[Formula], Formula]] = []
        """Each wraps what holds after it: an announcement, or a fact that is merely the case."""

    def read(self, sentence: str) -> bool:
        """Take in `sentence`. False if it is a bare statement, which nobody is told."""
        for pattern, rule in _RULES:
            if found := pattern.fullmatch(sentence):
                rule(self, found)
                return True
        self.steps.append(self.statements.read(sentence, Context()).implies)
        return False

    def _count(self, found: _Match) -> None:
        count = number(found["n"])
        if self.scene.count not in (None, count):
            raise PuzzleError("the number of people was already given")
        self.scene.count = count
        if found["names"]:
            self._names(found)

    def _names(self, found: _Match) -> None:
        for name in re.split(r",? and |, ", found["names"]):
            if not re.fullmatch(r"[\w'-]+(?: [\w'-]+){0,3}", name):
                raise PuzzleError(f"{name[:40]!r} is not a name")
            if self.scene.person(name) not in self.scene.listed:
                self.scene.listed.append(self.scene.person(name))

    def _mirror(self, found: _Match) -> None:
        self._require_no_steps()
        self.sight.mirror = not found["no"]

    def _blind(self, found: _Match) -> None:
        self._require_no_steps()
        for viewer in self.statements.group(found["who"], Context()):
            for person in self.scene.everyone:
                self._look(viewer, person, "", False)

    def _deal(self, found: _Match) -> None:
        if found["names"]:
            named = self.statements.group(found["names"], Context())
            if self.scene.settled and set(named) != set(self.scene.everyone):
                raise PuzzleError("it leaves out some of the people")
        thing, details = thing_key(found["thing"]), f"{found['before']} {found['details']}".lower()
        kind: Seen | None = "unknown"
        if _OPENLY.search(details):
            kind = None
        elif _LOOKED_AT.search(details):
            kind = "inward"
        elif re.search(r"on (?:their|his|her) ", details) or "wear" in found["verb"]:
            kind = "drawn" if _HIDDEN.search(details) else "outward"
        elif _HIDDEN.search(details) or not found["verb"].lower().startswith(("ha", "is h")):
            kind = "drawn"
        for pattern in (_HIDDEN_PART, _HIDDEN, _OPENLY, _LOOKED_AT):
            details = pattern.sub("", details)
        options = _OPTIONS.search(details)
        if unread := _DEAL_FILLER.sub(" ", _OPTIONS.sub("", details, count=1)).split():
            raise PuzzleError(f"{unread[0][:40]!r} is not understood here")
        self.scene.dealt[thing] = kind
        if options:
            self._options(thing, options)

    def _either(self, found: _Match) -> None:
        options = _OPTIONS.fullmatch(found["options"])
        assert options is not None
        self._options(found["thing"] or "", options)

    def _options(self, thing: str, options: _Match) -> None:
        values = dict.fromkeys([*options[1].lower().split(", "), options[2].lower()])
        traits = tuple(described(thing, value) for value in values)
        if self.scene.settled or any(set(traits) == set(old) for old in self.scene.alternatives):
            return
        if len(traits) < 2 or any(set(traits) & set(old) for old in self.scene.alternatives):
            raise PuzzleError("its options overlap with each other, or with earlier ones")
        self.scene.alternatives.append(traits)
        for trait in traits:
            self.scene.fact(self.scene.everyone[0], trait)

    def _announced(self, found: _Match) -> None:
        parts = found.groupdict()
        speaker, hearers = parts.get("speaker"), parts.get("hearers")
        outsider = not speaker or re.match(r"(?i)(?:the|an?|their) [a-z]", speaker)
        speakers = None if outsider else read_subject(speaker or "", self.scene, Context())
        if not outsider and (not speakers or speakers.rest or speakers.join is not all_of):
            raise PuzzleError("it is not clear who speaks")
        people: tuple[str | None, ...] = speakers.people if speakers else (None,)
        news = [self.statements.read(found["fact"], Context(person)) for person in people]
        told = None
        if hearers and not re.fullmatch(rf"(?i)them(?: all)?|the {PEOPLE_NOUN}", hearers):
            told = self.statements.group(hearers, Context(people[0]))
            told = tuple(dict.fromkeys([*told, *(speakers.people if speakers else ())]))
            told = None if set(told) == set(self.scene.everyone) else told
        elif re.search(r"(?i)\bprivate", found.string[: found.start("fact")]):
            raise PuzzleError("it does not say who is told")
        for each in news if found["whether"] else [_together(news)]:
            self.steps.append(partial(announce, each, to=told, whether=bool(found["whether"])))

    def _told(self, found: _Match) -> None:
        hearers = self.statements.group(found["who"], Context())
        told = None if set(hearers) == set(self.scene.everyone) else hearers
        personal = len(hearers) == 1 or _ABOUT_THE_HEARER.search(found["fact"])
        contexts = [Context().under(who) if personal else Context() for who in hearers]
        news = [self.statements.read(found["fact"], context) for context in contexts]
        if all(each is news[0] for each in news) and "privat" not in found["manner"]:
            self.steps.append(partial(announce, news[0], to=told, whether=bool(found["whether"])))
            return
        for hearer, each in zip(hearers, news, strict=True):
            self.steps.append(partial(announce, each, to=[hearer], whether=bool(found["whether"])))

    def _common(self, found: _Match) -> None:
        fact = self.statements.read(found["fact"], Context())
        if fact.modal or self.steps:
            self.steps.append(partial(announce, fact))
        else:
            self.laws.append(fact)

    def _shown(self, found: _Match) -> None:
        owner = read_subject(found["what"], self.scene, Context())
        denied = bool(found["no"] or found["hidden"])
        if owner is None or not (owner.join is all_of or (owner.join is none_of and not denied)):
            raise PuzzleError("it is not clear what is shown")
        seen = owner.join is all_of and not denied
        for person in owner.people:
            for viewer in self.statements.group(found["viewers"], Context().under(person)):
                self._look(viewer, person, owner.rest, seen)

    def _shows(self, found: _Match) -> None:
        for person in self.statements.group(found["who"], Context()):
            for viewer in self.statements.group(found["viewers"], Context().under(person)):
                for owner, thing in self._targets(found["what"], person):
                    self._look(viewer, owner, thing, True)

    def _sees(self, found: _Match) -> None:
        viewers, seen = self._viewers(found)
        what, *excepted = _EXCEPT.split(found["what"], maxsplit=1)
        only = found["only"] or what.startswith("only ")
        for viewer in viewers:
            targets = list(self._targets(what.removeprefix("only "), viewer))
            thing = targets[0][1] if targets else ""
            left_out = [t for text in excepted for t in self._targets(text, viewer, thing)]
            if only:
                left_out += [(p, thing) for p in self.scene.everyone if (p, thing) not in targets]
            for owner, part in dict.fromkeys(targets + left_out):
                self._look(viewer, owner, part, seen != ((owner, part) in left_out))

    def _tells_whether(self, found: _Match) -> None:
        viewers, seen = self._viewers(found)
        if "know" in found["verb"] and (not seen or self.steps):
            self.steps.append(self.statements.read(found.string, Context()).implies)
            return
        for viewer in viewers:
            fact = self.statements.read(found["fact"], Context().under(viewer))
            several = re.match(r"(?i)each|the other|others|every(?:one|body) else", found["fact"])
            for part in fact.parts if several and fact.op is Op.AND else [fact]:
                self._observe(viewer, part, seen)

    def _viewers(self, found: _Match) -> tuple[tuple[str, ...], bool]:
        # Until someone is singled out, "they" can only be the people just introduced.
        opening = not (self.steps or self.laws or self.sight.sees or self.sight.stated)
        who = "everyone" if opening and found["who"].lower() == "they" else found["who"]
        subject = read_subject(who, self.scene, Context())
        if subject is None or subject.rest or subject.join not in (all_of, none_of):
            raise PuzzleError("it is not clear who sees")
        return subject.people, (subject.join is all_of) != bool(found["no"])

    def _targets(self, text: str, viewer: str, thing: str = "") -> Iterator[tuple[str, str]]:
        """The owner and thing of each object of "sees". No thing is the person themself."""
        text = re.sub(r"^the colou?rs? of ", "", text)
        text = re.sub(r"^(?:all )?the (\w+) of (.+)", r"\2's \1", text)
        text = re.sub(rf"^(?:every|all(?: the)?) other (?!{PEOPLE_NOUN})", "the others' ", text)
        text = re.sub(rf"^(?:every|all(?: the)?) (?!{PEOPLE_NOUN}|other|of )", "everyone's ", text)
        text = re.sub(r"\bany(one|body)\b", r"every\1", text)
        for part in re.split(r"(?<=[a-z]),? and (?=\S+'s |his |her |their )", text):
            subject = read_subject(part, self.scene, Context().under(viewer))
            if not subject or subject.join is not all_of or not re.fullmatch(r"\w*", subject.rest):
                raise PuzzleError(f"it is not clear what {part[:40]!r} is")
            yield from ((person, subject.rest or thing) for person in subject.people)

    def _look(self, viewer: str, owner: str, thing: str, seen: bool) -> None:
        self.scene.spend()
        if not thing:
            self._require_no_steps()
            self.sight.sees[viewer, owner] = seen
        elif self.scene.settled:
            traits = self.scene.basic_traits(thing_key(thing))
            if not traits and thing_key(thing) in ("forehead", "face"):
                # "Ana is muddy" does not say where the mud is.
                traits = [each for each in self.scene.basic_traits("") if each.seen == "outward"]
            if not traits:
                raise PuzzleError(f"nothing else in the puzzle is about a {thing_key(thing)[:40]}")
            for trait in traits:
                self._observe(viewer, self.scene.fact(owner, trait), seen)

    def _observe(self, viewer: str, fact: Formula, seen: bool) -> None:
        self.scene.spend()
        while fact.op is Op.NOT or (fact.op in (Op.AND, Op.OR) and len(fact.parts) == 1):
            fact = fact.parts[0]
        if fact.op is Op.ATOM and not (seen and self._announcing()):
            self._require_no_steps()
            self.sight.stated[viewer, str(fact.atoms[0])] = seen
        elif seen:
            self.steps.append(partial(announce, fact, to=[viewer], whether=True))
        else:
            raise PuzzleError("only a single fact can be hidden from someone")

    def _announcing(self) -> bool:
        return any(isinstance(step, partial) for step in self.steps)

    def _require_no_steps(self) -> None:
        if self._announcing():
            raise PuzzleError("who can see whom must be said before the first announcement")


def _together(formulas: list[Formula]) -> Formula:
    return formulas[0] if len(formulas) == 1 else all_of(formulas)


_WHO = r"(?P<who>(?:(?!\b(?:that|whether|if|knows?|is|are)\b).)+?)"
_EACH = rf"(?:every(?:one|body)|(?:each|every)(?: {PEOPLE_NOUN}| of them| one)?|they each)"
_SENTENCES: list[tuple[str, Callable[[Premise, _Match], None]]] = [
    (
        rf"(?:it is{_MANNER} (?:announced|revealed|declared|stated|said|made public)"
        rf"|an? (?:public )?announcement is made){_MANNER}"
        rf"(?: to (?P<hearers>.+?))?{_LINK}",
        Premise._announced,
    ),
    (
        rf"(?:there are (?=\w+ \w)|(?=\w+ {PEOPLE_NOUN}))(?P<n>{NUMBER}) "
        rf"(?:\w+ )??\w+(?: {_PLACE})?"
        rf"(?:(?:[:,]|,? named|,? called) (?P<names>.+?),?)?(?: {_GATHERED})?",
        Premise._count,
    ),
    (r"(?:their names are|they are (?:called|named)) (?P<names>.+)", Premise._names),
    (rf"(?P<names>[^:]+ and \S+) {_GATHERED}", Premise._names),
    (
        r"(?:there (?:is|are)|the room (?:has|contains)) (?:a |(?P<no>no ))?(?:\w+ )?mirrors?"
        rf"(?: {_PLACE})?",
        Premise._mirror,
    ),
    (rf"{_WHO} (?:is|are) blind(?:folded)?", Premise._blind),
    (r"(?:it is common knowledge|every(?:one|body) knows) that (?P<fact>.+)", Premise._common),
    (
        rf"{_WHO} (?:is|are)(?P<manner>{_MANNER} (?:told|informed){_MANNER}){_LINK}",
        Premise._told,
    ),
    (rf"{_WHO}(?P<manner>{_MANNER} (?:learns?|finds? out|hears?)){_LINK}", Premise._told),
    (
        rf"{_WHO.replace('<who>', '<speaker>')}{_MANNER} "
        r"(?:announces?|says?|said|declares?|states?|admits?|replies|answers?|tells?(?! whether))"
        rf"{_MANNER}(?:(?: to)? (?!that |whether )(?P<hearers>.+?))??{_MANNER}{_LINK}",
        Premise._announced,
    ),
    (
        rf"(?:{_EACH}|(?P<names>[^:]+ and \S+) each) "
        r"(?P<verb>(?:draw|pick|take|get|receive|choose|select|pull|roll|flip|hold|wear)s?"
        r"|toss(?:es)?|has|have|is (?:dealt|given|handed|wearing|holding)) (?:an?|one) "
        rf"(?P<before>(?:(?:[\w-]+, )*[\w-]+,? or [\w-]+ |(?:{_HIDDEN.pattern}|face-\w+) )?)"
        rf"(?P<thing>[\w-]+(?: (?!{_HIDDEN.pattern}|{_OPENLY.pattern}|randomly)\w+(?=, | \())?)"
        r"(?P<details>.*)",
        Premise._deal,
    ),
    (
        rf"(?:{_EACH}|(?:{_EACH}'s|each|every) (?P<thing>\w+)) is (?:either )?"
        r"(?P<options>(?:[\w-]+, )*[\w-]+,? or [\w-]+)",
        Premise._either,
    ),
    (
        rf"{_WHO.replace('<who>', '<what>')} (?:is|are) (?P<no>not )?(?:then |now )?"
        r"(?:(?:shown|revealed|visible) to|(?P<hidden>hidden from|invisible to)) (?P<viewers>.+)",
        Premise._shown,
    ),
    (rf"{_WHO} (?:shows?|reveals?) (?P<what>.+) to (?P<viewers>.+)", Premise._shows),
    (
        rf"{_WHO} {_SEES}(?P<verb>sees?|observes?|tell|knows?) (?:whether(?: or not)?|if) "
        r"(?P<fact>.+?)(?: or not)?",
        Premise._tells_whether,
    ),
    (
        rf"{_WHO} {_SEES}(?:sees?|observes?|(?:looks?|peeks?) at|(?:is|are) shown) (?P<what>.+)",
        Premise._sees,
    ),
]
_RULES = [(re.compile(pattern, re.IGNORECASE), rule) for pattern, rule in _SENTENCES]
