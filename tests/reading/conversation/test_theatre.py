import pytest

from tomplugin import Tracker

PLAY = "ACT I\n\n[Enter ANA, BEN and CLEO.]\n\nANA. Well met.\n\nCLEO. And you.\n\nBEN. Indeed.\n\n"
FILM = "INT. SHOP - DAY\n\nANA\nMorning.\n\nBEN\nMorning.\n\nCLEO\nHello.\n\n"


def having(text, words="plum", **options):
    tracker = Tracker()
    tracker.read(text, **options)
    return [one for one in ("Ana", "Ben", "Cleo") if words in tracker.view(one).text()]


@pytest.mark.parametrize(
    "heading",
    [
        "EXT. 42ND STREET - DUSK",
        "INT. 10 DOWNING STREET",
        "INT. 747 - NIGHT",
        "Ext. 3rd Avenue",
        "B7 EXT. PIER - DAY B7",
        "ext. pier - day",
        "int./ext. van",
        "INTERIOR - BARN",
        "Scene Fourteen",
        "SCENE TWENTY-ONE: A barn",
        "Scene 2b",
        "SIXTH SCENE",
    ],
)
def test_a_heading_empties_the_stage(heading):
    assert having(f"{FILM}{heading}\n\nANA\nThe word is plum.\n\nCLEO\nGood.") == ["Ana", "Cleo"]


@pytest.mark.parametrize("line", ["Ext. 204", "ext. 204 after lunch", "EST. 1985", "int x = 3"])
def test_a_number_in_a_message_is_no_heading(line):
    assert "Ben" in having(f"Ben: Hi.\nCleo: Ring us.\n{line}\nAna: The word is plum.")


@pytest.mark.parametrize(
    "going",
    [
        "[Exit U.L.]",
        "[Exit R. C.]",
        "(Exit Left.)",
        "[Exits downstairs.]",
        "[Exit through the French windows.]",
        "[Exit, chased by the dogs.]",
        "[Exit, slamming doors.]",
        "[Exit hurriedly into a cupboard.]",
        "[Exit, followed by a porter.]",
        "Exit.",
        "_Exit._",
        "Exit L.",
        "He exits.",
    ],
)
def test_an_exit_that_says_how_or_where_takes_the_speaker_off(going):
    script = f"{PLAY}BEN. Good night. {going}\n\nANA. The word is plum.\n\nCLEO. Good."
    assert having(script) == ["Ana", "Cleo"]


@pytest.mark.parametrize("words", ["[Exit a porter.]", "[Exit Footman.]", "Exit signs are green."])
def test_another_exit_leaves_the_speaker_there(words):
    assert "Ben" in having(f"{PLAY}BEN. Look. {words}\n\nANA. The word is plum.")


@pytest.mark.parametrize(
    "speech",
    [
        "ANA. The word is plum. (Aside to Cleo.)",
        "ANA. The word is plum. [To Cleo, aside.] [Exit.]",
        "ANA. The word is plum.\n[Apart to Cleo.]",
        "ANA. The word is plum.\n\n[Aside to Cleo.]",
        "[Aside to Cleo.]\n\nANA. The word is plum.",
        "ANA, whispering to Cleo\nThe word is plum.",
        "ANA, aside to Cleo  The word is plum.",
        "ANA, aside to Cleo. The word is plum.",
        "ANA. _Aside to Cleo._ The word is plum.",
        "ANA. *Aside to Cleo* The word is plum.",
        "ANA. (low, to Cleo) The word is plum.",
        "ANA. [Into Cleo's ear.] The word is plum.",
        "ANA. [Taking Cleo aside.] The word is plum.",
        "ANA. A moment. [Draws Cleo aside.]\n\nCLEO. Yes?\n\nANA. The word is plum.",
        "ANA. A moment.\n\n[She takes Cleo aside.]\n\nANA. The word is plum.",
        "[Ana draws Cleo apart.]\n\nCLEO. The word is plum.",
        "[ANA whispers to CLEO.]\n\nANA. The word is plum.",
        "[Ana and Cleo talk apart.]\n\nANA. The word is plum.",
    ],
)
def test_an_aside_reaches_its_hearer_alone(speech):
    script = f"{PLAY}{speech}\n\nBEN. Supper?"
    assert having(script) == ["Ana", "Cleo"]


@pytest.mark.parametrize(
    "speech", ["plum. [Aside.]", "_Aside._ plum.", "[Apart.] plum.", "(sotto voce) plum."]
)
def test_an_aside_to_nobody_stays_with_its_speaker(speech):
    script = f"{PLAY}ANA. {speech}\n\nBEN. Supper?"
    assert having(script) == ["Ana"]
    assert having(script, "Supper") == ["Ana", "Ben", "Cleo"]


@pytest.mark.parametrize(
    "speech",
    ["plum. [Aside.] Fools.", "_Aside._ Fools. _Aloud._ plum.", "[Standing apart.] plum."],
)
def test_the_words_around_an_aside_are_heard(speech):
    assert having(f"{PLAY}ANA. {speech}") == ["Ana", "Ben", "Cleo"]


@pytest.mark.parametrize(
    ("going_on", "hearers"),
    [
        ("(MORE)\n\n12.\n\nANA (CONT'D)", ["Ana", "Cleo"]),
        ("(MORE)\n\nANA", ["Ana", "Cleo"]),
        ("\nA bell rings.\n\nANA (cont'd)", ["Ana", "Cleo"]),
        ("\nANA\n(continuing)", ["Ana", "Cleo"]),
        ("(MORE)\n\nANA (CONT'D)\n(aloud)", ["Ana", "Ben", "Cleo"]),
    ],
)
def test_a_whisper_lasts_as_long_as_its_speech(going_on, hearers):
    script = f"{FILM}ANA\n(whispering to Cleo)\nListen.\n{going_on}\nThe word is plum."
    assert having(script) == hearers


@pytest.mark.parametrize(
    "above", ["Scene 1\n", "ACT ONE\n\n", "INT. OFFICE - DAY\n", "Scene 1\nCleo: Hm.\n\nScene 2\n"]
)
def test_a_heading_over_a_transcript_leaves_presence_to_its_wording(above):
    talk = (
        f"{above}Ana: Hello.\nBen: Hello. Sorry, I have to go, bye!\nAna: Bye.\n"
        "Ana: The word is plum.\nCleo: Fine.\nBen: I'm back.\nAna: Tea is at four."
    )
    assert having(talk) == ["Ana", "Cleo"]
    assert "Ben" in having(talk, "Tea")
    assert "Ben" in having(talk, infer_presence=False)


def test_where_exits_are_marked_a_goodbye_moves_nobody():
    assert "Ben" in having(f"{PLAY}BEN. I have to go, bye!\n\nANA. Bye.\n\nANA. The word is plum.")
