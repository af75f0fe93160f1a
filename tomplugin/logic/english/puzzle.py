"""Reads a premise and a hypothesis into a structure and a formula."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tomplugin.english.splitting import split_passage
from tomplugin.limits import enforce
from tomplugin.logic.english.premises import Premise
from tomplugin.logic.english.scene import PuzzleScene
from tomplugin.logic.english.subjects import Context, read_subject
from tomplugin.logic.english.traits import Trait
from tomplugin.logic.errors import PuzzleError
from tomplugin.logic.formulas import Formula, all_of
from tomplugin.logic.limits import Limits
from tomplugin.logic.structure import Structure

SENTENCES = 1_000
SENTENCE_CHARACTERS = 2_000

_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"[’‘ʼ`]", "'"),
        (r'["“”\ufeff]', ""),
        (r"\bcan(?:'t|not)\b", "can not"),
        (r"\bwon't\b", "will not"),
        (r"n't\b", " not"),
        (r"\b(it|he|she|there)'s\b", r"\1 is"),
        (r"\bI'm\b", "I am"),
        (r"'re\b", " are"),
        (r"\b(Mr|Mrs|Ms|Dr|Prof|St)\.", r"\1"),
    )
]
_PASSAGE_END = re.compile(r"\n[ \t\r]*(?:[-*•]\s|\n)")
_OPENING = re.compile(
    r"(?:[-*•] )?(?:(?:then|now|next|later|first|finally"
    r"|afterwards|after that|again|therefore|initially),? )*",
    re.IGNORECASE,
)
_QUESTION = re.compile(r"(can|could|does|do|did|is|are) (?!not )(.+)", re.IGNORECASE)


class Puzzle(NamedTuple):
    """A puzzle in logic. Each atom is named by its clause, such as "Ana's hat is red"."""

    structure: Structure
    formula: Formula
    guesses: list[str]
    """What the reading assumes and the text does not say."""


def read_puzzle(premise: str, hypothesis: str, limits: Limits) -> Puzzle:
    """Read every sentence, or raise `PuzzleError` naming the first that cannot be read."""
    sentences, claims = _sentences(premise), _sentences(hypothesis)
    if not claims:
        raise PuzzleError("The hypothesis is empty.")
    scene = PuzzleScene()
    mentions = _first_reading(scene, sentences, claims)
    scene.settle()
    _require_ties(scene, mentions)
    reader = Premise(scene)
    for sentence in sentences:
        with _reading(sentence):
            reader.read(sentence)
    parts = [_claim(reader, claim) for claim in claims]
    formula = parts[0] if len(parts) == 1 else all_of(parts)
    for step in reversed(reader.steps):
        formula = step(formula)
    observes, guesses = reader.sight.observations()
    if scene.count is None and not scene.listed:
        guesses.append("there is nobody but those named")
    atoms = [scene.wording(owner, trait) for owner, trait in scene.facts()]
    law = all_of([*scene.laws(), *reader.laws])
    return Puzzle(Structure(atoms, observes, law, limits=limits), formula, guesses)


class _Mention(NamedTuple):
    sentence: str
    traits: list[Trait]
    stands_alone: bool
    """An announcement or observation may bring in any property."""


def _first_reading(scene: PuzzleScene, sentences: list[str], claims: list[str]) -> list[_Mention]:
    reader, mentions = Premise(scene), []
    for sentence in sentences:
        scene.mentions = []
        with _reading(sentence):
            stands_alone = reader.read(sentence)
        mentions.append(_Mention(sentence, scene.mentions, stands_alone))
    for claim in claims:
        scene.mentions = []
        _claim(reader, claim)
        mentions.append(_Mention(claim, scene.mentions, not any(m.traits for m in mentions)))
    return mentions


def _require_ties(scene: PuzzleScene, mentions: list[_Mention]) -> None:
    """Refuse a property that nothing else bears on: it is an event, or another's rewording."""
    topics = [{scene.topic(trait) for trait in mention.traits} for mention in mentions]
    sentences_on = Counter(topic for each in topics for topic in each)
    for mention in mentions:
        loose = [trait for trait in mention.traits if sentences_on[scene.topic(trait)] == 1]
        if loose and not mention.stands_alone:
            with _reading(mention.sentence):
                said = loose[0].wording.removeprefix("'s").strip()[:60]
                raise PuzzleError(f"nothing else in the puzzle bears on {said!r}")


def _claim(reader: Premise, text: str) -> Formula:
    with _reading(text):
        stated = re.sub(r"(?i)^is it ", "it is ", text).removesuffix(" now")
        asked = _QUESTION.fullmatch(stated)
        named = asked and asked[1] in reader.scene.people
        if asked and not named and (who := read_subject(asked[2], reader.scene, Context())):
            rest = who.rest.partition(" ")[2] if who.possessive else who.rest
            stated = f"{asked[2].removesuffix(rest)}{asked[1].lower()} {rest}"
        return reader.statements.read(stated, Context())


def _sentences(text: str) -> list[str]:
    text = unicodedata.normalize("NFC", text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    sentences = []
    passages = (" ".join(passage.split()) for passage in _PASSAGE_END.split(text))
    for piece in (one for each in passages for one in split_passage(each, initials=False)):
        sentence = piece.rstrip(".!? ")
        enforce("characters in a sentence of a puzzle", len(sentence), SENTENCE_CHARACTERS)
        if sentence := _OPENING.sub("", sentence, count=1):
            sentences.append(sentence)
    enforce("sentences in a puzzle", len(sentences), SENTENCES)
    return sentences


@contextmanager
def _reading(sentence: str) -> Iterator[None]:
    try:
        yield
    except PuzzleError as error:
        shown = sentence if len(sentence) <= 120 else f"{sentence[:119]}…"
        raise PuzzleError(f"Cannot read {shown!r}: {error}.") from None
