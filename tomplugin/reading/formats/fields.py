"""What the names of a record's fields mean. Each is held as `field_name` gives it."""

import re
from collections.abc import Container, Iterable, Mapping

from tomplugin.beliefs.names import fold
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
_ACCOUNTS = (
    *("name", "user", "username", "displayname", "screenname", "nick", "nickname", "handle"),
    *("account", "person", "speaker", "character", "participant", "player", "agent"),
)
TO = (
    *("to", "recipients", "recipient", "audience", "receiver", "receivers", "addressee"),
    *("addressees", "recipientname", "recipientnames", "receivername", "visibleto"),
    *("torecipients", "sentto", "whisperto", "dmto", "messageto", "msgto"),
    *(f"to{account}{plural}" for account in _ACCOUNTS for plural in ("", "s")),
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
_ADDRESSING = re.compile(
    r"^(?:to|b?cc|only)_|_(?:to|b?cc|only)$|(?:^for|_for|_to|_b?cc)_"
    rf"(?:{'|'.join(_ACCOUNTS)}|id|role|team|group|member|people|list|email|address)"
)
"""Words, joined by underscores, that point at someone, as in `to_desk` and `staff_only`."""
_OTHER_SENSE = re.compile(
    r"(?:^|_)(?:(?:repl|respon|answer|react|refer|relat|translat|convert|assign|attribut|belong"
    r"|pinn|link|chang|renam|updat|migrat|compar|lang|time)[a-z]*|date|valid|due|up|how)_to(?:_|$)"
    r"|^to_(?:do|be|lang(?:uage)?|locale|date|time(?:stamp)?|currency|state|status|version)(?:_|$)"
    r"|(?:read|text|emoji|audio|image|media)_only$"
)
"""Those words where they say nothing of who gets a message."""
_NEGATIVE = re.compile(r"hid|exclu|except|with(?:out|h)|^den|can(?:no)?t|invisib")
_LANGUAGE = re.compile(
    r"(?:en|fr|de|es|pt|nl|pl|sv|ru|uk|tr|ar|hi|zh|ja|ko)(?:[-_][A-Z]\w{1,3})?|it[-_]IT"
    r"|(?i:english|french|german|spanish|portuguese|italian|russian|arabic|chinese|japanese)"
)
_WHOLE_SCOPES = ("chat", "conversation", "session", "global")
_OPEN = frozenset(
    {"public", "all", "everyone", "everybody", "open", "visible", "normal", "default"}
)
_YES = frozenset({"true", "yes", "y", "1"})
_NO = frozenset({"false", "no", "n", "0", "none", "null"})
_FEW = r"dms?|pm|im|mpim|directs?|privat(?:e|ely)|whisper(?:s|ed|ing)?|secret(?:ly)?"
PRIVATE = re.compile(rf"(?:{_FEW})(?:messages?|msgs?)?")
"""A value that says that a message is for a few, and not who they are."""
_FILLER = (
    r"(?:message|msg|chat|conversation|channel|group|room|thread|note|text|reply|mail|talk|user"
    r"|sent|send|is|top|highly|strictly|only)s?"
)
_MARK = re.compile(
    rf"(?:{_FILLER})*(?:{_FEW}|confidential|restricted|ephemeral|(?:one|1)(?:to|on)(?:one|1))"
    rf"(?:{_FILLER}|{_FEW})*"
)
_SURE_MARK = re.compile(r"(?:^|_)(?:dms?|privat[a-z]*|whisper[a-z]*|confidential)(_to_|_|$)")
_MANNER = re.compile(r"(?:type|kind|event|action|mode|delivery|manner|sensitivity|security)$")
"""Fields that say how a message was sent, in which one private word is enough."""
_CLASS = re.compile(
    r"(?:categor(?:y|ies)|class|classification|label|tag|flag|level|status|note|method|medium"
    r"|via|context|setting|style)s?$"
)
"""Fields that may also say what it is about, as in "private equity"."""
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


@text_cache(maxsize=4_096)
def squashed(text: str) -> str:
    """Return text without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", text).lower()


@text_cache(maxsize=4_096)
def field_name(heading: str) -> str:
    """Return a field's name squashed, unless only its separate words show it to be an audience.

    >>> [field_name(one) for one in ("To User", "toDesk", "Total", "translated_to")]
    ['touser', 'to_desk', 'total', 'translatedto']
    """
    name, words = squashed(heading), _words(heading)
    addresses = _ADDRESSING.search(words) and not _OTHER_SENSE.search(words)
    return words if addresses and name not in _UNDERSTOOD else name


def first(fields: Mapping[str, object], names: Iterable[str]) -> object:
    """Return the value of the first of these fields that is filled in."""
    return next((fields[name] for name in names if is_filled(fields.get(name))), None)


def is_filled(value: object) -> bool:
    """Whether a field holds anything. An empty list does: as an audience, it is nobody."""
    return value is not None and (not isinstance(value, str) or bool(value.strip()))


def is_audience(heading: str, value: object) -> bool:
    """Whether a field is filled in and is named as an audience, understood or not."""
    name = field_name(heading)
    return is_filled(value) and (name in _UNDERSTOOD or _is_audience_like(name))


def marks_private(name: str, value: object) -> bool:
    """Whether a field classes its message as one for a few, as `type: private_chat` does."""
    if not _is_class(name):
        return False
    listed = value if isinstance(value, list) else [value]
    marks = [mark for one in listed if isinstance(one, str) for mark in re.split("[,;|]", one)]
    return any(
        _MARK.fullmatch(squashed(mark)[:60])
        or (
            (sure := _SURE_MARK.search(_words(mark)))
            and (sure[1] == "_to_" or _MANNER.search(name))
        )
        for mark in marks
    )


def has_audience(items: Iterable[Mapping[str, object]], besides: Container[str] = ()) -> bool:
    """Whether any object has a field about its audience, besides those that a format reads."""
    return any(
        is_audience(name, value) or marks_private(field_name(name), value)
        for item in items
        for name, value in item.items()
        if name not in besides
    )


def unread_audience(
    fields: Mapping[str, object], people: Container[str], *, addressed: bool
) -> str | None:
    """Return a field that may narrow a record's audience in a way that is not understood.

    A mere flag, such as `private: true`, is understood if the record is `addressed` to someone.
    `people` holds the folded names of the file's speakers.
    """
    for name, value in fields.items():
        if not addressed and marks_private(name, value):
            return name
        if name in _UNDERSTOOD or not is_filled(value) or not _is_audience_like(name):
            continue
        said = squashed(str(value))
        if _narrows_nothing(name, said):
            continue
        translates = name.startswith(("target", "dest", "dst")) and _LANGUAGE.fullmatch(str(value))
        if translates and fold(str(value)) not in people:
            continue
        is_flag = said in _YES | _NO or _MARK.fullmatch(said[:60]) or name.endswith("type")
        if not (is_flag and addressed):
            return name
    return None


def _narrows_nothing(name: str, said: str) -> bool:
    if _NEGATIVE.search(name):
        return not said or said in _NO or said in ("public", "visible", "normal", "default")
    if "public" in name or "visible" in name:
        return said in _OPEN or said in _YES
    whole = _WHOLE_SCOPES if name == "scope" else ("group", "channel") * name.endswith("type")
    return not said or said in _OPEN or said in _NO or said in whole


def _words(text: str) -> str:
    return _WORD_BREAK.sub("_", text).strip("_").lower()


@text_cache(maxsize=4_096)
def _is_class(name: str) -> bool:
    return bool(_MANNER.search(name) or _CLASS.search(name))


@text_cache(maxsize=4_096)
def _is_audience_like(name: str) -> bool:
    return "_" in name or _AUDIENCE_LIKE.search(name) is not None
