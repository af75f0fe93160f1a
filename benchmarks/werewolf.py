"""Win rates of Werewolf's bots: python -m benchmarks.werewolf [GAMES [PLAYERS]]"""

import sys
from itertools import product

from tomplugin.intervals import wilson_interval
from tomplugin.werewolf import BeliefBot, RandomBot, play

BOTS: dict[str, BeliefBot | RandomBot] = {"random": RandomBot(), "belief": BeliefBot()}


def main(games: int = 1000, players: int = 8) -> None:
    """Print how often the village wins, for each pairing, on the same deals."""
    print("| Village | Werewolves | The village wins |\n|---|---|---|")
    for wolves, village in product(BOTS, repeat=2):
        sides = {"village": BOTS[village], "werewolves": BOTS[wolves]}
        wins = sum(play(players, seed=seed, **sides).winner == "village" for seed in range(games))
        low, high = (100 * end for end in wilson_interval(wins, games))
        print(
            f"| {village} | {wolves} | {wins / games:.1%} ({low:.1f} to {high:.1f}) |", flush=True
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
