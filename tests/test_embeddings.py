import huggingface_hub
import numpy as np
import pytest

from tomplugin import embeddings
from tomplugin.errors import ModelError

TEXTS = ["The lawyer wrote a letter.", "A solicitor drafted a note.", "It snowed all night. " * 99]


def forget():
    embeddings._encoded.cache_clear()
    embeddings._model.cache_clear()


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
    with pytest.raises(ModelError, match="not cached and cannot be fetched"):
        embeddings.embed(["hello"])


def test_a_folder_without_a_sound_model_is_refused(offline, monkeypatch, tmp_path):
    monkeypatch.setenv(embeddings.FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(ModelError, match="which has no"):
        embeddings.embed(["hello"])
    (tmp_path / "onnx").mkdir()
    for name in ("tokenizer.json", "onnx/model.onnx"):
        (tmp_path / name).write_text("junk")
    with pytest.raises(ModelError, match="damaged"):
        embeddings.embed(["hello"])
