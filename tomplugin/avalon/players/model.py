"""A language model or an agent at the table, behind the gate."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from contextvars import Context
from typing import Any, Literal, TypeVar

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage, SystemMessage
from langchain_core.runnables import Runnable
from pydantic import BaseModel, ValidationError

from tomplugin.agents import Draft, Verdict, act, gated, say
from tomplugin.avalon.briefing import estimate
from tomplugin.avalon.events import shown
from tomplugin.avalon.game import Move, Phase, legal
from tomplugin.avalon.players.protocol import NoLegalMoveError
from tomplugin.avalon.rules import RuleError
from tomplugin.avalon.seat import Seat
from tomplugin.beliefs.actions import Enter
from tomplugin.beliefs.facts import HERE
from tomplugin.models import UnusableReplyError, call_structured, chat_model
from tomplugin.prompting import prompt

_Reply = TypeVar("_Reply", bound=BaseModel)
_Move = TypeVar("_Move", bound=Move)


class Proposal(BaseModel):
    """The players to send on the quest."""

    team: list[str]


class TableTalk(BaseModel):
    """What to say to the whole table."""

    remark: str


class Vote(BaseModel):
    """Whether to approve the team."""

    approve: bool


class Card(BaseModel):
    """The quest card to play."""

    card: Literal["success", "fail"]


class Assassination(BaseModel):
    """The player to name as Merlin."""

    target: str


class ModelPlayer:
    """Seats a chat model, or any agent that `gated` takes, behind the gate.

    It is given the rules, one seat's view and distribution, and nothing else. An illegal move is
    sent back with its reason, `retries` times, and then a belief bot moves instead. A model that
    cannot be reached raises `ModelError`, and the game can be resumed.
    """

    def __init__(
        self,
        model: str | BaseChatModel | Runnable[Any, Any] | Callable[..., Any],
        *,
        retries: int = 2,
    ) -> None:
        self._agent = chat_model(model) if isinstance(model, str) else model
        self._retries = retries

    def propose(self, seat: Seat) -> list[str]:
        return self._ask(seat, "propose", Proposal, lambda reply: [*map(seat.player, reply.team)])

    def talk(self, seat: Seat) -> str | None:
        return self._ask(seat, "talk", TableTalk, lambda reply: reply.remark)

    def vote(self, seat: Seat) -> bool:
        return self._ask(seat, "vote", Vote, lambda reply: reply.approve)

    def quest(self, seat: Seat) -> bool:
        return self._ask(seat, "quest", Card, lambda reply: reply.card == "success")

    def assassinate(self, seat: Seat) -> str:
        return self._ask(
            seat, "assassinate", Assassination, lambda reply: seat.player(reply.target)
        )

    def _ask(
        self, seat: Seat, phase: Phase, schema: type[_Reply], move_in: Callable[[_Reply], _Move]
    ) -> _Move:
        accepted: list[_Reply] = []

        def accept(reply: _Reply) -> None:
            try:
                legal(phase, seat, move_in(reply))
            except RuleError as error:
                raise ValueError(error) from None
            accepted.append(reply)

        def call_model(messages: list[BaseMessage]) -> None:
            with suppress(UnusableReplyError):
                call_structured(model, messages, schema, check=accept, repairs=self._retries)

        def check_draft(draft: Draft) -> Verdict | None:
            text = draft.text
            try:
                accept(schema.model_validate_json(text[text.find("{") : text.rfind("}") + 1]))
            except ValidationError:
                return Verdict("retry", form)
            except ValueError as error:
                return Verdict("retry", str(error))
            return None

        if isinstance(self._agent, BaseChatModel):
            model, form = self._agent, ""
            gate = gated(call_model, seat.name, always=True)
        else:
            form = prompt("structured_reply", schema=json.dumps(schema.model_json_schema()))
            checks, retries = [check_draft], self._retries
            gate = gated(self._agent, seat.name, always=True, checks=checks, retries=retries)
        # A turn is a run of its own: under the host's config it would take the host's settings.
        Context().run(gate.invoke, {"messages": list(_messages(seat, phase, form))})
        if not accepted:
            raise NoLegalMoveError(f"{seat.name} gave no legal move.")
        return move_in(accepted[-1])


def prompt_for(seat: Seat, phase: Phase) -> list[BaseMessage]:
    """Return the messages that the gate gives to a model in this seat."""
    return gated(lambda _: None, seat.name).prompt({"messages": list(_messages(seat, phase))})


def _messages(seat: Seat, phase: Phase, form: str = "") -> Iterator[BaseMessage]:
    """Yield the rules, a seat's view with the audiences that it knows of, and its question."""
    fifth = prompt("avalon_fifth_unvoted" if seat.setup.fifth_unvoted else "avalon_fifth_voted")
    yield SystemMessage(prompt("avalon_rules", name=seat.name, fifth=fifth))
    yield act(Enter(people=seat.record.players, place=HERE, text=""))
    for event in seat.view.events():
        if event.speaker:
            yield say(event.speaker, event.text, facts=())
        else:
            yield act(shown(event.text, sorted(event.audience.open), event.facts))
    yield act(shown(f"{_question(seat, phase)}\n\n{form}".strip(), [seat.name]))


def _question(seat: Seat, phase: Phase) -> str:
    record = seat.record
    task = prompt(
        f"avalon_{phase}",
        size=record.team_size if phase == "propose" else None,
        players=", ".join(record.players),
        team=", ".join(seat.team),
    )
    return prompt("avalon_turn", estimate="\n".join(estimate(seat)), task=task)
