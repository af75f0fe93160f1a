"""Write the held-out chats for `tomplugin eval`: `python -m training.held_out SOURCES FOLDER`."""

import argparse
from collections import defaultdict
from pathlib import Path

from training import corpus
from training.sources import SOURCES


def main() -> None:
    """Write one file for each human source that has held-out chats, and one for group chats."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    files = defaultdict(list)
    for chat in corpus.chats(options.sources):
        if chat.is_held_out:
            files[chat.source if chat.source in SOURCES else "group"].append(chat)
    options.folder.mkdir(exist_ok=True)
    for name, chats in files.items():
        (options.folder / f"{name}.txt").write_text("".join(map(str, chats)), encoding="utf-8")


if __name__ == "__main__":
    main()
