"""The page in headless Chromium. Skipped unless Chromium and playwright are installed."""

from benchmarks.engine import recorded, story
from tomplugin import Rules, Tracker
from tomplugin.inspector import page

HOSTILE = '</script><img src=x onerror="document.title=1"><!-- $data ${style} __proto__'


def kitchen():
    tracker = Tracker()
    tracker.enter(["Ana", "Ben"], "kitchen")
    tracker.change("key", "location", "box", by="Ana")
    tracker.leave("Ben")
    tracker.change("key", "location", "drawer", by="Ana")
    return tracker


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
    tracker.say(HOSTILE, HOSTILE, facts=[])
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
