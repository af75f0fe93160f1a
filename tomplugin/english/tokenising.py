"""Splits text into words, in the three forms that its readers need.

`words` are for comparing texts, `written_words` for matching patterns, and `tokens` for parsing.
"""

import re
import unicodedata
from dataclasses import dataclass

from tomplugin.english.dates import with_clock_times
from tomplugin.english.lexicon import FIXED_PHRASES

QUOTATION = r"""
    "[^"]{1,900}" | “[^“”]{1,900}” | «[^«»]{1,900}»
  | (?<![\w.,!?])['‘](?=\w)(?:[^'‘’]|(?<=\w)['’](?=\w)){1,900}['’](?!\w)
"""
_LETTER = r"[\w\u0300-\u036f\u0900-\u0dff]"
_TOKEN = re.compile(
    rf"""(?P<quote>{QUOTATION})
      | [ap]\.m\b\.? | (?:Mrs?|Ms|Mx|Dr|Prof|St|Sgt|Capt|Lt)\.
      | [$€£¥\#]?\d+(?:[.,:/-]\d+)*\w*(?:-\w+)*%?
      | \w+?(?=n['’]t\b) | n['’]t\b | ['’](?:s|d|m|re|ve|ll)\b | (?<=s)['’](?=\s)
      | {_LETTER}+(?:(?:[-@/]|\.(?=[a-z0-9])|['’](?!(?:s|d|m|re|ve|ll|t)\b)){_LETTER}+)*
      | -- | [,;:()\[\]—–?-]""",
    re.X,
)
_PHRASE_OPENERS = frozenset(" ".join(phrase.split()[:2]) for phrase in FIXED_PHRASES)
_LONGEST_PHRASE = max(phrase.count(" ") for phrase in FIXED_PHRASES) + 1
_WORD = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d_]+")
_WRITTEN_WORD = r"/?[^\W_]+(?:['’_-][^\W_]+)*"
_ENDING = re.compile(r"'(?:s|m|re|ve|ll|d)\b|(?<=\d)(?:st|nd|rd|th|:00)\b")


@dataclass(slots=True)
class Token:
    """A word, fixed phrase, punctuation mark or whole quotation, and its span in the sentence."""

    text: str
    word: str
    start: int
    end: int
    quoted: bool = False


def words(text: str) -> list[str]:
    """Return a text's words and numbers in lower case, with "n't" as "not" and no other endings.

    >>> words("Ana's train isn’t at half past two.")
    ['ana', 'train', 'is', 'not', 'at', '2:30']
    """
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    text = with_clock_times(re.sub(r"n't\b", " not", text))
    return _WORD.findall(_ENDING.sub("", text))


def written_words(text: str, *, marks: bool = False) -> list[str]:
    """Return a text's words as they stand, and with `marks` its punctuation among them.

    >>> written_words("Ana's half-asleep, /quit")
    ["Ana's", 'half-asleep', '/quit']
    """
    return re.findall(rf"{_WRITTEN_WORD}|[^\w\s]" if marks else _WRITTEN_WORD, text)


def tokens(sentence: str) -> list[Token]:
    """Return a sentence's tokens, with each contraction split and each quotation whole."""
    found: list[Token] = []
    for match in _TOKEN.finditer(sentence):
        text = match.group()
        if match.lastgroup:
            found.append(Token(text[1:-1], '"', *match.span(), quoted=True))
        else:
            found.append(Token(text, text.lower().replace("’", "'").rstrip("."), *match.span()))
    for index in range(len(found) - 1):
        if index + 1 < len(found) and (
            f"{found[index].word} {found[index + 1].word}" in _PHRASE_OPENERS
        ):
            _join_phrase(found, index, sentence)
    return found


def _join_phrase(found: list[Token], index: int, sentence: str) -> None:
    for length in range(_LONGEST_PHRASE, 1, -1):
        run = found[index : index + length]
        phrase = " ".join(token.word for token in run)
        if phrase in FIXED_PHRASES:
            start, end = run[0].start, run[-1].end
            found[index : index + length] = [Token(sentence[start:end], phrase, start, end)]
            return
