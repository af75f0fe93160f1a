"""Who is in the conversation as a transcript unfolds, and the actions that bring that about."""

from tomplugin.beliefs.actions import Action, Attend, Enter, Leave
from tomplugin.beliefs.facts import HERE, LOCATION
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.views import View
from tomplugin.narration import describe
from tomplugin.reading.conversation.directions import Movement

_ELSEWHERE = "elsewhere"


class Stage:
    """Gathers actions, and keeps track of whom they leave in the conversation."""

    def __init__(self, context: View) -> None:
        self.actions: list[Action] = []
        self._sent_away = {fold(one) for one in context.people() if _was_sent_away(one, context)}
        self._placed = {fold(one) for one in context.people() if context.belief(one, LOCATION)}
        self._names = {fold(person): person for person in context.people()}
        self._places = {key: context.get(name, LOCATION) for key, name in self._names.items()}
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
        self._sent_away -= keys
        self._placed |= keys
        hides = isinstance(action, Enter) and action.secretly
        self._hidden = self._hidden | keys if hides else self._hidden - keys
        place = (action.place or self._scene or HERE) if isinstance(action, Enter) else None
        self._places |= dict.fromkeys(keys, place)

    def place(self, person: str) -> str | None:
        """Where `person` is, or `None` if they are away or new."""
        return self._places.get(fold(person))

    def open_with(self, speakers: list[str], there: dict[str, bool]) -> None:
        """Set the scene where the first placed speaker is, with those who are `there` at first."""
        self._scene = next(filter(None, map(self.place, speakers)), None)
        if new := tuple(one for one in there if there[one] and fold(one) not in self._placed):
            self.add(Enter(people=new, place=self._scene, text=""))
        for person, early in there.items():
            if not early and self._scene == HERE == self.place(person):
                self.move(Movement((person,), "out"))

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
        """Put `person` openly in the conversation, attending, unless the host sent them away."""
        if fold(person) in self._sent_away:
            return
        if self.place(person) is None or self.is_aside(person) or fold(person) in self._hidden:
            self.move(Movement((person,), "in"))
        if fold(person) in self._unaware:
            self.move(Movement((person,), "attentive"))

    def audience(self, speaker: str) -> tuple[frozenset[str], frozenset[str]]:
        """Return those who surely hear `speaker` speak aloud, and all who may."""
        place = self.place(speaker)
        there = {key: name for key, name in self._names.items() if self.place(key) == place}
        awake = (name for key, name in there.items() if key not in self._unaware)
        return frozenset(awake), frozenset(there.values())


def _was_sent_away(person: str, context: View) -> bool:
    """Whether the last that is known of `person` is a `leave` that the host recorded by itself."""
    belief = context.belief(person, LOCATION)
    if belief is None or belief.value is not None:
        return False
    event = belief.evidence.event
    leavers = tuple(fact.subject for fact in event.facts) or (person,)
    alone = all(not other.speech for other in context.lens.log.sources[event.source])
    return alone and event.text.startswith(describe(Leave(people=leavers)).rstrip("."))
