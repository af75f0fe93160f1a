"""Turns a model's name into a LangChain chat model."""

import math
import os
from typing import Any

from langchain_core.caches import BaseCache
from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import Runnable

from tomplugin.errors import InputError, ModelError

_TIMEOUT_SECONDS = 120.0
_TIMEOUT_VARIABLE = "TOMPLUGIN_MODEL_TIMEOUT"
_TAKE_A_TIMEOUT = frozenset(
    {"anthropic", "azure_openai", "deepseek", "google_genai", "groq", "openai", "together", "xai"}
)


def chat_model(
    model: str | BaseChatModel, *, cache: BaseCache | None = None, **settings: Any
) -> BaseChatModel:
    """Return the chat model named `provider:name`, or `model` itself if it already is one.

    `settings` go to a named model's constructor. With `OPENAI_BASE_URL` set, `openai:` models
    go to that server, and need no key. With `cache`, the result is a copy that uses it.
    """
    if isinstance(model, str):
        model = _named(model.strip(), settings)
    elif not hasattr(model, "invoke"):
        raise InputError(
            f"A model is a name such as 'openai:gpt-6-luna' or a LangChain chat model, "
            f"not {type(model).__name__}."
        )
    return model if cache is None else model.model_copy(update={"cache": cache})


def structured(model: BaseChatModel, shape: dict[str, Any]) -> Runnable[Any, Any]:
    """Return a model that is asked for a JSON Schema, and gives its reply under `raw`."""
    # Anthropic's adapter would force a tool call, which current Claude models do not allow.
    is_claude = getattr(model, "_llm_type", None) == "anthropic-chat"
    options = {"method": "json_schema"} if is_claude else {}
    return model.with_structured_output(shape, include_raw=True, **options)


def _named(name: str, settings: dict[str, Any]) -> BaseChatModel:
    from langchain.chat_models import init_chat_model

    provider, _, rest = name.partition(":")
    if not provider or not rest:
        raise InputError(f"Name a model as provider:name, such as openai:gpt-6-luna, not {name!r}.")
    defaults: dict[str, Any] = {}
    if provider in _TAKE_A_TIMEOUT:
        defaults["timeout"] = _timeout()
    elif provider == "ollama":
        client = {"timeout": _timeout(), **(settings.get("client_kwargs") or {})}
        settings = settings | {"client_kwargs": client}
    own_server = "base_url" in settings or os.environ.get("OPENAI_BASE_URL")
    if provider == "openai" and own_server and not os.environ.get("OPENAI_API_KEY"):
        defaults["api_key"] = "none"
    try:
        model: BaseChatModel = init_chat_model(rest, model_provider=provider, **defaults | settings)
    except Exception as error:
        cause = " ".join(str(error).split())[:300]
        raise ModelError(f"Cannot set up the model {name!r}: {cause}") from error
    return model


def _timeout() -> float:
    setting = os.environ.get(_TIMEOUT_VARIABLE) or _TIMEOUT_SECONDS
    try:
        seconds = float(setting)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise InputError(f"{_TIMEOUT_VARIABLE} must be a number of seconds, not {setting!r}.")
    return seconds
