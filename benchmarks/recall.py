"""How often recall finds an old line as a view grows, and how fast the default model indexes.

    python -m benchmarks.recall [LINES...]

Twenty remarks are buried at the start of a long chat, and each is then asked about in other words.
Keeping only the recent lines would find none. The pairs are model-labelled.
"""

import sys
import time
from random import Random

import chromadb  # noqa: F401  (its import is no part of indexing)

from tomplugin import Tracker
from tomplugin.agents import ChromaRecall, Turn

BUDGET = 1_000
PAIRS = [
    ("I am allergic to peanuts.", "Any dietary restrictions for lunch?"),
    ("My daughter turns six next month.", "Does anyone have a child's birthday coming?"),
    ("I grew up in Porto.", "Who is from Portugal?"),
    ("The landlord is raising our rent.", "Will the office cost more?"),
    ("I play cello in an orchestra.", "Is anyone here a musician?"),
    ("My passport expires in May.", "Any problem with travel documents?"),
    ("Invoice 88231 was paid twice.", "What happened with 88231?"),
    ("I twisted my ankle skiing.", "Is anybody injured?"),
    ("We adopted a greyhound.", "Who has a dog?"),
    ("I never got a driving licence.", "Can everyone take a turn at the wheel of the van?"),
    ("The basement flooded last winter.", "Have we had water damage?"),
    ("I speak fluent Korean.", "Who could translate for the visitors from Seoul?"),
    ("I can't tell red from green.", "Is anyone colour-blind?"),
    ("My brother is a solicitor.", "Do we know a lawyer?"),
    ("I gave up alcohol.", "Shall I order wine for everybody?"),
    ("The spare key is with the neighbour.", "How do we get in if we are locked out?"),
    ("I am terrified of heights.", "Would you all enjoy a climbing trip?"),
    ("Our domain name lapses on the ninth.", "When must the website address be renewed?"),
    ("I work from home on Fridays.", "Which day is someone remote?"),
    ("I used to be a paramedic.", "Who knows first aid?"),
]
_WHO = ["I", "We", "The client", "Finance", "My manager", "The new hire", "Support", "The agency"]
_DID = ["reviewed", "postponed", "asked about", "signed off", "lost", "rewrote", "paid for", "sent"]
_WHAT = ["lunch order", "travel budget", "office plan", "website", "invoice", "contract", "rota"]


def main() -> None:
    """Print a row for each length of view."""
    print("lines   found  lines indexed in a second of processor time  and of the clock")
    for size in map(int, sys.argv[1:] or (1_000, 5_000)):
        random, tracker = Random(0), Tracker(participants=["Ana", "Ben", "Cleo"])
        chatter = (
            f"{random.choice(_WHO)} {random.choice(_DID)} the {random.choice(_WHAT)}, item {n}."
            for n in range(size - len(PAIRS))
        )
        for line in (*(remark for remark, _ in PAIRS), *chatter):
            tracker.say("Ana", line, facts=[])
        recall, found, times = ChromaRecall(BUDGET, required=True, timeout=300), 0, []
        for remark, question in PAIRS:
            asked = tracker.say("Ben", question, facts=[])
            turn = Turn("Cleo", ("Ana", "Ben"), False, f"benchmark-{size}", tracker.view("Cleo"))
            percepts, start = turn.view.events(), (time.process_time(), time.perf_counter())
            found += remark in {percept.text for percept in recall(turn, percepts)}
            times.append((time.process_time() - start[0], time.perf_counter() - start[1]))
            tracker.retract(asked)
        processor, clock = (size / seconds for seconds in times[0])
        print(f"{size:5} {found:4}/{len(PAIRS)} {processor:44.0f} {clock:17.0f}", flush=True)


if __name__ == "__main__":
    main()
