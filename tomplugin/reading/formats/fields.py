"""What the names of a record's fields mean. Each is held without case, spaces or punctuation."""

import re
from collections.abc import Iterable, Mapping

from tomplugin.caching import text_cache

CAST = ("speaker", "speakername", "name", "character", "participant", "person", "who", "role")
"""An author's words for a speaker. With such a field blank, a record is narration."""
SPEAKER_IDS = ("senderid", "authorid", "fromid", "userid", "speakerid")
SPEAKER = (
    *("speaker", "speakername", "sender", "sendername", "name", "author", "authorname", "from"),
    *("fromname", "fromuser", "displayname", "username", "user", "character", "participant"),
    *("person", "who", "botname", "bot", "role", *SPEAKER_IDS, "botid"),
)
TEXT = (
    *("text", "content", "message", "messagetext", "utterance", "body", "dialogue", "msg"),
    *("said", "speech", "value", "line", "mes", "parts", "caption"),
)
TO = (
    *("to", "recipients", "recipient", "audience", "receiver", "receivers", "addressee"),
    *("addressees", "toname", "tonames", "touser", "tousers", "recipientname", "recipientnames"),
    *("receivername", "sentto", "whisperto", "dmto", "visibleto", "torecipients"),
)
TO_IDS = ("toid", "toids", "touserid", "recipientid", "recipientids", "receiverid", "receiverids")
CC = ("cc", "ccrecipients")
BCC = ("bcc", "bccrecipients")
ADDRESSEES = (*TO, *CC, *BCC)
CHANNEL_IDS = ("channelid", "roomid", "chatid", "groupid")
CHANNEL = (
    *("channel", "channelname", "room", "roomname", "chat", "chatname", "chatroom", "group"),
    *("groupname", *CHANNEL_IDS),
)
CONVERSATION = ("conversation", "conversationid", "dialogueid", "sessionid", "thread", "threadid")
"""These set conversations apart as channels do, where a file has several and names no channel."""
ROSTER = ("participants", "members")
TIME = (
    *("timestamp", "timestampms", "datetime", "sentat", "createdat", "createtime", "created"),
    *("ts", "unixtime", "sent", "when"),
)
ID = ("id", "messageid", "msgid")
REPLY_TO = ("replyto", "inreplyto", "replytoid", "replytomessageid", "parentid")
KIND = ("event", "action", "subtype", "type", "kind", "messagetype", "eventtype")
MOVED = ("members", "member", "users", "people", "target", "targets")
MEDIA = re.compile(
    r"(?:photo|image|video|audio|gif|sticker|file|attachment|media|share|embed|call)"
)

_MANNER = frozenset((*KIND, "mode", "delivery", "manner"))
_UNDERSTOOD = frozenset((*ADDRESSEES, *TO_IDS, *CHANNEL))
_AUDIENCE_LIKE = re.compile(
    r"recipient|receiver|receivedby|audience|addressee|visib|privat|privacy|whisper|secret(?!ar)"
    r"|confidential|hidden|hide|restrict|exclude|except|hearer|listener|witness|viewers|readers"
    r"|(?:shared|private|dm)with|(?:seen|read|heard|known)(?:by|to)|allowed|ephemeral|public(?!at)"
    r"|can(?:not|t)?(?:see|read|hear|view)|observers|watchers|perceiv|copied|withh[eo]ld|^dst$"
    r"|^(?:is)?(?:dm|pm|direct(?:message)?)$|^(?:acl|access|scope|for|only|onlyfor|without|with)$"
    r"|^targets?(?:user|name|id|player)?s?$|^dest(?:ination)?$|participants|members|^present$"
    r"|^(?:to|b?cc)(?:list|email|address|addr|phone|number|player|agent|\d)|^(?:send|for|mail)to$"
    r"|(?:channel|chat|conversation|room)type|permi(?:ssion|tted)|authori[sz]ed|clearance|whom$"
    r"|(?:show|deliver|address|limit|direct|said|spoke|speak|told|talk|availab|disclos|reveal"
    r"|forward|rout|sent|intend|meant|open|shared)[a-z]{0,3}(?:to|for)$|blindcop|attendees"
    r"|^(?:is)?internal(?:only)?$|^den(?:y|ied)"
)
_OPEN = frozenset(
    {"public", "all", "everyone", "everybody", "open", "visible", "normal", "default"}
)
_YES = frozenset({"true", "yes", "y", "1"})
_NO = frozenset({"false", "no", "n", "0", "none", "null"})
PRIVATE = re.compile(r"dms?|pm|im|mpim|direct(?:message)?s?|private(?:message)?|whisper|secret")
"""A value that says that a message is for a few, and not who they are."""


@text_cache(maxsize=4_096)
def field_name(heading: str) -> str:
    """Return a field's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", heading).lower()


def first(fields: Mapping[str, object], names: Iterable[str]) -> object:
    """Return the value of the first of these fields that is filled in."""
    return next((fields[name] for name in names if is_filled(fields.get(name))), None)


def is_filled(value: object) -> bool:
    """Whether a field holds anything. An empty list does: as an audience, it is nobody."""
    return value is not None and (not isinstance(value, str) or bool(value.strip()))


def has_audience(items: Iterable[Mapping[str, object]], besides: Iterable[str] = ()) -> bool:
    """Whether any object has a field about its audience, besides those that a format reads."""
    names = {name for item in items for name in item if is_filled(item[name])} - set(besides)
    return any(name in _UNDERSTOOD or _is_audience_like(name) for name in map(field_name, names))


def unread_audience(fields: Mapping[str, object], *, addressed: bool) -> str | None:
    """Return a field that may narrow a record's audience in a way that is not understood.

    A mere flag, such as `private: true`, is understood if the record is `addressed` to someone.
    """
    for name, value in fields.items():
        if name in _MANNER and not addressed and PRIVATE.fullmatch(field_name(str(value))):
            return name
        if name in _UNDERSTOOD or not is_filled(value) or not _is_audience_like(name):
            continue
        said = field_name(str(value))
        inverse = "public" in name or "visible" in name
        if said in _OPEN or said in (_YES if inverse else _NO) or not (said or inverse):
            continue
        is_flag = said in _YES | _NO or PRIVATE.fullmatch(said) or name.endswith("type")
        if not (is_flag and addressed) and not (
            name.endswith("type") and said in ("group", "channel")
        ):
            return name
    return None


@text_cache(maxsize=4_096)
def _is_audience_like(name: str) -> bool:
    return _AUDIENCE_LIKE.search(name) is not None
