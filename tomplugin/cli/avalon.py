"""`tomplugin avalon`: play a game, name the evil players in logged ones, or compare bots."""

import json
import pkgutil
import secrets
import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress
from rich.text import Text

from tomplugin.avalon import table
from tomplugin.avalon.board import review
from tomplugin.avalon.game import NAMES, Game
from tomplugin.avalon.inference.spectator import infer as suspicion_in
from tomplugin.avalon.logs import LoggedGame, read_logs
from tomplugin.avalon.players.belief import BeliefBot
from tomplugin.avalon.players.counting import CountingBot
from tomplugin.avalon.players.naive import NaiveBot
from tomplugin.avalon.players.protocol import Player
from tomplugin.avalon.players.terminal import HELP, TerminalPlayer
from tomplugin.avalon.rules import Setup
from tomplugin.avalon.saves import load_game, save_game
from tomplugin.avalon.wording import counted, listed, percent
from tomplugin.cli.terminal import plain
from tomplugin.errors import InputError

command = typer.Typer(
    help="Avalon: play, infer hidden roles, or compare bots.", no_args_is_help=True
)

_BOTS: dict[str, type[Player]] = {"belief": BeliefBot, "naive": NaiveBot, "counting": CountingBot}
_BOT = "belief, naive, counting, or your own class as module:Class."
_Players = Annotated[int, typer.Option("--players", help="How many play, from 5 to 10.")]
_Roles = Annotated[str, typer.Option(help="The special roles, with commas between, or none.")]
_Unvoted = Annotated[
    bool, typer.Option("--fifth-unvoted/--fifth-voted", help="Whether a fifth team just goes.")
]
_Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@command.command()
def play(
    players: _Players = 5,
    roles: _Roles = "merlin,assassin",
    fifth_unvoted: _Unvoted = False,
    name: Annotated[str, typer.Option(help="Your name at the table.")] = NAMES[0],
    bots: Annotated[str, typer.Option(help=f"The other players: {_BOT}")] = "belief",
    model: Annotated[str | None, typer.Option(help="A provider:name to play them instead.")] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Leave your seat to them too.")] = False,
    seed: Annotated[int | None, typer.Option(help="The same seed deals the same game.")] = None,
    save: Annotated[
        Path | None, typer.Option(help="Keep the game in this file, and resume it if it is there.")
    ] = None,
) -> None:
    """Play a game against bots or a model, and then see who believed what."""
    console = Console(highlight=False)
    others = _model_player(model) if model else _bot(bots)
    if save and save.exists():
        game = load_game(save)
    else:
        setup = _setup(players, roles, fifth_unvoted)
        names = [name, *(other for other in NAMES if other.lower() != name.lower())][:players]
        game = Game(setup, names, seed=secrets.randbelow(10**9) if seed is None else seed)
    you = game.record.players[0]
    person = others if watch else TerminalPlayer(console)
    if not watch:
        console.print(Text(HELP, "dim"))
    shown = 0
    while True:
        if save:
            save_game(game, save)
        lines = [percept.line for percept in game.seat(you).view.events() if percept.line]
        for line in lines[shown:]:
            console.print(Text(plain(line)))
        shown = len(lines)
        if not game.waiting:
            break
        due = game.waiting[0]
        try:
            table.take_turn(game, due, person if due == you else others)
        except (EOFError, KeyboardInterrupt):
            kept = f"is saved in {save}" if save else f"had the seed {game.seed}"
            print(f"\nStopped. The game {kept}.", file=sys.stderr)
            return
    console.print(Text(f"\nReview of the game with seed {game.seed}", "bold"), review(game))


@command.command()
def infer(
    games: Annotated[
        str, typer.Argument(help="A file of logs, a folder, or - for standard input.")
    ],
    talk: Annotated[bool, typer.Option(help="Weigh the table talk, if a log has it.")] = True,
    as_json: _Json = False,
) -> None:
    """Name the evil players in each logged game, from what the whole table saw and heard."""
    read = refused = 0
    for game in read_logs(games):
        if isinstance(game, LoggedGame):
            print(_finding(game, talk, as_json))
            read += 1
        else:
            print(plain(" ".join(str(game).split())), file=sys.stderr)
            refused += 1
    if refused:
        raise InputError(f"Read {counted(read, 'game')}, and skipped {refused}.")
    if not read:
        raise InputError(f"There are no games in {games}.")


@command.command()
def tournament(
    good: Annotated[str, typer.Option(help=f"The good side: {_BOT}")] = "belief",
    evil: Annotated[str, typer.Option(help=f"The evil side: {_BOT}")] = "naive",
    games: Annotated[int, typer.Option(help="How many games.")] = 200,
    seed: Annotated[int, typer.Option(help="The same seed plays the same games.")] = 0,
    players: _Players = 5,
    roles: _Roles = "merlin,assassin",
    fifth_unvoted: _Unvoted = True,
    talk: Annotated[bool, typer.Option("--talk", help="Hold table talk too.")] = False,
    as_json: _Json = False,
) -> None:
    """Play one kind of bot against another, and report how often good wins."""
    sides, setup = (_bot(good), _bot(evil)), _setup(players, roles, fifth_unvoted)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Playing", total=games)
        result = table.tournament(
            *sides,
            games,
            seed=seed,
            setup=setup,
            talk=talk,
            after_each=lambda _: progress.advance(task),
        )
    low, high = result.interval
    if as_json:
        figures = {
            "good_win_rate": result.good_win_rate,
            "interval": [round(low, 4), round(high, 4)],
            "evil_wins_by_quests": games - result.quest_wins,
        }
        given = {"good": good, "evil": evil, "players": players, "seed": seed}
        print(json.dumps(figures | vars(result) | given))
    else:
        print(
            f"Good ({good}) beat evil ({evil}) in {result.good_wins:,} of {games:,} games: "
            f"{result.good_win_rate:.1%}, with a 95% interval of {low:.1%} to {high:.1%}.\n"
            f"Evil won {games - result.quest_wins:,} by the quests, "
            f"and {result.assassinations:,} by finding Merlin."
        )


def _finding(game: LoggedGame, talk: bool, as_json: bool) -> str:
    suspicion = suspicion_in(game.record, game.setup, remarks=game.remarks if talk else ())
    if as_json:
        chances = {name: round(chance, 6) for name, chance in suspicion.evil.items()}
        return json.dumps({"id": game.id, "evil": suspicion.likeliest, "probabilities": chances})
    each = ", ".join(f"{name} {percent(chance)}" for name, chance in suspicion.evil.items())
    line = (
        f"{game.id}: {listed(suspicion.likeliest)}, at {percent(suspicion.by_set.max())} ({each})"
    )
    return plain(" ".join(line.split()))


def _setup(players: int, roles: str, fifth_unvoted: bool) -> Setup:
    special = [role for role in roles.replace(",", " ").split() if role.lower() != "none"]
    return Setup.of(players, special, fifth_unvoted=fifth_unvoted)


def _bot(name: str) -> Player:
    if name in _BOTS:
        return _BOTS[name]()
    if ":" not in name:
        raise InputError(f"Unknown bot {name!r}. Choose {_BOT}")
    sys.path.append(str(Path.cwd()))
    try:
        bot = pkgutil.resolve_name(name)()
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise InputError(f"Cannot load the bot {name!r}: {error}.") from None
    if not isinstance(bot, Player):
        raise InputError(f"{name} needs the methods propose, talk, vote, quest and assassinate.")
    return bot


def _model_player(model: str) -> Player:
    from tomplugin.avalon.players.model import ModelPlayer

    return ModelPlayer(model)
