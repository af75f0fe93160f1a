"""Across threads on one tracker, what an agent is handed depends only on what it may be given."""

from datetime import datetime, timedelta
from random import Random

import pytest
from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver
from support.graphs import in_a_row
from support.models import FakeModel, calls_tool

from benchmarks.threads import InstantReader
from tomplugin import Tracker, gated, say
from tomplugin.agents import belief_tools, brief, current_turn, grant, join, prompt_for, retract
from tomplugin.agents import revoke as revoking
from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.lens import Lens

START = datetime(2027, 3, 1)
FOR_BEN = [{"to": "Aide"}, {"channel": "all"}]
SECRETS = {
    # Nothing that Aide perceives, and then also what it perceives and Ben does not.
    False: [{"channel": "ops"}, {"to": "Tom"}],
    True: [{"channel": "ops"}, {"to": "Tom"}, {"to": "Aide"}, {"channel": "leads"}],
}


class Workspace:
    """One history. `common` decides what both of a pair have, and `hidden` the rest."""

    def __init__(self, seed, side, shared):
        self.common, self.hidden = Random(seed), Random(f"{seed}/{side}")
        self.shared, self.given, self.sent, self.secrets, self.grants = shared, [], [], [], []
        self.tracker = Tracker(participants=["Ana", "Ben", "Tom", "Aide"], reader=InstantReader())
        self.tracker.join("all", "Ana", "Ben", "Aide")
        self.tracker.join("ops", "Ana", "Tom")
        self.tracker.join("leads", "Ana", "Tom", "Aide")
        agent = create_agent(FakeModel(self._reply), belief_tools())
        gate = gated(agent, "Aide", shared=shared, tracker=self.tracker, recall=self._recall)
        self.graph = in_a_row(gate).compile(InMemorySaver())

    def run(self):
        for step in range(6):
            for number in range(self.hidden.randint(0, 2)):
                self._hide(f"secret-{step}-{number}", step)
            self._share(f"m{step}", step)
        return self.given

    def _recall(self, turn, percepts):
        if "Ben" in turn.hearers:
            self.given.append(repr(percepts))
        return [*percepts[:-4:2], *percepts[-4:]]

    def _reply(self, prompt):
        turn = current_turn()
        if "Ben" in turn.hearers:
            shown = [(m.type, m.id, m.content) for m in prompt if m.id.startswith("tomplugin")]
            self.given.append(repr((shown, prompt[-1].content, turn.hearers, turn.view.people())))
        return "Noted." if prompt[-1].type == "tool" else calls_tool("my_beliefs")(prompt)

    def _words(self, random, step):
        value, time = str(random.randint(1, 99)), START + timedelta(step, random.randint(0, 9999))
        stated = {"facts": [Fact(random.choice(["door", "safe"]), "code", value)], "time": time}
        return f"The code is {value}.", stated

    def _send(self, thread, *messages):
        self.graph.invoke({"messages": list(messages)}, {"configurable": {"thread_id": thread}})

    def _hide(self, id, step):
        random, tracker = self.hidden, self.tracker
        text, stated = self._words(random, step)
        audience, kind = random.choice(SECRETS[self.shared]), random.randrange(7)
        if kind == 0 and self.secrets:
            tracker.edit(random.choice(self.secrets), text, facts=stated["facts"])
        elif kind == 1 and self.secrets:
            self._send("admin", retract(self.secrets.pop()))
        elif kind == 2 and self.secrets:
            self._send("admin", random.choice([grant, revoking])(self.secrets[-1], "Tom"))
        elif kind == 3:
            self._send("admin", brief("Aide" if self.shared else "Ana", text, readers=["Tom"]))
        elif kind == 4:
            self.secrets.append(tracker.say("Ana", text, id=id, **audience, **stated))
        else:
            self.secrets.append(id)
            self._send(random.choice("abc"), say("Ana", text, id=id, **audience, **stated))

    def _share(self, id, step):
        random, tracker = self.common, self.tracker
        text, stated = self._words(random, step)
        kind = random.randrange(6)
        if kind == 0 and self.sent:
            tracker.edit(random.choice(self.sent), text, facts=stated["facts"])
        elif kind == 1:
            self._send("docs", brief("Aide", text, readers=["Ana", "Ben"], id=f"doc{step}"))
            self.grants.append(f"doc{step}")
        elif kind == 2 and self.grants:
            self._send("docs", revoking(self.grants.pop(), "Ben"))
        elif kind == 3 and step == 3:
            self._send("docs", join("all", "Tom", history=True))
        # A reply to a hidden message must look like no reply at all.
        parent = random.choice([None, f"secret-{step}-0", *self.sent])
        stated |= random.choice(FOR_BEN)
        self._send(random.choice("abc"), say("Ben", text, id=id, reply_to=parent, **stated))
        self.sent.append(id)


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_histories_that_differ_only_in_hidden_events_give_the_same(seed, shared):
    first = Workspace(seed, 0, shared).run()
    assert first and first == Workspace(seed, 1, shared).run()


def test_the_comparison_notices_a_gate_that_leaks(monkeypatch):
    monkeypatch.setattr(Lens, "shown", lambda lens, event: event.audience)
    assert Workspace(0, 0, True).run() != Workspace(0, 1, True).run()


@pytest.mark.parametrize("seed", range(6, 10))
def test_a_warm_cache_gives_what_a_new_process_would(seed):
    workspace = Workspace(seed, 0, True)
    tracker = workspace.tracker

    def prompts(tracker):
        return [
            prompt_for([], "Aide", shared=True, to=to, tracker=tracker)
            for to in (["Ben"], ["Tom"], ["Ana", "Ben"])
        ]

    for step in range(8):
        for number in range(2):
            workspace._hide(f"secret-{step}-{number}", step)
            assert prompts(tracker) == prompts(tracker.copy())
        workspace._share(f"m{step}", step)
        assert prompts(tracker) == prompts(tracker.copy())
