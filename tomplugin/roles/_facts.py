"""Evidence as the facts of events, and back, so that a view holds all that a player knows."""

import csv
import re
from collections.abc import Iterable, Iterator

from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.views import View
from tomplugin.english.negation import is_negative
from tomplugin.english.splitting import sentences
from tomplugin.english.terms import name_terms
from tomplugin.errors import InputError
from tomplugin.roles._deals import Deals
from tomplugin.roles._deck import EVIL, GOOD, Deck, listed
from tomplugin.roles._evidence import Among, Claim, Clue, Evidence, Vote

ROLE = "role"
ALIGNMENT = "alignment"
APPEARANCE = "appearance at night"
VOTE = "vote against"

_COUNTED = "number who are "
_PLURAL = re.compile(r"ves\b", re.I)
_RANGE = re.compile(r"(\d+) to (\d+)")
_UNSURE = re.compile(
    r"\b(?:probabl[ey]|likely|perhaps|maybe|possibly|apparently|allegedly|suspect\w*|seems?"
    r"|rumou?r\w*|according|accus\w+|claim\w*|thinks?|believes?|insists?"
    r"|(?<!card )(?<!role )(?:says|said))\b",
    re.I,
)
_CLAUSE_BREAK = re.compile(r"[,;:—]|\b(?:and|but|so)\b", re.I)


def fact_of(evidence: Among | Vote, deals: Deals) -> Fact:
    """Return the fact that stands for a piece of evidence in the log."""

    def spelled(player: str) -> str:
        return deals.players[deals.seat(player)]

    if isinstance(evidence, Vote):
        return Fact(spelled(evidence.voter), VOTE, spelled(evidence.against))
    if not isinstance(evidence, Among):
        raise InputError("Only `Among`, `holds` and `Vote` can be shown. Claims are said.")
    players, roles = [*map(spelled, evidence.players)], deals.deck.named(evidence.what)
    side = next((side for side in (GOOD, EVIL) if roles == deals.deck.named(side)), None)
    if len(players) == evidence.at_least == 1 and len(roles) == 1:
        return Fact(players[0], ROLE, roles[0])
    if len(players) == evidence.at_least == 1 and side:
        return Fact(players[0], ALIGNMENT, side)
    count = f"{evidence.at_least} to {evidence.at_most}"
    return Fact(_joined(players), _COUNTED + (side or _joined(roles)), count)


def clues_in(view: View, deals: Deals) -> Iterator[Clue]:
    """Yield the evidence in a view. What players say is a claim, and all else is taken as true."""
    lens, viewer = view.lens, view.chain[-1] if view.chain else None
    players = {fold(name): name for name in deals.players}
    sees: tuple[str, ...] = ()
    for event in lens.forward(lens.log.story):
        facts = event.facts_for(view.chain[0] if view.chain else None)
        # A deduction about others, which has no words, follows from the rest.
        if not facts or (event.audience.missed and not event.text):
            continue
        found: list[Evidence] = []
        if event.speaker is None:
            for fact in facts:
                if fact.confidence < 1 and not _is_plain(fact, event.text, deals.deck):
                    continue
                if (fact.subject, fact.attribute) == (
                    viewer,
                    ROLE,
                ) and fact.value in deals.deck.sees:
                    sees = deals.deck.sees[fact.value]
                found += _shown(fact, deals.deck, players, sees)
        elif fold(event.speaker) in players:
            found += claims_of(event.speaker, facts, deals)
        audience = lens.audience(event.audience)
        yield from (Clue(evidence, audience) for evidence in found)


def claims_of(speaker: str, facts: Iterable[Fact], deals: Deals) -> Iterator[Claim]:
    """Yield the claims about players' roles among the facts that were read from a message."""
    players = {fold(name): name for name in deals.players}
    for fact in facts:
        subject = players.get(fold(fact.subject))
        if subject and fact.is_claim and fold(fact.attribute) in (ROLE, ALIGNMENT):
            roles = roles_in(fact.value or "", deals.deck)
            if roles:
                yield Claim(speaker, subject, roles, fact.confidence)


def _is_plain(fact: Fact, text: str, deck: Deck) -> bool:
    """Return whether a text says in the deck's words, with no hedge, what a reader guessed."""
    roles = set(roles_in(fact.value or "", deck))
    sure = (sentence for sentence in sentences(text) if not _UNSURE.search(sentence))
    for clause in (clause for sentence in sure for clause in _CLAUSE_BREAK.split(sentence)):
        named = set(roles_in(clause, deck))
        if roles == named or (roles < named and not is_negative(clause)):
            return True
    return False


def _shown(
    fact: Fact, deck: Deck, players: dict[str, str], sees: tuple[str, ...]
) -> Iterator[Evidence]:
    subject, attribute, value = players.get(fold(fact.subject)), fact.attribute, fact.value or ""
    if subject and fold(attribute) in (ROLE, ALIGNMENT) and (roles := roles_in(value, deck)):
        yield Among(subject, roles)
    elif subject and attribute == APPEARANCE and sees:
        yield Among(subject, sees)
    elif subject and attribute == VOTE and fold(value) in players:
        yield Vote(subject, value)
    elif attribute.startswith(_COUNTED) and (count := _RANGE.fullmatch(value)):
        what = _split(attribute.removeprefix(_COUNTED))
        yield Among(_split(fact.subject), what, int(count[1]), int(count[2]))


def roles_in(value: str, deck: Deck) -> tuple[str, ...]:
    """Return the roles that "the Seer", "werewolves" or "not Merlin" allows, or none if unclear."""
    if value in deck:
        return deck.named(value)
    said = {*name_terms(value), *name_terms(_PLURAL.sub("f", value))}
    words = [word for word in deck.words if (own := set(name_terms(word))) and own <= said]
    if not words:
        return ()
    narrowest = min(len(deck.named(word)) for word in words)
    roles = deck.named(word for word in words if len(deck.named(word)) == narrowest)
    return tuple(role for role in deck.roles if (role in roles) != is_negative(value))


def _joined(words: Iterable[str]) -> str:
    """Return words with commas between, quoted as in CSV where they hold a comma or a quote."""
    doubled = (word.replace('"', '""') for word in listed(words))
    return ", ".join(f'"{word}"' if {",", '"'} & set(word) else word for word in doubled)


def _split(text: str) -> list[str]:
    return next(csv.reader([text], skipinitialspace=True))
