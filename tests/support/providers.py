"""Loopback servers that keep each provider's documented rules, for its real LangChain adapter.

A server answers HTTP 400 to a request that breaks a rule. Otherwise it calls the first tool that
it is offered, once in each turn, and then says `text`.
"""

import json
import re
import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class BrokenRuleError(Exception):
    pass


def require(condition, rule):
    if not condition:
        raise BrokenRuleError(rule)


class Provider:
    text = "Noted."
    ending = None
    """A finish reason to give in place of the ordinary one."""
    stalls = False

    def __init__(self):
        self.adapter = pytest.importorskip(self.package)
        self.requests, self.broken, self.closing = [], [], threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.provider = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()
        assert self.broken == []


class OpenAI(Provider):
    package = "langchain_openai"

    def model(self):
        settings = {"api_key": "none", "max_retries": 0, "use_responses_api": False}
        return self.adapter.ChatOpenAI(model="mock", base_url=self.url, **settings)

    def answer(self, request):
        waiting = set()
        for message in request["messages"]:
            require(re.fullmatch(r"[^\s<|\\/>]{1,64}", message.get("name", "a")), "name")
            if message["role"] == "tool":
                require(message["tool_call_id"] in waiting, "a result follows its call")
                waiting.remove(message["tool_call_id"])
            else:
                require(not waiting, "each call has a result")
                waiting = {call["id"] for call in message.get("tool_calls", ())}
        message = {"role": "assistant", "content": self.text}
        if request.get("tools") and request["messages"][-1]["role"] != "tool":
            function = {"name": request["tools"][0]["function"]["name"], "arguments": "{}"}
            call = {"id": f"call_{len(self.requests)}", "type": "function", "function": function}
            message |= {"content": None, "tool_calls": [call]}
        choice = {"index": 0, "message": message, "finish_reason": self.ending or "stop"}
        return {"id": f"reply{len(self.requests)}", "model": "mock", "choices": [choice]}


class Anthropic(Provider):
    package = "langchain_anthropic"
    thinking = "Let me see."

    def model(self):
        settings = {"api_key": "none", "max_retries": 0, "max_tokens": 100}
        return self.adapter.ChatAnthropic(model="claude-sonnet-5-6", base_url=self.url, **settings)

    def answer(self, request):
        messages = request["messages"]
        require(messages[-1]["role"] == "user", "no prefill")
        require(request.get("tool_choice", {}).get("type") not in ("tool", "any"), "no forced tool")
        for place, message in enumerate(messages):
            require(message["content"], "no empty message")
            for block in _blocks(message):
                require(block["type"] != "text" or block["text"].strip(), "no blank text")
                if block["type"] == "thinking":
                    require(block["signature"] == _signature(request, place), "thinking is bound")
        if form := request.get("output_config", {}).get("format"):
            _check_schema(form["schema"])
        if is_result := _blocks(messages[-1])[-1]["type"] == "tool_result":
            require(_blocks(messages[-2])[0]["type"] == "thinking", "a tool loop keeps thinking")
        signature = _signature(request, len(messages))
        thought = {"type": "thinking", "thinking": self.thinking, "signature": signature}
        said = {"type": "text", "text": self.text}
        if request.get("tools") and not is_result:
            name = request["tools"][0]["name"]
            said = {
                "type": "tool_use",
                "id": f"use_{len(self.requests)}",
                "name": name,
                "input": {},
            }
        return {
            "id": f"reply{len(self.requests)}",
            "type": "message",
            "role": "assistant",
            "model": request["model"],
            "content": [thought, said],
            "stop_reason": self.ending or "end_turn",
            "usage": {"input_tokens": 1, "output_tokens": 1},
        }


def _blocks(message):
    content = message["content"]
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _signature(request, place):
    prefix = [request.get("system"), request.get("tools"), request["messages"][:place]]
    return sha256(json.dumps(prefix, sort_keys=True).encode()).hexdigest()


def _check_schema(schema):
    objects = [one for one in (schema, *schema.get("$defs", {}).values()) if "properties" in one]
    require(all(one["additionalProperties"] is False for one in objects), "closed objects")
    optional = sum(len(one["properties"]) - len(one.get("required", ())) for one in objects)
    unions = sum("anyOf" in field for one in objects for field in one["properties"].values())
    require(optional <= 24 and unions <= 16, "schema complexity")


class Gemini(Provider):
    package = "langchain_google_genai"
    blocks_prompt = False

    def model(self):
        settings = {"api_key": "none", "max_retries": 1, "base_url": self.url}
        return self.adapter.ChatGoogleGenerativeAI(model="gemini-3-flash-preview", **settings)

    def answer(self, request):
        turns = request["contents"]
        require(turns[-1]["role"] == "user", "a request ends with the user")
        for before, turn in zip([{}, *turns], turns, strict=False):
            if any("functionCall" in part for part in turn["parts"]):
                require(before.get("role") == "user", "a call follows a user turn or a result")
        if is_result := "functionResponse" in turns[-1]["parts"][0]:
            require(turns[-2]["parts"][0].get("thoughtSignature") == "c2ln", "a call is signed")
        if self.blocks_prompt:
            return {"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}
        part = {"text": self.text}
        if request.get("tools") and not is_result:
            name = request["tools"][0]["functionDeclarations"][0]["name"]
            part = {"functionCall": {"name": name, "args": {}}, "thoughtSignature": "c2ln"}
        content = {"role": "model", "parts": [part]}
        return {"candidates": [{"content": content, "finishReason": self.ending or "STOP"}]}


class Ollama(Provider):
    package = "langchain_ollama"

    def model(self):
        return self.adapter.ChatOllama(model="mock", base_url=self.url)

    def answer(self, request):
        for message in request["messages"]:
            require(message["role"] in ("system", "user", "assistant", "tool"), "role")
            require(isinstance(message.get("content", ""), str), "content is text")
        message = {"role": "assistant", "content": self.text}
        if request.get("tools") and request["messages"][-1]["role"] != "tool":
            function = {"name": request["tools"][0]["function"]["name"], "arguments": {}}
            message |= {"content": "", "tool_calls": [{"function": function}]}
        ending = self.ending or "stop"
        return {"model": "mock", "message": message, "done": True, "done_reason": ending}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        provider = self.server.provider
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        provider.requests.append(request)
        if provider.stalls:
            provider.closing.wait(30)
            return
        try:
            status, body = 200, provider.answer(request)
        except BrokenRuleError as rule:
            provider.broken.append(str(rule))
            status, body = 400, {"error": {"code": 400, "message": str(rule)}}
        data = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
