"""Formats that are known and not read. Each is refused by name, since a guess could leak."""

import re
from typing import Any

from tomplugin.errors import InputError
from tomplugin.reading.formats.jsontext import objects

_AS_JSON = "export it as JSON"
_AS_TABLE = 'convert it to a table with "speaker", "to" and "text"'
_WHOLE = "give the whole folder or zip of the export"
_TEXTS = [
    (re.compile(pattern), name, advice)
    for pattern, name, advice in (
        (
            r"(?is)\s*<(?:!doctype html|html\b).*<title>Exported Data",
            "a Telegram web page",
            _AS_JSON,
        ),
        (
            r"(?i)\s*<(?:!doctype html|html\b[^>]*>\s*<)",
            "a web page",
            "save it as plain text first",
        ),
        (r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)*<smses\b", "an SMS backup in XML", _AS_TABLE),
        (r"\s*(?:<\?xml[^>]*>\s*)?<tt\b", "TTML captions", "save them as WebVTT or SubRip"),
        (r"\s*(?:<\?xml[^>]*>\s*)?<FinalDraft\b", "a Final Draft script", "save it as plain text"),
        (r"\s*<\?xml\b", "XML", _AS_TABLE),
        (r"\s*\[Script Info\]", "SubStation Alpha captions", "save them as WebVTT or SubRip"),
        (r"\s*\d+:\d\d:\d\d\.\d+,\d+:\d\d:", "SBV captions", "save them as WebVTT or SubRip"),
        (r"\s*BEGIN:V(?:CALENDAR|CARD)", "an iCalendar or vCard file", "it holds no conversation"),
        (
            r"\s*(?:Von|De|Da|Van|Fra|Från|Od|От) ?: .*@.*\n(?:.+\n){0,3}"
            r"(?:An|Para|À|A|Aan|Til|Till|Do|Кому) ?: ",
            "a mail with its headers in another language",
            "save it as .eml",
        ),
        (
            r"\s*(?:[\d/.-]{8,10}[ ,]\d\d?:\d\d(?::\d\d)?([\t,])[^\t,:\n]*\1.*(?:\n|$)){2}",
            "a chat's log in columns with no header, as WeeChat and Viber write",
            _AS_TABLE,
        ),
        (
            r"\s*[A-Z][a-z]{2} \d\d, \d{4} +\d\d?:\d\d:\d\d [AP]M(?: \(Read .*)?\n[^:\n]{1,60}\n",
            "an export of iMessage",
            _AS_TABLE,
        ),
        (r"\s*\[LINE\] ", "a LINE chat", _AS_TABLE),
        (
            r"\s*.* Kakao ?Talk Chats?\b.*\nDate Saved|\s*-{5,} \d{4}년",
            "a KakaoTalk chat",
            _AS_TABLE,
        ),
        (r"\s*={20,}\nGuild: ", "a Discord export in plain text", _AS_JSON),
        (r'\s*"?ID"?,"?Timestamp"?,"?Contents', "a Discord data package", "it names nobody"),
        (
            r'\s*"?AuthorID"?,"?Author"?,(?s:.*?),"?(?:Joined the server|Left the group'
            r"|Added .+ to the group|Removed .+ from the group)\.",
            "a Discord export in CSV, whose notices cannot be told from messages",
            _AS_JSON,
        ),
        (
            r"\s*(?:[\d-]{10} )?\d\d:\d\d:\d\d\s+(?:Von .+ [Aa]n|De .+ (?:a|à|para|para el|À)"
            r"|Da .+ a|Van .+ (?:naar|aan)|От .+ (?:до|кому)|Od .+ do) .+:"
            r"|\s*(?:[\d-]{10} )?\d\d:\d\d:\d\d\s+(?!From )(?:[^\s:]+ +){3}[^:\n]+:\n\t",
            "a Zoom chat saved in another language",
            "set Zoom to English and save it again",
        ),
    )
]
_OBJECTS = [
    ({"mapping", "current_node"}, "a ChatGPT export", _AS_TABLE),
    ({"mapping", "title"}, "a ChatGPT export", _AS_TABLE),
    ({"chat_messages", "uuid"}, "a Claude export", _AS_TABLE),
    ({"creator", "created_date"}, "a Google Chat export", _AS_TABLE),
    ({"userId", "exportDate", "conversations"}, "a Skype export", _AS_TABLE),
    ({"origin_server_ts"}, "a Matrix export", _AS_TABLE),
    ({"messageType", "createdDateTime"}, "a Teams chat from Microsoft Graph", _AS_TABLE),
    ({"@odata.context"}, "a reply of Microsoft Graph, such as a Teams chat", _AS_TABLE),
    ({"ID", "Timestamp", "Contents"}, "a Discord data package", "it names nobody"),
    ({"is_archived", "members"}, "a list of Slack channels", _WHOLE),
    ({"team_id", "profile", "deleted"}, "a list of Slack users", _WHOLE),
    ({"first_mes"}, "a SillyTavern character card", "give the chat's .jsonl file"),
    ({"nbformat", "cells"}, "a Jupyter notebook", "it holds no conversation"),
]


def refuse_text(text: str) -> None:
    """Raise an `InputError` that names the format, if the text is in one that is not read."""
    for pattern, name, advice in _TEXTS:
        if pattern.match(text if "CSV" in name else text[:4_000]):
            raise InputError(f"The text is {name}: {advice}.")


def refuse_json(found: list[Any]) -> None:
    """Do the same for JSON values, which are told by the keys of their first objects."""
    for item in objects(found)[:3]:
        for keys, name, advice in _OBJECTS:
            if keys <= item.keys():
                raise InputError(f"The JSON is {name}, which is not read: {advice}.")
