from datetime import UTC, datetime
from email.message import EmailMessage

import pytest
from support.exports import having, read, said

from tomplugin.errors import InputError

UMA, RAJ, LIN = "Uma <uma@example.com>", '"Rao, Raj" <raj@example.com>', "Lín <lin@example.com>"


def mail(body, minute=0, subtype="plain", cte=None, charset="utf-8", **headers):
    message = EmailMessage()
    stated = {"From": UMA, "To": RAJ, "Date": f"Sat, 21 Jun 2025 19:0{minute}:00 +0000 (UTC)"}
    for name, value in (stated | {"Message_ID": f"<{minute}@example.com>"} | headers).items():
        message[name.replace("_", "-")] = value
    message.set_content(body, subtype=subtype, cte=cte, charset=charset)
    return message


def mbox(*mails):
    return "".join(f"From a@example.com Sat Jun 21 19:00:00 2025\n{one}\n" for one in mails)


def test_a_blind_copy_is_unknown_to_the_others():
    tracker = read(mbox(mail("The pin is 7031.", Cc=LIN, Bcc="noor@example.com")))
    assert having(tracker, "7031") == ["Lín", "Rao, Raj", "Uma", "noor@example.com"]
    assert "noor@example.com" not in tracker.view("Lín").people()
    assert said(tracker)[0].time == datetime(2025, 6, 21, 19, tzinfo=UTC)


@pytest.mark.parametrize("cte", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1"])
def test_each_encoding_gives_the_same_words(cte, charset):
    message = mail("Café at noon.", cte=cte, charset=charset, Subject="Zoë")
    assert said(read(message.as_bytes().decode(charset)))[0].text == "Zoë\n\nCafé at noon."


def test_a_page_is_read_as_text_and_attachments_are_named():
    message = mail("<style>p{}</style><p>The <b>pin</b> is\n7031.</p><p>Bye</p>", subtype="html")
    message.add_attachment(b"8142", maintype="text", subtype="plain", filename="a.txt")
    assert said(read(str(message)))[0].text == "The pin is 7031.\nBye\n[attachment: a.txt]"


@pytest.mark.parametrize(
    ("body", "subtype"),
    [
        ("Now Friday.\nThe demo is on Friday.\n\nOn Saturday, Uma wrote:\n> {}", "plain"),
        ("The demo is on Friday.\n\n-----Original Message-----\nFrom: Uma\nTo: Raj\n{}", "plain"),
        ("<p>The demo is on Friday.</p><blockquote><p>{}</p></blockquote>", "html"),
    ],
)
def test_a_reply_shows_what_it_quotes_and_does_not_claim_it(body, subtype):
    old = "The demo is on Monday."
    reply = mail(
        body.format(old), 2, subtype, From=RAJ, To=UMA, Cc=LIN, In_Reply_To="<1@example.com>"
    )
    tracker = read(mbox(reply, mail(old, 1)))
    assert tracker.view("Uma").get("demo", "time") == "Friday"
    assert "Lín" in having(tracker, "Monday")
    assert tracker.view("Uma").replied_to(said(tracker)[-1]).text == old


def test_people_are_told_by_address_and_not_by_name():
    second = mail("8142", 2, To="RAJ@example.com", From="Uma <eve@example.org>")
    tracker = read(mbox(mail("7031", 1), second))
    assert having(tracker, "7031") == ["Rao, Raj", "Uma (uma@example.com)"]
    assert having(tracker, "8142") == ["Rao, Raj", "Uma (eve@example.org)"]


@pytest.mark.parametrize(
    "headers", [{"To": "undisclosed-recipients:;"}, {"X_Gmail_Labels": "Drafts"}]
)
def test_a_mail_that_names_or_reached_nobody_is_its_senders_alone(headers):
    assert having(read(mbox(mail("Hi.", 1), mail("7031", 2, **headers))), "7031") == ["Uma"]


def test_mails_typed_out_are_read_singly_and_refused_run_together():
    one = "From: Uma\nTo: Raj Rao, Lin\nSubject: Pin\n\nIt is 7031.\n\n"
    assert having(read(one), "7031") == ["Lin", "Raj Rao", "Uma"]
    with pytest.raises(InputError, match="several mails"):
        read(one + "From: Uma\nTo: Noor\n\nIt is 8142.")


@pytest.mark.parametrize("top", ["From uma@example.com\n", "512\n", "Inbox - The pin\n\n"])
def test_a_line_above_the_headers_does_not_hide_them(top):
    tracker = read(top + str(mail("The pin is 7031.", Bcc=LIN)))
    assert having(tracker, "7031") == ["Lín", "Rao, Raj", "Uma"]
    assert "Lín" not in tracker.view("Rao, Raj").people()


def test_outlook_lists_surnames_first_and_colleagues_without_an_address():
    headers = f"From: {UMA}\nTo: Rao, Raj <raj@example.com>; Lin Wu\nSubject: Pin\n\n"
    assert having(read(headers + "It is 7031."), "7031") == ["Lin Wu", "Rao, Raj", "Uma"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{mail('It is 5150.')}\n{mail('It is 7031.', 1, To=LIN)}", "several mails"),
        (f"Received: by a\nReceived: by b\nbroken\nFrom: {UMA}\nTo: {LIN}\n\nHi.", "damaged"),
        (f"Von: {UMA}\nAn: {LIN}\nBetreff: Pin\n\nHallo.", "another language"),
    ],
)
def test_mail_whose_audience_cannot_be_read_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_mail_with_no_recipient_brings_a_warning():
    tracker = read(f"From: {UMA}\nSubject: Pin\n\nIt is 7031.", warns="name no recipient")
    assert having(tracker, "7031") == ["Uma"]


@pytest.mark.parametrize(
    ("header", "sent"),
    [
        ({"X_Mozilla_Draft_Info": "internal/draft; receipt=0"}, False),
        ({"X_Uniform_Type_Identifier": "com.apple.mail-draft"}, False),
        ({"X_Folder": "\\Uma\\Drafts"}, False),
        ({"X_Gmail_Labels": "Opened,Draft,Work"}, False),
        ({"X_Status": "T"}, False),
        ({"X_Unsent": "1"}, False),
        ({"X_Unsent": "0"}, True),
        ({"X_Gmail_Labels": "Sent,Contract drafts"}, True),
        ({"Subject": "Draft"}, True),
    ],
)
def test_each_mail_programs_draft_is_not_delivered(header, sent):
    assert ("Rao, Raj" in having(read(mbox(mail("7031", **header))), "7031")) == sent
