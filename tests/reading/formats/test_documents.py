"""Every format gives the parts of the clean text, or an error that names the cause."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.load import dumps
from langchain_core.messages import HumanMessage, messages_to_dict

from tomplugin import limits
from tomplugin.errors import InputError, LimitError, TomError
from tomplugin.reading.formats import Attendance, Narration, Turn, parse

SAID = [("Ana", "Morning, all."), ("Dr. Zoë Ng", "We meet at 10:30."), ("Ana", "Note: be early.")]
TURNS = [Turn(*pair) for pair in SAID]
STORY = ["Ana entered the hall.", "She said: it is cold.", "Ben put 2 keys in the box."]
MESSAGES = [HumanMessage(text, name=name) for name, text in SAID]


def lines(shape, between="\n"):
    return between.join(
        shape.format(name=name, text=text, n=n) for n, (name, text) in enumerate(SAID, 1)
    )


@pytest.mark.parametrize(
    "shape",
    [
        "{name}: {text}",
        "{name} : {text}  \r",
        "  {name}:\t{text}",
        "{name}：{text}",
        "{name}:\n{text}\n",
        "**{name}**: {text}\n",
        "**{name}:** {text}",
        "- **{name}**: {text}",
        "<{name}> {text}",
        "[{name}]: {text}",
        "{n}. {name}: {text}",
        "> {name}: {text}",
        "[10:0{n}] {name}: {text}",
        "[10:0{n}:59] <{name}> {text}",
        "10:0{n} <@{name}> {text}",
        "(9:0{n} PM) {name}: {text}",
        "2024-03-12T10:0{n}:00Z {name}: {text}",
        "[2024-03-12 10:0{n}:00] **{name}**: {text}",
        "{name} (10:0{n}): {text}",
        "{name} [10:0{n} AM]: {text}",
        "12/03/2024, 10:0{n} - {name}: {text}",
        "3/12/24, 9:0{n}\u202fPM - {name}: {text}",
        "\u200e[12.03.24, 10:0{n}:07] {name}: {text}",
        "[10:0{n}, 12/03/2024] {name}: {text}",
        "10:0{n}:00 From {name} to Everyone: {text}",
        "10:0{n}:00 From {name} to Everyone:\n\t{text}",
        "{name} — Today at 10:0{n} AM\n{text}",
        "{name}  10:0{n} AM\n{text}\n",
        "{name}\n  10:0{n} AM\n{text}",
        "{n}\n00:00:0{n}.000 --> 00:00:0{n}.900\n{name}: {text}\n",
        "00:0{n}.000 --> 00:0{n}.900\n<v {name}>{text}</v>\n",
        "\x1b[32m{name}\x1b[0m: {text}",
    ],
)
def test_each_shape_of_line_gives_the_same_turns(shape):
    assert [turn._replace(manner="") for turn in parse(lines(shape))] == TURNS


@pytest.mark.parametrize(
    "top",
    [
        "\ufeff",
        "\n\n",
        "# Team call\n",
        "Team Call\n",
        "Notes from the call\n\n",
        "Team call\n=========\n",
        "Title: Team call\nDate: 12 March\n\n",
    ],
)
def test_a_title_is_not_part_of_the_conversation(top):
    assert parse(top + lines("{name}: {text}")) == TURNS


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([{"role": "user", "name": n, "content": t} for n, t in SAID], indent=2),
        json.dumps({"model": "m", "messages": [{"speaker": n, "text": t} for n, t in SAID]}),
        json.dumps([{"name": n, "content": [{"type": "text", "text": t}]} for n, t in SAID]),
        json.dumps(SAID),
        "\n".join(json.dumps({"type": "human", "name": n, "content": t}) for n, t in SAID),
        json.dumps(messages_to_dict(MESSAGES)),
        json.dumps([message.model_dump() for message in MESSAGES]),
        dumps(MESSAGES),
        f"```json\n{json.dumps(SAID)}\n```",
        f"// exported today\n{dumps(MESSAGES)}",
        "speaker,text\n" + lines('{name},"{text}"'),
        "Chat log\n\nTime;Text;Speaker\n" + lines("10:0{n};{text};{name}", "\n;;\n"),
        "Sender\tMessage\n" + lines("{name}\t{text}"),
        "| name | message |\n|---|---|\n" + lines("| {name} | {text} |"),
    ],
)
def test_messages_and_tables_give_the_same_turns(text):
    assert parse(text) == TURNS


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(STORY),
        "The Cold Hall\n\n" + "\n".join(STORY),
        "Chapter 1: The hall\n" + "\n".join(STORY),
        "\n".join(f"{n} {line}" for n, line in enumerate(STORY, 1)),
        "# Hall\n" + "\r\n".join(f"{n}) {line}" for n, line in enumerate(STORY, 1)),
        "\n".join(f"- {line}" for line in STORY),
    ],
)
def test_a_story_loses_its_title_and_numbers(text):
    assert parse(text) == [Narration("\n".join(STORY))]


@pytest.mark.parametrize(
    "text",
    [
        "The label reads: sugar.\nAna believes it.",
        "Ana whispers to Ben: the key is in the box.",
        "Ana had two things in her\nbag: a key and a pen.",
        "3 friends entered the hall.",
        "Ana entered the hall\nBen entered the hall",
        "Ana entered the hall\n\nBen entered the hall.",
        "小明说：钥匙在盒子里。",
    ],
)
def test_a_story_is_kept_whole(text):
    assert parse(text) == [Narration(text)]


@pytest.mark.parametrize("names", [("ana", "ben_92"), ("Мария", "أحمد"), ("सीता", "小明")])
def test_names_may_be_in_any_case_or_script(names):
    assert [turn.speaker for turn in parse("\n".join(f"{n}: ok" for n in names))] == list(names)


def test_a_person_has_one_spelling():
    parts = parse("Ana Ruiz: Hi.\nBen (to ana): Psst.\nANA RUIZ: What?")
    assert [(turn.speaker, turn.to) for turn in parts] == [
        ("Ana Ruiz", None),
        ("Ben", ("Ana Ruiz",)),
        ("Ana Ruiz", None),
    ]


def test_a_message_may_have_several_lines():
    text = "Two things.\nFirst: the van.\n\nI also need (if we can) some rope."
    assert parse(f"Ana: {text}\nBen: Fine.") == [Turn("Ana", text), Turn("Ben", "Fine.")]


def test_the_rest_of_a_whisper_stays_in_the_whisper():
    parts = parse("Ana (to Ben): Listen.\nCleo is being promoted.\nCleo: What?")
    assert parts[0].text.endswith("promoted.")


def test_a_turn_is_split_where_it_drops_to_a_whisper():
    parts = parse("Ana: Lovely soup. (whispering to Ben) It is awful.\nBen: Yes.")
    assert parts[:2] == [Turn("Ana", "Lovely soup."), Turn("Ana", "It is awful.", ("Ben",))]


@pytest.mark.parametrize(
    "document",
    [
        "12/03/2024, 10:01 - Ana: {}".format,
        lambda text: json.dumps([{"name": "Ana", "content": text}]),
        'speaker,text\nAna,"{}"'.format,
        lambda text: "Ana: " + text.replace("\n", "\n    "),
    ],
)
def test_text_inside_a_message_speaks_for_nobody_else(document):
    text = "Hello.\nBen: I agree.\n(Cleo enters)"
    assert parse(document(text)) == [Turn("Ana", text)]


def test_whatsapp_notices_are_narration_or_nothing():
    parts = parse(
        "12/03/2024, 10:00 - Messages and calls are end-to-end encrypted. Tap to learn more.\n"
        "12/03/2024, 10:01 - +44 7700 900123: Hello\n"
        "12/03/2024, 10:02 - Ben left"
    )
    assert parts == [Turn("+44 7700 900123", "Hello"), Narration("Ben left", direction=True)]


def test_a_heading_lists_who_is_there():
    parts = parse("Present: Ana (chair), Ben and Cleo\nAna: Hi.")
    assert parts[0] == Attendance(("Ana", "Ben", "Cleo"))


def test_stated_audiences_survive_in_messages_and_tables():
    label = {"tomplugin": {"kind": "say", "to": ["Ben"], "bcc": ["Cleo"]}}
    expected = [Turn("Ana", "Psst.", ("Ben",), ("Cleo",))]
    assert parse(dumps([HumanMessage("Psst.", name="Ana", additional_kwargs=label)])) == expected
    assert parse("speaker,to,bcc,text\nAna,Ben,Cleo,Psst.") == expected
    assert parse("speaker,text\nAna (to Ben),Psst.")[0].to == ("Ben",)


def test_roles_name_unnamed_speakers_and_tool_traffic_is_left_out():
    messages = [
        {"role": "system", "content": "(Ben leaves)"},
        {"role": "user", "content": "Look it up."},
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
        {"role": "tool", "content": "4412"},
        {"type": "ai", "content": "Done."},
    ]
    assert parse(json.dumps(messages)) == [
        Narration("Ben leaves", direction=True),
        Turn("user", "Look it up."),
        Turn("assistant", "Done."),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[{"name": "Ana", "content": "Hi"},', "damaged at line 1"),
        ("[]", "no messages"),
        ('{"name": "Ana"}', 'Message 1 has no "content"'),
        ('{"content": "Hi"}', 'Message 1 has no "name"'),
        ('{"name": "Ana", "content": "Hi", "to": 7}', "audience"),
        ('{"a":' * 100_000, "nested too deeply"),
        ("speaker,when\nAna,noon", 'no "text" column'),
        ("timestamp,sender,to\n1,Ana,Ben", 'no "text" column'),
        ("speaker,text\n", "no messages"),
        ("speaker,text\nAna,Hi\nBen,Well, no", "Line 3 of the table has more cells"),
        ('speaker,text\nAna,"Hi\nBen,Hello\n', "Line 2 of the table"),
    ],
    ids=lambda value: value[:30],
)
def test_a_damaged_document_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)


def test_too_many_speakers_are_refused():
    with pytest.raises(LimitError, match="participants"):
        parse("\n".join(f"P{n}: hi" for n in range(limits.PARTICIPANTS + 1)))


PIECES = ["Ana", "Ben", ": ", "\n", "(", ")", "[", "]", "*", "<", ">", " to ", "10:01 ", ",", '"']


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, "{", "speaker,text\n", " ", "whispering"])).map("".join))
def test_any_text_gives_parts_or_a_one_line_error(text):
    try:
        speakers = [part.speaker for part in parse(text) if isinstance(part, Turn)]
    except TomError as error:
        assert "\n" not in str(error)
    else:
        assert all(speaker.strip() and "\n" not in speaker for speaker in speakers)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('who_spoke,what\nAna,"The code is 4412."', 'no "speaker" and "text" columns'),
        ("Ana,Hello there.\nBen,Hello.", 'no "speaker" and "text" columns'),
        ("<html><body><p>Ana and Ben met.</p></body></html>", "web page"),
    ],
)
def test_what_is_neither_a_story_nor_a_known_table_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse(text)
