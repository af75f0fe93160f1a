"""Imported by the process that workers are forked from, so that none pays for a first turn."""

import gc
from contextlib import suppress

import chromadb  # noqa: F401
import pytest  # noqa: F401
from support import jobs, workers  # noqa: F401

with suppress(ImportError):
    import tomplugin.agents.postgres  # noqa: F401

workers.app(None).invoke(workers.note(0))
gc.freeze()
