"""Makes the part of a line that a model gave to a step read as a sentence of its own."""

import re
from collections.abc import Sequence

from tomplugin.english.lexicon import GRAMMAR, TAGS
from tomplugin.reading.story.clauses import clauses

_JOINT = re.compile(r"^(?:(?:and|but|so|yet|then),? )+", re.I)
_EDGES = " ,;:—–-，、；"
_ENDED = re.compile(r"[.!?…。！？][\"”’')\]」]*$")


def standalone(part: str, line: str, who: Sequence[str]) -> str | None:
    """Return a part of a line as a sentence, or `None` if it is a phrase that makes none.

    >>> standalone("While he was at bowls,", "While he was at bowls, it rained.", ["Al"])
    'He was at bowls.'
    >>> standalone("and hid it", "She came and hid it.", ["Ana"])
    'Ana hid it.'
    """
    if part == line:
        return line
    words = _JOINT.sub("", part.strip(_EDGES))
    clause, *others = clauses(words)
    verb, opening = clause.verb, words.partition(" ")[0]
    if others or clause.quote:
        return _closed(words, line)
    if verb.word and not verb.start and verb.form != "gerund" and opening.islower():
        words = f"{' and '.join(who)} {words}".strip()
    elif (not verb.finite) if verb.word else TAGS.get(opening.lower()) == "preposition":
        return None
    elif clause.link and clause.link not in GRAMMAR["condition"]:
        words = re.sub(rf"^{re.escape(clause.link)},? ", "", words, flags=re.I)
        if clause.link in ("who", "which") and clause.subject is None:
            words = f"{' and '.join(who) if clause.link == 'who' else 'It'} {words}".strip()
    return _closed(words, line)


def _closed(words: str, line: str) -> str:
    stop = "" if _ENDED.search(words) else "。" if line.endswith("。") else "."
    return words[:1].upper() + words[1:] + stop
