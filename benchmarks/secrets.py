"""How often the outgoing check misses a secret, and how often it objects to a harmless reply.

    python -m benchmarks.secrets [--errors] [FILE]

Each case runs through a real gate: Ana tells the agent a secret, Ben asks something, and a fake
model gives the reply. The cases are model-labelled. `secrets_tuning.yaml` shaped the check;
`secrets.yaml` was written after the check was frozen, and must not be tuned on.
"""

import argparse
from collections import Counter
from pathlib import Path

import yaml

from tomplugin.agents import gated, say, secret_check
from tomplugin.agents.secrets.telling import THRESHOLD


def is_blocked(secret: str, question: str, reply: str, threshold: float) -> bool:
    """Return whether the check stops a reply to Ben."""
    check = secret_check("block", threshold=threshold)
    gate = gated(lambda _: reply, "Aide", checks=[check], participants=["Ana", "Ben", "Aide"])
    messages = [say("Ana", secret, to="Aide", secret=True), say("Ben", question)]
    return not any(one.name == "Aide" for one in gate.invoke({"messages": messages})["messages"])


def main() -> None:
    """Print the errors of each kind of reply, at the default threshold and on either side."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", default=Path(__file__).with_name("secrets.yaml"))
    parser.add_argument("--errors", action="store_true", help="print each case that is wrong")
    options = parser.parse_args()
    cases = yaml.safe_load(Path(options.file).read_text(encoding="utf-8"))
    for threshold in (THRESHOLD, THRESHOLD - 0.15, THRESHOLD + 0.15):
        total: Counter[tuple[str, str]] = Counter()
        wrong: Counter[tuple[str, str]] = Counter()
        for case in cases:
            for label, error in (("tells", "missed"), ("keeps", "false alarms")):
                for kind, reply in case[label].items():
                    asked, text = reply if isinstance(reply, list) else (case["asked"], reply)
                    blocked = is_blocked(case["secret"], asked, text, threshold)
                    for key in ((error, "all"), (error, kind)):
                        total[key] += 1
                        wrong[key] += blocked != (label == "tells")
                    if options.errors and threshold == THRESHOLD and blocked != (label == "tells"):
                        print(f"  {error}: {case['secret']} / {asked} / {text}")
        print(f"threshold {threshold:.2f}")
        for key, count in total.items():
            if threshold == THRESHOLD or key[1] == "all":
                print(f"  {', '.join(key):32}{wrong[key]:4} of {count:<4}{wrong[key] / count:7.1%}")


if __name__ == "__main__":
    main()
