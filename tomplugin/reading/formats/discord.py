"""Discord: DiscordChatExporter's JSON, or messages as the API returns them."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import AliasChoices, AliasPath, Field

from tomplugin.reading.formats.fields import has_audience
from tomplugin.reading.formats.jsontext import Exported, objects, shaped
from tomplugin.reading.formats.members import with_members
from tomplugin.reading.formats.notices import moved
from tomplugin.reading.formats.parts import Document, Notice, Part, Turn, left_out
from tomplugin.reading.formats.people import distinct
from tomplugin.reading.formats.times import read_times, timed

_ADDS, _REMOVES, _JOINS = ("RecipientAdd", "1"), ("RecipientRemove", "2"), ("GuildMemberJoin", "7")
_HOUSEKEEPING = re.compile(r"Call|Channel\w+|ThreadCreated|[3-689]|1[0-28]")
"""The types of message that nobody wrote, by name or by number."""
_EPHEMERAL = 64
"""The flag of a bot's reply that is shown only to whoever gave the command."""
_MENTION = re.compile(r"<@!?(\d+)>")


class _User(Exported):
    id: str = ""
    name: str = Field("", validation_alias=AliasChoices("username", "name"))
    nickname: str | None = Field(None, validation_alias=AliasChoices("nickname", "global_name"))

    @property
    def account(self) -> tuple[str, str]:
        """A webhook has one id for all the names under which it posts."""
        return self.id, self.name


class _Embed(Exported):
    title: str | None = None
    description: str | None = None


class _Message(Exported):
    id: str | None = None
    type: str = "Default"
    timestamp: str | None = None
    content: str = ""
    author: _User
    channel_id: str | None = None
    mentions: tuple[_User, ...] = ()
    embeds: tuple[_Embed, ...] = ()
    flags: int | None = None
    caller: _User | None = Field(
        None,
        validation_alias=AliasChoices(
            AliasPath("interaction_metadata", "user"), AliasPath("interaction", "user")
        ),
    )
    parent: str | None = Field(
        None,
        validation_alias=AliasChoices(
            AliasPath("reference", "messageId"), AliasPath("message_reference", "message_id")
        ),
    )


class _Export(Exported):
    kind: str = Field("", validation_alias=AliasPath("channel", "type"))
    name: str | None = Field(None, validation_alias=AliasPath("channel", "name"))
    id: str | None = Field(None, validation_alias=AliasPath("channel", "id"))
    messages: list[_Message]


def read(found: list[Any]) -> Document | None:
    """Return the messages, or `None` if the JSON is not Discord's."""
    items = objects(found)
    if items and all(map(_is_export, found if isinstance(found[0], dict) else items)):
        holders = found if isinstance(found[0], dict) else items
    elif any(map(_is_message, items)) and not has_audience(items, besides=["channel_id"]):
        holders = [{"messages": items}]
    else:
        return None
    exports = [shaped(_Export, holder, "The Discord export") for holder in holders]
    users = [user for one in exports for m in one.messages for user in (m.author, *m.mentions)]
    users = [m.caller for one in exports for m in one.messages if m.caller] + users
    shown = {user.account: (user.nickname or user.name, user.name or user.id) for user in users}
    names = distinct(shown)
    channels = distinct({one.id: (one.name or "", one.id or "") for one in exports})
    parts: list[Part] = []
    stamps, skipped = [], []
    for export in exports:
        parties = _parties(export, names) if export.kind == "DirectTextChat" else None
        for message in export.messages:
            to = parties
            if (message.flags or 0) & _EPHEMERAL:
                if message.caller is None:
                    skipped.append(f"message {message.id}")
                    continue
                to = (names[message.caller.account],)
            channel = None if to else channels[export.id] or message.channel_id
            for part in _parts(message, channel, names):
                parts.append(part._replace(to=to) if isinstance(part, Turn) else part)
                stamps.append(message.timestamp)
    times, warnings = read_times(stamps)
    warnings += left_out(skipped, "as shown to one person who is not named")
    return Document(with_members(timed(parts, times, sort=True)), warnings)


def _is_export(value: object) -> bool:
    return isinstance(value, dict) and {"guild", "channel", "messages"} <= value.keys()


def _is_message(item: dict[str, Any]) -> bool:
    author = item.get("author")
    if not isinstance(author, dict):
        return False
    typed = item.get("type") in (_ADDS[0], _REMOVES[0], _JOINS[0], "Default", "Reply")
    return typed or "discriminator" in author or ("id" in author and "channel_id" in item)


def _parties(export: _Export, names: dict[tuple[str, str], str]) -> tuple[str, ...]:
    """A direct chat is named after the other person, who may never have written."""
    authors = {message.author.account: message.author for message in export.messages}
    written = tuple(names[account] for account in authors)
    own = {name for author in authors.values() for name in (author.name, author.nickname)}
    silent = len(authors) == 1 and export.name and export.name not in own
    return (*written, export.name or "") if silent else written


def _parts(
    message: _Message, channel: str | None, names: dict[tuple[str, str], str]
) -> Iterator[Turn | Notice]:
    author = names[message.author.account]
    mentioned = {user.id or user.name: names[user.account] for user in message.mentions}
    if message.type in _JOINS:
        yield moved([author], "in", channel)
    elif message.type in (*_ADDS, *_REMOVES):
        people = list(mentioned.values())[:1]
        if people:
            yield moved(people, "in" if message.type in _ADDS else "out", channel, by=author)
        elif message.content == "Left the group.":
            yield moved([author], "out", channel)
        else:
            yield Notice(
                tuple(name for name in names.values() if name != author), "unsure", "", channel
            )
    elif not _HOUSEKEEPING.fullmatch(message.type):
        own = _MENTION.sub(lambda found: f"@{mentioned.get(found[1], found[1])}", message.content)
        embedded = [text for one in message.embeds for text in (one.title, one.description) if text]
        yield Turn(
            author,
            "\n".join([own, *embedded]).strip() or "[attachment]",
            channel=channel,
            id=message.id,
            reply_to=message.parent,
            own_words=own if own and embedded else None,
            exported=True,
            posted=True,
        )
