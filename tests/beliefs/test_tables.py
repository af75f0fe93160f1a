import csv

from tomplugin import Tracker
from tomplugin.beliefs.tables import comma_separated
from tomplugin.cli.terminal import plain


def test_a_notebook_shows_a_view_and_no_more_with_text_as_text():
    tracker = Tracker(participants=["Ana", "Ben", "<i>Cleo"])
    tracker.say("Ana", "<b>hello</b>")
    tracker.say("Ana", "psst", to="Ben")
    html = tracker.view("<i>Cleo")._repr_html_()
    assert "&lt;b&gt;hello" in html and "<i>" not in html and "psst" not in html
    assert "psst" in tracker._repr_html_()


def test_no_csv_cell_starts_a_formula():
    tracker = Tracker()
    tracker.change("=A1", "@x", '\x1b+1,"2"')
    _, row = csv.reader(comma_separated(tracker.view().beliefs(), plain).splitlines())
    assert row[:3] == ["'=A1", "'@x", '\'+1,"2"']
