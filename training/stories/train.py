"""Fit the story tagger on the shipped encoder: `python -m training.stories.train SOURCES`."""

import argparse
import io
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from random import Random

import numpy as np
import onnx
import torch
from torch import Tensor
from torch.nn import functional

from tomplugin.reading.story import tagger
from tomplugin.reading.story.tagger import KINDS, SLOTS
from training.stories import corpus
from training.stories.corpus import Sentence
from training.stories.head import Chances, Head
from training.stories.variants import Varier

_BATCH, _RATE, _DECAY = 32, 3e-3, 0.05
_SURE = 0.95
"""The chance that a label is trained towards, which keeps the head from being overconfident."""

Batch = tuple[Tensor, Tensor, Tensor, Tensor]
"""States, kinds by word, the (sentence, slot, word) of each pointer, and where each points."""


def main() -> None:
    """Train the head, and write it into the package."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, help="a folder that holds FairytaleQAData")
    parser.add_argument("--variants", type=int, default=8)
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--hold-out", action="store_true", help="score on a twentieth left out")
    options = parser.parse_args()
    torch.manual_seed(0)
    sentences = [*corpus.written(), *corpus.tales(options.sources)]
    held = sentences[::20] if options.hold_out else []
    sentences = [one for one in sentences if one not in held]
    varier = Varier(sentences, seed=0)
    varied = [varier.variant(one) for one in sentences for _ in range(options.variants)]
    export(fitted(batches(varied), options.epochs))
    if held:
        report(held)


def batches(sentences: Iterable[Sentence]) -> list[Batch]:
    """Return batches of sentences of one length, which need no padding."""
    by_length = defaultdict(list)
    for sentence in {one.text: one for one in sentences}.values():
        if len(tagger.words_in(sentence.text)) == len(sentence.words):
            by_length[len(sentence.words)].append(sentence)
    for group in by_length.values():
        Random(0).shuffle(group)
    return [
        _batch(group[start : start + _BATCH])
        for group in by_length.values()
        for start in range(0, len(group), _BATCH)
    ]


def _batch(sentences: list[Sentence]) -> Batch:
    states = torch.from_numpy(np.stack([tagger.states_of(one.text) for one in sentences])).half()
    kinds = torch.zeros(*states.shape[:2], len(KINDS))
    sources, targets = [], []
    for row, sentence in enumerate(sentences):
        for label in sentence.labels:
            kinds[row, label.word + 1, list(KINDS).index(label.kind)] = 1
            for slot, words in label.slots.items():
                sources.append((row, SLOTS.index(slot), label.word + 1))
                targets.append(np.zeros(states.shape[1], np.float32))
                targets[-1][[word + 1 for word in words] or [0]] = 1 / max(1, len(words))
    pointed = torch.from_numpy(np.array(targets, np.float32).reshape(-1, states.shape[1]))
    return states, kinds, torch.tensor(sources, dtype=torch.long).view(-1, 3), pointed


def fitted(data: list[Batch], epochs: int) -> Head:
    """Return a head trained on the batches."""
    head, order = Head(), Random(0)
    optimiser = torch.optim.AdamW(head.parameters(), _RATE, weight_decay=_DECAY, fused=True)
    steps = epochs * len(data)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, steps, pct_start=0.1)
    for epoch in range(epochs):
        total = 0.0
        for states, kinds, sources, targets in order.sample(data, len(data)):
            with torch.autocast("cpu"):
                outputs = head(states.float())
            logits, pointers = (output.float() for output in outputs)
            loss = functional.binary_cross_entropy_with_logits(
                logits, _SURE * kinds, reduction="sum"
            )
            loss -= (pointers[sources.unbind(1)].log_softmax(-1) * targets).sum()
            optimiser.zero_grad()
            (loss / _BATCH).backward()  # type: ignore[no-untyped-call, unused-ignore]
            torch.nn.utils.clip_grad_norm_(head.parameters(), 5)
            optimiser.step()
            schedule.step()
            total += loss.item() / _BATCH
        print(f"epoch {epoch + 1}: loss {total / len(data):.3f}", flush=True)
    return head


def export(head: Head) -> None:
    """Write the head into the package."""
    file = io.BytesIO()
    torch.onnx.export(
        Chances(head).eval(),
        (torch.zeros(1, 9, head.narrow.in_features),),
        file,  # type: ignore[arg-type, unused-ignore]
        input_names=["states"],
        dynamic_axes={"states": {1: "words"}},
        opset_version=20,
        dynamo=False,
    )
    onnx.save(compressed(onnx.load_from_string(file.getvalue())), tagger.WEIGHTS)


def compressed(model: onnx.ModelProto) -> onnx.ModelProto:
    """Return the model with 8 bits for each weight, which are widened again as it loads."""
    for table in list(model.graph.initializer):
        if table.data_type == onnx.TensorProto.FLOAT and len(table.dims) > 1:
            name, weights = table.name, onnx.numpy_helper.to_array(table)
            step = np.abs(weights).max(-1, keepdims=True).clip(1e-8) / np.float32(127)
            rounded = np.round(weights / step).astype(np.int8)
            table.CopyFrom(onnx.numpy_helper.from_array(rounded, f"{name}.rounded"))
            model.graph.initializer.append(onnx.numpy_helper.from_array(step, f"{name}.step"))
            wide = f"{name}.wide"
            widen = onnx.helper.make_node("Cast", [table.name], [wide], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, onnx.helper.make_node("Mul", [wide, f"{name}.step"], [name]))
            model.graph.node.insert(0, widen)
    return model


def report(sentences: list[Sentence]) -> None:
    """Print how many labels the shipped tagger finds, by kind and with all of their slots."""
    counts: Counter[str] = Counter()
    for sentence in sentences:
        starts = [word.start() for word in tagger.words_in(sentence.text)]
        found = [tag for tag in tagger.tags(sentence.text) if tag.chance > 0.5]
        counts.update(found=len(found), labelled=len(sentence.labels))
        for label in sentence.labels:
            alike = [tag for tag in found if tag.kind == label.kind]
            if tag := min(alike, key=lambda one: abs(one.at - starts[label.word]), default=None):
                found.remove(tag)
                counts["of the right kind"] += 1
                counts["with the right slots"] += all(
                    set(getattr(tag, slot)) == {starts[word] for word in words}
                    for slot, words in label.slots.items()
                )
    print(", ".join(f"{count} {name}" for name, count in counts.items()))


if __name__ == "__main__":
    main()
