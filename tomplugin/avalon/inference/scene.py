"""The table as it stands before a proposal, in the numbers that the behaviour model reads.

Nothing here depends on a seat's number or name, only on how seats stand to one another, so one
model serves every table size. Changing a feature means fitting the parameters again.
"""

from collections.abc import Iterable
from itertools import accumulate
from math import comb

import numpy as np

from tomplugin.avalon.inference.deals import Array, Kind, evil_sets, groups, position
from tomplugin.avalon.record import Record, Round
from tomplugin.avalon.rules import ATTEMPTS

MOST_EVIL = 4
_TINY = 1e-9
_FAIL_RATE = 0.65
_FAILS_GIVEN_EVIL = np.array(
    [
        [
            comb(evil, fails) * _FAIL_RATE**fails * (1 - _FAIL_RATE) ** (evil - fails)
            for evil in range(MOST_EVIL + 1)
        ]
        for fails in range(MOST_EVIL + 1)
    ],
    np.float32,
)


class TableState:
    """A record with no team pending, and the leader who is about to propose."""

    def __init__(self, record: Record, leader: str) -> None:
        self.record = record
        self.size = size = len(record.players)
        self.leader = record.players.index(leader)
        self.teams = groups(size, record.team_size)
        self._self = np.eye(size, dtype=np.float32)
        self._turn = (np.arange(size) - self.leader) % size

        rounds = record.rounds
        self._past = self._rows(past.team for past in rounds)
        self._led = self._rows([past.leader] for past in rounds)
        self._yes = self._rows(past.approvals or () for past in rounds)
        voted = np.array([past.approvals is not None for past in rounds], np.float32)
        refused = accumulate(rounds, lambda run, past: (run + 1) * (past.fails is None), initial=0)
        free = np.array(list(refused)[:-1]) < ATTEMPTS - 1
        self._yes *= free[:, None]
        self._no = (voted * free)[:, None] - self._yes
        self._failed = np.array([bool(past.fails) for past in rounds], np.float32)
        self._passed = np.array([past.fails == 0 for past in rounds], np.float32)
        self._recency = (0.7 ** np.arange(len(rounds), dtype=np.float32))[::-1, None]

        self._suspect()
        self.stage = self._stage()
        self.pairs = self._pairs()
        self._actors = self._describe_actors()

    def seats(self, names: Iterable[str]) -> Array:
        """A group of players as ones and zeros."""
        return np.asarray(self._rows([names])[0])

    def proposing(self) -> tuple[Array, Array]:
        """What the leader has to go on: features of each possible team, and of each player."""
        teams = self._describe_teams(np.array([self.leader]), np.arange(len(self.teams)))[0]
        return teams, _join(self.pairs[self.leader], self._actors[self.leader])

    def voting(self, team: Array, kinds: Array, seen: Array) -> tuple[Array, Array]:
        """What voters have to go on: features by seat, and by seat and outlook."""
        public = self._describe_teams(np.arange(self.size), np.array([position(team)]))[:, 0]
        aboard, ashore = seen * team, seen * (1 - team)
        count = aboard.sum(-1, keepdims=True)
        earlier = seen @ self._past.T > 0
        off, on = 1 - self._past, self._past
        habits = np.stack([self._yes * off, self._no * off, self._yes * on, self._no * on])
        habits = np.concatenate([habits, self._led[None]]).transpose(2, 1, 0)
        with_seen = earlier @ habits
        private = _join(
            kinds[..., None] == np.arange(len(Kind)),
            count == np.arange(3),
            count >= self.record.fails_needed,
            count + team[:, None, None] >= self.record.fails_needed,
            seen.sum(-1, keepdims=True) / 2,
            seen @ np.stack([self._turn == 0, self._turn == 1, self._has_last_word()], -1),
            np.sqrt(with_seen),
            np.sqrt(np.maximum(habits.sum(1, keepdims=True) - with_seen, 0)),
            aboard @ self.pairs / np.maximum(count, 1),
            ashore @ self.pairs / np.maximum(ashore.sum(-1, keepdims=True), 1),
        )
        return public, private

    def questing(self, team: Array, approvals: Array, evil: Array) -> Array:
        """What the evil members of a team have to go on, for each of the `evil` sets."""
        aboard = evil * team
        count = aboard.sum(-1, keepdims=True)
        traits = np.stack([self._turn == 0, approvals, self.suspicion, self._failed @ self._past])
        return _join(
            count == np.arange(1, MOST_EVIL + 1),
            aboard @ traits.T / np.maximum(count, 1),
            (evil - aboard) @ traits.T,
            approvals.mean(keepdims=True),
            self.stage,
        )

    def in_hindsight(self, past: Round, evil: Array) -> tuple[Array, Array]:
        """A whole round: features by seat, and by seat and each of the `evil` sets."""
        team = self.seats(past.team)
        mine = evil.T[..., None]
        seen = evil[None] * (1 - self._self[:, None])
        public, private = self.voting(team, np.where(evil.T, Kind.PLOTTER, Kind.SERVANT), seen)
        votes = np.zeros(self.size, np.float32)
        if past.approvals is not None:
            votes = 2 * self.seats(past.approvals) - 1
        good = 1 - self._self[:, None] - seen
        spread = np.stack([votes * team, votes * (1 - team)], -1)
        result = np.array([past.fails == 0, past.fails or 0, votes.mean(), votes.mean() > 0])
        aboard = (evil @ team)[:, None]
        own = votes[:, None, None]
        return (
            _join(own[:, 0], own[:, 0] * team[:, None], result, public),
            _join(
                mine * own,
                (aboard > 0) * own,
                (aboard > 0) * own * mine,
                aboard * result[:2],
                seen @ spread,
                good @ spread / (self.size - 3),
                private,
            ),
        )

    def _rows(self, names: Iterable[Iterable[str]]) -> Array:
        players = self.record.players
        rows = [[player in group for player in players] for group in map(set, names)]
        return np.array(rows, np.float32).reshape(-1, self.size)

    def _has_last_word(self) -> Array:
        return np.asarray(self._turn == ATTEMPTS - 1 - self.record.rejections)

    def _suspect(self) -> None:
        """Work out what the fails alone suggest, to a spectator and to each seat if it is good."""
        evil = evil_sets(self.size)
        weights = np.ones(len(evil), np.float32)
        for team, past in zip(self._past, self.record.rounds, strict=True):
            if past.fails is not None:
                weights *= _FAILS_GIVEN_EVIL[past.fails][(evil @ team).astype(np.intp)]
        weights /= weights.sum() + _TINY
        own = weights * (1 - evil.T)
        own /= own.sum(1, keepdims=True) + _TINY
        safe = (evil @ self.teams.T < self.record.fails_needed).astype(np.float32)
        self.suspicion = weights @ evil
        self._suspicions = own @ evil
        self._safety = weights @ safe
        self._safeties = own @ safe

    def _stage(self) -> Array:
        record = self.record
        return np.array(
            [
                *(len(record.quests) == quest for quest in range(5)),
                *(record.rejections == attempt for attempt in range(ATTEMPTS)),
                *(record.results.count(True) == count for count in (1, 2)),
                *(record.results.count(False) == count for count in (1, 2)),
                record.results[-1:] == (False,),
                record.fails_needed - 1,
                *(self.size == size for size in (5, 6, 7)),
                self.size / 5 - 1,
                record.team_size - 3,
                record.team_size == self.size - evil_sets(self.size)[0].sum(),
                np.sqrt(self._no.sum() / self.size),
                _rate(self._yes * (1 - self._past), self._no * (1 - self._past)).mean(),
            ],
            np.float32,
        )

    def _pairs(self) -> Array:
        """How each seat stands to each other seat."""
        past, led, yes, no = self._past, self._led, self._yes, self._no
        lean, fresh = yes - no, self._recency
        unusual = lean - lean.mean(1, keepdims=True)
        backed, chose = (lean * fresh).T @ past, (led * fresh).T @ past
        spurned = (led * fresh).T @ (1 - past)
        failed, passed = self._failed, self._passed
        pairs = [
            self._suspicions,
            backed,
            backed.T,
            chose - spurned,
            (chose - spurned).T,
            np.tanh((yes * (1 - past)).T @ past),
            np.tanh((no * past).T @ past),
            np.tanh(unusual.T @ unusual / 3),
            np.tanh((past.T * passed) @ past),
            np.tanh((past.T * failed) @ past),
            self._self[np.arange(1, self.size + 1) % self.size],
            self._self[np.arange(-1, self.size - 1)],
        ]
        others: list[Array] = [
            self.suspicion,
            passed @ past / 2,
            failed @ past / 2,
            failed @ led,
            failed @ (lean * (1 - past)),
            passed @ lean / 2,
            past[-1:].sum(0),
            (past * fresh).sum(0) / 2,
            self._turn == 0,
            self._has_last_word(),
        ]
        return _join(np.stack(pairs, -1), np.stack(others, -1))

    def _describe_actors(self) -> Array:
        past, yes, no = self._past, self._yes, self._no
        own = [
            _rate(yes * past, no * past),
            _rate(yes * (1 - past), no * (1 - past)),
            _rate(yes * self._led, no * self._led),
            _rate(self._led * past, self._led * (1 - past)),
            (yes - no)[-1:].sum(0),
            self._turn == 1,
            self._turn < ATTEMPTS - self.record.rejections,
            self._safeties.max(1),
        ]
        return _join(np.stack(own, -1), self.pairs.diagonal().T[:, 12:], self.stage)

    def _describe_teams(self, actors: Array, which: Array) -> Array:
        """Features by actor and team."""
        teams = self.teams[which]
        others = 1 - self._self[actors][:, None]
        aboard, ashore = teams * others, (1 - teams) * others
        pairs = self.pairs[actors]
        shared = teams @ self._past.T
        holds = (shared == self._past.sum(1)).astype(np.float32)
        within = (shared == self.record.team_size).astype(np.float32)
        same = holds * within
        outcomes = np.stack([self._passed, self._failed, 1 - self._passed - self._failed], -1)
        stances = np.stack([self._yes, self._no, self._led], -1).transpose(1, 0, 2)[actors]
        safety = self._safeties[actors][:, which, None]
        best = self._safeties[actors].max(1)[:, None, None]
        return _join(
            teams.T[actors][..., None],
            teams[:, self.leader, None],
            safety,
            safety / (best + _TINY),
            safety > best - 1e-4,
            safety == 0,
            self._safety[which, None] / (self._safety.max() + _TINY),
            np.minimum(holds @ outcomes, 1),
            np.minimum(within @ outcomes, 1),
            np.minimum(holds @ stances, 1),
            np.minimum(same @ stances, 1),
            aboard @ pairs / aboard.sum(-1, keepdims=True),
            ashore @ pairs / ashore.sum(-1, keepdims=True),
            self._actors[actors][:, None],
        )


def _rate(hits: Array, misses: Array) -> Array:
    """How far each seat leans to `hits`, from -1 to 1, shrunk toward 0 while there are few."""
    return np.asarray((hits - misses).sum(0) / ((hits + misses).sum(0) + 1))


def _join(*blocks: Array) -> Array:
    """Blocks of features side by side, each repeated along the axes that it lacks."""
    shape = np.broadcast_shapes(*{block.shape[:-1] for block in blocks})
    joined = np.empty((*shape, sum(block.shape[-1] for block in blocks)), np.float32)
    start = 0
    for block in blocks:
        joined[..., start : (start := start + block.shape[-1])] = block
    return joined
