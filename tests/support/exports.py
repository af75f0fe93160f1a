"""Reading an export, and asking who got what."""

import json

from tomplugin import Tracker


def read(export, tracker=None, *, warns=""):
    """Return a tracker that has read text or JSON values, with no warning but the one expected."""
    tracker = tracker or Tracker()
    text = json.dumps(export) if isinstance(export, dict | list) else export
    warnings = " ".join(tracker.read(text).warnings)
    assert warns in warnings if warns else not warnings, warnings
    return tracker


def having(tracker, words):
    """Return the people whose view holds some words."""
    return [one for one in tracker.view().people() if words in tracker.view(one).text()]


def said(tracker, *chain):
    """Return the messages in a view."""
    return [percept for percept in tracker.view(*chain).events() if percept.speaker]
