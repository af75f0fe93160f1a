"""The word lists of the question grammar, each as one alternation for a regular expression."""

from tomplugin.english.lexicon import alternation


def _any(words: str) -> str:
    """Return a pattern for any of some comma-separated phrases, as whole words."""
    return rf"\b{alternation(phrase.strip() for phrase in words.split(','))}\b"


PAST = _any("did, was, were, had")
AUXILIARY = _any(
    "does, do, did, will, would, is, are, was, were, has, have, had, might, may, could, can, "
    "should, must, am"
)
ADVERB = _any(
    "really, actually, truly, still, now, currently, probably, most likely, likely, also, "
    "already, even, ever, then, honestly, wrongly, falsely, mistakenly, precisely, exactly, "
    "right now, in fact, in reality, at the moment, at present, by now, yet, finally, "
    "eventually, last, himself, herself, themselves, today, possibly, perhaps, presumably"
)
THINK = _any(
    "think, thinks, thought, believe, believes, believed, expect, expects, expected, expecting, "
    "assume, assumes, assumed, suppose, supposes, imagine, imagines, imagined, reckon, reckons, "
    "suspect, suspects, suspected, guess, guesses, presume, presumes, predict, predicts, "
    "anticipate, anticipates, convinced, under the impression"
)
KNOW = _any(
    "know, knows, knew, known, aware, realise, realises, realised, realize, realizes, realized, "
    "remember, remembers, recall, recalls, understand, understands, find out, found out, learn, "
    "learned, learnt, been told, been informed, informed, have any idea, have an idea"
)
PERCEIVE = _any(
    "see, saw, seen, hear, heard, notice, noticed, witness, witnessed, overhear, overheard, "
    "observe, observed, watch, watched"
)
IGNORE = _any("unaware, ignorant, in the dark, miss, missed")
SAY = _any("say, says, said, claim, claims, claimed")
SEEK = _any(
    "look, looks, looking, search, searches, searching, hunt, hunts, check, checks, reach, "
    "reaches, go, goes, head, heads, try, tries, seek, seeks"
)
ACT = _any(
    "go, head, drive, walk, arrive, come, show up, turn up, wait, meet, take, catch, use, try, "
    "enter, type, dial, call, pay, bring, open, pick, choose, check, search"
)
"""What someone does on the strength of a belief."""
FETCH = _any("for, to find, to get, to fetch, to retrieve, to look for, to search for, looking for")
PUT = _any(
    "put, puts, place, placed, leave, left, hide, hid, hidden, keep, keeps, kept, move, moved, "
    "store, stored, stash, stashed, drop, dropped, take, took, taken, park, parked, set"
)
LIE = _any(
    "located, situated, found, kept, stored, hidden, placed, put, left, lying, sitting, hiding, "
    "parked, held, go, gone, went, end up, ended up, be, been, to be, taking place, take place"
)
INSIDE = _any(
    "in, inside, inside of, into, within, on, onto, on top of, at, under, underneath, beneath, "
    "behind, with, by, beside, next to, near"
)
ABOUT = _any("about, of, on, regarding, concerning, as to")
OPINION = _any(
    "belief, beliefs, understanding, view, views, viewpoint, perspective, point of view, "
    "perception, knowledge, thoughts, opinion, opinions, awareness, mind, eyes, interpretation"
)
FIRST = _any(
    "at the beginning, at the very beginning, in the beginning, at the start, at the very start, "
    "at the outset, at first, to begin with, to start with, initially, originally, first"
)
EARLIER = _any("before, before that, before this, earlier, previously, beforehand")
END = _any("at the end, by the end, in the end")
PLACE = _any("room, place, location, area, building, part of the house")
CONTAINER = _any("container, receptacle")
PRONOUN = _any("he, she, they")
INFORMATION = _any(
    "this information, that information, the information, this fact, this statement, this, "
    "the following, the following information, the following fact, this piece of information"
)
UNDECIDED = _any(
    "feel, feels, felt, feeling, feelings, emotion, emotions, mood, want, wants, intend, intends, "
    "intention, mean, means, meant, react, reacts, reaction, attitude, persuade, convince, "
    "purpose, hope, hopes, prepare, likely, possibly, probably, do next, appropriate, inappropriate"
)
"""Matters that beliefs do not decide."""
