"""What one message says about coming and going, scored from the cues in `cues.txt`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from itertools import chain
from typing import NamedTuple

from tomplugin.english.dates import MONTHS
from tomplugin.english.lexicon import alternation, lemma
from tomplugin.english.splitting import split_passage
from tomplugin.english.terms import content_words
from tomplugin.english.tokenising import written_words
from tomplugin.reading.conversation.leaning import Leaning, leaning

SURE = 3
"""The score at which wording is enough on its own."""

_DOUBTFUL, _POSSIBLE, _LIKELY, _CONFIDENT = 0.15, 0.35, 0.7, 0.9
"""The model's probabilities below which it lowers a score, and at which it gives 1, 2 and 3."""

_REMARK, _CLAUSES = 24, 3
"""The most words that the model judges whole, and the last clauses that it sees of any more."""

_BRIEF = 14
"""The most words in a remark on which the model's word alone may be taken."""

_EDGE = 500
"""Characters read at each end of a message, which is where people say hello and goodbye."""

_QUOTED = re.compile(
    r"\"[^\"]*\"|“[^“”]*”|`[^`]*`"
    r"|(?<!\w)['‘](?:[^'‘’]|\b['’]\b)+['’](?!\w)|^>.*",
    re.M,
)
_CLAUSE_BREAK = re.compile(r"[,;:()*\[\]—–…]|\s-+\s|\.{2,}| (?=but |so (?:i|we) |because )")
_VOCATIVE = re.compile(
    r"(?:(?:so|and|ok|okay|well|oh|hey|now|actually|also|anyway|btw|right|listen) )*"
    r"@(?: (?:and )?@)*"
)
_HAILING = re.compile(
    r"(?:\w+ )?(?:hi|hello|hey|hiya|morning|afternoon|evening|night|\w*bye|cya|welcome|back|again"
    r"|there|wb|thanks|cheers|care|later|soon|you|ya|ok|okay|sure|alright|worries|course|thing|yes"
    r"|no|wait)(?: (?:and )?@)+"
    r"|@ (?:(?:can|could|would|will|do|did) you|please|go) .*|(?:can|could|would) you .* please @"
)
_REQUEST = re.compile(
    r"(?:\b(?:can|could|would|will) you |\b(?:need|want|like) you to |\bbe a \w+ and "
    r"|^(?:@ )?(?=(?:please )?(?:go|run|pop|nip|take|fetch|grab|carry|check|see|let (?!me|us))\b))"
    r"(?:(?:please|just|quickly|mind) )*(?P<deed>\w+ .+)"
)
_REPORTING = re.compile(r"(?<!like )(?<!as )\b(?:i|he|she|they) (?:said|was like|goes|told \w+)$")
_IN_COMPANY = re.compile(r"(?:@ and i|\bme and @) ")
_PROPER = re.compile(
    r"(?:(?<=[a-z] )|\b(?!It|That|He|She|Let|What|Who|There|Here|Where)(?=\w+['’]s ))"
    r"([A-Z][a-z]+)\b(?<!day)"
)
_CROWD = re.compile(r"all|every(?:one|body)|guys|folks|team|ladies|gentlemen|both|you two")
_SPELLED_OUT = {
    **{"won't": "will not", "can't": "can not", "gonna": "going to", "gotta": "got to"},
    **{"im": "i am", "ill": "i will", "ive": "i have", "lemme": "let me", "imma": "i will"},
    **{"dont": "do not", "hafta": "have to", "let's": "let us", "sry": "sorry", "soz": "sorry"},
    **{"what'd": "what did", "whats": "what is", "u": "you", "shes": "she is", "hes": "he is"},
}
_ENDINGS = {"'m": " am", "'ll": " will", "'ve": " have", "'re": " are", "n't": " not", "'s": " is"}
_ENDING = re.compile(r"(?:n't|'m|'ll|'ve|'re|'s|'d)$")
_PLEASANTRIES = ("goodbye", "sendoff", "assent", "holding", "hello", "welcome", "too")
_PLEASANTRY_WORDS = 10
_NO_NAME = {"the", "mr", "mrs", "ms", "dr", "of", "de", "van", "i", "a"}
_ALSO_WORDS = {"will", "may", "hope", "mark", "bill", "dawn", "user", "max", "pat", "art", "night"}


class Names:
    """Finds participants in text, by any word that only one participant's name has."""

    def __init__(self, people: Iterable[str]) -> None:
        owners: dict[str, set[str]] = {}
        for person in people:
            for word in written_words(person.lower().replace("_", " ")):
                owners.setdefault(word, set()).add(person)
        self._owner = {
            word: min(sharing)
            for word, sharing in owners.items()
            if len(sharing) == 1 and word not in _NO_NAME
        }

    def owner(self, word: str) -> str | None:
        """Return the participant whom a word names."""
        return None if word in _ALSO_WORDS else self._owner.get(word.lower())


class Sentence(NamedTuple):
    """One sentence of a message."""

    scores: dict[str, int]
    named: tuple[str, ...]
    called: tuple[str, ...]
    """Those it addresses by name."""
    substance: int
    """How many of its words are more than pleasantries."""
    to_you: int
    """How many of those are in clauses about "you"."""


@dataclass
class Cues:
    """A message's score for each kind of cue, and the sentences that the scores came from."""

    scores: dict[str, int] = field(default_factory=dict)
    sentences: list[Sentence] = field(default_factory=list)
    clauses: list[str] = field(default_factory=list)
    asks: bool = False
    company: tuple[str, ...] = ()
    """Those who share the speaker's plan, as in "Ben and I are off"."""

    def __getitem__(self, kind: str) -> int:
        return self.scores.get(kind, 0)

    @cached_property
    def going(self) -> int:
        """How surely the speaker says that they are going, goodbyes apart."""
        cued = self["leaving"] + self["parting"]
        if self["staying"] or (self["task"] and cued == self["leaving"] <= 1):
            return 0
        if self["sendoff"] >= 2 or (self["goodbye"] and self.called) or not self.substance:
            return cued
        if self.request and not self["leaving"] and self.called:
            return cued if cued >= SURE else 0
        if not cued and (self.request or self["gone"] or self["sendoff"] or self["unreal"]):
            return 0
        if self._is_remark:
            score = _blend(cued, self._leaning.going, counted=self["goodbye"])
            return min(score, cued) if self["unreal"] or self["placing"] else score
        last = self.clauses[-_CLAUSES:]
        if cued == 1 and any("i" in clause.split() for clause in last):
            return 1 + (leaning(last, self.scores).going >= _CONFIDENT)
        return cued

    @property
    def may_go(self) -> bool:
        """Whether the model finds it likelier than not that the speaker is going."""
        plain = self.going and self._is_remark and self.substance <= _BRIEF
        plain = plain and not (self["unreal"] or self["placing"] or self.coming)
        return bool(plain) and self._leaning.going >= 0.5

    @cached_property
    def coming(self) -> int:
        """How surely the speaker says that they have just come, hellos apart."""
        if self.stayed:
            return 0
        cued = self["arriving"]
        if self["welcome"] or self["goodbye"] or not (self.substance and self._is_remark):
            return cued
        score = _blend(cued, self._leaning.coming, counted=self["hello"])
        return score if cued or self._leaning.coming >= _CONFIDENT else min(score, 1)

    @cached_property
    def request(self) -> str:
        """What the speaker asks someone to do, such as "fetch the chairs"."""
        asked = (_REQUEST.search(clause) for clause in self.clauses[-_CLAUSES:])
        return next((match["deed"] for match in asked if match), "")

    @cached_property
    def sending(self) -> int:
        """How surely the speaker sends someone off: they would go if they did it themselves."""
        if self["dismissal"] >= SURE or not self.request:
            return self["dismissal"]
        verb, _, rest = self.request.partition(" ")
        own = cues(f"let me {lemma(verb)} {rest}", Names(()))
        return max(self["dismissal"], min(own.going, 2))

    @cached_property
    def topics(self) -> frozenset[str]:
        """The message's content words."""
        return frozenset(word for word in content_words(" ".join(self.clauses)) if len(word) > 2)

    @cached_property
    def _leaning(self) -> Leaning:
        return leaning(self.clauses, self.scores)

    @property
    def stayed(self) -> bool:
        """Whether the speaker says that they were there all along, and not also that they came."""
        return bool(self["listening"]) and not (self["hello"] >= 2 and self["arriving"] >= 2)

    @property
    def _is_remark(self) -> bool:
        """Whether this is short enough for the model to judge it whole."""
        return sum(clause.count(" ") + 1 for clause in self.clauses) <= _REMARK

    @property
    def called(self) -> set[str]:
        """Those whom the message addresses by name."""
        return {name for sentence in self.sentences for name in sentence.called}

    def about(self, kind: str, person: str) -> int:
        """The best score for `kind` in a sentence that speaks of `person`, not to them."""
        naming = (each for each in self.sentences if person in {*each.named} - {*each.called})
        return max((each.scores.get(kind, 0) for each in naming), default=0)

    def addressees(self, kind: str) -> set[str]:
        """Those who are addressed by name in a sentence with a cue of this `kind`."""
        return {name for each in self.sentences if kind in each.scores for name in each.called}

    @property
    def substance(self) -> int:
        """How many words are more than pleasantries."""
        return sum(sentence.substance for sentence in self.sentences)


def _blend(cued: int, probability: float, *, counted: int) -> int:
    """Adjust a score by the model, which alone never makes it sure. `counted` is added later."""
    if probability < _DOUBTFUL:
        return max(cued - 1, 0)
    alone = 2 if probability >= _LIKELY else int(probability >= _POSSIBLE)
    agreed = probability >= _CONFIDENT and cued >= 2
    return max(cued, min(max(alone, cued + (alone == 2)), 2 - counted), SURE * agreed)


class _Cue(NamedTuple):
    kind: str
    weight: int
    family: str
    pattern: re.Pattern[str]


def cues(text: str, names: Names) -> Cues:
    """Score a message. Quoted words are someone else's, and count for nothing."""
    if len(text) > 2 * _EDGE:
        text = f"{text[:_EDGE]} etc\netc {text[-_EDGE:]}"
    if not _QUOTED.fullmatch(text):
        text = _QUOTED.sub(" something ", text)
    found = Cues(asks="?" in text)
    best: dict[tuple[str, str], int] = {}
    if any(names.owner(name) is None for name in _PROPER.findall(text)):
        best["outsider", "outsider"] = 1
    lines = text.replace("’", "'").split("\n")
    for sentence in chain.from_iterable(map(split_passage, lines)):
        clauses, named, called = _clauses(sentence, names)
        if not clauses:
            continue
        if any(map(_IN_COMPANY.search, clauses)):
            found.company += tuple(name for name in named if name not in called)
            clauses = [_IN_COMPANY.sub("i ", each).replace("i are ", "i am ") for each in clauses]
        found.clauses += clauses
        scores: dict[str, int] = {}
        substance = dict.fromkeys(clauses)
        for clause, cue, weight in _matches(clauses):
            if cue.kind in _PLEASANTRIES and clause.count(" ") < _PLEASANTRY_WORDS:
                substance.pop(clause, None)
            scores[cue.kind] = max(scores.get(cue.kind, 0), weight)
            best[cue.kind, cue.family] = max(best.get((cue.kind, cue.family), 0), weight)
        worded = [[word for word in clause.split() if word != "@"] for clause in substance]
        to_you = sum(len(words) for words in worded if "you" in words or "your" in words)
        found.sentences.append(Sentence(scores, named, called, sum(map(len, worded)), to_you))
    for (kind, _), weight in best.items():
        found.scores[kind] = found[kind] + weight
    return found


def _clauses(sentence: str, names: Names) -> tuple[list[str], tuple[str, ...], tuple[str, ...]]:
    """Return a sentence's clauses in the form that cues match, those named, and those called."""
    clauses: list[str] = []
    named: list[str] = []
    called: list[str] = []
    for piece in _CLAUSE_BREAK.split(sentence):
        words, people = _plain_words(piece, names)
        clause = " ".join(words).removeprefix("but ")
        named += people
        vocative = _VOCATIVE.fullmatch(clause)
        if vocative or _HAILING.fullmatch(clause):
            called += people
        if clauses and (vocative or _CROWD.fullmatch(clause)) and clauses[-1].count(" ") < 3:
            clauses[-1] += f" {clause}"
        elif clause:
            clauses.append(clause)
    return clauses, tuple(named), tuple(called)


def _plain_words(piece: str, names: Names) -> tuple[list[str], list[str]]:
    words: list[str] = []
    people: list[str] = []
    for word in written_words(piece.replace("_", " ")):
        if (lower := word.lower()) in _SPELLED_OUT:
            words += _SPELLED_OUT[lower].split()
            continue
        ending = _ENDING.search(lower) if "'" in lower else None
        stem = word[: ending.start()] if ending else word
        if (person := names.owner(stem)) is None:
            words.append(stem.lower())
        elif not (words and words[-1] == "@" and people[-1] == person):
            if words and words[-1] in ("mr", "mrs", "ms", "dr"):
                words.pop()
            words.append("@")
            people.append(person)
        if ending:
            words.append(_ENDINGS.get(ending.group(), " would").strip())
    return words, people


def _matches(clauses: list[str]) -> Iterator[tuple[str, _Cue, int]]:
    table, elsewhen, unreal = _table()
    before = ""
    reported = False
    for clause in clauses:
        guard = unreal.search(clause)
        task = any(cue.kind == "task" and cue.pattern.search(clause) for cue in table)
        for cue in table:
            if (match := cue.pattern.search(clause)) is None:
                continue
            weight = cue.weight
            if task and cue.kind == "leaving" and weight < SURE:
                continue
            if cue[:2] == ("leaving", 1) and " " in before and match.group().endswith("ing"):
                continue
            if cue.kind in ("leaving", "parting", "arriving", "dismissal"):
                conditional = cue.kind == "leaving" and (
                    unreal.match(before) or elsewhen.fullmatch(before)
                )
                if reported or conditional or (guard is not None and guard.start() < match.start()):
                    yield clause, cue._replace(kind="unreal"), 1
                    continue
                timed = cue.kind in ("leaving", "dismissal") and " now" not in clause
                if timed and elsewhen.search(clause):
                    weight = 1
                    yield clause, cue._replace(kind="unreal"), 1
            yield clause, cue, weight
        before = clause
        reported = reported or _REPORTING.search(clause) is not None


@cache
def _table() -> tuple[list[_Cue], re.Pattern[str], re.Pattern[str]]:
    """Return the cues, and the patterns for another time and for something unreal."""
    pieces = {"<month>": alternation(MONTHS)}
    lists: dict[str, list[str]] = {}
    for raw in (files(__package__) / "cues.txt").read_text(encoding="utf-8").splitlines():
        name, defines, body = raw.partition(" = ")
        line = re.sub(r"<[a-z]+>", lambda piece: pieces[piece.group()], body if defines else raw)
        if defines:
            pieces[name] = line
        elif line.startswith("["):
            patterns = lists.setdefault(line.strip("[]"), [])
        elif line and not line.startswith("#"):
            patterns.append(line)
    table = [
        _Cue(kind, int(weight), family, re.compile("|".join(alternatives)))
        for heading, alternatives in lists.items()
        for kind, weight, family in [heading.split()]
    ]
    guards = {cue.kind: cue.pattern for cue in table if cue.kind in ("elsewhen", "unreal")}
    return [cue for cue in table if cue.kind != "unreal"], guards["elsewhen"], guards["unreal"]
