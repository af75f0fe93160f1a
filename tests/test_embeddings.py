import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import huggingface_hub
import numpy as np
import pytest

from tomplugin import embeddings
from tomplugin.errors import ModelError

TEXTS = ["The lawyer wrote a letter.", "A solicitor drafted a note.", "It snowed all night. " * 99]


def forget():
    embeddings._encoded.cache_clear()
    embeddings._model.cache_clear()


@contextmanager
def hub(status):
    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.paths.append(self.path)
            self.send_response(status)
            self.send_header("X-Repo-Commit", embeddings.REVISION)
            self.send_header("ETag", '"abc"')
            self.send_header("Content-Length", "1")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.paths = []
        threading.Thread(target=server.serve_forever).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def offline(monkeypatch):
    def refuse(*arguments, **options):
        raise OSError("no network")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    forget()


def test_rows_are_unit_length_and_follow_meaning(by_meaning):
    rows = embeddings.embed(TEXTS)
    assert np.allclose(np.linalg.norm(rows, axis=1), 1)
    assert rows[0] @ rows[1] > rows[0] @ rows[2] + 0.3
    assert embeddings.embed([]).shape == (0, embeddings.DIMENSIONS)


def test_a_row_does_not_depend_on_the_batch(by_meaning):
    together = embeddings.embed(TEXTS)
    embeddings._encoded.cache_clear()
    assert embeddings.embed(TEXTS[1:2])[0].tobytes() == together[1].tobytes()


def test_many_texts_at_once_give_the_same_bits_as_each_alone(by_meaning):
    texts = [*TEXTS, "", *(f"Ticket {n} went {'right ' * (n % 3)}through." for n in range(20))]
    assert embeddings.embed_many(texts).tobytes() == embeddings.embed(texts).tobytes()


@pytest.mark.parametrize(
    ("text", "words"), [("Unbelievable, Ana!", ("unbelievable", "ana")), ("", ()), ("\ud800?", ())]
)
def test_each_word_has_a_row(by_meaning, text, words):
    found, rows = embeddings.embed_words(text)
    assert (found, rows.shape) == (words, (len(words), embeddings.DIMENSIONS))


def test_a_cached_model_needs_no_network(by_meaning, offline):
    assert embeddings.embed(["hello"]).any()


def test_a_model_that_cannot_be_fetched_is_one_clear_error(offline, monkeypatch):
    monkeypatch.delenv(embeddings.FOLDER_VARIABLE, raising=False)
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: None)
    with pytest.raises(ModelError, match="not cached and cannot be fetched: no network"):
        embeddings.embed(["hello"])


@pytest.mark.parametrize(
    ("status", "cache", "cause"),
    [(403, "cache", "cannot be fetched: .*403"), (200, "file/cache", "cached in .*directory")],
)
def test_the_error_tells_a_hub_that_refuses_from_an_unfit_cache(status, cache, cause, tmp_path):
    (tmp_path / "file").touch()
    with hub(status) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        settings = {"HF_ENDPOINT": url, "HF_HUB_CACHE": tmp_path / cache}
        command = [sys.executable, "-c", "from tomplugin.embeddings import load; load()"]
        ended = subprocess.run(command, env=settings, capture_output=True, text=True, check=False)
    assert re.search(f"ModelError: .*{cause}", ended.stderr)
    assert all(embeddings.REVISION in path for path in server.paths)


def test_a_folder_without_a_sound_model_is_refused(offline, monkeypatch, tmp_path):
    monkeypatch.setenv(embeddings.FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(ModelError, match="which has no"):
        embeddings.embed(["hello"])
    (tmp_path / "onnx").mkdir()
    for name in ("tokenizer.json", "onnx/model.onnx"):
        (tmp_path / name).write_text("junk")
    with pytest.raises(ModelError, match="damaged"):
        embeddings.embed(["hello"])
