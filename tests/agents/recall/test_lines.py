from contextlib import suppress
from random import Random

import numpy as np
import pytest
from support.embeddings import WordEmbeddings

from tomplugin import Tracker
from tomplugin.agents.recall.lines import Lines
from tomplugin.agents.recall.vectors import Embedder, sketches
from tomplugin.errors import InputError

PEOPLE = ["Ana", "Ben", "Cleo", "Dev"]
WORDS = ["alpaca", "budget", "cello", "dentist", "engine", "ferry"]
EMBEDDER = Embedder(WordEmbeddings(8))


def shortlisted(lines, query):
    if rows := lines.unsketched():
        texts = [lines.percepts[lines.number(row)].line for row in rows]
        lines.sketch(rows, sketches(EMBEDDER.vectors(texts)))
    found = lines.shortlist(query, sketches(EMBEDDER.vectors([query])), 4)
    return {lines.number(row): share for row, share in found.items()}


def act(tracker, random, ids):
    text, id = " ".join(random.sample(WORDS, 2)), random.choice(ids)
    one, other = random.sample(PEOPLE, 2)
    saying = [
        lambda: tracker.say(one, text, facts=[]),
        lambda: tracker.say(one, text, to=other, facts=[]),
        lambda: tracker.say("Cleo", text, channel="ops", facts=[]),
        lambda: tracker.brief(one, text),
    ]
    changing = [
        lambda: tracker.edit(id, text, facts=[]),
        lambda: tracker.retract(id),
        lambda: tracker.grant(id, "Dev"),
        lambda: tracker.revoke(id, "Dev"),
        lambda: tracker.join("ops", one, history=random.random() < 0.5),
        lambda: tracker.quit("ops", one),
        lambda: tracker.publish("ops", random.random() < 0.5),
        lambda: tracker.leave(one),
        lambda: tracker.enter(one),
    ]
    with suppress(InputError):
        if random.random() < 0.6:
            ids.append(random.choice(saying)())
        else:
            random.choice(changing)()


@pytest.mark.parametrize("seed", range(12))
def test_lines_that_followed_a_view_give_what_new_ones_give(seed):
    random, tracker, followed = Random(seed), Tracker(participants=PEOPLE), Lines()
    tracker.join("ops", "Ana", "Cleo")
    ids, views = [tracker.say("Ana", "Hello.", facts=[])], []
    for _ in range(60):
        for _ in range(random.randint(1, 3)):
            act(tracker, random, ids)
        views.append(tracker.view("Cleo").shared_with(["Dev"] * (seed % 2)))
        view, new = random.choice(views[-3:]), Lines()  # Turns that overlap come out of order.
        followed.follow(view)
        new.follow(view)
        assert [(one, one.event) for one in followed.percepts] == [
            (one, one.event) for one in view.events()
        ]
        assert followed.briefings == new.briefings
        query = " ".join(random.sample(WORDS, 2))
        assert shortlisted(followed, query) == shortlisted(new, query)


def test_a_rare_word_shortlists_a_line_whose_sketch_is_far():
    tracker, lines = Tracker(participants=PEOPLE), Lines()
    for text in ["Invoice 88231 was paid twice.", *(f"Note {n}." for n in range(20))]:
        tracker.say("Ana", text, facts=[])
    lines.follow(tracker.view("Cleo"))
    lines.sketch(lines.unsketched(), sketches(np.array([[-1, -2]] + [[1, 2]] * 20)))
    found = lines.shortlist("And 88231?", sketches(np.array([[1, 2]])), 2)
    assert found == {0: 1.0, 19: 0.0, 20: 0.0}
