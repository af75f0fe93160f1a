import json

import pytest

from tomplugin.reading.formats import Turn, parse


def last_turn(text):
    return [part for part in parse(text) if isinstance(part, Turn)][-1]


@pytest.mark.parametrize(
    "layout",
    [
        "04/05/2024, 10:00 - Uma: Hello\n04/05/2024, 10:01 - Raj: {}",
        "10:00:00 From Uma to Everyone:\n\tHello\n10:00:09 From Raj to Everyone:\n\t{}",
    ],
)
@pytest.mark.parametrize(
    "post",
    [
        "*Secret garden* tour starts at ten",
        "[Private] car park is shut",
        "(Confidential draft) see the folder",
        "*To Let* two rooms",
        "*Staff only* lunch on Monday",
        "*Note to self* get stamps",
        "*Whispering Pines* walk is off",
        "*Message to Parents* bring coats",
        "Seats are left. (message me privately) Starts at six.",
        "Seats are left. (DM for details) Starts at six.",
    ],
)
def test_a_label_in_a_post_is_part_of_its_words(layout, post):
    turn = last_turn(layout.format(post))
    assert (turn.text, turn.to) == (post, None)


@pytest.mark.parametrize("fields", [{}, {"id": 7}, {"timestamp": "2024-05-04T10:00:00"}])
@pytest.mark.parametrize("field", ["speaker", "sender"])
@pytest.mark.parametrize(
    "note",
    [
        "(whispers to Uma)",
        "*leans over and whispers to Uma*",
        "(quietly, to Uma)",
        "[DM to Uma]",
        "[Private message for Uma]",
        "(to Uma)",
        "(Uma only)",
        "(in Uma's ear)",
        "(only Uma can hear)",
    ],
)
def test_a_whisper_written_in_a_record_holds(note, field, fields):
    texts = {"Uma": "Hello", "Raj": f"{note} The pin is 7031."}
    records = [{field: name, "text": text, **fields} for name, text in texts.items()]
    assert last_turn(json.dumps(records)).to == ("Uma",)


def test_a_private_label_in_a_record_of_no_known_program_withholds_it():
    texts = {"Uma": "Hello", "Raj": "[Private] The pin is 7031."}
    records = [{"sender": name, "text": text, "id": name} for name, text in texts.items()]
    assert last_turn(json.dumps(records)).to == ()


def test_an_entrance_on_its_own_line_is_no_part_of_an_unfinished_speech():
    parts = parse("Uma: the pin is 7031\nRaj: noted\n(Enter Kit)\nKit: morning")
    assert [part.text for part in parts][1:3] == ["noted", "Enter Kit"]
