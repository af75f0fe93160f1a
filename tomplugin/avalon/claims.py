"""Claims made at the table, checked with epistemic logic from one seat's view."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from tomplugin.avalon.inference.distribution import Secrets
from tomplugin.avalon.knowledge import Knowledge
from tomplugin.avalon.record import Record
from tomplugin.avalon.rules import ALIASES, Role, Setup
from tomplugin.avalon.seat import Seat
from tomplugin.caching import text_cache
from tomplugin.logic import Formula, all_of, any_of

Verdict = Literal["certain", "possible", "impossible"]

_DEEPEST = 6
_SENTENCE = re.compile(r"[^.!;?]+[.!;?]*")
_WHAT = "|".join(["evil", "good", *ALIASES, *Role])


class CheckedClaim(NamedTuple):
    """A sentence that makes a claim, and whether it can be true."""

    text: str
    verdict: Verdict


def check_remark(
    seat: Seat, speaker: str, text: str, *, public: bool = False
) -> list[CheckedClaim]:
    """Check each claim in a remark against what `seat` knows, or with `public` what all know.

    A sentence that is not wholly a claim about sides, roles and knowledge of them is left out.
    """
    speaker = seat.record.seated([speaker])[0]
    quests = Record(seat.record.players, seat.record.quests)
    return list(_checked(quests, seat.setup, None if public else seat.secrets, speaker, text))


@text_cache(maxsize=1024)
def _checked(
    quests: Record, setup: Setup, secrets: Secrets | None, speaker: str, text: str
) -> tuple[CheckedClaim, ...]:
    knowledge = Knowledge(quests, setup)
    return tuple(
        CheckedClaim(sentence, _verdict(knowledge, secrets, claim))
        for sentence, claim in _Grammar(knowledge, speaker).claims(text)
    )


def _verdict(knowledge: Knowledge, secrets: Secrets | None, claim: Formula) -> Verdict:
    if knowledge.entails(secrets, ~claim):
        return "impossible"
    return "certain" if knowledge.entails(secrets, claim) else "possible"


class _Grammar:
    """Reads "P3 is evil", "I am not Merlin", "Ana or Ben is evil", "Ben knows that I am good"."""

    def __init__(self, knowledge: Knowledge, speaker: str) -> None:
        self._knowledge = knowledge
        self._people = {"i": speaker, "me": speaker}
        self._people |= {name.lower(): name for name in knowledge.players}
        who = "|".join(map(re.escape, sorted(self._people, key=len, reverse=True)))
        self._who = re.compile(rf"(?<!\w)(?:{who})(?!\w)")
        self._knows = re.compile(
            rf"(?P<who>{who}) (?P<no>(?:do not|does not|cannot) )?knows? (?:for sure )?"
            r"(?:that |(?P<whether>whether |if ))?(?P<rest>.+)"
        )
        self._is = re.compile(
            rf"(?P<how>either |both |neither |(?:at least )?one of )?"
            rf"(?P<who>(?:{who})(?:(?:,? (?:and|or|nor)|,) (?:{who}))*) (?:am|is|are|must be) "
            rf"(?:both |all |definitely )?(?P<no>not )?(?:an? |the )?(?P<what>{_WHAT})s?"
        )

    def claims(self, text: str) -> Iterator[tuple[str, Formula]]:
        for sentence in map(str.strip, _SENTENCE.findall(text)):
            claim = self._claim(_spelled_out(sentence), _DEEPEST)
            if claim is not None:
                yield sentence, claim

    def _claim(self, words: str, depth: int) -> Formula | None:
        if found := self._is.fullmatch(words):
            return self._description(found)
        found = self._knows.fullmatch(words)
        known = self._claim(found["rest"], depth - 1) if found and depth else None
        if not found or known is None:
            return None
        name = self._people[found["who"]]
        claim = self._knowledge.knows(name, known)
        if found["whether"]:
            claim |= self._knowledge.knows(name, ~known)
        return ~claim if found["no"] else claim

    def _description(self, found: re.Match[str]) -> Formula:
        what, how = ALIASES.get(found["what"], found["what"]), found["how"] or ""
        names = [self._people[word] for word in self._who.findall(found["who"])]
        parts = [self._knowledge.is_a(name, what) for name in names]
        if bool(found["no"]) != (how == "neither "):
            parts = [~part for part in parts]
        return any_of(parts) if "one of" in how or " or " in found["who"] else all_of(parts)


def _spelled_out(sentence: str) -> str:
    """Lower case with no contractions. A question keeps its mark, and so matches no claim."""
    words = " ".join(sentence.lower().replace("’", "'").rstrip(".!;").split())
    for short, long in (("can't", "cannot"), ("n't", " not"), ("'m ", " am "), ("'s ", " is ")):
        words = words.replace(short, long)
    return words
