import pytest
from support.models import FakeModel
from support.openai_server import RATE_LIMITED, OpenAIServer

from tomplugin.errors import ModelError
from tomplugin.logic import check, check_claim
from tomplugin.prompting import prompt

PUZZLE = ("Ana peeks at the $coin.", "Ana knows how it fell.")
GOOD = "VARS 1 LAW Top OBS ana:1 VALID? ana knows whether 1"


def test_the_example_in_the_prompt_is_valid():
    assert check(prompt("puzzle_symbolic").rpartition("Answer:")[2]).results[0].value is True


@pytest.mark.parametrize(
    "reply", [GOOD, f"Answer: {GOOD}", f"Here:\n```smcdel\n{GOOD}\n```\nDone."]
)
def test_the_formula_in_a_reply_is_checked(reply):
    model = FakeModel(reply)
    verdict = check_claim(*PUZZLE, model=model)
    assert (verdict.value, verdict.formula) == (True, GOOD)
    assert PUZZLE[0] in model.texts[0]


def test_the_checkers_error_is_fed_back():
    model = FakeModel(GOOD.replace("whether 1", "whether 7"), GOOD.replace("whether", "that"))
    assert check_claim(*PUZZLE, model=model).value is False
    assert "a variable listed under VARS, found '7'" in model.texts[1]


@pytest.mark.parametrize(
    "reply",
    ["TRUE", "", "VARS 1 LAW Top OBS a:1", GOOD + " VALID? 1", GOOD.replace("VALID", "WHERE")],
)
def test_repairs_are_bounded_and_end_in_dont_know(reply):
    model = FakeModel(reply)
    verdict = check_claim(*PUZZLE, model=model, repairs=2)
    assert (verdict.value, verdict.formula, len(model.prompts)) == (None, "", 3)


def test_a_model_that_gives_up_is_not_pressed():
    model = FakeModel("I don't know.")
    assert check_claim(*PUZZLE, model=model).value is None
    assert len(model.prompts) == 1


def test_a_named_model_is_called_and_its_failure_is_an_error(monkeypatch):
    with OpenAIServer(GOOD, RATE_LIMITED) as server:
        server.use(monkeypatch)
        assert check_claim(*PUZZLE, model="openai:mock").value is True
        with pytest.raises(ModelError, match="429"):
            check_claim(*PUZZLE, model=server.model())
