"""Corrects audiences by what spans clauses: who talks, who is found there, what is retold."""

from tomplugin.beliefs.actions import Change, Enter, Happen, Say
from tomplugin.beliefs.facts import LOCATION
from tomplugin.english.lexicon import MODIFIERS, NOUNS, VERBS
from tomplugin.english.terms import content_words
from tomplugin.english.tokenising import written_words
from tomplugin.reading.story.beats import Beat
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.stage import LOOKBACK, Stage
from tomplugin.reading.story.statements import is_asserted

_TALK = NOUNS["talk"] | (VERBS["say"] - VERBS["ambiguous"]) | {"share", "brief", "convey"}
_HUSH = VERBS["whisper"] | MODIFIERS["hushed"]


def read_talk(stage: Stage, sentence: list[Clause], beats: list[Beat]) -> None:
    """Those whom a sentence about talking joins hear it. If it is hushed, nobody else does."""
    plain = [beat for beat in beats if beat.kind is Happen and not beat.aside and not beat.facts]
    said = [beat for beat in beats if beat.kind is Say]
    if not (plain or said):
        return
    words = set(content_words(stage.line))
    if not said and (words.isdisjoint(_TALK) or not all(map(is_asserted, sentence))):
        return
    told = next((beat for beat in said if beat.fields["to"]), None)
    party = [*told.actors, *told.fields["to"]] if told else _party(stage, sentence)
    hushed = told is not None or not words.isdisjoint(_HUSH)
    if len(party) < 2 or (said and not hushed):
        return
    for beat in said:
        if beat.fields["to"] is None:
            beat.fields["to"] = tuple(party)
    for beat in plain:
        follows = told is None or (
            beat.clause and beat.sentence == told.sentence and not beat.actors
        )
        dependent = beat.clause is not None and not beat.clause.verb.finite
        if hushed and (follows or dependent):
            beat.only = list(party)
        elif not told:
            beat.roles.update((name, "also") for name in party if name not in beat.roles)


def _party(stage: Stage, sentence: list[Clause]) -> list[str]:
    """The people named in a sentence, other than those who are only talked about."""
    party: dict[str, None] = {}
    for clause in sentence:
        topics = [noun for word, noun in clause.phrases if word in ("about", "from", "for", "of")]
        owners = [noun.owner for noun in clause.mentions() if noun.head in _TALK | NOUNS["body"]]
        for noun in (clause.subject, *clause.nouns(), *owners):
            backdrop = noun and noun.word == "they" and clause.link in ("as", "while")
            if noun and not backdrop and (noun not in topics or clause.does("receive", "perceive")):
                party.update(dict.fromkeys(stage.people.known(noun)))
    return list(party)


def read_finding(stage: Stage, clause: Clause, actors: list[str]) -> None:
    """Whoever is found "already there", or seen "standing there", is with the finder."""
    place = stage.where.get(actors[0])
    for part in (clause, *(clause.inner if clause.act == "be" or clause.verb.passive else ())):
        if place is None or part.negated or part.act not in ("find", "see"):
            continue
        for seen in (part, *part.inner):
            who = seen.subject if seen is not part else next(iter(part.objects), None)
            if who and who.proper and "there" in seen.marks and not seen.negated:
                found = stage.people.known(who, actors)
                if unseen := [name for name in found if stage.where.get(name) != place]:
                    stage.enter(unseen, place)


def confine_unplaced(stage: Stage) -> None:
    """With people in several places, narration with no doer goes only where it surely belongs."""
    own = stage.beats[stage.first :]
    unplaced = [beat for beat in own if not beat.actors and beat.only is None and beat.clause]
    acts = (b for b in stage.beats[:-LOOKBACK:-1] if b.actors and b.is_told and b.only is None)
    if not unplaced or (last := next(acts, None)) is None:
        return
    words = written_words(stage.line)
    named = [name for name in stage.where if name in words or f"{name}'s" in words]
    places = {stage.where[name] for name in named} or {stage.where.get(last.actors[0])}
    rooms = {stage.things.name(n) for one in stage.hints.clauses for n in one.mentions()}
    if not named and not stage.hints.likely("put"):
        # How things stand is settled by the sentences around it, which give a container's room.
        unplaced = [] if any(beat.kind is Change for beat in own) else unplaced
    for beat in unplaced:
        settled = beat.facts and beat.place == stage.place_of(beat.facts[0].value) and not named
        known = any(stage.place_of(name) == beat.place for name in rooms - _placed(own) if name)
        known |= stage.known.settings.get(stage.sentence) == beat.place
        elsewhere = beat.place not in places and None not in places and last not in own
        if elsewhere and not (known or (settled and beat.facts[0].kind == "place")):
            beat.only = [name for name in named if len(places) == 1]


def _placed(beats: list[Beat]) -> set[str | None]:
    return {name for beat in beats for fact in beat.facts for name in (fact.subject, fact.value)}


def withhold_recaps(beats: list[Beat], lines: list[str]) -> None:
    """A narrator who repeats where a thing now is tells nobody who missed its move."""
    move: Beat | None = None
    for beat in beats:
        if beat.kind is Change and beat.actors and beat.fields["attribute"] == LOCATION:
            move = beat
        elif beat.kind is Enter and beat.clause:
            move = None
        elif move and beat.kind in (Happen, Change) and beat.only is None:
            missing = [name for name in sorted(beat.present) if not move.reaches(name)]
            where = content_words(move.fields["value"] or "")[-1:] if missing else []
            span = slice(beat.clause.start, beat.clause.end) if beat.clause else slice(0)
            if where and where[0] in content_words(lines[beat.sentence][span]):
                beat.roles.update((name, "without") for name in missing if name not in beat.actors)
