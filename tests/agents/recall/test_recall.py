import socket
import subprocess
import sys
import time
from pathlib import Path

import chromadb
import pytest
from langchain.agents import create_agent
from langchain_core.messages import HumanMessage
from support.embeddings import WordEmbeddings, require_embedding_model
from support.graphs import PEOPLE, Chat
from support.models import FakeModel

from tomplugin.agents import BeliefMiddleware, ChromaRecall, brief, gated, retract, say
from tomplugin.errors import InputError, ModelError, StorageError

OLD = "My sister breeds alpacas in Peru."
QUESTION = "Which country has those alpacas?"


def chatter(count=60):
    return [say(PEOPLE[n % 2], f"Ticket {n} went through without trouble.") for n in range(count)]


def history():
    return [say("Ana", OLD, id="old"), *chatter(), say("Ben", QUESTION)]


def words(**options):
    return ChromaRecall(200, **{"embeddings": WordEmbeddings(), **options})


def prompt_with(recall, messages=None, thread=None):
    model = FakeModel()
    chat = Chat(gated(model, "Cleo", recall=recall))
    if thread:
        chat.config["configurable"]["thread_id"] = thread
    chat.send(*(messages or history()))
    return model.texts[-1]


def collections(path):
    settings = chromadb.Settings(anonymized_telemetry=False)
    return chromadb.PersistentClient(path, settings).list_collections()


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"http://127.0.0.1:{server.getsockname()[1]}"


@pytest.fixture
def refuser():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{bound.getsockname()[1]}"


def test_a_view_within_the_budget_is_whole_and_nothing_is_embedded(tmp_path):
    embeddings = WordEmbeddings()
    recall = ChromaRecall(5_000, embeddings=embeddings, path=tmp_path / "index")
    assert prompt_with(recall) == prompt_with(None)
    assert not embeddings.embedded
    assert not (tmp_path / "index").exists()


def test_a_long_view_keeps_recent_lines_beliefs_briefings_and_what_is_relevant():
    first = [brief("Cleo", "You prefer short answers."), say("Ana", "The key is in the box.")]
    text = prompt_with(words(), [*first, *history()])
    assert text.index(OLD) < text.index("Ticket 59 went") < text.index(QUESTION)
    assert "You prefer short answers." in text
    assert text.count("without trouble") < 30


def test_the_lines_fit_the_budget_by_the_hosts_own_count():
    model = FakeModel()
    Chat(gated(model, "Cleo", recall=words(count_tokens=len))).send(*history())
    lines = [message.text for message in model.prompts[0] if message.type == "human"]
    assert lines.pop(-2).startswith("[notes]")
    assert 100 < sum(map(len, lines)) <= 200


def test_the_message_being_answered_is_kept_though_it_is_past_the_budget():
    long = "Please read this. " * 200
    assert long in prompt_with(words(), [*chatter(), say("Ana", long)])


def test_a_recalled_question_brings_its_answer():
    pair = [say("Ben", "Where are the alpacas?"), say("Ana", "Outside Cusco.")]
    assert "Outside Cusco." in prompt_with(words(), [*pair, *history()[1:]])


def test_the_default_model_finds_a_line_that_shares_no_word():
    require_embedding_model()
    messages = [say("Ana", "I am allergic to peanuts."), *chatter()]
    question = say("Ben", "Any dietary restrictions for lunch?")
    assert "peanuts" in prompt_with(ChromaRecall(200, required=True), [*messages, question])


def test_a_whisper_that_another_agent_indexed_is_not_recalled():
    recall, ben, cleo = words(), FakeModel(), FakeModel()
    chat = Chat(gated(ben, "Ben", recall=recall), gated(cleo, "Cleo", recall=recall))
    chat.send(say("Ana", OLD, to="Ben"), *chatter(), say("Ana", QUESTION))
    assert OLD in ben.texts[-1]
    assert "Peru" not in cleo.texts[-1]


def test_edits_retractions_and_abandoned_branches_are_not_recalled():
    model = FakeModel()
    chat = Chat(gated(model, "Cleo", recall=words()))
    chat.send(*chatter(2))
    fork = chat.graph.get_state(chat.config).config
    chat.send(*history())
    assert "Peru" in model.texts[-1]
    chat.send(HumanMessage(OLD.replace("Peru", "Chile"), id="old"), say("Ben", QUESTION))
    assert "Chile" in model.texts[-1] and "Peru" not in model.texts[-1]
    chat.send(retract("old"), say("Ben", QUESTION))
    assert "Chile" not in model.texts[-1]
    chat.graph.invoke({"messages": history()[1:]}, fork)
    assert "sister" not in model.texts[-1]


async def test_it_works_as_middleware_and_asynchronously():
    model = FakeModel()
    middleware = BeliefMiddleware("Cleo", participants=PEOPLE, recall=words())
    await create_agent(model, middleware=[middleware]).ainvoke({"messages": history()})
    assert OLD in model.texts[0]
    assert model.texts[0].count("without trouble") < 30


def test_a_restart_reads_the_index_and_erasing_rebuilds_it(tmp_path):
    expected = prompt_with(words(path=tmp_path), thread="one")
    prompt_with(words(path=tmp_path), thread="two")
    embeddings = WordEmbeddings()
    recall = words(path=tmp_path, embeddings=embeddings)
    assert prompt_with(recall, thread="one") == expected
    assert not embeddings.embedded
    recall.erase("one")
    assert len(collections(tmp_path)) == 1
    assert prompt_with(recall, thread="one") == expected
    assert f"Ana: {OLD}" in embeddings.embedded


def test_the_index_holds_no_text_and_serves_two_models(tmp_path):
    for size in (32, 48):
        recall = words(path=tmp_path, embeddings=WordEmbeddings(size), required=True)
        prompt_with(recall, thread="private-thread")
    assert len(collections(tmp_path)) == 2
    # The vector files are left out: their unused room holds whatever was in the process's memory.
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("chroma.sqlite3*"))
    assert stored
    assert not any(word in stored for word in (b"alpacas", b"Cleo", b"private-thread"))


def test_with_chroma_down_the_prompt_is_the_same_and_there_is_one_warning(refuser, caplog):
    recall = words(url=refuser)
    assert prompt_with(recall) == prompt_with(recall) == prompt_with(words())
    assert [record.message[:32] for record in caplog.records] == [
        "Recall goes on without its index"
    ]
    with pytest.raises(StorageError, match="Cannot use Chroma at http"):
        recall.erase("one")


def test_a_required_server_that_hangs_fails_the_turn_before_the_model_is_called(listener):
    model = FakeModel()
    chat = Chat(gated(model, "Cleo", recall=words(url=listener, required=True, timeout=0.3)))
    with pytest.raises(StorageError, match="did not answer"):
        chat.send(*history())
    assert not model.prompts


def test_a_damaged_folder_is_like_a_server_that_is_down(tmp_path):
    (tmp_path / "chroma.sqlite3").write_text("not a database" * 100)
    assert prompt_with(words(path=tmp_path)) == prompt_with(words())


def test_two_workers_share_a_real_server(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [Path(sys.executable).with_name("chroma"), "run", "--path", tmp_path / "db"]
    server = subprocess.Popen(
        [*command, "--host", "127.0.0.1", "--port", str(port)], stdout=subprocess.DEVNULL
    )
    try:
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        options, second = {"url": f"http://127.0.0.1:{port}/", "required": True}, WordEmbeddings()
        assert prompt_with(words(**options), thread="t") == prompt_with(words())
        assert prompt_with(words(**options, embeddings=second), thread="t") == prompt_with(words())
        assert not second.embedded
        words(**options).erase("t")
        prompt_with(words(**options, embeddings=second), thread="t")
        assert second.embedded
    finally:
        server.kill()
        server.wait()


def test_failing_embeddings_are_an_error_that_quotes_nothing():
    class Failing(WordEmbeddings):
        def embed_documents(self, texts):
            raise RuntimeError(texts[0])

    with pytest.raises(ModelError, match=r"^The embeddings failed with RuntimeError\."):
        prompt_with(words(embeddings=Failing()))


@pytest.mark.parametrize(
    "options",
    [
        {"budget": 0},
        {"budget": "4000"},
        {"timeout": 0},
        {"url": "localhost:8000"},
        {"url": "http://localhost:port"},
        {"url": "http://localhost:8000", "path": "index"},
        {"embeddings": "a-model"},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        ChromaRecall(**options)
