"""Whether a message may take the place of an earlier one with its id."""

from langchain_core.messages import AIMessage, BaseMessage, SystemMessage

from tomplugin.agents._log.format import Entry
from tomplugin.agents._log.labels import HOST, MessageLabel
from tomplugin.beliefs.edits import check_edit, warn_of_unreached
from tomplugin.beliefs.names import fold, same, unnumbered
from tomplugin.beliefs.people import identified, looked_up, with_name
from tomplugin.beliefs.world import World
from tomplugin.errors import InputError


def is_like(old: Entry, message: BaseMessage, label: MessageLabel | None) -> bool:
    """Return whether a message is of the same kind as the entry that it would edit."""
    fits = {"system": isinstance(message, SystemMessage), "narrate": message.name in (None, HOST)}
    return fits.get(old.kind, True) and (label is None or label.kind == old.kind)


def check_replacement(
    world: World, message: BaseMessage, label: MessageLabel | None, *, same_words: bool = False
) -> None:
    """Apply the edit rule. An edit may have lost its name or label, and then states neither."""
    first, log = world.wording(message.id or "")[0], world.log
    stated = label if label and not isinstance(message, AIMessage) else MessageLabel()
    speaker = None if message.name == HOST else first.speaker
    # Format 1 took a speaker whose name looked alike for the known one, and those threads go on.
    is_alike = same(unnumbered(message.name or ""), unnumbered(first.speaker or ""))
    if message.name and message.name != HOST and not (same_words and is_alike):
        speaker = identified(log, message.name, is_key=message.name in stated.names)
    recipients = None
    if stated.to is not None:
        named = [with_name(one, stated.names) for one in (*stated.to, *stated.bcc)]
        # Both forms, because a look-alike may have joined since the message was first read.
        recipients = [*named, *(looked_up(log, one) for one in named)]
    else:
        warn_of_unreached(first, tuple(looked_up(log, one) for one in stated.bcc))
    if stated.readers is not None:
        listed = {fold(looked_up(log, with_name(one, stated.names))) for one in stated.readers}
        marks = (mark for event in log.sources[first.source] for mark in event.marks)
        original = {fold(mark.name) for mark in marks if mark.kind == "grant"}
        if listed not in (original, set(map(fold, log.grants.holders(first.source, len(log))))):
            raise InputError("An edit keeps a document's readers. Send `grant` or `revoke`.")
    check_edit(first, speaker, recipients, stated.channel, same_words=same_words)
