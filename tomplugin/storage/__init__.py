"""Stored logs: one format for a log's lines (`lines`), and a file as their home (`file`).

`atomic` and `decoding` are how the whole package replaces a file and turns bytes into text.
"""

from tomplugin.storage.file import load, save
from tomplugin.storage.lines import SIGNATURE, is_saved_log, parse

__all__ = ["SIGNATURE", "is_saved_log", "load", "parse", "save"]
