"""The board as one seat sees it, and the review of a finished game, for a terminal."""

from rich.box import SIMPLE_HEAD
from rich.console import Group
from rich.table import Table
from rich.text import Text

from tomplugin.avalon.game import Game
from tomplugin.avalon.hearing import claims_in
from tomplugin.avalon.inference.distribution import Distribution, distribution
from tomplugin.avalon.record import Record, Round
from tomplugin.avalon.rules import ATTEMPTS, TEAM_SIZES, Role, fails_needed
from tomplugin.avalon.seat import Seat
from tomplugin.avalon.wording import counted, listed, percent
from tomplugin.roles import Claim

_LEGEND = "* led   [ ] on the team   yes, no: the vote"


def board(seat: Seat) -> Group:
    """The quests, every round so far, and what this player was shown at night."""
    night = ""
    if seat.seen and seat.role is Role.PERCIVAL:
        night = f" Merlin is {listed(seat.seen, 'or')}."
    elif seat.seen:
        night = f" Evil: {listed(seat.seen)}."
    identity = Text(f"You are {seat.name}, {seat.role.phrase}.{night}", "bold")
    if not seat.record.rounds:
        return Group(_track(seat.record), identity)
    return Group(_track(seat.record), _rounds(seat.record), Text(_LEGEND, "dim"), identity)


def review(game: Game) -> Group:
    """Who believed what after each quest. It shows every role, so it is for a finished game."""
    record = game.record
    suspects = _table("Whom each good player suspected most, after each quest", "Player")
    hunt = _table("The chance that each evil player gave to the true Merlin", "Player")
    for number in range(1, len(record.quests) + 1):
        suspects.add_column(f"Quest {number}")
        hunt.add_column(f"Quest {number}")
    merlin = next((name for name, role in game.roles.items() if role is Role.MERLIN), None)
    for name, role in game.roles.items():
        secrets = game.seat(name).secrets
        stages = (record.through(number) for number in range(1, len(record.quests) + 1))
        beliefs = [
            distribution(stage, game.setup, secrets, _heard(game, stage)) for stage in stages
        ]
        label = Text(f"{name} ({role})")
        if not role.evil:
            suspects.add_row(label, *(_suspects(game, each) for each in beliefs))
        elif merlin:
            hunt.add_row(label, *(percent(each.holder(Role.MERLIN)[merlin]) for each in beliefs))
    tables = [table for table in (suspects, hunt) if table.rows and record.quests]
    note = Text("Each figure is what that seat's view supported. (!) marks a good player.", "dim")
    return Group(_track(record), _rounds(record), Text(_LEGEND, "dim"), *tables, note)


def _heard(game: Game, stage: Record) -> tuple[Claim, ...]:
    remarks = (said for said in game.remarks if said.round < len(stage.rounds))
    return claims_in(stage, game.setup, remarks)


def _table(title: str | None, first: str) -> Table:
    return Table(first, title=title, title_justify="left", box=SIMPLE_HEAD, pad_edge=False)


def _suspects(game: Game, beliefs: Distribution) -> Text:
    ranked = sorted(beliefs.evil, key=beliefs.evil.__getitem__, reverse=True)
    lines = (
        f"{name} {percent(beliefs.evil[name])}{'' if game.roles[name].evil else ' (!)'}"
        for name in ranked[: len(beliefs.likeliest)]
    )
    return Text("\n".join(lines))


def _track(record: Record) -> Text:
    size = len(record.players)
    track = Text("Quests:")
    for quest, members in enumerate(TEAM_SIZES[size]):
        if quest < len(record.results):
            won = record.results[quest]
            track.append(
                f"  {quest + 1} {'succeeded' if won else 'FAILED'}", "green" if won else "red"
            )
        else:
            two = ", two fails" if fails_needed(size, quest) > 1 else ""
            track.append(f"  {quest + 1} ({members} go{two})")
    return track.append(f"\nRejected in a row: {record.rejections} of {ATTEMPTS}")


def _rounds(record: Record) -> Table:
    table = _table(None, "Q")
    table.padding = (0, 1 if len(record.players) < 8 else 0)
    for name in record.players:
        table.add_column(Text(name), justify="center")
    table.add_column("Result")
    quest = 0
    for past in record.rounds:
        result = Text("rejected" if record.rejected(past) else "", "dim")
        if past.fails is not None:
            result = Text(counted(past.fails, "fail"), "green" if record.results[quest] else "red")
        table.add_row(str(quest + 1), *(_cell(past, name) for name in record.players), result)
        quest += past.fails is not None
    return table


def _cell(past: Round, name: str) -> Text:
    vote = "-" if past.approvals is None else "yes" if name in past.approvals else "no"
    shown = f"[{vote}]" if name in past.team else vote
    return Text(f"{'*' * (name == past.leader)}{shown}", "bold" if name in past.team else "")
