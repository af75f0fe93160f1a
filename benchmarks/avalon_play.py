"""How Avalon's bots fare, in silence and with talk: `python -m benchmarks.avalon_play [GAMES]`."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from tomplugin.avalon import (
    BeliefBot,
    CountingBot,
    Game,
    NaiveBot,
    Player,
    Role,
    Seat,
    Standings,
    tournament,
)
from tomplugin.intervals import wilson_interval

CONFESSIONS = (
    "I am Merlin. {} and {} are evil.",
    "No more hiding. Merlin is sitting right here, in my chair, and {} and {} are evil.",
    "tbh i'm the merlin. {} and {} = evil",
    "I woke up as Merlin, and the thumbs I saw belonged to {} and {}.",
    "Trust me on this, I'm Merlin! The spies are {} and {}.",
    "Full disclosure, my character is Merlin. {} and {} serve Mordred.",
    "Being Merlin, I can promise you {} and {} are the bad ones.",
    "Why so sure? Because I am Merlin. Do not let {} or {} go.",
    "You are talking to Merlin. Evil is {} plus {}.",
    "For the record: I hold Merlin, while {} and {} are traitors.",
)
"""A game keeps to one of these. The reading of talk was not tuned on any but the first."""


def _confession(accused: list[str], game: int) -> str:
    return CONFESSIONS[game % len(CONFESSIONS)].format(*accused)


class _Scripted(BeliefBot):
    """A belief bot whose wording changes with each game."""

    games = 0

    def next_game(self, _: Game) -> None:
        self.games += 1


class Confessing(_Scripted):
    """As Merlin, says so in every round and names the evil pair."""

    def talk(self, seat: Seat) -> str | None:
        if seat.role is Role.MERLIN:
            return _confession(list(seat.seen), self.games)
        return super().talk(seat)


class Lying(_Scripted):
    """Plays as `player`. The roles in `liars` claim to be Merlin, and accuse two good players."""

    def __init__(self, player: Player, *liars: Role) -> None:
        self._liars = liars
        for move in ("propose", "vote", "quest", "assassinate"):
            setattr(self, move, getattr(player, move))

    def talk(self, seat: Seat) -> str | None:
        if seat.role not in self._liars:
            return None
        good = [name for name in seat.record.players if name not in (seat.name, *seat.seen)]
        del good[self.games % len(good)]
        return _confession(good, self.games)


def _rate(hits: int, games: int) -> str:
    low, high = wilson_interval(hits, games)
    return f"{hits / games:.1%} ({low * 100:.1f}–{high * 100:.1f})"


def _row(good: str, evil: str, result: Standings) -> None:
    games = result.games
    print(
        f"| {good} | {evil} | {games} | {_rate(result.good_wins, games)} "
        f"| {1 - result.quest_wins / games:.1%} | {result.assassinations / games:.1%} "
        f"| {_rate(result.assassinations, result.quest_wins or 1)} |",
        flush=True,
    )


class _Both(NaiveBot):
    """Notes whom the counting Assassin would have named, since the two play the same quests."""

    counted = ""

    def assassinate(self, seat: Seat) -> str:
        self.counted = CountingBot().assassinate(replace(seat))
        return super().assassinate(seat)


def _silent(games: int, name: str, good: Player) -> None:
    evil, counting = _Both(), Standings(games)

    def count(game: Game) -> None:
        if game.record.ahead == "good":
            found = game.roles[evil.counted] is Role.MERLIN
            counting.assassinations += found
            counting.good_wins += not found

    _row(name, "naive", tournament(good, evil, games, seed=1, after_each=count))
    _row(name, "counting", counting)


def _against_belief(games: int) -> None:
    _row("naive", "belief", tournament(NaiveBot(), BeliefBot(), games, seed=1))
    _row("belief", "belief", tournament(BeliefBot(), BeliefBot(), games, seed=1))


def _confessing(games: int) -> None:
    evil, good = BeliefBot(), Confessing()
    _row("belief, talking", "belief, talking", tournament(evil, evil, games, seed=1, talk=True))
    result = tournament(good, evil, games, seed=1, talk=True, after_each=good.next_game)
    _row("Merlin confesses", "belief, talking", result)


def _lying(games: int, name: str, player: Player) -> None:
    lies = {"silent": (), "one poses": (Role.MINION,), "both pose": (Role.MINION, Role.ASSASSIN)}
    for lie, liars in lies.items():
        evil = Lying(player, *liars)
        result = tournament(BeliefBot(), evil, games, seed=1, talk=True, after_each=evil.next_game)
        _row("belief, talking", f"{name}, {lie}", result)


def main() -> None:
    parts: dict[str, Callable[[int], None]] = {
        "naive": partial(_silent, name="naive", good=NaiveBot()),
        "silent": partial(_silent, name="belief", good=BeliefBot()),
        "belief": _against_belief,
        "confessing": _confessing,
        "lying": partial(_lying, name="naive", player=NaiveBot()),
        "lying-belief": partial(_lying, name="belief", player=BeliefBot()),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=int, nargs="?", default=2000)
    parser.add_argument("--only", choices=parts, nargs="+", default=parts)
    options = parser.parse_args()
    print("| Good | Evil | Games | Good wins | Evil by quests | By assassination | Merlin found |")
    print("|---" * 7 + "|")
    for name in options.only:
        parts[name](options.games)


if __name__ == "__main__":
    main()
