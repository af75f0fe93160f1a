"""Who is in the conversation as a transcript unfolds, and the actions that bring that about."""

from tomplugin.beliefs.actions import Action, Attend, Enter, Leave
from tomplugin.beliefs.facts import HERE, LOCATION
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.views import View
from tomplugin.reading.conversation.directions import Movement

_ELSEWHERE = "elsewhere"


class Stage:
    """Gathers actions, and keeps track of whom they leave in the conversation."""

    def __init__(self, context: View) -> None:
        self.actions: list[Action] = []
        self._context = context
        self._names = {fold(person): person for person in context.people()}
        self._places: dict[str, str | None] = {}
        self._scene: str | None = None
        self._unaware: set[str] = set()
        self._hidden: set[str] = set()

    def add(self, action: Action) -> None:
        """Append an action, and follow any movement in it."""
        self.actions.append(action)
        if not isinstance(action, Enter | Leave | Attend):
            return
        keys = {fold(person) for person in action.people}
        self._names |= {fold(person): person for person in action.people}
        if isinstance(action, Attend):
            self._unaware = self._unaware - keys if action.attentive else self._unaware | keys
            return
        hides = isinstance(action, Enter) and action.secretly
        self._hidden = self._hidden | keys if hides else self._hidden - keys
        place = (action.place or self._scene or HERE) if isinstance(action, Enter) else None
        self._places |= dict.fromkeys(keys, place)

    def is_new(self, person: str) -> bool:
        """Whether nothing so far says where `person` is, or that they have gone."""
        return fold(person) not in self._places and fold(person) not in self._names

    def place(self, person: str) -> str | None:
        """Where `person` is, or `None` if they are away or new."""
        key = fold(person)
        if key not in self._places:
            return self._context.get(person, LOCATION) if key in self._names else None
        return self._places[key]

    def open_with(self, speakers: list[str], present: list[str]) -> None:
        """Set the scene where the first placed speaker is, and put those `present` in it."""
        self._scene = next(filter(None, map(self.place, speakers)), None)
        if new := tuple(filter(self.is_new, present)):
            self.add(Enter(people=new, place=self._scene, text=""))

    def move(self, movement: Movement, text: str = "") -> None:
        """Carry out a movement. People who go out together stay within each other's earshot."""
        people, way, unnoticed = movement
        if way in ("attentive", "inattentive"):
            awake = way == "attentive"
            self.add(Attend(people=people, attentive=awake, noticed=not unnoticed, text=text))
        elif way != "out":
            secretly = unnoticed or way == "hiding"
            place = self._scene or (HERE if self.is_aside(people[0]) else None)
            self.add(Enter(people=people, place=place, secretly=secretly, text=text))
        elif len(people) > 1 and not unnoticed:
            self.add(Leave(people=people, text=text))
            self.add(Enter(people=people, place=_ELSEWHERE, text=""))
        elif text or any(map(self.place, people)):
            self.add(Leave(people=people, secretly=unnoticed, text=text))

    def is_aside(self, person: str) -> bool:
        """Whether `person` went out in company."""
        return self.place(person) == _ELSEWHERE

    def bring_in(self, person: str) -> None:
        """See to it that `person` is openly in the conversation, and paying attention."""
        if self.place(person) is None or self.is_aside(person) or fold(person) in self._hidden:
            self.move(Movement((person,), "in"))
        if fold(person) in self._unaware:
            self.move(Movement((person,), "attentive"))

    def perceivers(self, speaker: str) -> list[str]:
        """Everyone who may hear what `speaker` says aloud."""
        place = self.place(speaker)
        return [name for name in self._names.values() if self.place(name) == place]
