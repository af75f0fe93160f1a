"""Scores "Does X know this information? <statement>" on statements put in other words.

    python -m benchmarks.answering DATA_FOLDER [--sources FOLDER]

`reworded.jsonl` holds model-written, model-labelled rewordings of lines of the everyday chats.
Those marked `held_out` were written after the matching was settled. The second set takes the
account from each first-order FANToM question that offers one against "does not know".
With `--sources`, it also scores the persuasion chats of `training/knowing`, on which nothing was
fitted. No facts are read from those, so wording alone answers.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tomplugin import TomError, Tracker
from tomplugin.answering.wording.choices import claim, denies_knowledge
from tomplugin.evaluation.cases import case_suite
from tomplugin.reading.questions import read_question
from tomplugin.reading.questions.queries import peel
from training.knowing.items import items

Item = tuple[str, str, str, str, str]
"""The name of its set, a conversation, a person, a statement, and the right answer."""


def reworded(folder: Path) -> Iterator[Item]:
    texts = {case.id: case.text for case in case_suite(folder / "everyday-chats.jsonl").cases}
    for line in Path(__file__).with_name("reworded.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        name = "everyday chats, held out" if row.get("held_out") else "everyday chats"
        for key, expected in (("knows", "yes"), ("does_not", "no")):
            for person in row[key]:
                yield name, texts[row["case"]], person, row["statement"], expected


def accounts(folder: Path) -> Iterator[Item]:
    for number, case in enumerate(case_suite(folder / "fantom.jsonl.gz").cases):
        name = "FANToM accounts, held out" if number % 3 == 2 else "FANToM accounts"
        for question in case.questions:
            told = [one for one in question.choices or () if not denies_knowledge(one)]
            speakers = {line.partition(":")[0] for line in case.text.splitlines()}
            try:
                chain = peel(read_question(question.question, speakers.__contains__).ask)[0]
            except TomError:
                continue
            if len(told) == 1 and len(chain) == 1 and chain[0] in speakers:
                expected = "yes" if question.answer == told[0] else "no"
                yield name, case.text, chain[0], claim(told[0]), expected


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sources", type=Path, help="a folder with persuasionforgood in it")
    folder, sources = (given := parser.parse_args()).folder, given.sources
    right: Counter[tuple[str, str]] = Counter()
    asked: Counter[tuple[str, str]] = Counter()
    for name, text, person, statement, expected in (*reworded(folder), *accounts(folder)):
        tracker = Tracker()
        tracker.read(text)
        found = tracker.ask(f"Does {person} know this information? {statement}")
        asked[name, expected] += 1
        right[name, expected] += found.text == expected
    for item in items("persuasion", sources) if sources else ():
        question = f"Does {item.person} know this information? {item.statement}"
        name = "persuasion" if item.was_said else "persuasion, never said"
        key = name, "yes" if item.knows else "no"
        asked[key] += 1
        right[key] += item.tracker(read=False).ask(question).text == key[1]
    for key, total in sorted(asked.items()):
        print(f"{key[0]:28}{key[1]:5}{right[key] / total:7.1%}  {right[key]}/{total}")


if __name__ == "__main__":
    main()
