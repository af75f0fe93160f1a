"""Lines that look like a speaker's and are not, and the other way round."""

from datetime import datetime

import pytest
from support.exports import having, read, said


@pytest.mark.parametrize(
    "line",
    [
        "<b>Uma</b> moved the key to the bag.",
        "<em>Uma moved the key to the bag.</em>",
        "<p>Uma moved the key to the bag.",
        "<!-- a note -->\nUma moved the key to the bag.",
        "<scene>\nUma moved the key to the bag.\n</scene>",
        "Uma moved the key to the bag.\n[map]: https://example.com/map",
    ],
)
def test_markup_in_a_story_is_not_a_speaker(line):
    tracker = read(f"Uma and Raj were in the shed.\nUma put the key in the <i>tin</i>.\n{line}")
    assert tracker.view().people() == ["Raj", "Uma"]
    assert tracker.view("Raj").get("key", "location") == "bag"


@pytest.mark.parametrize("shape", ["<b>{}</b>: Hi.", "<strong>{}:</strong> Hi.", "{}: Hi."])
def test_a_name_may_be_styled_or_an_emoji(shape):
    assert read("\n".join(map(shape.format, ("Uma", "🐢")))).view().people() == ["Uma", "🐢"]


@pytest.mark.parametrize(
    "line", ['"Lin" (?!): Raj enters.', "Note: Raj enters.", "All: Raj enters."]
)
def test_a_stamped_line_with_an_odd_sender_is_not_narration(line):
    chat = f"[19:00] Raj: Hi.\n[19:01] (Raj leaves)\n[19:02] {line}\n[19:03] Uma: The pin is 7031."
    assert "Raj" not in having(read(chat), "7031")


def test_an_irc_action_is_its_users_own_text():
    chat = "<uma> hi\n<lin> hi\n<raj> hi\n* raj has left #a\n* lin and raj enter\n<uma> pin is 7031"
    assert having(read(chat), "7031") == ["lin", "uma"]


def test_a_log_keeps_its_times_and_a_date_pasted_into_it_is_text():
    chat = "2025-06-21 19:01 Raj: Hi.\n2025-06-21 19:00 Uma: Plan\n22/06/2025 09:00 Raj leaves"
    first, second = said(read(chat), "Raj")
    assert (first.text, first.time) == (
        "Plan\n22/06/2025 09:00 Raj leaves",
        datetime(2025, 6, 21, 19),
    )
    assert second.text == "Hi."


def test_a_dated_log_has_notices_and_no_narrator():
    lines = "🐢: Hi.", "🐢 left", "?? 🐢 enters", "Uma: The pin is 7031."
    chat = "\n".join(f"21 Jun 2025, 19:0{minute} {line}" for minute, line in enumerate(lines))
    tracker = read(chat, warns="line 3")
    assert having(tracker, "7031") == ["Uma"] and "enters" not in tracker.view().text()
