import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tomplugin.cli.main import main
from tomplugin.errors import InputError, ModelError
from tomplugin.evaluation.formalisation.puzzles import LabelledPuzzle
from tomplugin.evaluation.formalisation.tuning import follow, submit, training_data

pytestmark = pytest.mark.filterwarnings("ignore:deprecated:DeprecationWarning")


class Provider(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.posted.append((self.path, body))
        if self.path == "/v1/files":
            self.answer(200, {"id": "file-1"})
        else:
            self.answer(self.server.job_status, {"id": "job-1", "status": "queued"})

    def do_GET(self):
        if self.path != "/v1/fine_tuning/jobs/job-1":
            return self.answer(404, {})
        return self.answer(200, {"id": "job-1", **self.server.states.pop(0)})

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def provider(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Provider) as server:
        server.posted, server.job_status = [], 200
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.delenv("OPENAI_API_KEY", raising=False)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "training.jsonl"
    path.write_text(training_data("direct", [LabelledPuzzle("A premise.", "A claim.", True)]))
    return path


def test_a_job_is_submitted_and_followed_to_its_model(provider, data, capsys):
    done = {"status": "succeeded", "fine_tuned_model": "ft:base:1"}
    provider.states = [{"status": "running"}, {"status": "running"}, done]
    for command in (
        ["submit", str(data), "--model", "openai:base", "--epochs", "2"],
        ["follow", "job-1", "--every", "0.01"],
    ):
        with pytest.raises(SystemExit, match="0"):
            main(["tune", *command])
    assert capsys.readouterr() == (
        "job-1\nopenai:ft:base:1\n",
        "job-1: running\njob-1: succeeded\n",
    )
    (_, upload), (_, job) = provider.posted
    assert data.read_bytes() in upload
    assert json.loads(job) == {
        "model": "base",
        "training_file": "file-1",
        "method": {"type": "supervised", "supervised": {"hyperparameters": {"n_epochs": 2}}},
    }


def test_a_failed_or_missing_job_is_an_error(provider):
    provider.states = [{"status": "failed", "error": {"message": "Too few\nexamples."}}]
    with pytest.raises(ModelError, match="failed: Too few examples"):
        list(follow("job-1"))
    with pytest.raises(ModelError, match="no job job-2"):
        list(follow("job-2"))


def test_a_job_is_never_requested_twice(provider, data):
    provider.job_status = 500
    with pytest.raises(ModelError, match="500"):
        submit(data, "base")
    assert len(provider.posted) == 2


def test_another_file_is_not_uploaded(provider, data):
    data.write_text("my diary")
    with pytest.raises(InputError, match="not training data"):
        submit(data, "base")
    assert not provider.posted
