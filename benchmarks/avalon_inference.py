"""Accuracy and calibration on held-out games: `python -m benchmarks.avalon_inference LOGS`."""

import argparse
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.avalon_fit.games import Labelled, labelled_games
from tomplugin.avalon.inference.deals import Array, allowed_sets, position
from tomplugin.avalon.inference.parameters import fitted
from tomplugin.avalon.inference.spectator import infer
from tomplugin.avalon.record import Record
from tomplugin.intervals import wilson_interval

_BINS = 10


class _Guess(NamedTuple):
    right: bool
    by_logic: float
    """The chance of being right by picking any evil set that the fails allow."""
    confidence: float
    chances: Array
    evil: Array


def _guess(game: Labelled, record: Record) -> _Guess:
    evil = np.array([role.evil for role in game.roles], np.float32)
    suspicion = infer(record)
    right = bool(suspicion.by_set.argmax() == position(evil))
    chances = np.array(list(suspicion.evil.values()))
    return _Guess(right, 1 / len(allowed_sets(record)), suspicion.by_set.max(), chances, evil)


def _calibration(guesses: list[_Guess]) -> tuple[Array, Array, Array]:
    """For each tenth of stated chance: the players, their summed chances, and the evil ones."""
    chances = np.concatenate([guess.chances for guess in guesses])
    evil = np.concatenate([guess.evil for guess in guesses])
    bins = np.minimum(chances * _BINS, _BINS - 1).astype(int)
    count, stated, found = (np.bincount(bins, each, _BINS) for each in (None, chances, evil))
    return count, stated, found


def _print_table(title: str, rows: Mapping[int, list[_Guess]]) -> None:
    print(f"\n| {title} | Games | All evil named | 95% | Stated | Logic alone | Brier | ECE |")
    print("|---" * 8 + "|")
    for key, guesses in sorted(rows.items()):
        hits = sum(guess.right for guess in guesses)
        low, high = wilson_interval(hits, len(guesses))
        count, stated, found = _calibration(guesses)
        print(
            f"| {key} | {len(guesses)} | {hits / len(guesses):.1%} | {low:.1%} to {high:.1%} "
            f"| {np.mean([guess.confidence for guess in guesses]):.1%} "
            f"| {np.mean([guess.by_logic for guess in guesses]):.1%} "
            f"| {np.mean([np.mean((guess.chances - guess.evil) ** 2) for guess in guesses]):.3f} "
            f"| {abs(stated - found).sum() / count.sum():.3f} |"
        )


def report(games: list[Labelled]) -> None:
    by_size: dict[int, list[_Guess]] = defaultdict(list)
    by_quest: dict[bool, dict[int, list[_Guess]]] = defaultdict(lambda: defaultdict(list))
    for game in games:
        for quest in range(1, len(game.record.quests) + 1):
            by_quest[len(game.roles) == 5][quest].append(_guess(game, game.record.through(quest)))
        by_size[len(game.roles)].append(_guess(game, game.record))
    _print_table("Players", by_size)
    _print_table("After quest (5 players)", by_quest[True])
    _print_table("After quest (6 to 10)", by_quest[False])
    print("\n| Stated chance of evil | Players | Were evil |\n|---|---|---|")
    everything = [guess for guesses in by_size.values() for guess in guesses]
    for count, stated, found in zip(*_calibration(everything), strict=True):
        if count:
            print(f"| {stated / count:.1%} | {count} | {found / count:.1%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", type=Path)
    parser.add_argument("--part", choices=["train", "tune", "test"], default="test")
    options = parser.parse_args()
    if not fitted().held_out:
        parser.error("the parameters saw every game: run benchmarks.avalon_fit without --all first")
    report([game for game in labelled_games(options.logs) if game.part == options.part])


if __name__ == "__main__":
    main()
