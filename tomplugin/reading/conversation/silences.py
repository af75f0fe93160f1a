"""What the rest of the talk shows about someone while they are silent.

People speak of the absent in the third person, keep things from them, and tell them what they
missed. Those who stayed take up what was said.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence

from tomplugin.reading.conversation.cues import SURE, Cues

_NEAR = 4
"""How many turns before or after a remark are searched for what it refers to."""

_HABIT = 20
"""How many silences it takes to tell what is usual in a conversation."""

_DISCUSSED, _DISCUSSING = 3, 0.2
"""In a debate, so many people are spoken of, each so often, and in this share of all turns."""


class Silences:
    """Finds, once, the turns that speak of each person as someone who is not listening."""

    def __init__(self, speakers: Sequence[str], cues: Sequence[Cues]) -> None:
        self._speakers, self._cues = speakers, cues
        self._remarks: dict[str, list[tuple[int, int]]] = {}
        self._subject: str | None = None
        latest: dict[str, int] = {}
        lengths: list[int] = []
        for index, said in enumerate(cues):
            if length := index - 1 - latest.pop(speakers[index], index - 1):
                lengths.append(length)
            if speakers[index] == self._subject:
                self._subject = None
            for person, weight in self._spoken_of(index, said, latest).items():
                self._remarks.setdefault(person, []).append((index, weight))
            latest[speakers[index]] = index
        self.usual = sorted(lengths)[len(lengths) * 9 // 10] if len(lengths) >= _HABIT else 0
        """The length that nine silences in ten keep within, or 0 if there are too few to tell."""
        self.is_debate = self._discuss_one_another()
        """Whether people speak of one another to their faces, as at a hearing or in a game."""
        if self.is_debate:
            self._remarks = {
                person: [each for each in found if self._cues[each[0]]["gone"] >= 2]
                for person, found in self._remarks.items()
            }

    def _discuss_one_another(self) -> bool:
        """Only remarks on someone who has just spoken, or is about to, are to their face."""
        turns = {
            index: person
            for person, found in self._remarks.items()
            for index, _ in found
            if person in self._speakers[max(0, index - 2 * _NEAR) : index + 2 * _NEAR]
        }
        discussed = sum(count >= _DISCUSSED for count in Counter(turns.values()).values())
        is_habit = len(turns) >= _DISCUSSING * len(self._speakers)
        return bool(self.usual) and discussed >= _DISCUSSED and is_habit

    def remarks(self, person: str, start: int, stop: int) -> list[tuple[int, int]]:
        """Return the turns in a span that speak of `person`, and how surely each shows them out."""
        found = self._remarks.get(person, [])
        return found[bisect_right(found, (start, 0)) : bisect_left(found, (stop, 0))]

    def takes_up(self, last: int, following: int) -> bool:
        """Whether the turn that ends a silence answers what was said during it."""
        said, before = self._cues[following], self._cues[following - 1]
        if self._speakers[following] in before.called and not before["welcome"] + before["recap"]:
            return True
        if said["reaction"] and not said.coming:
            return True
        fresh = self._topics(max(last + 1, following - _NEAR), following)
        return bool(said.topics & fresh - self._topics(last - _NEAR, last + 1))

    def reports_back(self, last: int, following: int) -> bool:
        """Whether the turn that ends a silence returns to an errand that the others had dropped."""
        errand = self._cues[last].topics
        if last and self._cues[last - 1].sending:
            errand |= self._cues[last - 1].topics
        meanwhile = self._topics(max(last + 1, following - _NEAR), following)
        return bool(self._cues[following].topics & errand - meanwhile)

    def _topics(self, start: int, stop: int) -> set[str]:
        return {word for said in self._cues[max(start, 0) : stop] for word in said.topics}

    def _spoken_of(self, index: int, said: Cues, latest: dict[str, int]) -> dict[str, int]:
        found: dict[str, int] = {}
        for sentence in said.sentences:
            plain = max(sentence.scores.get("gone", 0), sentence.scores.get("secret", 0))
            weight = SURE if plain >= 2 else 2 if said["secret"] else 1
            for person in set(sentence.named) - said.called - {self._speakers[index]}:
                found[person] = max(found.get(person, 0), weight)
        if said["pronoun"] and (person_meant := self._meant(index, found, latest)):
            earlier = self._cues[max(0, index - _NEAR) : index + 1]
            outsider = any(each["outsider"] for each in earlier)
            plain = max(said["gone"], said["secret"])
            weight = SURE if plain >= 2 else 1 + bool(plain)
            if outsider and person_meant not in found:
                weight = min(said["gone"], SURE - said.asks) or int(plain >= 2)
            if weight:
                self._subject = person_meant
                found[person_meant] = max(found.get(person_meant, 0), weight)
        return found

    def _meant(self, index: int, named: dict[str, int], latest: dict[str, int]) -> str | None:
        """Guess who "he" or "she" is: whoever was last meant, or is likeliest to have gone."""
        if named:
            return next(iter(named)) if len(named) == 1 else None
        if self._subject:
            return self._subject
        before = self._cues[index - 1] if index else Cues()
        mentioned = {name for each in before.sentences for name in each.named} - before.called
        if len(mentioned := mentioned - {*self._speakers[max(index - 1, 0) : index + 1]}) == 1:
            return mentioned.pop()
        talking = {*self._speakers[index : index + 2], *self._cues[index].called}
        recent = [name for name, _ in zip(reversed(latest), range(8), strict=False)]
        silent = [name for name in recent if name not in talking]
        soon = self._speakers[index + 2 : index + _NEAR]
        return max(
            silent,
            key=lambda name: (self._cues[latest[name]].going, name not in soon),
            default=None,
        )
