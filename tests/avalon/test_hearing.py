import pytest
from support.avalon import FIVE, dealt, propose

from tomplugin.avalon import BeliefBot, Role, Setup, infer
from tomplugin.avalon.players.talk import lines
from tomplugin.roles import Table


def after(**said):
    """A game in which a team was proposed, and these players spoke."""
    game = dealt(talk=True)
    propose(game, ["Ben", "Cleo"])
    while game.phase == "talk":
        game.play(game.waiting[0], said.get(game.waiting[0]))
    return game


@pytest.mark.parametrize(
    "words",
    [
        "I am Merlin. Dev and Eli are evil.",
        "ok fine, merlin here. dev and eli are the spies",
        "My card says Merlin, and the traitors are Eli and Dev.",
    ],
)
def test_a_merlin_who_confesses_is_found_and_expects_to_be(words):
    game = after(Ana=words)
    assert BeliefBot().assassinate(game.seat("Eli")) == "Ana"
    assert game.seat("Eli").beliefs.holder(Role.MERLIN)["Ana"] > 0.8
    assert game.seat("Ana").beliefs.of("assassin").holder(Role.MERLIN)["Ana"] > 0.8
    assert game.seat("Ben").beliefs.evil["Dev"] > after().seat("Ben").beliefs.evil["Dev"]


def test_a_false_merlin_shows_himself_to_those_whom_he_accuses():
    game = after(Dev="I am Merlin. Ana and Ben are evil.")
    assert game.seat("Ben").beliefs.evil["Dev"] > 0.7
    assert game.seat("Ben").role is Role.SERVANT
    assert game.seat("Cleo").beliefs.evil["Ben"] < 0.7


def test_a_spectator_weighs_the_talk_too():
    game = after(Ana="Dev is evil.")
    heard = infer(game.record, remarks=game.remarks)
    assert heard.by_set != pytest.approx(infer(game.record).by_set)
    assert heard.by_set.sum() == pytest.approx(1)


def test_an_accused_bot_usually_answers():
    replies = {line.format(name="Ana") for kind in ("defend", "retort") for line in lines()[kind]}
    said = []
    for seed in range(10):
        game = dealt(talk=True, seed=seed)
        propose(game)
        while game.phase == "talk":
            game.play(game.waiting[0], "Ben is evil." if game.waiting[0] == "Ana" else None)
        said.append(BeliefBot().talk(game.seat("Ben")))
    assert len(replies.intersection(said)) >= 2


def test_each_line_is_heard_as_it_is_meant():
    meant = dict.fromkeys(["retort", "know", "blame", "suspect", "hunch"], "evil") | {
        "vouch": "good"
    }
    table = Table(Setup.of(5).deck, FIVE)
    for kind, wordings in lines().items():
        for line in wordings:
            claims = table.claims(FIVE[0], line.format(name="Dev", quest=2))
            about = [claim.what for claim in claims if claim.subject == "Dev"]
            if kind == "object":  # To call a claim false may fairly be heard as an accusation.
                assert about in ([], [table.deck.named("evil")]), line
            else:
                assert about == ([table.deck.named(meant[kind])] if kind in meant else []), line
