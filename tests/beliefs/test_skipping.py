from random import Random

import pytest

from tomplugin import Tracker
from tomplugin.beliefs import lens as lenses

PEOPLE = ["Ana", "Ben", "Cleo", "Dan"]


@pytest.mark.parametrize("seed", range(5))
def test_going_back_past_long_hidden_runs_misses_nothing_in_view(seed, monkeypatch):
    monkeypatch.setattr(lenses, "_STRETCH", 1)
    random, tracker, ids = Random(seed), Tracker(participants=PEOPLE), []
    for _ in range(8):
        speaker, hearer, third = random.sample(PEOPLE, 3)
        bcc = [third] * random.randrange(2)
        for number in range(random.choice([1, 90])):
            facts = [("code", "value", str(number))] * random.randrange(2)
            ids.append(tracker.say(speaker, "Hm.", to=hearer, bcc=bcc, facts=facts))
        tracker.edit(random.choice(ids), "Well.", facts=[])
        tracker.grant(random.choice(ids), random.choice(PEOPLE))
    for viewer in PEOPLE:
        view = tracker.view(viewer)
        for lens in (view.lens, view.shared_with(["Dan"]).lens, view.common_to(["Ana"]).lens):
            for timeline in (lens.log.story, lens.log.told["code", "value"]):
                assert list(lens.backward(timeline))[::-1] == lens.forward(timeline)
