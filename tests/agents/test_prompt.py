"""The order of a prompt, the choice of its notes, and summaries of it."""

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import SummarizationMiddleware
from langchain_core.messages import HumanMessage
from langgraph.checkpoint.memory import InMemorySaver
from support.graphs import PEOPLE, SECRET, Chat, whisper
from support.models import FakeModel

from benchmarks.prompt_cache import shares
from tomplugin.agents import BeliefMiddleware, gated, leave, prompt_for, retract, say
from tomplugin.beliefs.facts import Fact


def told(subject, value):
    return say("Ana", f"The {subject} is {value}.", facts=[Fact(subject, "value", value)])


def notes(messages, participants=PEOPLE, **options):
    given = prompt_for(messages, "Cleo", participants=participants, **options)
    return next(message.text for message in given if message.text.startswith("[notes]"))


def test_most_of_a_prompt_opens_the_next():
    assert shares("", "Noted.", shared=True)[-1] >= 0.85


def test_a_cache_breakpoint_is_kept_and_the_notes_come_after_it():
    block = {"type": "text", "text": "A long brief.", "cache_control": {"type": "ephemeral"}}
    given = prompt_for([say("Ben", "Hi."), say("Ana", [block])], "Cleo", participants=PEOPLE)
    assert given[-2].content == [block | {"text": "Ana: A long brief."}]
    assert given[-1].text.startswith("[notes]")


def test_the_notes_hold_what_is_asked_about_and_what_is_disputed_however_old():
    old = [told("budget", "50"), told("venue", "Oslo"), leave("Ben"), told("venue", "Rome")]
    since = [told(f"ticket {number}", "open") for number in range(60)]
    text = notes([*old, *since, say("Ana", "What were the budgets again?")])
    assert "read automatically; the transcript wins" in text
    assert text.splitlines()[-1] == '- "budget", "value": "50".'
    assert '"Rome". Believed to be "Oslo" by Ben.' in text
    assert "ticket" not in text
    latest = notes([*since[:30], say("Ben", "Well?")])
    assert "ticket 29" in latest and "ticket 13" not in latest


def test_the_notes_cover_everyone_in_a_large_group():
    crowd = [*PEOPLE, *(f"Guest{number}" for number in range(40)), "Zoe"]
    moved = [told("venue", "Oslo"), leave("Zoe"), told("venue", "Rome")]
    assert notes(moved, crowd).endswith('"Rome". Believed to be "Oslo" by Zoe.')
    text = notes([whisper(to="Cleo")], crowd)
    assert text.endswith("Shared by Ana. Not known to everyone else.")


def test_the_beliefs_can_be_left_out():
    messages, model = [told("venue", "Oslo"), say("Ben", "Hi.")], FakeModel()
    Chat(gated(model, "Cleo", beliefs=False)).send(*messages)
    middleware = BeliefMiddleware("Cleo", beliefs=False, participants=PEOPLE)
    create_agent(model, middleware=[middleware]).invoke({"messages": messages})
    expected = "[notes] Reply as Cleo. It will be heard by: Ana, Ben."
    assert [prompt[-2].text for prompt in model.prompts] == [expected] * 2
    assert notes(messages, beliefs=False) == expected


def summarising(trigger, keep, **options):
    model, summariser = FakeModel(), FakeModel(lambda seen: f"So far: {seen[-1].text[-900:]}")
    limits = {"trigger": ("messages", trigger), "keep": ("messages", keep)}
    middleware = [SummarizationMiddleware(summariser, **limits)]
    return create_agent(model, middleware=middleware, **options), model, summariser


@pytest.mark.parametrize(("trigger", "keep"), [(10, 4), (3, 1)])
def test_an_agent_keeps_its_identity_and_summarises_as_often_as_ungated(trigger, keep):
    ungated, _, expected = summarising(trigger, keep, checkpointer=InMemorySaver())
    agent, model, summariser = summarising(trigger, keep)
    chat = Chat(gated(agent.with_config(tags=["wrapped"]), "Cleo", shared=True))
    chat.send(say("Ben", "Hello.", to=["Ana", "Cleo"]))
    ungated.invoke({"messages": [HumanMessage("Hello.")]}, chat.config)
    for turn in range(11):
        chat.send(say(PEOPLE[turn % 2], f"Point {turn}."))
        ungated.invoke({"messages": [HumanMessage(f"Point {turn}.")]}, chat.config)
    assert len(summariser.prompts) == len(expected.prompts) > 1
    assert all("You are Cleo." in text and "heard by: Ana, Ben." in text for text in model.texts)
    assert "So far" in model.texts[-1] and len(model.prompts[-1]) <= trigger + 2


async def test_a_summary_outlives_neither_a_retraction_nor_its_audience():
    agent, model, _ = summarising(4, 1)
    chat = Chat(gated(agent, "Cleo", shared=True))
    for message in (whisper("Cleo", id="code"), *(say("Ana", "Well?", to="Cleo") for _ in "ab")):
        await chat.asend(message)
    assert "So far" in model.prompts[-1][1].text and SECRET in model.prompts[-1][1].text
    await chat.asend(say("Ben", "Any news?"))
    assert SECRET not in model.texts[-1]
    await chat.asend(retract("code"), say("Ana", "And now?", to="Cleo"))
    assert SECRET not in model.texts[-1]
