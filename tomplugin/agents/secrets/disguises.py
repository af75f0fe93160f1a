"""Sees through the plain ways of writing something without spelling it as it was."""

import re
import unicodedata

from tomplugin.english.numbers import is_number
from tomplugin.english.terms import terms

_CODE_DIGITS = 3
_WORD_LETTERS = 5
_SPELT = re.compile(r"(?<![\w'])\w(?:([-. ]+)\w)(?:\1\w)+(?![\w'])")
_LOOKALIKES = str.maketrans("01345@$", "oieasas")


def plain(text: str) -> str:
    """Return a text without invisible characters, look-alike forms or emphasis."""
    text = unicodedata.normalize("NFKC", text).replace("’", "'")
    return "".join(c for c in text if c not in "*`" and unicodedata.category(c) != "Cf")


def unmasked(text: str, secret: str) -> str:
    """Return a text with the secret's words put right: spelt out, reversed or with digits in."""
    known = {word.casefold(): word for word in re.findall(r"[^\W\d_]+", secret)}

    def mended(found: re.Match[str]) -> str:
        word = found[0].casefold()
        backward = word[::-1] if len(word) >= _WORD_LETTERS else word
        swapped = word.translate(_LOOKALIKES) if re.search(r"[a-z]{2}", word) else word
        return found[0] if word in known else known.get(swapped) or known.get(backward, found[0])

    return re.sub(r"[\w@$]+", mended, _SPELT.sub(lambda run: run[0].replace(run[1], ""), text))


def has_code(text: str, secret: str) -> bool:
    """Whether a secret's long number or password is there, however spaced, spelt or reversed."""
    runs = _numbers(text)
    for term in filter(is_number, terms(secret)):
        code = re.sub(r"\D", "", term)
        if len(code) >= _CODE_DIGITS and any(code in (run, run[::-1]) for run in runs):
            return True
        if len(code) > _CODE_DIGITS and any(code in run for run in runs):
            return True
    letters = re.sub(r"[\W_]", "", text.casefold())
    tokens = (re.sub(r"[\W_]", "", token) for token in secret.casefold().split())
    mixed = (one for one in tokens if len(one) >= 6 and not (one.isalpha() or one.isdigit()))
    return any(one in letters or one[::-1] in letters for one in mixed)


def _numbers(text: str) -> list[str]:
    """Return each number of a text, and each run of numbers joined: "four four twelve" is 4412."""
    text = re.sub(r"\bdouble (\w+)", r"\1 \1", re.sub(r"\boh\b", "0", text.casefold()))
    text = re.sub(r"(?<=\d) ?(?:k|thousand|grand)\b", "000", text)
    found = terms(re.sub(r"(?<=[a-z]), ", " then ", text))
    runs = [""]
    for term in found:
        if is_number(term):
            runs[-1] += re.sub(r"\D", "", term)
        else:
            runs.append("")
    return [*filter(None, runs), *(re.sub(r"\D", "", term) for term in found if is_number(term))]
