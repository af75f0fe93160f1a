import pytest
from support.stage import READINGS, succeeds

from tomplugin import TomError, Tracker, plan
from tomplugin.beliefs.actions import Attend, Change
from tomplugin.errors import InputError
from tomplugin.planning import (
    BudgetError,
    FalseBeliefError,
    ImpossibleError,
    PlanningError,
    Scene,
    Task,
)


def goal(chain, subject, attribute, value, **more):
    return {
        "chain": chain.split(),
        "subject": subject,
        "attribute": attribute,
        "value": value,
    } | more


def key_in(container, chain="", **more):
    return goal(chain, "key", "container", container, **more)


def task(*goals, **changes):
    return {
        "people": ["Ana", "Ben"],
        "rooms": ["hall", "lab"],
        "objects": ["key"],
        "containers": {"box": "hall", "bag": "hall"},
        "goals": list(goals),
    } | changes


SWITCH = task(key_in("bag"), key_in("box", "Ben"))
THREE = ["Ana", "Ben", "Cleo"]


def test_a_plan_tells_its_story_and_what_secures_each_goal():
    found = plan(SWITCH, allow_false_beliefs=True)
    assert found.steps[0].model_dump() == {"action": "enter_room", "person": "Ana", "room": "hall"}
    assert found.story.splitlines() == [
        "Ana entered the hall.",
        "Ben entered the hall.",
        found.secured[1].event,
        "Ben left the hall.",
        "Ana moved the key to the bag.",
    ]
    assert [each.step for each in found.secured] == [4, 2]
    assert [(b.chain, b.value, b.truth) for b in found.misled] == [(("Ben",), "box", "bag")]
    assert found.shortest and found.robust


def test_goals_that_already_hold_need_no_steps():
    assert plan(task()).steps == ()
    found = plan(task(goal("", "Ana", "room", "hall"), start={"Ana": "hall"}))
    assert (found.steps, found.secured[0].step) == ((), None)


def test_a_goal_of_the_fifth_order():
    people = ["A", "B", "C", "D", "E", "F"]
    goals = [key_in(("box", "bag")[n % 2], " ".join(people[:n])) for n in range(6)]
    stated = Task(**task(*goals, people=people))
    assert succeeds(stated, plan(stated, allow_false_beliefs=True).steps)


def test_names_match_whatever_their_case_or_article():
    found = plan(task(goal("ben BEN", "The Key", "container", "the_box")))
    assert str(found.secured[0].goal) == "Ben believes that key's container is box"


def test_someone_who_must_not_learn_is_sent_away_first():
    stated = task(key_in("box"), key_in(None, "Ben", never=True), start={"Ben": "hall"})
    steps = plan(stated).steps
    assert [(s.action, s.person) for s in steps if s.person == "Ben"] == [("leave_room", "Ben")]
    assert steps[-1].action == "move_object_container"


def test_a_false_belief_needs_permission():
    with pytest.raises(FalseBeliefError, match="allow_false_beliefs"):
        plan(SWITCH)
    with pytest.raises(InputError):
        plan(SWITCH, allow_false_beliefs="no")


def test_a_false_belief_that_the_goals_only_imply_needs_permission():
    stated = task(key_in("box", "Ana"), key_in("bag", "Ben"))
    with pytest.raises(FalseBeliefError):
        plan(stated)
    assert plan(stated, allow_false_beliefs=True).misled


@pytest.fixture
def tracker():
    tracker = Tracker()
    tracker.enter(THREE, "hall")
    tracker.change("key", "location", "box", by="Ana")
    tracker.leave("Cleo")
    return tracker


def test_a_bystander_is_listed_or_else_is_not_misled(tracker):
    stated = {"containers": {"bag": "hall"}, "goals": [key_in("bag", "Ben")]}
    before = tracker.now
    quick = plan(stated, tracker=tracker, allow_false_beliefs=True)
    assert len(quick.steps) == 1
    assert [belief.chain for belief in quick.misled] == [("Cleo",)]
    honest = plan(stated, tracker=tracker)
    assert honest.story == "Cleo entered the hall.\nAna moved the key to the bag."
    assert (honest.misled, honest.shortest, tracker.now) == ((), False, before)


def test_keeping_a_move_from_someone_who_knew_the_old_place_misleads_them(tracker):
    goals = [key_in("bag"), key_in("bag", "Cleo", never=True)]
    with pytest.raises(FalseBeliefError, match="Cleo"):
        plan({"containers": {"bag": "hall"}, "goals": goals}, tracker=tracker)


def test_an_old_false_belief_is_corrected_and_is_not_blamed_on_the_plan(tracker):
    tracker.change("key", "location", "bag", by="Ana")
    assert plan({"goals": [goal("Ben", "key", "state", "bent")]}, tracker=tracker).misled == ()
    stated = {"goals": [key_in("bag"), key_in("bag", "Cleo")]}
    scene = Scene(stated, tracker)
    for step in plan(stated, tracker=tracker).steps:
        scene.take(step)
    assert scene.tracker.view("Cleo").get("key", "location") == "bag"


def test_a_state_that_someone_missed_is_set_again_for_them(tracker):
    tracker.change("key", "state", "bent", by="Ana")
    found = plan({"goals": [goal("Cleo", "key", "state", "bent")]}, tracker=tracker)
    assert found.steps[-1].action == "update_object_state"


def test_what_lies_on_a_surface_is_seen_on_entering(tracker):
    move = Change(subject="key", attribute="location", value="desk", kind="surface", by="Ana")
    tracker.record([move])
    found = plan({"goals": [key_in("desk", "Cleo")]}, tracker=tracker)
    assert found.story == "Cleo entered the hall."


def test_a_plan_that_fails_its_replay_is_not_returned(tracker):
    tracker.record([Attend(people=("Ben",), attentive=False)])
    with pytest.raises(PlanningError, match="replay"):
        plan({"goals": [goal("Ben", "key", "state", "bent")]}, tracker=tracker)


@pytest.mark.parametrize(
    "conflict",
    [
        [key_in("box", "Ben"), key_in("bag", "Ben")],
        [key_in("box"), goal("", "key", "room", "lab")],
        [key_in("box", "Ana Ben"), key_in("bag", "Ben Ana")],
        [key_in("box", "Ana Ben"), key_in("box", "Ben", never=True)],
        [key_in("box"), key_in("bag", "Ana"), key_in("bag", "Ben")],
        [goal("Ana", "Ana", "room", "lab"), goal("", "Ana", "room", "hall")],
        [
            goal("", "Ana", "room", "lab"),
            goal("Ana", "Ben", "room", "lab"),
            goal("", "Ben", "room", "hall"),
        ],
    ],
)
def test_contradictory_goals_are_impossible_with_the_conflict(conflict):
    stated = task(goal("Ana", "key", "state", "bent"), *conflict)
    with pytest.raises(ImpossibleError) as caught:
        plan(stated, allow_false_beliefs=True, budget=1)
    assert set(caught.value.conflict) == set(Task(**stated).goals[1:])


def test_a_conflict_that_only_a_search_shows_is_cut_down_to_its_goals():
    stated = task(goal("", "key", "state", "bent"), goal("Ana", "key", "state", None))
    stated |= {"people": ["Ana"], "goals": [key_in("box"), *stated["goals"]]}
    with pytest.raises(ImpossibleError, match="every sequence") as caught:
        plan(stated)
    assert caught.value.conflict == Task(**stated).goals[1:]


def test_running_out_of_budget_is_not_impossibility():
    with pytest.raises(BudgetError) as caught:
        plan(SWITCH, allow_false_beliefs=True, budget=5)
    assert not isinstance(caught.value, ImpossibleError)


def test_a_plan_that_leans_on_one_reading_says_so():
    goals = [goal(chain, "Cleo", "room", room) for chain, room in (("", "lab"), ("Ben", "lab"))]
    stated = Task(**task(*goals, goal("Ana Ben", "Cleo", "room", "hall"), people=THREE))
    found = plan(stated, allow_false_beliefs=True)
    assert not found.robust
    assert all(succeeds(stated, found.steps, r) for r in READINGS if r.destination_seen)


@pytest.mark.parametrize(
    ("stated", "cause"),
    [
        ([], "task"),
        ({"people": ["Ana"]}, "goals"),
        (task(key_in("box", "Zed")), "no person 'Zed'"),
        (task(key_in("urn")), "no container 'urn'"),
        (task(goal("", "Ana", "state", "wet")), "no object 'Ana'"),
        (task(goal("", "key", "colour", "red")), "attribute"),
        (task(containers={"box": "attic"}), "no room 'attic'"),
        (task(objects=["key", "the Key"]), "twice"),
        (task(people=["Ana\nBen"]), "one line"),
        (task(people=["_"]), "blank"),
        (task(people="Ana"), "people"),
        (task(start={"Ana": "box"}), "no room 'box'"),
        (task(rooms=[f"room {n}" for n in range(500)]), "Too many"),
        (task(allow_false_beliefs=True), "allow_false_beliefs"),
    ],
)
def test_a_bad_task_is_refused_in_one_line(stated, cause):
    with pytest.raises(TomError, match=cause) as caught:
        plan(stated)
    assert "\n" not in str(caught.value)


def test_a_task_that_disagrees_with_the_tracker_is_refused(tracker):
    with pytest.raises(InputError, match="tracker"):
        plan({"rooms": ["lab"], "containers": {"box": "lab"}, "goals": []}, tracker=tracker)
    tracker.change("key", "location", "Ana", by="Ana")
    with pytest.raises(InputError, match="no room or container"):
        plan({"goals": [key_in("box")]}, tracker=tracker)
