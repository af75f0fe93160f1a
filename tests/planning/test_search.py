"""The planner against implementations that share nothing with it."""

from collections import Counter
from random import Random

import pytest
from support.eager import Eager
from support.stage import READINGS, Stage, fewest_steps, succeeds

from tomplugin.beliefs.actions import Change, Enter, Leave
from tomplugin.evaluation.planning.suite import layered_task, suite
from tomplugin.planning import Goal, IllegalStepError, ImpossibleError, Scene, Task, plan
from tomplugin.planning.space import Space

SUITE = suite()


def actions_of(step, room):
    if step.action == "leave_room":
        return [Leave(people=(step.person,))]
    if step.action in ("enter_room", "move_object_room"):
        load = (step.object,) if step.action == "move_object_room" else ()
        people = (step.person,)
        return [Enter(people=people, place=step.room, carrying=load, destination_seen=True)]
    if step.action == "update_object_state":
        return [Change(subject=step.object, attribute="state", value=step.state, by=step.person)]
    place = step.container if step.action == "move_object_container" else room
    return [Change(subject=step.object, attribute="location", value=place, by=step.person)]


def confirmed(task, steps):
    eager = Eager(task.people, depth=max(len(goal.chain) for goal in task.goals))
    for step in steps:
        eager.record(actions_of(step, eager.place((), step.person)))
    return all(
        goal.value
        == (
            eager.place(goal.chain, goal.subject)
            if goal.attribute == "room"
            else eager.get(
                goal.chain, goal.subject, goal.attribute.replace("container", "location")
            )
        )
        for goal in task.goals
    )


def test_the_suite_has_the_papers_shape_and_follows_its_seed():
    assert Counter(item.groups["goal size"] for item in SUITE) == {"1": 120, "2": 320, "3": 160}
    assert set(Counter(item.setting for item in SUITE).values()) == {120}
    assert len({item.id for item in SUITE}) == 600
    assert all(len({g.subject for g in i.task.goals}) == len(i.bases) for i in SUITE)
    assert suite() == SUITE != suite(seed=1)


def test_every_task_of_the_suite_is_solved_and_confirmed_by_the_slow_engine():
    for number, item in enumerate(SUITE):
        misleads = item.groups["truth value"] == "false"
        found = plan(item.task, allow_false_beliefs=misleads)
        assert confirmed(item.task, found.steps), item.id
        assert succeeds(item.task, found.steps), item.id
        assert bool(found.misled) == misleads, item.id
        assert found.shortest or len(item.bases) > 1, item.id
        if found.robust and number % 23 == 0:
            assert all(succeeds(item.task, found.steps, reading) for reading in READINGS), item.id


@pytest.mark.parametrize("seed", range(5))
def test_twelve_goals_at_orders_0_to_3(seed):
    task = layered_task(seed)
    assert Counter(len(goal.chain) for goal in task.goals) == {0: 3, 1: 3, 2: 3, 3: 3}
    steps = plan(task, allow_false_beliefs=True).steps
    assert confirmed(task, steps) and succeeds(task, steps)


@pytest.mark.parametrize("item", SUITE[:120:5], ids=lambda item: ", ".join(item.bases[0]))
def test_a_single_goal_gets_the_shortest_plan(item):
    """The scene is cut to three people, one object and the places named, for the search's sake."""
    goals, whole = item.task.goals, item.task
    named = [name for goal in goals for name in (*goal.chain, goal.subject, goal.value)]
    rooms = [*(name for name in named if name in whole.rooms), *whole.rooms]
    task = Task(
        people=list(dict.fromkeys(n for n in (*named, *whole.people) if n in whole.people))[:3],
        rooms=list(dict.fromkeys(rooms))[: max(2, len(set(named) & set(rooms)))],
        objects=[name for name in (*named, *whole.objects) if name in whole.objects][:1],
        containers={name: rooms[0] for name in named if name in whole.containers},
        goals=goals,
    )
    assert len(plan(task, allow_false_beliefs=True).steps) == fewest_steps(task)


def small_task(random, people=("A", "B")):
    values = {"room": ["r", "s"], "container": ["x", "y"], "state": ["u", "v"]}
    subject, attributes = random.choice(
        [("k", ["room", "container"]), ("k", ["state"]), ("A", ["room"])]
    )
    goals = [
        Goal(
            chain=random.sample(people, random.randint(0, 2)),
            subject=subject,
            attribute=attribute,
            value=random.choice([*values[attribute] * 3, None]),
            never=random.random() < 0.15,
        )
        for attribute in random.choices(attributes, k=random.randint(1, 3))
    ]
    containers = {"x": "r", "y": random.choice("rs")}
    return Task(people=people, rooms=["r", "s"], objects=["k"], containers=containers, goals=goals)


@pytest.mark.parametrize("seed", range(40))
def test_random_goals_are_met_in_the_fewest_steps_or_are_truly_impossible(seed):
    task = small_task(Random(seed))
    try:
        found = plan(task, allow_false_beliefs=True)
    except ImpossibleError as error:
        assert fewest_steps(task.model_copy(update={"goals": error.conflict})) is None
        return
    assert len(found.steps) == fewest_steps(task)
    assert all(succeeds(task, found.steps, reading) for reading in READINGS if found.robust)


@pytest.mark.parametrize("seed", range(10))
def test_the_search_space_the_engine_and_the_simulator_agree_on_random_walks(seed):
    random, task = Random(seed), layered_task(seed)
    person = [g.model_copy(update={"subject": task.people[0]}) for g in task.goals[:4]]
    person = [g.model_copy(update={"attribute": "room", "value": task.rooms[0]}) for g in person]
    task = task.model_copy(update={"goals": (*task.goals, *person)})
    scene, stage = Scene(task), Stage(task)
    space = Space(scene, task.goals)
    state = space.start
    for _ in range(60):
        move = random.choice(list(space.moves(state, range(3))))
        state, step = space.after(state, move), space.step(move)
        scene.take(step)
        stage = stage.after(step.model_dump().values())
        for goal in task.goals:
            asked = goal.subject, goal.attribute
            assert scene.value(goal.chain, *asked) == stage.get(*asked, goal.chain)
        assert state == Space(scene, task.goals).start


@pytest.mark.parametrize(
    ("action", "arguments", "reason"),
    [
        ("enter_room", {"room": "hall"}, "already in the hall"),
        ("enter_room", {"room": "lab"}, "must first leave the hall"),
        ("enter_room", {"room": "attic"}, "no room 'attic'"),
        ("enter_room", {}, "'room' is missing"),
        ("leave_room", {"room": "lab"}, "not in the lab"),
        ("move_object_container", {"object": "key", "container": "safe"}, "as the safe"),
        ("move_object_container", {"object": "coin", "container": "box"}, "as the coin"),
        ("move_object_container", {"object": "key", "container": "box"}, "already in the box"),
        ("leave_container", {"object": "pen", "container": "box"}, "does not find"),
        ("move_object_room", {"object": "key", "room": "lab"}, "out of the box"),
        ("move_object_room", {"object": "pen", "room": "hall"}, "already in the hall"),
        ("update_object_state", {"object": "pen", "state": "wet", "person": "Ben"}, "not in a"),
        ("update_object_state", {"object": "pen", "state": "wet.\nBen left"}, "'state'"),
        ("fly", {}, "'action'"),
    ],
)
def test_an_illegal_step_gets_its_reason_and_changes_nothing(action, arguments, reason):
    scene = Scene(
        Task(
            people=["Ana", "Ben"],
            rooms=["hall", "lab"],
            objects=["key", "coin", "pen"],
            containers={"box": "hall", "safe": "lab"},
            start={"Ana": "hall", "key": "box", "coin": "lab"},
            goals=[],
        )
    )
    before = scene.tracker.now
    with pytest.raises(IllegalStepError, match=reason):
        scene.take({"action": action, "person": "Ana"} | arguments)
    assert scene.tracker.now == before
