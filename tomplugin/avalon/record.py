"""The public record of a game: every team proposed, every vote and every count of fails."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple, Self

from tomplugin.avalon.rules import (
    ATTEMPTS,
    EVIL_COUNT,
    QUESTS_TO_WIN,
    TEAM_SIZES,
    RuleError,
    fails_needed,
)

Side = Literal["good", "evil"]


class Round(NamedTuple):
    """One proposed team and what came of it. Names are in seating order."""

    leader: str
    team: tuple[str, ...]
    approvals: tuple[str, ...] | None = None
    """Who approved, or `None` while no vote has been held."""
    fails: int | None = None
    """The fail cards played, or `None` unless the team has been on its quest."""


@dataclass(frozen=True)
class Record:
    """What a spectator knows. `propose`, `vote` and `finish` check a move and return a new one."""

    players: tuple[str, ...]
    rounds: tuple[Round, ...] = ()

    @cached_property
    def quests(self) -> tuple[Round, ...]:
        """The rounds whose team went."""
        return tuple(past for past in self.rounds if past.fails is not None)

    @cached_property
    def results(self) -> tuple[bool, ...]:
        """Whether each quest so far succeeded."""
        return tuple(
            (past.fails or 0) < fails_needed(len(self.players), quest)
            for quest, past in enumerate(self.quests)
        )

    @cached_property
    def rejections(self) -> int:
        """The teams voted down since the last quest."""
        count = 0
        for past in reversed(self.rounds):
            if past.fails is not None:
                break
            count += self.rejected(past)
        return count

    @property
    def team_size(self) -> int:
        """How many go on the current quest."""
        return TEAM_SIZES[len(self.players)][len(self.quests)]

    @property
    def fails_needed(self) -> int:
        """How many fail cards sink the current quest."""
        return fails_needed(len(self.players), len(self.quests))

    @property
    def last_attempt(self) -> bool:
        """Whether four teams in a row have been rejected."""
        return self.rejections == ATTEMPTS - 1

    @property
    def pending(self) -> Round | None:
        """The team that awaits its vote or its quest."""
        if self.rounds and self.rounds[-1].fails is None and not self.rejected(self.rounds[-1]):
            return self.rounds[-1]
        return None

    @property
    def ahead(self) -> Side | None:
        """The side that has won the quests. Good may yet lose to the assassination."""
        if self.results.count(False) == QUESTS_TO_WIN or self.rejections == ATTEMPTS:
            return "evil"
        return "good" if self.results.count(True) == QUESTS_TO_WIN else None

    def rejected(self, past: Round) -> bool:
        """Whether a team was voted down. A tie rejects."""
        return past.approvals is not None and 2 * len(past.approvals) <= len(self.players)

    def after(self, name: str, seats: int = 1) -> str:
        """The player who sits `seats` places on from `name`."""
        return self.players[(self.players.index(name) + seats) % len(self.players)]

    def seated(self, names: Iterable[str]) -> tuple[str, ...]:
        """`names` in seating order. Each must be a player, named once."""
        given = list(names)
        for name in given:
            if name not in self.players:
                raise RuleError(f"{name!r} is not a player.")
            if given.count(name) > 1:
                raise RuleError(f"{name} is named twice.")
        return tuple(name for name in self.players if name in given)

    def propose(self, leader: str, team: Iterable[str], *, in_turn: bool = True) -> Self:
        """Add a proposal. Without `in_turn` anyone may lead, as some engines allow."""
        if self.ahead:
            raise RuleError("A team is proposed after the quests were decided.")
        if self.pending:
            raise RuleError("A team is proposed while the last one is still to vote on or to go.")
        self.seated([leader])
        if in_turn and self.rounds and leader != (due := self.after(self.rounds[-1].leader)):
            raise RuleError(f"{leader} proposes when {due} is the leader.")
        members = self.seated(team)
        if len(members) != self.team_size:
            raise RuleError(f"The team needs {self.team_size} players, not {len(members)}.")
        return replace(self, rounds=(*self.rounds, Round(leader, members)))

    def vote(self, approvals: Iterable[str]) -> Self:
        """Add who approved the pending team."""
        if not self.pending or self.pending.approvals is not None:
            raise RuleError("There is no team to vote on.")
        return self._ending(self.pending._replace(approvals=self.seated(approvals)))

    def finish(self, fails: int) -> Self:
        """Add how many fail cards the pending team played."""
        if not self.pending or (self.pending.approvals is None and not self.last_attempt):
            raise RuleError("A quest is played without an approved team.")
        most = min(self.team_size, EVIL_COUNT[len(self.players)])
        if not 0 <= fails <= most:
            raise RuleError(f"This quest can have 0 to {most} fails, not {fails}.")
        return self._ending(self.pending._replace(fails=fails))

    def first(self, rounds: int) -> Self:
        """The record as it stood after so many rounds."""
        return replace(self, rounds=self.rounds[:rounds])

    def through(self, quests: int) -> Self:
        """The record as it stood after so many quests, or all of it if fewer were played."""
        ends = [0, *(at for at, past in enumerate(self.rounds, 1) if past.fails is not None)]
        return self.first(ends[quests]) if quests < len(ends) else self

    def _ending(self, last: Round) -> Self:
        return replace(self, rounds=(*self.rounds[:-1], last))
