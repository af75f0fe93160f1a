"""A small local model alone, against the same model with tomplugin. It needs `tomplugin[nli]`.

    python -m benchmarks.small_model DATA_FOLDER [--tomi N] [--tombench N] [--resume FILE]

The model is too small to write structured output, so the key-free reader reads. In the arms
marked "view", the model answers every question from the view's sentences, as in SymbolicToM.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.messages.ai import UsageMetadata
from langchain_core.outputs import ChatGeneration, ChatResult

from tomplugin.cli.scoreboard import show_scores
from tomplugin.evaluation.options import Comparison, RunOptions
from tomplugin.evaluation.relay import Relay
from tomplugin.evaluation.replies import Journal
from tomplugin.evaluation.run import evaluate

_LONGEST_REPLY = 16


class TextToText(BaseChatModel):
    """A sequence-to-sequence model from the hub, decoded greedily."""

    tokenizer: Any
    network: Any

    @property
    def _llm_type(self) -> str:
        return "text-to-text"

    def _generate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **_: Any
    ) -> ChatResult:
        inputs = self.tokenizer("\n\n".join(each.text for each in messages), return_tensors="pt")
        output = self.network.generate(**inputs, max_new_tokens=_LONGEST_REPLY, do_sample=False)[0]
        read, written = inputs["input_ids"].shape[1], len(output)
        usage = UsageMetadata(input_tokens=read, output_tokens=written, total_tokens=read + written)
        text = self.tokenizer.decode(output, skip_special_tokens=True)
        message = AIMessage(text, usage_metadata=usage)
        return ChatResult(generations=[ChatGeneration(message=message)])


def main() -> None:
    """Print a table for each sample."""
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of benchmark files")
    parser.add_argument("--model", default="google/flan-t5-base")
    parser.add_argument("--tomi", type=int, default=50, help="stories of corrected ToMi")
    parser.add_argument("--false-belief", type=int, default=12, help="stories of that task")
    parser.add_argument("--tombench", type=int, default=40, help="stories of all ToMBench")
    parser.add_argument("--resume", type=Path, help="a file that keeps the replies")
    asked = parser.parse_args()
    model = TextToText(
        tokenizer=AutoTokenizer.from_pretrained(asked.model),
        network=AutoModelForSeq2SeqLM.from_pretrained(asked.model),
    )
    relay = Relay(model, journal=Journal(asked.resume, asked.model) if asked.resume else None)
    base = Comparison(relay, ("tomplugin",), model_reads=False, votes=1, concurrency=1)
    arms = {
        "alone": replace(base, arms=("alone",)),
        "view": replace(base, model_answers=True),
        "view, filtered": replace(base, model_answers=True, filter_by_question=True),
        "tomplugin": base,
    }
    samples = {
        "symbolictom.zip": RunOptions(only="tomi", split="test", sample=asked.tomi),
        "tombench/False Belief Task.jsonl": RunOptions(
            languages=("en",), sample=asked.false_belief
        ),
        "tombench": RunOptions(languages=("en",), sample=asked.tombench),
    }
    for file, options in samples.items():
        if options.sample:
            show_scores(
                [
                    replace(report, arm=name)
                    for name, arm in arms.items()
                    for report in evaluate([asked.data / file], replace(options, comparison=arm))
                ]
            )


if __name__ == "__main__":
    main()
