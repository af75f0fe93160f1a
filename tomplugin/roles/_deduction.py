"""What the rules let a player be sure of, and be sure that others know, as events for a log.

Each event is perceived by that player alone. The others in its audience are those who "missed"
it, whom the player takes to know it: so it reaches the player's nested views, and no one else's.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from tomplugin.beliefs.actions import Happen, Witnesses
from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.views import View
from tomplugin.roles._deals import Deals, cells
from tomplugin.roles._deck import EVIL, GOOD, Array
from tomplugin.roles._evidence import Among, Clue, known_to
from tomplugin.roles._facts import ALIGNMENT, ROLE, clues_in

Group = frozenset[str]
Shared = tuple[Group, tuple[Fact, ...]]
"""Facts that a group has in common."""


def deductions(reality: View, every: Deals) -> Iterator[Happen]:
    """Yield events for what follows from each player's view, and is not yet in it."""
    everyone = frozenset(every.players)
    views = {name: reality.of(name) for name in every.players}
    public = reality.shared_with(everyone).common_to(everyone)
    shared = _public_knowledge(every, _hard(public, every))
    if new := _new(shared, everyone, _held(public)):
        yield Happen(text="", facts=new, witnesses=Witnesses(only=every.players))
    for player, view in views.items():
        held = [*_held(view), (everyone, shared)]
        for group, facts in _common_knowledge(every, player, _hard(view, every)):
            if new := _new(facts, group - {player} if len(group) == 1 else group, held):
                held.append((group, new))
                others = tuple(name for name in every.players if name in group - {player})
                if player in group:
                    witnesses = Witnesses(only=(player,), missed=others)
                else:
                    witnesses = Witnesses(only=(), secret=(player,), missed=others)
                yield Happen(text="", facts=new, witnesses=witnesses)


def _hard(view: View, every: Deals) -> frozenset[Clue]:
    clues = (clue for clue in clues_in(view, every) if isinstance(clue.evidence, Among))
    return frozenset(clues)


def _held(view: View) -> list[Shared]:
    events = view.lens.forward(view.lens.log.story)
    return [(one.audience.apparent, one.facts) for one in events if one.facts and not one.speech]


def _new(facts: tuple[Fact, ...], group: Group, held: list[Shared]) -> tuple[Fact, ...]:
    old = {fact for among, known in held if among >= group for fact in known}
    return tuple(fact for fact in facts if fact not in old)


@lru_cache(maxsize=256)
def _public_knowledge(every: Deals, clues: frozenset[Clue]) -> tuple[Fact, ...]:
    allowed = _allowed(every, clues)
    return _certain(every, allowed) if allowed.any() else ()


@lru_cache(maxsize=1024)
def _common_knowledge(every: Deals, player: str, clues: frozenset[Clue]) -> tuple[Shared, ...]:
    """Return groups, largest first, each with the facts that `player` knows it to have in common.

    The groups tried are each player alone, and all who are known to know some one fact.
    """
    mine = _allowed(every, clues)
    if not mine.any():
        return ()
    own = _certain(every, mine)
    alone = {
        name: _certain(every, _reach(every, mine, [name], clues)) if name != player else own
        for name in every.players
    }
    groups = {frozenset(name for name in alone if fact in alone[name]) for fact in own}
    groups |= {group - {player} for group in groups}
    shared = sorted(
        (sorted(group) for group in groups if len(group) > 1), key=lambda g: (-len(g), g)
    )
    return (
        *((frozenset(g), _certain(every, _reach(every, mine, g, clues))) for g in shared),
        *((frozenset([name]), facts) for name, facts in alone.items()),
    )


def _reach(every: Deals, start: Array, group: list[str], clues: frozenset[Clue]) -> Array:
    """Return the deals that some chain of these players cannot rule out, from those at `start`."""
    for name in group * min(len(group), 2):
        clues = frozenset(known_to(name, clues))
    allowed, reached, before = _allowed(every, clues), start, -1
    while before < (before := int(reached.sum())):
        for name in group:
            distinct, cell = cells(every, every.seat(name))
            possible = np.zeros(len(distinct), bool)
            possible[cell[reached]] = True
            reached = allowed & possible[cell]
        if len(group) == 1:
            break
    return reached


def _allowed(every: Deals, clues: Iterable[Clue]) -> Array:
    allowed = np.ones(len(every), bool)
    for evidence, _ in clues:
        if isinstance(evidence, Among):
            allowed &= _allows(every, evidence)
    return allowed


@lru_cache(maxsize=256)
def _allows(every: Deals, evidence: Among) -> Array:
    return evidence.allows(every)


@lru_cache(maxsize=8)
def _role_bits(every: Deals) -> Array:
    size = np.min_scalar_type(1 << len(every.deck.roles) - 1)
    return np.asarray(1 << every.roles.astype(size))


def _certain(every: Deals, deals: Array) -> tuple[Fact, ...]:
    """Return the sides and roles that are the same in all of these deals."""
    deck, facts = every.deck, []
    possible = np.bitwise_or.reduce(_role_bits(every) * deals, axis=1).tolist()
    evil = set(deck.named(EVIL))
    for name, codes in zip(every.players, possible, strict=True):
        roles = [role for code, role in enumerate(deck.roles) if codes >> code & 1]
        if evil.issuperset(roles) or evil.isdisjoint(roles):
            facts.append(Fact(name, ALIGNMENT, EVIL if roles[0] in evil else GOOD))
        if len(roles) == 1:
            facts.append(Fact(name, ROLE, roles[0]))
    return tuple(facts)
