"""Turns each way a model can fail into a `ModelError` that quotes neither prompt nor reply.

Providers echo requests in their errors, and an error's text can end up in another agent's
prompt, so every message here is fixed wording.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, TypeVar

from langchain_core.messages import BaseMessage

from tomplugin.errors import ModelError

_Reply = TypeVar("_Reply", bound=BaseMessage)

_TIMED_OUT = "The model timed out."
_RATE_LIMITED = "The model's rate limit or quota was reached (HTTP 429). Try again later."
_REFUSED = "The model refused to answer."
_TRUNCATED = "The model's reply was cut off before its end. Raise its limit on output tokens."
_MALFORMED = "The model's reply is unusable: its provider reports that it went wrong."
_UNREACHABLE = "The model's server cannot be reached."

# Matched by class name, so that no provider's package has to be imported. The first match wins.
_BY_CLASS = {
    "ModelTimeoutError": _TIMED_OUT,
    "APITimeoutError": _TIMED_OUT,
    "ModelRateLimitError": _RATE_LIMITED,
    "RateLimitError": _RATE_LIMITED,
    "ModelRefusalError": _REFUSED,
    "ContentFilterFinishReasonError": _REFUSED,
    "LengthFinishReasonError": _TRUNCATED,
    "IncompleteStreamError": _TRUNCATED,
    "ContextOverflowError": "The prompt is too long for the model's context window.",
    "ModelAuthenticationError": "The model's provider did not accept the API key (HTTP 401).",
    "ModelPermissionDeniedError": "The API key may not use this model (HTTP 403).",
    "ModelNotFoundError": "The provider has no model of that name (HTTP 404).",
    "ModelConnectionError": _UNREACHABLE,
    "APIConnectionError": _UNREACHABLE,
}
_PROVIDER_CLASSES = frozenset({"ModelError", "OpenAIError", "AnthropicError"})
_PROVIDER_PACKAGES = frozenset({"ollama", "langchain_google_genai"})
_CUT_OFF = frozenset({"length", "max_tokens", "max_output_tokens", "model_context_window_exceeded"})
_FILTERED = frozenset(
    {"content_filter", "refusal", "safety", "prohibited_content", "recitation", "blocklist", "spii"}
    | {"language", "escalation", "image_safety", "image_prohibited_content", "image_recitation"}
)
_FAILED = frozenset(
    {"malformed", "malformed_function_call", "malformed_response", "schema_enforcement_failed"}
    | {"unexpected_tool_call", "too_many_tool_calls", "missing_thought_signature"}
    | {"other", "image_other", "no_image"}
)


class UnusableReplyError(ModelError):
    """The model was reached, but it refused, was cut off, or wrote something unusable."""


@contextmanager
def model_errors(*, everything: bool = False) -> Iterator[None]:
    """Raise a provider's failure inside the block as a `ModelError`. Works around `await` too.

    Other exceptions, such as a tool's own or an interrupt, pass unchanged. Set `everything`
    when the block is one bare model call, so that whatever it raises is the model's failure.
    """
    try:
        yield
    except Exception as error:
        message = _message_for(error, everything)
        if message is None:
            raise
        kind = UnusableReplyError if message in (_REFUSED, _TRUNCATED) else ModelError
        raise kind(message) from None


def checked(reply: _Reply) -> _Reply:
    """Return `reply`, or raise `UnusableReplyError` if it is refused, cut off or malformed."""
    if fault := fault_in(reply):
        raise UnusableReplyError(fault)
    return reply


def fault_in(reply: BaseMessage) -> str | None:
    """Return why `reply` is not a whole answer, if it is not."""
    return {"refusal": _REFUSED, "length": _TRUNCATED, "malformed": _MALFORMED}.get(ending(reply))


def ending(reply: BaseMessage) -> Literal["stop", "length", "refusal", "malformed"]:
    """Return how `reply` ended, whichever provider it came from."""
    metadata = reply.response_metadata
    details = metadata.get("incomplete_details")
    reasons = {
        str(metadata.get(key)).lower()
        for key in ("finish_reason", "stop_reason", "done_reason", "stopReason")
    }
    if isinstance(details, dict):
        reasons.add(str(details.get("reason")))
    blocks = reply.content if isinstance(reply.content, list) else []
    refusal = any(isinstance(block, dict) and block.get("type") == "refusal" for block in blocks)
    if refusal or reasons & _FILTERED or reply.additional_kwargs.get("refusal"):
        return "refusal"
    if isinstance(feedback := metadata.get("prompt_feedback"), dict) and feedback.get(
        "block_reason"
    ):
        return "refusal"
    if reasons & _FAILED:
        return "malformed"
    return "length" if reasons & _CUT_OFF else "stop"


def _message_for(error: Exception, everything: bool) -> str | None:
    classes = {cls.__name__ for cls in type(error).__mro__}
    if classes & {"TomError", "GraphBubbleUp"}:
        return None
    for name, message in _BY_CLASS.items():
        if name in classes:
            return message
    package = type(error).__module__.partition(".")[0]
    if not (everything or classes & _PROVIDER_CLASSES or package in _PROVIDER_PACKAGES):
        return None
    if classes & {"TimeoutError", "TimeoutException"}:
        return _TIMED_OUT
    if classes & {"ConnectionError", "ConnectError"}:
        return _UNREACHABLE
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    if status == 429:
        return _RATE_LIMITED
    cause = f"HTTP {status}" if isinstance(status, int) else type(error).__name__
    return f"The model call failed ({cause})."
