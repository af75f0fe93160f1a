"""What the shared assistant says when it has no model: it replies from the beliefs alone."""

import re

from langchain_core.messages import BaseMessage

from tomplugin.agents._prompt.dating import as_of, may_be_outdated
from tomplugin.agents.tools import catching_up, reports
from tomplugin.agents.turn import Turn, current_turn
from tomplugin.answering import Answer, answer
from tomplugin.answering.findings import UNKNOWN
from tomplugin.beliefs.log import key_of
from tomplugin.beliefs.percepts import Percept, perceive
from tomplugin.beliefs.views import View
from tomplugin.errors import InputError

_CATCH_UP = re.compile(
    r"\b(?:what|anything|everything)\b.*\b(?:I|we)(?:['’]ve| have| might have)? miss(?:ed)?\b"
    r"|(?:^|\b(?:I|we) )miss(?:ed)? (?:anything|something|much|a lot)\b"
    r"|\b(?:catch (?:me|us) up|fill (?:me|us) in)\b|(?:^|\b(?:a|you|quick|short|please) )recap\b",
    re.I,
)
_NEWS = re.compile(r"^what(?:['’]s new| (?:has |was )?(?:happened|said))\b.*(?:#|\bsince\b)", re.I)
_CHANNEL = re.compile(r"(?:\b(?:in|on|from) )?#([\w.-]*\w)")
_SINCE = re.compile(r"\bsince (.+?)[\s,]*(?:please)?[\s?.!]*$", re.I)
_AGO = re.compile(r"\b(?:in|over) the (?:last|past) (\d+ \w+|hour|day|week)", re.I)
_DAY = re.compile(r"\b(?:today|this morning|yesterday)\b", re.I)
_ABSENCE = re.compile(r"(?:I|we)\b", re.I)
_WHO_KNOWS = re.compile(r"who (?:else )?knows that (.+?)\W*", re.I)
_STALE = re.compile(
    r"\b(?:who|what|any\w*|some(?:one|body)|I|we|list|show)(?:['’]s)?"
    r"(?: (?:is|are|has|have|holds?|still|else|here|now|an?|any|me|the|of us|working from))*"
    r" (?:stale|out[ -]of[ -]date|outdated)(?: (?:beliefs?|info\w*))?(?: here| now)?\W*$"
    r"|^(?:stale|outdated)(?: beliefs)?\W*$",
    re.I,
)
"""Asks for every stale belief. A question about one person or topic is answered like any other."""
_QUESTION = re.compile(
    r"[^?]*\?(?=[\s,]*(?:thanks|thank you|thx|ty|please|pls)?\W*$)"
    r"|(?:(?:what|when|where|how much|what time)(?:['’]?s| is| are| does)|who|does) [^.!?]*$",
    re.I,
)
"""A question to the assistant, which may lack its mark or end with thanks."""
_AGREEING = {"do ": "does ", "don't ": "doesn't ", "am ": "is ", "have ": "has ", "": ""}
_ASKER = re.compile(rf"\b({'|'.join(_AGREEING)})I(?=[ ?]|$)", re.I | re.A)
_LONGEST = 2_000
"""A longer message is not a request."""


def reply(_: list[BaseMessage]) -> str:
    """Return the current turn's reply. In a group it is empty unless there is something to say."""
    turn = current_turn()
    if (last := turn.message) is None or last.speaker is None:
        return ""
    if len(last.text) <= _LONGEST and (found := _answer(turn, last, last.speaker)):
        return found
    corrections = catching_up.corrections(turn, [key_of(fact) for fact in last.facts])
    return " ".join(corrections) or ("Noted." if last.private else "")


def _answer(turn: Turn, last: Percept, asker: str) -> str | None:
    view, name = turn.view, re.escape(turn.participant)
    text = re.sub(rf"^\W*{name}\b[^\w#]*|\W+{name}(?=\W*$)", "", last.text.strip(), flags=re.I)
    is_for_me = last.private or text != last.text.strip()
    if not (is_for_me or text.endswith("?")):
        return None
    if _CATCH_UP.search(text) or _NEWS.search(text):
        return _catch_up(turn, text, asker)
    if _STALE.search(text):
        return " ".join(catching_up.corrections(turn)) or "I know of nothing stale."
    if is_for_me and (question := _QUESTION.match(text)):
        text = question[0]
    elif not text.endswith("?"):
        return None
    text, before = _in_third_person(text, asker), view.before(last)
    try:
        if found := _WHO_KNOWS.fullmatch(text):
            return reports.who_knows(before, found[1])
        answered = answer(text, before)
        # Its own earlier answer is no source.
        while answered.said_by == turn.participant and (own := _evidence(before, answered)):
            earlier = answer(text, before := before.before(own))
            if earlier.latest_word is None and answered.source == "beliefs":
                break
            answered = earlier
    except InputError:
        answered = Answer(UNKNOWN)
    if (text := reports.reply(answered)) != UNKNOWN:
        return _dated(turn, text, answered)
    return "I do not know." if is_for_me else None


def _in_third_person(question: str, asker: str) -> str:
    """Return a question with the asker's name for "I", which `answer` takes for the assistant."""
    return _ASKER.sub(lambda found: f"{_AGREEING[found[1].lower()]}{asker}", question)


def _catch_up(turn: Turn, request: str, asker: str) -> str:
    channel, request = _CHANNEL.search(request), _CHANNEL.sub("", request)
    phrase = _start_in(request)
    since = catching_up.time_meant(phrase, turn) if phrase else None
    nothing = "You missed nothing that I can tell you of."
    report = catching_up.report(turn.view, asker, channel and channel[1], since, nothing)
    if phrase and since is None and report != nothing:
        return f"I cannot tell when that was, so this is all that you missed:\n{report}"
    return report


def _start_in(request: str) -> str | None:
    """Return the words for when a catch-up starts, unless that is when the asker left."""
    if found := _SINCE.search(request):
        return None if _ABSENCE.match(found[1]) else found[1]
    if found := _AGO.search(request):
        return f"{found[1] if found[1][0].isdigit() else f'1 {found[1]}'} ago"
    return found[0] if (found := _DAY.search(request)) else None


def _dated(turn: Turn, text: str, answered: Answer) -> str:
    """Return an answer, with as of when it held if a hearer may have missed a newer one."""
    evidence = _evidence(turn.view, answered)
    if evidence and may_be_outdated(turn.view, evidence, turn.message):
        return f"{text.rstrip('.')} ({as_of(evidence)})."
    return text


def _evidence(view: View, answered: Answer) -> Percept | None:
    """Return the latest line that an answer rests on."""
    lens = view.lens
    percepts = (perceive(lens, event) for event in lens.backward(lens.log.story) if event.text)
    found = (one for one in percepts if one.line in answered.evidence)
    return next(found, None) if answered.evidence else None
