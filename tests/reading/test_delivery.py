"""Both readers give a chat's messages to the same people."""

import json

import pytest
from support.exports import having, read, said
from support.models import FakeModel

from tomplugin import Tracker
from tomplugin.reading.model import ModelReader

GROUP = "\n".join(
    f"21/06/2025, 19:0{minute} - {line}"
    for minute, line in enumerate(
        ["Raj: Hi.", "Raj left", "Uma: 7031", "Uma added Lin", "Uma: 8142", "Uma removed Olga"]
    )
)
CHANNELS = "\n".join(
    [
        "id,reply_to,time,channel,sender,to,type,text",
        "1,,2025-06-21 19:00,ops,Raj,,,Hi.",
        "2,,2025-06-21 19:01,ops,Raj,,leave,",
        "3,,2025-06-21 19:02,ops,Uma,,,7031",
        "4,,2025-06-21 19:03,ops,Lin,,join,",
        "5,3,2025-06-21 19:04,ops,Uma,,,8142",
        "6,,2025-06-21 19:05,,Uma,Raj,,9253",
    ]
)


def with_model(*steps, participants=()):
    return Tracker(
        participants=participants, reader=ModelReader(FakeModel(json.dumps({"steps": steps})))
    )


@pytest.mark.parametrize("make", [Tracker, with_model])
@pytest.mark.parametrize("participants", [(), ["Lin"]])
def test_notices_move_people(make, participants):
    tracker = read(GROUP, make(participants=participants))
    tracker.say("Uma", "9253", facts=[])
    assert having(tracker, "7031") == ["Olga", "Uma"]
    assert having(tracker, "8142") == ["Lin", "Olga", "Uma"]
    assert having(tracker, "9253") == ["Lin", "Uma"]


@pytest.mark.parametrize("make", [Tracker, with_model])
def test_channels_direct_messages_times_and_threads_hold(make):
    tracker = read(CHANNELS, make())
    assert having(tracker, "7031") == ["Uma"]
    assert having(tracker, "8142") == ["Lin", "Uma"]
    assert having(tracker, "9253") == ["Raj", "Uma"]
    reply = said(tracker, "Lin")[-1]
    assert (reply.channel, reply.time.minute) == ("ops", 4)
    assert tracker.view("Uma").replied_to(reply).text == "7031"


def test_a_model_cannot_carry_a_word_to_a_later_member_or_move_one():
    copied = {"subject": "pin", "attribute": "value", "value": "7031"}
    steps = {"line": 3, "do": "say", "facts": [copied]}, {"line": 2, "do": "leave", "who": ["Lin"]}
    tracker = read(CHANNELS, with_model(*steps), warns="words of a private message")
    assert tracker.view("Lin").get("pin", "value") is None
    assert "Lin" in having(tracker, "8142")
