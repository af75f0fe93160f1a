"""Each thing that happens in a game, as an action with its audience."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from tomplugin.avalon.inference.distribution import others_failed
from tomplugin.avalon.record import Record
from tomplugin.avalon.rules import ATTEMPTS, Role, Setup
from tomplugin.avalon.wording import counted, listed
from tomplugin.beliefs.actions import Enter, Happen, Witnesses
from tomplugin.beliefs.facts import HERE, Fact
from tomplugin.roles import Among, Table
from tomplugin.roles._facts import APPEARANCE, ROLE


def card_on(quest: int) -> str:
    """The attribute that holds a player's card on a quest, counted from 0."""
    return f"card on quest {quest + 1}"


def shown(text: str, audience: Iterable[str], facts: Iterable[Fact] = ()) -> Happen:
    """Something that exactly these players perceive."""
    return Happen(text=text, facts=tuple(facts), witnesses=Witnesses(only=tuple(audience)))


def night(setup: Setup, roles: Mapping[str, Role]) -> Iterator[Happen | Enter]:
    """The deal, and what each role is shown. The evil who wake together share one event."""
    cards = (
        role.phrase if count == 1 else counted(count, role)
        for role, count in Counter(setup.roles).items()
    )
    yield Enter(people=tuple(roles), place=HERE, text="")
    yield shown(f"{listed(roles)} sit down, in that order. In play: {listed(cards)}.", roles)
    for name, role in roles.items():
        side = "evil" if role.evil else "good"
        text = f"{name}, you are {role.phrase}, on the side of {side}."
        yield shown(text, [name], [Fact(name, ROLE, role.value)])
    for name, role in roles.items():
        seen = [other for other, held in roles.items() if held in role.sees]
        if not seen or (role.evil and name != seen[0]):
            continue
        looks = "Merlin" if role is Role.PERCIVAL else "evil"
        facts = [Fact(other, APPEARANCE, looks) for other in seen]
        if role is Role.PERCIVAL:
            yield shown(f"At night you see that {listed(seen, 'or')} is Merlin.", [name], facts)
        else:
            text = f"At night you see that {listed(seen)} {'are' if seen[1:] else 'is'} evil."
            yield shown(text, seen if role.evil else [name], facts)


def proposal(record: Record) -> Happen:
    last = record.rounds[-1]
    stage = f"Quest {len(record.quests) + 1}, team {record.rejections + 1} of {ATTEMPTS}"
    return shown(f"{stage}: {last.leader} proposes {listed(last.team)}.", record.players)


def vote(record: Record) -> Happen:
    last = record.rounds[-1]
    approvals = last.approvals or ()
    against = [name for name in record.players if name not in approvals]
    result = "rejected" if record.rejected(last) else "approved"
    text = f"The team is {result}. For: {listed(approvals)}. Against: {listed(against)}."
    return shown(text, record.players)


def card(record: Record, name: str, succeeds: bool) -> Happen:
    played = "success" if succeeds else "fail"
    facts = [Fact(name, card_on(len(record.quests)), played)]
    return shown(f"You play a {played} card.", [name], facts)


def quest(record: Record, table: Table) -> Happen:
    last, number = record.rounds[-1], len(record.quests)
    result = "succeeds" if record.results[-1] else "fails"
    text = f"Quest {number} {result}, with {counted(last.fails or 0, 'fail card')}."
    proof = table.show(text, Among(last.team, "evil", last.fails)).facts if last.fails else ()
    return shown(text, record.players, [Fact(f"quest {number}", "result", result), *proof])


def fails_of_others(record: Record, table: Table, name: str, succeeds: bool) -> Iterator[Happen]:
    """What an evil member of the last quest learns from its fails, knowing their own card."""
    if proof := others_failed(record, len(record.quests) - 1, name, not succeeds):
        yield table.show("", proof, to=name)


def ending(verdict: str, roles: Mapping[str, Role]) -> Happen:
    """Who won, with every card turned over."""
    cards = listed(f"{name} was {role.phrase}" for name, role in roles.items())
    facts = (Fact(name, ROLE, role.value) for name, role in roles.items())
    return shown(f"{verdict} {cards}.", roles, facts)
