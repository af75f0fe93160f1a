"""What a turn comes to when no model takes it: a script's step, or a person's line."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from langchain_core.messages import BaseMessage

from tomplugin import limits
from tomplugin.agents.chat.scenario import Persona, ScriptStep
from tomplugin.agents.messages import act, say
from tomplugin.agents.tools import reports
from tomplugin.agents.tools.acting import changing, entering, posting, whispering
from tomplugin.beliefs.actions import Change, Leave
from tomplugin.beliefs.views import View
from tomplugin.errors import InputError

COMMANDS = (
    "Type a line to say it, or nothing to pass. Also: /whisper NAME, NAME: TEXT; /enter PLACE; "
    "/leave; /change THING = HOLDER; /change THING, ATTRIBUTE = VALUE; /post CHANNEL: TEXT; "
    "/beliefs [NAME]."
)


def scripted(
    person: Persona, number: int, places: Sequence[str], random: Random
) -> Iterator[BaseMessage]:
    """Yield a speaker's turn of that number. With no script, they offer what they know."""
    script = person.script or [
        ScriptStep(say=(line,)) for line in person.knows if _is_sayable(line)
    ]
    if number >= len(script):
        return
    step, name = script[number], person.name
    if step.change:
        yield act(Change(**step.change.model_dump(), by=name))
    if step.say:
        yield say(
            name,
            random.choice(step.say),
            to=step.to or None,
            channel=step.channel,
            secret=step.secret,
        )
    if step.enter:
        yield act(entering(name, step.enter, places))
    if step.leave:
        yield act(Leave(people=(name,)))


def typed(
    line: object, view: View, places: Sequence[str], channels: Sequence[str] = ()
) -> list[BaseMessage] | str:
    """Return what a person's line does, or a note for them alone that leaves them the turn."""
    try:
        return _typed(line, view, places, channels)
    except InputError as error:
        return str(error)


def _typed(
    line: object, view: View, places: Sequence[str], channels: Sequence[str]
) -> list[BaseMessage] | str:
    if not isinstance(line, str):
        return COMMANDS
    limits.enforce("characters in a message", len(line), limits.MESSAGE_CHARACTERS)
    name, line = view.chain[0], line.strip()
    if not line.startswith("/"):
        return [say(name, line)] if line else []
    command, _, rest = line[1:].partition(" ")
    match command.lower(), rest.strip():
        case "whisper", rest if ":" in rest:
            people, _, text = rest.partition(":")
            whisper = whispering(view, map(str.strip, people.split(",")), text)
            return [say(name, text.strip(), to=whisper.to)]
        case "post", rest if ":" in rest:
            channel, _, text = rest.partition(":")
            return [say(name, text.strip(), channel=posting(name, channel, text, channels).channel)]
        case "enter", place if place or not places:
            return [act(entering(name, place or "here", places or None))]
        case "leave", "":
            return [act(Leave(people=(name,)))]
        case "change", rest if "=" in rest:
            topic, _, value = rest.partition("=")
            subject, _, attribute = topic.partition(",")
            return [act(changing(view, subject, attribute.strip() or "location", value))]
        case "beliefs", person:
            return reports.beliefs(view.of(person) if person else view)
    return COMMANDS  # A mistyped whisper must never be said aloud.


def _is_sayable(line: str) -> bool:
    return not re.search(r"\byour?\b", line, re.IGNORECASE)
