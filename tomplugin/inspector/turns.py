"""The prompts that the gate gave for a thread's latest replies, rebuilt from its log."""

from typing import Any

from tomplugin.agents import prompt_for
from tomplugin.agents._log.format import parse
from tomplugin.agents.state import LOG, record_of
from tomplugin.beliefs.naming import name_in
from tomplugin.beliefs.views import View
from tomplugin.inspector.export import Table

LATEST = 50
"""Each prompt may be as long as the thread, so only this many are kept."""


def turns(state: object, view: View) -> dict[str, Any]:
    """Return the prompt behind each reply. A person's own page has only their own."""
    messages, log = record_of(state)
    entries = [parse(line) for line in log]
    numbers = {entry.id: number for number, entry in enumerate(entries)}
    steps = {line.event.source: step for step, line in enumerate(view.events())}
    replies = [
        (steps[entry.id], entry.work, numbers[entry.work.answered] + 1)
        for entry in entries
        if entry.work and entry.work.answered in numbers and entry.id in steps
        if view.chain in ((), (name_in(view, entry.work.agent),))
    ]
    parts, found = Table[tuple[str, str]](), []
    for step, work, length in replies[-LATEST:]:
        read = {entry.message for entry in entries[:length]}
        then = {"messages": [one for one in messages if one.id in read], LOG: log[:length]}
        prompt = prompt_for(then, work.agent, shared=work.hearers is not None, to=work.hearers)
        given = [parts((message.type, str(message.text))) for message in prompt]
        found.append({"step": step, "agent": name_in(view, work.agent), "prompt": given})
    return {"turns": found, "parts": list(parts.numbers)}
