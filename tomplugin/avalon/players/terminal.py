"""A person at the terminal."""

import re
from collections.abc import Callable
from typing import TypeVar

from rich.console import Console
from rich.text import Text

from tomplugin.avalon.board import board
from tomplugin.avalon.briefing import estimate
from tomplugin.avalon.game import Move, Phase, legal
from tomplugin.avalon.players.belief import BeliefBot
from tomplugin.avalon.rules import RuleError
from tomplugin.avalon.seat import Seat
from tomplugin.avalon.wording import listed

_Move = TypeVar("_Move", bound=Move)
HELP = "At any question: /board, /hint (your odds), /auto (a bot moves for you), /quit."


class TerminalPlayer:
    """Asks on standard input until the answer is legal. Raises `EOFError` when the person quits."""

    def __init__(self, console: Console) -> None:
        self._console = console

    def propose(self, seat: Seat) -> list[str]:
        self._console.print(board(seat))
        choices = ", ".join(f"{at} {name}" for at, name in enumerate(seat.record.players, 1))
        question = f"Pick {seat.record.team_size} players ({choices})"
        return self._ask(seat, "propose", question, lambda line: _players(seat, line))

    def talk(self, seat: Seat) -> str | None:
        return self._ask(seat, "talk", "Say something, or press Enter", str)

    def vote(self, seat: Seat) -> bool:
        self._console.print(board(seat))
        question = f"Approve {listed(seat.team)}? (yes/no)"
        return self._ask(seat, "vote", question, lambda line: _either(line, "yes", "no"))

    def quest(self, seat: Seat) -> bool:
        question = "Your card (success/fail)"
        return self._ask(seat, "quest", question, lambda line: _either(line, "success", "fail"))

    def assassinate(self, seat: Seat) -> str:
        self._console.print(board(seat))
        question = "Who is Merlin?"
        return self._ask(seat, "assassinate", question, lambda line: _player(seat, line))

    def _ask(self, seat: Seat, phase: Phase, question: str, read: Callable[[str], _Move]) -> _Move:
        while True:
            line = self._console.input(Text(f"{question} > ", "cyan")).strip()
            if not self._console.is_terminal:
                self._console.print()
            if line.lower() == "/auto":
                move: _Move = getattr(BeliefBot(), phase)(seat)
                return move
            if line.startswith("/"):
                self._command(seat, line.lower())
                continue
            try:
                legal(phase, seat, move := read(line))
            except RuleError as error:
                self._console.print(Text(str(error), "yellow"))
            else:
                return move

    def _command(self, seat: Seat, line: str) -> None:
        if line == "/quit":
            raise EOFError
        if line == "/board":
            self._console.print(board(seat))
        else:
            self._console.print(Text("\n".join(estimate(seat)) if line == "/hint" else HELP))


def _either(line: str, yes: str, no: str) -> bool:
    for word in (yes, no):
        if line and word.startswith(line.lower()):
            return word == yes
    raise RuleError(f"Answer {yes} or {no}.")


def _players(seat: Seat, line: str) -> list[str]:
    """Names or seat numbers. Commas separate names that have spaces in them."""
    words = line.split(",") if "," in line else line.split()
    words = [part for word in words for part in re.split(r"(?:^|\s)and(?:\s|$)", word)]
    return [_player(seat, word.strip()) for word in words if word.strip()]


def _player(seat: Seat, word: str) -> str:
    others = {str(at): name for at, name in enumerate(seat.record.players, 1)} | {"me": seat.name}
    return seat.player(word if word in seat.record.players else others.get(word.lower(), word))
