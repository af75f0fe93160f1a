"""The three arms: a model alone, with chain of thought, and with tomplugin."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from langchain_core.language_models import BaseChatModel

from tomplugin.answering import answer, answer_by_model
from tomplugin.evaluation.asking import Choices, answer_in, ask_model, voted
from tomplugin.evaluation.cases import Case, Question, Suite
from tomplugin.evaluation.options import Comparison, RunOptions
from tomplugin.evaluation.relay import WaitingError
from tomplugin.evaluation.scores import ArmReport, Outcome
from tomplugin.evaluation.tracked import attempt, judged, tracked_outcomes
from tomplugin.tracker import Tracker

_TEMPLATES = {"alone": "eval_alone", "chain-of-thought": "eval_chain_of_thought"}


def compare(suite: Suite, comparison: Comparison, options: RunOptions) -> Iterator[ArmReport]:
    """Yield each arm's report. Only the tomplugin arm has views, so only it can leak."""
    for name in comparison.arms:
        model = comparison.relay.metered()
        arm = _Arm(name, model, suite, comparison, options.seed)
        cases = [case for case in suite.cases if case.questions or name == "tomplugin"]
        if not cases:
            continue
        report = ArmReport(
            suite.name, [], name, suite.rules, sealed=suite.sealed, coherent=suite.coherent
        )
        pool = ThreadPoolExecutor(comparison.concurrency)
        try:
            title = f"{suite.name}, {name}"
            for outcomes in options.track(pool.map(arm.outcomes, cases), len(cases), title):
                comparison.relay.check()
                if any((each.error or "").startswith(WaitingError.__name__) for each in outcomes):
                    report.waiting += 1
                else:
                    report.outcomes += outcomes
        finally:
            pool.shutdown(cancel_futures=True)
        report.usage = model.usage
        yield report


class _Arm:
    def __init__(
        self, name: str, model: BaseChatModel, suite: Suite, comparison: Comparison, seed: int
    ) -> None:
        self._name, self._model, self._rules, self._comparison = (
            name,
            model,
            suite.rules,
            comparison,
        )
        self._voted = partial(voted, votes=comparison.votes or suite.votes, seed=seed)

    def outcomes(self, case: Case) -> list[Outcome]:
        if self._name in _TEMPLATES:
            return [self._unaided(case, question) for question in case.questions]
        model = self._model if self._comparison.model_reads else None
        tracker = Tracker(self._rules, model=model)
        return tracked_outcomes(case, tracker, self._aided)

    def _unaided(self, case: Case, question: Question) -> Outcome:
        template = _TEMPLATES[self._name]
        ask = partial(ask_model, self._model, template, case.text, question.question)
        return judged(case, question, *attempt(lambda: self._voted(ask, question)))

    def _aided(self, tracker: Tracker, question: Question) -> str:
        comparison, reality = self._comparison, tracker.view()
        answering = answer_by_model if comparison.model_answers else answer

        def ask(choices: Choices) -> str:
            found = answering(
                question.question,
                reality,
                choices,
                self._model,
                filter_by_question=comparison.filter_by_question,
            )
            # A model's own words are trimmed as in the other arms.
            return found.text if choices or found.source != "model" else answer_in(found.text, None)

        return self._voted(ask, question)
