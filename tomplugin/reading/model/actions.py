"""From a model's checked steps to actions."""

import re
from collections.abc import Iterable, Iterator, Sequence

from tomplugin.beliefs.actions import (
    Action,
    Attend,
    Brief,
    CatchUp,
    Change,
    Container,
    Enter,
    Happen,
    Leave,
    Look,
    Say,
    Witnesses,
    change_fields,
)
from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.names import same
from tomplugin.reading import delivery
from tomplugin.reading.formats import Turn
from tomplugin.reading.model.checks import spans
from tomplugin.reading.model.lines import Line
from tomplugin.reading.model.steps import Step
from tomplugin.reading.model.wording import standalone

NOBODY = Witnesses(only=())

_JOINT = re.compile(r"\W*(?:(?:and|but|so|then)\W*){0,3}", re.I)
_SHORTEST_REMAINDER = 12
"""Characters. Less than this between steps' words is only a joint, such as ", and then"."""


def narrated(line: Line, steps: Sequence[Step]) -> Iterator[tuple[list[Action], Step | None]]:
    """Yield the actions of a line of narration, with the step that they came from.

    Words that no step claims go to nobody, and stay in reality's view alone.
    """
    places = spans(steps, line)
    unworded = [place for place, step in enumerate(steps) if step.words is None]
    if not any(places) and len(unworded) == 1:
        places[unworded[0]] = (0, len(line.text))
    edges = [0, *(edge for span in sorted(filter(None, places)) for edge in span), len(line.text)]
    gaps = zip(edges[::2], edges[1::2], strict=True)
    rests = [line.text[start:end].strip(" ,;") for start, end in gaps]
    if all(map(_JOINT.fullmatch, rests)) and _share_an_audience(steps):
        places = [span and (0, len(line.text)) for span in places]
    for step, span in zip(steps, places, strict=True):
        text = standalone(line.text[slice(*span)], line.text, step.who) if span else None
        describable = step.facts or step.do not in ("happen", "think", "say")
        if text is None and not (describable and step.words != ""):
            text = ""
        changes = step.do == "happen" and [
            change(step, each.as_fact(), text) for each in step.facts
        ]
        yield changes or [_action(step, text)], step
    for rest in rests:
        if len(rest) >= _SHORTEST_REMAINDER or (not any(places) and re.search(r"\w", rest)):
            yield [Happen(text=rest, witnesses=NOBODY)], None


def _share_an_audience(steps: Sequence[Step]) -> bool:
    """Whether steps have the same doers, place, time and witnesses."""
    settings = {(tuple(step.who), step.place, step.before, _witnesses(step)) for step in steps}
    return len(settings) == 1 and all(step.do in ("happen", "container") for step in steps)


def change(step: Step, fact: Fact, text: str | None) -> Action:
    """Return that a fact comes to hold, before those who perceive the step."""
    by = step.who[0] if step.who else None
    return Change(
        **change_fields(fact), by=by, place=step.place, text=text, witnesses=_witnesses(step)
    )


def spoken(turn: Turn, steps: Sequence[Step], facts: Sequence[Fact]) -> list[Action]:
    """Return the actions of a turn. Its speaker, words and audience are the document's own.

    Of the model's audience fields, only those that narrow an unstated audience are used.
    """
    speech = [step for step in steps if step.do == "say"]

    def narrowing(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(name for name in names if turn.to is None and not same(name, turn.speaker))

    missed = narrowing(name for step in speech for name in step.missed)
    absent = turn.without + narrowing(name for step in speech for name in step.absent)
    before: list[Action] = []
    after: list[Action] = []
    for step in () if turn.is_remote else steps:
        people = tuple(step.who) or (turn.speaker,)
        if step.do == "enter" and turn.to is None:
            before.append(Enter(people=(turn.speaker,)))
        elif step.do == "attentive":
            before.append(Attend(people=(turn.speaker,), attentive=True, text=""))
        elif step.do == "distracted":
            after.append(Attend(people=people, attentive=False, noticed=step.noticed, text=""))
        elif step.do == "leave":
            after.append(Leave(people=people))
    say = Say(
        speaker=turn.speaker,
        text=turn.text,
        facts=tuple(facts),
        to=turn.to,
        bcc=turn.bcc,
        lie=any(step.lie for step in speech),
        witnesses=Witnesses(missed=missed, without=absent) if missed or absent else None,
    )
    return [*before, delivery.as_sent(say, turn), *after]


def _action(step: Step, text: str | None) -> Action:
    people = tuple(step.who)
    by = people[0] if people else None
    facts = tuple(triple.as_fact() for triple in step.facts)
    witnesses = _witnesses(step)
    match step.do:
        case "enter":
            return Enter(
                people=people,
                place=step.place,
                secretly=step.secretly,
                text=text,
                witnesses=witnesses,
            )
        case "leave":
            return Leave(
                people=people,
                place=step.place,
                secretly=step.secretly,
                text=text,
                witnesses=witnesses,
            )
        case "distracted" | "attentive":
            return Attend(
                people=people,
                attentive=step.do == "attentive",
                noticed=step.noticed,
                text=text,
                witnesses=witnesses,
            )
        case "say":
            return Say(
                speaker=people[0],
                facts=facts,
                to=None if step.to is None else (*step.to, *people[1:]),
                reported=True,
                lie=step.lie,
                text=text,
                witnesses=witnesses,
            )
        case "recap":
            return CatchUp(people=tuple(step.to or ()), by=people[0], text=text)
        case "look":
            return Look(by=people[0], target=step.thing or "", text=text, witnesses=witnesses)
        case "container":
            return Container(
                name=step.thing or "",
                by=by,
                place=step.place,
                open=step.open,
                transparent=step.transparent,
                label=step.label,
                text=text,
                witnesses=witnesses,
            )
        case "think" if step.facts:
            return Brief(to=people, facts=facts, text=text or "")
        case "think":
            # Thinkers are the audience, but each of several must not be shown to the others.
            return Happen(by=by, text=text, witnesses=Witnesses(only=(), secret=people[1:]))
        case "happen":
            return Happen(by=by, place=step.place, text=text, witnesses=witnesses)


def _witnesses(step: Step) -> Witnesses | None:
    partners = step.who[1:] if step.do in ("happen", "container", "look") else []
    unseen = step.secretly and step.do not in ("enter", "leave")
    witnesses = Witnesses(
        only=(() if unseen else None) if step.only is None else tuple(step.only),
        also=(*step.also, *partners),
        without=tuple(step.absent),
        missed=tuple(step.missed),
        secret=tuple(step.watching),
        aware=tuple((each.by, each.watcher) for each in step.spotted),
    )
    return None if witnesses == Witnesses() else witnesses
