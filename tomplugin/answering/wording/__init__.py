"""Answers guessed from the wording of sentences, where no recorded fact decides."""
