"""Who the tagger says talked, saw, spied or missed something, once a sentence has been read."""

import re

from tomplugin.beliefs.actions import Enter, Happen, Leave, Say
from tomplugin.reading.story.beats import Beat
from tomplugin.reading.story.cast import words_of
from tomplugin.reading.story.contents import reads_label
from tomplugin.reading.story.perception import Remark
from tomplugin.reading.story.speech import deliver, disbelieve, passed_on
from tomplugin.reading.story.stage import Stage
from tomplugin.reading.story.tagged import people_in, placed
from tomplugin.reading.story.tagger import Tag
from tomplugin.reading.story.witnesses import admit

_NEWS = re.compile(
    r"\b(where|whereabouts|location|new (place|spot|home)|the (news|move|change|swap|switch)"
    r"|(about|of) (it|this)|everything|the same|(all|mentioned|explained) (this|it)"
    r"|fill\w* \w+ in|tip\w* \w+ off)\b"
)
"""Words for passing on what has just happened, without spelling it out."""
_ABOUT = re.compile(r"\b(about|regarding|concerning|on) $")
_CROWD = re.compile(r"\bevery(one|body)\b")
_QUOTED = re.compile(r'["“]')


def read_talk(stage: Stage) -> None:
    """All of a sentence about talking reaches those whom it joins. If private, only them."""
    hints, beats = stage.hints, stage.beats[stage.first :]
    talks = hints.likely("tell", "say")
    if not talks:
        return
    tag = max(
        talks, key=lambda one: (len(_party(stage, one)) > 1 and one.kind == "tell", one.chance)
    )
    said = [beat for beat in beats if beat.kind is Say and not beat.aside]
    if told := [beat for beat in said if beat.fields["to"]]:
        party = [name for beat in told for name in (*beat.actors, *beat.fields["to"])]
    else:
        party = [*(name for beat in said for name in beat.actors), *_party(stage, tag)]
    party = list(dict.fromkeys(party))
    private = bool(told) or (tag.kind == "tell" and not _CROWD.search(stage.line))
    since, last = stage.exchange
    if stage.sentence - since == 1 and len(party) < 2 and set(party) <= set(last) and private:
        party = last
    if not party or (private and len(party) < 2):
        return
    if private:
        stage.exchange = stage.sentence, party
    else:
        stage.settle(party[:1])
    for beat in beats:
        if private:
            _confide(stage, beat, party)
        elif _is_talk(beat):
            if beat.only is not None:
                beat.only = list(dict.fromkeys([*beat.only, *party]))
            elif beat.fields.get("to") is None:
                beat.roles.update(dict.fromkeys(party, "also"))
    if not any(beat.facts for beat in said):
        _claim(stage, party, private, bool(said))


def _party(stage: Stage, tag: Tag) -> list[str]:
    speakers = people_in(stage, _off_topic(stage, tag.who))
    hearers = people_in(stage, _off_topic(stage, tag.whom), speakers)
    return list(dict.fromkeys([*speakers, *hearers]))


def _off_topic(stage: Stage, offsets: tuple[int, ...]) -> tuple[int, ...]:
    """Return the words of a slot, without those that only say whom the talk is about."""
    return tuple(at for at in offsets if not _ABOUT.search(stage.line, max(0, at - 12), at))


def _is_talk(beat: Beat) -> bool:
    inward = beat.aside and beat.clause and beat.clause.does("feel", "believe", "know", "perceive")
    return not inward and (beat.kind is Say or (beat.kind is Happen and not beat.facts))


def _confide(stage: Stage, beat: Beat, party: list[str]) -> None:
    if beat.kind in (Enter, Leave) and beat.clause:
        # Bystanders see someone come or go, but do not get the words around it.
        stage.clause, beat.clause, beat.described = beat.clause, None, True
        stage.aside(party)
    elif beat.kind is Say and _is_talk(beat):
        hearers = tuple(name for name in party if name not in beat.actors[:1])
        beat.fields["to"] = beat.fields["to"] or hearers
    elif _is_talk(beat):
        beat.only = list(party)


def _claim(stage: Stage, party: list[str], private: bool, said: bool) -> None:
    facts = [fact for tag in stage.hints.likely("claim") for fact in placed(stage, tag)]
    asks = any(clause.act in ("ask", "inquire", "enquire") for clause in stage.hints.clauses)
    if private and not (facts or asks or _QUOTED.search(stage.line)) and _NEWS.search(stage.line):
        facts = passed_on(
            stage, party[0], words_of(stage.line), vague=not said or "the same" in stage.line
        )
    if facts:
        to = tuple(party[1:]) if private else None
        fields = {"speaker": party[0], "to": to, "facts": tuple(facts), "reported": True}
        stage.voice(stage.emit(Say, party[:1], stage.where.get(party[0]), **fields))


def tagged_remarks(stage: Stage, remarks: list[Remark]) -> list[Remark]:
    """Return the grammar's remarks on who perceived what, with the tagger's corrections."""
    remarks = list(remarks)
    spotters: list[str] = []
    for tag in stage.hints.likely("spot"):
        spotters = people_in(stage, tag.who)
        if spotters and (watchers := people_in(stage, tag.whom, spotters)):
            clause = stage.hints.clause_of(tag)
            remarks = [one for one in remarks if one.people != spotters]
            remarks.append(Remark(watchers, True, clause, True, tagged=True, known_to=spotters))
    for tag in stage.hints.likely("see", "spy", "miss", "away", "lapse"):
        people = people_in(stage, tag.who)
        doers = (
            b.actors for b in stage.beats[stage.first :] if b.is_deed or b.fields.get("carrying")
        )
        untelling = tag.kind == "miss" and "without" in stage.line.lower() and people in doers
        if people and (people == spotters or untelling):
            continue
        if (tag.who and not people) or (not people and tag.kind != "miss"):
            continue
        perceived, clause = tag.kind in ("see", "spy"), stage.hints.clause_of(tag)
        known = [one for one in remarks if set(one.people) & set(people) or one.people == people]
        if tag.kind == "spy":
            _conceal(stage, people)
            stage.feigning.update(people)
        for remark in known:
            remark.covert |= tag.kind == "spy" and remark.perceived
            remark.tagged |= perceived and remark.perceived
        if known or (not people and remarks):
            continue
        local = tag.kind in ("away", "lapse") or not people or _has_deed(stage, people)
        if tag.kind == "see":
            stage.wake(people)
            stage.occupied.difference_update(people)
            admit(stage, people)
            people = [name for name in people if stage.where.get(name, "") is not None]
        if people or tag.kind == "miss":
            remarks.append(Remark(people, perceived, clause, tag.kind == "spy", local, tagged=True))
    return remarks


def _conceal(stage: Stage, spies: list[str]) -> None:
    """Keep what spies do in the sentence to themselves."""
    for beat in stage.beats[stage.first :]:
        if beat.kind is Happen and beat.actors == spies and beat.only is None and not beat.facts:
            beat.only = list(spies)


def _has_deed(stage: Stage, people: list[str]) -> bool:
    return any(
        beat.is_deed and beat.actors and beat.actors[0] not in people
        for beat in stage.beats[stage.first :]
    )


def read_reactions(stage: Stage) -> None:
    """Read the getting of a message, disbelief, and the noticing of a secret watcher."""
    for tag in stage.hints.likely("read"):
        is_new = not any(beat.kind is Say for beat in stage.beats[stage.first :])
        is_new &= not any(reads_label(stage, clause) for clause in stage.hints.clauses)
        if is_new and (people := people_in(stage, tag.who)):
            deliver(stage, stage.hints.clause_of(tag), people)
    for tag in stage.hints.likely("doubt"):
        if people := people_in(stage, tag.who):
            disbelieve(stage, people)
    for tag in stage.hints.likely("spot"):
        people = people_in(stage, tag.who)
        watchers = people_in(stage, tag.whom, people)
        for beat in stage.beats[-12:]:
            spotted = [name for name in watchers if beat.roles.get(name) == "secret"]
            beat.aware += [(one, other) for one in people if beat.reaches(one) for other in spotted]
