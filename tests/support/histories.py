"""Hypothesis strategies for histories of typed actions."""

from hypothesis import strategies as st

from tomplugin.beliefs.actions import (
    Attend,
    Change,
    Container,
    Enter,
    Leave,
    Look,
    Say,
    Trust,
    Witnesses,
)
from tomplugin.beliefs.facts import Fact

PEOPLE = ("Ana", "Ben", "Cleo")
ROOMS = ("hall", "lab")
BOXES = ("box", "bag")
THINGS = ("key", "pen")
TOPICS = [(one, "location") for one in (*PEOPLE, *BOXES, *THINGS)] + [("key", "state")]
OPENING = [
    Enter(people=PEOPLE, place="hall"),
    Change(subject="key", attribute="location", value="box", by="Ana"),
]

person = st.sampled_from(PEOPLE)
alone = st.tuples(person)
few = st.lists(person, max_size=2, unique=True).map(tuple)
seldom = st.sampled_from([False, False, False, True])
things, boxes, rooms = map(st.sampled_from, (THINGS, BOXES, ROOMS))
states = st.sampled_from(["bent", "clean"])
witnesses = st.none() | st.builds(
    Witnesses,
    secret=few,
    missed=st.just(()) | alone,
    without=st.just(()) | alone,
    aware=st.lists(st.tuples(person, person), max_size=2).map(tuple),
)
claims = st.tuples(
    st.tuples(things, st.just("location"), boxes | rooms).map(lambda fact: Fact(*fact))
    | states.map(lambda state: Fact("key", "state", state))
)
actions = st.one_of(
    st.builds(
        Enter,
        people=alone,
        place=rooms,
        secretly=seldom,
        destination_seen=seldom,
        carrying=st.sampled_from([(), (), ("pen",)]),
    ),
    st.builds(Leave, people=alone, secretly=seldom),
    st.builds(
        Change,
        subject=things,
        attribute=st.just("location"),
        value=boxes | boxes | person,
        by=person,
        witnesses=witnesses,
    ),
    st.builds(
        Change,
        subject=st.just("key"),
        attribute=st.just("state"),
        value=states,
        by=person,
        visible=st.booleans(),
    ),
    st.builds(Container, name=boxes, by=person, open=st.booleans()),
    st.builds(Look, by=person, target=boxes),
    st.builds(Attend, people=alone, attentive=st.booleans(), noticed=seldom),
    st.builds(Say, speaker=person, facts=claims, witnesses=witnesses),
    st.builds(Say, speaker=person, facts=claims, to=few, bcc=few),
)
histories = st.lists(actions, min_size=4, max_size=20).map(lambda rest: OPENING + rest)
trusts = st.builds(
    lambda people, trusted, known_to: Trust(
        by=people[0], people=(people[1],), trusted=trusted, witnesses=Witnesses(also=known_to)
    ),
    st.permutations(PEOPLE),
    st.booleans(),
    few,
)
talk = st.builds(Say, speaker=person, facts=claims)
histories_with_trust = st.lists(
    st.sampled_from([actions, actions, trusts, talk]).flatmap(lambda one: one),
    min_size=4,
    max_size=20,
).map(lambda rest: OPENING + rest)
