"""Fits the Avalon behaviour model to logs of human games."""
