"""The page works views out for itself. These hold it to the library, on generated histories."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.busy import busy
from support.histories import TOPICS, histories, histories_with_trust

from tomplugin import Tracker
from tomplugin.agents._prompt.render import heading
from tomplugin.beliefs.actions import Container
from tomplugin.beliefs.comparing import false_beliefs
from tomplugin.beliefs.naming import handle_of
from tomplugin.beliefs.rules import PRESETS
from tomplugin.inspector import page
from tomplugin.inspector.export import export

RESTS = [(), ("Ana",), ("Ben",), ("Ben", "Ana"), ("Ana", "Cleo", "Ben", "Ana")]
KEYS = [
    [subject.lower(), attribute]
    for subject, attribute in (*TOPICS, ("bag", "contents"), ("launch", "time"), ("Ben", "role"))
]
BELIEFS = """([data, chains, step, keys]) => {
    const log = new Log(data);
    return chains.map((chain) => new View(log, chain, step)).map((view) => keys.map((key) => {
        const found = view.ground(...key);
        return found?.fact.value ? [found.fact.value, found.basis, !!view.doubt(found)] : null;
    }));
}"""
CLAIMS = """([data, chains]) => {
    const log = new Log(data);
    return chains.map((chain) => new View(log, chain, Infinity)).map((view) => claimsIn(view).map(
        (one) => [one.speaker, one.fact.value, one.contradicts.length,
                  view.heeds(one.speaker), disproof(view, one) !== null]));
}"""
GATE = """([person, step]) => {
    update({ chain: withoutRepeats([person]), step: step ?? log.lines.length - 1 });
    const all = (selector) => [...document.querySelectorAll(selector)];
    const cells = all(`#grid td:nth-child(${people.indexOf(person) + 2})`).slice(0, state.step + 1);
    return {
        given: all("#given li").map((item) => item.textContent),
        withheld: all("#withheld li").map((item) => item.value),
        unmarked: cells.flatMap((cell, row) => (
            cell.matches(".open, .secret, .late, .reworded") ? [] : [row + 1])),
    };
}"""


def beliefs_of(view):
    found = (view.belief(*key) for key in KEYS)
    return [[one.value, one.basis, one.doubtful] if one and one.value else None for one in found]


def lines_of(view):
    return [heading(line, view.replied_to(line)) + line.line for line in view.events()]


def test_beliefs_agree_at_the_end_of_a_story_and_in_its_middle(show):
    tab = show(page(Tracker()))

    @settings(max_examples=80)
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
        base, chains = tracker.view(*viewer), [[*viewer, *rest] for rest in RESTS]
        data, lines = export(tracker, base), base.events()
        middle = len(lines) // 2 - 1
        for step, view in [(len(lines) - 1, base), (middle, base.until(lines[middle]))]:
            expected = [beliefs_of(view.of(*rest)) for rest in RESTS]
            assert step < 0 or tab.evaluate(BELIEFS, [data, chains, step, KEYS]) == expected

    compare()


@pytest.mark.parametrize("viewer", [(), ("Cleo",)])
def test_beliefs_and_claims_agree_with_reports_doubts_trust_and_edits(show, viewer):
    tab, chains, met = show(page(Tracker())), [[*viewer, *rest] for rest in RESTS], set()
    for seed in range(70):
        tracker, _ = busy(seed)
        base = tracker.view(*viewer)
        data, views = export(tracker, base), [base.of(*rest) for rest in RESTS]
        beliefs = [beliefs_of(view) for view in views]
        claims = [
            [
                [one.speaker, one.value, len(one.contradicts), one.trusted, one.proved_false]
                for one in view.claims()
            ]
            for view in views
        ]
        assert tab.evaluate(BELIEFS, [data, chains, len(data["lines"]), KEYS]) == beliefs, seed
        assert tab.evaluate(CLAIMS, [data, chains]) == claims, seed
        met.update(tuple(one[1:]) for some in beliefs for one in some if one)
    assert {("reported", False), ("told", True), ("label", False)} <= met


@pytest.mark.parametrize("viewer", [None, "Cleo"])
def test_given_is_the_views_lines_and_the_grid_marks_all_but_the_withheld(show, viewer):
    for seed in range(28):
        tracker, _ = busy(seed)
        tab, base = show(page(tracker, viewer)), tracker.view(*filter(None, [viewer]))
        for person in base.people():
            view = base.of(person) if viewer else tracker.view(handle_of(base, person))
            gate = tab.evaluate(GATE, [person, None])
            assert gate["given"] == lines_of(view), (seed, person)
            assert gate["withheld"] == gate["unmarked"], (seed, person)


def test_given_at_an_earlier_line_is_what_the_view_held_then(show):
    for seed in range(14):
        tracker, moments = busy(seed, revised=False)
        tab = show(page(tracker))
        last_of_line = {len(tracker.view(at=at).events()) - 1: at for at in moments}
        for step, at in list(last_of_line.items())[::4]:
            given = tab.evaluate(GATE, ["Ben", step])["given"]
            assert given == lines_of(tracker.view("Ben", at=at)), (seed, step)


def test_the_summary_has_every_false_belief_that_the_library_finds(show):
    tab, count = show(page(Tracker())), 0
    script = """(data) => mistaken(new Log(data), [], Infinity)
        .filter(({ belief }) => belief.mistake?.actual.basis === "seen" && !belief.isOwnWord)
        .filter(({ belief }) => belief.basis !== "label")
        .flatMap(({ belief, people }) => people.map((person) => [person, belief.fact.value]))"""
    for seed in range(40):
        tracker, _ = busy(seed)
        view = tracker.view()
        expected = sorted([one.person, one.believed] for one in false_beliefs(view))
        assert sorted(tab.evaluate(script, export(tracker, view))) == expected, seed
        count += len(expected)
    assert count > 20


def test_the_page_finds_the_same_conflicts_between_values(show):
    tracker = Tracker("sceptical", [f"Guest {number}" for number in range(12)])
    said = {
        "time": "9am|9 a.m.|21:00|4|4-5pm|Mon|Monday at 9:30|Tues|June 2nd|3 June|July 2|noon",
        "price": "$12|$12,000|12k|13k|1.2m|$1,200,000|12 dollars|twelve|12-34|34-12",
        "role": "wolf|werewolf|werewolves|seer|leader|good|evil|not a seer",
        "location": "drawer|top drawer|bottom drawer|room 4|room 5|box A|box B",
        "wants": "tea|a holiday",
    }
    for attribute, values in said.items():
        for number, value in enumerate(values.split("|")):
            tracker.say(f"Guest {number}", value, facts=[("it", attribute, value)])
    data = export(tracker, tracker.view())
    [found] = show(page(Tracker())).evaluate(CLAIMS, [data, [[]]])
    assert [one[2] for one in found] == [len(one.contradicts) for one in tracker.view().claims()]
