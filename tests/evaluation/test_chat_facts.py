import pytest

from tomplugin.errors import InputError
from tomplugin.evaluation.options import RunOptions
from tomplugin.evaluation.run import evaluate

CHATS = """# locks
Ana: The code is 4412. || code ; value ; 4412
Ben: The code is 9981. || code ; value ; 9981 || code ; value ; NOT 4412
Ana: The key is in the box.

# dates
Ana: The launch is on Friday. || launch ; time ; Friday
Ben: The key is in the box. || key ; location ; the box || launch ; time ; Monday
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_scored_by_the_three_measures(tmp_path, encoding):
    (path := tmp_path / "chats.txt").write_text(CHATS, encoding=encoding, newline="\r\n")
    (report,) = evaluate([path], RunOptions())
    counts = {name: (share.count, share.total) for name, share in report.totals.items()}
    assert counts == {"found": (4, 5), "right": (4, 5), "followed": (1, 2)}


def test_a_bad_label_is_refused_with_its_line(tmp_path):
    (path := tmp_path / "chats.txt").write_text("# one\nAna: hi || code ; 4412\n")
    with pytest.raises(InputError, match="line 2"):
        list(evaluate([path], RunOptions()))
