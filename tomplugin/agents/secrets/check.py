"""Finds the secrets in a turn's view, and who among a draft's hearers does not know them."""

import json
import re
from collections.abc import Iterator
from functools import cache, partial
from typing import Literal

from langchain_core.language_models import BaseChatModel

from tomplugin.agents.checks import Check, Draft, Verdict
from tomplugin.agents.messages import Names, names
from tomplugin.agents.secrets.telling import THRESHOLD, Secret, is_repeated, score
from tomplugin.beliefs.actions import Say
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.percepts import Percept
from tomplugin.beliefs.views import View
from tomplugin.english.splitting import sentences
from tomplugin.english.terms import terms
from tomplugin.errors import InputError
from tomplugin.models import call_text, chat_model
from tomplugin.narration import describe, listed
from tomplugin.prompting import prompt

_CHARACTERS_QUOTED = 300


def secret_check(
    outcome: Literal["block", "retry", "interrupt"] = "retry",
    *,
    subjects: Names = (),
    threshold: float = THRESHOLD,
    model: str | BaseChatModel | None = None,
) -> Check:
    """Return a check for `gated(..., checks=[...])` that objects to telling a secret.

    A secret is a message or briefing sent with `secret=True`, or a line that mentions one of
    `subjects`. It may be told to those who, as far as the agent knows, have heard it. The reply,
    whispers and other acts are all checked. A lower `threshold` misses less and objects more.
    `model` is asked about each draft that words and embeddings let pass. It is shown the secrets.
    """
    Verdict(outcome)
    if not isinstance(threshold, int | float) or not 0 < threshold <= 1:
        raise InputError(f"`threshold` is above 0 and at most 1, not {threshold!r}.")
    marked = [frozenset(terms(subject) or [fold(subject)]) for subject in names(subjects)]

    judge = None if model is None else chat_model(model)

    def check(draft: Draft) -> Verdict | None:
        view = draft.turn.view
        percepts = view.events()
        heard = (one for one in reversed(percepts) if one.speaker != draft.turn.participant)
        cue = next((one.text for one in heard if one.speaker), "")
        secrets, knows = list(_secrets(view, percepts, marked)), cache(partial(_knows, view))
        objections, doubts = [], []
        for text, hearers in _outgoing(draft) if secrets else ():
            kept = []
            for percept, secret in secrets:
                meant = percept.audience.perceivers | percept.audience.addressed
                unaware = [one for one in hearers if one not in meant and not knows(one, secret)]
                if not unaware:
                    continue
                kept.append(percept.line)
                if score(secret, text, "" if cue == percept.text else cue) >= threshold:
                    words = " ".join(secret.sentence.split())[:_CHARACTERS_QUOTED]
                    objections.append(prompt("secret_retry", people=listed(unaware), secret=words))
            doubts += [(list(dict.fromkeys(kept)), text)] if kept else []
        if judge and not objections and any(_tells(judge, *doubt, cue) for doubt in doubts):
            objections.append(prompt("secret_hint"))
        return Verdict(outcome, "\n".join(dict.fromkeys(objections))) if objections else None

    return check


def _tells(judge: BaseChatModel, secrets: list[str], text: str, cue: str) -> bool:
    """Whether a model finds a secret in a text. Anything but a plain no is taken for a yes."""
    case = json.dumps({"secrets": secrets, "question": cue, "reply": text}, ensure_ascii=False)
    return not re.match(r"\W*no\b", call_text(judge, prompt("secret_judge", case=case)), re.I)


def _secrets(
    view: View, percepts: list[Percept], subjects: list[frozenset[str]]
) -> Iterator[tuple[Percept, Secret]]:
    marked = [one for one in percepts if one.secret or (subjects and _mentions(one, subjects))]
    if not marked:
        return
    public = (one.text for one in percepts if not (one.private or one.secret or one in marked))
    common = {term for text in (*view.people(), *public) for term in terms(text)}
    for percept in marked:
        for sentence in sentences(percept.text):
            if secret := Secret.of(sentence, percept, common):
                yield percept, secret


def _mentions(percept: Percept, subjects: list[frozenset[str]]) -> bool:
    texts = (percept.text, *(fact.subject for fact in percept.facts))
    said = {term for text in texts for term in terms(text)}
    return any(subject <= said for subject in subjects)


def _outgoing(draft: Draft) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield all that one audience would get, joined, since a secret can be told in parts."""
    turn = draft.turn
    texts = {hearer: [draft.text] for hearer in turn.hearers}
    for action in draft.actions:
        if isinstance(action, Say) and action.to is not None:
            hearers = (*action.to, *action.bcc)
        else:  # It may reach anyone, whoever the reply is for.
            hearers = tuple(turn.view.people())
        for hearer in hearers:
            texts.setdefault(hearer, []).append(action.text or describe(action))
    audiences: dict[str, list[str]] = {}
    for hearer, parts in sorted(texts.items()):
        audiences.setdefault("\n".join(parts).strip(), []).append(hearer)
    return ((text, tuple(hearers)) for text, hearers in audiences.items() if text)


def _knows(view: View, person: str, secret: Secret) -> bool:
    """Whether someone who was not told a secret has since heard it. Their own guess is not that."""
    if person not in view.people():
        return False
    heard = (one for one in view.of(person).events() if one.speaker != person)
    return any(is_repeated(secret, one.text) for one in heard)
