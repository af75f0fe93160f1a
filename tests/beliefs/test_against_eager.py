import random
from itertools import permutations

import pytest
from hypothesis import given, settings
from support.eager import Eager
from support.histories import PEOPLE, TOPICS, histories, histories_with_trust

from tomplugin import Tracker
from tomplugin.beliefs.actions import Change, Enter, Grant, Leave
from tomplugin.beliefs.rules import PRESETS
from tomplugin.beliefs.world import World


@pytest.mark.parametrize("rules", PRESETS)
@settings(max_examples=80)
@given(history=histories | histories_with_trust)
def test_every_chain_to_depth_four_agrees_with_the_eager_graphs(rules, history):
    world, eager = World(rules), Eager(PEOPLE, 4, rules)
    world.record(history)
    eager.record(history)
    for chain in eager.minds:
        view = world.view(*chain)
        for topic in TOPICS:
            assert view.get(*topic) == eager.get(chain, *topic), (chain, topic)


@settings(max_examples=20)
@given(history=histories)
def test_granting_everything_to_everyone_changes_no_belief(history):
    world, eager = World(), Eager(PEOPLE, 2)
    for action in history:
        events = world.record([action])
        grants = [Grant(id=event.source, people=tuple(PEOPLE)) for event in events[:1]]
        world.record(grants)
        eager.record([action, *grants])
    for chain in eager.minds:
        for topic in TOPICS:
            assert world.view(*chain).get(*topic) == eager.get(chain, *topic), (chain, topic)


@settings(max_examples=30)
@given(history=histories)
def test_a_past_moment_gives_what_was_believed_then(history):
    world, then = World(), []
    for action in history:
        world.record([action])
        then.append((len(world.log), world.copy()))
    for moment, copy in then:
        for chain in [(), ("Ana",), ("Ben", "Cleo")]:
            assert world.view(*chain, at=moment).beliefs() == copy.view(*chain).beliefs()


def relay_story(rng):
    """People gather, and one by one each moves an object on and leaves."""
    people = rng.sample(["Ana", "Ben", "Cleo", "Dev", "Esme", "Finn"], 4)
    boxes = rng.sample(["crate", "basket", "drawer", "bucket", "suitcase", "envelope"], 5)
    room, thing = rng.choice(["cellar", "porch", "attic"]), rng.choice(["plum", "glove", "lemon"])
    steps = [(f"{one} entered the {room}.", Enter(people=(one,), place=room)) for one in people]
    put = Change(subject=thing, attribute="location", value=boxes[0], by=people[0])
    steps.append((f"The {thing} is in the {boxes[0]}. The {boxes[0]} is in the {room}.", put))
    for mover, box in zip(rng.sample(people, 4), boxes[1:], strict=True):
        if rng.random() < 0.8:
            move = Change(subject=thing, attribute="location", value=box, by=mover)
            steps.append(
                (f"{mover} moved the {thing} to the {box}. The {box} is in the {room}.", move)
            )
        steps.append((f"{mover} exited the {room}.", Leave(people=(mover,))))
    return people, thing, steps


@pytest.mark.parametrize("seed", range(25))
def test_third_order_questions_on_stories_agree_with_the_eager_graphs(seed):
    people, thing, steps = relay_story(random.Random(seed))
    tracker, eager = Tracker("tomi"), Eager(people, 3, "tomi")
    tracker.read("\n".join(text for text, _ in steps))
    eager.record(action for _, action in steps)
    for chain in permutations(people, 3):
        question = "Where does {} think that {} thinks that {} searches for the {}?"
        answer = tracker.ask(question.format(*chain, thing))
        assert answer.text == eager.get(chain, thing, "location")
