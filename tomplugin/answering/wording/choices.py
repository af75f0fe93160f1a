"""What a choice says: yes or no, that someone cannot know, or something about the world."""

import re
from collections.abc import Iterable, Sequence

from tomplugin import limits
from tomplugin.english.terms import name_terms, terms
from tomplugin.errors import InputError
from tomplugin.reading.questions import words as w

_CHARACTERS = 100_000
"""The most that all the choices may hold."""
_BRIEF = 12
"""The most content words in a choice that gives one value, and not an account."""
_OPENING_WORDS = 16
"""How far into a choice its main verb is looked for."""
_POLAR = re.compile(r"\W*(?:(yes|true|correct)|no|false|incorrect)(?:\W*$|\s*[,.:;–—-])", re.I)
_GRASP = r"know|aware|understand|sure|certain|hear|heard|told|tell|say|learn|provide|mention|have"
_IGNORANCE = re.compile(
    rf"(?:\bnot|n't|\bcannot|\bnever|\bneither\b.{{0,60}}?)(?: \w+){{0,2}}? (?:{_GRASP})"
    r"(?:(?<!have)(?:s|ed|d)?\b| (?:any |a |an |enough )?(?:\w+ )?(?:idea|belief|information|know))"
    r"|\b(?:unaware|unknown|unclear|unsure|uncertain|ignorant|oblivious|uninformed)\b"
    r"|\b(?:no|not enough|insufficient|lacks?) (?:\w+ )?(?:idea|clue|information|knowledge|belief)"
    r"|\b(?:hard|difficult|impossible|not possible|no way|cannot be) (?:to )?"
    r"(?:tell|say|know|discern|determine|reason|infer)"
    r"|^neither\b|\bnot (?:in|involved|present|part)\b",
    re.I,
)
_MAIN_CLAUSE = re.compile(r"[.;:]\s|\b(?:where|which|who|when|because|but|includ\w+)\b", re.I)
_ATTRIBUTION = re.compile(
    rf"(?:yes, )?(?:\S+ ){{1,3}}?(?:{w.THINK}|{w.KNOW}|is aware)(?: that)?,? ", re.I
)


def checked_choices(choices: Sequence[str] | None) -> tuple[str, ...]:
    """Return the choices without repeats, or raise `InputError`."""
    if choices is None:
        return ()
    is_list = isinstance(choices, Iterable) and not isinstance(choices, str)
    given = tuple(choices) if is_list else ()
    if not is_list or not all(isinstance(one, str) and one.strip() for one in given):
        raise InputError("Choices must be a list of texts, none of them empty.")
    limits.enforce("characters in the choices", sum(map(len, given)), _CHARACTERS)
    return tuple(dict.fromkeys(given))


def polarity(choice: str) -> bool | None:
    """Return whether a choice opens with a yes or a no, or `None` if with neither."""
    found = _POLAR.match(choice)
    return bool(found[1]) if found else None


def denies_knowledge(choice: str) -> bool:
    """Tell whether a choice says that someone does not know, or that nobody can tell."""
    text = choice.replace("’", "'")
    main = _MAIN_CLAUSE.split(text, maxsplit=1)[0] or text
    return bool(_IGNORANCE.search(" ".join(main.split()[:_OPENING_WORDS])))


def claim(choice: str) -> str:
    """Return what a choice says of the world: "Ana thinks that it rains" gives "it rains"."""
    while (found := _ATTRIBUTION.match(choice)) and choice[found.end() :].strip():
        choice = choice[found.end() :]
    return choice


def distinctive(choices: Sequence[str]) -> dict[str, frozenset[str]]:
    """Return the terms of each choice, less those that all of them share."""
    found = {
        choice: frozenset(name_terms(claim(choice).replace(" no longer", ""))) for choice in choices
    }
    shared = frozenset.intersection(*found.values()) if len(found) > 1 else frozenset()
    return {choice: own - shared or own for choice, own in found.items()}


def naming(value: str, choices: Sequence[str]) -> str | None:
    """Return the one choice that names `value`: "in the desk drawer" names "drawer"."""
    wanted = frozenset(name_terms(value))
    fits = {}
    for choice, own in distinctive(choices).items():
        whole = frozenset(name_terms(claim(choice)))
        if own & wanted and (own <= wanted or wanted <= whole or _same_head(value, choice)):
            fits[choice] = len(whole & wanted) / len(whole | wanted)
    best = [choice for choice, fit in fits.items() if fit == max(fits.values())]
    return best[0] if len(best) == 1 else None


def _same_head(value: str, choice: str) -> bool:
    return name_terms(value)[-1:] == name_terms(choice)[-1:]


def is_summary(choices: Sequence[str]) -> bool:
    """Tell whether the choices are whole accounts of a matter, and not one value each."""
    return any(len(terms(claim(choice))) > _BRIEF for choice in choices)


def is_bare(choice: str) -> bool:
    """Tell whether a choice only says that someone knows, and not what."""
    return set(terms(claim(choice))) <= set(terms("know aware hear tell informed yes"))
