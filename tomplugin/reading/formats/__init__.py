"""Files and text as people have them, cut into turns of speech and passages of narration."""

from tomplugin.reading.formats.documents import parse
from tomplugin.reading.formats.files import read_text
from tomplugin.reading.formats.parts import Attendance, Narration, Part, Turn

__all__ = ["Attendance", "Narration", "Part", "Turn", "parse", "read_text"]
