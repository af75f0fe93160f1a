"""One game, as the host sees it: whose turn it is, which moves are legal, and who sees what."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from random import Random
from typing import Any, Literal, NamedTuple, Self, TypeAlias

from pydantic import BaseModel, ValidationError

from tomplugin.avalon import events
from tomplugin.avalon.hearing import TableRemark
from tomplugin.avalon.inference.distribution import table_of
from tomplugin.avalon.record import Record, Side
from tomplugin.avalon.rules import ATTEMPTS, Role, RuleError, Setup
from tomplugin.avalon.seat import Seat
from tomplugin.beliefs.actions import Action, Say
from tomplugin.beliefs.names import fold
from tomplugin.errors import InputError, StorageError
from tomplugin.limits import NAME_CHARACTERS, enforce
from tomplugin.tracker import Tracker
from tomplugin.validation import first_problem

NAMES = ("Ana", "Ben", "Cleo", "Dev", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jo")
REMARK_CHARACTERS = 500

Phase = Literal["propose", "talk", "vote", "quest", "assassinate", "over"]
Move: TypeAlias = Sequence[str] | str | bool | None
"""A team; a remark or `None`; whether to approve; whether to play success; or a target."""


class Played(NamedTuple):
    """A move that was made, and whether a bot made it in the player's place."""

    player: str
    move: tuple[str, ...] | str | bool | None
    replaced: bool


class _Saved(BaseModel):
    format: Literal[1]
    setup: Setup
    roles: list[tuple[str, Role]]
    seed: int
    talk: bool
    moves: list[Played]


class Game:
    """The whole state of a game, hidden roles included. Hand a player only `seat(name)`.

    The seed settles the deal, the first leader and each seat's randomness.
    """

    def __init__(
        self,
        setup: Setup | None = None,
        names: Sequence[str] | None = None,
        *,
        seed: int = 0,
        talk: bool = True,
        roles: Sequence[Role] | None = None,
    ) -> None:
        self.setup = setup or Setup.of(len(names) if names else 5)
        self.record = Record(
            _checked(NAMES[: self.setup.players] if names is None else names, self.setup)
        )
        self.seed, self.talk = seed, talk
        cards, players = self.setup.roles, self.record.players
        dealt = roles or Random(f"{seed} deal").sample(cards, len(cards))
        if sorted(dealt) != sorted(cards):
            raise RuleError("The roles dealt are not those of the set-up.")
        self.roles: Mapping[str, Role] = dict(zip(players, map(Role, dealt), strict=True))
        self.tracker = Tracker()
        self.actions: list[Action] = []
        self.moves: list[Played] = []
        self.remarks: tuple[TableRemark, ...] = ()
        self.phase: Phase = "propose"
        self.waiting: tuple[str, ...] = (Random(f"{seed} leader").choice(players),)
        """Who must move. Voters, and the members of a quest, may do so in any order."""
        self.winner: Side | None = None
        self.target: str | None = None
        self._choices: dict[str, bool] = {}
        self._table = table_of(players, self.setup)
        self._tell(*events.night(self.setup, self.roles))
        self._tell(*self._table.deduce(self.tracker.view()))

    def seat(self, name: str) -> Seat:
        """All that this player has perceived."""
        self.record.seated([name])
        # Hashed, because the seed itself would give the deal away.
        dice = sha256(
            f"{self.seed} {name} {len(self.record.rounds)} {self.phase}".encode()
        ).digest()
        return Seat(name, self.tracker.view(name), self.setup, self.record, self.remarks, dice)

    def play(self, name: str, move: Move, *, replaced: bool = False) -> None:
        """Make a move, or raise `RuleError` and change nothing."""
        if name not in self.waiting:
            raise RuleError("The game is over." if self.winner else f"It is not {name}'s turn.")
        move = legal(self.phase, self.seat(name), move)
        self.moves.append(Played(name, move, replaced))
        if replaced:
            # Only the evil are asked for a card or a target, so saying it aloud would expose them.
            audience = [name] if self.phase in ("quest", "assassinate") else self.record.players
            self._tell(events.shown(f"{name} gives no legal move, so a bot moves.", audience))
        if isinstance(move, tuple):
            self._propose(name, move)
        elif isinstance(move, bool):
            self._choose(name, move)
        elif self.phase == "talk":
            self._speak(name, move)
        else:
            self._assassinate(name, str(move))

    def dump(self) -> dict[str, Any]:
        """The game as plain JSON, for `Game.restore`. It holds the hidden roles."""
        saved = _Saved(
            format=1,
            setup=self.setup,
            roles=list(self.roles.items()),
            seed=self.seed,
            talk=self.talk,
            moves=self.moves,
        )
        return saved.model_dump(mode="json")

    @classmethod
    def restore(cls, data: object) -> Self:
        """Replay what `dump` returned."""
        try:
            saved = _Saved.model_validate(data)
        except ValidationError as error:
            field, message, _ = first_problem(error)
            raise StorageError(f"Not a saved Avalon game ({field or 'game'}: {message}).") from None
        names, roles = [name for name, _ in saved.roles], [role for _, role in saved.roles]
        game = cls(saved.setup, names, seed=saved.seed, talk=saved.talk, roles=roles)
        for name, move, replaced in saved.moves:
            game.play(name, move, replaced=replaced)
        return game

    def _propose(self, leader: str, team: tuple[str, ...]) -> None:
        self.record = self.record.propose(leader, team)
        self._tell(events.proposal(self.record))
        if self.setup.fifth_unvoted and self.record.last_attempt:
            self._tell(events.shown("The fifth team goes without a vote.", self.record.players))
            self._next("quest", team)
        elif self.talk:
            self._next("talk", [leader])
        else:
            self._next("vote", self.record.players)

    def _speak(self, name: str, text: str | None) -> None:
        if text:
            self.remarks += (TableRemark(len(self.record.rounds) - 1, name, text),)
            self._tell(Say(speaker=name, text=text))
        following = self.record.after(name)
        if following == self.record.rounds[-1].leader:
            self._next("vote", self.record.players)
        else:
            self._next("talk", [following])

    def _choose(self, name: str, yes: bool) -> None:
        if self.phase == "quest":
            self._tell(events.card(self.record, name, yes))
        self._choices[name] = yes
        self.waiting = tuple(other for other in self.waiting if other != name)
        if self.waiting:
            return
        choices, self._choices = self._choices, {}
        if self.phase == "vote":
            self.record = self.record.vote(voter for voter in choices if choices[voter])
            self._tell(events.vote(self.record))
        else:
            self.record = self.record.finish(list(choices.values()).count(False))
            self._tell(events.quest(self.record, self._table))
            if not all(choices.values()):
                self._deduce(choices)
        self._go_on()

    def _deduce(self, cards: Mapping[str, bool]) -> None:
        for name in self.record.rounds[-1].team:
            if self.roles[name].evil:
                self._tell(*events.fails_of_others(self.record, self._table, name, cards[name]))
        self._tell(*self._table.deduce(self.tracker.view()))

    def _go_on(self) -> None:
        record = self.record
        if record.pending:
            self._next("quest", record.pending.team)
        elif not record.ahead:
            self._next("propose", [record.after(record.rounds[-1].leader)])
        elif record.rejections == ATTEMPTS:
            self._end("evil", "Five teams in a row were rejected.")
        elif record.ahead == "evil":
            self._end("evil", "Three quests have failed.")
        elif self.setup.assassin is None:
            self._end("good", "Three quests have succeeded.")
        else:
            text = "Three quests have succeeded. Evil has one chance to name Merlin."
            self._tell(events.shown(text, record.players))
            holders = (name for name, role in self.roles.items() if role is self.setup.assassin)
            self._next("assassinate", holders)

    def _assassinate(self, name: str, target: str) -> None:
        self.target = target
        if self.roles[target] is Role.MERLIN:
            self._end("evil", f"{name} names {target}, and has found Merlin.")
        else:
            self._end("good", f"{name} names {target}, who is not Merlin.")

    def _end(self, winner: Side, reason: str) -> None:
        self.winner = winner
        self._tell(events.ending(f"{reason} {winner.title()} wins.", self.roles))
        self._next("over", ())

    def _next(self, phase: Phase, players: Iterable[str]) -> None:
        self.phase, self.waiting = phase, tuple(players)

    def _tell(self, *actions: Action) -> None:
        if actions:
            self.tracker.record(actions)
            self.actions += actions


def legal(phase: Phase, seat: Seat, move: object) -> tuple[str, ...] | str | bool | None:
    """The move in its plain form, or a `RuleError` that says only what this seat knows."""
    if phase == "propose":
        if isinstance(move, str) or not isinstance(move, Iterable):
            raise RuleError(f"A team is a list of {seat.record.team_size} names.")
        return seat.record.propose(seat.name, move).rounds[-1].team
    if phase == "talk":
        if not isinstance(move, str | None):
            raise RuleError("A remark is text, or None to stay silent.")
        text = " ".join((move or "").split())
        if len(text) > REMARK_CHARACTERS:
            raise RuleError(f"A remark has at most {REMARK_CHARACTERS} characters.")
        return text or None
    if phase == "assassinate":
        if not isinstance(move, str) or move == seat.name:
            raise RuleError("The target is the name of another player.")
        return seat.record.seated([move])[0]
    if move is None or isinstance(move, Iterable) or move not in (True, False):
        raise RuleError(f"A {'vote' if phase == 'vote' else 'quest card'} is true or false.")
    if phase == "quest" and not move and not seat.role.evil:
        raise RuleError("Good players must play success.")
    return bool(move)


def _checked(names: Sequence[str], setup: Setup) -> tuple[str, ...]:
    if len(names) != setup.players:
        raise RuleError(f"The set-up has {setup.players} roles for {len(names)} players.")
    for name in names:
        if not (isinstance(name, str) and name.isprintable() and name == name.strip() != ""):
            raise InputError(f"A player's name is one line with no spaces around it, not {name!r}.")
        enforce("characters in a name", len(name), NAME_CHARACTERS)
    if len(set(map(fold, names))) < len(names):
        raise InputError("Two players have the same name.")
    return tuple(names)
