"""Table talk as evidence: what each remark claims, and how likely that already looked."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from tomplugin.avalon.inference.distribution import servant_distribution, table_of
from tomplugin.avalon.record import Record, Round
from tomplugin.avalon.rules import Role, RuleError, Setup
from tomplugin.caching import text_cache
from tomplugin.roles import Claim


class TableRemark(NamedTuple):
    """A line of table talk, about the round with this index."""

    round: int
    speaker: str
    text: str


def checked_remarks(
    record: Record, remarks: Iterable[tuple[int, str, str]]
) -> tuple[TableRemark, ...]:
    """Return remarks from outside in their plain form. One may precede the next proposal."""
    checked = []
    for remark in remarks:
        match remark:
            case (int(index), str(speaker), str(text)) if 0 <= index <= len(record.rounds):
                record.seated([speaker])
                checked.append(TableRemark(index, speaker, " ".join(text.split())))
            case _:
                raise RuleError("A remark is the index of a round so far, a player and the words.")
    return tuple(remark for remark in checked if remark.text)


def claims_in(record: Record, setup: Setup, remarks: Iterable[TableRemark]) -> tuple[Claim, ...]:
    """Return what the remarks claim about roles. It is the same from every seat."""
    return tuple(
        claim
        for index, speaker, text in remarks
        for claim in _claims(record.players, record.rounds[:index], setup, speaker, text)
    )


@text_cache(maxsize=2048)
def _claims(
    players: tuple[str, ...], rounds: tuple[Round, ...], setup: Setup, speaker: str, text: str
) -> tuple[Claim, ...]:
    claims = []
    for claim in table_of(players, setup).claims(speaker, text):
        expected = None
        if claim.subject != speaker:
            plain = servant_distribution(Record(players, rounds), setup, speaker)
            chance = sum(plain.holder(Role(role))[claim.subject] for role in claim.what)
            expected = round(chance, 2)
        claims.append(replace(claim, expected=expected))
    return tuple(claims)
