"""The page in headless Chromium. Skipped unless Chromium and playwright are installed."""

from datetime import UTC, datetime
from itertools import combinations
from pathlib import Path

import pytest

from benchmarks.engine import recorded, story
from tomplugin import Rules, Tracker
from tomplugin.agents.chat import group_chat
from tomplugin.beliefs.facts import Fact
from tomplugin.inspector import page

HOSTILE = '</script><img src=x onerror="document.title=1"><!-- $data ${style} __proto__'
BOXES = """(selector) => [...document.querySelectorAll(selector)].map(
    (one) => one.getBoundingClientRect().toJSON())"""


def kitchen():
    tracker = Tracker()
    tracker.enter(["Ana", "Ben"], "kitchen")
    tracker.change("key", "location", "box", by="Ana")
    tracker.leave("Ben")
    tracker.change("key", "location", "drawer", by="Ana")
    return tracker


def team():
    tracker, time = (
        Tracker(participants=["Ana", "Ben", "Dev"]),
        datetime(2026, 3, 2, 9, 30, tzinfo=UTC),
    )
    tracker.join("ops", "Ana", "Dev")
    tracker.say(
        "Ana",
        "Thursday, demo at 3.",
        facts=[("launch", "time", "Thursday"), ("demo", "time", "3pm")],
    )
    tracker.say(
        "Dev", "No, Friday.", channel="ops", time=time, facts=[("launch", "time", "Friday")]
    )
    tracker.say("Ana", "The demo moved.", facts=[Fact("demo", "time", None, doubted=True)])
    return tracker


def is_in_window(tab, selector):
    [box] = tab.evaluate(BOXES, selector)
    return 0 <= box["top"] < box["bottom"] <= tab.viewport_size["height"]


def overlap(one, other):
    sides = [("left", "right"), ("top", "bottom")]
    return all(one[start] < other[end] and other[start] < one[end] for start, end in sides)


def test_everything_works_by_keyboard(show):
    tab = show(page(kitchen()))
    for key in ("Tab", "Tab", "ArrowUp"):
        tab.keyboard.press(key)
    assert tab.inner_text("#belief-title") == "What Ana believes"
    tab.keyboard.press("ArrowDown")
    assert tab.inner_text("#belief-title") == "What Ben believes"
    assert "drawer" in tab.inner_text("#beliefs .false")
    assert tab.locator("#belief-graph .false").count() == tab.locator(".edge.false").count() == 1
    assert tab.inner_text("#withheld") == "[narrator] Ana moved the key to the drawer."
    for key in ("Tab", "Tab", "ArrowLeft"):
        tab.keyboard.press(key)
    tab.get_by_text("Line 3 of 4").wait_for()
    assert tab.locator("#beliefs .false").count() == 0
    tab.focus("#filter")
    tab.keyboard.type("key")
    tab.focus("#belief-0")
    tab.keyboard.press("Enter")
    assert "Ana moved the key to the box." in tab.inner_text("#evidence")


def test_a_persons_own_page_starts_every_chain_with_them(show):
    tab = show(page(kitchen(), "Ben"))
    assert tab.inner_text("#belief-title") == "What Ben thinks Ana believes"
    assert tab.inner_text("#truth-title") == "What Ben believes"
    assert "drawer" not in tab.inner_text("body")


def test_a_backlog_counts_from_the_return(show):
    tracker = Tracker(Rules(backlog=True), ["Ana", "Ben"])
    tracker.leave("Ana")
    tracker.say("Ben", "news")
    tracker.enter("Ana")
    tab = show(page(tracker))
    assert "news" in tab.inner_text("#given")
    tab.click("#line-1")
    assert "news" in tab.inner_text("#withheld")


def test_users_text_stays_text(show):
    tracker = Tracker(participants=[HOSTILE, "__proto__"])
    tracker.change(HOSTILE, HOSTILE, HOSTILE, by=HOSTILE)
    tracker.join(HOSTILE, HOSTILE, "__proto__")
    tracker.say(HOSTILE, HOSTILE, channel=HOSTILE, facts=[(HOSTILE, HOSTILE, "<img src=x>")])
    tab = show(page(tracker))
    tab.click("#belief-0")
    assert HOSTILE in tab.inner_text("#evidence") and HOSTILE in tab.inner_text("#grid")
    assert (tab.title(), tab.locator("img").count()) == ("Who believes what", 0)


def test_a_long_log_draws_only_a_window_of_itself(show):
    tab = show(page(recorded(story(5000))))
    tab.fill("#words", "thing3")
    tab.press("#words", "Enter")
    assert "thing3" in tab.inner_text("#line")
    assert tab.locator("#people .person").count() == 20
    assert tab.evaluate("document.querySelectorAll('*').length") < 3000


def test_someone_who_stays_is_given_the_departure_that_they_saw(show):
    tracker = Tracker()
    tracker.read("Ana and Ben entered the kitchen. Ben went out to the garden.")
    tab = show(page(tracker))
    tab.select_option("#chain-0", "Ana")
    assert "Ben went out to the garden." in tab.inner_text("#given")
    assert tab.inner_text("#withheld") == ""


def test_it_opens_on_who_is_mistaken_and_links_to_the_line_that_they_missed(show):
    tab = show(page(kitchen()))
    assert tab.inner_text("#belief-title") == "What Ben believes"
    assert "Ben believes box (line 2); really: drawer" in tab.inner_text("#summary")
    tab.click("#summary-0-missed")
    assert "Ana moved the key to the drawer." in tab.inner_text("#grid .now")
    assert is_in_window(tab, "#grid .now")


def test_a_chat_is_compared_with_the_latest_word_or_with_a_person(show):
    tab = show(page(team()))
    assert tab.inner_text("#truth-title") == "The latest word"
    assert tab.inner_text("#count") == "2 held, 1 stale, 1 doubtful"
    assert "latest word: Friday" in tab.inner_text("#beliefs tr.stale")
    assert tab.locator("#summary .is-stale .tag").all_inner_texts() == ["Mon 02 Mar 09:30", "#ops"]
    assert "Ben, Dev believe 3pm" in tab.inner_text("#summary .is-doubtful")
    tab.select_option("#against", "Ana")
    assert "Ana has: Friday" in tab.inner_text("#beliefs tr.differs")


@pytest.mark.parametrize("viewer", [None, "Ana"])
def test_an_old_value_stays_stale_when_it_is_repeated(show, viewer):
    tracker = Tracker(participants=["Ana", "Ben", "Cleo", "Dev"])
    old, new = (Fact("launch", "time", day, confidence=0.9) for day in ("Monday", "Friday"))
    tracker.say("Ana", "launch monday", facts=[old])
    tracker.say("Dev", "make that friday", to=["Ana"], facts=[new])
    tracker.say("Ben", "ready for monday", facts=[old])
    tab = show(page(tracker, viewer))
    cards = " ".join(tab.locator("#summary .is-stale").all_inner_texts())
    assert all(word in cards for word in ("Ben", "Cleo", "make that friday"))


def test_ones_own_correction_is_not_a_mistake(show):
    tab = show(page(team(), "Dev"))
    assert "Ben believes Thursday" in tab.inner_text("#summary .is-stale")
    assert tab.inner_text("#given-title").startswith("Given to Ben, as far as Dev knows")
    tab.select_option("#chain-0", "")
    assert "Friday" in tab.inner_text("#beliefs")
    assert tab.locator("#beliefs .false, #beliefs .stale, #summary .is-false").count() == 0


def test_a_game_shows_false_claims_only_to_those_who_can_tell(show):
    tracker = Tracker("sceptical", ["Ana", "Cleo", "Dev"])
    tracker.brief("Cleo", "You are the seer.")
    tracker.say("Ana", "Cleo is a werewolf.")
    for viewer in (None, "Cleo"):
        tab = show(page(tracker, viewer))
        assert "Ana claimed werewolf (line 2)" in tab.inner_text("#summary .is-claim")
    tab = show(page(tracker, "Dev"))
    assert tab.locator("#summary li").count() == 0
    assert "werewolf" in tab.inner_text("#claims")


@pytest.mark.parametrize("size", [(390, 800), (1280, 720)])
def test_the_mystery_is_readable_and_its_evidence_opens_in_the_window(show, size):
    state = group_chat(Path(__file__).parents[2] / "examples/murder_mystery.yaml").invoke(
        {"messages": []}
    )
    tab = show(page(state), *size)
    for step in range(14, 21):
        tab.evaluate("(step) => update({ step, chain: ['Quill'] })", step)
        labels = [one.bounding_box() for one in tab.locator("#belief-graph .edge.false text").all()]
        boxes = tab.evaluate(BOXES, "#belief-graph rect")
        assert labels and all(label["height"] >= 12 for label in labels)
        assert not any(overlap(*pair) for pair in combinations(boxes, 2))
    assert tab.evaluate("document.documentElement.scrollWidth") <= size[0]
    tab.click("#belief-graph .edge.false text")
    assert "Vera moved the vial" in tab.inner_text("#evidence") and is_in_window(tab, "#evidence")
    width = tab.locator("#belief-graph svg").bounding_box()["width"]
    tab.click("#zoom-in")
    assert tab.locator("#belief-graph svg").bounding_box()["width"] > width


def test_the_grid_says_when_people_are_out_of_sight(show):
    tab = show(page(recorded(story(50))), 390, 800)
    assert "more people" in tab.inner_text("#overflow")


def test_the_rest_of_a_long_line_and_of_a_long_log_can_be_shown(show):
    tracker = Tracker(participants=["Ana", "Ben"])
    for number in range(250):
        tracker.say("Ana", f"Message {number}.", facts=[])
    tracker.say("Ana", "word " * 600 + "END", facts=[])
    tab = show(page(tracker))
    for panel in ("#line", "#grid", "#given"):
        assert "END" not in tab.inner_text(panel)
        tab.click(f"{panel} .more")
        assert "END" in tab.inner_text(panel)
    tab.click("#given-more")
    assert tab.locator("#given li").count() == 251
    tab.click("#earlier")
    assert "Message 200." in tab.inner_text("#grid")


def test_a_right_to_left_name_stays_before_its_words(show):
    tracker = Tracker(participants=["نور", "Ben"])
    tracker.say("نور", "3 مرحبا", facts=[])
    name, words = show(page(tracker)).evaluate(BOXES, "#line bdi")
    assert name["right"] < words["left"]


def test_a_search_or_filter_with_no_match_says_so(show):
    tab = show(page(kitchen()))
    tab.fill("#filter", "zebra")
    tab.fill("#words", "zebra")
    tab.press("#words", "Enter")
    assert tab.inner_text("#beliefs-none") == "No belief matches “zebra”."
    assert tab.inner_text("#found") == "No line matches"


def test_a_reload_keeps_the_chain_and_the_line(show):
    tab = show(page(kitchen()))
    tab.select_option("#chain-1", "Ana")
    tab.click("#back")
    tab.reload()
    assert tab.inner_text("#belief-title") == "What Ben thinks Ana believes"
    assert tab.inner_text("#moment") == "Line 3 of 4"


def test_graphs_follow_a_switch_to_dark_mode(show):
    tab = show(page(kitchen()))
    script = "getComputedStyle(document.querySelector('.node rect')).fill"
    light = tab.evaluate(script)
    tab.emulate_media(color_scheme="dark")
    assert tab.evaluate(script) != light
