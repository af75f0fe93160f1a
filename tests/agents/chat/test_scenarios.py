import json

import pytest

from tomplugin.agents.chat import load_scenario
from tomplugin.errors import InputError


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (path := tmp_path / "play.yaml").write_bytes(text.encode(encoding))
        return load_scenario(path)

    return read


def test_names_alone_make_a_scenario(read):
    play = read("people: [Ana, Ben]")
    assert (play.names, play.length, play.order) == (("Ana", "Ben"), 6, "round_robin")


def test_words_that_yaml_would_convert_stay_as_written(read):
    play = read("people:\n- name: 007\n  place:\n  knows: 12:30\n  script: [No, off, 1.50]\n")
    assert (play.names, play.people[0].knows) == (("007",), ("12:30",))
    assert [step.say for step in play.people[0].script] == [("No",), ("off",), ("1.50",)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_saved_on_windows_are_read(read, encoding):
    assert read("seed: 3\r\npeople:\r\n  - Zoë\r\n", encoding).names == ("Zoë",)


def test_json_and_mappings_are_read(read):
    data = {"people": [{"name": "Ana", "script": ["Hi 🙂", {"leave": True}]}], "turns": 2}
    assert read(json.dumps(data)) == read(json.dumps(data, indent="\t")) == load_scenario(data)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("Once upon a time.", "not a scenario"),
        ("people: [Ana]\nchannels: {den: [Ann]}", "Did you mean 'Ana'"),
        ("people: [Ana]\nchannels: {den: []}", "no members"),
        ("people: [{name: Ana, script: [{say: Hi, channel: den}]}]", "List Ana in `channels`"),
        ("people: [{name: Ana, script: [{say: Hi, channel: }]}]", "`channel`"),
        ("people: []", "`people`"),
        ("people: [Ana", "line 1: not YAML"),
        ("people:\n- name: Ana\n  secret: x", r"line 3: `secret`.*Did you mean `secrets`\?"),
        ("people:\n- name: Ana\n  script:\n  - Listen: no", "line 4.*Quote any text"),
        ("people:\n- name: Ana\n  knows:\n  - Code: 12", "line 4.*Quote any text"),
        ("people: [Ana]\npeople: [Ben]", "line 2: `people` is given twice"),
        ("people: [Ana, ana]", "'ana' is taken"),
        ("people: [Ana]\norder: loudest", "line 2: `order`"),
        ("people: [Ana]\nturns: -1", "`turns`"),
        ("people: [Ana]\nrules: mine", "mine"),
        ("version: 2\ncast: [Ana]", "`version` is not 1"),
        ("places: hall\npeople: [{name: Ana, place: hal}]", "Did you mean 'hall'"),
        ("people: [Ben, {name: Ana, script: [{say: Hi, to: Bem}]}]", "Did you mean 'Ben'"),
        ("people: [Ben, {name: Ana, script: [{say: Hi, to: }]}]", "`to` names nobody"),
        ("people: [Ben, {name: Ana, script: [{say: Hi, to: []}]}]", "`to` names nobody"),
        ("people: [{name: Ana, script: [{to: Ana}]}]", "need something to `say`"),
        ("people: [{name: Ana, script: [{say: Hello, all of you}]}]", "`all of you`.*comma"),
        ("people:\xa0[Ana]\nturns: 2", "no-break spaces"),
        ("people: &a [*a]", "aliases"),
        ("people: " + "[" * 600, "nests too deep"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_scenario_is_refused_with_its_cause(read, text, error):
    with pytest.raises(InputError, match=error):
        read(text)
