"""The inspector: one self-contained HTML page for exploring a log."""

from tomplugin.inspector.page import page

__all__ = ["page"]
