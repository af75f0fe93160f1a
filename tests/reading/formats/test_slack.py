import json
import shutil
from datetime import UTC, datetime

import pytest
from support.exports import having, read, said

from tomplugin.cli.opening import open_tracker
from tomplugin.errors import InputError, LimitError
from tomplugin.reading.formats import files, read_text


def post(second, user, text="", **fields):
    return {
        "type": "message",
        "user": user,
        "ts": f"17500000{second:02}.000200",
        "text": text,
    } | fields


FILES = {
    "users.json": [
        {"id": "U1", "name": "uma", "profile": {"real_name": "Uma"}},
        {"id": "U2", "name": "raj", "real_name": "Raj", "profile": {}},
        {"id": "U3", "name": "lin", "profile": {"real_name": "", "display_name": "Lin"}},
        {"id": "U4", "name": "noor", "profile": {"real_name": "Noor"}},
        {"id": "U5", "name": "olga", "deleted": True, "profile": {"real_name": "Olga"}},
    ],
    "channels.json": [{"id": "C1", "name": "general", "members": ["U1", "U2", "U3", "U4"]}],
    "groups.json": [{"id": "G1", "name": "pay", "members": ["U1", "U3"]}],
    "dms.json": [{"id": "D1", "members": ["U1", "U4"]}],
    "mpims.json": [{"id": "G2", "name": "mpdm-a", "members": ["U2", "U3", "U4"]}],
    "integration_logs.json": [{"user_id": "U1"}],
    "general/2025-06-15.json": [
        post(1, "U1", "The demo is on Monday."),
        post(2, "U5", "Hello &amp; bye <@U2> <!here> <#C1|general> <https://example.com|plan>"),
        post(20, "U2", "Noted.", thread_ts="1750000001.000200"),
        {"subtype": "bot_message", "bot_id": "B1", "username": "Uma", "ts": "1750000021.0"}
        | {"text": "", "attachments": [{"fallback": "Build 77 passed"}]},
        post(22, "U3", files=[{"name": "map.png"}]),
        post(30, "U1", "The room is booked."),
    ],
    "pay/2025-06-15.json": [
        post(3, "U2", "The budget is 900."),
        post(4, "U2", subtype="group_leave"),
        post(5, "U1", "The pin is 7031."),
        post(6, "U3", subtype="group_join"),
        post(7, "U1", "The demo is on Friday."),
    ],
    "D1/2025-06-15.json": [post(8, "U1", "Your bonus is 250.")],
    "mpdm-a/2025-06-15.json": [post(9, "U2", "The cake is lemon.")],
}
UMA = "Uma (uma)"


@pytest.fixture
def folder(tmp_path):
    for name, value in FILES.items():
        path = tmp_path / "outer" / "export" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(value))
    return tmp_path / "outer" / "export"


def test_each_conversation_reaches_its_members_at_the_time(folder):
    tracker = read(folder)
    assert having(tracker, "Monday") == ["Lin", "Noor", "Raj", UMA]
    assert having(tracker, "900") == ["Raj", UMA]
    assert having(tracker, "7031") == [UMA]
    assert having(tracker, "bonus") == ["Noor", UMA]
    assert having(tracker, "lemon") == ["Lin", "Noor", "Raj"]
    assert [tracker.view(one).get("demo", "time") for one in ("Lin", "Raj")] == ["Friday", "Monday"]


def test_an_account_that_is_not_listed_gets_nothing_after_its_last_post(folder):
    assert having(read(folder), "booked") == ["Lin", "Noor", "Raj", UMA]


def test_markup_files_bots_times_and_threads_are_kept(folder):
    tracker = read(folder)
    first, greeting, _, _, reply, bot, photo, _ = said(tracker, "Raj")
    assert greeting.text == "Hello & bye @Raj @here #general plan (https://example.com)"
    assert (bot.line, photo.line) == ("Uma (B1): Build 77 passed", "Lin: [attachment: map.png]")
    assert first.time == datetime(2025, 6, 15, 15, 6, 41, 200, UTC) and first.channel == "general"
    assert tracker.view("Raj").replied_to(reply) == first


def test_a_thread_survives_saving_and_shows_no_parent_that_was_missed(tmp_path):
    posts = [post(1, "U1", "7031"), post(2, "U2", subtype="channel_join")]
    read([*posts, post(3, "U1", "Done.", thread_ts=posts[0]["ts"])]).save(tmp_path / "log")
    tracker = open_tracker(str(tmp_path / "log"))
    assert tracker.view("U1").replied_to(said(tracker, "U1")[-1]).text == "7031"
    assert tracker.view("U2").replied_to(said(tracker, "U2")[-1]) is None


@pytest.mark.parametrize("wrapped", [False, True])
def test_a_zip_opens_as_its_folder_does(folder, tmp_path, wrapped):
    archive = shutil.make_archive(tmp_path / "export", "zip", folder.parent if wrapped else folder)
    assert open_tracker(archive).view("Lin").text() == read(folder).view("Lin").text() != ""


def test_the_host_can_go_on_in_a_channel(folder):
    tracker = read(folder)
    tracker.say("Lin", "The safe is open.", channel="pay")
    assert having(tracker, "safe") == ["Lin", UMA]


def test_the_reply_of_the_api_runs_newest_first():
    posts = [post(3, "U1", "7031"), post(2, "U2", subtype="channel_leave"), post(1, "U2", "Hi.")]
    assert having(read({"ok": True, "messages": posts}), "7031") == ["U1"]


def test_a_damaged_day_is_named(folder):
    (folder / "pay/2025-06-15.json").write_text('[{"user": ')
    with pytest.raises(InputError, match=r"pay/2025-06-15\.json.*damaged"):
        read_text(folder)


def test_a_zip_that_unpacks_too_large_is_refused(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_MOST_BYTES", 1_000)
    with pytest.raises(LimitError, match="too large"):
        read_text(shutil.make_archive(tmp_path / "export", "zip", folder))


@pytest.mark.parametrize("where", [{}, {"channel": "C1"}, {"channel": "C1", "channel_type": "C"}])
def test_events_move_members_and_are_not_posts(where):
    def event(second, kind, user):
        return where | {
            "type": kind,
            "user": user,
            "channel": "C1",
            "event_ts": f"175000000{second}",
        }

    events = [
        post(1, "U2", "Hi.", **where),
        event(2, "member_left_channel", "U2"),
        event(3, "reaction_added", "U2"),
        post(4, "U1", "The pin is 7031.", **where),
        event(5, "member_joined_channel", "U3"),
        post(6, "U1", "Welcome.", **where),
    ]
    tracker = read(events, warns="another event")
    assert having(tracker, "7031") == ["U1"]
    assert having(tracker, "Welcome") == ["U1", "U3"]
    assert len(said(tracker)) == 3


def test_words_in_blocks_are_read_once(folder):
    def section(text):
        return {"type": "section", "text": {"type": "mrkdwn", "text": text}}

    pieces = [{"type": "text", "text": "Thanks "}, {"type": "user", "user_id": "U2"}]
    rich = {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": pieces}]}
    buttons = {"type": "actions", "elements": [{"type": "button", "text": {"text": "Undo"}}]}
    posts = [
        post(40, "U4", blocks=[section("Build 78 failed"), buttons]),
        post(41, "U4", "Alert", blocks=[section("Disk full")]),
        post(42, "U4", attachments=[{"blocks": [section("Fixed")], "fallback": "[no preview]"}]),
        post(43, "U4", blocks=[rich]),
        post(44, "U4", "*Thanks* <@U2>", blocks=[rich]),
    ]
    (folder / "general" / "2025-06-16.json").write_text(json.dumps(posts))
    texts = [one.text for one in said(read(folder))[-5:]]
    assert texts == ["Build 78 failed", "Alert\nDisk full", "Fixed", "Thanks @Raj", "*Thanks* @Raj"]
