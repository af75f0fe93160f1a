"""One reading of one document, piece by piece."""

from collections.abc import Iterator, Sequence

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import HumanMessage, SystemMessage

from tomplugin.beliefs.actions import Action, Enter, Leave, Say
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.views import View
from tomplugin.models import call_structured
from tomplugin.prompting import prompt
from tomplugin.reading import delivery
from tomplugin.reading.formats import Turn
from tomplugin.reading.model.actions import change, narrated, spoken
from tomplugin.reading.model.checks import check_steps
from tomplugin.reading.model.inference import Inference
from tomplugin.reading.model.lines import LONGEST_SHOWN, Line, listed, pieces, quoted
from tomplugin.reading.model.private import PrivateWords
from tomplugin.reading.model.standing import AWAY, Standing, Update, retired
from tomplugin.reading.model.steps import Step, Steps
from tomplugin.reading.reader import Reading

_NEIGHBOURS = 4
"""How many lines on each side of a piece are shown with it."""
_NEIGHBOUR_CHARACTERS = 600


class Document:
    """The lines of a text, and what has been made of them so far."""

    def __init__(self, lines: Sequence[Line], context: View) -> None:
        self._lines, self._context = lines, context
        self._standing = Standing(context)
        self._private = PrivateWords(lines)
        self._people = {fold(name) for name in context.people()}
        self._people |= {fold(name) for line in lines for name in _named_by(line)}
        self._text = " ".join(line.text for line in lines).casefold().replace("_", " ")
        self._placed = {fold(name) for name in context.people()}
        self._left_out: set[str] = set()
        self._there_from_start: list[str] = []
        self._start: tuple[int, str] | None = None
        """How many actions come before the first turn, and where that turn is."""
        self._venue: str | None = None
        self._updates: list[tuple[int, Step, Update]] = []
        """Each change, with how many actions there were once it was added."""
        self._starts: dict[int, int] = {}
        """For each line, how many actions come before it."""
        self._flashbacks: list[tuple[int, Action]] = []
        self._reading = Reading()

    def read(self, model: BaseChatModel, characters: int, inference: Inference | None) -> Reading:
        """Return the whole reading, or raise `ModelError`."""
        for piece in pieces(self._lines, characters):
            by_line: dict[int, list[Step]] = {}
            for step in self._steps(model, piece):
                by_line.setdefault(step.line, []).append(step)
            for line in piece:
                self._add(line, by_line.get(line.number, []))
                for notice in line.after:
                    self._append(delivery.change(notice))
        late = self._flashbacks[::-1]
        ended = retired([update for *_, update in self._updates], inference)
        for (index, step, _), facts in zip(self._updates, ended, strict=True):
            late += [(index, change(step, fact, "")) for fact in facts]
        if self._start and self._there_from_start:
            index, place = self._start
            late.append((index, Enter(people=tuple(self._there_from_start), place=place, text="")))
        for index, action in sorted(late, key=lambda pair: pair[0], reverse=True):
            self._reading.actions.insert(index, action)
        return self._reading

    def _steps(self, model: BaseChatModel, piece: Sequence[Line]) -> list[Step]:
        def check(reply: Steps) -> None:
            check_steps(reply.steps, piece, self._people, self._text)

        request = "\n\n".join(self._request(piece))
        messages = [SystemMessage(prompt("read_document")), HumanMessage(request)]
        return call_structured(model, messages, Steps, check=check).steps

    def _request(self, piece: Sequence[Line]) -> Iterator[str]:
        start, end = piece[0].number - 1, piece[-1].number
        earlier = _clipped(self._lines[max(0, start - _NEIGHBOURS) : start]) or "\n".join(
            quoted(each.line[:_NEIGHBOUR_CHARACTERS]) for each in self._context.recent(_NEIGHBOURS)
        )
        if earlier:
            yield prompt("read_earlier", standing=self._standing.shown(), recent=earlier)
        yield prompt("read_lines", lines=listed(piece))
        if following := _clipped(self._lines[end : end + _NEIGHBOURS]):
            yield prompt("read_later", following=following)

    def _add(self, line: Line, steps: Sequence[Step]) -> None:
        self._starts[line.number] = len(self._reading.actions)
        if line.attending:
            self._append(Enter(people=line.attending, text=""))
        for notice in line.before:
            self._append(delivery.change(notice))
        if line.turn:
            self._add_turn(line, line.turn, steps)
            return
        if not any(step.facts or step.do not in ("happen", "think", "say") for step in steps):
            self._reading.unread.append(line.text)
        for actions, step in narrated(line, [self._guarded(step, line) for step in steps]):
            if step and step.before:
                self._flashbacks += [(self._starts[step.before], action) for action in actions]
                continue
            for action in actions:
                self._append(action)
            if step and step.do == "happen" and step.facts:
                update = self._standing.update([each.as_fact() for each in step.facts], step.result)
                self._updates.append((len(self._reading.actions), step, update))

    def _add_turn(self, line: Line, turn: Turn, steps: Sequence[Step]) -> None:
        self._left_out.update(map(fold, turn.without))
        arrives = any(step.do == "enter" for step in steps)
        settled = turn.to is None and not arrives and self._standing.is_placed(turn.speaker)
        if settled or self._venue is None:
            self._venue = self._standing.venue(turn.speaker)
        self._start = self._start or (len(self._reading.actions), self._venue)
        if turn.to is None and not arrives and fold(turn.speaker) not in self._placed:
            self._there_from_start.append(turn.speaker)
            self._placed.add(fold(turn.speaker))
            self._standing.place([turn.speaker], self._start[1])
        if len(turn.text) > LONGEST_SHOWN:
            self._reading.warnings.append(
                f"Only the first {LONGEST_SHOWN:,} characters of a message were read for facts."
            )
        facts = [each.as_fact() for step in steps for each in self._guarded(step, line).facts]
        for action in spoken(turn, steps, facts):
            self._append(action)

    def _guarded(self, step: Step, line: Line) -> Step:
        if step.do == "recap" and not self._left_out.isdisjoint(map(fold, step.to or ())):
            step = step.model_copy(update={"do": "say"})  # a replay would hold what was kept back
        facts = [each for each in step.facts if not self._private.leaked_by(each, line)]
        if len(facts) < len(step.facts):
            self._reading.warnings.append(
                f"A fact of line {line.number} was left out: it used words of a private message."
            )
        return step.model_copy(update={"facts": facts})

    def _append(self, action: Action) -> None:
        if isinstance(action, Enter) and action.place is None and self._venue:
            action = action.model_copy(update={"place": self._venue})
        self._reading.actions.append(action)
        if isinstance(action, Say):
            self._standing.mention(action.facts)
        elif isinstance(action, Enter | Leave):
            self._placed.update(map(fold, action.people))
            place = AWAY
            if isinstance(action, Enter):
                place = action.place or self._standing.venue(action.people[0])
            self._standing.place(action.people, place)


def _named_by(line: Line) -> tuple[str, ...]:
    turn = line.turn
    return (
        *line.attending,
        *(person for notice in line.before for person in notice.people),
        *((turn.speaker, *(turn.to or ()), *turn.bcc, *turn.without) if turn else ()),
    )


def _clipped(lines: Sequence[Line]) -> str:
    return listed([line._replace(text=line.text[:_NEIGHBOUR_CHARACTERS]) for line in lines])
