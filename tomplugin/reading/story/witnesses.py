"""Finding the beats that a remark on perception is about, and correcting their audiences."""

from itertools import groupby

from tomplugin.beliefs.actions import Attend, Change, Enter, Happen, Leave, Say
from tomplugin.english.lexicon import GRAMMAR, NOUNS, VERBS, lemma
from tomplugin.english.terms import content_words
from tomplugin.reading.story.beats import Beat
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.perception import Remark
from tomplugin.reading.story.stage import LOOKBACK, Stage

_RESULTS = ("causing", "making", "leaving", "rendering", "resulting", "turning")


def correct(stage: Stage, remark: Remark, lines: list[str], simultaneous: bool) -> bool:
    """Apply a remark, and return whether it was about any beat.

    With `simultaneous`, its sentence says outright that it is about the one before.
    """
    recent = (beat for beat in stage.beats[:-LOOKBACK:-1] if not beat.aside)
    groups = {index: list(beats) for index, beats in groupby(recent, lambda beat: beat.sentence)}
    if simultaneous:
        targets = next((beats for index, beats in groups.items() if index < stage.sentence), [])
    else:
        others = {index: _of_others(beats, remark) for index, beats in groups.items()}
        targets = others.get(stage.sentence, [])
        if not (remark.local or any(beat.before for beat in targets)):
            targets = _search(stage, remark, others, lines)
            targets = [*targets, *_retellings(targets, others)]
    if remark.perceived and not simultaneous:
        _spot_watchers(stage, remark, [beat for beats in groups.values() for beat in beats])
    for beat in targets:
        if remark.perceived and stage.line[remark.clause.start :].lower().startswith("only "):
            beat.only = [*remark.people, *(beat.fields.get("to") or ())]
        if remark.clause.link == "what" and not remark.perceived and beat.sentence < stage.sentence:
            continue  # "what she did not know was…" is about what follows
        if not (remark.people or beat.fields.get("label")):
            _hide(beat, remark)
        for person in remark.people:
            if person not in beat.actors:
                _correct(stage, beat, person, remark, simultaneous)
    if remark.perceived and not remark.clause.does("know"):
        _show_results(stage, remark.people, targets)
    if remark.perceived and remark.covert and not simultaneous and not targets:
        stage.watchers.update(remark.people)
    return bool(targets)


def keep_from_the_unaware(stage: Stage, remarks: list[Remark]) -> None:
    """The narrator's words on what someone does not know are not for that person."""
    unaware = {name for one in remarks if not (one.perceived or one.local) for name in one.people}
    for beat in stage.beats[stage.first :] if unaware else ():
        if beat.kind is Happen and beat.aside and beat.only:
            beat.only = [name for name in beat.only if name not in unaware]


def admit(stage: Stage, people: list[str]) -> None:
    """People who stood right by had not wandered off before what was just told."""
    for beat in stage.beats[-6:]:
        for name in beat.doubted.intersection(people) - beat.denied:
            if beat.sentence >= stage.sentence - 1 and beat.roles.get(name) == "without":
                del beat.roles[name]


def _show_results(stage: Stage, people: list[str], seen: list[Beat]) -> None:
    """Those who see something happen also get the "causing…" that ends its sentence."""
    sentences = {beat.sentence for beat in seen}
    for beat in stage.beats[-LOOKBACK:]:
        is_result = beat.clause and beat.clause.verb.text in _RESULTS
        if is_result and beat.sentence in sentences and beat.only is not None:
            beat.only = list(dict.fromkeys([*beat.only, *people]))


def _spot_watchers(stage: Stage, remark: Remark, beats: list[Beat]) -> None:
    """Those who catch sight of someone who has just been watching know of the watching."""
    spotted = {
        name for noun in remark.clause.nouns() for name in stage.people.known(noun, remark.people)
    }
    for beat in beats:
        if beat.sentence >= stage.sentence - 2:
            watchers = [name for name in sorted(spotted) if beat.roles.get(name) == "secret"]
            beat.aware += [(p, w) for p in remark.people if beat.reaches(p) for w in watchers]


def _hide(beat: Beat, remark: Remark) -> None:
    if beat.kind is Leave and not remark.local:
        beat.fields["secretly"] = True
    elif beat.kind not in (Enter, Leave) and (beat.kind is not Say or not remark.local):
        beat.only = list(beat.fields.get("to") or ())
        beat.roles.update(dict.fromkeys(sorted(beat.seen), "secret"))


def _correct(stage: Stage, beat: Beat, person: str, remark: Remark, simultaneous: bool) -> None:
    if remark.clause.does("know") and remark.clause.phrase("about") and _is_told(beat, person):
        return
    if not remark.perceived and (
        (person in beat.seen and not beat.actors)
        or _is_beside_the_point(stage, beat, person, remark)
    ):
        return
    if remark.perceived and not remark.clause.does("know") and _is_boxed(stage, beat):
        return
    beat.doubted -= {person}
    if not (remark.perceived or remark.local):
        beat.denied.add(person)
    if remark.perceived and person in beat.denied:
        return
    if remark.perceived:
        beat.seen.add(person)
        unplaced = person not in beat.present
        lurking = remark.covert and person in stage.assumed
        if not beat.reaches(person) or person in stage.inattentive or lurking:
            afar = stage.where.get(person) not in (None, beat.place)
            in_view = not remark.covert and unplaced and (remark.local or person not in stage.where)
            in_view &= not afar
            beat.roles[person] = "also" if in_view and beat.only is None else "secret"
            beat.aware += [(other, person) for other in remark.known_to]
    elif beat.reaches(person) and not (remark.untold and person not in stage.assumed):
        known = (remark.local or remark.untold or person in stage.inattentive) and not simultaneous
        beat.roles[person] = "without" if known else "missed"
        if remark.local and person in beat.present:
            stage.looked_away.add(person)


def _is_boxed(stage: Stage, beat: Beat) -> bool:
    """To see a misleading container, or its label, is not to see what it holds."""
    if beat.kind is not Change or beat.actors or beat.fields["value"] not in stage.labelled:
        return False
    words = set(content_words(stage.line))
    opened = "inside" in stage.line or not words.isdisjoint(VERBS["open"] | VERBS["inspect"])
    return not opened and words.isdisjoint(content_words(beat.fields["subject"]))


def _is_beside_the_point(stage: Stage, beat: Beat, person: str, remark: Remark) -> bool:
    """Not to see inside a box is not to miss its label, nor is being away to miss a call."""
    words = set(content_words(stage.line))
    if beat.fields.get("label"):
        return words.isdisjoint(NOUNS["label"]) or bool(words & {"read", "inside"})
    unseen = remark.clause.act in ("see", "witness", "watch") or bool(stage.hints.likely("away"))
    return unseen and _is_told(beat, person) and words.isdisjoint(NOUNS["message"])


def _is_told(beat: Beat, person: str) -> bool:
    spoken = beat.clause is not None and not beat.clause.does("remote", "write", "put")
    return spoken and person in (beat.fields.get("to") or ())


def _of_others(beats: list[Beat], remark: Remark) -> list[Beat]:
    return [
        beat
        for beat in beats
        if not any(person in beat.actors for person in remark.people)
        and beat.kind is not Attend
        and not beat.background
        and (beat.kind is not Enter or beat.clause)
    ]


def _search(
    stage: Stage, remark: Remark, groups: dict[int, list[Beat]], lines: list[str]
) -> list[Beat]:
    """Find the latest sentence that a remark can be about.

    To see a thing is not to have seen what was done to it, so a deed is granted only by a remark
    that names an event or its doer. A remark that withholds needs less.
    """
    own = {word for name in remark.people for word in content_words(name)}
    topic = set() if remark.untold else _topic(remark.clause) - own
    eventive = remark.tagged or not topic or bool(topic & NOUNS["act"])
    eventive |= any(inner.link == "where" and inner.act != "be" for inner in remark.clause.inner)
    nearest = True
    for index, beats in groups.items():
        if not beats:
            continue
        deeds = [
            beat for beat in beats if beat.actors and (beat.is_deed or beat.fields.get("carrying"))
        ]
        if (
            remark.perceived
            and not topic & NOUNS["act"] - {"it", "them"}
            and _came_after(stage, remark, index)
        ):
            return []
        spans = (lines[index][beat.clause.start : beat.clause.end] for beat in beats if beat.clause)
        doers = set(content_words(" ".join({name for beat in deeds for name in beat.actors})))
        shared = bool(topic.intersection(content_words(" ".join(spans))))
        if deeds:
            retold = shared and (bool(remark.clause.inner) or remark.covert or not remark.perceived)
            if eventive or retold or topic & doers:
                return [*beats, *_lead_up(beats, groups.get(index - 1, []))]
        elif nearest and index != stage.sentence and not _looks_ahead(remark):
            older = any(beat.actors and beat.is_deed for group in groups.values() for beat in group)
            if not (eventive and older) and (shared or eventive or not (remark.perceived or older)):
                return beats
        nearest = nearest and index == stage.sentence
    return []


def _retellings(targets: list[Beat], groups: dict[int, list[Beat]]) -> list[Beat]:
    """The same move, where the sentences just before have told it already."""
    moves = [beat for beat in targets if beat.kind is Change and beat.actors]
    return [
        beat
        for move in moves[:1]
        for index in range(move.sentence - 2, move.sentence)
        for beat in groups.get(index, ())
        if beat.kind is Change and beat.actors == move.actors and beat.facts == move.facts
    ]


def _came_after(stage: Stage, remark: Remark, index: int) -> bool:
    """Whether the perceiver arrived after that sentence, and so sees only what it left behind."""
    if remark.covert or remark.clause.verb.perfect:
        return False
    return any(
        beat.kind is Enter
        and beat.clause
        and not beat.background
        and beat.sentence >= index
        and remark.people[0] in beat.actors
        for beat in stage.beats[:-LOOKBACK:-1]
        if remark.people
    )


def _looks_ahead(remark: Remark) -> bool:
    """Whether a remark is like "little did she know", which is not about what was just there."""
    return "little did" in remark.clause.marks


def _lead_up(beats: list[Beat], earlier: list[Beat]) -> list[Beat]:
    """The picking up, in the sentence before, of the thing that is now put down."""
    moved = {fact.subject for beat in beats for fact in beat.facts}
    return [b for b in earlier if any(f.kind == "person" and f.subject in moved for f in b.facts)]


def _topic(clause: Clause) -> set[str]:
    """The words of what is perceived."""
    topic: set[str] = set()
    for word, noun in (
        *(("", noun) for noun in clause.objects),
        *clause.phrases,
        *clause.qualifiers,
    ):
        if (
            word in ("", "of", "to", "about", "on", "in", "at")
            and noun.head not in NOUNS["opening"]
        ):
            for part in (*noun.each(), noun.of, noun.owner):
                if part:
                    topic.update([part.word] if part.pronoun else content_words(part.name))
    for inner in clause.inner:
        topic |= _topic(inner) | {lemma(inner.verb.text)} - GRAMMAR["be"]
        if inner.subject and inner.subject is not clause.subject:
            topic.update(
                ["it"] if inner.subject.word == "it" else content_words(inner.subject.name)
            )
    return topic
