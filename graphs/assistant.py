"""One assistant for several people. Send it {"post": {"speaker": "Ana", "text": "Hello."}}.

A post with "direct": true is for the assistant alone, and one with "away": true takes its speaker
away until their next post. Name a model in TOMPLUGIN_MODEL; with none, the beliefs answer.
TOMPLUGIN_CHROMA_URL names a Chroma server for recall, and TOMPLUGIN_CLAIMS=1 checks claims.
"""

import os

from tomplugin.agents import ChromaRecall
from tomplugin.agents.assistant import shared_assistant

MODEL = os.environ.get("TOMPLUGIN_MODEL") or None

graph = shared_assistant(
    MODEL,
    recall=ChromaRecall(url=os.environ.get("TOMPLUGIN_CHROMA_URL") or None) if MODEL else None,
    claims=os.environ.get("TOMPLUGIN_CLAIMS") == "1",
    planning=True,
)
