"""Who speaks next."""

import re
from collections.abc import Sequence
from random import Random

from langchain_core.language_models import BaseChatModel

from tomplugin.beliefs.percepts import Percept
from tomplugin.beliefs.views import View
from tomplugin.models import call_text
from tomplugin.prompting import prompt

_LINES = 20
_CHARACTERS = 500


def addressed(names: Sequence[str], taken: Sequence[str], view: View, random: Random) -> str:
    """Return whom the last speaker named or whispered to, or else someone who has waited long."""
    if not taken:
        return names[0]
    said = next((one for one in reversed(view.recent(_LINES)) if one.speaker), None)
    # Two who keep naming each other would otherwise hold the floor for good.
    is_duet = len(taken) >= 6 and len(set(taken[-6:])) <= 2
    if said is not None and said.speaker == taken[-1] and not is_duet:
        hearers = [name for name in names if name in said.audience.open and name != said.speaker]
        if chosen := _called(said, hearers) or (hearers[0] if said.private and hearers else None):
            return chosen
    return _waiting(names, taken, random)


def by_model(
    model: BaseChatModel, names: Sequence[str], taken: Sequence[str], view: View, random: Random
) -> str:
    """Return a model's choice. It reads only what was said aloud, and only a name is kept."""
    others = [name for name in names if name not in taken[-1:]] or list(names)
    if len(others) == 1:
        return others[0]
    aloud = [
        one for one in view.recent(5 * _LINES) if not (one.private or one.secret or one.channel)
    ]
    lines = "\n".join(one.line[:_CHARACTERS] for one in aloud[-_LINES:])
    reply = call_text(model, prompt("chat_next", lines=lines, names=", ".join(others)))
    named = _mentions(reply, others)
    return named[0][1] if named else _waiting(names, taken, random)


def _called(said: Percept, hearers: Sequence[str]) -> str | None:
    """Prefer a name that is set off as a call, as in "Ben, where was Cleo?", to a mention."""
    text, mentions = said.text, _mentions(said.text, hearers)
    for found, name in reversed(mentions):
        before, after = text[: found.start()].rstrip()[-1:], text[found.end() :][:1]
        if before == "@" or (before in ",.!?" and after in ",.!?:"):
            return name
    return mentions[0][1] if mentions else None


def _mentions(text: str, names: Sequence[str]) -> list[tuple[re.Match[str], str]]:
    found = [
        (match, name)
        for name in names
        for match in re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", text, re.IGNORECASE)
    ]
    return sorted(found, key=lambda pair: (pair[0].start(), -len(pair[1])))


def _waiting(names: Sequence[str], taken: Sequence[str], random: Random) -> str:
    last = {name: number for number, name in enumerate(taken)}
    queue = sorted(names, key=lambda name: last.get(name, -1))
    return random.choice(queue[: max(len(queue) // 2, 1)] if last else queue)
