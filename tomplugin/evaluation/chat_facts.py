"""Chats labelled with facts, and how many of those a silent listener comes to believe."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tomplugin.beliefs.facts import HERE
from tomplugin.beliefs.names import fold
from tomplugin.beliefs.percepts import Belief
from tomplugin.beliefs.views import View
from tomplugin.errors import InputError, ModelError
from tomplugin.evaluation.options import RunOptions
from tomplugin.evaluation.scores import ArmReport, Outcome
from tomplugin.reading.formats import read_text
from tomplugin.tracker import Tracker

LISTENER = "A silent listener"
_NOT_COUNTED = re.compile(r"^(NOT |\? ?(<|$))| @ ")
_SMALL_WORDS = frozenset({"the", "a", "an", "in", "on", "at", "to"})
_WORD = re.compile(r"\w+")


class Label(NamedTuple):
    """A fact that a message states."""

    subject: str
    attribute: str
    value: str


class LabelledMessage(NamedTuple):
    """A message, with every fact that it states."""

    speaker: str
    text: str
    labels: list[Label]


class LabelledChat(NamedTuple):
    """The messages under one title."""

    title: str
    messages: list[LabelledMessage]


def recognises(path: Path) -> bool:
    """Return whether a file sets out to hold labelled chats."""
    return path.suffix.lower() == ".txt" and read_text(path).lstrip().startswith("#")


def evaluate(path: Path, options: RunOptions) -> list[ArmReport]:
    """Return the report on a file, with the measures found, right and followed."""
    only = options.only.casefold()
    chats = [chat for chat in load(path) if only in ("", chat.title.casefold(), path.stem)]
    chats = options.chosen(chats, key=lambda chat: chat.title)
    if not chats:
        raise InputError("No chat is left to score. Check --only and --half.")
    reports = [ArmReport(path.stem, [])]
    for chat in options.track(chats, len(chats), path.stem):
        reports[0].outcomes += measure(chat, _listened(chat, Tracker(options.rules or "default")))
    return reports + ([_by_model(chats, path.stem, options)] if options.comparison else [])


def _by_model(chats: list[LabelledChat], name: str, options: RunOptions) -> ArmReport:
    """Return the model reader's report. A chat that it fails on counts with no facts found."""
    from tomplugin.evaluation.relay import WaitingError

    assert options.comparison
    relay = options.comparison.relay
    report, model = ArmReport(name, [], "model reader"), relay.metered()
    for chat in options.track(chats, len(chats), f"{name}, {report.arm}"):
        try:
            tracker = Tracker(options.rules or "default", model=model)
            report.outcomes += measure(chat, _listened(chat, tracker))
        except WaitingError:
            report.waiting += 1
        except ModelError as error:
            relay.check()
            nothing = measure(chat, [Tracker().view()] * len(chat.messages))
            report.outcomes += (replace(one, error=type(error).__name__) for one in nothing)
    report.usage = model.usage
    return report


def load(path: Path) -> list[LabelledChat]:
    """Return the chats of a file, or refuse it at its first bad line."""
    chats: list[LabelledChat] = []
    for number, line in enumerate(map(str.strip, read_text(path).splitlines()), 1):
        if line.startswith("#"):
            chats.append(LabelledChat(line.lstrip("# "), []))
        elif line:
            said, *written = line.split("||")
            speaker, colon, text = said.partition(":")
            facts = [[part.strip() for part in re.split(r"\s;\s", fact)] for fact in written]
            if not (chats and colon and speaker) or any(len(fact) != 3 for fact in facts):
                raise InputError(
                    f"{path}, line {number}: expected `Name: text || subject ; attribute ; value`."
                )
            labels = [
                Label(subject, attribute, value.partition(" < ")[0])
                for subject, attribute, value in facts
                if not _NOT_COUNTED.search(value)
            ]
            chats[-1].messages.append(LabelledMessage(speaker.strip(), text.strip(), labels))
    return chats


def _listened(chat: LabelledChat, tracker: Tracker) -> list[View]:
    """Return the listener's view after each message."""
    people = dict.fromkeys([*(message.speaker for message in chat.messages), LISTENER])
    tracker.enter(people)
    ids = tracker.say_all({"speaker": who, "text": text} for who, text, _ in chat.messages)
    return [tracker.view(LISTENER, at=id) for id in ids]


def measure(chat: LabelledChat, views: list[View]) -> Iterator[Outcome]:
    """Yield the outcome of each label, each new belief and each fact that changed."""

    def outcome(name: str, right: bool, asked: str, expected: object, got: object) -> Outcome:
        return Outcome(chat.title, name, right, asked, str(expected), str(got), "measure")

    held: list[Belief] = []
    values: dict[tuple[str, str], list[Label]] = {}
    for (_, text, labels), view in zip(chat.messages, views, strict=True):
        before, held = held, [belief for belief in view.beliefs() if belief.value != HERE]
        new = [belief for belief in held if belief not in before]
        for label in labels:
            values.setdefault((fold(label.subject), label.attribute), []).append(label)
            found = any(_matches(belief, label) for belief in held)
            yield outcome("found", found, text, _shown([label]), _shown(new))
        for belief in new:
            right = any(_matches(belief, label) for label in labels)
            yield outcome("right", right, text, _shown(labels), _shown([belief]))
    for *earlier, last in values.values():
        if any(not _share_most(label.value, last.value) for label in earlier):
            current = [belief for belief in held if _matches(belief, last)]
            stale = [b for b in held if b not in current and any(_matches(b, e) for e in earlier)]
            got = _shown(current + stale)
            yield outcome("followed", bool(current and not stale), last.subject, last.value, got)


def _matches(belief: Belief, label: Label) -> bool:
    value = belief.value or ""
    return _share_most(belief.subject, label.subject) and _share_most(value, label.value)


def _share_most(first: str, second: str) -> bool:
    """Whether the words that two phrases share are most of the shorter, and half of the longer."""
    phrases = (set(_WORD.findall(fold(one))) for one in (first, second))
    short, long = sorted((words - _SMALL_WORDS or words for words in phrases), key=len)
    shared = len(short & long)
    return 2 * shared > len(short) and 2 * shared >= len(long)


def _shown(facts: list[Label] | list[Belief]) -> str:
    return " || ".join(f"{one.subject} ; {one.attribute} ; {one.value}" for one in facts) or "-"
