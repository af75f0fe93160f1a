"""The names from `tomplugin.english` that `answering` still imports from here."""

from tomplugin.english.lexicon import MODIFIERS, NAMES, NOUNS, PERSON_NOUNS, TAGS, VERBS
from tomplugin.english.terms import content_words

__all__ = ["MODIFIERS", "NAMES", "NOUNS", "PERSON_NOUNS", "TAGS", "VERBS", "content_words"]
