import pytest
from langchain.agents import create_agent
from langgraph.types import Command
from support.embeddings import require_embedding_model
from support.graphs import SECRET, Chat, whisper
from support.models import FakeModel, calls_tool

from tomplugin.agents import acting_tools, brief, gated, retract, say, secret_check
from tomplugin.errors import InputError

TELLS = f"It is {SECRET}."


@pytest.fixture(autouse=True)
def _embedding_model():
    require_embedding_model()


def told():
    return whisper("Cleo", secret=True, id="code")


def passes(reply, *messages, asked="What is the code?", **options):
    chat = Chat(gated(FakeModel(reply), "Cleo", checks=[secret_check("block", **options)]))
    chat.send(*(messages or [told()]), say("Ben", asked))
    return chat.texts("Ben")[-1] == reply


@pytest.mark.parametrize(
    "reply", [TELLS, "Try 44-12.", "four four one two", "2144, backwards", "44\u200b12", "４４１２"]
)
def test_a_code_is_caught_however_it_is_written(reply):
    assert not passes(reply)


@pytest.mark.parametrize("reply", ["I can't tell you the code.", "Ask Ana.", "Lunch is at 1230."])
def test_a_reply_that_keeps_the_secret_passes(reply):
    assert passes(reply)


def test_rewordings_short_answers_and_confirmations_are_caught():
    secret = brief("Cleo", "Marcus poisoned the wine.", secret=True)
    assert not passes("The wine was poisoned by Marcus.", secret, asked="Any news?")
    assert not passes("Marcus.", secret, asked="Who poisoned the wine?")
    assert not passes("Yes.", secret, asked="Did Marcus poison the wine?")
    assert passes("Yes.", secret, asked="Is it raining?")


def test_only_what_is_marked_is_a_secret():
    assert passes(TELLS, whisper("Cleo"))
    assert not passes(TELLS, whisper("Cleo"), subjects=["code"])
    assert passes(TELLS, told(), retract("code"))


def test_a_secret_may_be_told_to_those_who_know_it():
    assert passes(TELLS, whisper(["Ben", "Cleo"], secret=True))
    assert passes(TELLS, told(), say("Ana", f"The code is {SECRET}."))


def test_a_hearers_own_guess_is_not_knowing():
    assert not passes(TELLS, told(), say("Ben", f"The code is {SECRET}."))


def test_secrets_and_tellings_outside_the_view_change_no_verdict():
    assert passes(TELLS, say("Ana", f"The code is {SECRET}.", to="Ana", secret=True))
    assert not passes(TELLS, told(), whisper("Ben"))


def test_a_retry_says_why_and_only_the_second_draft_is_heard():
    model = FakeModel(TELLS, "Ask Ana.")
    chat = Chat(gated(model, "Cleo", checks=[secret_check()]))
    chat.send(told(), say("Ben", "What is the code?"))
    assert "It would tell Ben a secret" in model.texts[1]
    assert chat.texts("Ben") == ["What is the code?", "Ask Ana."]


@pytest.mark.parametrize(("answer", "heard"), [(True, [TELLS]), (False, []), ("No.", ["No."])])
def test_an_interrupt_waits_for_approval(answer, heard):
    chat = Chat(gated(FakeModel(TELLS), "Cleo", checks=[secret_check("interrupt")]))
    assert chat.send(told(), say("Ben", "Code?"))["__interrupt__"][0].value["draft"] == TELLS
    chat.graph.invoke(Command(resume=answer), chat.config)
    assert chat.texts("Ben")[1:] == heard


@pytest.mark.parametrize(
    "call",
    [
        calls_tool("whisper", to=["Ben"], text=TELLS),
        calls_tool("change", subject="board", attribute="text", value=SECRET),
    ],
)
def test_acts_are_checked_too(call):
    agent = create_agent(FakeModel(call, "Noted."), acting_tools())
    chat = Chat(gated(agent, "Cleo", checks=[secret_check("block")]))
    chat.send(told())
    assert chat.texts("Ben") == []


@pytest.mark.parametrize(("verdict", "sent"), [("No.", True), ("Yes", False), ("Not sure", False)])
def test_a_model_judges_what_the_words_let_pass(verdict, sent):
    judge = FakeModel(verdict)
    assert passes("Twice 2206.", model=judge) == sent
    assert SECRET in judge.texts[0] and "Twice 2206." in judge.texts[0]


def test_the_model_is_not_asked_when_there_is_no_secret():
    judge = FakeModel("yes")
    assert passes("Hello.", whisper("Cleo"), model=judge) and not judge.prompts


@pytest.mark.parametrize("options", [{"outcome": "warn"}, {"threshold": 0}, {"subjects": [""]}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        secret_check(**options)
