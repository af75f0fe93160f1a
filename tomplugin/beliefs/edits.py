"""The edit rule: a message that replaces another keeps its speaker and its audience."""

import logging
from collections.abc import Iterable

from tomplugin.beliefs.actions import Say, Witnesses
from tomplugin.beliefs.events import Event
from tomplugin.beliefs.names import fold, same, unnumbered
from tomplugin.errors import InputError

_logger = logging.getLogger("tomplugin")


def check_edit(
    first: Event,
    speaker: str | None,
    recipients: Iterable[str] | None,
    channel: str | None,
    *,
    same_words: bool = False,
) -> None:
    """Refuse an edit by someone else, or one that is meant for fewer people than would get it.

    `first` is the event to be replaced, and `speaker` is `None` for the host. `recipients` and
    `channel` are those that the edit states, if any. With the `same_words`, leaving out a blind
    copy can only be meant to take the message from them. An added recipient gets nothing, and
    the host is warned of that.
    """
    if first.speech is None or is_narrated(first) or not same(first.speaker, speaker):
        raise InputError(f"The id {first.source!r} is taken by something from another source.")
    named = tuple(recipients or ())
    stated = None if recipients is None else set(map(fold, (speaker or "", *named)))
    got = first.audience.open | first.audience.addressed
    if same_words and first.speech.private:
        got |= first.audience.secret
    fewer = stated is not None and not stated.issuperset(map(fold, got))
    if fewer or (channel is not None and not same(channel, first.speech.channel)):
        raise InputError("An edit cannot narrow an audience. Retract, and send a new message.")
    warn_of_unreached(first, named)


def singled_out(action: Say) -> tuple[str, ...]:
    """Return those whom a message names as its hearers, apart from its `to`."""
    stated = action.witnesses or Witnesses()
    return (*action.bcc, *(stated.only or ()), *stated.also, *stated.secret)


def warn_of_unreached(first: Event, people: tuple[str, ...]) -> None:
    """Warn of those among some people whom an edit or a repeat of a message does not reach."""
    audience = first.audience
    had = set(map(fold, audience.perceivers | audience.missed | audience.addressed))
    # Someone may be listed both by their name and by their numbered handle.
    reached = {unnumbered(one) for one in people if fold(one) in had}
    if added := sorted(set(map(unnumbered, people)) - reached):
        _logger.warning(
            "%r keeps the audience that it had, and does not reach %s. Send a new message.",
            first.source,
            ", ".join(added),
        )


def is_narrated(event: Event) -> bool:
    """Return whether an event comes from a story, and not from a message or a briefing."""
    return event.speech is None or bool(event.speech.reported and event.speaker)
