"""Small Avalon tables for tests."""

from tomplugin.avalon import Game, Record, Role, Setup

FIVE = ("Ana", "Ben", "Cleo", "Dev", "Eli")
BASIC = "merlin servant servant minion assassin"
EVERY_ROLE = ["merlin", "percival", "assassin", "morgana", "mordred", "oberon"]


def dealt(roles=BASIC, *, talk=False, fifth_unvoted=False, seed=0):
    """A game with these roles, in seating order."""
    cards = [Role(role) for role in roles.split()]
    setup = Setup.of(len(cards), cards, fifth_unvoted=fifth_unvoted)
    return Game(setup, roles=cards, talk=talk, seed=seed)


def propose(game, team=None):
    game.play(game.waiting[0], team or game.record.players[: game.record.team_size])


def vote(game, approvals):
    for name in game.waiting:
        game.play(name, name in approvals)


def quest(game, team=None, failing=()):
    """Propose a team, approve it, and send it."""
    propose(game, team)
    vote(game, game.record.players)
    for name in game.waiting:
        game.play(name, name not in failing)


def record_of(*quests, players=FIVE):
    """A record in which each `(team, fails)` was approved by everyone."""
    record = Record(players)
    for leader, (team, fails) in zip(players, quests, strict=False):
        record = record.propose(leader, team.split()).vote(players).finish(fails)
    return record


def site_log(record, id="g1"):
    """A record in the shape of the site's logs."""
    missions, proposals = [], []
    for past in record.rounds:
        proposals.append(
            {
                "proposer": past.leader,
                "team": list(past.team),
                "votes": list(past.approvals or ()),
                "state": "REJECTED" if record.rejected(past) else "APPROVED",
            }
        )
        if past.fails is not None:
            state = "SUCCESS" if record.results[len(missions)] else "FAIL"
            result = {"team": list(past.team), "numFails": past.fails, "state": state}
            missions.append({**result, "proposals": proposals})
            proposals = []
    missions.append({"state": "PENDING", "team": [], "proposals": proposals})
    return {"id": id, "players": [{"name": name} for name in record.players], "missions": missions}
