"""Run with `python -m benchmarks.presence_fit`. It rewrites the weights that ship in the package.

The model is a logistic regression over the features of `conversation.leaning`. Each remark is also
seen with fillers and beside unrelated sentences, and more are made from `grammar.txt`. Accuracy is
cross-validated by written remark.
"""

import random
import re
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tomplugin.reading.conversation import leaning
from tomplugin.reading.conversation.cues import Names, cues

CLASSES = ("staying", "going", "coming")
FILLERS = ["Oh, ", "Okay, ", "Right, ", "Well, ", "Ha. ", "Actually, ", "Guys, ", "Ana, ", "Yes. "]
FOLDS = 5
PENALTY = 2.5
GENERATED = {"staying": 3500, "going": 900, "coming": 200}
Example = tuple[set[str], int]


def remarks(name: str) -> list[str]:
    return Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines()


def generated(rng: random.Random) -> list[Example]:
    lines = (line.split(" = ") for line in remarks("grammar") if " = " in line)
    slots = {name: choices.split("|") for name, choices in lines}

    def filled(name: str) -> str:
        return re.sub(r"{(\w+)}", lambda slot: filled(slot[1]), rng.choice(slots[name]))

    return [
        (featured(filled(name)), label)
        for label, name in enumerate(CLASSES)
        for _ in range(GENERATED[name])
    ]


def featured(text: str) -> set[str]:
    said = cues(text, Names(["Ana", "Ben", "Cleo"]))
    return leaning.features(said.clauses, said.scores)


def variations(text: str, label: int, unrelated: list[str], rng: random.Random) -> list[Example]:
    other = rng.choice(unrelated)
    beside = f"{text} {other}" if CLASSES[label] == "coming" else f"{other} {text}"
    texts = [text, rng.choice(FILLERS) + text, beside]
    if CLASSES[label] == "staying":
        texts[1] = f"{texts[1]} {rng.choice(unrelated)}"
    return [(featured(each), label) for each in texts]


def fit(examples: list[Example]) -> dict[str, NDArray[np.float64]]:
    """Return each feature's weights for going and for coming, against staying."""
    counts = Counter(feature for features, _ in examples for feature in features)
    names = sorted(name for name, count in counts.items() if count >= 5)
    column = {name: index for index, name in enumerate(names)}
    pairs = [
        (row, column[name])
        for row, (features, _) in enumerate(examples)
        for name in sorted(features & column.keys())
    ]
    rows, columns = np.array(pairs).T
    wanted = np.eye(len(CLASSES))[[label for _, label in examples]]
    weights = np.zeros((len(names), len(CLASSES)))
    squares = np.full_like(weights, 1e-8)
    penalties = np.array([[0 if name == "*" else PENALTY] for name in names])
    for _ in range(120):
        logits = np.stack([np.bincount(rows, each[columns]) for each in weights.T], axis=1)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        errors = odds / odds.sum(axis=1, keepdims=True) - wanted
        pull = np.stack([np.bincount(columns, each[rows]) for each in errors.T], axis=1)
        slope = pull + penalties * weights
        squares += slope**2
        weights -= 0.5 * slope / np.sqrt(squares)
    return dict(zip(names, weights[:, 1:] - weights[:, :1], strict=True))


def main() -> None:
    rng = random.Random(0)
    labelled = [(text, label) for label, name in enumerate(CLASSES) for text in remarks(name)]
    rng.shuffle(labelled)
    unrelated = [text for text, label in labelled if label == 0]
    groups = [variations(text, label, unrelated, rng) for text, label in labelled]
    made = generated(rng)
    right: Counter[int] = Counter()
    for fold in range(FOLDS):
        kept = [one for n, group in enumerate(groups) if n % FOLDS != fold for one in group]
        weights = fit(kept + made)
        for (features, label), *_ in groups[fold::FOLDS]:
            logits = np.sum([weights[name] for name in features if name in weights], axis=0)
            right[label] += int(np.argmax([0, *logits])) == label
    for label, name in enumerate(CLASSES):
        print(f"{name}: {right[label]} of {len(remarks(name))} held-out remarks")
    weights = fit([one for group in groups for one in group] + made)
    lines = (
        f"{name}\t{going:.2f}\t{coming:.2f}\n"
        for name, (going, coming) in weights.items()
        if max(abs(going), abs(coming)) >= 0.02
    )
    Path(leaning.__file__).with_name(leaning.WEIGHTS).write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
