import pytest

from tomplugin import Tracker

PEOPLE = ["Ana", "Cleo", "Dev"]


def roles(text, to="Cleo"):
    tracker = Tracker("sceptical", PEOPLE)
    tracker.brief(to, text)
    held = tracker.view("Cleo").beliefs()
    return {one.subject: one.value for one in held if one.attribute == "role"}


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("You are the witch!", "witch"),
        ("you’re a villager", "villager"),
        ("Your role is Percival.", "Percival"),
        ("Your role is the village idiot.", "village idiot"),
        ("Your secret role: **Hunter** 🏹", "Hunter"),
        ("Your role for this game is doctor.", "doctor"),
        ("Your card is the seer.", "seer"),
        ("Name: Cleo\nRole: seer\nGoal: find the wolves", "seer"),
        ("Welcome to the village, Cleo! You're the seer. Have fun.", "seer"),
        ("Cleo, you are the doctor, so pick someone to save.", "doctor"),
        ("You are the seer and may look at one card each night.", "seer"),
        ("You are the seer - keep it to yourself", "seer"),
        ("In this game you are a werewolf.", "werewolf"),
        ("You are Cleo, the seer.", "seer"),
        ("You are Merlin, the wizard.", "Merlin"),
        ("You are Merlin. You are good. You are the leader.", "Merlin"),
        ("You are a loyal servant of Arthur.", "servant"),
        ("You are one of the werewolves.", "werewolf"),
        ("You are one of the spies.", "spy"),
        ("You are on the evil team.", "evil"),
        ("You are the Troublemaker.", "Troublemaker"),
        ("You have been assigned the role of seer.", "seer"),
        ("You've been dealt the witch card.", "witch"),
        ("You drew the hunter.", "hunter"),
        ("You'll be playing as Morgana tonight.", "Morgana"),
        ("As the seer, you may inspect one player.", "seer"),
        ("You are a werewolf. If asked, say you are a villager.", "werewolf"),
        ("The night is long. " * 40 + "You are the seer.", "seer"),
    ],
)
def test_a_briefing_gives_a_role_however_it_is_put(text, role):
    assert roles(text) == {"Cleo": role}


@pytest.mark.parametrize(
    "text",
    [
        "You are not the seer.",
        "You're no werewolf.",
        "Are you the seer?",
        "If you are the seer, open your eyes.",
        "If the card is blue, you are the seer.",
        "You are the seer if your card is blue.",
        "Tell them: you are a villager.",
        "You are the seer's neighbour.",
        "You are next to the werewolf.",
        "You are hunting werewolves.",
        "You are playing Werewolf.",
        "You have a doctor.",
        "You are the best!",
        "You are a helpful assistant.",
        "Your role is secret, so guard it.",
        "Your role is to find the wolves.",
        "As the seer, you look. As a werewolf, you kill.",
    ],
)
def test_other_talk_of_roles_gives_none(text):
    assert "Cleo" not in roles(text)


def test_a_briefing_may_name_several_people():
    pack = {"Cleo": "werewolf", "Dev": "werewolf"}
    assert roles("You and Dev are the werewolves.") == pack
    assert roles("You are the werewolves. Choose a victim.", ["Cleo", "Dev"]) == pack
    assert roles("Dev, you are the hunter.", ["Cleo", "Dev"]) == {"Dev": "hunter"}
    assert roles("You're Merlin! Dev is evil.") == {"Cleo": "Merlin", "Dev": "evil"}


def test_a_player_gives_a_role_only_to_a_sole_hearer():
    tracker = Tracker(participants=PEOPLE)
    tracker.say("Ana", "You're the seer!", to="Cleo")
    tracker.say("Ana", "You're the witch!")
    assert tracker.view("Cleo").get("Cleo", "role") == "seer"
    assert tracker.view("Dev").get("Dev", "role") is None
