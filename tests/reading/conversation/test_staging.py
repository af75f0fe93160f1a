import re

import pytest

from tomplugin import Tracker
from tomplugin.reading.formats import Turn, parse

# Each number in a script is a line's mark. The dictionary gives the marks that each person gets.
SCRIPTS = {
    "he and she are whoever spoke last": (
        """[Enter Ana, Ben and Cleo.]
Ana: Farewell, I must be gone, 101.
Ben: Go then, 102.
[He exits.]
Ana: Stay, 103.
[She exits.]
Cleo: Alone, 104.""",
        {"Ana": "101 102 103", "Ben": "101 102", "Cleo": "101 102 103 104"},
    ),
    "whoever goes on speaking did not exit": (
        """[Enter Ana, Ben and Cleo.]
Ben: Well, 101.
Ana: Off with you both, 102.
[They exit.]
Ana: At last, 103.
[Re-enter Sir Ben, with a letter from Cleo.]
Ben: News, 104.""",
        {"Ana": "101 102 103 104", "Ben": "101 102 104", "Cleo": "101 102"},
    ),
    "exeunt with exceptions": (
        """Enter Ana, Ben, Cleo and Dev.
Ana: Go, 101.
Exeunt all but Ana and Dev.
Ana: Listen, 102.
Enter Ben and Cleo.
Ben: Here, 103.
Cleo: And I, 104. [Exeunt. Manet Dev.]
Dev: So, 105.""",
        {"Ben": "101 103 104", "Ana": "101 102 103 104", "Dev": "101 102 103 104 105"},
    ),
    "roles enter in groups, and a disguise is nobody": (
        """[Enter Ana, disguised as Ben.]
Ana: Hush, 101.
[Enter two Guards.]
Ana: Who goes there, 102?
First Guard: We do, 103.
Second Guard: Aye, 104.
[Guards exit.]
Ana: Gone, 105.
[Enter Ben.]
Ben: Hello, 106.""",
        {"Ben": "106", "First Guard": "102 103 104", "Second Guard": "102 103 104"},
    ),
    "a printed play": (
        """THE LOST KEY

DRAMATIS PERSONAE
ANA, a locksmith.
BEN, her brother.

ACT I

SCENE I. A cellar.

 Enter Ana, Ben and
 Lady Cleo.

ANA.
The door is shut, 101,
And so it stays.

BEN.
[_Aside._] Ana, you fool, 102.
[_Aloud._] Quite so, 103.

CLEO.
[_Aside to Ana._] Watch him, 104.

 [_Exit._]

BEN.
She is gone, 105.

 [_Exeunt._]

SCENE II. A street.

CLEO.
Cold tonight, 106.

DEV.
It is, 107. [_Exit Dev, pursued by a dog._]

CLEO.
Poor man, 108.""",
        {
            "Ana": "101 103 104 105",
            "Ben": "101 102 103 105",
            "Cleo": "101 103 104 106 107 108",
            "Dev": "106 107",
        },
    ),
    "cues beside the speech": (
        """ANA. Tea, 101?
BEN. (Sitting down.) Please, 102. (He goes out.)
ANA. He never stays, 103.
MRS. DALE. (aside) Nor would I, 104.

(BEN comes back in, unseen.)

ANA. I sold his piano, 105.""",
        {"Ben": "101 102 105", "Ana": "101 102 103 105", "Mrs. Dale": "101 102 103 104 105"},
    ),
    "cues in ordinary letters": (
        """Enter Ana and Ben.

Ana. The key is lost, 101.

Ben. Then I shall look, 102. [Exit.

Ana. Let him, 103.

Enter Ben.

Ben. No luck, 104.""",
        {"Ben": "101 102 104", "Ana": "101 102 103 104"},
    ),
    "a screenplay": (
        """FADE IN:

1  INT. KITCHEN - NIGHT

ANA (30s), BEN and CLEO sit at the table. A photo of Dev hangs on the wall.

                    ANA
               (to Ben)
          The review is on Tuesday, 101.

                    ANA (CONT'D)
               (whispering to Ben)
          The code is 102.
               (beat)
          Remember it, 103.

Cleo stands. She leaves.

                    BEN (V.O.)
          I never trusted her, 104.

                    EVE (O.S.)
          Dinner, 105!

Dev walks in.

                    DEV
          Evening, 106.

                                        CUT TO:

EXT. GARDEN - LATER

A DOG BARKS

                    CLEO
          Where is everyone, 107?

                    BEN
          Indoors, 108.

FADE OUT.""",
        {
            "Ana": "101 102 103 105 106",
            "Ben": "101 102 103 104 105 106 107 108",
            "Cleo": "101 107 108",
            "Dev": "106",
            "Eve": "105",
        },
    ),
    "scenes in a transcript": (
        """Scene 1: The office
Ana: The code is 101.
Ben: Noted, 102.

Scene 2: The lift
Ben: Nice day, 103.
Cleo: It is, 104.""",
        {"Ana": "101 102", "Ben": "101 102 103 104", "Cleo": "103 104"},
    ),
    "a blank line under each cue": (
        """ACT ONE

ANA

Is anyone there, 101?

BEN

Only me, 102.

BEN exits.

ANA

Good, 103.""",
        {"Ben": "101 102", "Ana": "101 102 103"},
    ),
    "a screenplay with a title page": (
        """Title: The Spare Key
Author: A. Writer
Contact:
    12 Mill Lane

INT. SHOP - DAY

ANA
We close at five, 101.

BEN
(leaving)
Then I'm off, 102.

Ana checks the till and reads its label:

ANA
Short again, 103.

Ben is standing at the counter.

BEN
Forgot my hat, 104.

Ben walks out.

ANA
At last, 105.

BEN
And my scarf, 106.""",
        {"Ben": "101 102 104 106", "Ana": "101 102 103 104 105 106"},
    ),
    "an e-book, with italics and wrapped directions": (
        """The Lodger, a comedy

Author: A. Writer

Language: English

FIRST ACT

MRS. DALE.  [_Sitting down_.]  Tea, 101?

BEN [rising, and crossing slowly to the window with his
hands behind him] Not for me, 102.

CLEO.  Nor me, 103.  [_Kisses_ MRS. DALE _and goes
out_.]

BEN.  She suspects, 104.

[_He opens the door for_ DEV.]

MRS. DALE.  Come with me, Ben, 105 [she goes out with Ben].

DEV.  Alone, 106.

ACT SECOND.

CLEO.  Morning, 107.

BEN.  Is it, 108?

End of the Project Gutenberg EBook

DEV.  A licence, 109.""",
        {
            "Cleo": "101 102 103 107 108",
            "Ben": "101 102 103 104 105 107 108",
            "Dev": "105 106",
            "Mrs. Dale": "101 102 103 104 105",
        },
    ),
    "a wrapped line is no cue": (
        """ACT I

Ana.  I shall be away for the whole of 101
July.  It cannot be helped.

Ben.  So you said, 102.

Cleo.  Twice, 103.

[Ben and Cleo go into the dining room.]

Ana.  Good riddance, 104.

Ana.  And peace, 105.""",
        {"Ben": "101 102 103", "Ana": "101 102 103 104 105"},
    ),
    "cues above verse and beside prose": (
        """Scene 1
=======
[Enter Ana, Ben and Cleo.]

ANA  Well met, 101.

BEN, [aside]  Ill met, 102.

CLEO
I will not stay, 103.\t[She exits.]

ANA
Then she is gone, 104.

BEN  She is, 105.""",
        {"Ana": "101 103 104 105", "Cleo": "101 103"},
    ),
    "no blank lines": (
        "INT. HALL - DAY\nANA\nHi, 101.\nBEN\nBye, 102.\nBen leaves.\nANA\nAlone, 103.",
        {"Ben": "101 102", "Ana": "101 102 103"},
    ),
    "one comes as another goes": (
        """[Enter Ana and Ben.]
Ana: Quick, 101.
[Exit Ben, and enter Cleo.]
Cleo: Well, 102?
[Ana exits with Cleo. Enter Ben.]
Ben: Empty, 103.""",
        {"Ben": "101 103", "Ana": "101 102", "Cleo": "102"},
    ),
}


def read(script):
    tracker = Tracker()
    tracker.read(script)
    return tracker


@pytest.mark.parametrize(("script", "expected"), SCRIPTS.values(), ids=SCRIPTS)
def test_each_character_hears_only_what_is_said_before_them(script, expected):
    tracker = read(script)
    heard = {one: " ".join(re.findall(r"1\d\d", tracker.view(one).text())) for one in expected}
    assert heard == expected


def test_headings_and_transitions_are_nobody():
    people = read(SCRIPTS["a screenplay"][0]).view().people()
    assert sorted(people) == ["Ana", "Ben", "Cleo", "Dev", "Eve"]


def test_action_moves_things_before_those_who_are_there():
    tracker = read(
        "INT. HALL - DAY\n\nAna puts the key in the box.\n\nBEN\nSee you.\n\nBen exits.\n\n"
        "Ana moves the key to the drawer.\n\nANA\nThere."
    )
    assert tracker.ask("Where will Ben look for the key?").text == "box"
    assert tracker.ask("Where is the key?").text == "drawer"


@pytest.mark.parametrize(
    "message",
    [
        "look at my script\nINT. VAULT - NIGHT\n\nCLEO\nI took it.\n\nCLEO\nAll of it.",
        "do this\nEnter Settings and tap Save.",
    ],
)
def test_a_script_inside_a_message_speaks_for_nobody(message):
    parts = parse(f"Ana: hello\nBen: {message}\nAna: nice")
    assert [part.speaker for part in parts if isinstance(part, Turn)] == ["Ana", "Ben", "Ana"]


def test_a_story_with_capitals_is_still_a_story():
    story = "THE KEY\nAna entered the hall.\n\nPART TWO\nAna left the hall."
    assert not any(isinstance(part, Turn) for part in parse(story))
