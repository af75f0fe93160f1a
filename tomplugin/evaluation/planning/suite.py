"""A seeded reconstruction of the NCP-ExploreToM tasks, whose own code is not published.

Six belief forms over four targets give 24 base goals. These, 64 pairs and 32 triples are cast in
each of five settings, which makes 600 tasks. No task is chosen by whether it can be solved.
"""

from collections.abc import Iterator
from itertools import combinations, product
from random import Random
from typing import NamedTuple

from tomplugin.planning.task import Attribute, Goal, Task

PAIRS, TRIPLES = 64, 32

FORMS = {
    "true": (0, 0),
    "false": (0, 1),
    "true about true": (0, 0, 0),
    "true about false": (0, 1, 1),
    "false about true": (0, 0, 1),
    "false about false": (0, 1, 2),
}
"""Which of three values holds in reality, for B, and for what A thinks that B believes."""

TARGETS: dict[str, Attribute] = {
    "object's room": "room",
    "person's room": "room",
    "object's container": "container",
    "object's state": "state",
}


class _Setting(NamedTuple):
    people: str
    rooms: str
    containers: str
    objects: dict[str, str]


_SETTINGS = {
    "government building": _Setting(
        "Amara, Boris, Chen, Dalia, Emil",
        "lobby, archive, council chamber",
        "filing cabinet, safe, briefcase, mail sack",
        {
            "permit": "signed, stamped, torn",
            "laptop": "locked, wiped, charged",
            "ballot": "marked, folded, spoiled",
        },
    ),
    "hospital": _Setting(
        "Farah, Goran, Hana, Idris, Jun",
        "ward, pharmacy, operating theatre",
        "cupboard, cooler, locker, supply bin",
        {
            "syringe": "filled, empty, sterile",
            "chart": "updated, smudged, signed",
            "monitor": "muted, calibrated, broken",
        },
    ),
    "hotel": _Setting(
        "Kofi, Lena, Mateo, Nadia, Omar",
        "foyer, suite, laundry",
        "wardrobe, hamper, suitcase, trunk",
        {
            "keycard": "active, expired, bent",
            "towel": "damp, folded, stained",
            "kettle": "full, boiling, unplugged",
        },
    ),
    "military base": _Setting(
        "Priya, Quentin, Rosa, Sami, Tomas",
        "barracks, hangar, mess hall",
        "footlocker, crate, duffel bag, toolbox",
        {
            "radio": "tuned, jammed, silent",
            "map": "annotated, rolled, soaked",
            "helmet": "polished, dented, painted",
        },
    ),
    "wedding reception": _Setting(
        "Uma, Viktor, Wren, Ximena, Yusuf",
        "ballroom, kitchen, cloakroom",
        "gift box, basket, chest, handbag",
        {
            "bouquet": "tied, wilted, trimmed",
            "cake": "iced, sliced, squashed",
            "camera": "loaded, flat, cracked",
        },
    ),
}


class Item(NamedTuple):
    """One task of the suite, with the form and target of each of its base goals."""

    id: str
    setting: str
    bases: tuple[tuple[str, str], ...]
    task: Task

    @property
    def groups(self) -> dict[str, str]:
        """The group that the task falls in, for each way of splitting the results."""
        forms = [form for form, _ in self.bases]
        return {
            "truth value": "false" if any("false" in form for form in forms) else "true",
            "order": str(max(len(FORMS[form]) - 1 for form in forms)),
            "goal size": str(len(forms)),
            "setting": self.setting,
        }


def suite(seed: int = 0) -> list[Item]:
    """Return the 600 tasks."""
    random = Random(seed)
    bases = list(product(FORMS, TARGETS))
    shapes = [
        *combinations(bases, 1),
        *random.sample(list(combinations(bases, 2)), PAIRS),
        *random.sample(list(combinations(bases, 3)), TRIPLES),
    ]
    return [
        Item(f"{name.split()[0]}-{number}", name, shape, _task(setting, shape, random))
        for number, shape in enumerate(shapes, 1)
        for name, setting in _SETTINGS.items()
    ]


def layered_task(seed: int = 0) -> Task:
    """Return a task for 4 people and 3 objects, with goals at orders 0 to 3 on each object."""
    random = Random(seed)
    setting = random.choice(list(_SETTINGS.values()))
    scene = _task(setting, (), random)
    people = scene.people[:4]
    goals = []
    for thing in scene.objects:
        attribute = random.choice(list(TARGETS.values())[1:])
        chain, value = random.sample(people, 3), None
        for order in range(4):
            value = random.choice([v for v in _values(setting, thing, attribute) if v != value])
            believers = tuple(chain[3 - order :])
            goals.append(Goal(chain=believers, subject=thing, attribute=attribute, value=value))
    return scene.model_copy(update={"people": people, "goals": tuple(goals)})


def _task(setting: _Setting, shape: tuple[tuple[str, str], ...], random: Random) -> Task:
    people, rooms = setting.people.split(", "), setting.rooms.split(", ")
    return Task(
        people=tuple(people),
        rooms=tuple(rooms),
        objects=tuple(setting.objects),
        containers={name: random.choice(rooms) for name in setting.containers.split(", ")},
        goals=tuple(_goals(setting, shape, random)),
    )


def _goals(setting: _Setting, shape: tuple[tuple[str, str], ...], random: Random) -> Iterator[Goal]:
    believers = random.sample(setting.people.split(", "), 5)
    things = random.sample(list(setting.objects), 3)
    subjects = [(believers if "person" in target else things).pop() for _, target in shape]
    for (form, target), subject in zip(shape, subjects, strict=True):
        attribute = TARGETS[target]
        values = random.sample(_values(setting, subject, attribute), 3)
        pair = random.sample(believers, 2)
        for order, choice in enumerate(FORMS[form]):
            chain = tuple(pair[2 - order :])
            yield Goal(chain=chain, subject=subject, attribute=attribute, value=values[choice])


def _values(setting: _Setting, subject: str, attribute: Attribute) -> list[str]:
    if attribute == "state":
        return setting.objects[subject].split(", ")
    return (setting.rooms if attribute == "room" else setting.containers).split(", ")
