"""Who perceives things being moved, changed, opened and looked into."""

from tomplugin.beliefs import moving
from tomplugin.beliefs.actions import Change, Container, Enter, Happen, Leave, Look
from tomplugin.beliefs.events import Mark
from tomplugin.beliefs.facts import LABEL, LOCATION, Fact, Kind
from tomplugin.beliefs.names import fold, same
from tomplugin.beliefs.scene import Scene
from tomplugin.beliefs.stamper import Stamper
from tomplugin.errors import InputError


def change(stamper: Stamper, action: Change) -> None:
    """Record that an attribute takes a value, seen by those at the place."""
    scene, subject, value = stamper.scene, action.subject, action.value
    if not fold(subject) or not fold(action.attribute):
        raise InputError("A change needs a subject and an attribute that are not blank.")
    facts: tuple[Fact, ...]
    marks: tuple[Mark, ...] = ()
    if fold(action.attribute) != LOCATION:
        actors, place = _setting(stamper, action.by, action.place, subject)
        facts = (Fact(subject, action.attribute, value, None, action.visible),)
    elif fold(subject) in scene.people:
        _move_person(stamper, action)
        return
    elif value is None:
        actors, place = _setting(stamper, action.by, action.place, subject)
        facts = (Fact(subject, LOCATION, None),)
    else:
        kind = _kind(scene, value, action.kind)
        where = action.place or (value if kind == "place" and not action.by else None)
        actors, place = _setting(stamper, action.by, where, value, subject)
        facts = (Fact(subject, LOCATION, value, kind),)
        if kind in ("container", "surface"):
            facts += _standing(scene, value, place)
        if kind == "container" and actors:
            marks = _stash(stamper, value)
    audience = stamper.audience(place, actors, action.witnesses)
    stamper.emit(stamper.words(action), audience, facts, marks=marks)


def container(stamper: Stamper, action: Container) -> None:
    """Record that a container is met, opened or closed, and what it then shows."""
    scene, name = stamper.scene, action.name
    actors, place = _setting(stamper, action.by, action.place, name)
    facts = _standing(scene, name, place)
    if action.label is not None:
        facts += (Fact(name, LABEL, action.label, None, True),)
    marks = [*_stash(stamper, name)] if actors else []
    if action.open is not None:
        marks.append(Mark("open", name, "yes" if action.open else None))
    if action.transparent is not None:
        marks.append(Mark("transparent", name, "yes" if action.transparent else None))
    shown, scans = scene.sight(name) if action.open or action.transparent else ((), ())
    audience = stamper.audience(place, actors, action.witnesses)
    stamper.emit(stamper.words(action), audience, facts, shown, scans, tuple(marks))


def look(stamper: Stamper, action: Look) -> None:
    """Record a look, which those around see, and what it shows, which only the looker sees."""
    scene = stamper.scene
    actors, place = _setting(stamper, action.by, None)
    text = stamper.words(action)
    unseen = actors[0] in scene.hiding
    stamper.emit(text, stamper.audience(None if unseen else place, actors, action.witnesses))
    things, scans = scene.sight(action.target)
    shown = (*scene.company(action.target), *things)
    stamper.emit(text, stamper.audience(None, actors), shown=shown, scans=scans)


def happen(stamper: Stamper, action: Happen) -> None:
    """Record anything else, seen by those at the place."""
    actors, place = _setting(stamper, action.by, action.place)
    audience = stamper.audience(place, actors, action.witnesses)
    stamper.emit(stamper.words(action), audience, action.facts)


def _setting(
    stamper: Stamper, by: str | None, place: str | None, *near: str
) -> tuple[tuple[str, ...], str | None]:
    """Return the actor and the place. With neither, it is by the first of `near` to have one."""
    scene = stamper.scene
    if by is not None:
        actor = stamper.actor(by)
        return (actor,), place or scene.place_of_person(actor)
    for name in near:
        place = place or scene.place_of(name)
    return (), place or scene.default_place()


def _kind(scene: Scene, holder: str, stated: Kind | None) -> Kind:
    if fold(holder) in scene.people:
        return "person"
    return stated or scene.kinds.get(fold(holder), "container")


def _stash(stamper: Stamper, container: str) -> tuple[Mark, ...]:
    """Return the mark of a container that a deed introduces, and a look around does not show."""
    scene, key = stamper.scene, fold(container)
    is_new = key not in scene.kinds and key not in scene.locations
    return (Mark("stash", container),) if is_new and stamper.rules.containers_hide else ()


def _standing(scene: Scene, holder: str, place: str | None) -> tuple[Fact, ...]:
    """Return that a container in use stands at the place, unless something there holds it."""
    if place is None or same(holder, place):
        return ()
    known = scene.locations.get(fold(holder))
    if known and known.kind != "place" and same(scene.place_of(holder) or place, place):
        return ()
    return (Fact(holder, LOCATION, place, "place"),)


def _move_person(stamper: Stamper, action: Change) -> None:
    people, text, witnesses = (action.subject,), action.text, action.witnesses
    if action.value is None:
        moving.leave(stamper, Leave(people=people, text=text, witnesses=witnesses))
    else:
        arrival = Enter(people=people, place=action.value, text=text, witnesses=witnesses)
        moving.enter(stamper, arrival)
