"""Asks players for their moves, for one game or a whole tournament."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from tomplugin.avalon.game import Game, Move
from tomplugin.avalon.players.belief import BeliefBot
from tomplugin.avalon.players.protocol import NoLegalMoveError, Player
from tomplugin.avalon.rules import RuleError, Setup
from tomplugin.errors import InputError
from tomplugin.intervals import wilson_interval

BASELINE = Setup.of(5, ["merlin", "assassin"], fifth_unvoted=True)


def take_turn(game: Game, name: str, player: Player) -> None:
    """Ask one player for the move that is due, and make it."""
    seat = game.seat(name)
    if game.phase == "quest" and not seat.role.evil:
        game.play(name, True)
        return
    replaced = False
    try:
        move: Move = getattr(player, game.phase)(seat)
    except NoLegalMoveError:
        move, replaced = getattr(BeliefBot(), game.phase)(seat), True
    try:
        game.play(name, move, replaced=replaced)
    except RuleError as error:
        raise RuleError(
            f"{type(player).__name__} made an illegal move for {name}: {error}"
        ) from None


def play(game: Game, players: Mapping[str, Player] | None = None) -> Game:
    """Play a game to its end. Belief bots take the seats that `players` does not name."""
    players = players or {}
    game.record.seated(players)
    while game.waiting:
        take_turn(game, game.waiting[0], players.get(game.waiting[0]) or BeliefBot())
    return game


@dataclass
class Standings:
    """How a tournament's games ended."""

    games: int = 0
    good_wins: int = 0
    assassinations: int = 0
    """Games in which good won the quests and lost Merlin."""

    @property
    def quest_wins(self) -> int:
        """Games in which good won the quests, whatever became of Merlin."""
        return self.good_wins + self.assassinations

    @property
    def good_win_rate(self) -> float:
        """The share of the games that good won."""
        return self.good_wins / self.games

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of `good_win_rate`."""
        return wilson_interval(self.good_wins, self.games)


def tournament(
    good: Player,
    evil: Player,
    games: int,
    *,
    seed: int = 0,
    setup: Setup = BASELINE,
    talk: bool = False,
    after_each: Callable[[Game], object] | None = None,
) -> Standings:
    """Seat `good` and `evil` by the deal of each game. Neither is told who the other is."""
    if games < 1:
        raise InputError(f"A tournament needs at least one game, not {games}.")
    standings = Standings(games)
    for number in range(games):
        game = Game(setup, seed=(seed << 32) + number, talk=talk)
        play(game, {name: evil if role.evil else good for name, role in game.roles.items()})
        standings.good_wins += game.winner == "good"
        standings.assassinations += game.winner != game.record.ahead
        if after_each:
            after_each(game)
    return standings
