"""An OpenAI-compatible chat server on loopback, with scripted replies.

    with OpenAIServer("Hello.", {"a": 1}, RATE_LIMITED) as server:
        server.model().invoke("Hi")      # or server.use(monkeypatch), then name "openai:mock"
        server.requests, server.prompts

A reply is text, a dict (sent as JSON text), a `Reply`, or a function from the request's body to
one of those. Replies are used in order, and the last one repeats.
"""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass(frozen=True)
class Reply:
    content: str | None = ""
    finish_reason: str = "stop"
    refusal: str | None = None
    tool_calls: tuple = ()
    """Pairs of a tool's name and its arguments."""
    status: int = 200
    """Any other status sends an error that echoes the request, as real providers may."""
    delay: float = 0


RATE_LIMITED = Reply(status=429)
BROKEN = Reply(status=500)
REFUSED = Reply(None, refusal="I cannot help with that.")
FILTERED = Reply("", finish_reason="content_filter")
TRUNCATED = Reply('{"half": "a rep', finish_reason="length")
STALLED = Reply("Too late.", delay=30)
FAILURES = {
    "429": RATE_LIMITED,
    "HTTP 500": BROKEN,
    "refused": REFUSED,
    "cut off": TRUNCATED,
    "timed out": STALLED,
}
"""Each failure, under words that its `ModelError` holds. Use `server.model(timeout=0.3)`."""


class OpenAIServer:
    def __init__(self, *replies):
        self.replies = list(replies) or ["OK"]
        self.requests = []
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.mock = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    @property
    def prompts(self):
        """The text of each request so far."""
        return [prompt_of(request) for request in self.requests]

    def model(self, **settings):
        """Return a real `ChatOpenAI` that talks to this server and never retries."""
        from langchain_openai import ChatOpenAI

        defaults = {"model": "mock", "api_key": "none", "max_retries": 0, "timeout": 20}
        return ChatOpenAI(base_url=self.url, **defaults | settings)

    def use(self, monkeypatch):
        """Send every `openai:` model to this server."""
        monkeypatch.setenv("OPENAI_BASE_URL", self.url)
        monkeypatch.delenv("OPENAI_API_BASE", raising=False)
        monkeypatch.delenv("OPENAI_API_KEY", raising=False)

    def _reply_to(self, request):
        with self._lock:
            self.requests.append(request)
            reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        if callable(reply):
            reply = reply(request)
        if not isinstance(reply, Reply):
            reply = Reply(reply if isinstance(reply, str) else json.dumps(reply))
        self._closing.wait(reply.delay)
        return reply


def prompt_of(request):
    return "\n".join(str(message.get("content") or "") for message in request["messages"])


def completion(request, reply):
    """Return the body of the response that gives `reply` to `request`."""
    message = {"role": "assistant", "content": reply.content, "refusal": reply.refusal}
    if reply.tool_calls:
        message["tool_calls"] = [
            {
                "index": index,
                "id": f"call_{len(request['messages'])}_{index}",
                "type": "function",
                "function": {"name": name, "arguments": json.dumps(arguments)},
            }
            for index, (name, arguments) in enumerate(reply.tool_calls)
        ]
    read, written = len(prompt_of(request).split()), len((reply.content or "").split())
    finish_reason = "tool_calls" if reply.tool_calls else reply.finish_reason
    return {
        "object": "chat.completion",
        "created": 0,
        "model": request["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {
            "prompt_tokens": read,
            "completion_tokens": written,
            "total_tokens": read + written,
        },
    }


def _stream(body):
    choice = body["choices"][0]
    first, *rest = (choice["message"]["content"] or "").split(" ")
    deltas = [choice["message"] | {"content": first}, *({"content": f" {w}"} for w in rest)]
    choices = [{"index": 0, "delta": delta, "finish_reason": None} for delta in deltas]
    choices.append({"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]})
    head = body | {"object": "chat.completion.chunk", "usage": None}
    chunks = [json.dumps(head | {"choices": [each]}) for each in choices]
    return "".join(f"data: {chunk}\n\n" for chunk in [*chunks, "[DONE]"])


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        mock = self.server.mock
        reply = mock._reply_to(request)
        body = completion(request, reply) | {"id": f"chatcmpl-{len(mock.requests)}"}
        kind, text = "application/json", json.dumps(body)
        if reply.status != 200:
            text = json.dumps({"error": {"message": f"Failed on: {prompt_of(request)}"}})
        elif request.get("stream"):
            kind, text = "text/event-stream", _stream(body)
        try:
            self.send_response(reply.status)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(text)))
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(text.encode())
        except OSError:
            pass  # the client gave up waiting

    def log_message(self, *_):
        pass
