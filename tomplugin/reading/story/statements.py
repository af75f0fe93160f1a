"""The facts that a clause states, whether a narrator or a speaker states them."""

import re
from collections.abc import Iterator

from tomplugin.beliefs.facts import LOCATION, Fact, Kind
from tomplugin.reading.story.chunks import Noun
from tomplugin.reading.story.frames import Clause, is_personal
from tomplugin.reading.story.lexicon import (
    ADJECTIVES,
    GRAMMAR,
    HOLDERS,
    KNOWN_NOUNS,
    LISTED_VERBS,
    MODIFIERS,
    NOUNS,
    PERSON_NOUNS,
    participle,
    singular,
)
from tomplugin.reading.story.things import Things, core

_GOALS = ("into", "to", "onto")
_INSIDE = ("in", "inside", "inside of", "within", "under", "underneath", "beneath", "behind")
_UPON = (
    "on",
    "onto",
    "on top of",
    "atop",
    "upon",
    "at",
    "by",
    "beside",
    "next to",
    "near",
    "against",
)
_SOURCES = ("from", "out of", "off")
_CLOCK = re.compile(r"\d{1,2}([:.]\d\d)?([ap]m)?|\d{1,2}(st|nd|rd|th)|\d+[-/]\d+([-/]\d+)?")
_CONDITIONS = ("if", "unless", "whether", "in case", "suppose", "supposing", "what if", "as if",
               "as though", "even if", "provided that", "so that")  # fmt: skip


def is_asserted(clause: Clause, planned: bool = False) -> bool:
    """Whether a clause says that something is so. With `planned`, "will be" counts as well."""
    modal = clause.verb.modal
    findable = modal in ("can", "could", "may", "will", "'ll") and clause.does("locate")
    future = planned and modal in ("will", "'ll", "would") and clause.does("occur", "exist")
    return not (
        clause.negated
        or (modal and not findable and not future)
        or clause.link in _CONDITIONS
        or clause.marks & MODIFIERS["unsure"]
    )


def stated(clause: Clause, things: Things) -> list[Fact]:
    """Return the facts of one clause, taken as true. It also moves the focus of "it"."""
    held = things.container
    for reading in (_leader, _attribute, _contents, _location, _possession, _state):
        if facts := list(reading(clause, things)):
            first = facts[0]
            furniture = first.subject == held or first.subject.split()[-1] in HOLDERS
            if not (furniture and things.focus and not clause.objects):
                things.focus = first.subject
            if first.attribute != LOCATION:
                things.attributes[first.subject] = first.attribute
            return facts
    return []


def holder(clause: Clause, things: Things) -> tuple[str, Noun] | None:
    """The phrase that says where something is or goes."""
    found = [
        (word, noun)
        for marked, noun in clause.phrases
        if (word := marked.lstrip("^")) in (*_GOALS, *_INSIDE, *_UPON)
        and _can_hold(word, core(noun), things)
        and not (word == "by" and clause.verb.passive and not things.is_place(noun))
        and not (marked[0] == "^" and core(noun).head not in HOLDERS and "_" not in noun.word
                 and clause.link != "where" and not (clause.verb.modal or (clause.does("lie") and not clause.objects)))
    ]  # fmt: skip
    origin = clause.phrase(*_SOURCES)
    if origin:
        found = [(w, n) for w, n in found if w in _GOALS or not 0 < n.start - origin.end < 9]
    if not found and clause.marks & {"inside", "within"} and things.container:
        return "inside", Noun("it", "it", clause.end, clause.end, pronoun=True)
    obscure = [
        pair for pair in found if core(pair[1]).head not in KNOWN_NOUNS and "_" not in pair[1].word
    ]
    if any(
        word != "at" and word not in _UPON and core(noun).head in HOLDERS for word, noun in found
    ):
        found = [
            pair
            for pair in found
            if pair not in obscure or pair[0] not in _GOALS or pair[1].determiner == "the"
        ]
    found.sort(key=lambda pair: (pair[0] not in _GOALS, pair[1].start < clause.verb.start))
    return found[0] if found else None


def source(clause: Clause, things: Things) -> Noun | None:
    """The phrase that says where something is taken from."""
    noun = clause.phrase(*_SOURCES)
    return noun if noun and _can_hold("in", core(noun), things) else None


def kind_of(word: str, noun: Noun, things: Things) -> Kind:
    """What sort of location a phrase names."""
    if things.is_place(noun):
        return "place"
    exposed = word in _UPON or (word == "to" and core(noun).head in NOUNS["surface"])
    return "surface" if exposed else "container"


def _can_hold(word: str, noun: Noun, things: Things) -> bool:
    if noun.pronoun:
        return noun.word == "it" and word != "to" and things.container is not None
    if noun.head in HOLDERS or things.is_place(noun):
        return True
    vague = (
        noun.head in NOUNS["lens"]
        or noun.head in NOUNS["whereabouts"]
        or noun.head in PERSON_NOUNS
        or _is_time(noun)
    )
    bare = not (noun.determiner or "_" in noun.word or noun.proper or " " in noun.name)
    person = bool(noun.proper) and (noun.name in things.people or word == "to")
    return not (vague or bare or person) and things.name(noun) is not None


def _is_time(noun: Noun, numbers: bool = True) -> bool:
    words = noun.name.lower().split()
    if any(singular(word.rstrip(".")) in NOUNS["time"] for word in words[-2:]):
        return True
    if numbers:
        return all(word in GRAMMAR["number"] or _CLOCK.fullmatch(word) for word in words)
    return bool(_CLOCK.fullmatch(noun.word)) and not noun.word.isdigit()


def _is_money(noun: Noun) -> bool:
    return noun.name[0] in "$€£¥" or (noun.head in NOUNS["money"] and " " in noun.name)


def _theme(clause: Clause, things: Things) -> Noun | None:
    """The thing that a clause moves or places."""
    subject, objects = clause.subject, clause.objects
    if subject is None or subject.word == "there":
        return objects[0] if objects else None
    if clause.verb.passive or not objects or objects[0].head in (*NOUNS["whereabouts"], "way"):
        return None if things.people.of(subject) else subject
    return objects[0]


def _located(theme: Noun, word: str, noun: Noun, things: Things) -> Iterator[Fact]:
    for part in theme.each():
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
            if where and where != thing:
                kind = kind_of(word, noun, things)
                if kind == "container" or (kind == "surface" and things.container != thing):
                    things.container = where
                yield Fact(thing, LOCATION, where, kind)


def _location(clause: Clause, things: Things) -> Iterator[Fact]:
    if not (clause.phrases or clause.marks) or not (found := holder(clause, things)):
        return
    if (theme := _theme(clause, things)) is None:
        return
    word, noun = found
    evident = core(noun).head in HOLDERS or "_" in noun.word or noun.pronoun
    if theme is clause.subject or clause.subject is None:
        tangible = evident or things.is_place(noun) or clause.act == "be" or clause.verb.passive
        listed = clause.does("lie") or (
            clause.does("put", "go", "arrive", "locate")
            and (tangible or things.of(theme) in things.locations or theme.head in NOUNS["event"])
        )
        event = theme.head in NOUNS["event"] and clause.does("occur", "change")
        fits = listed or event or (evident and word in (*_GOALS, *_INSIDE))
        fits |= things.is_place(noun) and word in _INSIDE and theme.head in HOLDERS
        fits &= not things.is_place(theme) and theme.head not in NOUNS["opening"]
        fits &= core(theme).head not in NOUNS["weather"] and theme.head not in NOUNS["weather"]
    else:
        fits = (
            clause.does("put", "locate")
            or clause.act == "forget"
            or (clause.act == "have" and evident)
        )
        if clause.does("take") and word not in _GOALS and clause.verb.word != "take":
            fits = False
        if not fits and not clause.does("say", "feel", "believe", "take", "open", "consume"):
            followed = things.of(theme) in things.locations and word not in ("at", "by", "near")
            fits = followed or (evident and word in (*_GOALS, "in", "inside"))
            fits &= not clause.does("perceive", "decorate", "give")
        fits &= not things.is_place(theme) and (
            evident or is_personal(clause.subject) or things.of(theme) in things.locations
        )
    vague = core(theme).determiner in ("", "a", "an") and not core(theme).pronoun
    if (
        noun.determiner in ("a", "an")
        and word == "to"
        and not evident
        and clause.act in ("switch", "set", "shift", "return")
    ):
        fits = False
    if vague and not (evident or things.is_place(noun) or (clause.does("put") and clause.objects)):
        fits = False
    if fits and evident and word in (*_GOALS, "inside", "within") and _is_figurative(theme, things):
        theme = Noun("it", "it", theme.start, theme.end, pronoun=True)
    if fits:
        yield from _located(theme, word, noun, things)
        for outer_word, outer in clause.phrases:
            inner = not things.is_place(noun) and outer.start > noun.start
            if inner and outer_word == "in" and things.is_place(outer):
                yield from _located(noun, "in", outer, things)


def _is_figurative(theme: Noun, things: Things) -> bool:
    """Whether a phrase such as "its metal body" stands for the thing in focus."""
    return theme.determiner == "its" and things.focus is not None


def _contents(clause: Clause, things: Things) -> Iterator[Fact]:
    """Read "the box holds a pen", "is full of pens", "fills it with milk"."""
    subject, container, inside = clause.subject, None, None
    if clause.does("fill") and clause.phrase("with"):
        container, inside = _theme(clause, things), clause.phrase("with")
    elif "full" in clause.marks and clause.phrase("of"):
        inside = clause.phrase("of")
        before = [
            noun
            for noun in (subject, *clause.nouns())
            if noun and inside and noun.end < inside.start
        ]
        container = max(before, key=lambda noun: noun.start, default=None)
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
    if (
        container
        and inside
        and (_can_hold("in", core(container), things) or container.word == "it")
    ):
        if container.pronoun and things.container is None:
            things.container = things.focus
        if not things.is_place(container) or core(inside).determiner or inside.proper:
            yield from _located(inside, "in", container, things)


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
    if any(
        n.determiner not in ("the", "a", "an")
        or n.head in PERSON_NOUNS | NOUNS["animal"] | NOUNS["weather"]
        for n in pair
    ):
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
        if noun and noun.of and noun.determiner in ("a", "an") and noun.head in NOUNS["container"]:
            if thing := things.of(noun.of):
                bare = Noun(noun.word, noun.name, noun.start, noun.end)
                things.focus, things.container = thing, things.add(things.name(bare) or noun.name)
                yield Fact(thing, LOCATION, things.container, "container")


def _possession(clause: Clause, things: Things) -> Iterator[Fact]:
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
    elif len(actors) == 1 and (tracked or theme.determiner not in ("", "a", "an", "some", "no")):
        if theme.head not in NOUNS["event"]:
            yield Fact(thing, LOCATION, actors[0], "person")


def _leader(clause: Clause, things: Things) -> Iterator[Fact]:
    """Read "is in charge of the camp", "took command" and "was made captain"."""
    role = clause.objects[-1] if clause.objects else None
    if role and role.determiner == "the" and role.word in NOUNS["office"] and not role.of:
        if clause.does("exist", "appoint") and (named := things.people.of(clause.subject)):
            yield Fact(role.name.removeprefix("new "), "value", named[0])
            return
    led = clause.phrase("in charge of", "in command of")
    office = next((noun for noun in clause.nouns() if noun.head in NOUNS["leadership"]), None)
    if led or (office and clause.verb.word in ("take", "assume", "be", "have")):
        named = clause.objects[0] if led and clause.objects else clause.subject
        led = led or (office.of if office else None)
        what = things.of(led) if led else things.led
        people = things.people.of(named)
        if what and people:
            things.led = what
            yield Fact(what, "leader", people[0])


def _attribute(clause: Clause, things: Things) -> Iterator[Fact]:
    """Read times, prices and other values: "is 4412", "moved to Thursday", "costs $5"."""
    changes = clause.does("change")
    if not (changes or clause.does("occur", "exist", "cost")):
        return
    theme = _theme(clause, things) if changes else clause.subject
    if changes and clause.subject and clause.objects and _is_time(clause.objects[0], False):
        theme = clause.subject
    if theme is None or theme.word in ("that", "this", "there") or things.people.of(theme):
        return
    if theme.pronoun and not changes and things.focus is None:
        return
    words = ("to", "for", "until", "till") if changes else ("at", "on", "in", "for", "by")
    after = [(w, n) for w, n in clause.phrases if w in words or (changes and w in ("at", "on"))]
    if changes and not any(word in words for word, _ in after):
        after = []
    values = [noun for noun in clause.objects if noun is not theme and not changes]
    candidates = [*(("", noun) for noun in values), *after]
    event = theme.head in NOUNS["event"] or (
        theme.pronoun
        and things.focus not in things.locations
        and things.attributes.get(things.focus or "", "time") == "time"
    )
    times = [
        (word, noun)
        for word, noun in candidates
        if _is_time(noun, numbers=bool(word) and (event or word == "at"))
    ]
    if (
        times
        and not event
        and (
            theme.head in NOUNS["setting"]
            or holder(clause, things)
            or things.is_place(theme)
            or clause.marks & ADJECTIVES
        )
    ):
        times = []
    attribute, value = "", ""
    if money := next((noun for _, noun in candidates if _is_money(noun)), None):
        attribute, value = "value" if theme.head in NOUNS["price"] else "price", money.name
    elif times:
        attribute = "time"
        value = " ".join([times[0][1].name, *(f"{w} {n.name}".strip() for w, n in times[1:])])
    elif clause.does("cost") and values:
        attribute, value = "price", values[0].name
    elif clause.does("reset") and (
        clause.quote or (after and not event and not after[0][1].determiner)
    ):
        attribute, value = "value", clause.quote or after[0][1].name
    elif clause.act == "be" and (clause.quote or (values and _is_value(theme, values[0]))):
        attribute, value = "value", clause.quote or things.name(values[0]) or values[0].name
    elif (
        changes and after and (after[0][1].name[0].isdigit() or theme.head in ("venue", "location"))
    ):
        attribute, value = "value", after[0][1].name
    if not attribute or theme.head in NOUNS["label"]:
        return
    if theme.of and theme.head in ("price", "cost", "time", "date"):
        theme, attribute = theme.of, "price" if theme.head in ("price", "cost") else "time"
    if thing := things.of(theme) or (theme.name if theme.head in ("answer", "word") else None):
        yield Fact(thing, attribute, value.strip(" .,!"))
        if attribute == "time":
            yield from _location(clause, things)


def _is_value(theme: Noun, noun: Noun) -> bool:
    if (
        noun.pronoun
        or noun.head in NOUNS["whereabouts"]
        or (theme.head in NOUNS["whereabouts"] and (theme.of or theme.owner))
    ):
        return False
    definite = theme.determiner not in ("", "a", "an") or "_" in theme.word
    literal = bool(noun.proper) or any(character.isdigit() for character in noun.name)
    numeric = literal and not noun.proper
    return theme.head in NOUNS["setting"] or (literal and definite) or (numeric and theme.pronoun)


def _state(clause: Clause, things: Things) -> Iterator[Fact]:
    """Read "the shop is closed", "the car is red" and "Ana broke the vase"."""
    if not clause.does("exist", "alter", "paint") or (theme := _theme(clause, things)) is None:
        return
    if (
        _is_money(theme)
        or theme.word in ("that", "this")
        or theme.proper in things.people
        or not clause.verb.finite
    ):
        return
    if clause.does("alter"):
        values = {participle(clause.verb.word)} if clause.verb.form != "infinitive" else set()
    else:
        values = clause.marks & (MODIFIERS["state"] | MODIFIERS["color"])
        values = set() if clause.objects and clause.does("exist") else values
    if len(values) == 1 and (thing := things.of(theme)):
        value = values.pop()
        color = value in MODIFIERS["color"]
        yield Fact(thing, "color" if color else "state", value, visible=color)
