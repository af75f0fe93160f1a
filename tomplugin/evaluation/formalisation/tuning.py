"""Fine-tuning for ToM-LM's arms: the data in OpenAI's chat format, and the job that learns it."""

import json
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import NamedTuple

import openai
from langchain_core.messages import AIMessage, convert_to_openai_messages
from openai.types.fine_tuning import FineTuningJob

from tomplugin.errors import InputError, ModelError
from tomplugin.evaluation.formalisation.arms import Style, messages
from tomplugin.evaluation.formalisation.puzzles import LabelledPuzzle
from tomplugin.models import model_errors

_TIMEOUT_SECONDS = 120.0


class Job(NamedTuple):
    """A fine-tuning job as it stands. Once it has succeeded, `model` names the result."""

    id: str
    status: str
    model: str | None = None


def target(style: Style, puzzle: LabelledPuzzle) -> str:
    """The reply that an arm should learn to give."""
    if style == "direct":
        return str(puzzle.label).upper()
    if not puzzle.formula:
        raise InputError("The symbolic arm needs a formula for every puzzle, in a field smcdel.")
    return puzzle.formula


def training_data(style: Style, puzzles: Iterable[LabelledPuzzle]) -> str:
    """JSON Lines, one chat for each puzzle, with the prompt that the evaluation sends."""
    chats = ([*messages(style, puzzle), AIMessage(target(style, puzzle))] for puzzle in puzzles)
    return "".join(
        json.dumps({"messages": convert_to_openai_messages(chat)}) + "\n" for chat in chats
    )


def submit(
    path: str | os.PathLike[str],
    model: str,
    *,
    epochs: int = 3,
    client: openai.OpenAI | None = None,
) -> Job:
    """Upload the training data at `path` and start a job on the base `model`. This costs money."""
    data = _checked_data(Path(path))
    with model_errors(), _client(client) as own:
        upload = own.files.create(file=(Path(path).name, data), purpose="fine-tune")
        # A request that is sent again after a lost reply would start, and bill, a second job.
        started = own.with_options(max_retries=0).fine_tuning.jobs.create(
            model=model.removeprefix("openai:"),
            training_file=upload.id,
            method={"type": "supervised", "supervised": {"hyperparameters": {"n_epochs": epochs}}},
        )
    return _job(started)


def follow(job: str, *, every: float = 30.0, client: openai.OpenAI | None = None) -> Iterator[Job]:
    """Yield the job whenever its status changes, until it succeeds. Raises if it does not."""
    if not job.strip():
        raise InputError("Give the id of a job.")
    last = None
    with _client(client) as own:
        while True:
            with model_errors():
                try:
                    current = own.fine_tuning.jobs.retrieve(job)
                except openai.NotFoundError:
                    raise ModelError(f"There is no job {job}.") from None
            if current.status in ("failed", "cancelled"):
                said = current.error.message if current.error else None
                cause = f": {' '.join(said.split())[:300]}" if said else "."
                raise ModelError(f"The job {job} ended as {current.status}{cause}")
            if current.status != last:
                last = current.status
                yield _job(current)
            if last == "succeeded":
                return
            time.sleep(every)


def _job(job: FineTuningJob) -> Job:
    return Job(job.id, job.status, job.fine_tuned_model and f"openai:{job.fine_tuned_model}")


def _client(given: openai.OpenAI | None) -> AbstractContextManager[openai.OpenAI]:
    if given is not None:
        return nullcontext(given)
    key = os.environ.get("OPENAI_API_KEY") or (os.environ.get("OPENAI_BASE_URL") and "none")
    if not key:
        raise ModelError("Set OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own.")
    return openai.OpenAI(api_key=key, timeout=_TIMEOUT_SECONDS)


def _checked_data(path: Path) -> bytes:
    """The file's bytes, if it is training data: any other file must not leave the machine."""
    try:
        data = path.read_bytes()
        chats = [json.loads(line)["messages"] for line in data.splitlines() if line.strip()]
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError):
        chats = []
    if not chats:
        raise InputError(f"{path} is not training data: make it with `tomplugin tune export`.")
    return data
