"""What a first look through a text tells: who is in it, and where it opens."""

import re

from tomplugin.beliefs.views import View
from tomplugin.english.lexicon import GIVEN_NAMES, KNOWN_NOUNS, MODIFIERS, PERSON_NOUNS, TAGS
from tomplugin.reading.story.glossary import Glossary
from tomplugin.reading.story.hints import QUOTE, Hints
from tomplugin.reading.story.phrases import Noun
from tomplugin.reading.story.stage import Hindsight, Stage

_OPENING = 4
_DEEDS = {"go", "away", "put", "claim"}
"""Kinds of sentence whose rooms need not be where the story is."""
_NAME = re.compile(r"(?:\b(\w+),? )?\b([A-Z][a-z]+)\b(['’]s)?")
_APPOSED = re.compile(
    r"\b(?:[Tt]he|[Hh]is|[Hh]er|[Tt]heir) (?:[a-z]+ )?(?P<role>[a-z]+), (?P<name>[A-Z]\w+),"
    r"|\b(?P<first>[A-Z]\w+), (?:the|his|her|their) (?:[a-z'’]+ ){0,2}(?P<later>[a-z]+),"
)
_NOT_OF_A_PERSON = ("the", "a", "an", "in", "at", "into", "on")
_BEFORE_A_PERSON = ("behind", "beside", "alongside", "while", "as")
_ALSO_NAMES = ("autumn", "summer", "april", "june", "dawn", "august")
_DERIVED = ("tion", "sion", "ment", "escent", "ness", "ing", "ed", "ly", "ees", "ers")


def staged(context: View, known: Hindsight, glossary: Glossary, lines: list[str]) -> Stage:
    """Return a stage that knows the cast and the setting of these lines beforehand."""
    if not context.people() and (setting := glossary.setting()):
        known.opening = setting
        known.places.add(setting)
    stage = Stage(context, known)
    stage.things.glossary = glossary
    cast = _cast(lines)
    for name in cast:
        stage.people.of(Noun(name.lower(), name, 0, 0, proper=name))
    for found in (found for line in lines for found in _APPOSED.finditer(line)):
        role, name = found["role"] or found["later"], found["name"] or found["first"]
        if role in PERSON_NOUNS and name.lower() not in KNOWN_NOUNS and name.lower() not in TAGS:
            stage.people.roles.setdefault(role, name)
    firsts = {line.partition(" ")[0].rstrip(",") for line in lines}
    stage.people.common = {word for word in firsts if _is_common(word, glossary)}
    stage.people.recent = stage.people.recent if context.people() else []
    return stage


def scenery(hinted: list[Hints]) -> int:
    """Return how many sentences describe the setting, up to the first arrival in it."""
    for count, hints in enumerate(hinted[:_OPENING]):
        kinds = {tag.kind for tag in hints.likely()}
        peopled = any(one.subject and one.subject.proper for one in hints.clauses)
        if hints.plain or kinds & _DEEDS or (peopled and not kinds & {"come", "here"}):
            return count
        if "come" in kinds:
            return count + 1
    return _OPENING


def _is_common(word: str, glossary: Glossary) -> bool:
    key = word.lower()
    derived = (key.endswith(_DERIVED) and len(key) > 7) or key in MODIFIERS["hushed"]
    return key not in GIVEN_NAMES and (derived or key in glossary.lower_case)


def _cast(lines: list[str]) -> list[str]:
    """Return the capitalised words that a text uses only as it would a person's whole name."""
    used: dict[str, None] = {}
    barred: set[str] = set()
    for line in (QUOTE.sub("", line) for line in lines):
        for found in _NAME.finditer(line):
            before, name, owns = found.groups()
            key = name.lower()
            after = line[found.end() : found.end() + 2]
            after_word = "".join(line[found.end() : found.end() + 20].split()[:1])
            lead = "".join(line[max(0, found.start(2) - 20) : found.start(2)].split()[-1:])
            titled = lead.istitle() and lead.lower() not in TAGS and not lead.endswith(",")
            acted_on = lead.endswith("ed") and TAGS.get(after_word) == "preposition"
            acted_on |= lead in _BEFORE_A_PERSON
            if (
                titled
                or after.istitle()
                or (before in _NOT_OF_A_PERSON and not owns and key not in GIVEN_NAMES)
            ):
                barred.add(name)
            elif (key in _ALSO_NAMES and (owns or after_word.endswith("ed"))) or (
                (owns or key in GIVEN_NAMES or acted_on) and not (key in KNOWN_NOUNS or key in TAGS)
            ):
                used[name] = None
    return [name for name in used if name not in barred]
