"""Meetings and chats that were saved as text, with a name and a time above each message."""

import pytest
from support.exports import having, read, said

from tomplugin.errors import InputError

TEAMS = """Weekly sync-20250621_100000-Meeting Recording
June 21, 2025, 10:00AM
32m 5s

Devi, Uma started transcription

Devi, Uma   0:03
The room is 5150.
I hear that the client left the meeting

Rao, Raj (Guest)   0:10
Noted.
Rao, Raj (Guest) left the meeting
Lin Wu joined the meeting

Devi, Uma   1:02:30
The pin is 7031.
"""


def test_a_teams_transcript_has_surnames_first_and_people_who_come_and_go():
    tracker = read(TEAMS)
    assert having(tracker, "5150") == ["Devi, Uma", "Rao, Raj"]
    assert having(tracker, "7031") == ["Devi, Uma", "Lin Wu"]
    assert sorted(tracker.view().people()) == ["Devi, Uma", "Lin Wu", "Rao, Raj"]


@pytest.mark.parametrize("heading", ["[{}] 10:0{}:00", "[10:0{1} AM] {0}"])
def test_a_name_or_a_time_may_be_in_brackets(heading):
    lines = (f"{heading.format(name, n)}\nHello." for n, name in enumerate(["Uma", "Raj Rao"]))
    assert [one.speaker for one in said(read("\n\n".join(lines)))] == ["Uma", "Raj Rao"]


def test_a_zoom_chat_copied_from_its_window_keeps_direct_messages():
    tracker = read(
        "Lin to Everyone 10:01 AM\nIt is 5150.\n\nUma to Raj (Direct Message) 10:02 AM\nIt is 7031."
    )
    assert having(tracker, "5150") == ["Lin", "Raj", "Uma"]
    assert having(tracker, "7031") == ["Raj", "Uma"]


def test_a_zoom_chat_in_any_other_language_is_refused():
    with pytest.raises(InputError, match="Zoom"):
        read("10:01:00 開始 Lin に 全員:\n\tHello.\n10:01:10 開始 Uma に Raj(DM):\n\tIt is 7031.")


def test_an_irc_log_may_list_joins_and_quits():
    tracker = read(
        "[10:00] <uma> It is 5150.\n[10:00] <raj> Yes.\n[10:01] *** Quits: raj (r@example.com)\n"
        "[10:02] *** Joins: lin (l@example.com)\n[10:03] <uma> It is 7031."
    )
    assert having(tracker, "5150") == ["raj", "uma"]
    assert having(tracker, "7031") == ["lin", "uma"]


def test_a_log_in_columns_with_no_header_is_not_narration():
    with pytest.raises(InputError, match="no header"):
        read("2025-01-01 10:00:00\tuma\tIt is 7031.\n2025-01-01 10:01:00\t<--\traj has quit")
