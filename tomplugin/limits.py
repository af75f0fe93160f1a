"""The stated limits on input. Each is far above real use, and passing one is a quick refusal."""

from tomplugin.errors import LimitError

DOCUMENT_CHARACTERS = 20_000_000
MESSAGE_CHARACTERS = 2_000_000
ATTACHED_CHARACTERS = 100_000_000
NAME_CHARACTERS = 200
PARTICIPANTS = 1_000
CHAIN_DEPTH = 100


def enforce(what: str, size: int, limit: int) -> None:
    """Refuse a `size` that is past `limit`; `what` names the unit, as in "people in a chain"."""
    if size > limit:
        raise LimitError(f"Too many {what}: {size:,}, and the limit is {limit:,}.")
