"""A clause, and how its chunks take their roles in it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from tomplugin.english.lexicon import (
    GRAMMAR,
    NOUNS,
    PERSON_NOUNS,
    PHRASAL_VERBS,
    VERB_CLASSES,
    VERBS,
)
from tomplugin.reading.story.phrases import Chunk, Noun, Verb, Word

EXCEPTING = ("except", "except for", "apart from", "but")
NOBODY = ("nobody", "no one", "nobody else", "no one else", "none", "neither", "nothing")
_DIRECTIONS = ("on", "in", "off", "out", "up", "by", "around")
_INTRANSITIVE = VERBS["arrive"] | VERBS["depart"] | VERBS["sleep"] | VERBS["wake"] | VERBS["stay"]
_NO_CLASSES: frozenset[str] = frozenset()
_PERSONAL = ("i", "he", "she", "we", "they", "you")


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

    def mentions(self) -> Iterator[Noun]:
        """Every noun phrase in the clause and in those within it, in order."""
        for noun in (self.subject, *(noun for _, noun in self.qualifiers), *self.nouns()):
            for part in noun.each() if noun else ():
                yield from filter(None, (part.owner, part, part.of))
        for inner in self.inner:
            yield from inner.mentions()

    def does(self, *classes: str) -> bool:
        """Whether the verb is in one of these classes of verbs.txt."""
        return not VERB_CLASSES.get(self.act, _NO_CLASSES).isdisjoint(classes)


def is_personal(noun: Noun | None) -> bool:
    """Whether a noun phrase looks like a person, going by its words alone."""
    return noun is not None and (
        bool(noun.proper) or noun.word in _PERSONAL or noun.head in PERSON_NOUNS
    )


def is_word(chunk: Chunk | None, *kinds: str) -> bool:
    return isinstance(chunk, Word) and chunk.kind in kinds


def fill(clause: Clause, items: list[Chunk]) -> None:
    """Read the words after a verb."""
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


def fill_front(clause: Clause, items: list[Chunk]) -> None:
    """Read the words before a verb: the subject, and phrases before and after it."""
    front = Clause(clause.verb, 0, 0)
    fill(front, items)
    free = sorted(
        (*front.objects, *(noun for word, noun in front.phrases if word == ",")),
        key=lambda noun: noun.start,
    )
    if (
        not (clause.verb.finite or front.objects)
        and front.phrases
        and front.phrases[-1][0] == "with"
    ):
        free = [front.phrases[-1][1]]
    timeless = [noun for noun in free if noun.head not in NOUNS["time"] or noun.of] or free
    if timeless and clause.subject is None:
        named = [noun for noun in timeless if noun.proper or noun.word in _PERSONAL]
        apposed = len(timeless) > len(front.objects)
        clause.subject = named[0] if named and apposed else timeless[0 if apposed else -1]
    clause.phrases += [("^,", n) for n in front.objects if n not in timeless]
    for word, noun in front.phrases:
        after = clause.subject is not None and noun.start > clause.subject.start
        if noun is not clause.subject:
            (clause.qualifiers if after else clause.phrases).append(
                (word if after or word[:2] == "un" else f"^{word}", noun)
            )
    clause.marks |= front.marks
    parenthetic = len(items) > 2 and is_word(items[-1], "comma")  # "Ana, not tired, left"
    clause.negated |= is_word(items[-1] if items else None, "negation")
    clause.negated |= front.negated and not parenthetic
    clause.negated |= (
        len(items) > 1 and is_word(items[-2], "negation") and is_word(items[-1], "adverb")
    )
    clause.quote = clause.quote or front.quote


def normalise(clause: Clause) -> None:
    """Put a finished clause in its plainest order, and settle its act and its polarity."""
    clause.marks.update(clause.verb.adverbs)
    _uninvert(clause)
    _name_act(clause)
    if clause.verb.word == "let" and clause.inner and clause.inner[0].verb.word == "know":
        told = clause.inner[0]
        clause.act, clause.inner, clause.phrases = "tell", told.inner, told.phrases
        clause.objects = (
            [told.subject]
            if told.subject and told.subject is not clause.subject
            else clause.objects
        )
    subject = clause.subject
    clause.negated |= "little did" in clause.marks
    if subject and (subject.word in NOBODY or subject.determiner in ("no", "neither")):
        clause.negated = True
    for noun in clause.objects[:1]:
        clause.negated |= noun.word in ("nothing", "none") or noun.determiner == "no"
    for inner in clause.inner:
        inner.subject = inner.subject or clause.subject
        normalise(inner)


def _uninvert(clause: Clause) -> None:
    """Turn round "in the box lay a pen", "there is a pen" and "was entered by Ana"."""
    subject, word = clause.subject, clause.verb.word
    fronted = any(
        marked[0] == "^" and noun.head not in NOUNS["time"] for marked, noun in clause.phrases
    )
    stative = word == "be" or word in VERBS["lie"] or word in VERBS["go"]
    inverted = (
        subject is None
        or ("there" in clause.marks and word == "be")
        or (fronted and bool(clause.lead))
    )
    inverted &= clause.verb.finite
    if inverted and stative and clause.objects and clause.objects[0].start > clause.verb.start:
        clause.subject, clause.lead = clause.objects.pop(0), ""
        clause.phrases = [(marked.lstrip("^"), noun) for marked, noun in clause.phrases]
    elif word in VERBS["go"] and subject and subject.pronoun and not clause.objects:
        clause.phrases = [(w[1:] if w == "^into" else w, noun) for w, noun in clause.phrases]
    agent = clause.phrase("by")
    if clause.verb.passive and subject and is_personal(agent) and not is_personal(subject):
        clause.phrases = [pair for pair in clause.phrases if pair[1] is not agent]
        clause.subject, clause.objects = agent, [subject, *clause.objects]
        clause.verb.passive = False


def _name_act(clause: Clause) -> None:
    word = clause.act = clause.verb.word
    partners = [*sorted(clause.marks), *(marked for marked, _ in clause.phrases[:1])]
    partners += ["self" if n.pronoun and "sel" in n.word else n.head for n in clause.objects]
    for partner in partners:
        pair = f"{word} {partner}"
        moves = clause.objects and partner in _DIRECTIONS and pair in _INTRANSITIVE
        if pair in PHRASAL_VERBS and not moves:
            clause.act = pair
    if clause.inner and f"{word} {clause.inner[0].verb.text}" in PHRASAL_VERBS:
        second = clause.inner[0]
        clause.act, clause.inner = f"{word} {second.verb.text}", [*second.inner, *clause.inner[1:]]
    after = [pair for pair in clause.phrases if pair[0][0] != "^"]
    if (
        after
        and after[0][0] in GRAMMAR["particle"]
        and not clause.objects
        and word not in VERBS["go"]
        and (clause.does("take", "put", "consume") or word == "turn")
    ):
        clause.phrases.remove(after[0])
        clause.marks.add(after[0][0])
        clause.objects.append(after[0][1])
