from itertools import permutations

import pytest
from support.roles import DECK, PLAYERS, ROLES, TABLE, started

from tomplugin import TomError
from tomplugin.roles import Among, Behaviour, ContradictionError, Deck, Table, Vote, holds

DEALS = [dict(zip(PLAYERS, deal, strict=True)) for deal in set(permutations(ROLES.values()))]


def hand(deal, name):
    return deal[name], [other for other in deal if deal[other] in DECK.sees[deal[name]]]


def listed_chance(deal, chain, weight, player, role):
    """The nested chance by its definition: an average over the deals that each cannot rule out."""
    if not chain:
        return deal[player] == role
    who = chain[0] if chain[0] in deal else next(n for n in deal if deal[n] == chain[0])
    alike = [other for other in DEALS if hand(other, who) == hand(deal, who) and weight(other)]
    inner = (weight(one) * listed_chance(one, chain[1:], weight, player, role) for one in alike)
    return sum(inner) / sum(map(weight, alike))


@pytest.mark.parametrize(
    "chain", [["Ben"], ["Ana"], ["Ben", "Ana"], ["Ana", "seer"], ["Ben", "Eli", "Cleo"]]
)
def test_a_posterior_equals_a_plain_sum_over_deals(chain):
    tracker = started()
    tracker.record([TABLE.show("Ana or Ben is evil.", Among(["Ana", "Ben"], "evil"))])
    shy = Behaviour(lambda deals: 0.2 + 0.5 * deals.holds("Eli", "seer"))

    def weight(deal):
        return ("werewolf" in (deal["Ana"], deal["Ben"])) * (0.2 + 0.5 * (deal["Eli"] == "seer"))

    found = TABLE.posterior(tracker.view(chain[0]), [shy]).of(*chain[1:])
    for role in ("werewolf", "seer"):
        expected = {name: listed_chance(ROLES, chain, weight, name, role) for name in PLAYERS}
        assert found.chances(role) == pytest.approx(expected)


def test_private_evidence_moves_its_holder_alone_and_does_not_nest():
    tracker = started()
    before = TABLE.posterior(tracker.view("Ben")).weights
    tracker.record([TABLE.show("Dev is evil.", holds("Dev", "evil"), to="Cleo")])
    assert TABLE.posterior(tracker.view("Cleo")).chance("Dev", "wolf") == 1
    assert (TABLE.posterior(tracker.view("Ben")).weights == before).all()
    assert TABLE.posterior(tracker.view("Cleo", "Ben")).chance("Dev", "wolf") < 0.7


def test_a_view_and_plain_evidence_agree():
    tracker, evidence = started(), [Vote("Ben", "Eli"), Among(["Cleo", "Eli"], "wolf", at_most=0)]
    tracker.record([TABLE.show("So it went.", *evidence)])
    direct = TABLE.infer(evidence, player="ana", role="wolf", seen="Dev")
    assert TABLE.posterior(tracker.view("Ana")).chances("seer") == pytest.approx(
        direct.chances("seer")
    )


def test_a_vote_suggests_that_two_are_not_allies():
    assert TABLE.infer([holds("Ana", "wolf"), Vote("Ana", "Ben")]).chance("Ben", "wolf") < 0.15


def test_names_with_commas_and_quotes_survive_the_log():
    names = ['Al, "the Fox"', "Al", "Bo, Jr", "Cy", "Di"]
    table = Table(DECK, names)
    tracker = started(table, dict(zip(names, ROLES.values(), strict=True)))
    tracker.record([table.show("Both.", Among([names[0], "Cy"], ["wolf", "seer"], 2))])
    assert table.posterior(tracker.view("Al")).chance(names[0], "villager") == 0


def test_the_likeliest_deal_and_a_shuffle_use_the_whole_deck():
    assert TABLE.infer([holds(name, role) for name, role in ROLES.items()]).likeliest == ROLES
    assert sorted(TABLE.shuffle(1).values()) == sorted(ROLES.values())
    assert TABLE.shuffle(1) == TABLE.shuffle(1) != TABLE.shuffle(2)


def test_evidence_that_no_deal_fits_is_refused():
    with pytest.raises(ContradictionError):
        TABLE.infer([holds("Ana", "seer"), holds("Ben", "seer")])


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Deck({"wolf": 1, "sheep": 2}, evil="wolff"), "Did you mean 'wolf'"),
        (lambda: Deck({"wolf": 1, "good": 2}, evil="wolf"), "name of its own"),
        (lambda: Deck({"wolf": -1, "sheep": 5}, evil="wolf"), "whole number"),
        (lambda: Deck(list("bcdefghijklm"), evil="b"), "ways to deal"),
        (lambda: Table(DECK, PLAYERS[:3]), "5 cards for 3"),
        (lambda: Table(DECK, ["Ana", "ana", "B", "C", "D"]), "same name"),
        (lambda: TABLE.deal(ROLES | {"Ben": "seer"}), "not those of the deck"),
        (lambda: TABLE.show("", holds("Zed", "seer")), "Unknown player"),
        (lambda: TABLE.infer(player="Ana"), "both"),
        (lambda: TABLE.infer([Behaviour(lambda deals: [0.5])]), "one chance for each"),
        (lambda: Among(["Ana"], "evil", 2), "No count"),
    ],
)
def test_bad_input_gets_a_clear_error(attempt, message):
    with pytest.raises(TomError, match=message):
        attempt()


@pytest.mark.parametrize(
    ("words", "chance"),
    [
        ("Your check shows that Dev is evil.", 1),
        ("You investigate Dev: he is a werewolf.", 1),
        ("Dev is not a werewolf.", 0),
        ("Ana says that Dev is evil.", 0.5),
        ("Dev is probably a werewolf.", 0.5),
        ("Dev is sus.", 0.5),
    ],
)
def test_a_briefing_is_hard_evidence_only_where_it_is_plain(words, chance):
    tracker = started()
    tracker.brief("Ben", words)
    assert TABLE.posterior(tracker.view("Ben")).chance("Dev", "evil") == pytest.approx(chance)


def test_denying_a_good_role_does_not_clear_a_player():
    roles = {"Ana": "liberal", "Ben": "liberal", "Cleo": "fascist"}
    table = Table(Deck(roles.values(), evil="fascist"), list(roles))
    tracker = started(table, roles)
    tracker.brief("Ana", "Cleo is not a liberal.")
    assert table.posterior(tracker.view("Ana")).chance("Cleo", "evil") >= 0.5


@pytest.mark.parametrize(
    "call",
    [
        lambda: TABLE.infer(holds("Dev", "evil")),
        lambda: TABLE.infer([TABLE.claims("Ana", "Dev is evil.")]),
        lambda: TABLE.infer(player="Ben", role="villager", private=["Dev is evil."]),
        lambda: TABLE.posterior(started()),
        lambda: TABLE.deduce(started()),
    ],
)
def test_what_is_not_evidence_or_a_view_is_refused(call):
    with pytest.raises(TomError):
        call()
