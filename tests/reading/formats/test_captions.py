import pytest
from support.exports import having, read, said

from tomplugin.errors import InputError


def vtt(*cues, timing="00:00:0{0}.000 --> 00:00:0{0}.900"):
    timed = (f"id-{n}\n{timing.format(n)}\n{cue}" for n, cue in enumerate(cues))
    return "\n\n".join(["WEBVTT", "NOTE made by Eve: a test", *timed])


def srt(*cues):
    return "\n\n".join(
        f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{cue}" for n, cue in enumerate(cues)
    )


def lines(text, **expected):
    return [one.line for one in said(read(text, **expected))]


@pytest.mark.parametrize(
    "timing", ["00:00:0{0}.000 --> 00:00:0{0}.900", "0:0:{0}.0 --> 0:0:{0}.90"]
)
def test_voices_are_speakers_and_a_sentence_is_whole_again(timing):
    cues = "<v Rao, Uma>The demo is\non</v>", "<v Rao, Uma>Friday.</v>", "<v.a Raj (Guest)>Q&amp;A?"
    assert lines(vtt(*cues, timing=timing)) == ["Rao, Uma: The demo is on Friday.", "Raj: Q&A?"]


def test_nothing_inside_a_voice_speaks_or_directs():
    tracker = read(vtt("<v Uma>Hi.\nRAJ: I agree.</v>", "<v Uma>[Lin enters]</v>"))
    assert tracker.view().people() == ["Uma"]


def test_subtitles_have_dashes_styles_directions_and_whispers():
    tracker = read(
        srt(
            "{\\an8}- UMA: <i>Hello.</i>\n- RAJ: Hi.",
            "LIN: Hi.\n[Lin leaves]",
            "UMA: The pin",
            "is 7031.",
            "Listen: keep it safe.",
            "[Lin enters]",
            "UMA (to Lin): The gate is shut.",
            "The word is plum.",
        )
    )
    assert tracker.view().people() == ["LIN", "RAJ", "UMA"]
    assert having(tracker, "The pin is 7031.") == ["RAJ", "UMA"]
    assert having(tracker, "plum") == ["LIN", "UMA"]


def test_captions_with_no_names_are_not_narration():
    assert lines(srt("Raj enters."), warns="no speaker") == ["Unknown speaker: Raj enters."]


def test_a_damaged_cue_is_not_skipped():
    with pytest.raises(InputError, match="captions are damaged"):
        read(vtt("<v Uma>Hi.", "<v Raj>Hi.").replace("01.900", "x"))


def test_teams_by_way_of_word_has_the_name_on_a_line_of_its_own():
    text = "0:0:1.0 --> 0:0:3.1\nUma Rao\nHello.\n0:0:4.0 --> 0:0:5.1\nRaj\nHi."
    assert lines(text) == ["Uma Rao: Hello.", "Raj: Hi."]


def test_a_name_in_brackets_is_a_speaker():
    cues = "[Raj] Good night.", "[Raj leaves]", "[Uma] The pin is 7031."
    text = "".join(
        f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{cue}\n\n" for n, cue in enumerate(cues, 1)
    )
    assert having(read(text), "7031") == ["Uma"]
