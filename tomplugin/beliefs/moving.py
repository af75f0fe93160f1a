"""Who perceives people coming, going and losing attention."""

from tomplugin.beliefs import names
from tomplugin.beliefs.actions import Attend, Enter, Leave
from tomplugin.beliefs.audiences import Audience
from tomplugin.beliefs.backlog import read_backlog
from tomplugin.beliefs.events import Mark
from tomplugin.beliefs.facts import LOCATION, Fact
from tomplugin.beliefs.stamper import Stamper


def enter(stamper: Stamper, action: Enter) -> None:
    """Record a departure from each place left, then the arrival and what it shows."""
    scene = stamper.scene
    people = stamper.actors(action.people)
    place = action.place
    if place is None:
        place = scene.place_of_person(people[0]) or scene.last_place.get(people[0])
        place = place or scene.default_place()
    elif names.fold(place) not in scene.kinds:
        place = names.checked(place, "place")
    text = stamper.words(action)
    returning = _returning(stamper, people, place) if stamper.rules.backlog else {}
    movers = _depart(stamper, action, people, place, text)

    facts = [Fact(one, LOCATION, place, "place") for one in (*movers, *action.carrying)]
    audience = stamper.audience(None if action.secretly else place, people, action.witnesses)
    marks = tuple(Mark("hiding", person) for person in people) if action.secretly else ()
    _survey(stamper, text, place, audience, people, tuple(facts), marks)
    for person, since in returning.items():
        read_backlog(stamper, person, since)


def _returning(stamper: Stamper, people: list[str], place: str) -> dict[str, int]:
    """Return those who come back to this place, or from being away, and when they left."""
    scene = stamper.scene
    absent = scene.absent[names.fold(place)]
    back = (one for one in people if one in absent or scene.is_away(one))
    return {one: absent.get(one, scene.left_at.get(one, 0)) for one in back}


def _depart(stamper: Stamper, action: Enter, people: list[str], place: str, text: str) -> list[str]:
    """Record that people leave where they were, and return those who really move."""
    scene = stamper.scene
    movers: list[str] = []
    origins: dict[str, list[str]] = {}
    for person in people:
        origin = scene.place_of_person(person)
        there = origin is not None and names.same(origin, place)
        if not there or action.secretly or person in scene.hiding or person in scene.inattentive:
            movers.append(person)
        if origin and person not in scene.hiding and (action.secretly or not there):
            origins.setdefault(origin, []).append(person)
    arrival = len(stamper.log) + len(origins)
    for origin, leavers in origins.items():
        seen = action.destination_seen and not action.secretly
        if not seen and text:
            words = stamper.describe(Leave(people=stamper.as_written(leavers), place=origin))
        else:
            words = text
        facts = tuple(
            Fact(one, LOCATION, place, "place") if seen else Fact(one, LOCATION, None)
            for one in (*leavers, *action.carrying)
        )
        stamper.emit(words, stamper.audience(origin, leavers), facts, unless=arrival)
    return movers


def leave(stamper: Stamper, action: Leave) -> None:
    """Record that people go, seen by those at the places that they leave."""
    scene = stamper.scene
    origins: dict[str | None, list[str]] = {}
    for person in stamper.actors(action.people):
        origin = scene.place_of_person(person)
        if origin is None and not scene.is_away(person):
            origin = action.place or scene.default_place()
        origins.setdefault(None if person in scene.hiding else origin, []).append(person)
    for origin, leavers in origins.items():
        text = action.text
        if text is None:
            text = stamper.describe(Leave(people=stamper.as_written(leavers), place=origin))
        marks = []
        for person in leavers:
            if origin and action.secretly:
                marks.append(Mark("slipped", person, origin))
            elif origin and person not in scene.whereabouts:
                marks.append(Mark("left", person, origin))
        audience = stamper.audience(None if action.secretly else origin, leavers, action.witnesses)
        facts = tuple(Fact(person, LOCATION, None) for person in leavers)
        stamper.emit(text, audience, facts, marks=tuple(marks))


def attend(stamper: Stamper, action: Attend) -> None:
    """Record that people stop or start attending. Those who start look around them."""
    scene = stamper.scene
    people = stamper.actors(action.people)
    place = scene.place_of_person(people[0])
    noticed = action.noticed or any(scene.inattentive.get(person) for person in people)
    in_sight = noticed and scene.hiding.isdisjoint(people)
    audience = stamper.audience(place if in_sight else None, people, action.witnesses)
    state = None if action.attentive else "noticed" if noticed else "unnoticed"
    marks = tuple(Mark("attention", person, state) for person in people)
    together = all(names.same(scene.place_of_person(person), place) for person in people)
    if action.attentive and place and together:
        _survey(stamper, stamper.words(action), place, audience, people, (), marks)
    else:
        stamper.emit(stamper.words(action), audience, marks=marks)


def _survey(
    stamper: Stamper,
    text: str,
    place: str,
    audience: Audience,
    lookers: list[str],
    facts: tuple[Fact, ...],
    marks: tuple[Mark, ...],
) -> None:
    """Record an event that shows who and what is at a place."""
    scene = stamper.scene
    things, scans = scene.sight(place)
    company = scene.company(place)
    slipped = scene.slipped.get(names.fold(place), set()).difference(lookers)
    if not slipped:
        stamper.emit(text, audience, facts, (*company, *things), scans, marks)
        return
    # Those who stayed go on thinking that someone who slipped out is there. The lookers do not.
    thought = sorted([*company, *(Fact(one, LOCATION, place, "place") for one in slipped)], key=str)
    stamper.emit(text, audience, facts, (*thought, *things), scans, marks)
    absent = tuple(Fact(one, LOCATION, None) for one in sorted(slipped))
    stamper.emit(text, stamper.audience(None, lookers), shown=absent)
