"""Reads a game of Avalon-NLU (Stepputtis et al. 2023): a chat, with the moves as system lines."""

import re

from pydantic import BaseModel, ValidationError

from tomplugin.avalon.hearing import TableRemark
from tomplugin.avalon.record import Record
from tomplugin.avalon.rules import Role, RuleError, Setup, check_size, role_named
from tomplugin.errors import InputError
from tomplugin.limits import MESSAGE_CHARACTERS, enforce
from tomplugin.validation import first_problem

_PROPOSAL = re.compile(r"(.+?) proposed a party: (.+)")
_VOTE = re.compile(r"party vote outcome: (.+)")
_RESULT = re.compile(r"quest (succeeded|failed)\b.*")


class _User(BaseModel):
    name: str
    index: int = 0
    role: str | None = None


class _Message(BaseModel):
    player: str
    msg: str


class _Game(BaseModel):
    users: dict[str, _User]
    messages: dict[int, _Message]


def is_transcript(log: object) -> bool:
    """Return whether a JSON value is meant as such a game."""
    return isinstance(log, dict) and "users" in log and "missions" not in log


def transcript_of(log: object) -> tuple[Record, tuple[TableRemark, ...], Setup | None]:
    """Return the public record, the talk, and the cards in play without who holds them.

    These logs do not count the fail cards, so a failed quest gets the fewest that sink it.
    """
    try:
        game = _Game.model_validate(log)
    except ValidationError as error:
        field, problem, _ = first_problem(error)
        raise InputError(f"{field}: {problem}.") from None
    users = sorted(game.users.values(), key=lambda user: user.index)
    check_size(len(users))
    record = Record(tuple(user.name for user in users))
    record.seated(record.players)
    remarks = []
    for number, message in sorted(game.messages.items()):
        if record.ahead:
            break
        try:
            if message.player == "system":
                record = _after(record, message.msg.strip())
            else:
                enforce("characters in a message", len(message.msg), MESSAGE_CHARACTERS)
                index = len(record.rounds) - bool(record.pending)
                remarks.append(TableRemark(index, record.seated([message.player])[0], message.msg))
        except RuleError as error:
            raise RuleError(f"Message {number}: {error}") from None
    return record, tuple(remarks), _setup(users)


def role_of(written: str) -> Role:
    """Return the role that these logs write as "merlin" or "servant-2"."""
    return role_named(written.partition("-")[0])


def _after(record: Record, line: str) -> Record:
    if found := _PROPOSAL.fullmatch(line):
        # A leader may change the team until it is voted on, and may lose the turn by idling.
        if record.pending and record.pending.approvals is None:
            record = record.first(len(record.rounds) - 1)
        leader, team = found[1], [name.strip() for name in found[2].split(",")]
        return (
            record.propose(leader, team, in_turn=False) if len(team) == record.team_size else record
        )
    if found := _VOTE.fullmatch(line):
        votes = (vote.rpartition(":") for vote in found[1].split(","))
        return record.vote(name.strip() for name, _, vote in votes if vote.strip() == "yes")
    if found := _RESULT.fullmatch(line):
        return record.finish(0 if found[1] == "succeeded" else record.fails_needed)
    return record


def _setup(users: list[_User]) -> Setup | None:
    if not all(user.role for user in users):
        return None
    return Setup(
        roles=tuple(sorted((role_of(user.role or "") for user in users), key=[*Role].index))
    )
