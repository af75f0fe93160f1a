"""Filters by which a retriever finds only what the hearers of the current turn may be told."""

from typing import Any

from langchain_core.documents import Document

from tomplugin.agents.turn import Turn, current_turn
from tomplugin.beliefs import naming
from tomplugin.beliefs.grants import ANYONE
from tomplugin.beliefs.names import unnumbered

_EVERYONE = "*"


def may_tell(document: Document) -> bool:
    """Return whether everyone who will get this turn's reply may be told of a document.

    If the log holds the document, under its `source` metadata or its id, the log's readers and
    grants decide. Otherwise its `readers` metadata does: a list of names or keys, exactly as the
    host states them, or `["*"]` for everyone. A document with neither is withheld.
    """
    turn = current_turn()
    lens = turn.view.shared_with(turn.hearers).lens
    for id in (document.metadata.get("source"), document.id):
        if isinstance(id, str) and id in lens.log.sources:
            return any(map(lens.holds, lens.log.sources[id]))
    readers = document.metadata.get("readers")
    if not isinstance(readers, list | tuple | set | frozenset):
        return False
    return _EVERYONE in readers or all(one in readers for one in _readers(turn))


def readers_filter(key: str = "readers") -> dict[str, Any]:
    """Return a Chroma `where` filter for the documents that list every hearer of this turn.

    `key` is the metadata that holds a list of readers, as for `may_tell`.
    """
    everyone = {key: {"$contains": _EVERYONE}}
    each = [{key: {"$contains": one}} for one in _readers(current_turn())]
    return {"$or": [everyone, each[0] if len(each) == 1 else {"$and": each}]}


def _readers(turn: Turn) -> list[str]:
    """Return the key or name of each hearer. An agent that has none reads as itself."""
    if ANYONE in turn.view.lens.hearers:
        return [_EVERYONE]
    people = turn.hearers or (turn.participant,)
    return [unnumbered(naming.handle_of(turn.view, one)) for one in people]
