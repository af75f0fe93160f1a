"""Turns bytes into text."""

from tomplugin.errors import InputError

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16le", "utf-16be", "utf-32", "utf-32le", "utf-32be")
_WINDOWS = ("cp1252", "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "cp949", "gb18030", "big5")


def decode(data: bytes, name: str, encodings: tuple[str, ...] = UNICODE + _WINDOWS) -> str:
    """Return the text that `data` holds, in whichever of `encodings` chardet finds it to be.

    Anything else is an `InputError`, in which the data is called `name`.
    """
    import chardet

    # In capitals, a text that opens with "OTTO:" or "BMW" would pass for a font or a bitmap.
    encoding = chardet.detect(
        data.lower(),
        max_bytes=len(data) + 1,
        include_encodings=encodings,
        no_match_encoding="utf-8",
    )["encoding"]
    if encoding is None:
        raise InputError(f"{name} is a binary file, not text.")
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is binary or damaged at byte {error.start:,}.") from None
