"""Who perceives speech: in a place, in a channel or sent to named people."""

from tomplugin import limits
from tomplugin.beliefs import moving, names
from tomplugin.beliefs.actions import Brief, Enter, Grant, Membership, Mute, Publish, Say, Trust
from tomplugin.beliefs.audiences import NOBODY, Audience
from tomplugin.beliefs.events import Mark, MarkKind, Speech
from tomplugin.beliefs.facts import HERE
from tomplugin.beliefs.scene import Scene
from tomplugin.beliefs.stamper import Stamper, with_open
from tomplugin.errors import InputError


def say(stamper: Stamper, action: Say) -> None:
    """Record speech. Someone who speaks openly, and has been nowhere yet, first joins."""
    scene = stamper.scene
    text = stamper.words(action)
    limits.enforce("characters in a message", len(text), limits.MESSAGE_CHARACTERS)
    speaker = stamper.actor(action.speaker)
    if stamper.strict:
        refuse_muted(scene, speaker)
    stated = action.witnesses is not None and action.witnesses.only is not None
    private = action.to is not None or stated
    if not private and action.channel is None and _is_new(scene, speaker):
        moving.enter(stamper, Enter(people=(action.speaker,), text=""))
    audience = audience_of(stamper, action)
    channel = None if action.channel is None else scene.channel_names[names.fold(action.channel)]
    readings = tuple((stamper.actor(person), facts) for person, facts in action.readings)
    reported = action.reported or action.text is None
    speech = Speech(speaker, channel, private, reported, action.lie, action.secret, readings)
    if action.reply_to or action.key:
        speech = speech._replace(reply_to=action.reply_to, key=action.key)
    # Those who were kept out of a channel's message must not get it with the channel's history.
    barred = stamper.hearers(action.witnesses.without) if channel and action.witnesses else ()
    marks = tuple(Mark("revoke", person) for person in sorted(barred))
    stamper.emit(text, audience, action.facts, marks=marks, speech=speech, time=action.time)


def audience_of(stamper: Stamper, action: Say) -> Audience:
    """Return who would perceive this speech now."""
    scene = stamper.scene
    speaker = stamper.actor(action.speaker)
    if action.to is not None and action.channel is not None:
        raise InputError("A message goes to named people or to a channel, not to both.")
    if action.to is not None:
        audience = Audience(stamper.hearers(action.to) | {speaker})
    elif action.channel is not None:
        members = _members(scene, action.channel)
        if speaker not in members:
            raise InputError(f"{speaker} is not a member of the channel {action.channel!r}.")
        audience = with_open(_reachable(scene, members), frozenset({speaker}))
    else:
        place = scene.place_of_person(speaker)
        if _is_new(scene, speaker):
            place = scene.default_place()
        elif place is None and scene.last_place[speaker] == HERE:
            place = HERE
        audience = stamper.audience(place, (speaker,))
        if stamper.rules.backlog and place:
            # Wherever they have gone since: those who stayed cannot know that.
            absent = frozenset(scene.absent[names.fold(place)])
            audience = audience._replace(addressed=absent - audience.apparent)
    if action.witnesses:
        audience = stamper.corrected(audience, (speaker,), action.witnesses)
    if action.bcc:
        copies = stamper.hearers(action.bcc) - audience.apparent
        mutual = {pair for one in copies for pair in ((speaker, one), (one, speaker))}
        audience = audience._replace(secret=audience.secret | copies, aware=audience.aware | mutual)
    return audience


def brief(stamper: Stamper, action: Brief) -> None:
    """Record the host's private words."""
    text = stamper.words(action)
    limits.enforce("characters in a message", len(text), limits.MESSAGE_CHARACTERS)
    speech = Speech(None, private=True, reported=True, secret=action.secret)
    audience = Audience(stamper.hearers(action.to))
    marks = tuple(Mark("grant", person) for person in stamper.actors(action.readers))
    stamper.emit(text, audience, action.facts, marks=marks, speech=speech, time=action.time)


def membership(stamper: Stamper, action: Membership) -> None:
    """Record that people join or quit a channel, in sight of its members."""
    scene = stamper.scene
    channel = names.checked(action.channel, "channel")
    people = stamper.actors(action.people)
    if action.member:
        members = scene.channels.get(names.fold(channel), NOBODY)
        if action.history or action.public:
            refuse_lookalike_channel(scene, channel)
    elif action.history or action.public:
        raise InputError("`history` and `public` go with joining a channel, not with quitting it.")
    else:
        members = _members(scene, channel)
        if strangers := [person for person in people if person not in members]:
            raise InputError(f"{strangers[0]} is not a member of the channel {channel!r}.")
    kind: MarkKind = "member" if action.member else "nonmember"
    audience = with_open(_reachable(scene, members), frozenset(people))
    marks = tuple(Mark(kind, person, channel) for person in people)
    if action.history:
        marks += tuple(Mark("history", person, channel) for person in people)
    if action.public:
        marks += (Mark("public", channel, "public"),)
    stamper.emit(stamper.words(action), audience, marks=marks)


def publish(stamper: Stamper, action: Publish) -> None:
    """Record that anyone may be told of a channel, or no longer. Nobody perceives that."""
    _members(stamper.scene, action.channel)
    mark = Mark("public", action.channel, "public" if action.public else None)
    stamper.emit("", Audience(), marks=(mark,))


def grant(stamper: Stamper, action: Grant) -> None:
    """Record that people may be told of a source, or no longer. Nobody perceives that."""
    if action.id not in stamper.log.sources:
        raise names.unknown(action.id, (), "id")
    # A grant may name someone new. A revocation of a mistyped name would bar the wrong person.
    people = stamper.actors(action.people) if action.granted else stamper.hearers(action.people)
    kind: MarkKind = "grant" if action.granted else "revoke"
    stamper.emit("", Audience(), marks=tuple(Mark(kind, one, action.id) for one in sorted(people)))


def trust(stamper: Stamper, action: Trust) -> None:
    """Record whose word someone takes."""
    [hearer], speakers = stamper.hearers([action.by]), stamper.hearers(action.people)
    if hearer in speakers:
        raise InputError(f"Trust is between two people, and {action.by} is named as both.")
    kind: MarkKind = "trust" if action.trusted else "distrust"
    marks = tuple(Mark(kind, hearer, speaker) for speaker in sorted(speakers))
    audience = stamper.audience(None, (hearer,), action.witnesses)
    stamper.emit(stamper.words(action), audience, marks=marks)


def mute(stamper: Stamper, action: Mute) -> None:
    """Record that people may not speak, or may again. Only they are told, unless stated."""
    text = stamper.words(action)
    for person in sorted(stamper.hearers(action.people)):
        mark = Mark("muted", person, "muted" if action.muted else None)
        stamper.emit(text, stamper.audience(None, (person,), action.witnesses), marks=(mark,))


def refuse_lookalike_channel(scene: Scene, channel: str) -> None:
    """Raise `InputError` if a channel that may be new would be taken for a known one."""
    known = scene.channel_names.get(names.fold(channel), channel)
    if known.casefold() != channel.strip().casefold():
        raise InputError(f"{known!r} and {channel!r} would be one channel. Rename one of them.")


def refuse_muted(scene: Scene, speaker: str | None) -> None:
    """Raise `InputError` if a speaker is muted."""
    if speaker in scene.muted:
        raise InputError("The speaker is muted.")


def _is_new(scene: Scene, person: str) -> bool:
    return person not in scene.whereabouts and person not in scene.last_place


def _members(scene: Scene, channel: str) -> frozenset[str]:
    members = scene.channels.get(names.fold(channel))
    if members is None:
        raise names.unknown(channel, scene.channel_names.values(), "channel")
    return members


def _reachable(scene: Scene, members: frozenset[str]) -> Audience:
    """Return a channel's audience: its members, of whom those who are away are only addressed."""
    absent = frozenset(one for one in members if scene.is_away(one) or one in scene.inattentive)
    slipped = NOBODY.union(*scene.slipped.values())
    missed = frozenset(
        one for one in absent if one in slipped or scene.inattentive.get(one) is False
    )
    return Audience(members - absent, missed=missed, addressed=absent - missed)
