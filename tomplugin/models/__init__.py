"""Chat models: naming one, calling it out of the user's sight, and its failures as one error."""

from tomplugin.models.cache import ReplyCache
from tomplugin.models.calls import acall_structured, acall_text, call_structured, call_text
from tomplugin.models.chat import chat_model
from tomplugin.models.failures import UnusableReplyError, checked, model_errors

__all__ = [
    "ReplyCache",
    "UnusableReplyError",
    "acall_structured",
    "acall_text",
    "call_structured",
    "call_text",
    "chat_model",
    "checked",
    "model_errors",
]
