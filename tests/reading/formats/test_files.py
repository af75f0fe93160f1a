"""Reading files in the encodings that people have."""

import io
import zipfile

import pytest

from tomplugin.errors import InputError
from tomplugin.reading.formats import read_text

TEXT = "Zoë: It’s in the café.\nBen: Fine.\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_each_encoding_gives_the_same_text(tmp_path, encoding, ending):
    path = tmp_path / "chat.txt"
    path.write_bytes(TEXT.replace("\n", ending).encode(encoding))
    assert read_text(path) == TEXT


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode("utf-16"))))
    assert read_text("-") == TEXT


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "binary"),
        (bytes(range(256)), "binary"),
        (b"%PDF-1.7", "a PDF"),
        (b"PK\x03\x04", "Office document"),
        (TEXT.encode("utf-16")[:-1], "damaged"),
    ],
)
def test_an_unusable_file_is_refused_with_its_name_and_cause(tmp_path, data, cause):
    path = tmp_path / "chat.txt"
    path.write_bytes(data)
    with pytest.raises(InputError, match=f"chat.txt.*{cause}"):
        read_text(path)


def test_a_zip_gives_the_chat_in_it_or_says_what_it_is(tmp_path):
    def zipped(name):
        with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
            archive.writestr(name, TEXT)
            archive.writestr("photo.jpg", b"\0")
        return tmp_path / "a.zip"

    assert read_text(zipped("_chat.txt")) == TEXT
    with pytest.raises(InputError, match="Word"):
        read_text(zipped("word/document.xml"))
    with pytest.raises(InputError, match="holds no Slack"):
        read_text(zipped("notes.txt"))


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        read_text(tmp_path / "absent.txt")
    with pytest.raises(InputError, match="is a folder"):
        read_text(tmp_path)
