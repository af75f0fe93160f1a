"""Train the reader: `python -m training.train SOURCES FOLDER`. It resumes from FOLDER."""

import argparse
import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from tomplugin.reading.learned.windows import KINDS, MODES
from training import corpus
from training.contrasts import contrasts
from training.examples import Example, examples
from training.network import Network, pretrained, vocabulary
from training.sources import SOURCES

_BATCH = 8
_RATE, _HEAD_RATE = 1.3e-4, 5e-4
_WARM_UP = 0.05
_UNKNOWN, _DROPPED = 3, 0.02
"""This share of tokens is hidden in training, which costs less than dropout does on a CPU."""
_EMPTY_KEPT = 0.3
"""The share kept of windows that hold no fact."""


def main() -> None:
    """Train, saving after each epoch."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--start", type=Path, help="the folder of an earlier run to go on from")
    options = parser.parse_args()
    torch.manual_seed(0)
    chats = [chat for chat in corpus.chats(options.sources) if not chat.is_held_out]
    print(sum(len(chat.messages) for chat in chats), "messages", flush=True)
    tokenizer, network = _start(options.start, chats)
    options.folder.mkdir(exist_ok=True)
    tokenizer.save(str(options.folder / "tokenizer.json"), pretty=False)
    encode = cache(lambda word: tokenizer.encode(word).ids)

    body = [*network.embedded.parameters(), *network.layers.parameters()]
    heads = [weight for weight in network.parameters() if all(weight is not one for one in body)]
    optimizer = torch.optim.AdamW([{"params": body}, {"params": heads}], fused=True)
    checkpoint, done = options.folder / "checkpoint.pt", 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["epochs"]
    for epoch in range(done, options.epochs):
        batches, total, began = _batches(chats, encode, Random(epoch)), 0.0, time.monotonic()
        for step, batch in enumerate(batches, 1):
            progress = (epoch + step / len(batches)) / options.epochs
            share = min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
            for group, rate in zip(optimizer.param_groups, (_RATE, _HEAD_RATE), strict=True):
                group["lr"] = rate * share
            loss = _loss(network, batch)
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            total += loss.item()
            if step % 50 == 0:
                seconds = time.monotonic() - began
                print(f"{epoch} {step}/{len(batches)} {total / 50:.3f} {seconds:.0f}s", flush=True)
                total = 0.0
        state = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
        torch.save({**state, "epochs": epoch + 1}, draft := checkpoint.with_suffix(".tmp"))
        draft.replace(checkpoint)


def _start(earlier: Path | None, chats: list[corpus.Chat]) -> tuple[Any, Network]:
    if earlier:
        network = Network()
        network.load_state_dict(torch.load(earlier / "checkpoint.pt")["network"])
        return Tokenizer.from_file(str(earlier / "tokenizer.json")), network
    texts = (text for chat in chats for _, text, _ in chat.messages)
    tokenizer, numbers = vocabulary("▁" + word for text in texts for word in text.split())
    return tokenizer, pretrained(numbers)


def _batches(
    chats: list[corpus.Chat], encode: Callable[[str], Sequence[int]], rng: Random
) -> list[list[Example]]:
    made = contrasts([chat for chat in chats if chat.source not in SOURCES], rng)
    every = (example for chat in [*chats, *made] for example in examples(chat, encode, rng))
    kept = [example for example in every if example.targets or rng.random() < _EMPTY_KEPT]
    kept.sort(key=lambda example: len(example.window.tokens) + 12 * rng.random())
    batches = [kept[start : start + _BATCH] for start in range(0, len(kept), _BATCH)]
    rng.shuffle(batches)
    return batches


def _padded(rows: list[list[int]], filler: int) -> Tensor:
    # Few different shapes, since the CPU's kernels are built anew for each.
    width = -(-max(map(len, rows)) // 8) * 8
    return torch.tensor([row + [filler] * (width - len(row)) for row in rows])


def _loss(network: Network, batch: list[Example]) -> Tensor:
    windows = [example.window for example in batch]
    tokens = _padded([[*window.tokens, 0] for window in windows], 0)
    tokens[(torch.rand(tokens.shape) < _DROPPED) & (tokens > _UNKNOWN)] = _UNKNOWN
    blocks = _padded([[*window.blocks, 999] for window in windows], 999)
    firsts = _padded([window.firsts for window in windows], tokens.shape[1] - 1)
    with torch.autocast("cpu", torch.bfloat16):
        tags, pointers, _ = network(tokens, blocks, firsts)

    kinds = _padded([[0] * len(window.firsts) for window in windows], -100)
    found, modes, several = [], [], []
    pointing: list[tuple[int, int, int]] = []
    right: list[list[int]] = []
    for row, example in enumerate(batch):
        for word, target in example.targets.items():
            kinds[row, word] = target.kind
            found.append((row, word))
            modes.append(target.mode)
            several.append(int(len(target.subjects) > 1))
            wanted = [(0, word, [target.value[0]]), (1, target.value[0], [target.value[1]])]
            for mentions in target.subjects:
                wanted.append((2, word, [first for first, _ in mentions]))
                wanted += [(3, first, [last]) for first, last in mentions[-2:]]
            if MODES[target.mode] == "reported":
                wanted.append((4, word, target.believer))
            pointing += [(row, pointer, start) for pointer, start, _ in wanted]
            right += [ends for _, _, ends in wanted]

    loss = functional.cross_entropy(tags[..., : len(KINDS)].transpose(1, 2), kinds, reduction="sum")
    if found:
        rest = tags[tuple(torch.tensor(found).T)][:, len(KINDS) :]
        for logits, truth in ((rest[:, : len(MODES)], modes), (rest[:, len(MODES) :], several)):
            loss = loss + functional.cross_entropy(logits, torch.tensor(truth), reduction="sum")
        rows = pointers[tuple(torch.tensor(pointing).T)].log_softmax(-1)
        wrong = torch.ones_like(rows, dtype=torch.bool)
        for number, ends in enumerate(right):
            wrong[number, ends] = False
        loss = loss - rows.masked_fill(wrong, -1e4).logsumexp(-1).sum()
    return loss / len(batch)


if __name__ == "__main__":
    main()
