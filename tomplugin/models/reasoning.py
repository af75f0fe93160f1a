"""The reasoning that some models write into their text, between `<think>` and `</think>`."""

import re

# After a backtick, a tag is being talked about.
_TAG = re.compile(r"(?<!`)<(/?)think(?:ing)?>\s*", re.IGNORECASE)
_PART_OF_A_TAG = re.compile(r"</?[a-z]{0,8}\Z", re.IGNORECASE)


def after_thinking(text: str) -> str:
    """Return a model's text without its reasoning.

    Many chat templates write the opening tag themselves, so a lone `</think>` ends reasoning too.

    >>> after_thinking("Best to bluff.</think> I dig for gold.")
    'I dig for gold.'
    """
    said, start, is_thinking = "", 0, False
    for tag in _TAG.finditer(text):
        if not is_thinking:
            said = "" if tag[1] else (said + text[start : tag.start()]).lstrip()
        start, is_thinking = tag.end(), not tag[1]
    return said if is_thinking else said + text[start:]


def said_so_far(text: str) -> str:
    """Do as `after_thinking` on a text that is still arriving, and may end inside a tag."""
    said = after_thinking(_PART_OF_A_TAG.sub("", text))
    return said if said.strip() else ""


def is_unclosed(text: str) -> bool:
    """Return whether a text ends inside its reasoning."""
    return _TAG.findall(text)[-1:] == [""]


def is_unopened(text: str) -> bool:
    """Return whether a text begins inside its reasoning."""
    return _TAG.findall(text)[:1] == ["/"]
