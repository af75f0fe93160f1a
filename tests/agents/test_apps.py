import runpy
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_example_keeps_the_whisper_from_the_agent(capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["gate_an_agent.py"])
    runpy.run_path(str(ROOT / "examples" / "gate_an_agent.py"), run_name="__main__")
    given, ana, ben, cleo = capsys.readouterr().out.split(" may be shown:")
    assert ["4412" in part for part in (given, ana, ben, cleo)] == [False, True, True, False]
    assert ["drawer" in part for part in (given, ana, ben, cleo)] == [True, True, False, True]
    assert "Cleo: I never heard it." in ana


async def test_the_conversation_app_runs_on_json_with_no_key(monkeypatch):
    monkeypatch.delenv("TOMPLUGIN_MODEL", raising=False)
    graph = runpy.run_path(str(ROOT / "graphs" / "conversation.py"))["graph"]
    messages = [
        {"role": "user", "name": "Ana", "content": "It is 4412.", "tomplugin": {"to": ["Ben"]}},
        {"role": "user", "name": "Ben", "content": "Hello."},
    ]
    output = await graph.ainvoke({"messages": messages})
    assert output["messages"][-1].text == "I have perceived:\nBen: Hello."
    assert set(graph.get_input_jsonschema()["properties"]) == {"messages", "belief_log"}
    assert set(graph.get_graph().nodes) == {"__start__", "beliefs", "cleo", "__end__"}
