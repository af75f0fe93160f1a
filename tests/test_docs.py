import json
import re
from pathlib import Path

import pytest

from tomplugin.cli.main import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language="python"):
    """Return each block of code, with the `text` block straight after it, which is its output."""
    pattern = rf"^```{language}\n(.*?)^```\n(?:\n```text\n(.*?)^```)?"
    return re.findall(pattern, page.read_text(encoding="utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_the_code_on_a_page_runs_and_prints_what_is_shown(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    for number, (code, output) in enumerate(blocks(page), start=1):
        exec(compile(code, f"{page.name}, block {number}", "exec", dont_inherit=True), namespace)
        printed = capsys.readouterr().out
        if output:
            assert printed == output


def test_the_code_that_needs_a_key_or_a_server_compiles():
    compiled = [compile(code, page, "exec") for page in PAGES for code, _ in blocks(page, "py")]
    assert compiled


def test_the_manuals_case_is_scored(tmp_path, capsys):
    [(case, _)] = blocks(ROOT / "docs/evaluation.md", "json")
    (path := tmp_path / "cases.jsonl").write_text(json.dumps(json.loads(case)), encoding="utf-8")
    with pytest.raises(SystemExit):
        main(["eval", str(path), "--json"])
    [report] = json.loads(capsys.readouterr().out)["reports"]
    assert (report["groups"]["false belief"]["rate"], report["leaked"]["count"]) == (1, 0)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_on_a_page_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
