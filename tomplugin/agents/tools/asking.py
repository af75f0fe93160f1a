"""Tools that answer from inside the calling agent's view."""

from collections.abc import Callable

from langchain_core.tools import BaseTool

from tomplugin.agents.recall import ChromaRecall
from tomplugin.agents.tools import catching_up, reports
from tomplugin.agents.tools.building import as_tool
from tomplugin.agents.turn import current_turn
from tomplugin.errors import InputError


def belief_tools(*, recall: ChromaRecall | None = None) -> list[BaseTool]:
    """Return `my_beliefs`, `beliefs_of`, `who_knows`, `missed_by` and `stale_beliefs`.

    With `recall`, there is a tool of that name too. They work for any agent under `gated` or
    `BeliefMiddleware`: when Ana's agent asks about Ben, it gets what Ana thinks that he believes.
    """
    functions: list[Callable[..., str]] = [my_beliefs, beliefs_of, who_knows, missed_by]
    functions += [stale_beliefs, *([_recalling(recall)] if recall else [])]
    return [as_tool(function) for function in functions]


def my_beliefs(about: str | None = None) -> str:
    return reports.beliefs(current_turn().view, about)


def beliefs_of(person: str, about: str | None = None) -> str:
    return reports.beliefs(current_turn().view.of(person), about)


def who_knows(statement: str) -> str:
    return reports.who_knows(current_turn().view, statement)


def missed_by(person: str, channel: str | None = None, since: str | None = None) -> str:
    turn = current_turn()
    person, start = turn.view.person(person), catching_up.time_meant(since, turn) if since else None
    if since and start is None:
        raise InputError(
            "`since` is a day or a time, such as Monday, yesterday or 2027-03-01 09:00."
        )
    nothing = f"{person} missed nothing that you can tell of."
    return catching_up.report(turn.view, person, channel, start, nothing, meant_for=person)


def stale_beliefs() -> str:
    return "\n".join(catching_up.corrections(current_turn())) or "You know of no stale belief."


def _recalling(index: ChromaRecall) -> Callable[[str], str]:
    def recall(query: str) -> str:
        return reports.quoted(index.search(current_turn(), query), "You have perceived nothing.")

    return recall
