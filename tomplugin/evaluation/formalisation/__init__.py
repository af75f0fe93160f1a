"""Labelled logic puzzles: reading them, scoring models on them, and fine-tuning."""
