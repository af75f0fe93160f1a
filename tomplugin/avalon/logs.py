"""Reads the game logs of avalongame.online and of Avalon-NLU into public records."""

import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator
from pydantic.alias_generators import to_camel

from tomplugin.avalon.hearing import TableRemark
from tomplugin.avalon.inference.deals import allowed_sets
from tomplugin.avalon.record import Record
from tomplugin.avalon.rules import TEAM_SIZES, RuleError, Setup, check_size
from tomplugin.avalon.transcripts import is_transcript, transcript_of
from tomplugin.errors import InputError
from tomplugin.limits import enforce
from tomplugin.storage.decoding import decode
from tomplugin.validation import first_problem

LOG_BYTES = 500_000_000

_BETWEEN = re.compile(r"[\s,\ufeff\x1a\x1e]*")
_NEXT_GAME = re.compile(r"^\ufeff?[{\[]", re.MULTILINE)
_NEXT_IN_LIST = re.compile(r'\{\s*"(?:id|players|missions|outcome)"')
_LIST_OF_GAMES = re.compile(r"\[\s*(?=\{)")
_ID = re.compile(r'"id"\s*:\s*"([^"\n]{1,80})"')


class _Played(NamedTuple):
    id: str | int
    """Its own id, or else its file's name or its number in the file."""
    record: Record
    outcome: Any
    """The log's `outcome` or `users`, for those who score an inference against it."""


class LoggedGame(_Played):
    """A game that keeps the rules. It unpacks as its id, record and outcome."""

    remarks: tuple[TableRemark, ...] = ()
    setup: Setup | None = None
    """The cards in play, if the log tells them."""


class _Logged(BaseModel):
    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        str_strip_whitespace=True,
        coerce_numbers_to_str=True,
    )

    @field_validator("state", mode="before", check_fields=False)
    @classmethod
    def _any_case(cls, state: object) -> object:
        return state.strip().upper() if isinstance(state, str) else state


class _Player(_Logged):
    name: str


class _Proposal(_Logged):
    proposer: str
    team: list[str]
    votes: list[str] | None = None
    state: Literal["APPROVED", "REJECTED", "PENDING"] | None = None


class _Mission(_Logged):
    proposals: list[_Proposal] | None = None
    team: list[str] | None = None
    team_size: int | None = None
    fails_required: int | None = None
    num_fails: int | None = None
    state: Literal["SUCCESS", "FAIL", "PENDING"] | None = None


class _Game(_Logged):
    players: list[_Player | str]
    missions: list[_Mission]


def read_logs(path: str | Path) -> Iterator[LoggedGame | InputError]:
    """Each game in a file (`-` is standard input), or in its place an error that names it.

    A folder stands for the `.json`, `.jsonl` and `.gz` files in it.
    """
    if str(path) == "-" or not Path(path).is_dir():
        yield from _games_in(path)
        return
    for file in sorted(Path(path).iterdir()):
        if file.suffix.lower() in (".json", ".jsonl", ".gz"):
            try:
                yield from _games_in(file)
            except InputError as error:
                yield error


def _games_in(path: str | Path) -> Iterator[LoggedGame | InputError]:
    for number, value in enumerate(_values(_text(path)), 1):
        if isinstance(value, InputError):
            yield value
            continue
        given = value.get("id") if isinstance(value, dict) else None
        if given is None and number == 1 and is_transcript(value) and str(path) != "-":
            given = Path(path).name.partition(".")[0]
        name = given if isinstance(given, str | int) else number
        try:
            yield _game(name, value)
        except (InputError, RuleError) as error:
            yield InputError(f"Game {name}: {error}")


def _game(name: str | int, log: Any) -> LoggedGame:
    if is_transcript(log):
        record, remarks, setup = transcript_of(log)
        game = LoggedGame(name, record, log["users"])
        game.remarks, game.setup = remarks, setup
    else:
        game = LoggedGame(name, record_of(log), log.get("outcome"))
    if not len(allowed_sets(game.record)):
        raise RuleError("No choice of evil players could have played all these fails.")
    return game


def record_of(log: object) -> Record:
    """The public record of one game in the site's shape. Its `outcome` is never looked at."""
    if not isinstance(log, dict):
        raise InputError("Expected an object with players and missions.")
    try:
        game = _Game.model_validate(log)
    except ValidationError as error:
        field, message, _ = first_problem(error)
        raise InputError(f"{field}: {message}.") from None
    check_size(len(game.players))
    record = Record(tuple(each if isinstance(each, str) else each.name for each in game.players))
    record.seated(record.players)
    for quest, mission in enumerate(game.missions):
        try:
            record = _play(record, quest, mission)
        except RuleError as error:
            raise RuleError(f"Quest {quest + 1}: {error}") from None
    return record


def _play(record: Record, quest: int, mission: _Mission) -> Record:
    played = mission.num_fails is not None and mission.state != "PENDING"
    if not played and mission.state in ("SUCCESS", "FAIL"):
        raise RuleError("It has a result but no numFails.")
    if not mission.proposals and not played:
        return record
    if record.ahead or quest != len(record.quests):
        raise RuleError(f"It is played {'after the end' if record.ahead else 'out of turn'}.")
    if mission.team_size not in (None, TEAM_SIZES[len(record.players)][quest]):
        raise RuleError(f"teamSize must be {record.team_size}, not {mission.team_size}.")
    if mission.fails_required not in (None, record.fails_needed):
        raise RuleError(f"failsRequired must be {record.fails_needed}.")
    for proposal in mission.proposals or ():
        record = _propose(record, proposal)
    if not played:
        return record
    record = record.finish(mission.num_fails or 0)
    if mission.team and record.seated(mission.team) != record.rounds[-1].team:
        raise RuleError("The team that went is not the team that was approved.")
    if mission.state and (mission.state == "SUCCESS") != record.results[-1]:
        raise RuleError(f"It is marked {mission.state} with {mission.num_fails} fails.")
    return record


def _propose(record: Record, proposal: _Proposal) -> Record:
    if proposal.state == "PENDING" and not proposal.team:
        return record
    record = record.propose(proposal.proposer, proposal.team)
    unvoted = record.last_attempt and proposal.state == "APPROVED" and not proposal.votes
    if proposal.state == "PENDING" or unvoted:
        return record
    if proposal.votes is None:
        raise RuleError(f"The proposal of {proposal.proposer} has no votes.")
    record = record.vote(proposal.votes)
    if proposal.state and (proposal.state == "REJECTED") != record.rejected(record.rounds[-1]):
        raise RuleError(
            f"The proposal of {proposal.proposer} is marked {proposal.state} with "
            f"{len(proposal.votes)} of {len(record.players)} approving."
        )
    return record


def _text(path: str | Path) -> str:
    try:
        data = sys.stdin.buffer.read() if str(path) == "-" else Path(path).read_bytes()
        if data.startswith(b"\x1f\x8b"):
            with gzip.open(io.BytesIO(data)) as unpacked:
                data = unpacked.read(LOG_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {path}: {reason}.") from None
    enforce("bytes of logs", len(data), LOG_BYTES)
    return decode(data, str(path))


def _values(text: str) -> Iterator[Any]:
    """Every game in a run of JSON values. After a broken one, reading goes on at the next."""
    decoder = json.JSONDecoder()
    at, in_list = 0, False
    while (at := _skip(text, at)) < len(text):
        if not in_list and (opening := _LIST_OF_GAMES.match(text, at)):
            at, in_list = opening.end(), True
        elif in_list and text[at] == "]":
            at, in_list = at + 1, False
            continue
        try:
            value, at = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            following = (_NEXT_IN_LIST if in_list else _NEXT_GAME).search(text, at + 1)
            end = following.start() if following else len(text)
            yield _broken(text, at, end, error)
            at, in_list = end, in_list and end < len(text)
        else:
            yield from [value] if in_list else _games(value)
    if in_list:
        yield InputError("The list of games is cut off: its closing bracket is missing.")


def _skip(text: str, at: int) -> int:
    gap = _BETWEEN.match(text, at)
    return gap.end() if gap else at


def _broken(text: str, start: int, end: int, error: Exception) -> InputError:
    fault = min(getattr(error, "pos", start), len(text[:end].rstrip()) - 1)
    line = text.count("\n", 0, max(fault, start)) + 1
    named = _ID.search(text, start, end) if text[start] == "{" else None
    where = f"Game {named[1]}, line {line}" if named else f"Line {line}"
    return InputError(f"{where}: Not valid JSON ({getattr(error, 'msg', 'too deep or too long')}).")


def _games(value: Any) -> list[Any]:
    """The games in a list, under `games`, or in an object keyed by id."""
    if isinstance(value, list):
        return value
    if isinstance(value, dict) and not value.keys() & {"players", "missions", "users"}:
        if isinstance(value.get("games"), list):
            return list(value["games"])
        if value and all(isinstance(game, dict) for game in value.values()):
            return [{"id": name, **game} for name, game in value.items()]
    return [value]
