"""`tomplugin chat`: plays a scenario in the terminal, and saves it as it goes."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from hashlib import blake2b
from pathlib import Path
from typing import Annotated, Any

import typer
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command

from tomplugin.agents import ChromaRecall, tracker_from_state
from tomplugin.agents.chat import Scenario, group_chat, load_scenario
from tomplugin.agents.chat.scenario import TURNS
from tomplugin.agents.chat.speakers import COMMANDS
from tomplugin.beliefs.percepts import Percept
from tomplugin.cli.terminal import plain
from tomplugin.errors import InputError, StorageError
from tomplugin.models import chat_model
from tomplugin.narration import listed

FORMAT = 1
"""Of the state file, which is LangGraph's SQLite checkpoints. It is part of the thread's id."""


class _Order(StrEnum):
    round_robin = "round_robin"
    addressed = "addressed"
    model = "model"


def command(
    scenario: Annotated[str, typer.Argument(help="A YAML scenario.")],
    model: Annotated[
        str | None, typer.Option(help="Speak with this model, as provider:name, not the scripts.")
    ] = None,
    seat: Annotated[
        str | None, typer.Option(help="Play this person, and see only what they perceive.")
    ] = None,
    turns: Annotated[
        int | None, typer.Option(min=0, max=TURNS, help="Stop after this many turns in all.")
    ] = None,
    order: Annotated[_Order | None, typer.Option(help="Who speaks next.")] = None,
    seed: Annotated[int | None, typer.Option(help="Seeds every random choice.")] = None,
    save: Annotated[
        Path | None, typer.Option(help="Keep a log here for `ask` and `view`, and LOG.state.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the saved chat.")] = False,
    keep_secrets: Annotated[
        bool, typer.Option("--keep-secrets", help="Send back a reply that tells a secret.")
    ] = False,
    claims: Annotated[
        bool, typer.Option("--claims", help="Give models the claim tool, and check their claims.")
    ] = False,
    budget: Annotated[
        int | None, typer.Option(min=1, help="Tokens of history in a prompt, chosen by recall.")
    ] = None,
) -> None:
    """Run a group chat from a scenario. Each speaker knows only what they perceived."""
    play = load_scenario(scenario)
    changes = {"order": order and order.value, "seed": seed}
    play = play.model_copy(update={key: one for key, one in changes.items() if one is not None})
    seat = None if seat is None else play.person(seat).name
    if model is None and (keep_secrets or claims or budget):
        raise InputError("--keep-secrets, --claims and --budget need --model.")
    if model is None and play.order == "model":
        _note("tomplugin: warning: no model is named, so whoever is addressed speaks next.")
    seeded: dict[str, Any] = {"seed": play.seed} if (model or "").startswith("openai:") else {}
    graph = group_chat(
        play,
        None if model is None else chat_model(model, **seeded),
        seat=seat,
        recall=None if budget is None else ChromaRecall(budget),
        on_secret="retry" if keep_secrets else None,
        claims=claims,
    )
    config: RunnableConfig = {"configurable": {"thread_id": _thread(play)}}
    with _checkpoints(save, resume) as graph.checkpointer:
        if resume and not graph.get_state(config).values:
            raise InputError(f"{save} was played from another scenario, order or seed.")
        # New input would drop the rest of a step that was cut short, and repeat its turn.
        if any(task.name == "count" or task.result for task in graph.get_state(config).tasks):
            graph.invoke(None, config, interrupt_before=["choose"])
        if seat:
            _note(f"You are {seat}. {COMMANDS} /quit stops.")
        _play(graph, config, play.length if turns is None else turns, seat, save)


def _play(
    graph: Any, config: RunnableConfig, turns: int, seat: str | None, log: Path | None
) -> None:
    given: object = {"messages": [], "turns": turns}
    shown = 0
    while given is not None:
        question = None
        for state in graph.stream(given, config, stream_mode="values", durability="sync"):
            if pauses := state.get("__interrupt__"):
                question = pauses[0].value
            elif state.get("belief_log"):
                tracker = tracker_from_state(state)
                if tracker.now == shown:
                    continue
                if log:
                    tracker.save(log)
                for percept in tracker.view(*([seat] if seat else [])).events():
                    if percept.event.moment >= shown:
                        print(plain(_line(percept)), flush=True)
                shown = tracker.now
        line = question and _asked(question)
        given = None if line is None else Command(resume=line)


def _asked(question: dict[str, str]) -> str | None:
    if question["note"]:
        _note(question["note"])
    print(f"{plain(question['participant'])}> ", end="", file=sys.stderr, flush=True)
    line = sys.stdin.readline().encode(errors="replace").decode()
    return None if not line or line.strip().lower() == "/quit" else line


def _line(percept: Percept) -> str:
    if percept.channel:
        return f"[#{percept.channel}] {percept.line}"
    if not percept.private:
        return f"* {percept.line}" if percept.reported else percept.line
    hearers = listed(sorted(percept.audience.open - {percept.speaker}))
    return f"[{'secret, ' if percept.secret else ''}to {hearers}] {percept.line}"


def _thread(play: Scenario) -> str:
    story = play.model_dump_json(exclude={"turns", "title"}, exclude_defaults=True)
    return f"chat-{FORMAT}-{blake2b(story.encode(), digest_size=8).hexdigest()}"


@contextmanager
def _checkpoints(log: Path | None, resume: bool) -> Iterator[Any]:
    if log is None:
        if resume:
            raise InputError("--resume needs --save, with the log of the chat to go on with.")
        yield InMemorySaver()
        return
    path = Path(f"{log}.state")
    try:
        if resume and not path.is_file():
            raise StorageError(f"There is nothing to resume: {path} does not exist.")
        if not resume:
            if taken := next(filter(Path.exists, (log, path)), None):
                raise StorageError(f"{taken} exists. Pass --resume to go on, or save elsewhere.")
            path.touch(0o600, exist_ok=False)
    except OSError as error:
        raise StorageError(f"Cannot save {log}: {error.strerror}.") from None
    try:
        with closing(sqlite3.connect(path, check_same_thread=False)) as connection:
            yield SqliteSaver(connection)
    except sqlite3.Error as error:
        raise StorageError(f"Cannot use {path}: {error}.") from None


def _note(text: str) -> None:
    print(plain(text), file=sys.stderr)
