"""What a clause is, going by its own words alone."""

import re
from dataclasses import replace

from tomplugin.english.lexicon import MODIFIERS, NOUNS
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.statements import is_asserted

_SCOFFING = re.compile(
    r"\W*(nice try|liar|nonsense|rubbish|you['’]re (lying|bluffing)|I don['’]t believe you)\b", re.I
)


def refers_back(clause: Clause) -> bool:
    """Whether a clause is like "while this was happening"."""
    subject = clause.subject
    return (
        clause.link in ("while", "as", "when", "whilst")
        and subject is not None
        and subject.head in NOUNS["act"]
        and clause.act in ("happen", "occur", "go on", "take place", "unfold")
    )


def skips_time(clause: Clause) -> bool:
    """Whether a clause opens like "That night", "Later" or "Meanwhile"."""
    fronted = [noun.head for word, noun in clause.phrases if word[0] == "^" or noun.head == "dark"]
    if {"moment", "minute", "second", "a bit", "a little"} & {*fronted, *clause.marks}:
        return False
    return bool(clause.marks & MODIFIERS["later"]) or any(head in NOUNS["time"] for head in fronted)


def achieved(clause: Clause) -> Clause:
    """Look through "managed to", "began to" and the like, to what was done."""
    while clause.inner and is_asserted(clause):
        inner = clause.inner[0]
        if not (clause.does("achieve", "locate") or (clause.act, inner.act) == ("agree", "keep")):
            break
        if clause.does("locate") and not (inner.subject and "sel" in inner.subject.word):
            break
        objects = [noun for noun in clause.objects if "sel" not in noun.word]
        phrases = [word for word, _ in clause.phrases if word[0] != "^"]
        needs = clause.act == "have" and clause.verb.text != "had"
        if (
            inner.verb.finite
            or objects
            or phrases
            or needs
            or (clause.marks & {"off", "out", "away"} and clause.act != "turn out")
        ):
            break
        verb = replace(inner.verb, finite=True, form=clause.verb.form)
        clause = replace(inner, verb=verb, subject=clause.subject, marks=inner.marks | clause.marks)
    return clause


def complies(clause: Clause) -> bool:
    """Whether a clause is like "he did so" or "she obliged"."""
    bare = not clause.inner and all(noun.word in ("it", "that") for noun in clause.objects)
    return clause.act in ("do", "oblige", "obey", "comply") and bare and is_asserted(clause)


def disbelieves(clause: Clause) -> bool:
    """Whether a clause is like "did not believe her"."""
    if clause.does("doubt"):
        return not clause.negated
    if clause.quote:
        return bool(_SCOFFING.match(clause.quote))
    if not clause.negated:
        return clause.act == "know" and any(noun.word == "better" for noun in clause.objects)
    if clause.act in ("fool", "convince", "persuade"):
        return clause.verb.passive
    taken = clause.act in ("buy", "fall") and any(n.word in ("it", "word") for n in clause.nouns())
    return not clause.inner and (taken or clause.act in ("believe", "trust"))


def is_thought(clause: Clause) -> bool:
    """Whether a clause tells of a feeling, a belief or a wish."""
    attitude = any(noun.head in NOUNS["attitude"] for noun in clause.objects)
    if clause.act == "forget" and clause.objects and clause.phrase("in", "on", "at"):
        return False
    averse = clause.negated and clause.act in ("stand", "bear") and bool(clause.objects)
    return (
        clause.does("feel", "believe", "know", "doubt")
        or "fond" in clause.marks
        or (clause.act == "be" and not clause.marks.isdisjoint(MODIFIERS["sure"]))
        or (clause.act == "convince" and (clause.verb.passive or not clause.verb.start))
        or attitude
        or averse
    )


def is_open_question(clause: Clause) -> bool:
    """Whether a clause is like the end of "cannot see what is inside" or "that it would rain"."""
    return bool(clause.verb.modal) or (clause.link in ("what", "why") and clause.act == "be")
