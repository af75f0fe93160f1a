import pytest

from tomplugin import Tracker
from tomplugin.errors import InputError

CHAT = """Ana: Shall we start?
Ben: gotta run, bye
Cleo: The code is 4412.
(Cleo leaves)
Ana: The safe is behind the clock."""


@pytest.mark.parametrize("stored", [False, True])
def test_without_inference_only_directions_move_people(stored, tmp_path):
    with Tracker.open(tmp_path / "log.db") if stored else Tracker() as tracker:
        tracker.read(CHAT, infer_presence=False)
        assert "4412" in tracker.view("Ben").text()
        assert "clock" not in tracker.view("Cleo").text()


def test_a_reader_that_always_infers_refuses():
    class Own:
        def read(self, text, context):
            raise AssertionError

    with pytest.raises(InputError, match="always infers"):
        Tracker(reader=Own()).read(CHAT, infer_presence=False)
