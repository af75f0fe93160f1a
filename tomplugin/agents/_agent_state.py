"""Keeps what an agent writes to its state with the audience of the turn that wrote it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from tomplugin.agents._log.content import plain
from tomplugin.agents._log.format import StateWrite

OWN_KEYS = ("files", "todos")
"""Where deep agents and `TodoListMiddleware` keep their work from turn to turn."""


def with_writes(state: Mapping[str, Any], writes: Iterable[StateWrite]) -> dict[str, Any]:
    """Return a state as it is after the writes that are still kept out of it."""
    result = dict(state)
    latest = {(write.key, write.item): write for write in writes}
    for write in latest.values():
        if write.is_public:
            continue
        if write.item is None:
            result[write.key] = write.value
        else:
            items = {**(result.get(write.key) or {}), write.item: write.value}
            result[write.key] = {item: value for item, value in items.items() if value is not None}
    return result


def writes_to(key: str, before: Any, after: Any, is_public: bool) -> Iterator[StateWrite]:
    """Yield the change to one key: item by item for a dict, so that each keeps its own audience."""
    changed: dict[Any, Any] = {None: after}
    if isinstance(after, dict) and isinstance(before := before or {}, dict):
        items = after | dict.fromkeys(item for item in before if item not in after)
        changed = {str(item): value for item, value in items.items() if value != before.get(item)}
    for item, value in changed.items():
        kept = None if is_public else plain(value)
        yield StateWrite(key=key, item=item, value=kept, is_public=is_public)
