"""The key-free reader of narrative English: one sentence analyser over the lists in `words/`."""

from tomplugin.reading.story.lexicon import bare_name, content_words, lemma
from tomplugin.reading.story.live import claims
from tomplugin.reading.story.narrative import read_story
from tomplugin.reading.story.splitting import sentences

__all__ = ["bare_name", "claims", "content_words", "lemma", "read_story", "sentences"]
