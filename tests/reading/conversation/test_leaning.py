"""The small model, on remarks that it was not fitted to."""

from tomplugin.reading.conversation.cues import SURE, Names, cues
from tomplugin.reading.conversation.leaning import leaning


def judged(text):
    said = cues(text, Names(()))
    return leaning(said.clauses, said.scores)


def test_it_tells_going_and_coming_from_other_talk():
    assert judged("Someone wants me downstairs, two minutes.").going > 0.5
    assert judged("Sorry, the ferry took forever.").coming > 0.5
    assert sum(judged("I think the second quote is cheaper.")) < 0.5


def test_words_that_it_never_met_still_give_probabilities():
    assert 0 < sum(judged("zxqv 好")) < 1


def test_it_never_makes_a_departure_sure_without_a_cue():
    said = cues("Right, time for bed.", Names(()))
    assert said["leaving"] + said["parting"] == 0
    assert 0 < said.going < SURE
