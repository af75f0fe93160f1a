"""Splits SMCDEL text into tokens. Positions are worked out only when an error needs one."""

import re
from itertools import islice

from tomplugin.logic.errors import FormulaError

END = ""
KEYWORDS = frozenset(
    {"VARS", "LAW", "OBS", "Top", "Bot", "not", "Not", "iff", "AND", "OR", "XOR", "ONEOF"}
    | {"K", "Kw", "Forall", "ForAll", "Exists"}
)

_COMMENT = re.compile(r"--[^\n]*")
_TOKEN = re.compile(
    r"[0-9]+|(?:knows|comknow|distknow)\s+(?:that|whether)|(?:VALID|WHERE|TRUE)\?"
    r"|[A-Za-z][A-Za-z0-9]*|->|\S"
)
_LOOSE_GAP = re.compile(r"know(?:s|)(?:\s\s|[^\S ])")


def is_name(token: str) -> bool:
    """Whether `token` can name an agent."""
    return token.isalnum() and token.isascii() and token[0].isalpha() and token not in KEYWORDS


class Tokens:
    """The tokens of a text, ending with `END`."""

    def __init__(self, source: str) -> None:
        text = source.removeprefix("\ufeff")
        self._text = _COMMENT.sub("", text) if "--" in text else text
        self.items: list[str] = _TOKEN.findall(self._text)
        if _LOOSE_GAP.search(self._text):
            self.items = [" ".join(token.split()) for token in self.items]
        self.items.append(END)

    def error(self, index: int, reason: str) -> FormulaError:
        """An error placed at the token numbered `index`."""
        match = next(islice(_TOKEN.finditer(self._text), index, None), None)
        offset = match.start() if match else len(self._text.rstrip())
        line_start = self._text.rfind("\n", 0, offset) + 1
        return FormulaError(reason, self._text.count("\n", 0, offset) + 1, offset - line_start + 1)

    def expected(self, index: int, what: str) -> FormulaError:
        """An error saying that `what` should stand at `index`."""
        token = self.items[index]
        found = "the end of the text" if token == END else repr(token[:40])
        return self.error(index, f"expected {what}, found {found}.")
