"""Telegram Desktop's result.json, for one chat or a whole account."""

from collections.abc import Iterator
from typing import Any

from pydantic import AliasChoices, AliasPath, Field

from tomplugin.reading.formats.fields import has_audience, is_audience
from tomplugin.reading.formats.jsontext import Exported, objects, shaped
from tomplugin.reading.formats.members import with_members
from tomplugin.reading.formats.notices import moved
from tomplugin.reading.formats.parts import Document, Notice, Part, Turn, left_out
from tomplugin.reading.formats.people import distinct
from tomplugin.reading.formats.times import read_times, timed

_ADDS = ("create_group", "invite_members")
_DIRECT = ("personal_chat", "bot_chat", "saved_messages", "replies", "verification_codes")
_DELETED = "Deleted Account"


class _Piece(Exported):
    text: str = ""


class _Message(Exported):
    id: str | None = None
    type: str = "message"
    date: str | None = Field(None, validation_alias=AliasChoices("date_unixtime", "date"))
    sender: str | None = Field(None, validation_alias=AliasChoices("from", "actor"))
    sender_id: str | None = Field(None, validation_alias=AliasChoices("from_id", "actor_id"))
    action: str = ""
    members: tuple[str | None, ...] = ()
    text: str | list[str | _Piece] = ""
    poll: str = Field("", validation_alias=AliasPath("poll", "question"))
    reply_to_message_id: str | None = None

    @property
    def account(self) -> tuple[str, str]:
        return self.sender or _DELETED, self.sender_id or ""


class _Chat(Exported):
    id: str | None = None
    name: str | None = None
    type: str = ""
    messages: tuple[_Message, ...] = ()


class _Account(Exported):
    chats: list[_Chat] = Field([], validation_alias=AliasPath("chats", "list"))
    left: list[_Chat] = Field([], validation_alias=AliasPath("left_chats", "list"))
    id: str | None = Field(None, validation_alias=AliasPath("personal_information", "user_id"))
    first: str = Field("", validation_alias=AliasPath("personal_information", "first_name"))
    last: str = Field("", validation_alias=AliasPath("personal_information", "last_name"))


def read(found: list[Any]) -> Document | None:
    """Return the messages, or `None` if the JSON is not Telegram's."""
    holder = found[0] if isinstance(found[0], dict) and "messages" in found[0] else {}
    items = objects(found)
    if isinstance(found[0], dict) and isinstance(chats := found[0].get("chats"), dict):
        if "list" not in chats:
            return None
        account = shaped(_Account, found[0], "The Telegram export of chats")
    elif any(map(_is_message, items)) and not _states_more(holder, items):
        holders = found if holder else [{"messages": items}]
        account = shaped(_Account, {"chats": {"list": holders}}, "The Telegram export")
    else:
        return None
    return _document(account)


def _is_message(item: dict[str, Any]) -> bool:
    written = item.get("type") == "message" and "from" in item and "text" in item
    return written or (item.get("type") == "service" and "action" in item)


def _states_more(holder: dict[str, Any], items: list[dict[str, Any]]) -> bool:
    """Whether messages shaped like Telegram's have an audience field, which its own never do."""
    if any("from_id" in item and "text_entities" in item for item in items):
        return False
    sent = (item for item in items if item.get("type") != "service")
    return any(is_audience(*field) for field in holder.items()) or has_audience(sent)


def _document(account: _Account) -> Document:
    chats = [*account.chats, *account.left]
    owner = f"{account.first} {account.last}".strip(), f"user{account.id}"
    written = {m.account: None for chat in chats for m in chat.messages if m.type == "message"}
    by_id = {handle: (name, handle) for name, handle in written}
    parties = [_parties(chat, by_id, owner if account.id else None) for chat in chats]
    accounts = [*written, *(one for party in parties for one in party)]
    names = distinct({(name, handle): (name, handle or name) for name, handle in accounts})
    titles = distinct(
        {
            number: (chat.name or "", chat.id or str(number + 1))
            for number, chat in enumerate(chats)
            if chat.type not in _DIRECT and (chat.name or len(chats) > 1)
        }
    )
    parts: list[Part] = []
    stamps, skipped = [], []
    for number, (chat, party) in enumerate(zip(chats, parties, strict=True)):
        channel = titles.get(number)
        to = tuple(names[one] for one in party) if chat.type in _DIRECT else None
        for message in chat.messages:
            found: list[Part] = []
            if message.type == "message":
                found = [
                    _turn(message, names[message.account], number)._replace(to=to, channel=channel)
                ]
            elif message.type != "service":
                skipped.append(f"message {message.id}")
            elif to is None:
                found = list(_notices(message, channel, names))
            parts += found
            stamps += [message.date] * len(found)
    times, warnings = read_times(stamps)
    warnings += left_out(skipped, "since Telegram did not export it")
    return Document(with_members(timed(parts, times, sort=True)), warnings)


def _parties(
    chat: _Chat, by_id: dict[str, tuple[str, str]], owner: tuple[str, str] | None
) -> list[tuple[str, str]]:
    """Return the accounts in a direct chat. It has the other person's id and name."""
    if chat.type not in _DIRECT:
        return []
    party = list({message.account: None for message in chat.messages if message.type == "message"})
    other = (chat.name or _DELETED, f"user{chat.id}")
    for name, handle in filter(None, [other if chat.type in _DIRECT[:2] else None, owner]):
        if len(party) < 2 and not any(name == one[0] or handle == one[1] for one in party):
            namesakes = [one for one in by_id.values() if one[0] == name and not one[1]]
            party.append(by_id.get(handle) or next(iter(namesakes), (name, handle)))
    return party


def _turn(message: _Message, sender: str, chat: int) -> Turn:
    """Styled text comes in pieces, which are one sentence."""
    pieces = [message.text] if isinstance(message.text, str) else message.text
    text = "".join(piece if isinstance(piece, str) else piece.text for piece in pieces)
    return Turn(
        sender,
        text.strip() or message.poll or "[attachment]",
        id=message.id and f"{chat}/{message.id}",
        reply_to=message.reply_to_message_id and f"{chat}/{message.reply_to_message_id}",
        exported=True,
        posted=True,
    )


def _notices(
    message: _Message, channel: str | None, names: dict[tuple[str, str], str]
) -> Iterator[Notice]:
    """Members are listed by name alone, so a name that two accounts have moves neither for sure."""

    def called(shown: str) -> list[str]:
        return [name for (own, _), name in names.items() if own == shown] or [shown]

    actors = [names[message.account]] if message.account in names else called(message.account[0])
    actor = actors[0] if len(actors) == 1 and message.sender else None
    if message.action.startswith("join_group"):
        listed = [actors]
    elif message.action in (*_ADDS, "remove_members"):
        listed = [called(member or _DELETED) for member in message.members]
    else:
        return
    if sure := [people[0] for people in listed if len(people) == 1]:
        yield moved(sure, "out" if message.action == "remove_members" else "in", channel, actor)
    if unsure := tuple(one for people in listed if len(people) > 1 for one in people):
        yield Notice(unsure, "unsure", channel=channel)
