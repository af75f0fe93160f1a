"""Stored logs: their `contents`, as `lines` in a `file` or as `rows` in a `database`.

`journal` keeps a tracker in step with its database. `atomic` and `decoding` are how the whole
package replaces a file and turns bytes into text.
"""

from tomplugin.storage.contents import Attachment
from tomplugin.storage.file import load, save
from tomplugin.storage.lines import is_saved_log, parse

__all__ = ["Attachment", "is_saved_log", "load", "parse", "save"]
