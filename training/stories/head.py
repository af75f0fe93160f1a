"""The head: a recurrent layer over the encoder's states, which tags words and points at others."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from tomplugin.reading.story.tagger import KINDS, LISTS, SLOTS

_STATES, _WIDTH, _POINTER_WIDTH = 384, 256, 32
_REACH = 16
"""Words further apart than this are taken to be this far apart."""
_DROPOUT = 0.35
_FLAG = 4
"""A flag is scaled up, so that it is learned from as quickly as the many numbers of a state."""


class Head(nn.Module):
    """Gives each word a logit for each kind, and for each slot a logit for each other word."""

    def __init__(self) -> None:
        super().__init__()
        self.drop = nn.Dropout(_DROPOUT)
        self.narrow = nn.Linear(_STATES + len(LISTS), _WIDTH)
        self.recurrent = nn.LSTM(_WIDTH, _WIDTH // 2, batch_first=True, bidirectional=True)
        self.kinds = nn.Linear(_WIDTH, len(KINDS))
        self.pointers = nn.Linear(_WIDTH, len(SLOTS) * 2 * _POINTER_WIDTH)
        self.distances = nn.Linear(_WIDTH, len(SLOTS) * (2 * _REACH + 1))
        nn.init.constant_(self.kinds.bias, -5)

    def forward(self, states: Tensor) -> tuple[Tensor, Tensor]:
        batch, length, _ = states.shape
        encoded, flags = self.drop(states).split(_STATES, -1)
        words = functional.gelu(self.narrow(torch.cat([encoded, _FLAG * flags], -1)))
        words = self.drop(words + 2 * self.recurrent(words)[0])
        shape = (batch, length, len(SLOTS), -1)
        query, key = self.pointers(words).view(shape).transpose(1, 2).split(_POINTER_WIDTH, -1)
        places = torch.arange(length)
        apart = (places[:, None] - places[None, :]).clamp(-_REACH, _REACH) + _REACH
        by_distance = self.distances(words).view(shape).transpose(1, 2)
        by_distance = by_distance.gather(3, apart.expand(batch, len(SLOTS), -1, -1))
        return self.kinds(words), query @ key.transpose(2, 3) / _POINTER_WIDTH**0.5 + by_distance


class Chances(nn.Module):
    """The head as it ships, giving chances."""

    def __init__(self, head: Head) -> None:
        super().__init__()
        self.head = head

    def forward(self, states: Tensor) -> tuple[Tensor, Tensor]:
        kinds, pointers = self.head(states)
        return kinds.sigmoid(), pointers.softmax(-1)
