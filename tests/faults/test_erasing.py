import gc
from pathlib import Path
from uuid import uuid4

import chromadb
import pytest
from langchain.agents import create_agent
from langgraph.checkpoint.memory import InMemorySaver
from support.embeddings import WordEmbeddings
from support.models import FakeModel
from support.workers import app, exchanges, note, on, record, saver_at

from tomplugin.agents import ChromaRecall, Verdict, erase, narrate, say, visible
from tomplugin.errors import InputError, StorageError
from tomplugin.models import ReplyCache


def new_word():
    """Return a word that is nowhere else, as bytes, so that this test holds no text of it."""
    return b"zq" + bytes(ord("a") + byte % 26 for byte in uuid4().bytes) + b"k"


def talk(saver, recall, folder, thread, word):
    """Leave a word in every store: in speech, narration, a reply, and a draft that is paused."""
    word = word.decode()
    model = FakeModel(f"I will keep {word} in mind.", cache=ReplyCache(folder, thread))
    lines = [say("Ana", f"The code is {word}."), narrate(f"Ana put the {word} in the box.")]
    lines += [say("Ben", f"Ticket {n} for {word} went through.") for n in range(8)]
    state = app(saver, create_agent(model), recall=recall).invoke({"messages": lines}, on(thread))
    assert word in visible(state, "Ben")[-1].text
    careful = app(saver, model, checks=[lambda draft: Verdict("interrupt", "Look first.")])
    assert careful.invoke({"messages": [say("Ana", "And?")]}, on(thread))["__interrupt__"]


def files(folder):
    """Return a folder's bytes, less Chroma's vector files, which hold scraps of memory."""
    paths = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".bin")
    return b"".join(path.read_bytes() for path in paths)


def rows(saver):
    with saver.conn.connection() as connection:
        tables = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        return repr([connection.execute(f"TABLE {name}").fetchall() for (name,) in tables]).encode()


def is_in_memory(word):
    """Search the strings that any container holds, however deep in tuples and dicts."""
    gc.collect()
    pending, seen = gc.get_objects(), set()
    while pending:
        found = gc.get_referents(*pending)
        found += [key for one in pending if type(one) is dict for key in one]
        if word in "\n".join(one for one in found if type(one) is str).encode(errors="replace"):
            return True
        pending = [
            one
            for one in found
            if type(one) in (tuple, dict) and not gc.is_tracked(one) and id(one) not in seen
        ]
        seen.update(map(id, pending))
    return False


def test_erasing_empties_every_store_of_one_conversation_and_of_no_other(place, tmp_path, request):
    settings = chromadb.Settings(anonymized_telemetry=False)
    if isinstance(place, Path):
        client = chromadb.PersistentClient(tmp_path / "recall", settings)
    else:
        client = chromadb.HttpClient(request.getfixturevalue("chroma"), settings=settings)

    def collections():
        return {collection.name for collection in client.list_collections()}

    def stores():
        checkpoints = files(tmp_path) if isinstance(place, Path) else rows(saver)
        return checkpoints, files(tmp_path / "replies")

    class Forgetful(WordEmbeddings):
        def embed_documents(self, texts):
            return list(map(self.embed_query, texts))

    recall = ChromaRecall(60, client=client, embeddings=Forgetful(), required=True)
    gone, kept, erased, other = new_word(), new_word(), str(uuid4()), str(uuid4())
    with saver_at(place) as saver:
        talk(saver, recall, tmp_path / "replies", other, kept)
        before = collections()
        talk(saver, recall, tmp_path / "replies", erased, gone)
        assert all(gone in store for store in stores())
        assert collections() > before
        assert is_in_memory(gone)

        erase(erased, saver, recall=recall, replies=tmp_path / "replies")

        assert not any(gone in store or erased.encode() in store for store in stores())
        assert all(kept in store for store in stores())
        assert collections() == before
        assert not is_in_memory(gone)
        app(saver).invoke(note(0), on(erased))
        assert record(app(saver), erased) == exchanges([0])


def test_one_store_that_fails_does_not_spare_the_others(tmp_path):
    class Broken(InMemorySaver):
        def delete_thread(self, thread_id):
            raise ConnectionError("postgresql://me:password@db")

    saver = Broken()
    model = FakeModel(cache=ReplyCache(tmp_path, "7"))
    app(saver, model).invoke(note(0), on("7"))
    assert files(tmp_path)
    with pytest.raises(StorageError, match=r"in the checkpoints \(ConnectionError\)\. Erase it"):
        erase(7, saver, replies=tmp_path)
    assert not files(tmp_path)


@pytest.mark.parametrize("arguments", [(None, None), ("t", "threads.sqlite")])
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(InputError):
        erase(*arguments)
