"""Makes the clauses that one audience gets read as a sentence of their own."""

import re

from tomplugin.english.lexicon import ADJECTIVES, GIVEN_NAMES, GRAMMAR
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.phrases import Noun

_EDGES = " ,;:—–-"
_COORDINATE = ("", "and", "but", "so", "yet", "or")
_DANGLING = re.compile(r" (at|of|with|from|that|the|an?|aback by)$|n['’]t help$")
_MOODS = (
    *("pleased", "worried", "determined", "convinced", "delighted", "surprised", "relieved"),
    *("annoyed", "puzzled", "excited", "satisfied", "tired", "scared", "frightened", "bored"),
)


def standalone(run: list[Clause], sentence: str) -> str | None:
    """Return some of a sentence's clauses as a sentence, or `None` if they make none."""
    first, end = run[0], max(clause.end for clause in run)
    words = sentence[first.start : end].strip(_EDGES)
    bare = first.verb.text == first.verb.word and first.lead
    if bare and sentence[: first.verb.start].endswith(("help but ", " to ")):
        return None
    tensed = [clause for clause in run if _is_tensed(clause)]
    if not tensed:
        if first.verb.word and (words := _made_finite(first, end, sentence)) == "":
            return None
    elif (start := _interrupted_subject(run, sentence)) is not None:
        words = sentence[start:end].strip(_EDGES)
    else:
        if _DANGLING.search(words) or (len(run) == 1 and _is_incomplete(first)):
            return None
        mainless = all(one.link not in _COORDINATE for one in tensed[1:])
        if mainless and first.link not in ("", *GRAMMAR["condition"]):
            opening = rf"((and|but|so|that) )?{re.escape(first.link)}\b,? "
            cut = max(0, first.verb.start - first.start)
            words = (
                re.sub(rf"(^|(?<=, )){opening}", "", words[:cut], count=1, flags=re.I) + words[cut:]
            )
            if first.link in ("when", "while") and f" {first.link} " in words[:cut]:
                return None  # "One day when she was out"
        words = f"{first.lead} {words}".strip()
    words = re.sub(r",([\"”’'])$", r".\1", words)
    ended = words.rstrip("\"”’')").endswith((".", "!", "?"))
    return words[:1].upper() + words[1:] + ("" if ended else ".")


def _interrupted_subject(run: list[Clause], sentence: str) -> int | None:
    """Return where Ben stands in "Ben, who was bored, left", if a run is all that follows him."""
    if run[0].relative and sentence.startswith(f"{run[0].lead}, ", run[0].start):
        return run[0].start
    for main in run[1:]:
        if main.lead and not (main.link or main.relative):
            subject = rf"\b{re.escape(main.lead)}, (?:who |which )?$"
            found = re.search(subject, sentence[: run[0].start])
            return found.start() if found else None
    return None


def _is_incomplete(clause: Clause) -> bool:
    """Tell whether a clause lacks a part that another holds, or would mislead with no "before"."""
    gapped = clause.link in ("whom", "how", "what", "as", "where") and not clause.lead
    bare = not (clause.objects or clause.phrases or clause.inner or clause.quote)
    unreal = clause.link == "before" and bool(clause.verb.modal or "ever" in clause.marks)
    needs_more = clause.does("exist", "display", "believe", "feel")
    return unreal or (gapped and bare and needs_more)


def _is_tensed(clause: Clause) -> bool:
    return bool(clause.verb.word) and clause.verb.finite and not _is_participle(clause)


def _is_participle(clause: Clause) -> bool:
    """Tell whether a clause is like "worried about the birds", which only looks like a past."""
    verb, subject = clause.verb, clause.subject
    bare = verb.form in ("past", "participle") and verb.start + len(verb.text) == verb.end
    if not (bare and subject) or clause.link or clause.objects:
        return False
    described = verb.text in _MOODS or verb.text in ADJECTIVES
    return verb.start == 0 or (described and verb.start > subject.end + 1)


def _made_finite(clause: Clause, end: int, sentence: str) -> str:
    """Return "holding them up" as "Ana was holding them up", or "" if that is not safe."""
    subject, verb = clause.subject, clause.verb
    if subject is None or clause.negated or verb.form == "infinitive":
        return ""
    # A subject that is borrowed from an earlier clause may be the wrong one.
    borrowed = sentence[subject.end : verb.start].strip()
    if borrowed and not (subject.pronoun or subject.proper or subject.word in GIVEN_NAMES):
        return ""
    rest = sentence[verb.start : end].strip(_EDGES)
    opening, _, after = rest.partition(" ")
    who = sentence[subject.start : subject.end]
    if opening.lower() == "having":
        return f"{who} had {after}"
    rest = after if opening.lower() == "being" else f"{rest[:1].lower()}{rest[1:]}"
    return f"{who} {_be(subject)} {rest}"


def _be(subject: Noun) -> str:
    plural = subject.head != subject.word and not subject.proper
    return "were" if plural or subject.others or subject.word in ("they", "we", "you") else "was"
