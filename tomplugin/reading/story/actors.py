"""Whom a clause is about."""

from tomplugin.beliefs.actions import Change
from tomplugin.beliefs.names import fold
from tomplugin.english.lexicon import KNOWN_NOUNS, NOUNS, PERSON_NOUNS
from tomplugin.english.tokenising import written_words
from tomplugin.reading.story.cues import achieved
from tomplugin.reading.story.frames import EXCEPTING, Clause
from tomplugin.reading.story.phrases import Noun
from tomplugin.reading.story.stage import Stage


def _acts_like_a_person(stage: Stage, clause: Clause, subject: Noun) -> bool:
    """Whether an unlisted noun such as "the bookkeeper" does what only people do."""
    unlisted = subject.head not in KNOWN_NOUNS and not subject.proper and bool(subject.determiner)
    mindful = clause.does("say", "perceive", "believe", "know", "feel") and not clause.does(
        "ambiguous", "display"
    )
    handles = clause.does("put", "take") and bool(clause.objects)
    head = subject.end - len(subject.word)
    handles |= not subject.owner and any(head in tag.who for tag in stage.hints.likely())
    owns = any(noun.determiner in ("his", "her") for noun in clause.nouns())
    trade = (owns and not stage.people.recent) or subject.word.endswith(
        ("er", "or", "ist", "ian", "ant", "ent", "man", "ee", "ess")
    )
    return (
        unlisted
        and trade
        and clause.act != "catch"
        and (mindful or handles)
        and not clause.verb.passive
    )


def _enrol_company(stage: Stage, subject: Noun) -> None:
    """In "the queen and the page", what is listed with a person is a person too."""
    if any(noun.word in PERSON_NOUNS for noun in subject.each()):
        for noun in subject.each():
            single = noun.determiner == "the" and noun.word == noun.head == noun.name
            if single and noun.head not in KNOWN_NOUNS:
                stage.people.add_role(noun)


def introduce(stage: Stage, clause: Clause) -> None:
    """Note those who are only spoken of, so that a question about them has an answer."""
    if not clause.does("exist", "go", "arrive", "depart", "label", "display", "change"):
        for noun in filter(
            None, (*clause.objects[:1], clause.phrase("to", "with", "for", "not to"))
        ):
            named = noun.proper and not noun.determiner and not noun.name.isupper()
            if (_is_role(noun) or named) and fold(noun.name) not in stage.things.places:
                stage.people.of(noun, stage.people.recent[:1])
    for inner in clause.inner:
        if inner.subject and (
            _is_role(inner.subject)
            or (inner.subject.proper and not inner.subject.determiner and not inner.does("label"))
        ):
            stage.people.of(inner.subject, stage.people.recent[:1])
        introduce(stage, inner)


def actors_of(stage: Stage, clause: Clause) -> list[str]:
    """The people whom a clause is about. "Ana's hands" are Ana."""
    people, subject = stage.people, clause.subject
    before = people.recent[:1]
    if subject and subject.word == "they":
        words = written_words(stage.line[: subject.start])
        pair = [people.names[fold(word)] for word in words if word.istitle() and word in people]
        people.together = list(dict.fromkeys(pair)) if len(set(pair)) > 1 else people.together
    elif subject and subject.pronoun and (named := _named_nearby(stage, clause, subject)):
        people.prefer_others(subject, set(people.recent) - {named})
    if (
        subject
        and subject.pronoun
        and (deed := achieved(clause)).does("put", "take")
        and (deed.objects or not deed.does("go"))
        and not deed.does("depart")
    ):
        there = stage.at(stage.place_of(stage.things.focus))
        elsewhere = set(people.recent) - there if there else people.away.intersection(people.recent)
        people.prefer_others(subject, elsewhere)
        if subject.word == "they" and len(rest := set(people.together) - people.away) > 1:
            people.together = [name for name in people.together if name in rest]
    elif subject and subject.pronoun and (unfit := _unfit(stage, clause)):
        people.prefer_others(subject, unfit)
    elif subject and subject.others:
        _enrol_company(stage, subject)
    elif subject and _acts_like_a_person(stage, clause, subject):
        people.enrol(subject)
    if actors := people.of(subject):
        aside = clause.relative or clause.link == "because" or "little did" in clause.marks
        people.mention(before if aside else actors)
        if clause.act == "be" and len(actors) == 1 and not clause.negated:
            for noun in clause.objects[:1]:
                if noun.determiner in ("a", "an") and noun.head in PERSON_NOUNS:
                    people.equate(noun, actors[0])
    elif (
        subject and subject.owner and subject.owner.proper and (owners := people.of(subject.owner))
    ):
        people.mention(owners)
        if clause.act == "be" and not stage.things.locations:
            stage.settle(owners)
    if not actors and subject and subject.head in NOUNS["agent"]:
        owner = people.owner(subject)
        actors = [owner] if owner and owner in people else []
    excepted = [name for word, n in clause.qualifiers if word in EXCEPTING for name in people.of(n)]
    return [name for name in actors if name not in excepted]


def _named_nearby(stage: Stage, clause: Clause, pronoun: Noun) -> str | None:
    """Return the one person whom a pronoun's sentence names, if it can mean them."""
    first, *others = sorted(stage.hints.clauses, key=lambda one: one.start)
    earlier = [n for one in (first, *others) for n in one.mentions() if n.end < pronoun.start]
    names = {stage.people.names.get(fold(noun.name)) for noun in earlier if noun.proper}
    if len(names) == 1 and not any(noun.word == pronoun.word for noun in earlier):
        return None if any(noun.head in PERSON_NOUNS for noun in earlier) else names.pop()
    # "Silently he walked in, Ben surveying…" looks ahead.
    main = next((one.subject for one in others if one.verb.finite and not one.link), None)
    if first is not clause or clause.link not in ("as", "") or not (main and main.proper):
        return None
    if main.others or main.determiner or any(noun.proper for noun in clause.mentions()):
        return None
    arrives = stage.hints.likely("come", "go", within=clause)
    return next(iter(stage.people.known(main)), None) if arrives and not clause.link else None


def _unfit(stage: Stage, clause: Clause) -> set[str]:
    """Those whom a pronoun is unlikely to mean, going by what the tagger says that it does."""
    at = clause.subject and clause.subject.start
    kinds = {tag.kind for tag in stage.hints.likely(within=clause) if at in tag.who}
    recent = set(stage.people.recent)
    if "wake" in kinds and stage.inattentive:
        return recent - stage.inattentive
    if "come" in kinds and stage.people.away:
        return recent - stage.people.away
    if kinds & {"spy", "miss"} and clause.subject and clause.subject.word != "they":
        doers = (beat.actors for beat in stage.beats[:-6:-1] if beat.kind is Change and beat.actors)
        watched = any(inner.does("perceive") for inner in clause.inner) or clause.does("know")
        return set() if watched else set(next(doers, ()))
    return set()


def _is_role(noun: Noun) -> bool:
    return noun.word in PERSON_NOUNS and noun.determiner in ("the", "his", "her", "their")
