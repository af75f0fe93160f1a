"""Function caches that may hold users' words, and so must be emptied when those are erased."""

import re
from collections.abc import Callable
from functools import _lru_cache_wrapper, lru_cache
from typing import TypeVar

_T = TypeVar("_T")
_clearers: list[Callable[[], None]] = [re.purge]
"""Patterns are built from words in a text, and `re` caches those."""


def text_cache(maxsize: int) -> "Callable[[Callable[..., _T]], _lru_cache_wrapper[_T]]":
    """Return a decorator like `lru_cache`, whose cache `clear_text_caches` empties."""

    def decorate(function: Callable[..., _T]) -> "_lru_cache_wrapper[_T]":
        cached = lru_cache(maxsize)(function)
        _clearers.append(cached.cache_clear)
        return cached

    return decorate


def clear_text_caches() -> None:
    """Empty every cache that `text_cache` made, and that of `re`."""
    for clear in _clearers:
        clear()
