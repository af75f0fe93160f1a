"""How names are matched: without regard to letter case, a leading article or `_` for a space."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

from tomplugin import limits
from tomplugin.caching import text_cache
from tomplugin.errors import InputError, UnknownNameError

_ARTICLES = ("the", "a", "an")
NUMBERED = re.compile(r" ⟨\d+⟩\s*$")
"""How the handle ends of someone whose name looks like that of an earlier person."""
_POSING = re.compile(r'^\W*(\[|narrator\W*$)|^"|:\W|:$|^[^[]*\]', re.I)
# Cyrillic and Greek letters that are drawn as Latin ones.
_LATIN = str.maketrans("аеорсухіјѕοАВЕКМНОРСТХΑΒΕΚΜΝΟΡΤΧ", "aeopcyxijsoABEKMHOPCTXABEKMNOPTX")


class Names:
    """What one view calls each person, and the way back to their handles."""

    def __init__(self, shown: dict[str, str]) -> None:
        self.shown = shown
        self.handles = {fold(name): handle for handle, name in shown.items()}

    def of(self, name: str) -> str:
        """Return the name to look up: the view's own for a key or an exact spelling."""
        if name in self.shown:
            return self.shown[name]
        spelled = (own for handle, own in self.shown.items() if unnumbered(handle) == name)
        return next(spelled, name)


@text_cache(maxsize=65_536)
def fold(name: str) -> str:
    """Return the key under which a name or value is matched.

    >>> fold("The Blue_Crate")
    'blue crate'
    """
    words = unicodedata.normalize("NFC", name.casefold()).replace("_", " ").split()
    if len(words) > 1 and words[0] in _ARTICLES:
        del words[0]
    return " ".join(words)


def same(first: str | None, second: str | None) -> bool:
    """Return whether two names or values match."""
    if first is None or second is None:
        return first is second
    return fold(first) == fold(second)


def unnumbered(handle: str) -> str:
    """Return a handle without the number that tells it from a look-alike."""
    return NUMBERED.sub("", handle) if handle.endswith("⟩") else handle


def look(name: str) -> str:
    """Return what two names share if a reader could take one for the other."""
    return fold(name if name.isascii() else _visible(name).translate(_LATIN))


def poses(name: str) -> bool:
    """Return whether a name, put before a line, could pass for the narrator or another's line."""
    return bool(_POSING.search(name if name.isascii() else _visible(name)))


def _visible(name: str) -> str:
    letters = unicodedata.normalize("NFKC", name)
    return "".join(letter for letter in letters if unicodedata.category(letter) != "Cf")


def checked(name: str, what: str = "person") -> str:
    """Return a new name without its outer spaces, or refuse one that cannot be shown safely."""
    limits.enforce("characters in a name", len(name), limits.NAME_CHARACTERS)
    name = name.strip()
    if not fold(name):
        raise InputError(f"A {what} needs a name that is not blank.")
    if any(unicodedata.category(letter) in ("Cc", "Zl", "Zp") for letter in name):
        raise InputError(f"The name {name!r} holds a line break or a control character.")
    return name


def refuse_lookalikes(names: Iterable[str]) -> None:
    """Refuse names that were meant for different people and would match as one."""
    first: dict[str, str] = {}
    for name in names:
        other = first.setdefault(fold(name), name)
        if other.strip().casefold() != name.strip().casefold():
            raise InputError(f"{other!r} and {name!r} would be one person. Rename one of them.")


def unknown(name: str, known: Iterable[str], what: str = "person") -> UnknownNameError:
    """Return the error for a name that is not among `known`, suggesting the nearest."""
    name = name[: limits.NAME_CHARACTERS]
    spelled = {fold(other): other for other in sorted(known)}
    nearest = get_close_matches(fold(name), spelled, n=1, cutoff=0.5)
    if nearest:
        hint = f" Did you mean {spelled[nearest[0]]!r}?"
    elif 0 < len(spelled) <= 8:
        hint = f" Known: {', '.join(spelled.values())}."
    else:
        hint = ""
    return UnknownNameError(f"Unknown {what} {name!r}.{hint}")
