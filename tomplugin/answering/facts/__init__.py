"""Answers that recorded facts decide. Nothing here judges a sentence by its wording."""
