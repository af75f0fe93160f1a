"""Random histories and random damage, across the formats."""

import json
import random
from contextlib import suppress

import pytest
from support.exports import having, read

from tomplugin.errors import TomError
from tomplugin.reading.formats import parse

PEOPLE = ["Uma", "Raj Rao", "🐢", "+1 555 0100", "Lin"]


def history(seed):
    """Return (kind, person, text) events, and the members at the time of each text."""
    draw = random.Random(seed)
    members = draw.sample(PEOPLE, 3)
    events, audiences = [("say", person, "Noted.") for person in members], {}
    for number in range(100, 120):
        person = draw.choice(PEOPLE)
        if person not in members:
            members.append(person)
            events.append(("join", person, ""))
        elif draw.random() < 0.3:
            members.remove(person)
            events.append(("leave", person, ""))
        else:
            events.append(("say", person, f"w{number}"))
            audiences[f"w{number}"] = sorted(members)
    return events, audiences


def android(n, kind, person, text):
    said = {"say": f": {text}", "join": " was added", "leave": " left"}[kind]
    return f"21/06/2025, 19:{n:02} - {person}{said}"


def iphone(n, kind, person, text):
    said = {"say": text, "join": f"\u200eYou added {person}", "leave": f"\u200e{person} left"}[kind]
    return f"[21/06/2025, 19:{n:02}:00] {person}: {said}"


def slack(n, kind, person, text):
    subtype = {} if kind == "say" else {"subtype": f"channel_{kind}"}
    user = {"user": f"U{PEOPLE.index(person)}", "user_profile": {"real_name": person}}
    return {"ts": f"17500000{n:02}.0", "text": text} | user | subtype


def discord(n, kind, person, text):
    user = {"id": person, "username": person}
    kinds = {"say": 0, "join": 1, "leave": 2}
    about = {"channel_id": "9", "timestamp": f"2025-06-21T19:{n:02}:00Z", "type": kinds[kind]}
    return {"author": user, "mentions": [user], "content": text} | about


def telegram(n, kind, person, text):
    if kind == "say":
        return {"type": "message", "id": n, "from": person, "from_id": person, "text": [text]}
    action = "invite_members" if kind == "join" else "remove_members"
    return {"type": "service", "actor": person, "action": action, "members": [person]}


def record(n, kind, person, text):
    return {"sender": person, "room": "a", "event": kind, "text": text, "created_at": 1.75e9 + n}


def message(n, kind, person, text):
    label = {"tomplugin": {"to": [person], "bcc": []}}
    inner = {
        "name": person,
        "content": [{"type": "text", "text": text}],
        "additional_kwargs": label,
    }
    return {"id": ["HumanMessage"], "kwargs": inner}


def written(write, events):
    return [write(n, *event) for n, event in enumerate(events)]


@pytest.mark.parametrize("write", [android, iphone, slack, discord, telegram, record])
@pytest.mark.parametrize("seed", range(4))
def test_each_message_reaches_the_members_of_its_moment(write, seed):
    events, audiences = history(seed)
    items = written(write, events)
    tracker = read("\n".join(items) if write in (android, iphone) else {"messages": items})
    assert {text: having(tracker, text) for text in audiences} == audiences


def damaged(value, draw):
    if draw.random() < 0.04:
        return draw.choice([None, "", " ", 7, -1e99, True, [], {}, [[]], [{}], {"a": []}, "\ud800"])
    if isinstance(value, dict):
        return {key: damaged(one, draw) for key, one in value.items() if draw.random() > 0.03}
    return [damaged(one, draw) for one in value] if isinstance(value, list) else value


@pytest.mark.parametrize("write", [slack, discord, telegram, record, message])
def test_a_damaged_export_gives_parts_or_a_clear_error(write):
    export = {"name": "a", "messages": written(write, history(0)[0][:6])}
    read_whole = 0
    for seed in range(300):
        with suppress(TomError):
            read_whole += bool(parse(json.dumps(damaged(export, random.Random(seed)))))
    assert read_whole > 30
