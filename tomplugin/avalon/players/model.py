"""A language model at the table."""

from collections.abc import Callable
from typing import Literal, TypeVar

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage, HumanMessage, SystemMessage
from pydantic import BaseModel

from tomplugin.avalon.briefing import estimate
from tomplugin.avalon.game import Move, Phase, legal
from tomplugin.avalon.players.protocol import NoLegalMoveError
from tomplugin.avalon.rules import RuleError
from tomplugin.avalon.seat import Seat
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
    """Prompts a chat model with one seat's view and distribution, and nothing else.

    An illegal move is sent back with its reason, `retries` times, and then a belief bot moves
    instead. A model that cannot be reached raises `ModelError`, and the game can be resumed.
    """

    def __init__(self, model: str | BaseChatModel, *, retries: int = 2) -> None:
        self._model = chat_model(model)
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
        def check(reply: _Reply) -> None:
            try:
                legal(phase, seat, move_in(reply))
            except RuleError as error:
                raise ValueError(error) from None

        messages = prompt_for(seat, phase)
        try:
            reply = call_structured(
                self._model, messages, schema, check=check, repairs=self._retries
            )
        except UnusableReplyError as error:
            raise NoLegalMoveError(error) from None
        return move_in(reply)


def prompt_for(seat: Seat, phase: Phase) -> list[BaseMessage]:
    """The messages that a model in this seat is given."""
    record = seat.record
    task = prompt(
        f"avalon_{phase}",
        size=record.team_size if phase == "propose" else None,
        players=", ".join(record.players),
        team=", ".join(seat.team),
    )
    fifth = prompt("avalon_fifth_unvoted" if seat.setup.fifth_unvoted else "avalon_fifth_voted")
    turn = prompt(
        "avalon_turn", events=seat.view.text(), estimate="\n".join(estimate(seat)), task=task
    )
    return [SystemMessage(prompt("avalon_rules", name=seat.name, fifth=fifth)), HumanMessage(turn)]
