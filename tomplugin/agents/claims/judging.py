"""Judges a claim about the conversation.

In the checker's logic nobody can believe what is false, so this is the belief engine's work. The
engine takes one person at a time, and groups are spelt out here.
"""

import re
from dataclasses import dataclass, replace
from typing import Literal

from tomplugin.answering import holds
from tomplugin.beliefs.views import View
from tomplugin.errors import InputError
from tomplugin.limits import enforce

Status = Literal["supported", "contradicted", "undetermined"]

CLAIM_CHARACTERS = 1_000
PARTS = 200

MIND = (
    r"(?:(?:already|also|still|now|both|all|does|do|is|are|not|doesn't|don't|isn't|aren't) )*"
    r"(?:knows?|thinks?|believes?|(?:un)?aware)\b"
)

_STATUS: dict[str, Status] = {"yes": "supported", "no": "contradicted"}
_OPPOSITE: dict[Status, Status] = {"supported": "contradicted", "contradicted": "supported"}
_WEAKEST_FIRST = ("contradicted", "undetermined", "supported")
_NEGATIVE = re.compile(r"\b(?:not|unaware|whether|if)\b|n't\b", re.IGNORECASE)
_EVIDENCE_SHOWN = 8


@dataclass(frozen=True)
class Judgement:
    """What a view has to say about a claim."""

    status: Status
    evidence: tuple[str, ...] = ()
    """The lines that it rests on. The view holds them all."""
    reason: str = ""
    by_wording: bool = False
    """Sentences were matched, as no recorded fact decided it. That is less sure."""

    def __str__(self) -> str:
        lines = [f"{self.status.capitalize()}. {self.reason}".strip()]
        if self.by_wording and self.status != "undetermined":
            lines[0] += " This goes by the wording, so read the evidence."
        if self.evidence:
            lines += ["Evidence:", *(f"- {line}" for line in self.evidence)]
        return "\n".join(lines)


def judge_claim(claim: str, view: View) -> Judgement:
    """Judge a claim such as "Ben knows that Ana knows the code" from inside `view`."""
    if not isinstance(claim, str) or not claim.strip():
        raise InputError("The claim must be a text that is not empty.")
    if not isinstance(view, View):
        raise InputError(f"Expected a view, such as tracker.view(name), not {type(view).__name__}.")
    enforce("characters in a claim", len(claim), CLAIM_CHARACTERS)
    text = " ".join(claim.replace("’", "'").split()).rstrip(".!")
    return _Judge(view).claim(re.sub(r"\bha(?:s|ve) no idea\b", "does not know", text))


def names_in(view: View) -> str:
    """A pattern for the people of `view`, each by their whole name or its first word."""
    names = {name for person in view.people() for name in (person, *person.split()[:1])}
    longest_first = sorted(names, key=lambda name: (-len(name), name))
    return rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})(?!\w)"


class _Judge:
    def __init__(self, view: View) -> None:
        self.view = view
        self.parts = 0
        self.one = one = rf"(?:{names_in(view)}|\bI\b)"
        group = (
            rf"(?:(?:both|either|(?P<neither>neither)) )?"
            rf"(?P<listed>{one}(?:, {one})*,? (?P<joiner>and|or|nor) {one})"
            r"|\b(?P<quantifier>(?:not )?every|some|no) ?(?:one|body)"
        )
        self.group = re.compile(rf"(?:{group}) (?P<verb>{MIND})", re.IGNORECASE)
        self.second_claim = re.compile(rf",? (?:and|but) (?={one} {MIND})", re.IGNORECASE)

    def claim(self, text: str) -> Judgement:
        self.parts += 1
        enforce("parts of a claim", self.parts, PARTS)
        if group := self.group.search(text):
            return self.of_group(group)
        if len(parts := self.second_claim.split(text)) > 1:
            return _all([self.claim(part) for part in parts])
        if re.search(rf"\b{MIND}", text) and not re.match(self.one, text, re.IGNORECASE):
            return Judgement(
                "undetermined", reason="Start the claim with the name of someone here."
            )
        found = holds(text, self.view)
        status = _STATUS.get(found.text, "undetermined")
        return Judgement(status, tuple(found.evidence), found.reason, found.source != "beliefs")

    def of_group(self, group: re.Match[str]) -> Judgement:
        before, after = group.string[: group.start()], group.string[group.end() :]
        kind = (group["quantifier"] or group["joiner"]).lower()
        people = self.view.people()
        if group["listed"]:
            people = re.findall(self.one, group["listed"], re.IGNORECASE)
        verb = re.sub(r"\b(?:both|all) ", "", group["verb"])
        # Knowing that A and B do is knowing that each does. No such rule holds for "or" and "not".
        if not people or (before and (kind not in ("and", "every") or _NEGATIVE.search(before))):
            return Judgement("undetermined", reason="Check this for one person at a time.")
        each = [self.claim(f"{before}{person} {verb}{after}") for person in people]
        if kind in ("and", "every", "not every"):
            return _denied(_all(each)) if kind == "not every" else _all(each)
        nobody = _all([_denied(one) for one in each])
        return nobody if kind in ("no", "nor") or group["neither"] else _denied(nobody)


def _denied(judgement: Judgement) -> Judgement:
    return replace(judgement, status=_OPPOSITE.get(judgement.status, "undetermined"))


def _all(parts: list[Judgement]) -> Judgement:
    """That every part holds. The parts that decide it give the evidence."""
    status = min((part.status for part in parts), key=_WEAKEST_FIRST.index)
    deciding = [part for part in parts if part.status == status]
    evidence = dict.fromkeys(line for part in deciding for line in part.evidence)
    reasons = dict.fromkeys(part.reason for part in deciding if part.reason)
    return Judgement(
        status,
        tuple(evidence)[:_EVIDENCE_SHOWN],
        " ".join([*reasons][:_EVIDENCE_SHOWN]),
        any(part.by_wording for part in deciding),
    )
