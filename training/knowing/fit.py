"""Fits the weights that tell a heard statement from a missed one, and writes them to the package.

    python -m training.knowing.fit SOURCES

SOURCES holds a copy of CaSiNo, QMSum and chitchat_dataset. Each kind of conversation, and within
it each answer, counts the same. The `persuasion` items are kept for measuring.
"""

import argparse
import json
from pathlib import Path

import numpy as np

from tomplugin.answering.standpoint import Standpoint
from tomplugin.answering.wording import attribution
from tomplugin.answering.wording.attribution import Scores
from tomplugin.answering.wording.hearing import LIKELY, question_and_reply
from training.knowing.items import items

KINDS = ("written", "updates", "summaries", "chitchat", "casino", "qmsum")
_RIDGE = 1e-4
_NEWTON_STEPS = 20

Examples = list[tuple[dict[str, float], bool]]


def examples(kind: str, folder: Path) -> Examples:
    """Return the model's inputs and the right answer for each item in which a line was missed."""
    found = []
    for item in items(kind, folder):
        standpoint = Standpoint(item.tracker(read=False).view()).of(item.person)
        if standpoint.passages_missed:
            asked, reply = question_and_reply(item.statement)
            inputs = attribution.features(reply, asked, standpoint)
            found.append(({"bias": 1.0} | inputs, item.knows))
    return found


def fitted(kinds: list[Examples]) -> Scores:
    """Return the weights of a ridge logistic regression."""
    inputs = np.array([list(row.values()) for kind in kinds for row, _ in kind])
    answers = [np.array([knows for _, knows in kind]) for kind in kinds]
    shares = np.concatenate([np.where(one, 1 / one.sum(), 1 / (~one).sum()) for one in answers])
    shares /= shares.sum()
    weights = np.zeros(inputs.shape[1])
    for _ in range(_NEWTON_STEPS):
        chances = _chances(inputs, weights)
        gradient = inputs.T @ (shares * (chances - np.concatenate(answers))) + _RIDGE * weights
        hessian = (inputs.T * shares * chances * (1 - chances)) @ inputs
        weights -= np.linalg.solve(hessian + _RIDGE * np.eye(len(weights)), gradient)
    return weights


def _chances(inputs: Scores, weights: Scores) -> Scores:
    return np.asarray(1 / (1 + np.exp(-inputs @ weights)), dtype=np.float64)


def main() -> None:
    """Print each kind's scores when it is left out of the fit, and then fit on them all."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    kinds = {kind: examples(kind, folder) for kind in KINDS}
    for kind, own in kinds.items():
        weights = fitted([other for other in kinds.values() if other is not own])
        says = _chances(np.array([list(row.values()) for row, _ in own]), weights) >= LIKELY
        knows = np.array([answer for _, answer in own])
        print(
            f"{kind:10} yes {says[knows].mean():.1%}  no {1 - says[~knows].mean():.1%}  {len(own)}"
        )
    names = kinds[KINDS[0]][0][0]
    table = dict(zip(names, fitted(list(kinds.values())).round(3).tolist(), strict=True))
    path = Path(attribution.__file__).with_suffix(".json")
    path.write_text(json.dumps(table, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
