"""Avalon's speed, in processor time: `python -m benchmarks.avalon_speed [GAMES]`."""

import argparse
from statistics import median
from time import process_time

from tomplugin.avalon import BeliefBot, Game, NaiveBot, Role, Setup, play, tournament
from tomplugin.avalon.hearing import claims_in
from tomplugin.avalon.inference.distribution import Secrets, distribution
from tomplugin.avalon.inference.evidence import approval_chances, evidence, scene, team_chances
from tomplugin.roles._talk import _log_likelihood

LARGEST = Setup.of(10, ["merlin", "percival", "assassin", "morgana", "mordred", "oberon"])
"""Its 151,200 deals are the most that any table has."""


def update_times(talk: bool) -> list[float]:
    """Seconds for a servant, who can rule out least, to take in each whole round of some games.

    Every remark has been read already: that costs the same at a table of any size.
    """
    times = []
    for seed in range(2 if talk else 5):
        game = Game(LARGEST, seed=seed, talk=talk)
        record = play(game, None if talk else dict.fromkeys(game.roles, NaiveBot())).record
        servant = next(name for name, role in game.roles.items() if role is Role.SERVANT)
        secrets = Secrets(servant, Role.SERVANT)
        heard = [
            claims_in(record, LARGEST, (said for said in game.remarks if said.round < rounds))
            for rounds in range(len(record.rounds) + 1)
        ]
        for cache in (
            distribution,
            evidence,
            scene,
            approval_chances,
            team_chances,
            _log_likelihood,
        ):
            cache.cache_clear()
        distribution(record.first(0), LARGEST, secrets)
        for rounds in range(1, len(record.rounds) + 1):
            start = process_time()
            distribution(record.first(rounds), LARGEST, secrets, heard[rounds])
            times.append(process_time() - start)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", type=int, nargs="?", default=1000)
    games = parser.parse_args().games
    for talk in (False, True):
        times = update_times(talk)
        print(
            f"Ten-player update {'with' if talk else 'without'} talk: median "
            f"{median(times) * 1000:.1f} ms, slowest {max(times) * 1000:.1f} ms, of {len(times)} "
            "(target: under 20 ms)"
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
