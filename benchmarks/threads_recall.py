"""What a turn costs with recall, on a tracker that holds a whole workspace.

    python -m benchmarks.threads_recall [MESSAGES]

The turns are those of `benchmarks.threads`, but no two messages have the same words, and a
`ChromaRecall` with its default budget chooses the lines. Its embeddings are instant and small.
"""

import sys
from functools import partial
from hashlib import shake_128
from random import Random

from langchain_core.embeddings import Embeddings

from benchmarks.database import PEOPLE
from benchmarks.threads import CHANNELS, databases, message, report
from tomplugin import Tracker
from tomplugin.agents import ChromaRecall

DIMENSIONS = 32


class InstantEmbeddings(Embeddings):
    """Gives each text a random vector of its own."""

    def embed_query(self, text: str) -> list[float]:
        return [byte - 127.5 for byte in shake_128(text.encode()).digest(DIMENSIONS)]

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return list(map(self.embed_query, texts))


def workspace(size: int) -> Tracker:
    """Return a log of numbered messages, since recall takes equal lines as one."""
    tracker, random = Tracker(participants=[*PEOPLE, "Aide"]), Random(0)
    for channel, members in CHANNELS.items():
        tracker.join(channel, *members, "Aide")
    for number in range(size):
        said = message(random, random.choice([*CHANNELS, None]))
        said["text"] += f"Note {number}."
        tracker.say(**said)
    return tracker


def main() -> None:
    """Print the cost of a turn on each database."""
    size = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    recall = partial(ChromaRecall, embeddings=InstantEmbeddings(), required=True, timeout=300)
    print(f"A turn with recall at 1,000 messages and at {size:,} (target: 3 times)")
    for kind, trackers in databases([workspace(1_000), workspace(size)]):
        print(f"  {kind}: {report(trackers, recall)}", flush=True)


if __name__ == "__main__":
    main()
