"""Long talk, in which silences and remarks about one another are the usual thing."""

from tomplugin import Tracker

PLAYERS = ["Ana", "Ben", "Cleo", "Dev", "Eli"]


def rounds(count):
    return [
        f"{speaker}: I suspect {PLAYERS[number - 1]} after round {round_}."
        for round_ in range(count)
        for number, speaker in enumerate(PLAYERS)
    ]


def heard_by_eli(*middle):
    tracker = Tracker()
    others = [f"{name}: The count stands at 4412." for name in PLAYERS[:4]]
    tracker.read("\n".join([*rounds(5), *middle, *others, *rounds(2)]))
    return "4412" in tracker.view("Eli").text()


def test_a_faint_sign_and_a_round_of_silence_move_nobody():
    assert heard_by_eli("Eli: I'll take the risk this time.")


def test_a_remark_to_someones_face_does_not_show_them_gone():
    assert heard_by_eli("Ana: Eli has no idea.")


def test_plain_words_still_take_someone_out_of_a_debate():
    assert not heard_by_eli("Eli: brb")
    assert not heard_by_eli("Ana: Now that Eli has gone, be honest.")
