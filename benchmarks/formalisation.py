"""ToM-LM's four arms on a small local model, fine-tuned on the CPU. Needs the `nli` extra.

    python -m benchmarks.formalisation TRAINING.jsonl TEST.csv [--minutes 8]

The base model gets the prompts of `tomplugin eval`. A tuned model gets the puzzle without the
instructions and example, which would take two thirds of its time. No weights are kept.
"""

import argparse
import random
import sys
import time
from collections.abc import Iterator
from typing import Any

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from tomplugin.evaluation.formalisation.arms import Style, figures, messages, read
from tomplugin.evaluation.formalisation.puzzles import LabelledPuzzle, load_puzzles
from tomplugin.evaluation.formalisation.tuning import target

STYLES: tuple[Style, ...] = ("direct", "symbolic")
BATCH = 4
LEARNING_RATE = 1e-3
WALL_SECONDS = 20 * 60
REPLY_TOKENS = {"direct": 8, "symbolic": 220}


class Learner:
    """A fresh copy of the base model, for one arm."""

    def __init__(self, name: str, style: Style) -> None:
        self.style = style
        self.tokenizer: Any = AutoTokenizer.from_pretrained(name)
        self.model: Any = AutoModelForSeq2SeqLM.from_pretrained(name).eval()  # no dropout
        self.tuned = False

    def encode(self, texts: list[str]) -> Any:
        # T5 has no token for ~, and SMCDEL also spells it "not".
        spelt = [text.replace("~", "not ") for text in texts]
        return self.tokenizer(spelt, padding=True, return_tensors="pt")

    def prompts(self, puzzles: list[LabelledPuzzle]) -> Any:
        chats = [messages(self.style, puzzle)[self.tuned :] for puzzle in puzzles]
        return self.encode(["\n\n".join(message.text for message in chat) for chat in chats])

    def train(self, puzzles: list[LabelledPuzzle], seconds: float) -> str:
        """Train for `seconds` of CPU time, and say how far that got."""
        self.tuned = True
        for layer in (self.model.get_input_embeddings(), self.model.get_output_embeddings()):
            layer.requires_grad_(False)
        weights = [weight for weight in self.model.parameters() if weight.requires_grad]
        optimiser = torch.optim.AdamW(weights, LEARNING_RATE, weight_decay=0, fused=True)
        cpu, wall, losses = time.process_time(), time.monotonic(), []
        for step, batch in enumerate(batches(puzzles), 1):
            used = time.process_time() - cpu
            spent = max(used / seconds, (time.monotonic() - wall) / WALL_SECONDS)
            if spent >= 1:
                break
            optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(step / 10, 1, 2 * (1 - spent))
            labels = self.encode([target(self.style, puzzle) for puzzle in batch]).input_ids
            labels[labels == self.tokenizer.pad_token_id] = -100
            loss = self.model(**self.prompts(batch), labels=labels, use_cache=False).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            losses.append(loss.item())
            if step % 20 == 0:
                print(f"{self.style}: step {step}, loss {losses[-1]:.3f}", file=sys.stderr)
        final = sum(losses[-10:]) / len(losses[-10:])
        return f"{len(losses) * BATCH:,} examples in {used:.0f} s of CPU, final loss {final:.3f}"

    def scored(self, puzzles: list[LabelledPuzzle]) -> str:
        ordered = sorted(puzzles, key=lambda puzzle: len(puzzle.premise))
        replies: list[str] = []
        for start in range(0, len(ordered), 20):
            output = self.model.generate(
                **self.prompts(ordered[start : start + 20]),
                max_new_tokens=REPLY_TOKENS[self.style],
                do_sample=False,
            )
            replies += self.tokenizer.batch_decode(output, skip_special_tokens=True)
        arm = f"{self.style}, fine-tuned" if self.tuned else self.style
        answers = [read(self.style, reply) for reply in replies]
        print(f"{arm}: {answers.count(True)} True; one reply: {replies[0]!r}", file=sys.stderr)
        measured = figures(answers, [puzzle.label for puzzle in ordered])
        return f"{arm:<22}" + "  ".join(f"{name} {value:.3f}" for name, value in measured.items())


def batches(puzzles: list[LabelledPuzzle]) -> Iterator[list[LabelledPuzzle]]:
    """Endless seeded batches, each of puzzles about as long as one another."""
    chance = random.Random(0)
    while True:
        ordered = sorted(puzzles, key=lambda puzzle: len(puzzle.premise) + chance.uniform(0, 60))
        epoch = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
        yield from chance.sample(epoch, len(epoch))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("training")
    parser.add_argument("test")
    parser.add_argument("--model", default="google/flan-t5-small")
    parser.add_argument("--minutes", type=float, default=8, help="CPU time to train each arm")
    parser.add_argument("--style", choices=STYLES, help="run only these two arms")
    options = parser.parse_args()
    torch.manual_seed(0)
    test = load_puzzles(options.test)
    held_out = {(puzzle.named_premise, puzzle.hypothesis) for puzzle in test}
    training = [
        puzzle
        for puzzle in load_puzzles(options.training)
        if (puzzle.named_premise, puzzle.hypothesis) not in held_out
    ]
    scores = []
    for style in [options.style] if options.style else STYLES:
        learner = Learner(options.model, style)
        scores.append(learner.scored(test))
        print(f"{style}: {learner.train(training, options.minutes * 60)}", flush=True)
        scores.append(learner.scored(test))
    print(*scores, sep="\n")


if __name__ == "__main__":
    main()
