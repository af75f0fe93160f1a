from itertools import permutations
from math import exp

import numpy as np
import pytest
from support.avalon import EVERY_ROLE, FIVE, dealt, quest, record_of

from tomplugin.avalon import Game, NaiveBot, Record, Role, Round, RuleError, Setup, infer, play
from tomplugin.avalon.inference.deals import KIND, deals, outlooks, position
from tomplugin.avalon.inference.distribution import Secrets, distribution
from tomplugin.avalon.inference.evidence import approval_chances, evidence, scene
from tomplugin.avalon.inference.exposure import exposure
from tomplugin.avalon.inference.parameters import fitted


def test_ten_players_with_every_role_have_every_deal():
    assert deals(Setup.of(10, EVERY_ROLE).roles).roles.shape == (10, 151_200)


@pytest.mark.parametrize("viewer", FIVE)
def test_the_distribution_equals_a_plain_sum_over_deals(viewer):
    game = play(Game(Setup.of(5, ["merlin", "percival", "morgana"]), seed=2, talk=False))
    record, secrets = game.record.through(2), game.seat(viewer).secrets._replace(failed=None)
    conduct, cards = evidence(record)
    temper = float(fitted().temper)
    merlin = dict.fromkeys(FIVE, 0.0)
    for roles in set(permutations(game.setup.roles)):
        seen = [[b for b in range(5) if b != a and roles[b] in roles[a].sees] for a in range(5)]
        at = FIVE.index(viewer)
        if roles[at] == secrets.role and tuple(FIVE[b] for b in seen[at]) == secrets.seen:
            total = float(cards[position(np.array([role.evil for role in roles]))])
            for a, role in enumerate(roles):
                outlook = outlooks(5).numbers[a, KIND[role], sum(1 << b for b in seen[a])]
                total += temper * conduct[a, outlook]
            merlin[FIVE[roles.index(Role.MERLIN)]] += exp(total)
    expected = {name: weight / sum(merlin.values()) for name, weight in merlin.items()}
    found = distribution(record, game.setup, secrets).holder(Role.MERLIN)
    assert found == pytest.approx(expected, abs=1e-4)


def test_logic_settles_what_it_can():
    beliefs = distribution(record_of(("Ana Ben", 1)), Setup.of(5), Secrets("Ana", Role.SERVANT))
    assert (beliefs.evil["Ana"], beliefs.evil["Ben"]) == (0, pytest.approx(1))
    assert beliefs.safety(["Ana", "Ben"]) == 0


def test_a_success_clears_nobody_for_certain():
    assert 0 < infer(record_of(("Ana Ben", 0))).evil["Ana"] < 0.5


def test_an_evil_player_learns_of_oberon_from_a_fail_that_was_not_theirs():
    game = dealt("assassin oberon merlin servant servant")
    quest(game, ["Ana", "Ben"], failing=["Ben"])
    assert game.seat("Ana").beliefs.holder(Role.OBERON)["Ben"] == pytest.approx(1)


def test_backing_a_failed_team_from_outside_is_suspicious():
    record = record_of(("Ana Ben", 0)).propose("Ben", ["Ana", "Ben", "Cleo"])
    evil = infer(record.vote(["Ben", "Cleo", "Dev"]).finish(1)).evil
    assert evil["Dev"] > evil["Eli"]


@pytest.mark.parametrize("players", [5, 8])
def test_names_and_the_first_seat_do_not_matter(players):
    game = Game(Setup.of(players), seed=1, talk=False)
    record = play(game, dict.fromkeys(game.roles, NaiveBot())).record
    turned = Record(record.players[2:] + record.players[:2], record.rounds)
    assert infer(turned).evil == pytest.approx(infer(record).evil, abs=1e-3)
    assert sum(infer(record).evil.values()) == pytest.approx(len(infer(record).likeliest))


def test_before_any_move_everyone_is_alike():
    assert infer(Record(FIVE)).evil == pytest.approx(dict.fromkeys(FIVE, 0.4))


def test_a_record_that_no_deal_fits_is_refused():
    with pytest.raises(RuleError, match="No choice"):
        infer(record_of(("Ana Ben", 2), ("Cleo Dev Eli", 1)))
    with pytest.raises(RuleError, match="No deal"):
        distribution(record_of(("Ana Ben", 2)), Setup.of(5), Secrets("Ana", Role.SERVANT))


def test_merlin_is_more_exposed_by_a_vote_that_only_knowledge_explains():
    before = record_of(("Ana Dev", 0))
    pending = Round("Ben", ("Ana", "Ben", "Dev"))
    yes = approval_chances(scene(before, "Ben"), pending.team)[0]
    secrets = Secrets("Ana", Role.MERLIN, ("Dev", "Eli"))
    approving, rejecting = exposure(
        before.propose("Ben", pending.team), Setup.of(5), secrets, np.stack([yes, 1 - yes], -1)
    )
    assert rejecting > approving
