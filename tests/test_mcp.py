import json
import os
import socket
import sys
import threading
import time

import httpx2
import pytest
import uvicorn
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from support.embeddings import WordEmbeddings

from tomplugin import Person, Tracker, embeddings
from tomplugin.agents import ChromaRecall
from tomplugin.cli.main import main
from tomplugin.errors import InputError
from tomplugin.mcp import mcp_app, mcp_server

TOKENS = {"ben-0123456789abcdef": "Ben", "cleo-0123456789abcdef": "Cleo"}
CALLS = [
    ("view", {}),
    ("view", {"last": 1}),
    ("my_beliefs", {}),
    ("beliefs_of", {"person": "Ben"}),
    ("beliefs_of", {"person": "Zedd"}),
    ("who_knows", {"statement": "The code is 4412."}),
    ("missed_by", {"person": "Ben"}),
    ("stale_beliefs", {}),
    ("recall", {"query": "code"}),
    ("check_claim", {"claim": "Ben knows that the code is 4412."}),
    ("say", {"text": "Hello.", "to": ["Zed"]}),
    ("say", {"text": "Hello.", "channel": "board"}),
    ("say", {"text": "Hello.", "channel": "bored"}),
    ("say", {"text": "The key is in the bag."}),
    ("view", {}),
]


def filled(tracker, hidden=True):
    tracker.say("Ana", "The key is in the box.")
    if hidden:
        tracker.say("Zed", "The code is 4412.", to=["Ana", "Ben"])
        tracker.join("board", "Ana", "Ben")
    return tracker


async def text_of(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    return "error: " * result.is_error + "".join(block.text for block in result.content)


async def test_no_result_or_error_depends_on_what_the_participant_missed():
    results = []
    for hidden in (False, True):
        tracker = filled(Tracker(participants=["Ana", "Ben", "Cleo"]), hidden)
        recall = ChromaRecall(embeddings=WordEmbeddings())
        async with Client(mcp_server(tracker, "Cleo", recall=recall)) as client:
            results.append([await text_of(client, tool, **given) for tool, given in CALLS])
    assert results[0] == results[1]
    refused = [call for call, text in zip(CALLS, results[0], strict=True) if "error: " in text]
    assert refused == [CALLS[4], *CALLS[10:13]]
    assert "Unknown person 'Zedd'" in results[0][4]
    assert results[0][-1] == "Ana: The key is in the box.\nCleo: The key is in the bag."


async def test_erasing_reaches_the_recall_that_it_serves():
    tracker, erased = filled(Tracker(participants=["Ana", "Ben", "Cleo"])), []
    recall = ChromaRecall(embeddings=WordEmbeddings())
    recall.erase = erased.append
    mcp_server(tracker, "Cleo", recall=recall)
    tracker.erase(person="Zed")
    assert erased == [tracker._key]


async def test_without_the_embedding_model_the_other_tools_are_served(
    monkeypatch, tmp_path, caplog
):
    monkeypatch.setenv(embeddings.FOLDER_VARIABLE, str(tmp_path))
    embeddings._model.cache_clear()
    async with Client(mcp_server(Tracker(participants=["Ana"]), "Ana")) as client:
        names = {tool.name for tool in (await client.list_tools()).tools}
    assert "view" in names and "recall" not in names
    assert "`recall` is not served" in caplog.text and "which has no" in caplog.text


async def test_people_with_keys_go_by_their_names():
    tracker = Tracker(participants=[Person("U1", "Ana"), Person("U2", "Ben"), "Cleo"])
    async with Client(mcp_server(tracker, "U1")) as client:
        assert await text_of(client, "say", text="Psst.", to=["Ben"]) == "Said."
    assert [tracker.view(one).text() for one in ("U2", "Cleo")] == ["Ana: Psst.", ""]


async def test_the_command_serves_a_database_on_standard_streams(tmp_path):
    with filled(Tracker.open(tmp_path / "team.db", ["Ana", "Ben", "Cleo"])) as tracker:
        words = ["-m", "tomplugin", "mcp", str(tmp_path / "team.db"), "--as", "Cleo"]
        command = StdioServerParameters(command=sys.executable, args=words, env=dict(os.environ))
        async with Client(command) as client:
            tracker.say("Ben", "The lamp is on the desk.")
            assert await text_of(client, "view") == tracker.view("Cleo").text()
            await text_of(client, "say", text="The pen is in the cup.", to=["Ana"])
        assert tracker.view("Ana").recent(1)[0].line == "Cleo: The pen is in the cup."
        assert "pen" not in tracker.view("Ben").text()


@pytest.fixture
def url():
    app = mcp_app(filled(Tracker(participants=["Ana", "Ben", "Cleo"])), TOKENS)
    server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        while thread.is_alive() and not server.started:
            time.sleep(0.05)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        server.should_exit = True
        thread.join()


async def test_over_http_the_token_decides_the_participant(url):
    views = []
    for token in TOKENS:
        headers = {"Authorization": f"Bearer {token}"}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(url, http_client=http)) as client,
        ):
            assert "no argument" in await text_of(client, "view", participant="Ben")
            views.append(await text_of(client, "view"))
    assert ["4412" in view for view in views] == [True, False] and "box" in views[1]


@pytest.mark.parametrize("header", [None, "Bearer ", "Bearer Ben", "Basic ben-0123456789abcdef"])
def test_no_token_no_service(url, header):
    headers = {"Authorization": header.strip()} if header else {}
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    assert httpx2.post(url, json=call, headers=headers, trust_env=False).status_code == 401


@pytest.mark.parametrize("tokens", [{}, {"short": "Ana"}, {"x" * 20: "Nobody"}])
def test_bad_tokens_are_refused_at_the_start(tokens):
    with pytest.raises(InputError):
        mcp_app(Tracker(participants=["Ana"]), tokens)


def test_the_command_binds_to_loopback_and_never_prints_a_token(tmp_path, monkeypatch, capsys):
    bound = []
    monkeypatch.setattr(uvicorn, "run", lambda app, **options: bound.append(options["host"]))
    Tracker(participants=["Ben", "Cleo"]).save(tmp_path / "log.jsonl")
    words = ["mcp", str(tmp_path / "log.jsonl"), "--tokens", str(tmp_path / "tokens.json")]
    for tokens, status in ((TOKENS, 0), (list(TOKENS), 1)):
        (tmp_path / "tokens.json").write_text(json.dumps(tokens))
        with pytest.raises(SystemExit) as ended:
            main(words)
        assert ended.value.code == status
    assert bound == ["127.0.0.1"] and "0123" not in capsys.readouterr().err


async def test_someone_whose_name_looks_like_another_s_is_served_as_themselves():
    tracker = Tracker(participants=["Nguyen", "Ben"])
    tracker.say("Ben", "Psst.", to="Nguyen")
    tracker.say("An Nguyen", "Hello.")
    recall = ChromaRecall(embeddings=WordEmbeddings())
    async with Client(mcp_server(tracker, "An Nguyen", recall=recall)) as client:
        assert await text_of(client, "say", text="Mine.", to=["Ben"]) == "Said."
        seen = await text_of(client, "view")
    assert "Mine." in seen and "Psst." not in seen and "Mine." not in tracker.view("Nguyen").text()


async def test_a_caller_who_was_erased_is_told_nobody_s_name():
    tracker = filled(Tracker(participants=["Ana", "Ben", "Cleo"]))
    recall = ChromaRecall(embeddings=WordEmbeddings())
    async with Client(mcp_server(tracker, "Cleo", recall=recall)) as client:
        tracker.erase(person="Cleo")
        refusal = await text_of(client, "view")
    assert "no longer a participant" in refusal and "Zed" not in refusal


async def test_a_view_s_details_tell_a_whisper_from_a_channel_s_message():
    tracker = Tracker(participants=["Ana", "Ben"])
    tracker.join("ops", "Ana", "Ben")
    tracker.say("Ana", "Ready?", channel="ops", id="m")
    tracker.say("Ana", "Say no.", to="Ben", reply_to="m")
    recall = ChromaRecall(embeddings=WordEmbeddings())
    async with Client(mcp_server(tracker, "Ben", recall=recall)) as client:
        assert (await text_of(client, "view", last=2, details=True)).splitlines() == [
            "[channel: ops] Ana: Ready?",
            '[private: Ana, Ben] [reply to Ana, "Ready?"] Ana: Say no.',
        ]


async def test_every_tool_refuses_an_unknown_argument_and_does_nothing():
    tracker = filled(Tracker(participants=["Ana", "Ben", "Cleo"]))
    before, recall = tracker.now, ChromaRecall(embeddings=WordEmbeddings())
    async with Client(mcp_server(tracker, "Cleo", recall=recall)) as client:
        for tool in (await client.list_tools()).tools:
            assert tool.input_schema["additionalProperties"] is False
        for name, given in CALLS:
            refusal = await text_of(client, name, **given, only=["Ana"])
            assert refusal.startswith(f"error: `{name}` has no argument 'only'")
    assert tracker.now == before
