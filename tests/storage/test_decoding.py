"""Bytes become text in the encodings that people have."""

import pytest

from tomplugin import Tracker
from tomplugin.errors import InputError, StorageError
from tomplugin.storage.decoding import UNICODE, decode

WESTERN = [
    "Ana: Hello there.\n",
    "Ana: €5\n",
    "people:\r\n  - Zoë\r\n",
    "René met Søren in São Paulo: “It’s ½ price – £5…”\n",
    "OTTO: Who took the café’s key?\n",
    "BMW sent the car.\n",
]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize("text", WESTERN)
def test_western_text_opens_in_each_encoding(text, encoding):
    assert decode(text.encode(encoding), "it") == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_at_the_end_of_a_long_file_counts(encoding):
    text = "Ana: Nothing to report.\n" * 20_000 + "Zoë: It’s in the café.\n"
    assert decode(text.encode(encoding), "it") == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Мария: привет", "cp1251"), ("Ana: こんにちは、元気ですか", "cp932"), ("李: 🙂", "utf-8")],
)
def test_other_scripts_open(text, encoding):
    assert decode(text.encode(encoding), "it") == text


@pytest.mark.parametrize("data", [bytes(range(256)), "Ana: Hello.".encode("utf-16")[:-1]])
def test_what_is_not_text_is_refused_by_name(data):
    with pytest.raises(InputError, match=r"notes\.txt is .*binary"):
        decode(data, "notes.txt")


@pytest.mark.parametrize("accent", ["", "é", " "])
@pytest.mark.parametrize("charset", ["utf-16", "utf-16le", "utf-32", "cp1251"])
def test_a_message_that_names_a_charset_does_not_change_how_its_log_opens(
    tmp_path, charset, accent
):
    tracker = Tracker(participants=["Ana", "Ben"])
    tracker.say("Ana", f"Put <meta charset={charset}> on top.{accent}")
    tracker.save(tmp_path / "log")
    assert list(Tracker.load(tmp_path / "log").world.log) == list(tracker.world.log)


def test_a_log_with_a_damaged_byte_is_not_taken_for_windows_text(tmp_path):
    tracker = Tracker(participants=["Zoë", "Ben"])
    tracker.say("Zoë", "Hello.")
    tracker.save(path := tmp_path / "log")
    path.write_bytes(path.read_bytes().replace(b"Hello", b"H\xe9llo"))
    with pytest.raises(StorageError, match="damaged"):
        Tracker.load(path)
