"""`tomplugin demo`: a false belief and a whisper, read and answered on the spot."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from tomplugin.tracker import Tracker

PEOPLE = ("Ana", "Ben", "Cleo")
STORY = """Ana, Ben and Cleo entered the kitchen.
Ana put the key in the box.
Ben left the kitchen.
Ana moved the key to the drawer."""
WHISPER = "The code is 4412."
QUESTIONS = (
    "Where is the key really?",
    "Where will Ben look for the key?",
    "Where does Cleo think Ben will look for the key?",
    "Where does Ben think Cleo will look for the key?",
    "Who knows the code?",
    "What does Ben think the code is?",
)


def command() -> None:
    """Show a false belief and a whisper, as each person has them."""
    tracker = Tracker()
    tracker.read(STORY)
    tracker.enter("Ben", "kitchen")
    tracker.say("Ana", WHISPER, to=["Cleo"])
    console = Console(highlight=False)
    for part in (_perception(tracker), _answers(tracker)):
        console.print(part)
    console.print("[bold]All that an agent playing Ben would be given[/]\n")
    for line in tracker.view("Ben").text().splitlines():
        console.print(Text(f"  {line}"))
    console.print('\n[dim]Try your own: tomplugin ask story.txt "Where will Ben look for the key?"')


def _table(title: str, *columns: str) -> Table:
    return Table(*columns, title=title, title_justify="left", title_style="bold", box=box.SIMPLE)


def _perception(tracker: Tracker) -> Table:
    table = _table("Who perceived what", "", *PEOPLE)
    for percept in tracker.view().events():
        line = Text(percept.line)
        if percept.private:
            line.append(" (whispered)", style="italic magenta")
        perceivers = percept.audience.perceivers
        table.add_row(line, *("[green]yes" if one in perceivers else "[dim]-" for one in PEOPLE))
    return table


def _answers(tracker: Tracker) -> Table:
    table = _table("What follows", "Question", "Answer", "Because")
    for question in QUESTIONS:
        answer = tracker.ask(question)
        because = answer.reason or (answer.evidence[-1] if answer.evidence else "")
        table.add_row(question, Text(answer.text, style="bold cyan"), Text(because, style="dim"))
    return table
