"""The words of a text that carry its content, in a form that survives rewording."""

import re
import unicodedata
from functools import cache
from typing import Any

from tomplugin.caching import text_cache

_FUNCTION_WORDS = """
a an the this that these those some any each every all both either other another such own same
i me my mine myself we us our ours you your yours he him his himself she her hers herself it its
itself they them their theirs themselves who whom whose which what when where why how whether
am is are was were be been being do does did done doing have has had having will would shall
should can could may might must ca wo get gets got getting gonna
and or but so if then than as because while though although also too very just really actually
quite still already now there here yet even ever again only currently
of to in on at by for with from into onto about over under up down out off around through during
inside within upon regarding oh ok okay well um someone something somebody thing things
"""
_NEGATIONS = "not no never none nobody nothing neither nor cannot without nowhere"
_IRREGULAR = """
ate:eat eaten:eat began:begin begun:begin bought:buy broke:break broken:break brought:bring
built:build burnt:burn came:come caught:catch children:child chose:choose chosen:choose
drank:drink drew:draw drawn:draw drove:drive driven:drive dug:dig fed:feed fell:fall fallen:fall
felt:feel flew:fly flown:fly forgot:forget forgotten:forget fought:fight found:find froze:freeze
frozen:freeze gave:give given:give goes:go gone:go went:go grew:grow grown:grow heard:hear
held:hold hid:hide hidden:hide hung:hang kept:keep knew:know known:know knives:knife led:lead
left:leave lent:lend lied:lie lost:lose made:make meant:mean men:man met:meet mice:mouse paid:pay
ran:run rang:ring rode:ride said:say sang:sing sank:sink sat:sit saw:see seen:see sent:send
shelves:shelf slept:sleep sold:sell spent:spend spilt:spill spoke:speak spoken:speak stole:steal
stolen:steal stood:stand struck:strike taught:teach thought:think threw:throw thrown:throw
told:tell took:take taken:take tore:tear torn:tear women:woman won:win wore:wear worn:wear
wrote:write written:write colour:color grey:gray
"""
_SMALL_NUMBERS = """
zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen
"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"

NEGATIONS = frozenset(_NEGATIONS.split())
_SKIPPED = frozenset(_FUNCTION_WORDS.split()) | NEGATIONS
_BASE = dict(pair.split(":") for pair in _IRREGULAR.split())
_NUMBERS = {word: n for n, word in enumerate(_SMALL_NUMBERS.split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), start=2)
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1_000, "million": 1_000_000}
_WORD = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d_]+")
_SWITCHED = re.compile(
    r"\b(?:turn|switch|is|are|was|left)\w* (?:\w+ ){0,3}?(on|off)\b"
    r"(?=\W*$|[,;]| (?:and|but|or|before|when)\b)",
    re.I,
)
"""Where "on" and "off" are states, and not function words."""
_SPOKEN_TIME = re.compile(
    r"\b(half|quarter|five|ten|twenty) (past|(?<=quarter )to) "
    rf"(\d\d?|{'|'.join(_SMALL_NUMBERS.split()[1:13])})\b"
)


def words(text: str) -> list[str]:
    """Split a text into lower-case words, with "n't" as "not" and other endings dropped."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    text = _SPOKEN_TIME.sub(_clock, re.sub(r"n't\b", " not", text))
    return _WORD.findall(re.sub(r"'(?:s|m|re|ve|ll|d)\b|(?<=\d)(?:st|nd|rd|th|:00)\b", "", text))


@text_cache(maxsize=65_536)
def terms(text: str) -> tuple[str, ...]:
    """Return the stems of a text's content words in order, with numbers as digits.

    >>> terms("She hid the keys, all twenty-one of them")
    ('hide', 'key', '21')
    """
    stems = tuple(_stem(word) for word in _with_digits(words(text)) if word not in _SKIPPED)
    return stems + tuple(state.lower() for state in _SWITCHED.findall(text))


def name_terms(name: str) -> tuple[str, ...]:
    """Return the terms of a name, which may be a function word: "the will", "Box A"."""
    found = words(name)
    last = (found[-1],) if found and found[-1] in ("a", "will", "can", "may", "well") else ()
    return terms(name) + last or tuple(found)


def is_number(term: str) -> bool:
    return term[0].isdigit()


def is_negative(text: str) -> bool:
    """Tell whether a clause denies something. An opening "No," only answers someone."""
    text = re.sub(r"\bno[,!.]|\bnot (?:only|just)\b", "", text, flags=re.I)
    return not NEGATIONS.isdisjoint(words(text))


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.!?])(?<!\b[DM]r\.)(?<!\bMs\.)(?<!\bMrs\.)\s+", text.strip())


def _clock(spoken: re.Match[str]) -> str:
    """Write "half past two" as "2:30"."""
    minutes = {"half": 30, "quarter": 15}.get(spoken[1]) or _NUMBERS[spoken[1]]
    hour = _NUMBERS.get(spoken[3]) or int(spoken[3])
    return f"{hour}:{minutes:02}" if spoken[2] == "past" else f"{hour - 1 or 12}:{60 - minutes}"


def _with_digits(found: list[str]) -> list[str]:
    result: list[str] = []
    number: int | None = None
    for word in found:
        if word in _SCALES:
            small = (number or 0) % _SCALES[word]
            number = (number or 0) - small + (small or 1) * _SCALES[word]
        elif word in _NUMBERS and number and number % (10 if _NUMBERS[word] < 10 else 100) == 0:
            number += _NUMBERS[word]
        elif not (word == "and" and number and number % 100 == 0):
            if number is not None:
                result.append(str(number))
            number = _NUMBERS.get(word)
            if number is None:
                result.append(word.replace(",", ""))
    return result if number is None else [*result, str(number)]


@text_cache(maxsize=65_536)
def _stem(word: str) -> str:
    return str(_stemmer_class()().stemWord(_BASE.get(word, word)))


@cache
def _stemmer_class() -> Any:
    from snowballstemmer.english_stemmer import EnglishStemmer

    return EnglishStemmer  # an instance keeps state, so threads cannot share one
