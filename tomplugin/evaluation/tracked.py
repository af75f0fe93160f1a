"""Scores a case by reading it into a tracker and asking."""

from collections import Counter
from collections.abc import Callable
from functools import cache

from tomplugin.evaluation.cases import Case, Phrase, Question
from tomplugin.evaluation.scores import Outcome, same_answer
from tomplugin.reading.keyfree import KeyFreeReader
from tomplugin.tracker import Tracker

Ask = Callable[[Tracker, Question], str]


class _AudienceReader(KeyFreeReader):
    """Finds who heard each turn, and not what it claims."""

    _reads_claims = False


def key_free_tracker(case: Case, rules: str) -> Tracker:
    """Return an empty tracker, which reads the claims in turns only if the case has questions."""
    return Tracker(rules, reader=None if case.questions else _AudienceReader())


def ask_key_free(tracker: Tracker, question: Question, sources: Counter[str]) -> str:
    """Return a tracker's own answer, and count what decided it in `sources`."""
    choices = list(question.choices) if question.choices else None
    found = tracker.ask(question.question, choices=choices)
    sources[found.source] += 1
    return found.text


def tracked_outcomes(case: Case, tracker: Tracker, ask: Ask) -> list[Outcome]:
    """Return how an empty `tracker` does on a case. A text that is refused gives no answers."""
    _, refusal = attempt(lambda: str(tracker.read(case.text)))

    @cache
    def view(viewer: str) -> tuple[str, str | None]:
        return ("", refusal) if refusal else attempt(lambda: tracker.view(viewer).text())

    def asked(question: Question) -> Outcome:
        got, error = ("", refusal) if refusal else attempt(lambda: ask(tracker, question))
        return judged(case, question, got, error)

    def sought(phrase: Phrase, wanted: bool) -> Outcome:
        text, error = view(phrase.viewer)
        found = phrase.phrase in text
        if not (found or error or phrase.phrase in case.text):
            error = "a phrase that is not in its text: it can never be found"
        return Outcome(
            case.id,
            group=phrase.viewer,
            right=found == wanted,
            asked=f"{phrase.viewer}: {phrase.phrase}",
            expected="heard" if wanted else "hidden",
            got="heard" if found else "hidden",
            kind="heard" if wanted else "hidden",
            error=error,
        )

    return [
        *map(asked, case.questions),
        *(sought(phrase, True) for phrase in case.heard),
        *(sought(phrase, False) for phrase in case.hidden),
    ]


def judged(case: Case, question: Question, got: str, error: str | None) -> Outcome:
    """Return the outcome of answering a question with `got`."""
    return Outcome(
        case.id,
        question.group,
        right=error is None and same_answer(got, question.answer),
        asked=question.question,
        expected=question.answer,
        got=got,
        ability=question.ability,
        error=error,
    )


def attempt(work: Callable[[], str]) -> tuple[str, str | None]:
    """Return the result of `work`, or nothing and its error.

    Even a fault of our own is scored and counted, since a traceback would lose the rest of the
    run and could show a sealed suite's text.
    """
    try:
        return work(), None
    except Exception as error:
        return "", f"{type(error).__name__}: {error}"
