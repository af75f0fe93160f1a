"""A game between bots, on a tracker."""

from collections.abc import Sequence
from secrets import randbelow
from typing import NamedTuple

from tomplugin.beliefs.actions import Action, Say
from tomplugin.beliefs.views import View
from tomplugin.tracker import Tracker
from tomplugin.werewolf._bots import BeliefBot, RandomBot, Seat
from tomplugin.werewolf._game import NIGHT, SPOKEN, WOLF, Game

Bot = BeliefBot | RandomBot


class Outcome(NamedTuple):
    """A finished game."""

    winner: str
    """Either "village" or "werewolves"."""
    roles: dict[str, str]
    dead: list[str]
    tracker: Tracker


def play(
    players: int | Sequence[str] = 8,
    *,
    village: Bot | None = None,
    werewolves: Bot | None = None,
    seed: int | None = None,
) -> Outcome:
    """Return a game played to its end. A side that is given no bot gets `BeliefBot`."""
    game, opening = Game.deal(players, randbelow(10**9) if seed is None else seed)
    tracker = Tracker("sceptical")
    tracker.record(opening)
    while not (winner := game.winner):
        player = game.waiting[0]
        bot = werewolves if game.roles[player] == WOLF else village
        tracker.record(bot_move(game, bot or BeliefBot(), tracker.view(player)))
    return Outcome(winner, game.roles, game.dead, tracker)


def bot_move(game: Game, bot: Bot, view: View) -> list[Action]:
    """Have a bot make the next move from that player's view, and return what follows."""
    seat = Seat(view, game.table, game.phase, game.options, game.random(game.waiting[0]))
    if game.phase not in SPOKEN:
        return game.move(bot.choice(seat))
    if (remark := bot.remark(seat)) is None:
        return game.move()
    channel = NIGHT if game.phase == "plot" else None
    return [Say(speaker=seat.name, text=remark[0], facts=remark[1], channel=channel), *game.move()]
