from math import comb

import pytest

from tomplugin.logic import (
    TOP,
    FormulaError,
    Structure,
    all_of,
    announce,
    any_of,
    at_least,
    atom,
    check,
    common_knowledge,
    distributed_knowledge,
    exactly,
    exists,
    for_all,
    knows,
    knows_whether,
)

CHILDREN = ["Ana", "Mary Ann", "Zoë"]
MUDDY = {child: atom(f"{child} is muddy") for child in CHILDREN}
YARD = Structure(
    [f"{child} is muddy" for child in CHILDREN],
    {child: [f"{other} is muddy" for other in CHILDREN if other != child] for child in CHILDREN},
)
RAIN, WIND = atom("rain"), atom("wind")


def test_three_muddy_children_know_after_two_rounds():
    nobody_knows = all_of(~knows_whether(child, MUDDY[child]) for child in CHILDREN)
    settled = common_knowledge(CHILDREN, all_of(MUDDY.values()))
    one_round = announce(any_of(MUDDY.values()), announce(nobody_knows, settled))
    two_rounds = announce(
        any_of(MUDDY.values()), announce(nobody_knows, announce(nobody_knows, settled))
    )
    assert YARD.valid(two_rounds).value is True
    assert len(YARD.valid(one_round).counterexample) >= 2


@pytest.mark.parametrize("count", range(-1, 7))
def test_counting(count):
    room = Structure(range(5), {})
    atoms = [atom(n) for n in range(5)]
    assert room.count(exactly(count, atoms)) == (comb(5, count) if count >= 0 else 0)
    assert room.count(at_least(count, atoms)) == sum(comb(5, n) for n in range(max(count, 0), 6))


@pytest.mark.parametrize(
    "formula",
    [
        knows("K", RAIN),
        ~knows_whether("nobody at all", RAIN) & (RAIN ^ WIND),
        distributed_knowledge(["K", "k!"], RAIN.iff(WIND), whether=True),
        announce(WIND, knows("K", WIND), to=["K"]).implies(for_all(["rain"], RAIN | WIND)),
        announce(RAIN, common_knowledge(["K", "k!"], exists("wind", RAIN & WIND)), whether=True),
    ],
)
def test_exported_text_means_the_same(formula):
    room = Structure(["rain", "wind"], {"K": ["rain"], "k!": ["wind"], "nobody at all": []})
    numbered = [[room.atoms.index(name) + 1 for name in state] for state in room.where(formula)]
    assert check(room.source(where=[formula])).results[0].value == numbered


def test_a_name_cannot_add_a_query_to_the_export():
    name = "x\nVALID? Bot"
    source = Structure([name], {name: [name]}).source(valid=[TOP])
    assert [result.value for result in check(source).results] == [True]


@pytest.mark.parametrize(
    ("attempt", "said"),
    [
        (lambda: YARD.valid(RAIN), "no atom 'rain'"),
        (lambda: YARD.valid(knows("Dev", TOP)), "no agent 'Dev'"),
        (lambda: YARD.valid("rain"), "Expected a formula"),
        (lambda: Structure(["rain", "rain"], {}), "twice"),
        (lambda: Structure(["rain"], {"a": []}, knows("a", RAIN)), "law cannot"),
        (lambda: Structure(["rain"], {}, RAIN).holds(TOP, []), "breaks the law"),
    ],
)
def test_mistakes_are_named(attempt, said):
    with pytest.raises(FormulaError, match=said):
        attempt()


def test_pythons_own_connectives_are_refused():
    with pytest.raises(TypeError, match="no truth value"):
        _ = RAIN and WIND
