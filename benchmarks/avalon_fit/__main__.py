"""Fit the package's Avalon parameters again: `python -m benchmarks.avalon_fit LOGS`.

Needs PyTorch, which the `nli` extra installs, and logs that have their `outcome`.
"""

import argparse
from pathlib import Path

import torch

from benchmarks.avalon_fit.calibration import SHIPPED, calibrate
from benchmarks.avalon_fit.examples import examples_of
from benchmarks.avalon_fit.games import labelled_games
from benchmarks.avalon_fit.training import RECIPES, train


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", type=Path)
    games = labelled_games(parser.parse_args().logs)
    training = [game for game in games if game.part == "train"]
    tuning = [game for game in games if game.part == "tune"]
    examples = examples_of(training), examples_of(tuning)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    weights = {}
    for name in RECIPES:
        weights.update(train(name, *examples))
    calibrate(weights, training, tuning)
    print(f"Fitted {SHIPPED} to {len(training):,} games, and tuned it on {len(tuning):,}.")


if __name__ == "__main__":
    main()
