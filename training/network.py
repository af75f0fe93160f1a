"""The network: the lower layers of a DeBERTa-v3 encoder, with heads that tag and point."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer, models
from torch import Tensor, nn
from torch.nn import functional

from tomplugin.reading.learned.windows import KINDS, MODES, POINTERS, STAND_INS

BASE = "cross-encoder/nli-deberta-v3-xsmall"
REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"

LAYERS = 10
PIECES = 20_000
"""With `LAYERS`, what fits in 30 MB at a byte a weight."""
_WIDTH, _HEADS, _POINTER_WIDTH = 384, 6, 64
_REACH = 40
"""Tokens further apart than this are taken to be this far apart."""
_POINTER_REACH = 24
_SHARED_LAYER = 7
_BARRED = -1e4


def vocabulary(words: Iterable[str]) -> tuple[Any, list[int]]:
    """Return a tokenizer with the base model's most useful pieces, and their numbers there."""
    path = Path(hf_hub_download(BASE, "tokenizer.json", revision=REVISION))
    pieces = [tuple(piece) for piece in json.loads(path.read_bytes())["model"]["vocab"]]
    whole: Any = Tokenizer(models.Unigram(pieces, 3))
    used: Counter[int] = Counter()
    for word in {*words}:
        used.update(whole.encode(word).ids)
    kept = {*range(4), *(whole.encode("▁" + name).ids[0] for name in STAND_INS)}
    kept |= {n for n, (piece, _) in enumerate(pieces) if len(piece) == 1 and n < 60_000}
    # The base model lists pieces by frequency. Chat has fewer capitals than its text did.
    ranks = {
        n: n * (1 + (p != p.lower())) / (1 + 3 * (n in used)) for n, (p, _) in enumerate(pieces)
    }
    ranked = (n for n in sorted(ranks, key=ranks.__getitem__) if n >= 260 and n not in kept)
    numbers = sorted(kept.union(next(ranked) for _ in range(PIECES - len(kept))))
    return Tokenizer(models.Unigram([pieces[n] for n in numbers], 3)), numbers


class Layer(nn.Module):
    """One layer, with its projections of relative positions worked out beforehand."""

    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Linear(_WIDTH, 3 * _WIDTH)
        self.positions = nn.Parameter(torch.zeros(2, _HEADS, _WIDTH // _HEADS, 2 * _REACH + 1))
        self.mix, self.mixed = nn.Linear(_WIDTH, _WIDTH), nn.LayerNorm(_WIDTH, 1e-7)
        self.up, self.down = nn.Linear(_WIDTH, 4 * _WIDTH), nn.Linear(4 * _WIDTH, _WIDTH)
        self.done = nn.LayerNorm(_WIDTH, 1e-7)

    def forward(self, states: Tensor, offsets: Tensor, barred: Tensor) -> Tensor:
        batch, length, _ = states.shape
        heads = self.project(states).view(batch, length, 3, _HEADS, -1).permute(2, 0, 3, 1, 4)
        query, key, value = heads.unbind()
        to_position = (query @ self.positions[0]).gather(3, offsets)
        from_position = (key @ self.positions[1]).gather(3, offsets).transpose(2, 3)
        scores = (query @ key.transpose(2, 3) + to_position + from_position) * 192**-0.5 + barred
        attended = (scores.softmax(-1) @ value).transpose(1, 2).reshape(batch, length, _WIDTH)
        states = self.mixed(states + self.mix(attended))
        result: Tensor = self.done(states + self.down(functional.gelu(self.up(states))))
        return result


class Network(nn.Module):
    """Gives each word a kind, a mode, whether it has several subjects, and its pointers."""

    pieces: Tensor
    scales: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("pieces", torch.zeros(PIECES, _WIDTH, dtype=torch.int8))
        self.register_buffer("scales", torch.zeros(PIECES, 1))
        self.embedded = nn.LayerNorm(_WIDTH, 1e-7)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        self.hidden = nn.Linear(_WIDTH, _WIDTH)
        self.tags = nn.Linear(_WIDTH, len(KINDS) + len(MODES) + 2)
        self.pointers = nn.Linear(_WIDTH, len(POINTERS) * 2 * _POINTER_WIDTH)
        self.distances = nn.Linear(_WIDTH, len(POINTERS) * (2 * _POINTER_REACH + 1))

    def forward(self, tokens: Tensor, blocks: Tensor, firsts: Tensor) -> tuple[Tensor, ...]:
        """Return the logits of tags by word and of pointers by pointer, word and word.

        Third come the words' states in a middle layer, which other heads can read.
        """
        states = self.embedded(self.pieces[tokens].float() * self.scales[tokens])
        offsets = _offsets(tokens, _REACH).expand(tokens.shape[0], _HEADS, -1, -1)
        barred = _barred(blocks)
        if torch.is_autocast_enabled("cpu"):
            states, barred = states.bfloat16(), barred.bfloat16()
        picked = firsts[..., None].expand(-1, -1, _WIDTH)
        for number, layer in enumerate(self.layers, 1):
            states = layer(states, offsets, barred)
            if number == _SHARED_LAYER:
                shared = states.gather(1, picked)
        words = states.gather(1, picked)
        words = words + functional.gelu(self.hidden(words))
        shape = (words.shape[0], words.shape[1], len(POINTERS), -1)
        query, key = self.pointers(words).view(shape).transpose(1, 2).split(_POINTER_WIDTH, -1)
        apart = _offsets(firsts, _POINTER_REACH).expand(shape[0], len(POINTERS), -1, -1)
        by_distance = self.distances(words).view(shape).transpose(1, 2).gather(3, apart)
        pointers = query @ key.transpose(2, 3) / _POINTER_WIDTH**0.5 + by_distance
        pointers = pointers.float() + _barred(blocks.gather(1, firsts))
        return self.tags(words).float(), pointers, shared


def _offsets(row: Tensor, reach: int) -> Tensor:
    places = torch.arange(row.shape[1])
    return (places[:, None] - places[None, :]).clamp(-reach, reach) + reach


def _barred(blocks: Tensor) -> Tensor:
    return (blocks[:, None, None, :] > blocks[:, None, :, None]).float() * _BARRED


@torch.no_grad()
def pretrained(numbers: list[int]) -> Network:
    """Return a network with the base model's weights, for these pieces of its vocabulary."""
    base = load_file(hf_hub_download(BASE, "model.safetensors", revision=REVISION))

    def part(name: str) -> dict[str, Tensor]:
        return {kind: base[f"deberta.{name}.{kind}"] for kind in ("weight", "bias")}

    network = Network()
    table = base["deberta.embeddings.word_embeddings.weight"][numbers]
    network.scales = table.abs().amax(1, keepdim=True) / 127
    network.pieces = (table / network.scales).round().to(torch.int8)
    network.embedded.load_state_dict(part("embeddings.LayerNorm"))
    relative = base["deberta.encoder.rel_embeddings.weight"][256 - _REACH : 256 + _REACH + 1]
    relative = functional.layer_norm(relative, [_WIDTH], eps=1e-7, **part("encoder.LayerNorm"))
    names = {"mix": "attention.output.dense", "mixed": "attention.output.LayerNorm"}
    names |= {"up": "intermediate.dense", "down": "output.dense", "done": "output.LayerNorm"}
    for number, layer in enumerate(network.layers):
        at = f"encoder.layer.{number}"
        own = [part(f"{at}.attention.self.{name}_proj") for name in ("query", "key", "value")]
        state = {f"project.{kind}": torch.cat([one[kind] for one in own]) for kind in own[0]}
        query, key = (functional.linear(relative, **one) for one in own[:2])
        positions = torch.stack([key, query.flip(0)])
        state["positions"] = positions.view(2, len(relative), _HEADS, -1).permute(0, 2, 3, 1)
        for ours, theirs in names.items():
            state |= {f"{ours}.{kind}": value for kind, value in part(f"{at}.{theirs}").items()}
        layer.load_state_dict(state)
    return network
