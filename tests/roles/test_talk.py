import pytest
from support.roles import TABLE, started

from tomplugin.roles import Claim


def heard(*claims, by="Ben"):
    return TABLE.infer(claims, player=by, role="villager")


def test_an_accusation_never_replaces_what_a_player_saw_on_her_card():
    tracker = started()
    tracker.say("Ana", "Cleo is a werewolf.", facts=[("Cleo", "role", "werewolf")])
    cleo = TABLE.posterior(tracker.view("Cleo"))
    assert cleo.chance("Cleo", "seer") == 1
    assert cleo.chance("Ana", "werewolf") > 0.5


@pytest.mark.parametrize("value", ["Werewolves", "a sneaky wolf", "evil", "not good"])
def test_a_role_is_recognised_as_it_was_typed(value):
    tracker = started()
    tracker.say("Eli", "...", facts=[("dev", "role", value)])
    assert TABLE.posterior(tracker.view("Ben")).chances("evil") == pytest.approx(
        heard(Claim("Eli", "Dev", "evil")).chances("evil")
    )


def test_a_seer_who_comes_out_is_found_by_the_wolves_and_knows_it():
    said = [Claim("Cleo", "Cleo", "seer"), Claim("Cleo", "Dev", "wolf")]
    assert TABLE.infer(said, player="Ana", role="wolf", seen="Dev").chance("Cleo", "seer") > 0.95
    assert TABLE.infer(said, player="Cleo", role="seer").of("wolf").chance("Cleo", "seer") > 0.8


def test_no_run_of_claims_proves_its_speaker_good():
    said = [("Ana", "seer"), ("Cleo", "evil"), ("Eli", "evil"), ("Dev", "good"), ("Ben", "good")]
    assert heard(*(Claim("Ana", *claim) for claim in said * 20)).chance("Ana", "evil") > 0.3


def test_saying_it_again_adds_nothing_and_a_change_of_mind_replaces_it():
    accusing, vouching = Claim("Ana", "Eli", "evil"), Claim("Ana", "Eli", "good")
    once = heard(accusing).chances("evil")
    assert once != pytest.approx(heard().chances("evil"))
    assert heard(*[accusing] * 30).chances("evil") == pytest.approx(once)
    assert heard(vouching, accusing).chances("evil") == pytest.approx(once)


@pytest.mark.parametrize(
    "claim",
    [Claim("Ana", "Ana", "good"), Claim("Ana", "Ana", "villager"), Claim("Ana", "Ana", "seer", 0)],
)
def test_what_anyone_would_say_or_nobody_said_counts_for_nothing(claim):
    assert heard(claim).chances("seer") == pytest.approx(heard().chances("seer"))


def test_saying_what_everyone_already_thinks_shows_less_knowledge():
    def seer(expected):
        said = [Claim("Cleo", "Dev", "evil", expected=expected)]
        return TABLE.infer(said, player="Ana", role="wolf", seen="Dev").chance("Cleo", "seer")

    assert seer(0.2) > seer(None) > seer(0.95)
