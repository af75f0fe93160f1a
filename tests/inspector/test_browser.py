"""The page in headless Chromium. Skipped unless Chromium and playwright are installed."""

import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.histories import TOPICS, histories, histories_with_trust

from benchmarks.engine import recorded, story
from tomplugin import Rules, Tracker
from tomplugin.beliefs.actions import Container
from tomplugin.beliefs.rules import PRESETS
from tomplugin.inspector import page
from tomplugin.inspector.export import export

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed")

HOSTILE = '</script><img src=x onerror="document.title=1"><!-- $data ${style} __proto__'


@pytest.fixture(scope="module")
def show(tmp_path_factory):
    """Opens a page, and at the end checks that none had an error or asked for anything."""
    path, problems = tmp_path_factory.mktemp("pages") / "page.html", []
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=flags)
        tab = browser.new_page()
        tab.on("pageerror", problems.append)
        tab.on("console", lambda line: line.type == "error" and problems.append(line.text))
        tab.on("request", lambda one: one.url == path.as_uri() or problems.append(one.url))

        def show(html):
            path.write_bytes(html.encode())
            tab.goto(path.as_uri())
            return tab

        yield show
        browser.close()
    assert problems == []


def kitchen():
    tracker = Tracker()
    tracker.enter(["Ana", "Ben"], "kitchen")
    tracker.change("key", "location", "box", by="Ana")
    tracker.leave("Ben")
    tracker.change("key", "location", "drawer", by="Ana")
    return tracker


def test_the_pages_engine_agrees_with_the_real_one(show):
    tab = show(page(Tracker()))
    topics = [[subject.lower(), attribute] for subject, attribute in (*TOPICS, ("bag", "contents"))]
    script = """([data, chains, steps, topics]) => {
        const log = new Log(data);
        return steps.flatMap((step) => chains.flatMap((chain) => topics.map(
            (topic) => new View(log, chain, step).ground(...topic)?.fact.value ?? null)));
    }"""

    @settings(max_examples=120)
    @given(
        histories | histories_with_trust,
        st.sampled_from(list(PRESETS)),
        st.sampled_from([(), ("Cleo",)]),
    )
    def compare(history, rules, viewer):
        tracker = Tracker(rules)
        tracker.record([history[0], Container(name="bag", label="sweets")])
        for action in history[1:]:
            tracker.record([action])
        base, lines = tracker.view(*viewer), tracker.view(*viewer).events()
        rests = [(), ("Ana",), ("Ben", "Ana"), ("Ana", "Cleo", "Ben", "Ana")]
        moments = {
            len(lines) - 1: base,
            len(lines) // 2 - 1: base.until(lines[len(lines) // 2 - 1]),
        }
        moments.pop(-1, None)
        chains = [[*viewer, *rest] for rest in rests]
        expected = [
            view.of(*rest).get(*topic)
            for view in moments.values()
            for rest in rests
            for topic in topics
        ]
        assert tab.evaluate(script, [export(base), chains, list(moments), topics]) == expected

    compare()


def test_everything_works_by_keyboard(show):
    tab = show(page(kitchen()))
    tab.keyboard.press("Tab")
    tab.keyboard.press("Tab")
    tab.keyboard.press("ArrowDown")
    assert tab.inner_text("#belief-title") == "What Ben believes"
    assert "drawer" in tab.inner_text("#beliefs .false")
    assert tab.evaluate("drawing.graphs.map((graph) => graph.$('edge.false').length)") == [1, 0]
    assert tab.inner_text("#withheld") == "Ana moved the key to the drawer."
    for key in ("Tab", "Tab", "ArrowLeft"):
        tab.keyboard.press(key)
    playwright.expect(tab.locator("#moment")).to_have_text("Line 3 of 4")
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
