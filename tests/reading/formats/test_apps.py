"""Discord, Telegram, SillyTavern and Zoom."""

import json
from datetime import UTC, datetime

import pytest
from support.exports import having, read, said

from tomplugin.errors import InputError


def user(name, nickname=None):
    return {"id": name, "name": name, "discriminator": "0000", "nickname": nickname or name.title()}


def discord(channel, *messages, kind="GuildTextChat"):
    listed = [
        {"id": str(n), "type": "Default", "timestamp": f"2025-06-21T19:0{n}:00+00:00"}
        | {"author": user(author), "content": text, **(more[0] if more else {})}
        for n, (author, text, *more) in enumerate(messages)
    ]
    about = {"id": channel, "type": kind, "name": channel}
    return {"guild": {"name": "Club"}, "channel": about, "messages": listed}


def test_discord_adds_removes_and_replies():
    tracker = read(
        discord(
            "trip",
            ("raj", "Hi."),
            ("uma", "Removed Raj.", {"type": "RecipientRemove", "mentions": [user("raj")]}),
            ("uma", "The pin is 7031."),
            ("uma", "Added Lin.", {"type": "RecipientAdd", "mentions": [user("lin")]}),
            ("noor", "Joined the server.", {"type": "GuildMemberJoin"}),
            ("uma", "Done.", {"type": "Reply", "reference": {"messageId": "2"}}),
        )
    )
    assert having(tracker, "7031") == ["Uma"]
    assert having(tracker, "Done") == ["Lin", "Noor", "Uma"]
    assert "7031" in tracker.view().replied_to(said(tracker)[-1]).text


def test_discord_files_read_in_turn_keep_their_own_members():
    tracker = read(discord("general", ("uma", "Hi."), ("raj", "Hi."), ("lin", "Hi.")))
    read(discord("mods", ("uma", "The pin is 7031."), ("lin", "Good.")), tracker)
    read(discord("Raj", ("uma", "Your bonus is 250."), kind="DirectTextChat"), tracker)
    read(discord("general", ("uma", "Lunch is at one.")), tracker)
    assert having(tracker, "7031") == ["Lin", "Uma"]
    assert having(tracker, "bonus") == ["Raj", "Uma"]
    assert having(tracker, "Lunch") == ["Lin", "Raj", "Uma"]


def test_two_discord_accounts_with_one_nickname_are_two_people():
    copy = {"type": "GuildMemberJoin", "author": user("eve", "Uma")}
    assert having(read(discord("a", ("uma", "7031"), ("eve", "", copy))), "7031") == ["Uma (uma)"]


def test_discords_own_messages_run_newest_first():
    def message(minute, name, kind, text=""):
        author = {"id": name, "username": name, "global_name": None}
        fields = {"type": kind, "timestamp": f"2025-06-21T19:0{minute}:00Z", "channel_id": "9"}
        return {"author": author, "content": text} | fields

    assert having(read([message(2, "raj", 7), message(1, "uma", 0, "7031")]), "7031") == ["uma"]


def sent(name, text, **fields):
    return {"type": "message", "from": name, "from_id": f"user{name}", "text": text} | fields


def service(actor, action, *members):
    return {"type": "service", "actor": actor, "action": action, "members": members, "text": ""}


def test_telegram_members_come_and_go():
    messages = [
        service("Uma", "create_group", "Uma", "Raj", "Olga"),
        service("Raj", "remove_members", "Raj"),
        sent("Uma", ["The pin is ", {"type": "spoiler", "text": "7031"}, "."]),
        service("Lin", "join_group_by_link"),
        sent(None, "", photo="a.jpg", date_unixtime="1750000000"),
    ]
    tracker = read({"name": "Trip", "type": "private_group", "messages": messages})
    assert having(tracker, "The pin is 7031.") == ["Deleted Account", "Olga", "Uma"]
    assert said(tracker, "Lin")[0].time == datetime(2025, 6, 15, 15, 6, 40, tzinfo=UTC)


def test_a_telegram_account_keeps_its_chats_apart():
    chats = [
        {"id": 1, "name": "Trip", "messages": [sent("Uma", "Hi."), sent("Raj", "Tent.")]},
        {"id": 2, "name": "Trip", "messages": [sent("Uma", "Hi."), sent("Lin", "Rope.")]},
        {"id": "Raj", "name": "R", "type": "personal_chat", "messages": [sent("Uma", "7031")]},
        {"id": 4, "type": "saved_messages", "messages": [sent("Uma", "Diary.")]},
    ]
    tracker = read({"chats": {"list": chats}})
    assert [having(tracker, word) for word in ("Tent", "Rope", "7031", "Diary")] == [
        ["Raj", "Uma"],
        ["Lin", "Uma"],
        ["Raj", "Uma"],
        ["Uma"],
    ]


def test_a_removal_of_one_of_two_namesakes_withholds_from_both():
    twins = [sent("Sam", "Hi.", from_id="user1"), sent("Sam", "Hi.", from_id="user2")]
    messages = [*twins, service("Uma", "remove_members", "Sam"), sent("Uma", "7031")]
    assert having(read({"messages": messages}), "7031") == ["Uma"]


def test_messages_that_only_look_like_telegrams_keep_their_audience():
    messages = [sent("Lin", "Hi."), sent("Uma", "7031", to="Raj")]
    assert having(read({"messages": messages}), "7031") == ["Raj", "Uma"]


def test_sillytavern_has_narration_and_hidden_messages():
    lines = [
        {"user_name": "unused", "character_name": "unused", "chat_metadata": {}},
        {
            "name": "Raj",
            "mes": "Hi.",
            "swipes": ["No.", "Hi."],
            "send_date": "June 21, 2025 7:10pm",
        },
        {"name": "System", "mes": "Raj leaves.", "extra": {"type": "narrator"}},
        {"name": "Uma", "is_user": True, "mes": "The pin is 7031."},
        {"name": "Uma", "is_system": True, "mes": "Hidden."},
    ]
    tracker = read("\n".join(map(json.dumps, lines)), warns="hidden from the characters")
    assert having(tracker, "7031") == ["Uma"] and "Hidden" not in tracker.view().text()
    assert said(tracker)[0].time == datetime(2025, 6, 21, 19, 10)


def zoom(*headings, shape="19:1{}:00 From {}:\n\t{}"):
    return "\n".join(shape.format(n, *pair) for n, pair in enumerate(headings))


@pytest.mark.parametrize(
    "shape",
    [
        "19:1{}:00 From {}:\n\t{}",
        "2025-06-21 19:1{}:00 From {}:\n\t{}\n",
        "19:1{}:00\t From  {} : {}",
    ],
)
@pytest.mark.parametrize(
    "heading",
    [
        "Uma Rao (she/her) to Raj(Direct Message)",
        "Uma Rao [Acme] (Host) To Raj (he/him) (direct message)",
        "Uma Rao (new to sales)  to  Raj(Privately)",
    ],
)
def test_a_zoom_direct_message_reaches_its_recipient_alone(shape, heading):
    chat = zoom(("Lin to Everyone", "Hi."), (heading, "The pin is 7031."), shape=shape)
    assert having(read(chat), "7031") == ["Raj", "Uma Rao"]


def test_zoom_names_cannot_widen_an_audience():
    chat = zoom(
        ("Sam (Legal) to Everyone", "Hi."),
        ("Uma to Sam (Sales)(Direct Message)", "7031"),
        ("Uma to Everyone(Direct Message)", "8142"),
        ("Uma to Hosts and panelists", "9253"),
    )
    tracker = read(chat, warns="Hosts and panelists")
    assert having(tracker, "7031") == ["Sam (Sales)", "Uma"]
    assert "8142" not in tracker.view("Sam (Legal)").text()
    assert having(tracker, "9253") == ["Uma"]


def test_a_zoom_reply_does_not_claim_what_it_quotes():
    chat = zoom(
        ("Uma to Everyone", "The demo is on Monday."),
        ("Uma to Everyone", "The demo is on Friday."),
        ("Raj to Everyone", 'Replying to "The demo is on Monday...."\n\t\n\tThanks.'),
    )
    tracker = read(chat)
    assert tracker.view("Raj").get("demo", "time") == "Friday"
    assert "Monday" in tracker.view().replied_to(said(tracker)[-1]).text


def test_a_zoom_chat_in_another_language_is_refused():
    with pytest.raises(InputError, match="Zoom chat saved in another language"):
        read("19:10:00 Von Uma an Raj(Direktnachricht):\n\t7031")


@pytest.mark.parametrize(
    ("line", "people"),
    [
        ("Uma to Raj(Privately) : do not send this to everyone:", ["Raj", "Uma"]),
        ("Uma to Raj(Direct Message): I wrote to Lin (privately):", ["Raj", "Uma"]),
        ("Uma to Raj: say nothing to Lin:", ["Raj", "Uma"]),
        ("Uma to Everyone: a note to Raj:", ["Lin", "Raj", "Uma"]),
        ("Uma : a note to Raj:", ["Lin", "Raj", "Uma"]),
        ("HR: Uma to Raj(Direct Message):", ["HR: Uma", "Raj"]),
        ("HR: Uma to Raj(Direct Message) : the pin is", ["HR: Uma", "Raj"]),
        ("Uma to HR: Noor(Direct Message):", ["HR: Noor", "Uma"]),
    ],
)
def test_a_zoom_heading_ends_at_the_colon_after_its_names(line, people):
    opening = "19:10:00 From Lin to Everyone : Hi.\n19:10:01 From Raj to Everyone : Hi.\n"
    found = having(read(f"{opening}19:11:00 From {line}\n\t7031"), "7031")
    assert sorted(one.strip('"') for one in found) == people


def test_an_ephemeral_discord_reply_is_for_whoever_gave_the_command():
    posts = [("raj", "Hi."), ("lin", "Hi.")]
    asked = {"flags": 68, "interaction_metadata": {"user": user("lin")}}
    assert having(read(discord("a", *posts, ("bot", "7031", asked))), "7031") == ["Bot", "Lin"]
    unasked = discord("a", *posts, ("bot", "7031", {"flags": 64}))
    assert having(read(unasked, warns="one person"), "7031") == []
