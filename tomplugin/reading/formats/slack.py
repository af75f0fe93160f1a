"""Slack: a workspace's export, one day's file from it, or a reply of `conversations.history`."""

import html
import re
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import AliasChoices, Field

from tomplugin.reading.formats.fields import has_audience
from tomplugin.reading.formats.jsontext import Exported, objects, shaped
from tomplugin.reading.formats.members import with_members
from tomplugin.reading.formats.notices import moved
from tomplugin.reading.formats.parts import Document, Part, Turn, left_out
from tomplugin.reading.formats.people import distinct
from tomplugin.reading.formats.times import read_times, timed

BUNDLE = "slack_export"
"""The one key of the JSON object that holds a workspace's files, by their paths."""

_MARKUP = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")
_JOINS = ("channel_join", "group_join", "member_joined_channel")
_LEAVES = ("channel_leave", "group_leave", "member_left_channel", "channel_left", "group_left")
_SIGILS = {"user": "@", "channel": "#", "broadcast": "!"}
_REVISIONS = ("message_changed", "message_deleted", "message_replied", "tombstone")
_HOUSEKEEPING = re.compile(r"(?:channel|group)_\w+|(?:un)?pinned_item|bot_(?:add|remove)")


class _Profile(Exported):
    real_name: str | None = None
    display_name: str | None = None
    name: str | None = None

    @property
    def shown(self) -> str:
        return self.real_name or self.display_name or self.name or ""


class _User(_Profile):
    id: str
    profile: _Profile = Field(default_factory=_Profile)

    @property
    def full_name(self) -> str:
        return self.profile.real_name or self.real_name or self.profile.shown or self.shown


class _Attachment(Exported):
    text: str | None = None
    pretext: str | None = None
    title: str | None = None
    fallback: str | None = None
    name: str | None = None
    blocks: Any = None

    @property
    def words(self) -> str:
        body = self.text or _block_text(self.blocks) or self.fallback
        return "\n".join(filter(None, [self.pretext, self.title, body]))


class _Message(Exported):
    type: str | None = None
    subtype: str | None = None
    ts: str | None = Field(None, validation_alias=AliasChoices("ts", "event_ts"))
    thread_ts: str | None = None
    channel: str | None = None
    user: str | None = None
    user_profile: _Profile | None = None
    bot_id: str | None = None
    bot_profile: _Profile | None = None
    username: str | None = None
    text: str | None = None
    blocks: Any = None
    attachments: list[_Attachment] | None = None
    files: list[_Attachment] | None = None
    is_ephemeral: bool = False

    @property
    def kind(self) -> str:
        """A history says what happened in `subtype`, and an event in `type`."""
        return (self.type if self.type in (*_JOINS, *_LEAVES) else self.subtype) or ""

    @property
    def is_left_out(self) -> bool:
        other_event = self.type not in ("message", None, *_JOINS, *_LEAVES) and not self.text
        return self.account is None or self.kind in _REVISIONS or self.is_ephemeral or other_event

    @property
    def account(self) -> str | None:
        return self.user or self.bot_id or self.username


class _Conversation(Exported):
    id: str = ""
    name: str | None = None
    members: list[str] | None = None


class _Workspace(Exported):
    users: tuple[_User, ...] = ()
    channels: tuple[_Conversation, ...] = ()
    direct: tuple[_Conversation, ...] = ()
    messages: dict[str, list[_Message]]
    """By the folder that they are in."""


def read(found: list[Any]) -> Document | None:
    """Return the messages, or `None` if the JSON is not Slack's."""
    if isinstance(found[0], dict) and isinstance(files := found[0].get(BUNDLE), dict):
        return _document(shaped(_Workspace, _gathered(files), "The Slack export"))
    items = objects(found)
    placed = all(item.get("channel") for item in items)
    known = ("channel", "is_ephemeral", *(["channel_type"] if placed else []))
    if not any(map(_is_message, items)) or has_audience(items, besides=known):
        return None
    holder = found[0] if isinstance(found[0], dict) and "messages" in found[0] else {}
    if has_audience([holder]):
        return None
    return _document(shaped(_Workspace, {"messages": {"": items}}, "The Slack file"))


def trimmed(item: dict[str, Any]) -> dict[str, Any]:
    """Return an object of an export without the bulky fields that add nothing to its text."""
    kept = {key: item[key] for key in item if key not in ("blocks", "replies", "reactions")}
    blocks = _own_blocks(item.get("text"), item.get("blocks"))
    return kept | {"blocks": blocks} if blocks else kept


def _is_message(item: dict[str, Any]) -> bool:
    stamped = "ts" in item and re.fullmatch(r"[UW][A-Z\d]+", str(item.get("user")))
    joins = item.get("subtype") in (*_JOINS, *_LEAVES, "bot_message")
    return bool(stamped or joins or "user_profile" in item)


def _gathered(files: Mapping[str, Any]) -> dict[str, Any]:
    def listed(*names: str) -> list[Any]:
        return objects([files[name] for name in names if name in files])

    folders: dict[str, list[Any]] = {}
    for path in sorted(files):
        if "/" in path:
            folders.setdefault(path.partition("/")[0], []).extend(listed(path))
    return {
        "users": listed("users.json", "org_users.json"),
        "channels": listed("channels.json", "groups.json"),
        "direct": listed("dms.json", "mpims.json"),
        "messages": folders,
    }


def _document(workspace: _Workspace) -> Document:
    names = _names(workspace)
    about = {one.name or one.id: one for one in (*workspace.channels, *workspace.direct)}
    about = {one.id: one for one in about.values() if one.id} | about
    posts = [
        (folder or message.channel or None, message)
        for folder, messages in workspace.messages.items()
        for message in messages
    ]
    named, moves = {key for key, _ in posts if key}, (*_JOINS, *_LEAVES)
    posted_in = {key for key, one in posts if one.type not in moves and not one.is_left_out}
    if len(named) == 1 and posted_in == {None}:
        posts = [(None, message) for _, message in posts]  # only the events name the channel
    channels = distinct({key: (key, key) for key, _ in posts if key})
    rosters: dict[str | None, list[str]] = {
        name: [names[member] for member in members]
        for key, name in channels.items()
        if key in about and (members := about[key].members) is not None
    }
    changing = {key for key, message in posts if message.kind in moves}
    direct = {key for key in channels.keys() - changing if about.get(key) in workspace.direct}
    parts: list[Part] = []
    stamps, skipped = [], []
    for key, message in posts:
        channel = None if key is None else channels[key]
        if message.is_left_out:
            skipped.append(f"{message.ts} in {channel or 'the file'}")
            continue
        for part in _parts(message, channel, names):
            if key in direct and isinstance(part, Turn):
                part = part._replace(channel=None, to=tuple(rosters.get(channel, ())))
            parts.append(part)
            stamps.append(message.ts)
    times, warnings = read_times(stamps)
    warnings += left_out(
        skipped, "as an edit's or another event's record, or with no sender or no audience"
    )
    return Document(with_members(timed(parts, times, sort=True), rosters), warnings)


def _names(workspace: _Workspace) -> dict[str, str]:
    """Return a name for every account. A bot picks its name, and may pick a person's."""
    shown: dict[str, str] = {}
    for conversation in (*workspace.channels, *workspace.direct):
        shown |= dict.fromkeys(conversation.members or (), "")
    for message in (one for messages in workspace.messages.values() for one in messages):
        if account := message.account:
            profile = message.user_profile or message.bot_profile or _Profile()
            shown[account] = profile.shown or shown.get(account) or message.username or ""
    for user in workspace.users:
        if user.id in shown:
            shown[user.id] = user.full_name
    handles = {user.id: user.name for user in workspace.users if user.name}
    mentioned = {user.id: user.full_name or user.id for user in workspace.users}
    return mentioned | distinct({key: (shown[key], handles.get(key, key)) for key in shown})


def _parts(message: _Message, channel: str | None, names: dict[str, str]) -> Iterator[Part]:
    sender = names[message.account or ""]
    if message.kind in (*_JOINS, *_LEAVES):
        yield moved([sender], "in" if message.kind in _JOINS else "out", channel)
    elif _HOUSEKEEPING.fullmatch(message.kind):
        return
    else:
        own = _plain(_written(message), names)
        quoted = [_plain(one.words, names) for one in message.attachments or ()]
        files = [f"[attachment: {one.name or 'file'}]" for one in message.files or ()]
        text = "\n".join(filter(None, [own, *quoted, *files])) or "[attachment]"
        parent = message.thread_ts if message.thread_ts != message.ts else None
        yield Turn(
            sender,
            text,
            channel=channel,
            id=message.ts and _id(channel, message.ts),
            reply_to=parent and _id(channel, parent),
            own_words=own if own and own != text else None,
            exported=True,
            posted=True,
        )


def _written(message: _Message) -> str:
    text = (message.text or "").strip()
    laid_out = _block_text(_own_blocks(text, message.blocks))
    return laid_out if text in laid_out else f"{text}\n{laid_out}"


def _own_blocks(text: object, blocks: object) -> list[dict[str, Any]]:
    """A person's `rich_text` repeats their text. A bot's text may only sum up its blocks."""
    return [one for one in objects([blocks]) if not text or one.get("type") != "rich_text"]


def _block_text(block: object, depth: int = 10) -> str:
    """Return the words of blocks in Slack's markup, without those on buttons and menus."""
    if isinstance(block, list) and depth:
        return "\n".join(filter(None, (_block_text(one, depth - 1) for one in block)))
    if not isinstance(block, dict) or not depth or block.get("type") == "actions":
        return block if isinstance(block, str) else ""
    kind, inner = str(block.get("type")), block.get("elements")
    if kind in _SIGILS:
        return f"<{_SIGILS[kind]}{block.get(f'{kind}_id') or block.get('range')}>"
    if kind == "link":
        return f"<{block.get('url')}|{block.get('text') or ''}>"
    if kind == "emoji":
        return f":{block.get('name')}:"
    if isinstance(inner, list) and kind.endswith(("_section", "_quote", "_preformatted")):
        return "".join(_block_text(one, depth - 1) for one in inner)
    pieces = (block.get(key) for key in ("title", "text", "fields", "elements", "rows"))
    return "\n".join(filter(None, (_block_text(one, depth - 1) for one in pieces)))


def _id(channel: str | None, stamp: str) -> str:
    return f"{channel}/{stamp}" if channel else stamp


def _plain(text: str, names: dict[str, str]) -> str:
    """Return a message with its mentions and links as Slack shows them."""

    def shown(found: re.Match[str]) -> str:
        kind, target, label = found.groups()
        if kind == "@":
            return f"@{names.get(target) or label or target}"
        if kind:
            return f"{'#' if kind == '#' else '@'}{(label or target).lstrip('@')}"
        return f"{label} ({target})" if label and label not in target else label or target

    return html.unescape(_MARKUP.sub(shown, text)).strip()
