"""A compositional grammar for puzzles about who observes what, and who then knows what."""
