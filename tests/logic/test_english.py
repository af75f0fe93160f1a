import pytest

from tomplugin.errors import InputError, LimitError
from tomplugin.logic import PuzzleError, check, check_claim

TRIO = "There are three people: Ana, Ben and Cleo. "
PAIR = "There are two children, Ana and Ben. "
IN_SIGHT = "Everyone can see everyone else. "
HATS = TRIO + "Each person wears a hat (green or white). " + IN_SIGHT
MARBLES = (
    TRIO + IN_SIGHT + "Each person takes a marble from a bag without looking (blue or green). "
)
SOOT = PAIR + IN_SIGHT + "The teacher announces that at least one child has soot on their nose. "
HUNGER = TRIO + "It is announced that someone is hungry. "
LOCK = PAIR + "Ana can see whether the door is locked. "

CASES = [
    # who observes what
    (HATS, "Ana knows whether Ben's hat is green.", True),
    (HATS, "Ana knows whether her hat is green.", False),
    (HATS, "Ana knows the colour of Ben's hat.", True),
    (HATS, "Ana knows what colour her own hat is.", False),
    (HATS, "Ana knows whether Ben is wearing a white hat.", True),
    (HATS + "There is a mirror on the wall.", "Everyone knows the colour of their own hat.", True),
    (HATS + "Cleo is blindfolded.", "Cleo knows whether Ana wears a green hat.", False),
    (HATS + "Ana cannot see Ben.", "Ana knows whether Ben has a green hat.", False),
    (HATS + "Ana cannot see Ben's hat.", "Ana knows whether Cleo has a green hat.", True),
    (HATS + "Ana can only see Ben's hat.", "Ana knows whether Cleo has a green hat.", False),
    (
        TRIO + "Each hat is either red or blue. Each person sees every hat except their own.",
        "Ben knows whether Ana's hat is blue, but Ben doesn't know whether his hat is red.",
        True,
    ),
    (MARBLES, "Ana knows whether Ben took a blue marble.", False),
    (MARBLES, "Ana knows whether she took a blue marble.", False),
    (MARBLES + "Ben's marble is shown to Ana.", "Ana knows which marble Ben took.", True),
    (MARBLES + "Ben shows his marble to Ana and Cleo.", "Cleo knows which marble Ben has.", True),
    (MARBLES + "Everyone looks at their own marble.", "Ben knows if his marble is green.", True),
    (
        PAIR + "Each child draws a card face up (red or black).",
        "Ben knows which card he drew.",
        True,
    ),
    (
        PAIR + "Each child flips a coin, result hidden (heads or tails). "
        "Ana's coin is shown to Ben. It is announced that someone got tails.",
        "Ben knows whether Ana flipped heads.",
        True,
    ),
    (HATS + "It is announced that no hat is white.", "Ana knows that all hats are green.", True),
    (
        PAIR + "Each child rolls a die, result hidden (even or odd). Ana's die is shown to Ben.",
        "Ben knows whether Ana rolled an odd number.",
        True,
    ),
    (
        PAIR + "Each child is dealt a raffle ticket, face down (winning or losing). "
        "Ana's raffle ticket is shown to Ben.",
        "Ben knows whether Ana was dealt a losing raffle ticket.",
        True,
    ),
    (PAIR + "It is announced that Ana does not feel cold.", "Ana is not cold.", True),
    (PAIR + "It is announced that Ana has not eaten.", "Ana has eaten.", False),
    (HUNGER, "Ana knows whether she is hungry.", True),
    (HUNGER, "Ana knows whether Ben is hungry.", False),
    (
        TRIO + "Everyone can see whether the others are frumious.",
        "Ana knows whether Ben is frumious and Ana does not know whether she is frumious.",
        True,
    ),
    (LOCK, "Ben knows that Ana knows whether the door is locked.", True),
    (LOCK, "Ben knows whether the door is unlocked.", False),
    (PAIR + "They can see each other.", "Ana knows whether Ben's nose is sooty.", True),
    (PAIR + "Nobody is visible to the others.", "Ana knows whether Ben's nose is sooty.", False),
    (PAIR + "The room has a mirror.", "Ana knows whether her nose is sooty.", True),
    (
        PAIR + "Each can see the other's nose but not their own.",
        "Ana knows whether Ben's nose is sooty, but Ana does not know whether her nose is sooty.",
        True,
    ),
    (
        "Ana, Ben and Cleo each wear a green or white hat. " + IN_SIGHT,
        "Ana knows Ben's hat colour but does not know her own hat colour.",
        True,
    ),
    (
        PAIR + "They each pick a sealed envelope (empty or full). Ana's envelope is shown to Ben.",
        "Ben knows whether Ana picked a full envelope.",
        True,
    ),
    (
        "Two logicians walk into a bar. A public announcement is made that James' cap is red.",
        "Agent 2 knows that James's cap is red.",
        True,
    ),
    (PAIR + IN_SIGHT, "Ana knows whether Ben has a hat.", True),
    (PAIR + IN_SIGHT, "Everyone knows whether they have spinach in their teeth.", False),
    (PAIR + IN_SIGHT, "Ana knows whether her head hurts.", True),
    (PAIR + IN_SIGHT, "Ana knows whether Ben's head hurts.", False),
    (MARBLES + "Ana is shown Ben's marble.", "Ana knows which marble Ben took.", True),
    (
        PAIR + "Each child draws a card, rank unrevealed (king or queen). "
        "It is announced that Ana did not pick a king.",
        "Ben knows that Ana drew a queen.",
        True,
    ),
    (PAIR + "It is announced that Ana cannot swim.", "Ben knows whether Ana can swim.", True),
    (
        PAIR + "Each child sees the others' faces. It is announced that someone is muddy.",
        "Ana knows whether Ben is muddy.",
        True,
    ),
    # announcements
    (SOOT + "Ana says she does not know whether she is sooty.", "Ben knows he is sooty.", True),
    (
        SOOT + "Everyone is told that Ana does not know whether her nose is sooty.",
        "Ben knows that he is sooty.",
        True,
    ),
    (
        HATS + "Everyone is privately told whether their hat is green.",
        "Ben knows the colour of his hat.",
        True,
    ),
    (
        SOOT + "Ana says that she does not know whether she is sooty.",
        "Ben knows he is sooty.",
        True,
    ),
    (SOOT + 'Ana says: "I don\'t know if my nose is sooty."', "Ben's nose is sooty.", True),
    (SOOT + "Ana says that she knows whether her nose is sooty.", "Ben's nose is clean.", True),
    (SOOT, "Ben knows whether his nose is sooty.", False),
    (
        SOOT + "It is announced that nobody knows whether their own nose is sooty.",
        "It is common knowledge that Ana and Ben are both sooty.",
        True,
    ),
    (
        HUNGER + "Ana says that she is not hungry. Then Ben says that he isn't hungry.",
        "Everyone knows that Cleo is hungry.",
        True,
    ),
    (LOCK + "Ana tells Ben that the door is locked.", "Ben knows the door is locked.", True),
    (HUNGER + "Ana tells Ben whether she is hungry.", "Ben knows whether Ana is hungry.", True),
    (HUNGER + "Ana tells Ben whether she is hungry.", "Cleo knows whether Ana is hungry.", False),
    (
        HUNGER + "Cleo is privately told whether Ben is hungry.",
        "Ana knows that Cleo knows whether Ben is hungry.",
        True,
    ),
    (
        MARBLES + "It is announced that Ana does not know whether Ben's marble is blue. "
        "Ben's marble is shown to Ana.",
        "Ana does not know whether Ben's marble is blue.",
        False,
    ),
    # facts that hold, and that nobody is told
    (SOOT + "Ben is not sooty.", "Ana knows that she is sooty.", True),
    (SOOT + "Ben is not sooty.", "Ben knows that he is not sooty.", False),
    # connectives and counting
    (HUNGER, "Ana, Ben or Cleo is hungry.", True),
    (HUNGER, "Either Ana is hungry or Ben is hungry.", False),
    (HUNGER, "If neither Ana nor Ben is hungry, then Cleo is hungry.", True),
    (HUNGER, "It is not the case that nobody is hungry.", True),
    (HUNGER, "Ana, Ben and Cleo together know whether exactly two of them are hungry.", True),
    (HUNGER, "Someone knows that they are hungry.", True),
    (HUNGER, "Does Ana know that someone is hungry?", True),
    (HUNGER, "Ana knows that someone is hungry but does not know that Ben is hungry.", True),
    (HUNGER, "Ana knows that she is hungry or someone else is hungry.", True),
    (
        HATS + "Everyone knows that exactly one of them has a green hat.",
        "Everyone knows the colour of their hat.",
        True,
    ),
    (
        HATS + "It is announced that at least two hats are green.",
        "Not everyone has a white hat.",
        True,
    ),
    (HATS + "It is announced that only Ana wears a green hat.", "Cleo's hat is white.", True),
    (
        PAIR + "It is announced that Ana is tired and hungry.",
        "Ben knows that Ana is hungry and that Ana is tired.",
        True,
    ),
    (
        PAIR + "Each child wears a cap (red, green or blue). "
        "It is announced that Ana's cap is neither red nor green.",
        "Ana knows that her cap is blue.",
        True,
    ),
    (
        PAIR + "It is announced that Ana's cap is red.",
        "Ben knows that Ana's cap is not blue.",
        True,
    ),
    (PAIR + "It is announced that Ana passed the exam.", "Ana did not pass the exam.", False),
    (PAIR + "It is announced that Ana speaks French.", "Ben knows that Ana speaks French.", True),
    (PAIR + "It is announced that Ana has no ticket.", "Ana does not have a ticket.", True),
]


@pytest.mark.parametrize(("premise", "hypothesis", "expected"), CASES)
def test_verdicts_and_their_formulas_agree_with_the_text(premise, hypothesis, expected):
    verdict = check_claim(premise, hypothesis)
    assert (verdict.value, verdict.vacuous) == (expected, False)
    assert check(verdict.formula).results[0].value is expected


@pytest.mark.parametrize(
    "name",
    [
        "Zoë",
        "Mary Ann",
        "O'Neil",
        "Jean-Luc",
        "Will",
        "May",
        "An",
        "So",
        "Top",
        "K",
        "A",
        "李明",
        "Dr. Okafor",
        "Theresa",
        "Ian",
        "Allen",
        "Hershel",
        "Myra",
        "Noel",
        "Can",
        "James",
        "See",
        "Else",
        "Player 1",
    ],
)
def test_any_name_will_do(name):
    premise = (
        f"There are two people. {IN_SIGHT}It is announced that someone's chin is sticky. "
        f"It is announced that {name}'s chin is not sticky."
    )
    assert check_claim(premise, f"{name} knows that Ben knows that Ben's chin is sticky.").value
    assert not check_claim(premise, f"Ben knows that {name}'s chin is sticky.").value


def test_people_who_are_counted_and_never_named_still_count():
    news = "It is announced that someone is tired. It is announced that Ana is not tired."
    assert check_claim(f"There are two people. {news}", "Ben is tired.").value is True
    assert check_claim(f"There are three people. {news}", "Ben is tired.").value is False


def test_a_false_verdict_describes_a_situation():
    verdict = check_claim(SOOT, "Ben's nose is sooty.")
    assert "It is true that Ana's nose is sooty." in verdict.explanation
    assert "It is false that Ben's nose is sooty." in verdict.explanation
    assert not verdict


def test_an_impossible_premise_is_pointed_out():
    verdict = check_claim(HUNGER + "It is announced that nobody is hungry.", "Ana is hungry.")
    assert verdict.value and verdict.vacuous
    assert "cannot hold" in verdict.explanation


def test_a_guess_about_who_can_tell_is_stated():
    verdict = check_claim(PAIR + "It is announced that someone is frumious.", "Ana is frumious.")
    assert "Assumed: only a person themself can tell" in verdict.explanation
    assert "Assumed" not in check_claim(HUNGER, "Ana is hungry.").explanation


@pytest.mark.parametrize(
    ("premise", "hypothesis", "cause"),
    [
        (HUNGER + "Ben leaves the room.", "Ana is hungry.", "Ben leaves the room"),
        (HUNGER, "Ana believes that Ben is hungry.", "believes"),
        (HUNGER, "Ana is peckish.", "peckish"),
        (HUNGER, "Dev is hungry.", "Dev is not one of"),
        (HUNGER, "Ana knows that Ben knows that she is hungry.", "'she' stands for"),
        (HUNGER, "Ana is hungry and Ben is hungry or Cleo is hungry.", "mixes connectives"),
        (HUNGER + "Ana secretly tells Ben that she is hungry.", "Ana is hungry.", "secretly"),
        (HUNGER + "Ana is secretly told that Ben is hungry.", "Ana is hungry.", "secretly"),
        (HUNGER + "It is privately announced that Ben is hungry.", "Ana is hungry.", "who is told"),
        (HUNGER + "There is a mirror in the room.", "Ana is hungry.", "before the first"),
        (HATS + "Ana's coin is shown to Ben.", "Ana's hat is green.", "coin"),
        (PAIR + "Each child draws a card and swaps it.", "Ana's card is red.", "swaps"),
        ("There are two people.", "Ana, Ben and Cleo are tired.", "names more"),
        (TRIO + "Ana and Ben each draw a card (red or black).", "Ana's card is red.", "leaves out"),
        (TRIO + "Ana and Ben see Cleo. They see each other.", "Ana is sooty.", "'They' stands"),
        ("what a day", "Ana is tired.", "what a day"),
    ],
)
def test_what_cannot_be_read_is_refused_and_never_skipped(premise, hypothesis, cause):
    with pytest.raises(PuzzleError, match=cause):
        check_claim(premise, hypothesis)


@pytest.mark.parametrize(("premise", "hypothesis"), [(None, "x"), (HUNGER, " "), (HUNGER, "...")])
def test_missing_text_is_refused(premise, hypothesis):
    with pytest.raises(InputError):
        check_claim(premise, hypothesis)


@pytest.mark.parametrize(
    ("premise", "hypothesis"),
    [
        ("There are 5000 people.", "Ana is tired."),
        (HUNGER * 5000, "Ana is hungry."),
        (HUNGER, "Ana knows that " * 120 + "Ben is hungry."),
        ("There are 90 people.", "everyone knows that " * 5 + "someone else is hungry."),
    ],
    ids=["people", "length", "depth", "clauses"],
)
def test_a_puzzle_past_a_limit_is_refused(premise, hypothesis):
    with pytest.raises(LimitError):
        check_claim(premise, hypothesis)
