"""Inference on people's typed games, with and without the talk.

`python -m benchmarks.avalon_talk FOLDER`, for a folder of Avalon-NLU's games.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np

from tomplugin.avalon import LoggedGame, Record, Role, Seat, infer, read_logs
from tomplugin.avalon.hearing import TableRemark
from tomplugin.avalon.transcripts import role_of, transcript_of

UNREAD = ("7ax9by", "Pdy7aQ")
"""The games that the reader was not trained on. Nothing else was fitted to any of the games."""

_Score = tuple[str, float]


def _roles(game: LoggedGame) -> dict[str, Role]:
    return {user["name"]: role_of(user["role"]) for user in game.outcome.values()}


def _is_flawed(game: LoggedGame) -> bool:
    """Return whether the log has a quest fail with no evil on it: a proposal went unrecorded."""
    roles = _roles(game)
    failed = (past for past in game.record.quests if past.fails)
    return not all(any(roles[name].evil for name in past.team) for past in failed)


def _seat(game: LoggedGame, name: str, record: Record, remarks: list[TableRemark]) -> Seat:
    roles = _roles(game)
    seen = [other for other, role in roles.items() if role in roles[name].sees]
    return Seat.observed(name, roles[name], record, game.setup, seen=seen, remarks=remarks)


def _inference(game: LoggedGame, talk: bool) -> Iterator[_Score]:
    roles = _roles(game)
    evil = tuple(name for name in game.record.players if roles[name].evil)
    for quests in range(1, len(game.record.quests) + 1):
        record = game.record.through(quests)
        said = [one for one in game.remarks if talk and one.round < len(record.rounds)]
        found = infer(record, game.setup, remarks=said)
        errors = [(found.evil[name] - roles[name].evil) ** 2 for name in roles]
        yield "Brier score after each quest", float(np.mean(errors))
    yield "Both evil named at the end", found.likeliest == evil
    if _is_flawed(game):
        return
    merlin = _seat(game, evil[0], record, said).beliefs.holder(Role.MERLIN)
    yield (
        "Merlin named from an evil seat",
        roles[max(merlin, key=merlin.__getitem__)] is Role.MERLIN,
    )


def _reports(game: LoggedGame, log: dict[str, Any], talk: bool) -> Iterator[_Score]:
    """Score the side and the role that a player reported of another, from the reporter's seat."""
    roles = _roles(game)
    for report in log.get("beliefs", {}).values():
        name, about, belief = report["player"], report["about_player"], report["belief"]
        if belief == "undecided" or name == about:
            continue
        record, said = _until(log, report["quest"], report["turn"])
        beliefs = _seat(game, name, record, said if talk else []).beliefs
        # Merlin and the evil know everyone's side, so their reports of it test nothing.
        if roles[name] in (Role.SERVANT, Role.PERCIVAL):
            evil = belief == "evil" or (belief != "good" and Role(belief).evil)
            chance = beliefs.evil[about] if evil else 1 - beliefs.evil[about]
            yield "Reported side predicted", 0.5 if abs(chance - 0.5) < 1e-6 else chance > 0.5
            yield "Reported side, by always saying good", not evil
            yield "Brier score of the reported side", (1 - chance) ** 2
        elif roles[name].evil and belief == "merlin":
            chances = beliefs.holder(Role.MERLIN)
            yield "Evil's guess at Merlin predicted", max(chances, key=chances.__getitem__) == about


def _until(log: dict[str, Any], quest: int, turn: int) -> tuple[Record, list[TableRemark]]:
    """Return a game as it stood before the turn in which a belief was reported."""
    earlier = takewhile(
        lambda item: (item[1]["quest"], item[1]["turn"]) < (quest, turn), log["messages"].items()
    )
    record, remarks, _ = transcript_of(log | {"messages": dict(earlier)})
    return record, list(remarks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    scores: dict[str, dict[tuple[bool, bool], list[float]]] = defaultdict(lambda: defaultdict(list))
    for game in read_logs(folder):
        if not isinstance(game, LoggedGame):
            parser.error(str(game))
        log = json.loads((folder / f"{game.id}.json").read_bytes())
        for talk in (False, True):
            for measure, score in (*_inference(game, talk), *_reports(game, log, talk)):
                scores[measure][game.id not in UNREAD, talk].append(score)
    print("| | Unread games: count | No talk | Talk | Read games: count | No talk | Talk |")
    print("|---" * 7 + "|")
    for measure, found in scores.items():
        form = ".3f" if "Brier" in measure else ".0%"
        cells = [
            f"{len(found[read, True])} | "
            + " | ".join(f"{np.mean(found[read, talk]):{form}}" for talk in (False, True))
            for read in (False, True)
        ]
        print(f"| {measure} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
