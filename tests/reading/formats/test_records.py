"""Audiences, members and times in tables and JSON, and what is refused."""

import json
from datetime import datetime

import pytest
from langchain_core.load import dumps
from langchain_core.messages import AIMessageChunk, ToolMessageChunk
from support.exports import having, read, said

from tomplugin.errors import InputError

HELLO = [{"name": name, "content": "Hi."} for name in ("Lin", "Raj")]
PIN = {"name": "Uma", "content": "The pin is 7031."}


def lines(export, **expected):
    return [one.line for one in said(read(export, **expected))]


@pytest.mark.parametrize(
    "stated",
    [
        {"receiver": "Raj"},
        {"Visible To": ["Raj"]},
        {"to": [{"name": "Raj"}], "private": True, "type": "whisper"},
        {"to": "", "cc": "Raj"},
        {"tomplugin": {"to": ["Raj"]}},
        {"additional_kwargs": {"tomplugin": {"to": ["Raj"]}}},
        {"meta": {"recipients": ["Raj"]}},
        {"to": "Raj", "channel": "general"},
    ],
)
def test_each_way_of_naming_a_recipient_holds(stated):
    assert having(read({"input": {"messages": [*HELLO, PIN | stated]}}), "7031") == ["Raj", "Uma"]


@pytest.mark.parametrize(
    "stated",
    [
        {"private": True},
        {"is_public": False},
        {"visibility": "admins"},
        {"shared_with": ["Raj"]},
        {"hidden_from": "Lin"},
        {"type": "dm"},
        {"channel": "DM"},
        {"channel_type": "im"},
        {"metadata": {"onlyFor": "Raj"}},
        {"tomplugin": {"too": ["Raj"]}},
        {"to": {"team": 4}},
        {"to": "everyone except Lin"},
        {"who_can_see": "Raj"},
    ],
)
def test_an_audience_that_is_not_understood_is_refused(stated):
    with pytest.raises(InputError, match="Message 3"):
        read([*HELLO, PIN | stated])


def test_a_field_that_says_public_is_no_refusal():
    stated = {"private": False, "visibility": "public", "to": "all", "reply_to": None}
    assert having(read([*HELLO, PIN | stated]), "7031") == ["Lin", "Raj", "Uma"]


@pytest.mark.parametrize(
    ("table", "people"),
    [
        (
            "from,to,cc,bcc,body\nLin,Uma,,,Hi\nUma,Raj,Noor,Olga,7031",
            ["Noor", "Olga", "Raj", "Uma"],
        ),
        ("from,to,cc,bcc,body\nLin,Uma,,,Hi\nUma,,,Raj,7031", ["Raj", "Uma"]),
        ("from,to,body\nRaj <r@a.org>,u@a.org,Hi\nUma <U@a.org>,r@a.org,7031", ["Raj", "Uma"]),
        ('sender,to,text\n"Rao, Raj",,Hi\nRaj,,Hi\nUma,"Rao, Raj",7031', ["Rao, Raj", "Uma"]),
        ("sender,to,text\n+1 555 01,,Hi\nUma,+1 555 01,7031", ["+1 555 01", "Uma"]),
        ("sender_id,sender,receiver_id,text\n2,Raj,,Hi\n3,Lin,,Hi\n1,Uma,2,7031", ["Raj", "Uma"]),
        ("room,user,text\n#a,Lin,Hi\n#a,Uma,Hi\n#b,Uma,7031\n#b,Raj,Ok", ["Raj", "Uma"]),
        ("chat,chat_id,user,text\nA,1,Lin,Hi\nA,2,Uma,7031\nA,2,Raj,Ok", ["Raj", "Uma"]),
        ("chat,from,to,text\nRaj,Lin,Raj,Hi\nRaj,Uma,Raj,7031", ["Raj", "Uma"]),
        ("conversation_id,speaker,text\n1,Lin,Hi\n2,Uma,7031\n2,Raj,Ok", ["Raj", "Uma"]),
        ("user,type,text\nRaj,message,Hi\nRaj,leave,\nUma,message,7031\nLin,join,", ["Uma"]),
        ("user,event,target,text\nRaj,,,Hi\nUma,kick,Raj,\nUma,,,7031", ["Uma"]),
        ("channel,sender,text\na,Raj,Hi\na,system,Raj left the channel\na,Uma,7031", ["Uma"]),
        ("sender,text\nRaj,Hi\n,Uma removed Raj\nUma,7031", ["Uma"]),
    ],
)
def test_a_table_states_who_gets_a_row(table, people):
    assert having(read(table), "7031") == people


@pytest.mark.parametrize(
    "wrap",
    [
        lambda a, b: [{"title": "a", "messages": a}, {"title": "b", "messages": b}],
        lambda a, b: {"channels": {"a": a, "b": b}},
        lambda a, b: {"channels": [{"name": "a", "messages": a}, {"name": "b", "messages": b}]},
        lambda a, b: (
            [one | {"tomplugin": {"channel": "a"}} for one in a]
            + [one | {"channel": {"name": "b"}} for one in b]
        ),
    ],
)
def test_conversations_side_by_side_are_channels(wrap):
    assert having(read(wrap(HELLO, [PIN, HELLO[1]])), "7031") == ["Raj", "Uma"]


@pytest.mark.parametrize(
    "stamps",
    [
        ["2025-06-21T19:00:00Z", "2025-06-21T20:30:00+01:00", "2025-06-21T20:00:00Z"],
        [1750000000000, 1750000001000, 1750000002000],
        ["30/05/2025 19:00", "01/06/2025 09:00", "02/06/2025 08:00"],
        ["June 1, 2025 9:00 am", "June 1, 2025 1:00 pm", "June 2, 2025 8:00 am"],
        ["9:05", "10:00", "10:30"],
        [1, 2, 3],
    ],
)
def test_a_newest_first_file_is_put_in_order(stamps):
    rows = [f"{stamp};Uma;{text}" for stamp, text in zip(stamps, "ABC", strict=True)]
    assert lines("\n".join(["time;speaker;text", *rows[::-1]])) == ["Uma: A", "Uma: B", "Uma: C"]


def test_a_clock_that_passes_midnight_keeps_its_order():
    assert lines("time,speaker,text\n23:59,Uma,A\n00:01,Uma,B") == ["Uma: A", "Uma: B"]


def test_a_date_that_can_be_read_two_ways_is_warned_of():
    tracker = read("date,time,speaker,text\n01/02/2025,19:00,Uma,Hi", warns="the day came first")
    assert said(tracker)[0].time == datetime(2025, 2, 1, 19)


def test_messenger_is_newest_first_with_its_bytes_as_characters():
    zoe = "Zoë".encode().decode("latin-1")
    messages = [
        {"sender_name": "Uma", "timestamp_ms": 1750000003000, "content": "7031"},
        {"sender_name": "Uma", "timestamp_ms": 1750000002000, "type": "Unsubscribe"}
        | {"users": [{"name": "Raj"}]},
        {"sender_name": "Raj", "timestamp_ms": 1750000001000, "photos": [{"uri": "a.jpg"}]},
        {"sender_name": zoe, "timestamp_ms": 1750000000000, "content": "Hi."},
    ]
    roster = [{"name": name} for name in (zoe, "Uma", "Lin")]
    assert having(read({"participants": roster, "messages": messages}), "7031") == [
        "Lin",
        "Uma",
        "Zoë",
    ]


@pytest.mark.parametrize("odd", [{"from": None, "text": "Raj enters."}, {"from": "Uma", "poll": 1}])
def test_an_odd_message_is_left_out_with_a_warning(odd):
    assert lines([{"from": "Uma", "text": "Hi."}, odd], warns="message 2") == ["Uma: Hi."]


def test_a_user_called_system_does_not_narrate():
    assert lines([{"role": "user", "name": "System", "content": "Hi."}]) == ["System: Hi."]


def test_chunks_are_joined_and_a_tools_are_left_out():
    chunks = [AIMessageChunk(piece, id="r") for piece in ("", "The pin", " ", "is 7031.")]
    tool = ToolMessageChunk("8142", tool_call_id="1")
    assert lines(dumps([*chunks, tool])) == ["assistant: The pin is 7031."]


def test_responses_items_give_speech_alone():
    blocks = [{"type": "reasoning", "text": "8142"}, {"type": "output_text", "text": "Done."}]
    items = [
        {"type": "reasoning", "summary": []},
        {"type": "web_search_call", "action": {"query": "8142"}},
        {"type": "custom_tool_call_output", "output": [{"text": "8142"}]},
        {"type": "message", "role": "assistant", "content": blocks},
    ]
    assert lines({"object": "response", "text": {}, "output": items}) == ["assistant: Done."]


@pytest.mark.parametrize(
    ("row", "text"),
    [
        ('Uma,"Fine" is what he said', '"Fine" is what he said'),
        ('Uma,"He said "no", twice"', 'He said "no", twice'),
        ('Uma,"He said \\"no\\""', 'He said "no"'),
        ('Uma,"He said ""no"""', 'He said "no"'),
        ('Uma,A 5" nail', 'A 5" nail'),
        ('Uma\t"Fine, he said', '"Fine, he said'),
        ('| Uma | "Fine" \\| "no" |', '"Fine" | "no"'),
    ],
)
def test_quotation_marks_in_a_cell_are_text(row, text):
    shape = "{}\t{}" if "\t" in row else "| {} | {} |" if row[0] == "|" else "{},{}"
    table = "\n".join([shape.format("speaker", "text"), row, shape.format("Raj", "Ok.")])
    assert lines(table) == [f"Uma: {text}", "Raj: Ok."]


def test_a_stray_quotation_mark_does_not_swallow_a_private_row():
    with pytest.raises(InputError, match="Line 2"):
        read('speaker\tto\ttext\nUma\t\t"Hello\nUma\tRaj\tIt is 5"\nLin\t\tHi')


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (json.dumps([{"title": "a", "mapping": {}}]), "ChatGPT"),
        (json.dumps([{"uuid": "a", "chat_messages": []}]), "Claude"),
        (json.dumps({"messages": [{"creator": {}, "created_date": "", "text": "a"}]}), "Google"),
        (json.dumps({"messages": [{"sender": "a", "origin_server_ts": 1}]}), "Matrix"),
        (json.dumps([{"id": "C1", "name": "a", "is_archived": False, "members": []}]), "Slack"),
        ('<?xml version="1.0"?>\n<smses count="1">', "SMS"),
        ("[Script Info]\nTitle: a", "SubStation"),
        ("[LINE] Chat history with Uma\nSaved on: today", "LINE"),
        ("=" * 62 + "\nGuild: Club\nChannel: a", "Discord"),
        ('AuthorID,Author,Date,Content\n"1","uma","","Joined the server."', "Discord"),
    ],
)
def test_a_known_format_that_is_not_read_is_refused_by_name(text, name):
    with pytest.raises(InputError, match=name):
        read(text)


@pytest.mark.parametrize(
    "field",
    [{"shown_to": "Raj"}, {"intended_for": "Raj"}, {"permissions": ["Raj"]}, {"mode": "whisper"}],
)
def test_other_words_for_an_audience_are_refused(field):
    with pytest.raises(InputError, match="may limit who gets it"):
        read([*HELLO, PIN | field])


def test_an_audience_deep_in_the_metadata_holds():
    tracker = read([*HELLO, PIN | {"metadata": {"routing": {"to": ["Raj"]}}}])
    assert having(tracker, "7031") == ["Raj", "Uma"]


def test_names_and_addresses_may_share_a_cell():
    tracker = read('from,to,text\nUma,"raj@example.com, Lin",It is 7031.\nNoor,Uma,Hi.')
    assert having(tracker, "7031") == ["Lin", "Uma", "raj@example.com"]


def test_all_takes_in_those_who_only_get_direct_messages():
    tracker = read("sender,receiver,text\nUma,Raj,It is 7031.\nLin,all,It is 5150.")
    assert having(tracker, "5150") == ["Lin", "Raj", "Uma"]
    assert having(tracker, "7031") == ["Raj", "Uma"]


@pytest.mark.parametrize("name", ["to_handle", "toNickname", "To Player", "MSG-TO", "tospeakers"])
def test_to_with_a_word_for_a_person_is_a_recipient(name):
    assert having(read([*HELLO, PIN | {name: "Raj"}]), "7031") == ["Raj", "Uma"]


@pytest.mark.parametrize(
    "field",
    [
        {"to_desk": "legal"},
        {"toRole": "seer"},
        {"memo_to": "Raj"},
        {"passed_to_user": "Raj"},
        {"cc_team": "legal"},
        {"staff_only": True},
        {"hidden_from": "everyone"},
        {"kind": "DirectChat"},
        {"msg_type": "private_aside"},
        {"delivery": "one-to-one"},
        {"classification": "Top Secret"},
        {"labels": ["work", "private"]},
        {"type": "message", "metadata": {"type": "whispering"}},
        {"scope": "wolves"},
        {"notes": "private to Raj"},
        {"target": "Raj"},
    ],
)
def test_the_words_of_a_field_or_its_value_show_an_audience(field):
    with pytest.raises(InputError, match="may limit who gets it"):
        read([*HELLO, PIN | field])


@pytest.mark.parametrize(
    "field",
    [
        {"total": 3, "tokens": 9, "topic": "private", "tone": "dry", "photo": "a.jpg"},
        {"translated_to": "fr", "to_language": "fr", "valid_to": "2026", "pinned_to": ["C1"]},
        {"in_reply_to_user": "Lin", "time_to_first_token": 0.2, "read_only": True},
        {"category": "private tour", "type": "direct_question", "rank": "Private"},
        {"target": "pt-BR"},
        {"metadata": {"scope": "global"}},
    ],
)
def test_a_field_that_is_no_audience_is_ignored(field):
    assert having(read([*HELLO, PIN | field]), "7031") == ["Lin", "Raj", "Uma"]


def test_a_channel_says_whom_a_private_message_is_for_only_if_all_of_its_are_private():
    table = "room,type,user,text\na,chat,Lin,Hi\nb,private_chat,Raj,Hi\n{},whispered,Uma,7031"
    assert having(read(table.format("b")), "7031") == ["Raj", "Uma"]
    with pytest.raises(InputError, match="Line 4"):
        read(table.format("a"))


@pytest.mark.parametrize("blank", ["n/a", "#N/A", "None", "NULL", "NaN", "<NA>", "-"])
def test_a_word_for_an_empty_cell_is_not_a_person(blank):
    tracker = read(f"speaker,to,bcc,text\nLin,,,Hi\nUma,{blank},{blank},7031")
    assert having(tracker, "7031") == sorted(tracker.view().people()) == ["Lin", "Uma"]


@pytest.mark.parametrize(
    ("field", "people"),
    [
        ({"to": "Nan"}, ["Nan", "Uma"]),
        ({"to": "nobody"}, ["Uma"]),
        ({"audience": "none"}, ["Uma"]),
    ],
)
def test_a_word_like_an_empty_cell_may_still_narrow(field, people):
    assert having(read([*HELLO, PIN | field]), "7031") == people


def test_a_group_that_may_describe_the_speakers_is_not_a_channel_in_silence():
    table = "speaker,group,text\nLin,{},Hi\nUma,{},7031"
    assert having(read(table.format("Placebo", "Treatment")), "7031") == ["Lin", "Uma"]
    assert having(read(table.format("village", "wolves"), warns="group"), "7031") == ["Uma"]


@pytest.mark.parametrize("event", ["left_chat_member", "userDisconnected", "departed"])
def test_other_words_for_leaving_are_read(event):
    assert having(read(f"user,event,text\nRaj,,Hi\nRaj,{event},\nUma,,7031"), "7031") == ["Uma"]
