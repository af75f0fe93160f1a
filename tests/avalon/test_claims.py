from itertools import permutations, product

import pytest
from support.avalon import EVERY_ROLE, FIVE, dealt, quest

from tomplugin.avalon import Game, Setup, check_remark


def verdicts(game, viewer, speaker, text, **options):
    return [claim.verdict for claim in check_remark(game.seat(viewer), speaker, text, **options)]


@pytest.mark.parametrize(
    ("viewer", "speaker", "text", "verdict"),
    [
        ("Ben", "Ana", "I know that Dev is evil.", "possible"),
        ("Ben", "Ana", "I know that Ben is evil.", "impossible"),
        ("Ana", "Ben", "I know that Dev is evil.", "impossible"),
        ("Ana", "Ben", "Dev is evil!", "certain"),
        ("Ana", "Ben", "Dev knows Eli is evil", "certain"),
        ("Ana", "Dev", "I’m Merlin.", "impossible"),
        ("Dev", "Ana", "I am Merlin", "possible"),
        ("Ben", "Ana", "I am Percival.", "impossible"),
        ("Ana", "Ben", "I don't know whether Cleo is evil.", "certain"),
        ("Ana", "Ben", "Dev doesn't know that Ana is Merlin.", "certain"),
        ("Ana", "Ben", "Dev knows that Eli knows that Dev is evil.", "certain"),
        ("Ana", "Ben", "Either Cleo or Dev is a spy.", "certain"),
        ("Ana", "Ben", "Cleo and Dev are both evil.", "impossible"),
        ("Ana", "Ben", "Neither Cleo nor I am evil.", "certain"),
        ("Ana", "Ben", "One of Cleo and Dev is evil.", "certain"),
        ("Ana", "Ben", "Cleo isn't good.", "impossible"),
        ("Ben", "Ana", "Cleo, Dev and Eli are evil.", "impossible"),
    ],
)
def test_a_claim_is_judged_from_the_viewers_seat(viewer, speaker, text, verdict):
    assert verdicts(dealt(), viewer, speaker, text) == [verdict]


@pytest.mark.parametrize(
    "text", ["Is Dev evil?", "Dev is evil?", "I think Dev is evil.", "If Dev is evil, we lose.", ""]
)
def test_a_question_or_a_guess_is_no_claim(text):
    assert verdicts(dealt(), "Ana", "Ben", text) == []


def test_a_fail_lets_a_servant_know():
    game = dealt()
    quest(game, ["Ben", "Dev"], failing=["Dev"])
    assert verdicts(game, "Ana", "Ben", "Well. I know that Dev is evil.") == ["certain"]
    assert verdicts(game, "Ana", "Ben", "I know that Dev is evil.", public=True) == ["possible"]
    assert verdicts(game, "Cleo", "Ben", "Dev and I are good.", public=True) == ["impossible"]


def test_the_checker_agrees_with_listing_the_deals():
    game = dealt("merlin percival servant morgana mordred")
    quest(game, ["Cleo", "Eli"], failing=["Eli"])
    deals = [d for d in set(permutations(game.setup.roles)) if d[2].evil or d[4].evil]

    def alike(at, deal):
        def night(roles):
            return roles[at], [role in roles[at].sees for role in roles]

        return [other for other in deals if night(other) == night(deal)]

    for viewer in range(3):
        for speaker, about in permutations(range(5), 2):
            truths = {
                all(other[about].evil for other in alike(speaker, deal))
                for deal in alike(viewer, tuple(game.roles.values()))
            }
            expected = (
                "possible" if len(truths) == 2 else "certain" if True in truths else "impossible"
            )
            claim = f"I know that {FIVE[about]} is evil."
            assert verdicts(game, FIVE[viewer], FIVE[speaker], claim) == [expected]


def test_ten_players_with_names_that_start_alike():
    game = Game(Setup.of(10, EVERY_ROLE), [f"P{number}" for number in range(1, 11)])
    side = "evil" if game.roles["P10"].evil else "good"
    assert (
        verdicts(game, "P10", "P1", f"P10 is {side}. P10 knows P10 is {side}.") == ["certain"] * 2
    )


@pytest.mark.parametrize(
    "roles", ["merlin servant servant minion assassin", "merlin percival servant morgana mordred"]
)
def test_the_tracker_holds_what_the_checker_calls_certain(roles):
    game = dealt(roles)
    quest(game, ["Cleo", "Eli"], failing=["Eli"])
    for viewer, knower, about in product(FIVE, repeat=3):
        claim = f"{knower} knows that {about} is evil."
        held = game.tracker.view(viewer, knower).get(about, "alignment") == "evil"
        assert held == (verdicts(game, viewer, viewer, claim) == ["certain"]), (viewer, claim)


def test_merlin_knows_that_the_evil_know_each_other():
    tracker = dealt().tracker
    assert tracker.ask("Does Ana think that Eli knows that Dev is evil?").text == "yes"
    assert tracker.ask("Does Eli think that Ana knows that Dev is evil?").text != "yes"
