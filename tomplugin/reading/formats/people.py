"""Names for the accounts in an export. Two accounts never become one person."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

from tomplugin.beliefs.names import fold

_NOTE = re.compile(r"\s?(?:\([^()]*\)|\[[^\[\]]*\]|（[^（）]*）)")
_STOCK_NOTE = re.compile(
    r"\s?[(\[](?:(?:he|she|they|any|ze|xe)(?: ?[/,|] ?\w+)+|guest|external|unverified"
    r"|(?:co-?)?host)[)\]]",
    re.I,
)
_Account = TypeVar("_Account", bound=Hashable)


def distinct(accounts: Mapping[_Account, tuple[str, str]]) -> dict[_Account, str]:
    """Return a name for each account, from its display name and a handle that only it has.

    >>> distinct({1: ("Sam", "sam1"), 2: ("Sam", "sam2"), 3: ("Ana", "ana")})
    {1: 'Sam (sam1)', 2: 'Sam (sam2)', 3: 'Ana'}
    """
    shown = {
        account: (" ".join((name if fold(name) else handle).split()), handle)
        for account, (name, handle) in accounts.items()
    }
    uses = Counter(fold(name) for name, _ in shown.values())
    names: dict[_Account, str] = {}
    taken = {key for key, count in uses.items() if count == 1}
    for account, (name, handle) in shown.items():
        if uses[fold(name)] > 1:
            name = name if name == handle else f"{name} ({handle})"
            while fold(name) in taken:
                name += "′"
            taken.add(fold(name))
        names[account] = name
    return names


def without_notes(shown: Iterable[str]) -> dict[str, str]:
    """Return each name of a meeting without its notes, unless they tell two people apart.

    >>> list(without_notes(["Ana (she/her)", "Ana", "Sam (Sales)", "Sam (Legal)"]).values())
    ['Ana', 'Ana', 'Sam (Sales)', 'Sam (Legal)']
    """
    full = {name: " ".join(_STOCK_NOTE.sub("", name).split()) or name for name in shown}
    bare = {name: _NOTE.sub("", name).strip() or name for name in full.values()}
    uses = Counter(fold(short) for short in {fold(name): bare[name] for name in bare}.values())
    return {
        name: bare[kept] if uses[fold(bare[kept])] == 1 else kept for name, kept in full.items()
    }


def mailboxes(listing: str) -> list[tuple[str, str]]:
    """Return the display name and the address, in lower case, of each mailbox in a list."""
    from email.utils import getaddresses

    pieces = re.findall(r'(?:"[^"]*"|\([^()]*\)|[^,;"])+', listing)
    found = getaddresses([piece for piece in pieces if "@" in piece])
    return [(name.strip("' "), address.lower()) for name, address in found if "@" in address]


def address_book(listed: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Return a name for each address: the first display name that it has, or else itself."""
    names: dict[str, str] = {}
    for name, address in listed:
        names[address] = names.get(address) or ("" if "@" in name else name)
    return distinct({address: (name, address) for address, name in names.items()})
