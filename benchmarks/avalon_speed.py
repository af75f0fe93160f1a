"""Avalon's speed, in processor time: `python -m benchmarks.avalon_speed [GAMES]`."""

import argparse
from statistics import median
from time import process_time

from tomplugin.avalon import BeliefBot, Game, NaiveBot, Role, Setup, play, tournament
from tomplugin.avalon.inference.distribution import Secrets, distribution

LARGEST = Setup.of(10, ["merlin", "percival", "assassin", "morgana", "mordred", "oberon"])
"""Its 151,200 deals are the most that any table has."""


def update_times() -> list[float]:
    """Seconds for a servant, who can rule out least, to take in each whole round of five games."""
    times = []
    for seed in range(5):
        game = Game(LARGEST, seed=seed, talk=False)
        record = play(game, dict.fromkeys(game.roles, NaiveBot())).record
        servant = next(name for name, role in game.roles.items() if role is Role.SERVANT)
        secrets = Secrets(servant, Role.SERVANT)
        distribution(record.first(0), LARGEST, secrets)
        for rounds in range(1, len(record.rounds) + 1):
            start = process_time()
            distribution(record.first(rounds), LARGEST, secrets)
            times.append(process_time() - start)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=int, nargs="?", default=1000)
    games = parser.parse_args().games
    times = update_times()
    print(
        f"Ten-player update: median {median(times) * 1000:.1f} ms, slowest "
        f"{max(times) * 1000:.1f} ms, of {len(times)} (target: under 20 ms)"
    )
    for talk, count in ((False, games), (True, games // 10 or 1)):
        start = process_time()
        tournament(BeliefBot(), BeliefBot(), count, talk=talk)
        seconds = process_time() - start
        print(
            f"{count:,} five-player games of belief bots, {'with' if talk else 'without'} talk: "
            f"{seconds:.1f} s, or {seconds * 1000 / count:.0f} s a thousand (target: 120 s)"
        )


if __name__ == "__main__":
    main()
