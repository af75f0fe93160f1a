"""When each speaker was away, judged from the whole conversation.

No one remark settles it. What people say as they go is weighed with how the others answer, how
long they then keep silent, and how they next speak or are greeted.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from tomplugin.reading.conversation.cues import SURE, Cues, Names, cues
from tomplugin.reading.conversation.silences import Silences
from tomplugin.reading.formats import Turn

_REPLIES = 3
"""How many turns an answer to a hello or a goodbye may lag behind it."""


_LONG_UNHEARD = 8
"""After this many turns with no word from or about someone, a slight sign of arriving will do."""


class Stated(NamedTuple):
    """A coming or going that the narrator states, just before a turn."""

    turn: int
    arrives: bool
    in_company: bool = False


class Absence(NamedTuple):
    """The turns that someone missed: from `start` up to `end`, or to the last if that is `None`."""

    person: str
    start: int
    end: int | None


def absences(turns: Sequence[Turn], stated: Mapping[str, list[Stated]]) -> list[Absence]:
    """Return the absences that the wording of `turns` shows and the narrator does not state."""
    talk = _Talk(turns, stated)
    return [absence for person in talk.spoke for absence in talk.absences(person)]


class _Talk:
    def __init__(self, turns: Sequence[Turn], stated: Mapping[str, list[Stated]]) -> None:
        self.speakers = [turn.speaker for turn in turns]
        self.stated = stated
        self.spoke: dict[str, list[int]] = {}
        for index, speaker in enumerate(self.speakers):
            self.spoke.setdefault(speaker, []).append(index)
        names = Names({*self.spoke, *stated})
        self.cues = [cues(turn.text, names) for turn in turns]
        self.silences = Silences(self.speakers, self.cues)
        self.named: dict[str, list[int]] = {}
        for index, said in enumerate(self.cues):
            for person in {name for sentence in said.sentences for name in sentence.named}:
                self.named.setdefault(person, []).append(index)
        self.entrances = {move.turn for moves in stated.values() for move in moves if move.arrives}
        self.exits = {move.turn for moves in stated.values() for move in moves if not move.arrives}
        self.opening = next(
            (index for index, said in enumerate(self.cues) if not _is_greeting(said)), len(turns)
        )

    def absences(self, person: str) -> Iterator[Absence]:
        own = self.spoke[person]
        if self._next_stated(person, -1, own[0]) is None and self._is_late(person, own[0]):
            yield Absence(person, 0, self._entrance(person, -1, own[0]))
        intent = 0
        for last, following in zip_longest(own, own[1:]):
            move = self._next_stated(person, last, following)
            earlier = self._last_stated(person, last)
            gone = earlier if earlier and not earlier.arrives else None
            if (move and not move.arrives) or (gone and gone.in_company):
                intent = 0
                continue
            if last and self.speakers[last - 1] != person:
                intent = max(intent, self._sent_off(person, last - 1))
            if gone and gone.turn == last and self._coming(person, last - 1, last) < 2:
                intent = SURE
            absence, intent = self._gap(person, last, following, move, intent)
            if absence is not None:
                yield absence

    def _gap(
        self, person: str, last: int, following: int | None, back: Stated | None, intent: int
    ) -> tuple[Absence | None, int]:
        """Judge the silence after a turn. Also return any intent to go that outlasts it."""
        stop = back.turn if back else len(self.cues) if following is None else following
        returning = (
            SURE if back else 0 if following is None else self._coming(person, last, following)
        )
        if following is not None and not back and self.cues[following].stayed:
            return None, 0
        if following is not None and self.cues[following]["staying"] and stop - last <= 2:
            return None, 0
        end = None if following is None and not back else stop
        if following is not None and not back:
            end = self._entrance(person, last, following)
        lingering = 0
        for score, start in self._departures(person, last, stop, intent, returning):
            if start >= stop:
                lingering = max(lingering, 0 if returning >= 2 else score)
                continue
            borne_out = self._borne_out(person, range(start, stop), last, score, returning)
            if score + min(returning, SURE) + borne_out >= SURE:
                return Absence(person, start, end if end is None else max(start, end)), 0
        for index, weight in self.silences.remarks(person, last + 1, stop):
            if weight + min(returning, 1) >= SURE:
                start = last + 1 if index - last <= _REPLIES else index - 1
                return Absence(person, start, end if end is None else max(start, end)), 0
        return None, lingering

    def _borne_out(self, person: str, gap: range, last: int, going: int, returning: int) -> int:
        """How far the talk during a silence, and its length, bear out signs of going or coming."""
        speaks_again = gap.stop < len(self.cues) and self.speakers[gap.stop] == person
        if not going and not (returning >= 2 and speaks_again):
            return 0
        near = self.silences.remarks(person, gap.start, min(gap.stop, gap.start + 2 * _REPLIES))
        spoken_of = max((weight for _, weight in near), default=0)
        if not going:
            noted = spoken_of + bool(self.cues[gap.stop]["arriving"]) >= 2
            return len(gap) >= 2 and (noted or self._opens_afresh(gap.stop))
        said = self.cues[last]
        guessed = going == said.going > said["leaving"] + said["parting"]
        if self.stated and (guessed or going == said["leaving"] == 1) and returning < 2:
            return spoken_of
        if returning < 2 and self._is_only_waiting(gap, said, going, speaks_again=speaks_again):
            return spoken_of
        may_go = len(gap) >= 2 and not self.stated and said.may_go
        if not speaks_again:
            return spoken_of + (2 if may_go else len(gap) >= (1 if going >= 2 else 3))
        if going < SURE and returning < 2 and self.silences.takes_up(last, gap.stop):
            return spoken_of + (len(gap) >= len(self.spoke) + 2) - 1
        silent = len(gap) >= (2 if returning or going >= 2 else len(self.spoke) + 2)
        if going == 1 and may_go:
            return 2
        return spoken_of + silent + (len(gap) >= 2 and self.silences.reports_back(last, gap.stop))

    def _is_only_waiting(self, gap: range, said: Cues, going: int, *, speaks_again: bool) -> bool:
        """Whether a silence shows nothing, since those who stay keep silences like it."""
        faint = going <= said.going and said["leaving"] + said["parting"] < 2
        usual = len(gap) <= self.silences.usual
        if self.silences.is_debate:
            return going < SURE and (faint or usual)
        return faint and usual and speaks_again

    def _departures(
        self, person: str, last: int, stop: int, intent: int, returning: int
    ) -> Iterator[tuple[int, int]]:
        """Yield each moment at which `person` may have gone, after a score for it, best first."""
        going = self._going(last, intent)
        start = self._after_send_off(person, last + 1, stop, returning)
        replies = range(last + 1, min(last + 1 + _REPLIES, stop))
        farewell = max((self._farewell(person, reply) for reply in replies), default=0)
        if going < 2 and farewell < 2 and self._is_answered(last):
            going = farewell = 0
        remarked = any(
            self.cues[index]["gone"] and not self._names_others(index, "gone", person)
            for index in range(start, min(start + 2, stop))
        )
        if going or farewell >= SURE or self._is_seen_off(person, last, stop):
            yield going + farewell + 2 * remarked, start
        for index in self._naming(person, last, stop):
            said = self.cues[index]
            if said.about("gone", person):
                yield SURE, start if index - start < _REPLIES else index
            elif sent := self._sent_off(person, index):
                yield sent, self._after_send_off(person, index + 1, stop, returning)
        if not going:
            yield 0, last + 1

    def _is_answered(self, index: int) -> bool:
        """Whether a turn asks something of someone by name, who then replies to it."""
        said = self.cues[index]
        replier = self.speakers[index + 1 : index + 2]
        return said.asks and not said["parting"] and not said.called.isdisjoint(replier)

    def _is_seen_off(self, person: str, last: int, stop: int) -> bool:
        """Whether a turn is answered by a goodbye from someone who then goes on talking."""
        reply = last + 1
        if reply >= stop or self.cues[reply]["goodbye"] < 2:
            return False
        stays = self.speakers[reply] in self.speakers[reply + 1 : min(stop, reply + _LONG_UNHEARD)]
        return stays and self._farewell(person, reply) >= 2 and not self._follows_leaver(reply)

    def _going(self, index: int, intent: int) -> int:
        """How surely the speaker of a turn is going, given an `intent` from their last turn."""
        said = self.cues[index]
        if said["staying"]:
            return 0
        entrance = Stated(index, arrives=True)
        just_came = said.coming >= 2 or self._last_stated(self.speakers[index], index) == entrance
        if just_came and not said["leaving"] and said["parting"] < 2:
            return 0
        if intent and not said["refusal"]:
            held = self.cues[index - 1]["holding"] or self.cues[index - 1].asks
            brief = said.substance <= 6
            kept = held or said["goodbye"] or said.going or (brief and not said.asks)
            return max(said.going + said["goodbye"], intent + bool(said.going) - (0 if kept else 2))
        if self._follows_leaver(index):
            with_them = said["too"] if self.cues[index - 1].going >= SURE else 0
            return said.going + with_them + (2 if said["goodbye"] >= SURE else 0)
        named = {name for sentence in said.sentences for name in sentence.named}
        to_one = len(said.addressees("goodbye") or named) == 1 and said["goodbye"] < SURE
        if to_one and not said.going and len(self.spoke) > 2:
            return 0
        return said.going + said["goodbye"]

    def _follows_leaver(self, index: int) -> bool:
        """Whether a goodbye in this turn would answer someone else's."""
        return any(
            before + 1 in self.exits
            or (
                self.speakers[before] != self.speakers[index]
                and max(self.cues[before].going, self.cues[before]["goodbye"]) >= 2
            )
            for before in range(max(0, index - _REPLIES), index)
        )

    def _farewell(self, person: str, index: int) -> int:
        """How surely a turn sees `person` off, and is not its own speaker's goodbye."""
        said = self.cues[index]
        recent = range(max(0, index - _REPLIES - 1), index + 1)
        if any(
            self.speakers[i] == self.speakers[index] and self.cues[i].going >= 2 for i in recent
        ):
            return 0
        wishes = min(said["goodbye"] + said["sendoff"], 2)
        if said.addressees("goodbye") == {person}:
            return wishes + (said["goodbye"] >= 2)
        opening = said.sentences[0].called if said.sentences else ()
        return wishes if person in opening or not opening else 0

    def _sent_off(self, person: str, index: int) -> int:
        """How surely a turn sends `person` out, or says goodbye to them alone."""
        said = self.cues[index]
        if self._farewell(person, index) >= SURE:
            return SURE
        if person in said.company:
            return said.going
        if called := said.addressees("dismissal") or said.called:
            return said.sending if person in called else 0
        answer = self.cues[index + 1] if self.speakers[index + 1 : index + 2] == [person] else None
        agrees = answer is not None and (answer["assent"] or answer.going)
        return min(said.sending, 2) if agrees else 0

    def _after_send_off(self, person: str, index: int, stop: int, returning: int) -> int:
        """Skip the turns that are said to someone on their way out."""
        limit = min(stop, index + len(self.spoke) + 1)
        if index < stop == limit < len(self.cues) and self.speakers[stop] == person:
            answer = self.cues[stop]
            parting = answer["goodbye"] or (answer["assent"] and answer.substance <= 8)
            moved_on = any(self.cues[between]["moving-on"] for between in range(index, stop))
            if parting and not (returning or moved_on) and person in self.cues[index].called:
                return stop
        while index < limit:
            said = self.cues[index]
            answered = index + 1 == stop < len(self.cues) and not returning
            asked = answered and (person in said.called or (said.asks and not said.called))
            if not (asked and not said["moving-on"]) and not _sees_off(said, person, answered):
                break
            index += 1
        return index

    def _is_late(self, person: str, first: int) -> bool:
        if first == 0 or self.cues[first].stayed:
            return False
        said = self.cues[first]
        earlier = self._naming(person, -1, self._entrance(person, -1, first))
        awaited = any(self.cues[index].about("awaited", person) for index in earlier)
        spoken_of = max(
            (weight for _, weight in self.silences.remarks(person, 0, first)), default=0
        )
        if said.coming >= SURE or awaited or spoken_of >= SURE:
            return True
        if first <= max(self.opening, 1) or any(person in self.cues[i].called for i in earlier):
            return False
        score = self._coming(person, -_REPLIES, first)
        if (
            first >= max(_LONG_UNHEARD, 2 * len(self.spoke))
            and not earlier
            and score + said["crowd"]
        ):
            return True
        return score + max(first >= 3, spoken_of) >= SURE or score >= said["hello"] >= 2

    def _coming(self, person: str, last: int, index: int) -> int:
        """How surely a turn is the first of someone who has just come."""
        said = self.cues[index]
        if said.stayed:
            return 0
        if last >= 0 and index - last <= _REPLIES and self._seems_to_arrive(person, last):
            return said.coming if said.coming >= SURE else 0
        around = range(max(0, last + 1, index - 2), min(index + _REPLIES, len(self.cues)))
        welcome = max((self._welcome(person, i, index) for i in around if i != index), default=0)
        if said["behind"] and welcome < SURE:
            welcome = 0
        if last >= 0 and index + 1 < len(self.cues) and self.cues[index + 1].called <= {person}:
            welcome = max(welcome, self.cues[index + 1]["recap"])
        return said.coming + welcome + (0 if self._greets_newcomer(index) else said["hello"])

    def _opens_afresh(self, index: int) -> bool:
        """Whether a turn opens with hello or a word of return, as no mere question does."""
        opening = self.cues[index].sentences[0].scores if self.cues[index].sentences else {}
        brief = self.cues[index].substance <= 12 and not self.cues[index]["behind"]
        return opening.get("hello", 0) >= 2 or (brief and "arriving" in opening)

    def _seems_to_arrive(self, person: str, index: int) -> bool:
        """Whether the greetings just after a turn are for that turn, and not for the next."""
        said = self.cues[index]
        greeted = self.cues[index + 1]["welcome"] and person in self.cues[index + 1].called
        return not said.going and (said.coming + said["hello"] >= 2 or bool(greeted))

    def _welcome(self, person: str, index: int, spoken: int) -> int:
        said = self.cues[index]
        if self.speakers[index] == person or index <= self.opening:
            return 0
        if person in said.called:
            arriving = said.coming >= 2 or len(said.called) > 1 or index in self.entrances
            answered = index < spoken and not said["welcome"] >= SURE
            return (
                0 if arriving or (answered and self._is_fresh(index)) else min(said["welcome"], 3)
            )
        unannounced = self.cues[spoken]["hello"] or not self.cues[spoken].coming
        answers = index == spoken + 1 and not said.called
        return min(said["welcome"], 2) if answers and unannounced else 0

    def _is_fresh(self, index: int) -> bool:
        """Whether a turn is its speaker's first, or ends a silence."""
        own = self.spoke[self.speakers[index]]
        position = bisect_left(own, index)
        return position == 0 or index - own[position - 1] > len(self.spoke) + 1

    def _greets_newcomer(self, index: int) -> bool:
        said = self.cues[index]
        first = self.spoke[self.speakers[index]][0] == index
        for before in range(max(0, index - _REPLIES), index + 1):
            came = self.cues[before].coming + self.cues[before]["hello"] >= 2 and before < index
            if before in self.entrances or (came and before > self.opening):
                return not first or len(said.called) == 1
        return len(said.called) == 1 and not self._is_fresh(index)

    def _entrance(self, person: str, last: int, following: int) -> int:
        """Someone hears the greeting that they answer. Nothing else that is said lets them in."""
        for index in range(max(last + 1, following - 2), following):
            said = self.cues[index]
            opening = said.sentences[:2]
            greets = any("welcome" in each.scores and person in each.called for each in opening)
            if greets and (index + 1 == following or _is_greeting(self.cues[index + 1])):
                return index
        return following

    def _naming(self, person: str, after: int, before: int) -> list[int]:
        named = self.named.get(person, [])
        return named[bisect_right(named, after) : bisect_left(named, before)]

    def _names_others(self, index: int, kind: str, person: str) -> bool:
        said = self.cues[index]
        named = {name for each in said.sentences if kind in each.scores for name in each.named}
        return bool(named - said.called - {person})

    def _last_stated(self, person: str, index: int) -> Stated | None:
        moves = self.stated.get(person, [])
        position = bisect_right(moves, index, key=lambda move: move.turn)
        return moves[position - 1] if position else None

    def _next_stated(self, person: str, last: int, following: int | None) -> Stated | None:
        moves = self.stated.get(person, [])
        position = bisect_right(moves, last, key=lambda move: move.turn)
        if position < len(moves) and (following is None or moves[position].turn <= following):
            return moves[position]
        return None


def _is_greeting(said: Cues) -> bool:
    return bool(said["hello"] or said["welcome"]) or said.substance <= 3


def _sees_off(said: Cues, person: str, answered: bool) -> bool:
    """Whether a turn is wholly for someone who is going. Any more, and they may have missed it."""
    if said["gone"] or said.called - {person}:
        return False
    if said["holding"] >= SURE or (said["holding"] and (answered or person in said.called)):
        return person in said.called or not said["moving-on"]
    if person in said.called:
        for_them = 0 if said["moving-on"] else sum(each.to_you for each in said.sentences)
        return said.substance - for_them <= 2
    return said.substance <= 1 and any(
        said[kind] for kind in ("goodbye", "sendoff", "assent", "too")
    )
