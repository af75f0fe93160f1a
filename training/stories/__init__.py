"""The data and the training of the story tagger."""
