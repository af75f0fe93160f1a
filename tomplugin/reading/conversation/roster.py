"""Who is in the conversation as a transcript unfolds, and the actions that bring that about."""

from tomplugin.beliefs.actions import Action, Attend, Enter, Leave
from tomplugin.beliefs.facts import HERE, LOCATION
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.views import View
from tomplugin.beliefs.world import World
from tomplugin.narration import describe
from tomplugin.reading.conversation.directions import Movement

_ELSEWHERE = "elsewhere"


class Roster:
    """Gathers actions, and keeps track of whom they leave in the conversation."""

    def __init__(self, context: View) -> None:
        people = context.people()
        self.actions: list[Action] = []
        self.names = {fold(person): person for person in people}
        self.scene = HERE
        """The place of the conversation."""
        self.keeps_company = True
        """Whether those who go out together stay within each other's earshot."""
        self._context = context
        self._places = {
            fold(person): belief.value
            for person in people
            if (belief := context.belief(person, LOCATION))
        }
        self._sent_away = {fold(person) for person in people if _was_sent_away(person, context)}
        self._unaware: set[str] = set()
        self._hidden: set[str] = set()
        self._rehearsal: World | None = None
        self._rehearsed = 0

    @property
    def is_in_story(self) -> bool:
        """Whether the conversation is at a place that a story has named."""
        return self.scene != HERE

    def view(self) -> View:
        """Return reality as it will be once the actions so far are recorded."""
        if not self.actions:
            return self._context
        if self._rehearsal is None:
            lens = self._context.lens
            self._rehearsal = World(lens.rules)
            for event in lens.log[: lens.end[1] if lens.end else lens.at]:
                self._rehearsal.append(event)
        self._rehearsal.record(self.actions[self._rehearsed :])
        self._rehearsed = len(self.actions)
        return self._rehearsal.view()

    def add(self, *actions: Action) -> None:
        """Append actions, and follow any movement in them."""
        self.actions += actions
        for action in actions:
            if isinstance(action, Attend):
                keys = set(map(fold, action.people))
                self._unaware = self._unaware - keys if action.attentive else self._unaware | keys
            elif isinstance(action, Enter | Leave):
                self._follow(action)

    def _follow(self, action: Enter | Leave) -> None:
        for person in action.people:
            key = fold(person)
            self.names.setdefault(key, person)
            self._places[key] = (action.place or self.scene) if isinstance(action, Enter) else None
            for state in (self._sent_away, self._unaware, self._hidden):
                state.discard(key)
            if isinstance(action, Enter) and action.secretly:
                self._hidden.add(key)

    def place(self, person: str) -> str | None:
        """Where `person` is, or `None` if they are away or new."""
        return self._places.get(fold(person))

    def is_away(self, person: str) -> bool:
        """Whether `person` has left, and so misses even what is posted in their channels."""
        return fold(person) in self._places and self.place(person) is None

    def open_with(self, speakers: list[str], there: dict[str, bool]) -> None:
        """Set the scene where the speakers are, with those who are `there` at first."""
        occupied = {place for place in self._places.values() if place}
        default = min(occupied) if len(occupied) == 1 else HERE
        self.scene = next(filter(None, map(self.place, speakers)), default)
        if new := tuple(one for one in there if there[one] and fold(one) not in self._places):
            self.add(Enter(people=new, place=self.scene, text=""))
        for person, early in there.items():
            if not early and self.scene == HERE == self.place(person):
                self.move(Movement((person,), "out"))

    def present(self) -> list[str]:
        """Return those who are at the scene."""
        return [name for name in self.names.values() if self.place(name) == self.scene]

    def change_scene(self, place: str) -> None:
        """Empty the scene, and set the next one at `place`."""
        self.move(Movement(tuple(self.present()), "out"))
        self.scene = place

    def follow(self, speaker: str) -> None:
        """Move the scene to wherever a story has taken the speaker."""
        if not self.is_aside(speaker):
            self.scene = self.place(speaker) or self.scene

    def move(self, movement: Movement, text: str = "") -> None:
        """Carry out a movement."""
        people, way, unnoticed = movement
        if way in ("attentive", "inattentive"):
            awake = way == "attentive"
            self.add(Attend(people=people, attentive=awake, noticed=not unnoticed, text=text))
        elif way != "out":
            secretly = unnoticed or way == "hiding"
            self.add(Enter(people=people, place=self.scene, secretly=secretly, text=text))
        elif len(people) > 1 and not unnoticed and self.keeps_company:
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
        if self.place(person) != self.scene or fold(person) in self._hidden:
            self.move(Movement((person,), "in"))
        if fold(person) in self._unaware:
            self.move(Movement((person,), "attentive"))

    def audience(self, speaker: str) -> tuple[frozenset[str], frozenset[str]]:
        """Return those who surely hear `speaker` speak aloud, and all who may."""
        place = self.place(speaker)
        there = {key: name for key, name in self.names.items() if self.place(key) == place}
        awake = (name for key, name in there.items() if key not in self._unaware)
        return frozenset(awake), frozenset(there.values())


def _was_sent_away(person: str, context: View) -> bool:
    """Whether the last that is known of `person` is a `leave` that the host recorded by itself."""
    belief = context.belief(person, LOCATION)
    if belief is None or belief.value is not None:
        return False
    event = belief.evidence.event
    leavers = tuple(fact.subject for fact in event.facts) or (person,)
    alone = len(context.lens.log.sources[event.source]) == 1
    return alone and event.text.startswith(describe(Leave(people=leavers)).rstrip("."))
