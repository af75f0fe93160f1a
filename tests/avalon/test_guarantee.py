"""Deal the roles differently, keep what one seat perceived: that seat is given the same."""

from random import Random

from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support.avalon import EVERY_ROLE, dealt, propose, vote

from tomplugin.avalon import BeliefBot, Game, Setup
from tomplugin.avalon.players.model import prompt_for

SETUPS = [
    Setup.of(5),
    Setup.of(5, ["merlin", "percival", "morgana"], fifth_unvoted=True),
    Setup.of(6, ["merlin", "mordred"]),
    Setup.of(7, [role for role in EVERY_ROLE if role != "assassin"]),
]


def given_to(seat, phase):
    return tuple(message.text for message in prompt_for(seat, phase))


def twins(setup, random):
    """Two games with different deals that one seat cannot tell apart, and that seat."""
    first = random.sample(setup.roles, setup.players)
    at = random.randrange(setup.players)

    def night(roles):
        return roles[at], [role in roles[at].sees for role in roles]

    others = (random.sample(first, len(first)) for _ in range(3000))
    second = next(
        (roles for roles in others if roles != first and night(roles) == night(first)), None
    )
    assume(second)
    games = [Game(setup, roles=roles) for roles in (first, second)]
    return games, games[0].record.players[at]


def play_alike(games, viewer, random):
    """Make one phase's moves, the same in public and different in secret."""
    game = games[0]
    players, due = game.record.players, game.waiting
    if game.phase == "quest":
        able = [
            [name for name in due if each.roles[name].evil and name != viewer] for each in games
        ]
        fails = random.randint(0, min(map(len, able)))
        own = [viewer] if game.roles[viewer].evil and random.random() < 0.5 else []
        for each, names in zip(games, able, strict=True):
            failing = random.sample(names, fails) + own
            for name in random.sample(due, len(due)):
                each.play(name, name not in failing)
        return
    for name in due:
        about = random.choice(players)
        move = {
            "propose": random.sample(players, game.record.team_size),
            "talk": random.choice([None, None, None, f"I know that {about} is evil."]),
            "vote": random.random() < 0.7,
        }[game.phase]
        for each in games:
            each.play(name, move)


@settings(max_examples=8)
@given(st.sampled_from(SETUPS), st.integers(0, 10**6))
def test_a_seat_is_given_the_same_whatever_it_did_not_perceive(setup, seed):
    random = Random(seed)
    games, viewer = twins(setup, random)
    while True:
        phase, seats = games[0].phase, [game.seat(viewer) for game in games]
        if phase == "over":
            return
        assert seats[0].view.text() == seats[1].view.text()
        if phase in ("quest", "assassinate"):
            assert given_to(seats[0], phase) == given_to(seats[1], phase)
        if phase == "assassinate":
            return
        if viewer in games[0].waiting:
            first, second = (getattr(BeliefBot(), phase)(seat) for seat in seats)
            assert first == second
        play_alike(games, viewer, random)


def test_a_difference_that_a_seat_did_perceive_changes_its_prompt():
    games = dealt(), dealt("merlin servant minion servant assassin")
    assert len({given_to(game.seat("Ana"), "propose") for game in games}) == 2
    assert len({given_to(game.seat("Ben"), "propose") for game in games}) == 1


def test_votes_are_hidden_until_all_are_cast():
    games = dealt(), dealt()
    for game, choice in zip(games, (True, False), strict=True):
        propose(game)
        game.play("Ana", choice)
    assert given_to(games[0].seat("Ben"), "vote") == given_to(games[1].seat("Ben"), "vote")


def test_a_replaced_quest_card_is_known_only_to_its_player():
    game = dealt()
    propose(game, ["Ana", "Dev"])
    vote(game, game.record.players)
    game.play("Dev", False, replaced=True)
    assert [name for name in game.roles if "no legal" in game.seat(name).view.text()] == ["Dev"]
