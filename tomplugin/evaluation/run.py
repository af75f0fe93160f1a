"""From files to reports: tells each file's format, and scores it."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType

from tomplugin.errors import InputError
from tomplugin.evaluation import chat_facts
from tomplugin.evaluation.cases import Case, Suite, case_suite
from tomplugin.evaluation.options import RunOptions
from tomplugin.evaluation.scores import ArmReport
from tomplugin.evaluation.symbolictom import symbolictom_suites
from tomplugin.evaluation.tombench import is_tombench, tombench_suite
from tomplugin.evaluation.tracked import ask_key_free, key_free_tracker, tracked_outcomes
from tomplugin.tracker import Tracker

# Each has `recognises(path) -> bool` and `evaluate(path, options) -> list[ArmReport]`.
_OTHER_FORMATS = (
    "tomplugin.evaluation.chat_facts",
    "tomplugin.evaluation.formalisation.arms",
    "tomplugin.evaluation.planning.arms",
)


def evaluate(paths: Sequence[Path], options: RunOptions) -> Iterator[ArmReport]:
    """Yield a report for each suite in `paths` and each arm. A folder stands for ToMBench's files.

    Every file of cases is checked before any is scored.
    """
    suites: list[Suite] = []
    others: list[tuple[ModuleType, Path]] = []
    tombench: list[Path] = []
    for path in paths:
        if path.is_dir():
            tombench += _tombench_files(path)
        elif path.suffix.lower() == ".zip":
            suites += symbolictom_suites(path, options.split, options.only.casefold())
        elif is_tombench(path):
            tombench.append(path)
        elif module := _other_format(path):
            others.append((module, path))
        else:
            suites.append(case_suite(path))
    if tombench:
        languages = options.languages or (("en", "zh") if options.comparison else ("en",))
        suites += [tombench_suite(tombench, language) for language in languages]
    suites = [suite for each in suites if (suite := _narrowed(each, options)).cases]
    if not suites and not others:
        raise InputError("No case is left to score. Check --only and --half.")
    if options.per_group and others:
        raise InputError(f"{others[0][1]} has no groups of questions. Use --sample.")
    _refuse_batches(suites, [path for module, path in others if module is not chat_facts], options)
    for suite in suites:
        yield from score(suite, options)
    for module, path in others:
        yield from module.evaluate(path, options)


def score(suite: Suite, options: RunOptions) -> Iterator[ArmReport]:
    """Yield the report of each arm on one suite."""
    Tracker(rules=suite.rules)  # refuses an unknown preset before any model is called
    if options.comparison:
        from tomplugin.evaluation.arms import compare  # a key-free run needs no LangChain

        yield from compare(suite, options.comparison, options)
        return
    sources = Counter[str]()
    ask = partial(ask_key_free, sources=sources)
    outcomes = [
        outcome
        for case in options.track(suite.cases, len(suite.cases), suite.name)
        for outcome in tracked_outcomes(case, key_free_tracker(case, suite.rules), ask)
    ]
    report = ArmReport(
        suite.name, outcomes, rules=suite.rules, sealed=suite.sealed, coherent=suite.coherent
    )
    if sources:
        report.figures["percent from facts"] = round(100 * sources["beliefs"] / sources.total(), 1)
    yield report


def _refuse_batches(suites: Sequence[Suite], others: Sequence[Path], options: RunOptions) -> None:
    comparison = options.comparison
    if comparison and comparison.exports and any(suite.sealed for suite in suites):
        raise InputError("SymbolicToM's text is not to be written out, so it cannot go in a batch.")
    if comparison and comparison.relay.model is None and others:
        raise InputError(f"{others[0]} needs a live model: --batch and --replies are for cases.")


def _tombench_files(folder: Path) -> list[Path]:
    files = [path for path in sorted(folder.glob("*.jsonl*")) if is_tombench(path)]
    if not files:
        raise InputError(f"{folder} is a folder with no ToMBench files. Name the files to score.")
    return files


def _other_format(path: Path) -> ModuleType | None:
    modules = map(import_module, _OTHER_FORMATS)
    return next((module for module in modules if path.is_file() and module.recognises(path)), None)


def _narrowed(suite: Suite, options: RunOptions) -> Suite:
    cases, only = suite.cases, options.only.casefold()
    if only and only != suite.name.casefold().partition(" (")[0]:
        cases = [kept for case in cases if (kept := _part(case, only))]
    cases = options.chosen(cases, key=lambda case: case.id)
    if options.per_group:
        cases = _stratified(cases, options.per_group, options.seed)
        suite = replace(suite, coherent=False)  # no story need keep all of its questions
    return replace(suite, cases=cases, rules=options.rules or suite.rules)


def _stratified(cases: Sequence[Case], size: int, seed: int) -> list[Case]:
    """Return the cases with only `size` questions of each group left in them."""
    groups: dict[str, list[tuple[int, int]]] = {}
    for row, case in enumerate(cases):
        for column, question in enumerate(case.questions):
            groups.setdefault(question.group, []).append((row, column))
    drawn = {
        place
        for group, places in groups.items()
        for place in random.Random(f"{seed} {group}").sample(places, min(size, len(places)))
    }
    return [
        Case(id=case.id, text=case.text, questions=kept)
        for row, case in enumerate(cases)
        if (kept := tuple(one for n, one in enumerate(case.questions) if (row, n) in drawn))
    ]


def _part(case: Case, only: str) -> Case | None:
    if case.id.casefold() == only:
        return case
    questions = tuple(each for each in case.questions if each.group.casefold() == only)
    return Case(id=case.id, text=case.text, questions=questions) if questions else None
