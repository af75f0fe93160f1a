"""Cutting a sentence into clauses, each with its subject, verb, objects and phrases."""

import re
from collections.abc import Container, Mapping

from tomplugin.english.lexicon import GRAMMAR, NOUNS, VERBS
from tomplugin.english.tokenising import tokens
from tomplugin.reading.story.chunks import chunks
from tomplugin.reading.story.frames import Clause, fill, fill_front, is_personal, is_word, normalise
from tomplugin.reading.story.phrases import Chunk, Noun, Verb, Word
from tomplugin.reading.story.segments import Segment, join_lists, segments

_RELATIVES = ("who", "which", "that", "whom", "where")
_REPORTING = VERBS["say"] | VERBS["know"] | VERBS["believe"] | VERBS["feel"] | {"show", "make sure"}
_EMBEDDING = _REPORTING | VERBS["perceive"] | {"let", "help", "have"}
_EARLIER = ("after", "once", "while", "whilst", "as soon as", "now that", "when")
_LATER = ("before", "by the time", "until", "till")
_SUBJECTS = ("i", "he", "she", "we", "they")
_AFRESH = re.compile(r"(;|\b(and|but|so|then)),? (when|once|after|while|as soon as) ")
"""A clause of time that goes with what follows it, and not with what came before."""
_DEEPEST = 12


def clauses(
    sentence: str, names: Container[str] = (), classes: Mapping[int, str] | None = None
) -> list[Clause]:
    """Return a sentence's outer clauses in the order of their events. There is at least one.

    `classes` holds, by offset, the words that are known to be a "noun" or a "verb".
    """
    builder = _Builder(sentence)
    for segment in segments(join_lists(chunks(tokens(sentence), names, classes or {}))):
        builder.add(segment)
    return builder.finish()


class _Builder:
    def __init__(self, sentence: str) -> None:
        self.sentence = sentence
        self.outer: list[Clause] = []
        self.open: list[Clause] = []
        """The latest clause, after those that it lies within."""
        self.waiting: Segment | None = None
        """Words with no verb yet, which belong to a clause still to come."""
        self.interrupted = False
        self.last_noun: Noun | None = None

    def add(self, segment: Segment) -> None:
        verbs = [at for at, chunk in enumerate(segment.items) if isinstance(chunk, Verb)]
        if verbs:
            self._add_clauses(segment, verbs)
        else:
            self._add_verbless(segment)
        nouns = [chunk for chunk in segment.items if isinstance(chunk, Noun)]
        self.last_noun = nouns[-1] if nouns else self.last_noun
        if len(nouns) > 1 and nouns[-1].proper and segment.items[-2].word in ("from", "in"):
            self.last_noun = nouns[-2]

    def finish(self) -> list[Clause]:
        if not self.outer:
            self.outer.append(Clause(Verb("", "", "", 0, 0), 0, 0))
        if self.waiting:
            target = self.outer[-1]
            fill(target, self.waiting.items)
            target.start = min(target.start, self.waiting.start)
        self.outer[-1].end = len(self.sentence)
        subject = None
        for clause in reversed(self.outer):
            if not (clause.verb.finite and clause.verb.word == "be"):
                clause.subject = clause.subject or subject
            normalise(clause)
            subject = clause.subject
        ordered = self.outer
        for at in range(len(ordered) - 1):
            one, two = ordered[at : at + 2]
            ongoing = two.link == "when" and (one.act == "be" or one.verb.form == "gerund")
            ongoing &= not two.does("arrive") and two.verb.word != "come"
            ongoing |= bool(_AFRESH.search(self.sentence, one.verb.end, two.verb.start))
            parting = (
                one.link == "when" and one.does("depart", "go") and not is_personal(two.subject)
            )
            parting &= two.verb.word in ("be", "cost", "charge") or two.verb.form == "gerund"
            if (
                parting
                or (one.link in _LATER and (at == 0 or (not two.link and self._opens_afresh(one))))
                or (two.link in _EARLIER and not one.link and not ongoing)
            ):
                ordered[at : at + 2] = two, one
        return ordered

    def _add_verbless(self, segment: Segment) -> None:
        items = segment.items
        joins = any(link not in ",()—–--" for link in segment.links)
        if segment.links and segment.links[-1] in GRAMMAR["subordinator"]:
            items = [Word(segment.links[-1], "preposition", segment.start, segment.start), *items]
        if self.waiting:
            self.waiting.items += [Word(",", "comma", 0, 0), *items]
        elif self.open and not joins and not self._is_fronted(self.open[0]):
            fill(self.open[-1], [Word(",", "comma", 0, 0), *items])
            self.open[0].end = items[-1].end
        else:
            self.waiting, self.interrupted = Segment(segment.links, segment.start, items), False

    def _is_fronted(self, clause: Clause) -> bool:
        subordinate = clause.link in GRAMMAR["subordinator"] or not clause.verb.finite
        return subordinate and clause is self.outer[0]

    def _opens_afresh(self, clause: Clause) -> bool:
        """Whether a clause is like "and when Ben came back", whose main clause is still to come."""
        opening = self.sentence[max(0, clause.start - 8) : clause.verb.start]
        return clause.link in (*_EARLIER, *_LATER) and bool(
            re.search(rf"(;|\b(and|but|so|then|yet)),? {clause.link} ", opening)
        )

    def _add_clauses(self, segment: Segment, verbs: list[int]) -> None:
        items = segment.items
        clause = self._first_clause(segment, verbs[0])
        for at, following in zip(verbs, [*verbs[1:], len(items)], strict=True):
            between = items[at + 1 : following]
            verb = items[following] if following < len(items) else None
            if not isinstance(verb, Verb):
                fill(clause, between)
                break
            clause = self._next_clause(clause, between, verb)
        self.open[0].end = items[-1].end

    def _first_clause(self, segment: Segment, at: int) -> Clause:
        verb, before, links = segment.items[at], segment.items[:at], segment.links
        assert isinstance(verb, Verb)
        link = next((word for word in reversed(links) if word[0].isalpha()), "")
        clause = Clause(verb, segment.start, verb.end, link=link, negated=verb.negated)
        fill_front(clause, before)
        parent = self._parent(clause, links)
        if parent is None and link in _RELATIVES and self.last_noun:
            clause.relative = True
            if clause.subject is None:
                clause.subject, clause.start = self.last_noun, segment.items[0].start
                clause.lead = self._words(self.last_noun)
            elif link == "where":
                clause.phrases.append(("^in", self.last_noun))
        elif (
            self.waiting
            and parent is None
            and (verb.finite or clause.subject)
            and not (before and is_word(before[0], "adjective") and self._waits())
            and (link not in GRAMMAR["subordinator"] or not _has_subject(self.waiting.items))
        ):
            self._take_waiting(clause, self.waiting)
        self.interrupted = self.waiting is not None
        if clause.subject is None:
            self._inherit(clause, parent, links)
        clause.negated |= link in ("without", "instead of", "rather than")
        self._attach(clause, parent)
        return clause

    def _waits(self) -> bool:
        """Whether a subject still waits for its verb, as in "Ana, afraid he would fall, ran"."""
        return self.waiting is not None and _has_subject(self.waiting.items)

    def _take_waiting(self, clause: Clause, waiting: Segment) -> None:
        fill_front(clause, waiting.items)
        if self.interrupted:
            clause.lead = self.sentence[waiting.start : waiting.items[-1].end]
        else:
            clause.start = waiting.start
        self.waiting = None

    def _inherit(self, clause: Clause, parent: Clause | None, links: list[str]) -> None:
        earlier = [c for c in (parent.inner if parent else self.outer)[-4:] if not c.relative]
        source = next((c for c in reversed(earlier) if c.verb.finite), parent)
        if len(earlier) > 1 and source and source.link in GRAMMAR["subordinator"]:
            source = earlier[-2] if earlier[-2].verb.finite and clause.verb.finite else source
        source = source or (earlier[-1] if earlier else None)
        if parent is None and self.open and self.open[0].link == "who" and links == ["and"]:
            source = self.open[0]  # "…Ben, who had seen it and told her"
        resumed = bool(self.open) and self.open[0].relative and clause.verb.form == "base"
        if resumed and source and source.verb.word in VERBS["perceive"] and source.objects:
            clause.subject = source.objects[0]
        elif self.waiting and _has_subject(self.waiting.items):
            clause.subject = next(c for c in self.waiting.items if isinstance(c, Noun))
        elif source:
            clause.subject = source.subject
            bare = clause.verb.start + len(clause.verb.text) == clause.verb.end
            if bare and clause.link in ("and", "or", "nor") and source.verb.form != "gerund":
                clause.verb.perfect = source.verb.perfect
                clause.verb.modal = (
                    source.verb.modal if clause.verb.text == clause.verb.word else ""
                )
                clause.verb.passive = source.verb.passive and clause.verb.form == "participle"
                clause.negated |= source.negated and clause.link != "and"
        if clause.subject and clause.verb.finite:
            clause.lead = self._words(clause.subject)

    def _parent(self, clause: Clause, links: list[str]) -> Clause | None:
        """The clause that a new one is reported by, if any."""
        if not self.open:
            return None
        last, link = self.open[-1], clause.link
        reports = last.verb.word in _EMBEDDING or last.verb.word in ("be", "have", "pass", "leave")
        if link in ("that", "whether", "if", "what", "how", "why", "where", "who") and reports:
            direct = "," not in links and last.verb.word in _EMBEDDING
            if (direct and (link != "who" or not last.objects)) or (
                link == "that"
                and clause.subject
                and (links[0] == "that" or last.verb.word in VERBS["say"])
            ):
                return last
        if links[-1:] in ([":"], [","]) and last.verb.word in _REPORTING and not last.inner:
            bare = not last.objects or links[-1] == ":"
            if bare and clause.subject and not last.quote and (links[-1] == ":" or last.negated):
                return last
        if len(self.open) < 2:
            return None
        parent = self.open[-2]
        if link == "that" or link in _RELATIVES or link == "because":
            return parent
        if clause.subject is None:
            form, inner = clause.verb.form, last.verb
            unmarked = clause.verb.text == clause.verb.word
            if inner.form in ("infinitive", "base") and unmarked:
                return parent
            alike = form == inner.form == "gerund" or (inner.perfect and form == "participle")
            stative = clause.verb.word == "be" and not is_personal(last.subject)
            moved = "," not in links and inner.finite and is_personal(last.subject)
            return (
                parent if alike or stative or (moved and clause.verb.word in VERBS["put"]) else None
            )
        if link in _EARLIER and parent.verb.word not in VERBS["say"]:
            return None
        reported = parent.verb.word in _REPORTING and last.verb.finite and ";" not in links
        return (
            parent if reported and ("," not in links or not is_personal(clause.subject)) else None
        )

    def _attach(self, clause: Clause, parent: Clause | None) -> None:
        if parent is None:
            self.outer.append(clause)
            self.open = [clause]
            return
        parent.inner.append(clause)
        depth = next(at for at, other in enumerate(self.open) if other is parent)
        self.open[min(depth + 1, _DEEPEST) :] = [clause]

    def _next_clause(self, clause: Clause, between: list[Chunk], verb: Verb) -> Clause:
        """Begin a clause that no linking word sets off: "saw Ben leave", "went to buy"."""
        new = Clause(verb, verb.start, verb.end, negated=verb.negated)
        nouns = [at for at, chunk in enumerate(between) if isinstance(chunk, Noun)]
        free = [at for at in nouns if not at or not _is_governed(between, at, verb)]
        embeds = clause.verb.word in _EMBEDDING
        if verb.form == "infinitive" or not nouns:
            fill(clause, between)
            new.subject = clause.objects[0] if embeds and clause.objects else clause.subject
            self._attach(new, clause)
            return new
        describes = verb.word in VERBS["label"] and verb.form == "past"
        at = free[-1] if free and (embeds or verb.finite) and not describes else nouns[-1]
        noun = between[at]
        assert isinstance(noun, Noun)
        participle = not verb.finite or (verb.form == "past" and not is_personal(noun))
        fronted = self._is_fronted(clause) or (
            clause is self.outer[-1] and self._opens_afresh(clause)
        )
        if fronted and verb.finite and at in free and (at or not embeds):
            fill(clause, between[:at])
            fill_front(new, between[at:])
            clause.end, new.start = between[at - 1].end if at else clause.verb.end, noun.start
            self._attach(new, None)
        elif embeds and at in free:
            fill(clause, between[:at])
            fill_front(new, between[at:])
            self._attach(new, clause)
        elif self._is_reduced(clause, verb):
            fill(clause, between)
            clause.verb.passive = clause.verb.form != "gerund"
            new.subject = clause.subject
            self._attach(new, clause)
        else:
            fill(clause, between if participle else between[:at])
            new.subject = (
                clause.subject
                if is_personal(clause.subject)
                and participle
                and (verb.form == "gerund" and not is_personal(noun))
                else noun
            )
            new.relative = True
            self._attach(new, clause)
        return new

    def _is_reduced(self, clause: Clause, verb: Verb) -> bool:
        """Whether `clause` only describes the subject of `verb`: "A box marked X was left"."""
        bare = clause.verb.start + len(clause.verb.text) == clause.verb.end
        helped = verb.start + len(verb.text) < verb.end or verb.word == "be"
        return bare and helped and not is_personal(clause.subject) and clause.subject is not None

    def _words(self, noun: Noun) -> str:
        return self.sentence[noun.start : noun.end]


def _has_subject(items: list[Chunk]) -> bool:
    return any(
        isinstance(chunk, Noun)
        and chunk.head not in NOUNS["time"]
        and not (at and is_word(items[at - 1], "preposition"))
        for at, chunk in enumerate(items)
    )


def _is_governed(items: list[Chunk], at: int, verb: Verb) -> bool:
    """Whether a noun belongs to the word before it, unlike Ben in "when she got back Ben left"."""
    noun, before = items[at], items[at - 1]
    named = isinstance(noun, Noun) and noun.proper and verb.finite and at == len(items) - 1
    free = noun.word in _SUBJECTS or (named and before.word in GRAMMAR["particle"])
    return is_word(before, "preposition") and not free
