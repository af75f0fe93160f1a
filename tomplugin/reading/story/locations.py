"""The facts that say where things are."""

import re
from collections.abc import Iterator

from tomplugin.beliefs.facts import LOCATION, Fact, Kind
from tomplugin.beliefs.names import fold
from tomplugin.english.lexicon import (
    GRAMMAR,
    HOLDERS,
    KNOWN_NOUNS,
    LISTED_VERBS,
    NOUNS,
    PERSON_NOUNS,
    singular,
)
from tomplugin.reading.story.frames import Clause, is_personal
from tomplugin.reading.story.phrases import Noun
from tomplugin.reading.story.things import Things, core

_GOALS = ("into", "to", "onto")
_INSIDE = ("in", "inside", "inside of", "within", "under", "underneath", "beneath", "behind")
_BESIDE = ("at", "by", "beside", "next to", "near", "against")
_UPON = ("on", "onto", "on top of", "atop", "upon", *_BESIDE)
_UNPLACEABLE = NOUNS["weather"] | NOUNS["opening"]
_NOT_INERT = PERSON_NOUNS | NOUNS["animal"] | NOUNS["weather"]
_SOURCES = ("from", "out of", "off")
_CLOCK = re.compile(r"\d{1,2}([:.]\d\d)?([ap]m)?|\d{1,2}(st|nd|rd|th)|\d+[-/]\d+([-/]\d+)?")


def holder(clause: Clause, things: Things) -> tuple[str, Noun] | None:
    """The phrase that says where something is or goes."""
    found = [
        (marked.lstrip("^"), noun)
        for marked, noun in clause.phrases
        if _says_where(clause, marked, noun, things)
    ]
    there = "there" in clause.marks and clause.does("put") and clause.objects
    if not found and (there or clause.marks & {"inside", "within"}) and things.container:
        return "inside", Noun("it", "it", clause.end, clause.end, pronoun=True)
    if any(word not in _UPON and core(noun).head in HOLDERS for word, noun in found):
        # In "into a new arrangement within the box", the box is what matters.
        found = [pair for pair in found if pair[0] not in _GOALS or _is_definite(pair[1])]
    found.sort(key=lambda pair: (pair[0] not in _GOALS, pair[1].start < clause.verb.start))
    return found[0] if found else None


def _says_where(clause: Clause, marked: str, noun: Noun, things: Things) -> bool:
    word = marked.lstrip("^")
    if word not in (*_GOALS, *_INSIDE, *_UPON) or not can_hold(word, core(noun), things):
        return False
    if word == "by" and clause.verb.passive:
        return things.is_place(noun)
    if marked != word and not _is_evident(noun):
        stative = clause.verb.modal or (clause.does("lie") and not clause.objects)
        return clause.link == "where" or bool(stative)
    origin = clause.phrase(*_SOURCES)
    return word in _GOALS or origin is None or not 0 < noun.start - origin.end < len(" beneath ")


def _is_evident(noun: Noun) -> bool:
    """Whether a phrase is plainly something to put things in or on."""
    return core(noun).head in HOLDERS or "_" in noun.word or noun.pronoun


def _is_definite(noun: Noun) -> bool:
    return core(noun).head in KNOWN_NOUNS or "_" in noun.word or noun.determiner == "the"


def source(clause: Clause, things: Things) -> Noun | None:
    """The phrase that says where something is taken from."""
    noun = clause.phrase(*_SOURCES)
    return noun if noun and can_hold("in", core(noun), things) else None


def kind_of(word: str, noun: Noun, things: Things) -> Kind:
    """What sort of location a phrase names."""
    if things.is_place(noun):
        return "place"
    exposed = word in _UPON or (word == "to" and core(noun).head in NOUNS["surface"])
    return "surface" if exposed else "container"


def can_hold(word: str, noun: Noun, things: Things) -> bool:
    """Whether something could be at a noun, after this preposition."""
    if noun.pronoun:
        return noun.word == "it" and word != "to" and things.container is not None
    if noun.head in HOLDERS or things.is_place(noun):
        return True
    vague = (
        noun.head in NOUNS["lens"]
        or noun.head in NOUNS["whereabouts"]
        or noun.head in PERSON_NOUNS
        or is_time(noun)
    )
    bare = not (noun.determiner or "_" in noun.word or noun.proper or " " in noun.name)
    person = bool(noun.proper) and (noun.name in things.people or word == "to")
    return not (vague or bare or person) and things.name(noun) is not None


def is_time(noun: Noun, numbers: bool = True) -> bool:
    """Whether a phrase is a time or date. With `numbers`, a bare "three" counts."""
    words = noun.name.lower().split()
    if any(singular(word.rstrip(".")) in NOUNS["time"] for word in words[-2:]):
        return True
    if numbers:
        return all(word in GRAMMAR["number"] or _CLOCK.fullmatch(word) for word in words)
    return bool(_CLOCK.fullmatch(noun.word)) and not noun.word.isdigit()


def theme_of(clause: Clause, things: Things) -> Noun | None:
    """The thing that a clause moves or places."""
    subject, objects = clause.subject, clause.objects
    if subject is None or subject.word == "there":
        return objects[0] if objects else None
    quality = clause.act == "be" and all(not n.determiner and n.word[-2:] == "er" for n in objects)
    objects = [] if quality else objects  # "is safer in the bag"
    if clause.verb.passive or not objects or objects[0].head in (*NOUNS["whereabouts"], "way"):
        return None if things.people.of(subject) else subject
    return objects[0]


def located(theme: Noun, word: str, noun: Noun, things: Things) -> Iterator[Fact]:
    """Yield that each member of `theme` is at the noun, after this preposition."""
    for part in (one for one in theme.each() if one is theme or one.determiner != "no"):
        named = part.proper == part.name and not part.determiner
        if part.name in things.people or core(part).head in PERSON_NOUNS or named:
            if things.is_place(noun) and word == "in":
                for person in things.people.of(part):
                    yield Fact(person, LOCATION, things.of(noun), "place")
            if part.name in things.people or not named or things.is_place(noun):
                continue
        if thing := things.of(part):
            old = things.locations.get(thing) if word in _GOALS else None
            where = things.container if core(noun).pronoun else things.of(noun, old)
            if where == "room" != noun.name and word in _GOALS and not things.literal:
                where = things.add(noun.name)  # "to the cold room" is not to this one
                things.places.add(fold(where))
            if where and where != thing:
                kind = kind_of(word, noun, things)
                if kind == "container" or (kind == "surface" and things.container != thing):
                    things.container = where
                if kind != "container" and core(part).head in NOUNS["container"]:
                    things.container = thing
                yield Fact(thing, LOCATION, where, kind)


def placement(clause: Clause, things: Things) -> Iterator[Fact]:
    """Read "put the key in the box" and "the key lay in the box"."""
    found = holder(clause, things) if clause.phrases or clause.marks else None
    if found is None or (theme := theme_of(clause, things)) is None:
        return
    word, noun = found
    evident = _is_evident(noun)
    by_itself = theme is clause.subject or clause.subject is None
    if not (_lies if by_itself else _is_put)(clause, theme, word, noun, things):
        return
    vague = core(theme).determiner in ("", "a", "an") and not core(theme).pronoun
    if vague and not (evident or things.is_place(noun) or (clause.does("put") and clause.objects)):
        return
    if evident and theme.determiner == "its" and things.focus:
        theme = Noun("it", "it", theme.start, theme.end, pronoun=True)
    yield from located(theme, word, noun, things)
    for outer_word, outer in clause.phrases:
        inner = not things.is_place(noun) and outer.start > noun.start
        if inner and outer_word == "in" and things.is_place(outer):
            yield from located(noun, "in", outer, things)


def _lies(clause: Clause, theme: Noun, word: str, noun: Noun, things: Things) -> bool:
    """Whether the subject of a clause is, or comes to be, at the noun."""
    if things.is_place(theme) or {theme.head, core(theme).head} & _UNPLACEABLE:
        return False
    evident, place = _is_evident(noun), things.is_place(noun)
    if clause.does("lie") or (evident and word in (*_GOALS, *_INSIDE)):
        return True
    if theme.head in NOUNS["event"]:
        return clause.does("occur", "change", "put", "go")
    if clause.does("put", "go", "arrive", "locate"):
        return evident or place or clause.verb.passive or things.of(theme) in things.locations
    return place and word in _INSIDE and theme.head in HOLDERS


def _is_put(clause: Clause, theme: Noun, word: str, noun: Noun, things: Things) -> bool:
    """Whether the object of a clause is brought to the noun, or found there."""
    if things.is_place(theme) or core(theme).head in NOUNS["weather"]:
        return False
    evident, followed = _is_evident(noun), things.of(theme) in things.locations
    if not (evident or followed or is_personal(clause.subject)):
        return False
    if clause.act in ("switch", "set", "shift", "return") and word == "to" and not evident:
        return noun.determiner not in ("a", "an")
    if clause.does("take"):
        return clause.does("put") and (word in _GOALS or clause.verb.word == "take")
    if clause.does("put", "locate") or clause.act == "forget" or (clause.act == "have" and evident):
        return True
    if clause.does("say", "feel", "believe", "open", "consume", "perceive", "decorate", "give"):
        return False
    return (followed and word not in _BESIDE) or (evident and word in (*_GOALS, "in", "inside"))


def containment(clause: Clause, things: Things) -> Iterator[Fact]:
    """Read "the box holds a pen", "is full of pens", "fills it with milk"."""
    subject, container, inside = clause.subject, None, None
    if clause.does("fill") and clause.phrase("with"):
        container, inside = theme_of(clause, things), clause.phrase("with")
    elif "full" in clause.marks and clause.phrase("of"):
        inside = clause.phrase("of")
        before = [
            noun
            for noun in (subject, *clause.nouns())
            if noun and inside and noun.end < inside.start
        ]
        container = max(before, key=lambda noun: noun.start, default=None)
    elif (
        clause.act in ("use", "reuse") and clause.objects and _size(clause.objects[0], things) == 1
    ):
        purpose = (part.phrase("for") for part in (clause, *clause.inner))
        container, inside = clause.objects[0], next(filter(None, purpose), None)
    elif _only_relates(clause, things):
        container, inside = sorted((subject, clause.objects[0]), key=lambda n: -_size(n, things))
    elif clause.act == "occupy" and clause.objects and not things.people.of(subject):
        container, inside = clause.objects[0], subject
    elif clause.act == "be" and "home" in clause.marks:
        container, inside = subject, clause.phrase("to")
    elif clause.does("contain") and subject and clause.objects and not clause.verb.passive:
        holds = subject.head in HOLDERS or subject.word == "it" or things.is_place(subject)
        if (holds or clause.act == "contain") and not things.people.of(subject):
            container, inside = subject, clause.objects[0]
    elif clause.act == "be" and subject and clause.objects:
        if subject.head in NOUNS["whereabouts"] and (subject.of or subject.owner):
            container, inside = clause.objects[0], subject.of or subject.owner
        elif (named := clause.objects[0]).head in NOUNS["whereabouts"]:
            container, inside = subject, named.of or named.owner or clause.phrase("for", "to")
    if container and inside and (can_hold("in", core(container), things) or container.word == "it"):
        if container.pronoun and things.container is None:
            things.container = things.focus
        if not things.is_place(container) or core(inside).determiner or inside.proper:
            yield from located(inside, "in", container, things)


def _size(noun: Noun | None, things: Things) -> int:
    return (
        2 if noun and things.is_place(noun) else int(bool(noun and noun.head in NOUNS["container"]))
    )


def _only_relates(clause: Clause, things: Things) -> bool:
    """Whether an unlisted verb in the present joins a thing to what can hold it, and no more."""
    subject = clause.subject
    if subject is None or len(clause.objects) != 1 or clause.verb.form != "present":
        return False
    pair = (subject, clause.objects[0])
    if any(n.determiner not in ("the", "a", "an") or n.head in _NOT_INERT for n in pair):
        return False
    sizes = _size(subject, things), _size(pair[1], things)
    return (
        sizes[0] > sizes[1]
        and clause.act not in LISTED_VERBS
        and all(n.pronoun or n.head in NOUNS["part"] for _, n in clause.phrases)
    )


def packed(clause: Clause, things: Things) -> Iterator[Fact]:
    """Yield what a first mention such as "a basket of apples" says is where."""
    for noun in (clause.subject, *clause.nouns()):
        if (
            noun
            and noun.of
            and noun.determiner in ("a", "an")
            and noun.head in NOUNS["container"]
            and (thing := things.of(noun.of))
        ):
            bare = Noun(noun.word, noun.name, noun.start, noun.end)
            things.focus, things.container = thing, things.add(things.name(bare) or noun.name)
            yield Fact(thing, LOCATION, things.container, "container")


def possession(clause: Clause, things: Things) -> Iterator[Fact]:
    """Read taking, giving, eating and swapping."""
    removes = clause.does("carry") and source(clause, things) is not None
    if clause.act == "be" and not clause.objects and not things.people.of(clause.subject):
        for name in things.people.of(clause.phrase("with"))[:1]:
            if thing := things.of(clause.subject):
                yield Fact(thing, LOCATION, name, "person")
    if not clause.objects or not (removes or clause.does("take", "give", "consume", "swap", "own")):
        return
    actors = things.people.of(clause.subject)
    theme = clause.objects[-1]
    if theme.word in ("him", "her", "me", "us") or theme.proper or theme.head in PERSON_NOUNS:
        return
    thing = things.of(theme)
    if thing is None or things.is_place(theme):
        return
    tracked = thing in things.locations
    if clause.does("swap"):
        other, where = things.of(clause.phrase("with", "for")), things.locations.get(thing)
        where = things.of(clause.phrase("in", "inside")) or where
        if other and where and other != thing:
            yield from (Fact(other, LOCATION, where), Fact(thing, LOCATION, None))
    elif clause.does("consume"):
        if tracked and clause.verb.finite and not theme.of:
            yield Fact(thing, LOCATION, None)
    elif clause.does("give") and not removes:
        to = clause.objects[0] if len(clause.objects) > 1 else clause.phrase("to")
        for name in things.people.of(to, actors)[:1]:
            yield Fact(thing, LOCATION, name, "person")
    elif (
        len(actors) == 1
        and (tracked or theme.determiner not in ("", "a", "an", "some", "no"))
        and theme.head not in NOUNS["event"]
    ):
        yield Fact(thing, LOCATION, actors[0], "person")
