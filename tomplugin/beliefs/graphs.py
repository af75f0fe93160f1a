"""Beliefs as a networkx graph, and that graph as Mermaid or GraphML."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from tomplugin.beliefs.names import fold
from tomplugin.beliefs.percepts import Belief

if TYPE_CHECKING:
    import networkx as nx

_MERMAID_SYNTAX = re.compile(r"[^\w ,.'-]|_")
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def graph(chain: tuple[str, ...], beliefs: Iterable[Belief]) -> "nx.MultiDiGraph[str]":
    """Return a graph with an edge from each subject to its value, keyed by the attribute."""
    import networkx as nx

    result: nx.MultiDiGraph[str] = nx.MultiDiGraph(chain=" > ".join(chain))
    spelled: dict[str, str] = {}
    for belief in beliefs:
        if belief.value is not None:
            result.add_edge(
                spelled.setdefault(fold(belief.subject), belief.subject),
                spelled.setdefault(fold(belief.value), belief.value),
                key=belief.attribute,
                attribute=belief.attribute,
                basis=belief.basis,
                evidence=belief.evidence.line,
            )
    return result


def mermaid(beliefs: "nx.MultiDiGraph[str]") -> str:
    """Return a Mermaid flowchart, in which no name can act as syntax or markup."""
    ids = {node: f"n{number}" for number, node in enumerate(beliefs)}
    lines = ["flowchart LR"]
    lines += [f'    {ids[node]}["{_label(node)}"]' for node in beliefs]
    for subject, value, data in beliefs.edges(data=True):
        attribute = _label(data["attribute"])
        lines.append(f'    {ids[subject]} -->|"{attribute}"| {ids[value]}')
    return "\n".join(lines)


def graphml(beliefs: "nx.MultiDiGraph[str]") -> str:
    """Return a GraphML document. Characters that XML cannot hold become U+FFFD."""
    import networkx as nx

    # An edge's key becomes its id, which no other edge may have.
    numbered = nx.create_empty_copy(beliefs)
    for number, (subject, value, data) in enumerate(beliefs.edges(data=True)):
        numbered.add_edge(subject, value, key=f"e{number}", **data)
    document = "\n".join(nx.generate_graphml(numbered))
    return re.sub(r"&#(\d+);", _legal_reference, _NOT_XML.sub("\ufffd", document))


def _legal_reference(match: re.Match[str]) -> str:
    return "\ufffd" if _NOT_XML.match(chr(int(match[1]))) else match[0]


def _label(text: str) -> str:
    return _MERMAID_SYNTAX.sub(lambda match: f"#{ord(match[0])};", " ".join(text.split())) or " "
