"""Scores tomplugin on benchmark files, with no key or beside a model working alone."""
