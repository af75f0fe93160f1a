"""Fit the package's Avalon parameters again: `python -m benchmarks.avalon_fit LOGS`.

Needs PyTorch, which the `nli` extra installs, and logs that have their `outcome`.
"""

import argparse
from pathlib import Path

from benchmarks.avalon_fit.calibration import calibrate
from benchmarks.avalon_fit.examples import examples_of
from benchmarks.avalon_fit.games import labelled_games
from benchmarks.avalon_fit.training import train
from tomplugin.avalon.inference.parameters import PATH, fitted, store

_FURTHER_SEEDS = (1, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", type=Path)
    parser.add_argument(
        "--all", action="store_true", help="then add networks trained on the test games too"
    )
    options = parser.parse_args()
    games = labelled_games(options.logs)
    training = [game for game in games if game.part == "train"]
    tuning = [game for game in games if game.part == "tune"]
    tuning_examples = examples_of(tuning)
    calibrate([train(examples_of(training), tuning_examples, seed=0)], training, tuning)
    if options.all:
        everything = examples_of(games)
        further = [train(everything, tuning_examples, seed) for seed in _FURTHER_SEEDS]
        store(fitted()._replace(members=(*fitted().members, *further), held_out=False))
    print(f"Wrote {PATH}.")


if __name__ == "__main__":
    main()
