"""The facts that are not locations: times, prices, other values, leaders and states."""

from collections.abc import Iterator

from tomplugin.beliefs.facts import Fact
from tomplugin.english.lexicon import (
    ADJECTIVES,
    MODIFIERS,
    NOUNS,
    participle,
)
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.locations import holder, is_time, placement, theme_of
from tomplugin.reading.story.phrases import Noun
from tomplugin.reading.story.things import Things


def _is_money(noun: Noun) -> bool:
    return noun.name[0] in "$€£¥" or (noun.head in NOUNS["money"] and " " in noun.name)


def leadership(clause: Clause, things: Things) -> Iterator[Fact]:
    """Read "is in charge of the camp", "took command" and "was made captain"."""
    role = clause.objects[-1] if clause.objects else None
    if (
        role
        and role.determiner == "the"
        and role.word in NOUNS["office"]
        and not role.of
        and clause.does("exist", "appoint")
        and (named := things.people.of(clause.subject))
    ):
        yield Fact(role.name.removeprefix("new "), "value", named[0])
        return
    led = clause.phrase("in charge of", "in command of")
    office = next((noun for noun in clause.nouns() if noun.head in NOUNS["leadership"]), None)
    if led or (office and clause.verb.word in ("take", "assume", "be", "have")):
        leader = clause.objects[0] if led and clause.objects else clause.subject
        led = led or (office.of if office else None)
        what = things.of(led) if led else things.led
        people = things.people.of(leader)
        if what and people:
            things.led = what
            yield Fact(what, "leader", people[0])


def purchase(clause: Clause, things: Things) -> Iterator[Fact]:
    """Read "paid ten euros for the hat", "bought it for $5" and "a hat priced at $5"."""
    for part in (clause, *(inner for inner in clause.inner if inner.act == "price")):
        if part.does("buy") and (money := next(filter(_is_money, part.nouns()), None)):
            bought = (*part.objects, part.phrase("for"), *clause.objects, part.subject)
            goods = (n for n in bought if n and n is not money and not things.people.known(n))
            if thing := things.of(next(goods, None)):
                yield Fact(thing, "price", money.name)
                return


def valuation(clause: Clause, things: Things) -> Iterator[Fact]:
    """Read times, prices and other values: "is 4412", "moved to Thursday", "costs $5"."""
    changes = clause.does("change")
    if not (changes or clause.does("occur", "exist", "cost")):
        return
    theme = theme_of(clause, things) if changes else clause.subject
    if changes and clause.subject and clause.objects and is_time(clause.objects[0], False):
        theme = clause.subject
    if theme is None or theme.word in ("that", "this", "there") or things.people.of(theme):
        return
    if theme.head == "shift" and clause.act in ("end", "finish") and clause.verb.form == "past":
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
        if is_time(noun, numbers=bool(word) and (event or word == "at"))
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
    elif changes and after and things.attributes.get(things.of(theme) or "") == "price":
        attribute, value = "price", after[0][1].name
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
    if theme.name in ("price", "cost") and not theme.owner and things.focus:
        theme, attribute = Noun("it", "it", theme.start, theme.end, pronoun=True), "price"
    if thing := things.of(theme) or (theme.name if theme.head in ("answer", "word") else None):
        yield Fact(thing, attribute, value.strip(" .,!"))
        if attribute == "time":
            yield from placement(clause, things)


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


def condition(clause: Clause, things: Things) -> Iterator[Fact]:
    """Read "the shop is closed", "the car is red" and "Ana broke the vase"."""
    if not clause.does("exist", "alter", "paint") or (theme := theme_of(clause, things)) is None:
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
