"""One player's view of a game that another engine runs."""

from collections.abc import Iterable, Iterator

from tomplugin.avalon import events
from tomplugin.avalon.hearing import TableRemark, checked_remarks
from tomplugin.avalon.inference.distribution import Secrets, distribution, table_of
from tomplugin.avalon.record import Record
from tomplugin.avalon.rules import Role, RuleError, Setup, role_named
from tomplugin.beliefs.actions import Action, Say
from tomplugin.beliefs.views import View
from tomplugin.recording import Recorder


def observed(
    name: str,
    role: str,
    record: Record,
    setup: Setup,
    seen: Iterable[str],
    failed: Iterable[int] | None,
    remarks: Iterable[tuple[int, str, str]],
) -> tuple[View, Record, tuple[TableRemark, ...]]:
    """Return the view that these observations make, with the record and the talk checked."""
    stages = list(_stages(record))
    record = stages[-1][-1] if stages else Record(tuple(record.players))
    said = checked_remarks(record, remarks)
    others = tuple(
        one for one in record.seated([seen] if isinstance(seen, str) else seen) if one != name
    )
    secrets = Secrets(name, role_named(role), others, None if failed is None else tuple(failed))
    for quest in secrets.failed or ():
        past = record.quests[quest] if quest in range(len(record.quests)) else None
        if not (past and past.fails and name in past.team and secrets.role.evil):
            raise RuleError(f"{name} cannot have played a fail on the quest with index {quest}.")
    # Any deal that fits gives this player the same view, so the likeliest stands in.
    beliefs = distribution(record, setup, secrets)
    codes = beliefs.deals.roles[:, beliefs.by_deal.argmax()]
    roles = {player: [*Role][code] for player, code in zip(record.players, codes, strict=True)}
    log = Recorder()
    log.record([*events.night(setup, roles), *_play(stages, setup, secrets, said)])
    log.record(table_of(record.players, setup).deduce(log.view()))
    return log.view(name), record, said


def _stages(record: Record) -> Iterator[tuple[Record, Record, Record]]:
    """Replay a record by the rules, and yield it after each round's proposal, vote and quest."""
    now = Record(tuple(record.players))
    for leader, team, approvals, fails in record.rounds:
        proposed = now.propose(leader, team, in_turn=False)
        voted = proposed if approvals is None else proposed.vote(approvals)
        now = voted if fails is None else voted.finish(fails)
        yield proposed, voted, now


def _play(
    stages: list[tuple[Record, Record, Record]],
    setup: Setup,
    secrets: Secrets,
    remarks: tuple[TableRemark, ...],
) -> Iterator[Action]:
    def talk(index: int) -> Iterator[Say]:
        return (Say(speaker=one.speaker, text=one.text) for one in remarks if one.round == index)

    for index, (proposed, voted, finished) in enumerate(stages):
        yield events.proposal(proposed)
        yield from talk(index)
        if voted is not proposed:
            yield events.vote(voted)
        if finished is not voted:
            table = table_of(finished.players, setup)
            knows_card = secrets.failed is not None or not secrets.role.evil
            played = knows_card and secrets.name in finished.rounds[-1].team
            succeeds = len(voted.quests) not in (secrets.failed or ())
            if played:
                yield events.card(voted, secrets.name, succeeds)
            yield events.quest(finished, table)
            if played and secrets.role.evil:
                yield from events.fails_of_others(finished, table, secrets.name, succeeds)
    yield from talk(len(stages))
