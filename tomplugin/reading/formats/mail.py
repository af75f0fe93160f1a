"""Mail: one message as .eml, or many as mbox."""

import re
from html.parser import HTMLParser
from typing import TYPE_CHECKING

from tomplugin.errors import InputError
from tomplugin.reading.formats.audiences import names_in
from tomplugin.reading.formats.parts import Document, Turn
from tomplugin.reading.formats.people import address_book, mailboxes
from tomplugin.reading.formats.times import read_times, timed

if TYPE_CHECKING:
    from email.message import Message

_HEADERS = re.compile(r"(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*){2,}")
_SEPARATOR = re.compile(r"^From (?:\S+ .*\d:\d\d.*|\S+@\S+ *|- *|)\n(?=[!-9;-~]+:)", re.M)
_TITLE = re.compile(
    r"(?:(?![^:\n]{1,40}:\s).*(?<![.!?])\n){1,5}(?=(?:[\w-]+: .*\n){0,20}From: .*@)"
)
"""What a printed mail or Apple's .emlx has above its headers."""
_TRANSPORT = re.compile(r"(?:Received|Return-Path|Delivered-To|MIME-Version|Message-ID) *:", re.I)
_FORWARDING = re.compile(r"(?:Original|Forwarded) message", re.I)
_ANOTHER = re.compile(r"^From: .+\n(?:[\w-]+: .*\n){0,3}(?:To|Cc|Bcc): ", re.M)
_HISTORY = re.compile(
    r"^(?:-{2,} ?(?:Original|Forwarded) message|Begin forwarded message:|From: .+\n(?:Sent|Date): )"
    r"(?s:.*)|^On .{1,200}\n?.{0,200}wrote:$(?:(?!\n*>)(?s:.*))?|^>.*",
    re.M | re.I,
)
_SURNAME_FIRST = re.compile(r"(^|; )(\w[\w '-]*, \w[\w .'-]*?) (?=<)")
_REPLY = re.compile(r"(?:re|fwd?|aw|wg|sv|tr) ?:", re.I)
_DRAFT = re.compile(
    r"X-[\w-]*(?:draft|unsent|auto-?saved)[\w-]*: (?!(?:0|false|no)$)|X-Status: [ADF]*T[ADF]*$"
    r"|X-[\w-]*(?:label|folder|mailbox|keyword|flag|identifier)s?:(?:.*(?:[,/\\$.]|mail-))?"
    r" ?(?:drafts?|outbox|unsent(?: messages)?)(?:$|,| [\\$])",
    re.I,
)
"""A header by which a mail program marks what it has not sent: in its name, or as a folder."""
_BLOCKS = {"br", "p", "div", "li", "tr", "blockquote", "h1", "h2", "h3", "h4", "hr"}
_PARTIES = ("From", "To", "Cc", "Bcc")


def read(text: str) -> Document | None:
    """Return each mail as a turn for its To, Cc and Bcc, or `None` if the text is not mail."""
    text = text.lstrip() + "\n"
    if not _SEPARATOR.match(text) and (title := _TITLE.match(text[:20_000])):
        text = text[title.end() :]
    if _SEPARATOR.match(text):
        sources = [re.sub(r"(?m)^>(?=>*From )", "", one) for one in _SEPARATOR.split(text)[1:]]
    elif _opens_as_mail(text):
        sources = [text]
    elif _TRANSPORT.match(text) and re.search(r"(?m)^(?:From|To) *:.*@", text):
        raise InputError("The mail is damaged: a line among its headers is not a header.")
    else:
        return None
    from email import message_from_string

    mails = [message_from_string(source) for source in sources]
    listings = (listing for field in _PARTIES for mail in mails for listing in _all(mail, field))
    book = address_book(
        (_decoded(name), address) for listing in listings for name, address in mailboxes(listing)
    )
    turns: dict[tuple[object, ...], tuple[Turn, object]] = {}
    for number, mail in enumerate(mails, 1):
        turn = _turn(mail, book, number)
        key = (turn.id or number, turn.speaker, turn.text, turn.to)
        copies = turns[key][0].bcc if key in turns else ()  # only the sender's copy lists them
        turns[key] = turn._replace(bcc=turn.bcc or copies), _date(mail)
    times, warnings = read_times([date for _, date in turns.values()])
    if unaddressed := sum(not any(mail.get(one) for one in _PARTIES[1:]) for mail in mails):
        warnings.append(f"{unaddressed:,} of the mails name no recipient: only senders get those.")
    return Document(timed([turn for turn, _ in turns.values()], times, sort=True), warnings)


def _opens_as_mail(text: str) -> bool:
    """Whether text has a mail's headers, and is not a transcript below a "From:" and a "To:"."""
    if (headers := _HEADERS.match(text[:200_000])) is None:
        return False
    names = set(re.findall(r"(?m)^[^\s:]+(?=:)", headers[0].lower()))
    addressed = "from" in names and not names.isdisjoint({"to", "cc", "bcc", "subject", "date"})
    return addressed and ("@" in headers[0] or bool(text[headers.end() :].strip()))


def _turn(mail: "Message", book: dict[str, str], number: int) -> Turn:
    senders, to, cc, bcc = (_people(mail, field, book) for field in _PARTIES)
    if not senders:
        raise InputError(f'Mail {number} has no sender in its "From".')
    subject, body = " ".join(_decoded(mail.get("Subject", "")).split()), _body(mail)
    own = _HISTORY.sub("", body).strip()
    typed = "Message-ID" not in mail and "MIME-Version" not in mail
    run_on = re.search(r"(?mi)^Message-ID: <", body) and not _FORWARDING.search(body)
    if (typed or run_on) and not _REPLY.match(subject) and _ANOTHER.search(body):
        raise InputError("The text holds several mails with nothing between: save it as mbox.")
    if not _REPLY.match(subject):
        own = f"{subject}\n\n{own}".strip()
    text = f"{subject}\n\n{body}".strip() or "[attachment]"
    unsent = _is_draft(mail)
    return Turn(
        senders[0],
        text,
        () if unsent else tuple(dict.fromkeys(to + cc)),
        () if unsent else bcc,
        id=mail.get("Message-ID", "").strip() or None,
        reply_to=mail.get("In-Reply-To", "").strip() or None,
        own_words=None if own == text else own,
        exported=True,
    )


def _is_draft(mail: "Message") -> bool:
    headers = (f"{name}: {' '.join(str(value).split())}" for name, value in mail.items())
    return any(map(_DRAFT.match, headers))


def _all(mail: "Message", field: str) -> list[str]:
    listings = (" ".join(str(value).split()) for value in mail.get_all(field, []))
    return [_SURNAME_FIRST.sub(r'\1"\2" ', listing) for listing in listings]


def _people(mail: "Message", field: str, book: dict[str, str]) -> tuple[str, ...]:
    """Return a header's people, by their addresses or, in a mail typed out, by their names."""
    people: list[str] = []
    for listing in _all(mail, field):
        if "@" in listing:
            people += [book[address] for _, address in mailboxes(listing)]
            # Outlook sets people apart with semicolons, and shows colleagues by name alone.
            pieces = re.sub(r'"[^"]*"|\([^()]*\)', "", listing).split(";")
            people += [one.strip() for one in pieces if re.fullmatch(r" *\w[^@:<]*", one)]
        elif ":" not in listing:  # which is an empty group: "undisclosed-recipients:;"
            people += names_in(_decoded(listing))
    return tuple(people)


def _date(mail: "Message") -> str | None:
    return re.sub(r"\(.*", "", mail.get("Date") or mail.get("Sent") or "") or None


def _decoded(header: str) -> str:
    from email.policy import default

    return str(default.header_factory("subject", header)) if "=?" in header else header


def _body(mail: "Message") -> str:
    """Return the plain text of a mail, or else its page as text, and its attachments' names."""
    leaves = [part for part in mail.walk() if not part.is_multipart()]
    inline = [part for part in leaves if part.get_content_disposition() != "attachment"]
    plain = "\n\n".join(_text(part) for part in inline if part.get_content_type() == "text/plain")
    if not plain.strip():
        page = _PageText()
        page.feed("".join(_text(one) for one in inline if one.get_content_type() == "text/html"))
        page.close()
        plain = re.sub(r"\s*\n\s*", "\n", "".join(page.pieces))
    files = [f"[attachment: {_decoded(name)}]" for one in leaves if (name := one.get_filename())]
    return "\n".join([plain.strip(), *files]).strip()


def _text(part: "Message") -> str:
    """A part with no transfer encoding was decoded with the file, whatever charset it states."""
    text = str(part.get_payload())
    if part.get("Content-Transfer-Encoding", "").strip().lower() in ("base64", "quoted-printable"):
        data, charset = part.get_payload(decode=True), part.get_content_charset("utf-8")
        try:
            text = data.decode(charset, errors="replace") if isinstance(data, bytes) else ""
        except LookupError:
            raise InputError(f"A mail is in the unknown character set {charset!r}.") from None
    text = text.replace("\r\n", "\n")
    return re.sub(r"(?<!^--) \n(?!>)", " ", text, flags=re.M) if part.get_param("format") else text


class _PageText(HTMLParser):
    """Gathers the words of a page, with a quotation's marked as they are in plain text."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._open = {"blockquote": 0, "style": 0, "script": 0, "title": 0}

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._step(tag, 1)

    def handle_endtag(self, tag: str) -> None:
        self._step(tag, -1)

    def handle_data(self, data: str) -> None:
        opens_line = self.pieces[-1:] == ["\n"]
        hidden = self._open["style"] or self._open["script"] or self._open["title"]
        if not hidden and (data.strip() or not opens_line):
            mark = "> " if opens_line and self._open["blockquote"] else ""
            self.pieces.append(mark + re.sub(r"\s+", " ", data))

    def _step(self, tag: str, change: int) -> None:
        if tag in self._open:
            self._open[tag] = max(0, self._open[tag] + change)
        self.pieces += ["\n"] if tag in _BLOCKS else [" "] if tag == "td" else []
