"""Every app in langgraph.json, under a real `langgraph dev` on loopback."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from support.openai_server import OpenAIServer, Reply
from support.servers import free_port

ROOT = Path(__file__).parent.parent
CLI = Path(sys.executable).with_name("langgraph")
APPS = json.loads((ROOT / "langgraph.json").read_text())["graphs"]
OFFLINE = {
    "LANGGRAPH_CLI_NO_ANALYTICS": "1",
    "LANGGRAPH_NO_VERSION_CHECK": "true",
    "LANGSMITH_TRACING": "false",
    "ANONYMIZED_TELEMETRY": "False",
}
TASK = {
    "people": ["Ana", "Ben"],
    "rooms": ["hall"],
    "objects": ["key"],
    "containers": {"box": "hall"},
    "goals": [{"chain": ["Ben"], "subject": "key", "attribute": "container", "value": "box"}],
}

pytestmark = pytest.mark.skipif(not CLI.exists(), reason="the LangGraph CLI is not installed")


def said(name, text, **label):
    return {"role": "user", "name": name, "content": text, "tomplugin": label}


def post(speaker, text, **options):
    return {"post": {"speaker": speaker, "text": text, **options}}


def last(state):
    return state["messages"][-1]["content"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("dev")) as client:
        yield client


@contextmanager
def serving(folder, **settings):
    """Serve a copy of the apps, since the server keeps its threads beside them."""
    shutil.copy(ROOT / "langgraph.json", folder)
    for name in ("graphs", "examples"):
        shutil.copytree(ROOT / name, folder / name)
    ours = ("LANG", "TOMPLUGIN_", "OPENAI_", "OTEL_")
    environment = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
    environment |= OFFLINE | settings
    port = free_port()
    command = [CLI, "dev", "--no-browser", "--no-reload", "--host=127.0.0.1", f"--port={port}"]
    log = folder / "server.log"
    with (
        log.open("w") as output,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=300, trust_env=False) as client,
        subprocess.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=output, process_group=0
        ) as process,
    ):
        try:
            deadline = time.monotonic() + 300
            while not is_up(client):
                assert process.poll() is None, log.read_text()[-3000:]
                assert time.monotonic() < deadline, log.read_text()[-3000:]
                time.sleep(0.2)
            yield client
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def is_up(client):
    with suppress(httpx.TransportError):
        return client.get("/ok").is_success
    return False


def thread_of(server, app):
    """Return a function that runs the app on one new thread, and returns its state."""
    thread = server.post("/threads", json={}).raise_for_status().json()["thread_id"]

    def run(given=None, **options):
        body = {"assistant_id": app, "input": given, **options}
        state = server.post(f"/threads/{thread}/runs/wait", json=body).raise_for_status().json()
        assert "__error__" not in state, state
        return state

    return run


@pytest.mark.parametrize("app", APPS)
def test_every_app_has_a_drawing_a_schema_and_a_test(server, app):
    [found] = server.post("/assistants/search", json={"graph_id": app}).json()
    address = f"/assistants/{found['assistant_id']}"
    assert len(server.get(f"{address}/graph?xray=true").raise_for_status().json()["nodes"]) > 2
    assert "messages" in server.get(f"{address}/schemas").json()["input_schema"]["properties"]
    assert f"test_{app}" in globals()


def test_conversation(server):
    run = thread_of(server, "conversation")
    run({"messages": [said("Ana", "It is 4412.", to=["Ben"]), said("Ben", "Hello.")]})
    state = run({"messages": [said("Ana", "Bye.")]})
    assert last(state) == "I have perceived:\nBen: Hello.\nAna: Bye."
    assert len(state["messages"]) == 5


def test_assistant(server):
    run = thread_of(server, "assistant")
    run(post("Ben", "Back soon.", away=True))
    run(post("Ana", "The launch is on Friday."))
    run(post("Ana", "I am resigning.", direct=True))
    reply = last(run(post("Ben", "Aide, what did I miss?")))
    assert "Friday" in reply
    assert "resigning" not in reply


def test_group_chat(server):
    run = thread_of(server, "group_chat")
    first, later = run({"messages": [], "turns": 2}), run({"turns": 4})
    assert (first["turn"], later["turn"]) == (2, 4)
    assert len(first["messages"]) < len(later["messages"])


def test_claim_checker(server):
    request = "Check: VARS 1 LAW Top OBS a: 1 VALID? a knows whether 1"
    reply = last(thread_of(server, "claim_checker")({"messages": [said("Ana", request)]}))
    assert "true" in reply.lower()


def test_planner(server):
    given = {"messages": [{"role": "user", "content": json.dumps(TASK)}]}
    assert last(thread_of(server, "planner")(given)) == "Every goal holds."


def test_avalon(server):
    assert thread_of(server, "avalon")({"seed": 1})["winner"] in ("good", "evil")
    seated = thread_of(server, "avalon")({"seed": 1, "people": ["Ana"]})
    assert seated["__interrupt__"]


def test_werewolf(server):
    assert thread_of(server, "werewolf")({"seed": 1})["winner"] in ("village", "werewolves")


def test_the_apps_call_a_named_model_and_its_tools(tmp_path):
    """The server refuses blocking calls in its event loop, which only a model's path makes."""
    tools = {"check_claim": {"claim": "VARS 1 LAW Top OBS a: 1 VALID? Top"}}

    def reply(request):
        offered = [tool["function"]["name"] for tool in request.get("tools", ())]
        if offered and request["messages"][-1]["role"] != "tool":
            return Reply(tool_calls=tuple((name, tools.get(name, {})) for name in offered[:3]))
        return "From the model."

    inputs = {
        "conversation": {"messages": [said("Ana", "Hello.")]},
        "assistant": post("Ana", "Aide, what did I miss?"),
        "group_chat": {"messages": [], "turns": 1},
        "claim_checker": {"messages": [said("Ana", "Does it hold?")]},
        "planner": {"messages": [{"role": "user", "content": json.dumps(TASK)}]},
    }
    with (
        OpenAIServer(reply) as model,
        serving(tmp_path, TOMPLUGIN_MODEL="openai:mock", OPENAI_BASE_URL=model.url) as server,
    ):
        for app, given in inputs.items():
            state = thread_of(server, app)(given)
            assert "From the model." in [one["content"] for one in state["messages"]], app
        assert "Blocking call" not in str(model.prompts)
