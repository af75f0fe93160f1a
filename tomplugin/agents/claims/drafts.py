"""A check on the way out, for what a draft says about other people's minds."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Literal

from tomplugin.agents.checks import Check, Draft, Verdict
from tomplugin.agents.claims.judging import MIND, judge_claim, names_in
from tomplugin.english.splitting import split_passage
from tomplugin.errors import InputError
from tomplugin.prompting import prompt

CLAIMS_JUDGED = 20

_CLAUSE_END = re.compile(r"[;:()]|\s[-–—]+\s|—|, |\s(?:but|because|so|since)\s")
_NOT_ASSERTED = re.compile(
    r"\?|\b(?:if|unless|whether|maybe|perhaps|might|may|probably|suppose|hope|wish|wonder|doubt"
    r"|once|until|when|sure|pretend|imagine)\b",
    re.IGNORECASE,
)
_LEAD_IN = r"\W*(?:(?:and|but|so|also|now|yes|no|well|actually|besides|note that|remember) )*"


def claim_check(
    outcome: Literal["block", "retry", "interrupt"] = "retry", *, strict: bool = False
) -> Check:
    """Return a check for `gated(..., checks=[...])` that objects to contradicted claims.

    It finds plain assertions such as "Ben already knows the code", and judges them inside the
    agent's view. With `strict` it objects to undetermined ones too. What the agent says of its
    own mind is left alone: "I don't know" may be how it keeps a secret.
    """
    Verdict(outcome)
    objectionable = ("contradicted", "undetermined") if strict else ("contradicted",)

    def check(draft: Draft) -> Verdict | None:
        objections = []
        for claim in islice(_claims(draft), CLAIMS_JUDGED):
            try:
                judgement = judge_claim(claim, draft.turn.view)
            except InputError:
                continue  # not a claim that can be read, or about someone never met
            if judgement.status in objectionable:
                objections.append(f'"{claim}": {judgement}')
        if not objections:
            return None
        return Verdict(outcome, prompt("claims_retry", objections="\n".join(objections)))

    return check


def _claims(draft: Draft) -> Iterator[str]:
    turn = draft.turn
    hearers = [person for person in turn.hearers if person != turn.participant]
    name = rf"(?!{re.escape(turn.participant)} ){names_in(turn.view)}"
    subject = rf"(?:{name}(?: and {name})?|(?:every|no) ?(?:one|body))"
    opening = re.compile(rf"{_LEAD_IN}(?P<claim>{subject} (?:{MIND}|has no idea).+)", re.IGNORECASE)
    lines = re.sub(r"[*`]", "", draft.text).replace("’", "'").split("\n")
    for sentence in chain.from_iterable(map(split_passage, lines)):
        if _NOT_ASSERTED.search(sentence):
            continue
        for clause in _CLAUSE_END.split(sentence):
            if re.search(r"(?i)\byour?\b", clause):
                if len(hearers) != 1:
                    continue
                clause = _addressed_to(hearers[0], clause)
            if found := opening.fullmatch(clause.strip(" .!")):
                yield found["claim"]


def _addressed_to(hearer: str, clause: str) -> str:
    return re.sub(r"(?i)\byou(r)?\b", lambda word: f"{hearer}'s" if word[1] else hearer, clause)
