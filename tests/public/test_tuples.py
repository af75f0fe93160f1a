"""Named tuples that gained fields still unpack and compare as the released ones did."""

import copy
import pickle

import pytest
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from pydantic import ValidationError

from tomplugin.beliefs.actions import Say
from tomplugin.beliefs.facts import Fact
from tomplugin.reading.formats import Turn, parse

PLAIN = Fact("launch", "time", "Friday")
REPORTED = Fact("launch", "time", "Friday", confidence=0.8, believer="Ben")


@pytest.mark.parametrize("fact", [PLAIN, REPORTED])
def test_a_fact_unpacks_into_five(fact):
    subject, attribute, value, kind, visible = fact
    assert (subject, attribute, value, kind, visible) == ("launch", "time", "Friday", None, False)
    assert Fact(*fact) == PLAIN


def test_a_turn_unpacks_into_six():
    (turn,) = parse("Ana (to Ben): Hi.")
    assert tuple(turn) == ("Ana", "Hi.", ("Ben",), (), "to Ben", ())
    assert turn == Turn(*turn)


def test_the_later_fields_count_in_comparisons():
    assert {PLAIN, ("launch", "time", "Friday", None, False)} == {PLAIN}
    assert len({PLAIN, REPORTED, REPORTED._replace()}) == 2
    assert PLAIN != REPORTED != tuple(PLAIN)


def through_a_checkpoint(fact):
    serde = JsonPlusSerializer(allowed_msgpack_modules=[(Fact.__module__, "Fact")])
    return serde.loads_typed(serde.dumps_typed(fact))


def through_json(fact):
    return Say.model_validate_json(Say(speaker="Ana", facts=(fact,)).model_dump_json()).facts[0]


@pytest.mark.parametrize(
    "again",
    [
        copy.deepcopy,
        lambda fact: pickle.loads(pickle.dumps(fact)),
        lambda fact: Fact(**fact._asdict()),
        lambda fact: eval(repr(fact)),
        lambda fact: fact._replace(value="Monday")._replace(value="Friday"),
        through_a_checkpoint,
        through_json,
    ],
)
def test_a_copy_keeps_the_later_fields(again):
    copied = again(REPORTED)
    assert (copied, copied.confidence, copied.believer) == (REPORTED, 0.8, "Ben")


def test_the_later_fields_are_checked_and_cannot_be_set():
    with pytest.raises(ValidationError, match="less than or equal to 1"):
        Say(speaker="Ana", facts=(PLAIN._replace(confidence=2),))
    with pytest.raises(AttributeError):
        PLAIN.doubted = True
