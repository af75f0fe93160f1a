"""What a clause is, going by its own words alone."""

from dataclasses import replace

from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.lexicon import MODIFIERS, NOUNS
from tomplugin.reading.story.statements import is_asserted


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
    while clause.inner and clause.does("achieve", "locate") and is_asserted(clause):
        inner = clause.inner[0]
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


def disbelieves(clause: Clause) -> bool:
    """Whether a clause is like "did not believe her"."""
    if clause.does("doubt"):
        return not clause.negated
    return clause.negated and not clause.inner and clause.act in ("believe", "trust")


def is_thought(clause: Clause) -> bool:
    """Whether a clause tells of a feeling, a belief or a wish."""
    attitude = any(noun.head in NOUNS["attitude"] for noun in clause.objects)
    if clause.act == "forget" and clause.objects and clause.phrase("in", "on", "at"):
        return False
    averse = clause.negated and clause.act in ("stand", "bear") and bool(clause.objects)
    return (
        clause.does("feel", "believe", "know", "doubt")
        or "fond" in clause.marks
        or attitude
        or averse
    )


def is_open_question(clause: Clause) -> bool:
    """Whether a clause is like the end of "cannot see what is inside" or "that it would rain"."""
    return bool(clause.verb.modal) or (clause.link in ("what", "why") and clause.act == "be")
