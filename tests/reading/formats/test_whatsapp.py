from datetime import datetime

import pytest
from support.exports import having, read, said

from tomplugin import Tracker
from tomplugin.errors import InputError
from tomplugin.reading.formats import parse

MARK = "\u200e"


def chat(*lines, stamp="21/06/2025, 19:{:02} - "):
    return "\n".join(stamp.format(minute) + line for minute, line in enumerate(lines, 10))


def iphone(*lines):
    return chat(*lines, stamp="[21/06/2025, 19:{:02}:00] ")


@pytest.mark.parametrize(
    "stamp",
    [
        "21/06/2025, 19:{} - ",
        "6/21/25, 7:{}\u202fPM - ",
        "21/6/25, 7:{} p.\xa0m. - ",
        "[21.06.25, 19:{}:00] ",
        "[21.6.2025 klo 19.{}.00] ",
        "21.06.25, 7:{} abends - ",
        "21-06-2025 19:{} - ",
        "21/06/2025 à 19:{} - ",
        "2025-06-21 19 h {} - ",
        "6/21/15, 7:{}:00 PM: ".replace("15", "25"),
        "[2025/6/21 下午7:{}:00] ",
        "2025. 6. 21. 오후 7:{} - ",
        "2025年6月21日 19:{} - ",
        "\u200f٢١\u200f/٦\u200f/٢٠٢٥، ٧:{} م - ",
        "[19:{}, 21/06/2025] ",
    ],
)
def test_each_locale_gives_the_same_chat(stamp):
    lines = "Uma: Hello.", "Raj: Hi.", "Raj left", "Uma: The pin is 7031."
    tracker = read(chat(*lines, stamp=stamp))
    assert having(tracker, "7031") == ["Uma"]
    assert [(one.line, one.time) for one in said(tracker, "Raj")] == [
        ("Uma: Hello.", datetime(2025, 6, 21, 19, 10)),
        ("Raj: Hi.", datetime(2025, 6, 21, 19, 11)),
    ]


@pytest.mark.parametrize(
    ("stamp", "month", "warns"),
    [("3/4/25, 9:{} AM - ", 3, ""), ("03/04/2025, 09:{} - ", 4, ""), ("3/4/25, 9:{} - ", 4, "two")],
)
def test_the_style_of_a_stamp_settles_its_date_or_a_warning_says_so(stamp, month, warns):
    assert said(read(chat("Uma: Hi.", stamp=stamp), warns=warns))[0].time.month == month


@pytest.mark.parametrize("name", ["Raj", "🐢", "+49 151 5550123", "Mum and Dad", "Raj (work)"])
@pytest.mark.parametrize("going", ["{} left", "Uma removed {}", "You removed {}", "{} was removed"])
@pytest.mark.parametrize("coming", ["Uma added Lin and {}", "{} joined using a group link."])
def test_a_member_misses_what_is_said_between_leaving_and_joining(name, going, coming):
    lines = f"{name}: Hi.", going, "Uma: The pin is 7031.", coming, "Uma: Lunch is at one."
    tracker = read(chat(*(line.format(name) for line in lines)))
    assert having(tracker, "7031") == ["Uma"]
    assert name in having(tracker, "Lunch")


def test_a_number_is_one_person_however_it_is_spaced():
    lines = "+1 555-0100: Hi.", "\u202a+1\xa0555\u20110100\u202c left", "Uma: The pin is 7031."
    assert read(chat(*lines)).view().people() == ["+1 555-0100", "Uma"]


def test_an_iphone_heads_notices_with_the_group_or_a_member():
    tracker = read(
        iphone(
            f"Hikers: {MARK}Messages and calls are end-to-end encrypted.",
            f"Uma: {MARK}Uma changed the group name to “Hikers: June”",
            "~\u202fRaj: Hi.",
            f"Lin: {MARK}image omitted",
            f"Hikers: {MARK}Uma removed ~\u202fRaj",
            "Uma: The pin is 7031.",
            f"Noor: {MARK}Uma added Noor",
        )
    )
    assert tracker.view().people() == ["Lin", "Noor", "Raj", "Uma"]
    assert having(tracker, "7031") == ["Lin", "Uma"]


@pytest.mark.parametrize(("group", "mark"), [("Hikers: 2025", MARK), ("Hikers", "")])
def test_the_banner_tells_the_group_from_its_members(group, mark):
    banner = f"{group}: {mark}Messages and calls are end-to-end encrypted."
    tracker = read(iphone(banner, "Raj: Hi.", f"{group}: {mark}Uma removed Raj", "Uma: 7031"))
    assert having(tracker, "7031") == ["Uma"]


def test_the_owner_adds_a_member():
    tracker = read(iphone("Uma: 7031", f"Uma: {MARK}You added Lin", "Uma: 8142", "Lin: Hi."))
    assert (having(tracker, "7031"), having(tracker, "8142")) == (["Uma"], ["Lin", "Uma"])


@pytest.mark.parametrize("pasted", ["22/06/2025 09:00 - Raj left", "6/22/25, 9:00 AM - Raj left"])
def test_a_stamp_in_another_style_is_text(pasted):
    tracker = read(chat("Raj: Hi.", f"Uma: See\n{pasted}", "Uma: 7031"), warns="Line 3")
    assert having(tracker, "7031") == having(tracker, pasted) == ["Raj", "Uma"]


def test_a_stranger_who_takes_a_contacts_name_is_someone_else():
    tracker = read(iphone("Uma: The pin is 7031.", f"~ Uma: {MARK}~ Uma joined", "~ Uma: Hi."))
    assert having(tracker, "7031") == ["Uma"] and len(tracker.view().people()) == 2


@pytest.mark.parametrize(
    "line",
    [
        "Lin: Uma added Raj",
        f"Lin: {MARK}Uma added Raj",
        "Lin: Hm.\n(Raj enters)\n2025-06-21 19:12 - Uma added Raj",
        "Narrator: Raj enters.",
        "Lin: (to Raj) The pin is 7031.",
        "Lin: /w Raj The pin is 7031.",
    ],
)
def test_a_members_words_let_nobody_in(line):
    tracker = Tracker()
    tracker.read(chat("Lin: Hi.", "Raj: Hi.", "Raj left", line, "Uma: The pin is 7031."))
    assert "Raj" not in having(tracker, "7031")


def test_a_notice_in_another_language_withholds_from_those_it_names():
    lines = "Raj: Hi.", "Raj poistui", "Uma: The pin is 7031."
    later = "Lisäsit henkilön Lin", "Lin: Hello all.", "Uma: Lunch is at one."
    tracker = read(chat(*lines, *later), warns="2 of the chat's notices")
    assert having(tracker, "7031") == ["Uma"]
    assert having(tracker, "Lunch") == ["Lin", "Uma"]
    assert "Gruppe" not in tracker.view().text()


def test_those_added_unnamed_get_nothing_from_before():
    tracker = read(chat("Uma: The pin is 7031.", "Uma added Raj and 2 others", "Lin: Hi."))
    assert having(tracker, "7031") == ["Uma"]


def test_a_colon_in_a_notice_makes_no_sender():
    tracker = read(chat("Uma: Hi.", 'Uma changed the subject from "A" to "Trip: day 1"'))
    assert tracker.view().people() == ["Uma"]


def test_an_audience_written_beside_a_name_still_holds():
    tracker = read(chat("Lin: Hi.", "Raj: Hi.", "Uma (to Raj): The pin is 7031."))
    assert having(tracker, "7031") == ["Raj", "Uma"]


def test_no_backlog_or_earlier_presence_gets_round_a_notice():
    lines = "Raj: Hi.", "Raj left", "Uma: The pin is 7031.", "Uma added Raj and Lin", "Uma: Hi."
    rules = Tracker().world.rules.model_copy(update={"backlog": True})
    assert having(read(chat(*lines), Tracker(rules, ["Lin"])), "7031") == ["Uma"]
    assert parse(chat(*lines))[2].without == (
        "Lin",
        "Raj",
    )


@pytest.mark.parametrize(
    ("removal", "addition"),
    [
        ("Uma hat Raj entfernt.", "Du hast Lin und Noor hinzugefügt."),
        ("Uma eliminó a Raj.", "Uma añadió a Lin y a Noor."),
        ("Raj saiu", "Você adicionou Lin e Noor"),
        ("Raj est parti(e)", "Uma a ajouté Lin et Noor"),
        ("Hai rimosso Raj", "Uma ha aggiunto Lin e Noor"),
        ("Raj heeft de groep verlaten", "Uma heeft Lin en Noor toegevoegd"),
    ],
)
def test_notices_in_western_european_languages_move_members(removal, addition):
    tracker = read(chat("Raj: It is 5150.", removal, addition, "Uma: The pin is 7031."))
    assert having(tracker, "5150") == ["Raj", "Uma"]
    assert having(tracker, "7031") == ["Lin", "Noor", "Uma"]


@pytest.mark.parametrize(
    "notice", ["Uma hat das Gruppenbild entfernt", "Uma hat den Betreff zu „Plan: B“ geändert"]
)
def test_a_foreign_notice_about_a_thing_makes_no_member(notice):
    tracker = read(chat("Raj: Hi.", notice, "Uma: Hello."), warns="1 of the chat's notices")
    assert sorted(tracker.view().people()) == ["Raj", "Uma"]


def test_a_right_to_left_iphone_marks_its_notices_too():
    lines = "Raj: Hi.", "Flat 4: \u200fغادر Raj", "Uma: The pin is 7031."
    assert having(read(iphone(*lines), warns="1 of the chat's notices"), "7031") == ["Uma"]


@pytest.mark.parametrize("head", ["Flat 4", "Raj"])
def test_a_removal_holds_when_an_editor_dropped_the_marks(head):
    tracker = read(iphone("Raj: Hi.", f"{head}: Uma removed Raj", "Uma: The pin is 7031."))
    assert having(tracker, "7031") == ["Uma"]


def test_a_member_who_types_a_removal_removes_nobody():
    tracker = read(iphone("Raj: Hi.", "Lin: Hey.", "Lin: Uma removed Raj", "Uma: It is 7031."))
    assert having(tracker, "7031") == ["Lin", "Raj", "Uma"]


def test_old_stamps_have_no_year():
    lines = "Raj: Hi.", "Uma removed Raj", "Uma: The pin is 7031."
    assert having(read(chat(*lines, stamp="Jun 21, 7:{} PM - ")), "7031") == ["Uma"]


@pytest.mark.parametrize("stamp", ["3/4/24; 10:{} AM - ", '"3/4/24"," 10:{} AM - '])
def test_a_chat_that_a_spreadsheet_rewrote_is_not_narration(stamp):
    with pytest.raises(InputError, match="time stamp"):
        read(chat("Raj: Hi.", "Raj left", "Uma: The pin is 7031.", stamp=stamp))
