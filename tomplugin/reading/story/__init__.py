"""The key-free reader of narrative English: one sentence analyser over English word lists."""

from tomplugin.english.lexicon import bare_name, lemma
from tomplugin.english.splitting import sentences
from tomplugin.english.terms import content_words
from tomplugin.reading.story.live import claims
from tomplugin.reading.story.narrative import read_story

__all__ = ["bare_name", "claims", "content_words", "lemma", "read_story", "sentences"]
