"""`tomplugin demo`: a false belief, a whisper and a stale belief, read and answered on the spot."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from tomplugin.beliefs.comparing import false_beliefs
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

TEAM = ("Maya", "Tom", "Lena")
CHAT = (
    ("Maya", "morning! launch is tuesday 10am btw, pls dont book over it", None),
    ("Tom", "nice. i'll take the pricing page", None),
    ("Lena", "Pro is $49/mo right?", None),
    ("Maya", "yep", None),
    ("Maya", "ugh legal needs more time, pushing launch to thursday", ["Tom"]),
    ("Maya", "sorry, meant friday", ["Tom"]),
    ("Lena", "cant wait 🎉", None),
)


def command() -> None:
    """Show a false belief, a whisper and a messy chat, as each person has them."""
    console = Console(highlight=False)
    for part in _chat():
        console.print(part)
    tracker = Tracker()
    tracker.read(STORY)
    tracker.enter("Ben", "kitchen")
    tracker.say("Ana", WHISPER, to=["Cleo"])
    for part in (_perception(tracker), _answers(tracker)):
        console.print(part)
    console.print("[bold]All that an agent playing Ben would be given[/]\n")
    for line in tracker.view("Ben").text().splitlines():
        console.print(Text(f"  {line}"))
    console.print('\n[dim]Try your own: tomplugin ask story.txt "Where will Ben look for the key?"')


def _table(title: str, *columns: str) -> Table:
    return Table(*columns, title=title, title_justify="left", title_style="bold", box=box.SIMPLE)


def _chat() -> tuple[Table, Table]:
    tracker = Tracker(participants=TEAM)
    lines = _table("A team chat", "", "Read as")
    for speaker, text, to in CHAT:
        tracker.say(speaker, text, to)
        (percept,) = tracker.view().recent(1)
        line = Text(percept.line)
        if to:
            line.append(f" (only to {', '.join(to)})", style="italic magenta")
        read = "; ".join(f"{fact.subject}: {fact.value}" for fact in percept.facts)
        lines.add_row(line, Text(read, style="cyan"))
    stale = _table("Who is out of date", "", "About", "Still believes", "Latest word")
    for person, subject, _, believed, latest in false_beliefs(tracker.view("Maya").at_their_word()):
        stale.add_row(person, Text(subject), Text(believed, style="bold red"), Text(latest))
    return lines, stale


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
