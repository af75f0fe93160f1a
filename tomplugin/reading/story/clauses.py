"""Cutting a sentence into clauses, each with its subject, verb, objects and phrases."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field

from tomplugin.reading.story.chunks import Chunk, Noun, Verb, Word, chunks
from tomplugin.reading.story.lexicon import GRAMMAR, NOUNS, PERSON_NOUNS, PHRASAL_VERBS, VERBS
from tomplugin.reading.story.splitting import tokens

_BOUNDARIES = ("comma", "stop", "conjunction", "subordinator", "that", "question")
_RELATIVES = ("who", "which", "that", "whom", "where")
_REPORTING = VERBS["say"] | VERBS["know"] | VERBS["believe"] | VERBS["feel"] | {"show", "make sure"}
_EMBEDDING = _REPORTING | VERBS["perceive"] | {"let", "help", "have"}
_EARLIER = ("after", "once", "while", "whilst", "as soon as", "now that", "when")
_LATER = ("before", "by the time", "until", "till")
_PERSONAL = ("i", "he", "she", "we", "they", "you")
_DEEPEST = 12


@dataclass(slots=True)
class Clause:
    """One verb and what goes with it. `inner` holds what is said, seen, thought or intended."""

    verb: Verb
    start: int
    end: int
    act: str = ""
    """The lemma, with its particle or fixed object where the pair is listed: "pick up"."""
    link: str = ""
    subject: Noun | None = None
    objects: list[Noun] = field(default_factory=list)
    phrases: list[tuple[str, Noun]] = field(default_factory=list)
    qualifiers: list[tuple[str, Noun]] = field(default_factory=list)
    """Phrases on the subject, as in "the label on the box"."""
    marks: set[str] = field(default_factory=set)
    """Adverbs, adjectives, and prepositions with no object."""
    quote: str = ""
    inner: "list[Clause]" = field(default_factory=list)
    lead: str = ""
    """Words from elsewhere in the sentence that make the clause stand alone."""
    relative: bool = False
    negated: bool = False

    def phrase(self, *prepositions: str) -> Noun | None:
        """The object of the first of these prepositions to occur."""
        return next((noun for word, noun in self.phrases if word in prepositions), None)

    def nouns(self) -> Iterator[Noun]:
        """The objects of the verb and of its prepositions."""
        yield from self.objects
        yield from (noun for _, noun in self.phrases)

    def does(self, *classes: str) -> bool:
        """Whether the verb is in one of these classes of verbs.txt."""
        return any(self.act in VERBS[name] for name in classes)


@dataclass(slots=True)
class _Segment:
    links: list[str]
    start: int
    items: list[Chunk]


def clauses(sentence: str, names: Container[str] = ()) -> list[Clause]:
    """Return a sentence's outer clauses in the order of their events. There is at least one."""
    builder = _Builder(sentence)
    for segment in _segments(_join_lists(chunks(tokens(sentence), names))):
        builder.add(segment)
    return builder.finish()


def is_personal(noun: Noun | None) -> bool:
    """Whether a noun phrase looks like a person, going by its words alone."""
    return noun is not None and (
        bool(noun.proper) or noun.word in _PERSONAL or noun.head in PERSON_NOUNS
    )


def _is(chunk: Chunk | None, *kinds: str) -> bool:
    return isinstance(chunk, Word) and chunk.kind in kinds


def _join_lists(found: list[Chunk]) -> list[Chunk]:
    """Join "A, B and C" into one noun phrase, unless its last member opens a new clause."""
    joined: list[Chunk] = []
    at, after_verb = 0, False
    while at < len(found):
        chunk = found[at]
        governed = bool(joined) and _is(joined[-1], "preposition")
        joined.append(chunk)
        at += 1
        if not isinstance(chunk, Noun):
            after_verb = isinstance(chunk, Verb) or (after_verb and not _is(chunk, *_BOUNDARIES))
            continue
        members, end = _list_after(found, at)
        rest = next((c for c in found[end : end + 3] if not _is(c, "adverb")), None)
        opens_clause = isinstance(rest, Verb) and rest.finite and (after_verb or governed)
        if members and not opens_clause and is_personal(chunk) == is_personal(members[0]):
            chunk.others, chunk.end, at = members, members[-1].end, end
    return joined


def _list_after(found: list[Chunk], at: int) -> tuple[list[Noun], int]:
    members: list[Noun] = []
    while True:
        gap = []
        while at < len(found) and found[at].word in (",", "and", "as well as", "nor"):
            gap.append(found[at].word)
            at += 1
        member = found[at] if at < len(found) else None
        if not gap or not isinstance(member, Noun):
            return [], at
        members.append(member)
        at += 1
        if gap[-1] != ",":
            return members, at


def _segments(found: list[Chunk]) -> Iterator[_Segment]:
    segment = _Segment([], 0, [])
    for at, chunk in enumerate(found):
        following = found[at + 1 : at + 3]
        verbs = [c for c in following if isinstance(c, Verb) and c.form == "gerund"]
        governs_verb = _is(chunk, "preposition") and bool(verbs)
        governs_verb = governs_verb and (following[0] is verbs[0] or chunk.word == "without")
        if _is(chunk, *_BOUNDARIES) or (governs_verb and chunk.word not in GRAMMAR["particle"]):
            if segment.items:
                yield segment
                segment = _Segment([], chunk.start, [])
            segment.links.append(chunk.word)
            if _is(chunk, "comma", "stop", "conjunction") and len(found) > at + 1 and at:
                segment.start = found[at + 1].start
        else:
            segment.items.append(chunk)
    if segment.items:
        yield segment


class _Builder:
    def __init__(self, sentence: str) -> None:
        self.sentence = sentence
        self.outer: list[Clause] = []
        self.open: list[Clause] = []
        """The latest clause, after those that it lies within."""
        self.waiting: _Segment | None = None
        """Words with no verb yet, which belong to a clause still to come."""
        self.interrupted = False
        self.last_noun: Noun | None = None

    def add(self, segment: _Segment) -> None:
        verbs = [at for at, chunk in enumerate(segment.items) if isinstance(chunk, Verb)]
        if verbs:
            self._add_clauses(segment, verbs)
        else:
            self._add_verbless(segment)
        nouns = [chunk for chunk in segment.items if isinstance(chunk, Noun)]
        self.last_noun = nouns[-1] if nouns else self.last_noun

    def finish(self) -> list[Clause]:
        if not self.outer:
            self.outer.append(Clause(Verb("", "", "", 0, 0), 0, 0))
        if self.waiting:
            target = self.outer[-1]
            _fill(target, self.waiting.items)
            target.start = min(target.start, self.waiting.start)
        self.outer[-1].end = len(self.sentence)
        subject = None
        for clause in reversed(self.outer):
            subject = clause.subject = clause.subject or subject
        for clause in self.outer:
            _name_acts(clause)
        ordered = self.outer
        for at in range(len(ordered) - 1):
            one, two = ordered[at : at + 2]
            if (at == 0 and one.link in _LATER) or (two.link in _EARLIER and not one.link):
                ordered[at : at + 2] = two, one
        return ordered

    def _add_verbless(self, segment: _Segment) -> None:
        items = segment.items
        joins = any(link not in ",()—–--" for link in segment.links)
        if segment.links and segment.links[-1] in GRAMMAR["subordinator"]:
            items = [Word(segment.links[-1], "preposition", segment.start, segment.start), *items]
        if self.waiting:
            self.waiting.items += [Word(",", "comma", 0, 0), *items]
        elif self.open and not joins and not self._is_fronted(self.open[0]):
            _fill(self.open[-1], [Word(",", "comma", 0, 0), *items])
            self.open[0].end = items[-1].end
        else:
            self.waiting, self.interrupted = _Segment(segment.links, segment.start, items), False

    def _is_fronted(self, clause: Clause) -> bool:
        subordinate = clause.link in GRAMMAR["subordinator"] or not clause.verb.finite
        return subordinate and clause is self.outer[0]

    def _add_clauses(self, segment: _Segment, verbs: list[int]) -> None:
        items = segment.items
        clause = self._first_clause(segment, verbs[0])
        for at, following in zip(verbs, [*verbs[1:], len(items)], strict=True):
            between = items[at + 1 : following]
            verb = items[following] if following < len(items) else None
            if not isinstance(verb, Verb):
                _fill(clause, between)
                break
            clause = self._next_clause(clause, between, verb)
        self.open[0].end = items[-1].end

    def _first_clause(self, segment: _Segment, at: int) -> Clause:
        verb, before, links = segment.items[at], segment.items[:at], segment.links
        assert isinstance(verb, Verb)
        link = next((word for word in reversed(links) if word[0].isalpha()), "")
        clause = Clause(verb, segment.start, verb.end, link=link, negated=verb.negated)
        _fill_front(clause, before)
        parent = self._parent(clause, links)
        if parent is None and link in _RELATIVES and self.last_noun:
            clause.relative = True
            if clause.subject is None:
                clause.subject, clause.start = self.last_noun, segment.items[0].start
                clause.lead = self._words(self.last_noun)
            elif link == "where":
                clause.phrases.append(("^in", self.last_noun))
        elif self.waiting and parent is None and (verb.finite or clause.subject):
            if link not in GRAMMAR["subordinator"] or not _has_subject(self.waiting.items):
                self._take_waiting(clause, self.waiting)
        self.interrupted = self.waiting is not None
        if clause.subject is None:
            self._inherit(clause, parent)
        clause.negated |= link in ("without", "instead of", "rather than")
        self._attach(clause, parent)
        return clause

    def _take_waiting(self, clause: Clause, waiting: _Segment) -> None:
        _fill_front(clause, waiting.items)
        if self.interrupted:
            clause.lead = self.sentence[waiting.start : waiting.items[-1].end]
        else:
            clause.start = waiting.start
        self.waiting = None

    def _inherit(self, clause: Clause, parent: Clause | None) -> None:
        earlier = [c for c in (parent.inner if parent else self.outer)[-4:] if not c.relative]
        source = next((c for c in reversed(earlier) if c.verb.finite), parent)
        if len(earlier) > 1 and source and source.link in GRAMMAR["subordinator"]:
            source = earlier[-2] if clause.link != "and" else source
        source = source or (earlier[-1] if earlier else None)
        if self.waiting and _has_subject(self.waiting.items):
            clause.subject = next(c for c in self.waiting.items if isinstance(c, Noun))
        elif source:
            clause.subject = source.subject
            bare = clause.verb.start + len(clause.verb.text) == clause.verb.end
            if bare and clause.link in ("and", "or", "nor") and source.verb.form != "gerund":
                clause.verb.perfect = source.verb.perfect
                clause.verb.modal = source.verb.modal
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
                link == "that" and clause.subject and links[0] == "that"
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
            return parent if alike or stative or (moved and clause.verb.word in VERBS["put"]) else None
        reported = parent.verb.word in _REPORTING and last.verb.finite and ";" not in links
        return parent if reported and ("," not in links or not is_personal(clause.subject)) else None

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
        free = [at for at in nouns if not at or not _is(between[at - 1], "preposition")]
        embeds = clause.verb.word in _EMBEDDING
        if verb.form == "infinitive" or not nouns:
            _fill(clause, between)
            new.subject = clause.objects[0] if embeds and clause.objects else clause.subject
            self._attach(new, clause)
            return new
        at = free[-1] if free and (embeds or verb.finite) else nouns[-1]
        noun = between[at]
        assert isinstance(noun, Noun)
        participle = not verb.finite or (verb.form == "past" and not is_personal(noun))
        if self._is_fronted(clause) and verb.finite and at in free and (at or not embeds):
            _fill(clause, between[:at])
            _fill_front(new, between[at:])
            clause.end, new.start = between[at - 1].end if at else clause.verb.end, noun.start
            self._attach(new, None)
        elif embeds and at in free:
            _fill(clause, between[:at])
            _fill_front(new, between[at:])
            self._attach(new, clause)
        elif self._is_reduced(clause, verb):
            _fill(clause, between)
            clause.verb.passive = clause.verb.form != "gerund"
            new.subject = clause.subject
            self._attach(new, clause)
        else:
            _fill(clause, between if participle else between[:at])
            new.subject = clause.subject if is_personal(clause.subject) and participle and (
                verb.form == "gerund" and not is_personal(noun)
            ) else noun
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
        and not (at and _is(items[at - 1], "preposition"))
        for at, chunk in enumerate(items)
    )


def _fill(clause: Clause, items: list[Chunk]) -> None:
    preposition, apart = "", False
    for chunk in items:
        if isinstance(chunk, Noun):
            if preposition:
                clause.phrases.append((preposition, chunk))
            elif apart:
                clause.phrases.append((",", chunk))
            else:
                clause.objects.append(chunk)
            preposition = ""
        elif isinstance(chunk, Word):
            if chunk.kind == "adverb" and preposition and chunk.word in ("here", "there", "home"):
                clause.marks.add(f"{preposition} {chunk.word}")
            if preposition:
                clause.marks.add(preposition)
            if chunk.kind == "quote":
                clause.quote = f"{clause.quote} {chunk.word}".strip()
            elif chunk.kind == "negation":
                clause.marks.add("not")
                clause.negated |= not (apart or clause.objects or clause.phrases)
            elif chunk.kind in ("adverb", "adjective"):
                clause.marks.add(chunk.word)
            negated = chunk.kind == "preposition" and "not" in clause.marks and not clause.negated
            preposition = ("not " * negated + chunk.word) if chunk.kind == "preposition" else ""
            apart |= chunk.kind == "comma"
    if preposition:
        clause.marks.add(preposition)


def _fill_front(clause: Clause, items: list[Chunk]) -> None:
    """Read the words before a verb: the subject, and phrases before and after it."""
    front = Clause(clause.verb, 0, 0)
    _fill(front, items)
    free = sorted(
        (*front.objects, *(noun for word, noun in front.phrases if word == ",")),
        key=lambda noun: noun.start,
    )
    timeless = [noun for noun in free if noun.head not in NOUNS["time"] or noun.of] or free
    if timeless and clause.subject is None:
        named = [noun for noun in timeless if noun.proper or noun.word in _PERSONAL]
        apposed = len(timeless) > len(front.objects)
        clause.subject = named[0] if named and apposed else timeless[0 if apposed else -1]
    for word, noun in front.phrases:
        after = clause.subject is not None and noun.start > clause.subject.start
        if noun is not clause.subject:
            (clause.qualifiers if after else clause.phrases).append(
                (word if after or word[:2] == "un" else f"^{word}", noun)
            )
    clause.marks |= front.marks
    clause.negated |= front.negated
    clause.quote = clause.quote or front.quote


def _name_acts(clause: Clause) -> None:
    verb = clause.verb
    clause.marks.update(verb.adverbs)
    clause.act = verb.word
    partners = [*sorted(clause.marks), *(word for word, _ in clause.phrases[:1])]
    partners += ["self" if "sel" in n.word[2:] and n.pronoun else n.word for n in clause.objects]
    for partner in partners:
        if f"{verb.word} {partner}" in PHRASAL_VERBS:
            clause.act = f"{verb.word} {partner}"
    subject = clause.subject
    if subject and (
        subject.word in ("nobody", "no one", "none", "neither", "nothing", "nobody else")
        or subject.determiner in ("no", "neither")
    ):
        clause.negated = True
    if "little did" in clause.marks or any(
        noun.word in ("nothing", "none") or noun.determiner == "no" for noun in clause.objects
    ):
        clause.negated = True
    for inner in clause.inner:
        inner.subject = inner.subject or clause.subject
        _name_acts(inner)
