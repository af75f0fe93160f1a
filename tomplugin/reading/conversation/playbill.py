"""Whom the words of a stage direction name, among a script's characters."""

import re
from collections.abc import Iterable

from tomplugin.beliefs.names import fold

_NOT_PRESENT = re.compile(
    r"\b(?:(?:disguised|dressed|habited|attired) (?:as|like)|as|like|for|from|about|toward\w*"
    r"|(?:picture|portrait|photo\w*|body|head|ghost|news|letter|likeness|habit) of) "
    r"(?:an? |the )?[\w-]+(?: (?-i:[A-Z])[\w-]+)*|[\w-]+['’]s\b",
    re.I,
)
_TITLES = {"the", "a", "an", "of", "and", "sir", "mr", "mrs", "ms", "dr", "old", "young", "de"}
_RANKS = {"first", "second", "third", "fourth", "fifth", "1", "2", "3", "4", "5"}
_ITEM_BREAK = re.compile(r"[,;]|\b(?:and|with|then|followed by)\b")
_NAME = re.compile(r"[A-Z][\w-]+(?: [A-Z][\w-]+)?")
_NOT_A_NAME = re.compile(
    r"\w+(?:[^uo]s|men|ing)|all|both|omnes|he|she|they|some|the .*|an? .*", re.I
)


def stems(text: str) -> list[str]:
    """Return a text's words in lower case and in the singular."""
    words = re.findall(r"\w+", fold(text))
    return [
        re.sub(r"(?<=ch)es$|(?<=\w\w[^s])s$", "", word).replace("men", "man").replace("ie", "y")
        for word in words
    ]


class Playbill:
    """The characters, found by whole name or by a word of it: "Sir Ned" is "Ned"."""

    def __init__(self, names: Iterable[str]) -> None:
        self._whole: dict[tuple[str, ...], str] = {}
        self._by_word: dict[str, list[str]] = {}
        self._longest = 1
        for name in names:
            self._add(name)

    def _add(self, name: str) -> None:
        words = tuple(stems(name))
        if words and words not in self._whole:
            self._whole[words] = name
            self._longest = max(self._longest, len(words))
            for word in set(words) - _TITLES - _RANKS:
                self._by_word.setdefault(word, []).append(name)

    def named(self, text: str) -> list[list[str]]:
        """Return, for each name or role in a list, the characters whom it may mean."""
        text = _NOT_PRESENT.sub(",", text)
        words = stems(text)
        plural = {stems(word)[0] for word in re.findall(r"\w+(?:s|men)\b", text.lower())}
        found: list[list[str]] = []
        ranks: set[str] = set()
        at = 0
        while at < len(words):
            sizes = range(min(self._longest, len(words) - at), 0, -1)
            size = next((n for n in sizes if tuple(words[at : at + n]) in self._whole), 0)
            word = words[at + max(size, 1) - 1]
            sharing = self._by_word.get(word, [])
            if ranks and word in plural:
                ranks.update(words[at : at + size])
                found += [[one] for one in sharing if _RANKS & ranks & {*stems(one)}]
            elif size and not (size == 1 and word in plural and len(sharing) > 1):
                found.append([self._whole[tuple(words[at : at + size])]])
            elif sharing and not self._is_title(words, at):
                found.append(sharing)
            ranks = ranks | {word} if word in _RANKS else ranks if word == "and" else set()
            at += max(size, 1)
        return found

    def _is_title(self, words: list[str], at: int) -> bool:
        """Whether a word only leads up to a whole name, as "Lady" does in "Lady Ana"."""
        return tuple(words[at + 1 : at + 2]) in self._whole

    def strangers(self, text: str) -> list[str]:
        """Return the items of a list that name none of the characters."""
        items = (item.strip(" .") for item in _ITEM_BREAK.split(_NOT_PRESENT.sub(",", text)))
        return [item for item in items if item and not self.named(item)]

    def admit(self, text: str) -> None:
        """Add those who enter by a proper name, though they never speak."""
        for item in self.strangers(text):
            is_apposed = re.search(rf"{re.escape(item)}, (?:the|an?|his|her) ", text)
            if _NAME.fullmatch(item) and not _NOT_A_NAME.fullmatch(item) and not is_apposed:
                self._add(item.title() if item.isupper() else item)
