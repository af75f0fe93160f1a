import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import worlds

from tomplugin.errors import InputError, LimitError
from tomplugin.logic import FormulaError, Limits, check

HEAD = "VARS 1,2,3 LAW Top OBS a:1 b:2 "


def answer(query, head=HEAD, **options):
    return check(head + query, **options).results[0]


def numbers(count):
    return ",".join(map(str, range(1, count + 1)))


def explosive(pairs):
    """A law whose diagram doubles with each pair, as partners are far apart in the order."""
    law = ",".join(f"{n} iff {n + pairs}" for n in range(1, pairs + 1))
    return f"VARS {numbers(2 * pairs)} LAW AND({law}) OBS a:1 VALID? 1"


def test_random_formulas_agree_with_explicit_worlds():
    chance = random.Random(1)
    for _ in range(500):
        head, model, formula = worlds.random_problem(chance)
        source = f"{head} WHERE? {worlds.text(formula)} VALID? {worlds.text(formula)}"
        true = [sorted(state) for state in model.worlds if worlds.holds(model, state, formula)]
        where, valid = check(source).results
        assert where.value == sorted(true), source
        assert valid.value == (len(true) == len(model.worlds)), source
        if not valid.value:
            assert frozenset(valid.counterexample) in model.worlds, source
            assert valid.counterexample not in true, source


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("1 | 2 & 3", "(1 | 2) & 3"),
        ("1 -> 2 -> 3", "(1 -> 2) -> 3"),
        ("1 iff 2 -> 3", "(1 iff 2) -> 3"),
        ("[!1] 2 & 3", "([!1] 2) & 3"),
        ("a knows that 1 & 2", "(a knows that 1) & 2"),
        ("K a 1 & 2", "a knows that (1 & 2)"),
        ("Exists 1 1 & 2 -> 3", "Exists 1 ((1 & 2) -> 3)"),
        ("a knows whether (1, 2)", "a knows whether 1 & a knows whether 2"),
        ("¬1 ∧ Not 2 ∨ not 3 → 1", "((~1 & ~2) | ~3) -> 1"),
        ("(a,b) distknow\n that (1 & 2) -- both", "1 & 2"),
        ("ONEOF(1,1)", "Bot"),
    ],
)
def test_precedence_and_spellings(written, meant):
    assert answer(f"WHERE? {written}").value == answer(f"WHERE? {meant}").value


def test_others_see_that_a_private_announcement_is_made():
    assert answer("VALID? [a ! 3] (b knows that a knows whether 3 & ~ b knows that 3)").value


def test_a_long_row_of_whether_announcements_does_not_branch():
    news = " ".join(f"[?! XOR({n},{n + 1})]" for n in range(1, 80))
    assert answer(f"VALID? {news} a knows whether 80", f"VARS {numbers(80)} LAW Top OBS a:1 ").value


@pytest.mark.parametrize(
    ("source", "vacuous"),
    [
        ("VARS 1 LAW Bot OBS a:1 VALID? 1", True),
        (HEAD + "VALID? [!1] [!~1] 2", True),
        (HEAD + "VALID? 1 & ~1 -> 2", True),
        (HEAD + "TRUE? {} [!1] 2", True),
        (HEAD + "VALID? [!1] 1", False),
    ],
)
def test_a_verdict_that_rests_on_impossible_premises_says_so(source, vacuous):
    result = check(source).results[0]
    assert (result.value, result.vacuous, "vacuous" in str(result)) == (True, vacuous, vacuous)


def test_a_byte_order_mark_and_an_agent_who_observes_nothing_are_accepted():
    assert check("\ufeffVARS 1 LAW Top OBS a: b:1 VALID? ~ a knows whether 1").results[0].value


@pytest.mark.parametrize(
    ("source", "line", "column", "said"),
    [
        ("", 1, 1, "expected 'VARS'"),
        ("VARS 1,1 LAW Top OBS a:1", 1, 8, "listed twice"),
        ("VARS 1 LAW Top OBS a:1 a:1", 1, 24, "listed twice"),
        ("VARS 1 LAW K a 1 OBS a:1", 1, 14, "law cannot"),
        ("VARS 1 -- one\nLAW 1\nOBS a:1\nTRUE? {} 1", 4, 7, "keeps the law"),
        (HEAD + "\nVALID? 1 & 9", 2, 12, "listed under VARS"),
        (HEAD + "\nVALID? z knows that 1", 2, 8, "listed under OBS"),
        (HEAD + "\r\nVALID? a knows 1", 2, 10, "'knows that'"),
        (HEAD + "\nVALID? (1", 2, 10, "the end of the text"),
        (HEAD + "\nVALID? ²", 2, 8, "whole number"),
    ],
)
def test_errors_give_the_place_and_what_was_expected(source, line, column, said):
    with pytest.raises(FormulaError, match=said) as caught:
        check(source)
    assert (caught.value.line, caught.value.column) == (line, column)


@pytest.mark.parametrize(
    ("source", "limits", "said"),
    [
        (HEAD + " " * 2_000_000, Limits(), "characters"),
        (HEAD + "VALID? " + "(" * 100_000, Limits(), "nesting"),
        (HEAD + "VALID? " + "1 -> " * 5_000 + "1", Limits(), "nesting"),
        (f"VARS {numbers(3000)} LAW Top OBS a:1", Limits(), "variables"),
        (f"VARS {numbers(200)} LAW Top OBS a:1 WHERE? Top", Limits(), "states"),
        (explosive(30), Limits(nodes=50_000), "nodes"),
        (explosive(18), Limits(seconds=0.001), r"0\.001 s"),
    ],
    ids=["size", "brackets", "arrows", "variables", "states", "nodes", "time"],
)
def test_each_limit_is_a_clear_refusal_and_the_next_check_works(source, limits, said):
    with pytest.raises(LimitError, match=said):
        check(source, limits=limits)
    assert answer("VALID? a knows whether 1").value


def test_nesting_is_not_bound_by_the_stack():
    assert answer("VALID? " + "a knows that " * 1900 + "Top").value


@pytest.mark.parametrize("bad", [{"seconds": 0}, {"seconds": float("nan")}, {"nodes": 1.5}])
def test_a_senseless_limit_is_refused(bad):
    with pytest.raises(InputError, match="must be above 0"):
        Limits(**bad)


def test_threads_get_the_answers_that_one_thread_gets():
    chance = random.Random(2)
    problems = [worlds.random_problem(chance) for _ in range(300)]
    sources = [f"{head} WHERE? {worlds.text(formula)}" for head, _, formula in problems]
    sources += [explosive(pairs) for pairs in range(10, 16)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(check, sources)) == list(map(check, sources))


TOKENS = """1 2 9 a b K Kw ( ) [ ] < > { } ! ? , ~ & | -> iff AND Top Forall VALID? TRUE? WHERE?"""


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*TOKENS.split(), "knows whether", "comknow that"]), max_size=12))
def test_any_row_of_tokens_is_answered_or_refused_with_a_place(tokens):
    try:
        assert check(f"{HEAD}VALID? {' '.join(tokens)}").results
    except FormulaError as error:
        assert error.line == 1
