"""Noun phrases that pick out people: names, lists, quantifiers and pronouns."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tomplugin.english.lexicon import alternation
from tomplugin.english.numbers import NUMBER_WORDS
from tomplugin.logic.english import words
from tomplugin.logic.english.scene import PuzzleScene
from tomplugin.logic.errors import PuzzleError
from tomplugin.logic.formulas import Formula, all_of, any_of, at_least, exactly

NUMBER = rf"(?:[0-9]{{1,6}}|{alternation(NUMBER_WORDS)})"
PEOPLE_NOUN = (
    r"(?:persons?|people|child(?:ren)?|kids?|players?|agents?|logicians?|prisoners?|friends?"
    r"|students?|guests?|wom[ae]n|m[ae]n|girls?|boys?|participants?|individuals?|robots?)"
)
_GROUP = rf"(?: of (?:them|us|you|the (?:{NUMBER} )?{PEOPLE_NOUN})| {PEOPLE_NOUN})"
_THINGS = r"(?= [a-z]+ (?:is|are) )"  # "no hat is red" speaks of each person's hat
_QUANTIFIER = re.compile(
    rf"(?:(?P<others>(?:all |each of )?the other(?:s| {PEOPLE_NOUN}|(?='s))|others"
    rf"|(?:each|every) other(?: {PEOPLE_NOUN})?|one another)"
    rf"|(?P<negated>not )?(?P<all>every(?:one|body)|they (?:all|both)"
    rf"|(?:every|each|all)(?: one| the| {NUMBER})?{_GROUP}|both{_GROUP}"
    rf"|(?:every|each|all(?: the)?|both){_THINGS}|each|all)"
    rf"|(?P<some>(?:some|any)(?:one|body)|some(?:{_GROUP}|{_THINGS}))"
    rf"|(?P<none>nobody|no[ -]one|(?:no|neither)(?:{_GROUP}|{_THINGS})|none{_GROUP}?)"
    rf"|(?P<bound>at least|at most|exactly|only|more than|fewer than|less than) (?P<n>{NUMBER})"
    rf"{_GROUP}?)(?P<else> else)?\b(?!-)",
    re.IGNORECASE,
)
_PRONOUN = re.compile(
    r"(?:(?P<me>I|me|myself)|(?P<my>my)|(?P<self>(?:him|her|them)sel(?:f|ves))|he|she|they|him|them"
    r"|(?P<their>his|her|their))\b(?!-)(?P<own> own\b| (?:him|her|them)sel(?:f|ves)\b)?",
    re.IGNORECASE,
)
_OPENER = re.compile(r"(?:both|either|(?P<neither>neither)|(?P<only>only)) ", re.IGNORECASE)
_JOINER = re.compile(r",? (and|or|nor) |, ")
_NAME_WORD = re.compile(r"[^\W\d_](?:[\w-]|'(?!s\b)(?=\w))*|(?<= )[0-9]+\b")
_ALSO_NAMES = {"may", "will", "can", "so", "see", "else"}
_NOT_NAMES = words.STRUCTURAL - _ALSO_NAMES | {"the", "it", "there", "we"}


class Context(NamedTuple):
    """Whom pronouns can stand for: the speaker, and the subjects of the enclosing clauses."""

    speaker: str | None = None
    subjects: tuple[str, ...] = ()

    def under(self, subject: str) -> "Context":
        """The context of a clause that `subject` governs."""
        return Context(self.speaker, (*self.subjects, subject))


class Subject(NamedTuple):
    """Some people, how what holds of each adds up, and the text after the phrase."""

    people: tuple[str, ...]
    join: Callable[[list[Formula]], Formula]
    rest: str
    possessive: bool = False


def number(word: str) -> int:
    """The value of a match of `NUMBER`."""
    return int(word) if word.isdigit() else NUMBER_WORDS[word.lower()]


def none_of(formulas: list[Formula]) -> Formula:
    """Not one of `formulas` holds."""
    return ~any_of(formulas)


def starts_with_subject(text: str, scene: PuzzleScene) -> bool:
    """Whether `text` opens with people and goes on. Notes nobody in the scene."""
    opened = _OPENER.match(text)
    found = _QUANTIFIER.match(text) or _PRONOUN.match(text)
    length = found.end() if found else len(_name(text[opened.end() if opened else 0 :], scene))
    return 0 < length < len(text)


def read_subject(text: str, scene: PuzzleScene, context: Context) -> Subject | None:
    """The people that `text` opens with, if it does."""
    if found := _QUANTIFIER.match(text):
        subject = _quantified(found, scene, context)
        if re.match(_THINGS, subject.rest) and not re.match(r" (?:now|also|still) ", subject.rest):
            return subject._replace(rest=subject.rest.strip(), possessive=True)
    elif found := _PRONOUN.match(text):
        rest = text[found.end() :]
        owns = bool((found["my"] or found["their"]) and rest)
        return Subject((_referent(found, context),), all_of, rest.strip(), owns)
    elif named := _named(text, scene):
        subject = named
    else:
        return None
    mark = re.match(r"'s?(?= |$)", subject.rest)
    rest = subject.rest[mark.end() if mark else 0 :].strip()
    return Subject(subject.people, subject.join, rest, bool(mark))


def _quantified(found: re.Match[str], scene: PuzzleScene, context: Context) -> Subject:
    people, rest = scene.everyone, found.string[found.end() :]
    if found["others"] or found["else"]:
        anchor = context.subjects[-1] if context.subjects else context.speaker
        if anchor is None:
            raise PuzzleError(f"it is not clear whom {found[0]!r} leaves out")
        people = tuple(person for person in people if person != anchor)
    if found["bound"]:
        return Subject(people, partial(_counted, found["bound"].lower(), number(found["n"])), rest)
    if found["negated"]:
        return Subject(people, lambda each: ~all_of(each), rest)
    return Subject(people, any_of if found["some"] else none_of if found["none"] else all_of, rest)


def _counted(bound: str, count: int, each: list[Formula]) -> Formula:
    if bound in ("exactly", "only"):
        return exactly(count, each)
    enough = at_least(count + (bound in ("more than", "at most")), each)
    return enough if bound in ("at least", "more than") else ~enough


def _referent(found: re.Match[str], context: Context) -> str:
    if found["me"] or found["my"]:
        candidates = [context.speaker]
    elif found["own"] or found["self"]:
        candidates = [*context.subjects[-1:]] or [context.speaker]
    else:
        candidates = [*dict.fromkeys(context.subjects)] or [context.speaker]
    if len(candidates) > 1 or candidates[0] is None:
        raise PuzzleError(f"it is not clear whom {found[0]!r} stands for")
    return candidates[0]


def _named(text: str, scene: PuzzleScene) -> Subject | None:
    opener = _OPENER.match(text)
    rest = text[opener.end() :] if opener else text
    people: list[str] = []
    joiners: set[str] = set()
    while name := _name(rest, scene):
        people.append(scene.person(name))
        rest = rest[len(name) :]
        joiner = _JOINER.match(rest)
        if not joiner or not _name(rest[joiner.end() :], scene):
            break
        joiners |= {joiner[1]} - {None}
        rest = rest[joiner.end() :]
    if not people:
        return None
    if len(joiners) > 1:
        raise PuzzleError("a list of names mixes 'and' with 'or'")
    if opener and opener["only"]:
        others = [person for person in scene.everyone if person not in people]
        return Subject((*people, *others), partial(_only, len(people)), rest)
    neither = "nor" in joiners or (opener and opener["neither"])
    return Subject(
        tuple(people), none_of if neither else any_of if "or" in joiners else all_of, rest
    )


def _only(count: int, each: list[Formula]) -> Formula:
    return all_of([*each[:count], none_of(each[count:])])


def _name(text: str, scene: PuzzleScene) -> str:
    """The name that opens `text`: a listed one, or a run of words that are not in lower case."""
    for name in sorted(scene.listed, key=len, reverse=True):
        ends = not re.match(r"[\w-]", text[len(name) : len(name) + 1])
        if ends and text[: len(name)].casefold() == name.casefold():
            return text[: len(name)]
    end = 0
    while (word := _NAME_WORD.match(text, end + bool(end))) and not word[0][0].islower():
        if word[0].lower() in _NOT_NAMES or (end and text[end] != " "):
            break
        end = word.end()
    return text[:end]
