"""English, for every part of the package that reads it. Internal: these names may change.

| Module | Job |
|---|---|
| `splitting` | Text to sentences |
| `tokenising` | Text to tokens for a parser, or to plain words |
| `lexicon` | The word lists in `words/`; a word's class, inflection, lemma and stem |
| `terms` | A text's content words, for comparing it with another |
| `numbers`, `dates`, `negation` | How each is written |
"""
