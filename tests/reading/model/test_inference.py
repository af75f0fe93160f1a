import sys
from importlib.util import find_spec

import pytest
from support.models import FakeModel

from tomplugin.beliefs.facts import Fact
from tomplugin.errors import ModelError
from tomplugin.reading.model import ChatInference, LocalInference
from tomplugin.reading.model.inference import statement


def test_many_pairs_go_in_several_calls_and_keep_their_order():
    model = FakeModel('{"contradicted": [100]}', '{"contradicted": [1]}')
    verdicts = ChatInference(model).contradicts([("new", f"old {n}") for n in range(102)])
    assert [n for n, verdict in enumerate(verdicts) if verdict] == [99, 100]


def test_a_verdict_on_no_pair_is_refused():
    with pytest.raises(ModelError, match="unusable"):
        ChatInference(FakeModel('{"contradicted": [2]}')).contradicts([("new", "old")])


def test_local_inference_names_the_extra_that_it_needs(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    assert LocalInference().contradicts([]) == []
    with pytest.raises(ModelError, match=r"tomplugin\[nli\]"):
        LocalInference().contradicts([("new", "old")])


@pytest.mark.skipif(not find_spec("torch"), reason="needs the nli extra")
def test_the_local_model_tells_a_contradiction_from_an_unrelated_fact():
    later = "The review is cancelled and will not take place."
    earlier = [Fact("review", "state", "going ahead"), Fact("review", "topic", "pricing")]
    assert LocalInference().contradicts([(later, statement(each)) for each in earlier]) == [
        True,
        False,
    ]
