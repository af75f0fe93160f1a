"""Turns a post, the plain JSON that the shared assistant takes, into messages."""

import logging
from collections.abc import Container, Iterable, Iterator, Sequence
from datetime import datetime
from hashlib import blake2b
from typing import Any
from uuid import uuid4

from langchain_core.messages import BaseMessage
from langgraph.channels import EphemeralValue
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tomplugin import limits
from tomplugin.agents import messages
from tomplugin.agents._log.granting import NOT_OWN, wrote_directly
from tomplugin.beliefs.actions import Action, Attend, Enter, Leave, Membership, Publish
from tomplugin.beliefs.facts import HERE
from tomplugin.beliefs.names import checked, fold, same
from tomplugin.beliefs.people import Person, identified
from tomplugin.beliefs.scene import Scene
from tomplugin.beliefs.speaking import refuse_lookalike_channel
from tomplugin.beliefs.world import World
from tomplugin.errors import InputError
from tomplugin.validation import first_problem

GROUP = "group"
"""The channel of posts that name none. Its members are addressed while away."""

_logger = logging.getLogger("tomplugin")


class InputChannel(EphemeralValue[Any]):
    """Gives a post its id before the input is saved, so that a rewound thread finds it recorded."""

    __slots__ = ()

    def update(self, values: Sequence[Any]) -> bool:
        return super().update(list(map(_with_id, values)))


def _with_id(given: Any) -> Any:
    post = given.get("post") if isinstance(given, dict) else None
    if isinstance(post, dict) and post.get("id") is None:
        return given | {"post": post | {"id": str(uuid4())}}
    return given


class Post(BaseModel):
    """Something that one person writes or does."""

    model_config = ConfigDict(extra="forbid", strict=True)

    speaker: str
    id: str = Field(default_factory=lambda: str(uuid4()), min_length=1)
    key: str | None = None
    text: str | None = Field(None, max_length=limits.MESSAGE_CHARACTERS)
    channel: str | None = None
    direct: bool = False
    secret: bool = False
    away: bool = False
    time: datetime | None = Field(None, strict=False)
    reply_to: str | None = None
    share_with: list[str] = []
    members: list[str] | dict[str, str] | None = None
    history: bool = False
    public: bool | None = None
    edited: bool = False


def read_post(data: object, assistant: str) -> Post:
    """Return a post, or refuse it with the name of the key that is wrong."""
    try:
        post = Post.model_validate(data)
    except ValidationError as error:
        where, message, _ = first_problem(error)
        field = f"post.{where}" if where else "post"
        raise InputError(f"`{field}` cannot be used: {message}.") from None
    if same(checked(post.key or post.speaker), assistant):
        raise InputError(f"A post cannot come from {assistant}, who is the assistant.")
    if post.direct and (post.channel, post.members, post.public) != (None, None, None):
        raise InputError("A `direct` post has no `channel`, `members` or `public`.")
    return post


def posted(
    post: Post, world: World, assistant: str, erased: Container[str]
) -> Iterator[BaseMessage]:
    """Yield the messages for a post. Writing directly does not bring anyone back to the group."""
    if post.id in erased and post.text is not None:
        _logger.warning("The post %r was erased, and is not recorded again.", post.id)
        return
    speaker = Person(post.key, post.speaker) if post.key else post.speaker
    handle = identified(world.log, str(speaker), is_key=bool(post.key))
    channel = GROUP if post.channel is None else messages.name(post.channel)
    if not post.direct:
        refuse_lookalike_channel(world.scene, channel)
    is_new = post.id not in world.log.sources
    versions = [event.text for event in world.log.sources.get(post.id, ()) if event.speech]
    if post.text in versions and post.text != versions[-1] and not post.edited:
        _logger.warning("The post %r repeats words that were since edited: see `edited`.", post.id)
        return
    if post.share_with:
        is_own = post.direct and post.text is not None
        if not (is_own if is_new else wrote_directly(world.log, handle, post.id)):
            raise InputError(NOT_OWN)
        for one in post.share_with:
            if fold(one) not in world.log.people:
                _logger.warning(
                    "`share_with` names %r, who is new. Use a key if they have one.", one
                )
    # An edit may be answered too, so its list of members counts. That of a repeat is out of date.
    is_repeat = [post.text] == versions[-1:]
    if (post.members is not None and not is_repeat) or (is_new and (post.away or not post.direct)):
        yield from _arrival(post, speaker, channel, world, assistant)
    if post.text is not None:
        stated: dict[str, Any] = {"to": assistant} if post.direct else {"channel": channel}
        stated |= post.model_dump(include={"id", "secret", "time", "reply_to"})
        yield messages.say(speaker, post.text, **stated)
    if post.share_with:
        # With the words it may be delivered again, which must not undo a revocation.
        people = blake2b(ascii(post.share_with).encode(), digest_size=6).hexdigest()
        id = None if post.text is None else f"{post.id}/shared-{people}"
        yield messages.grant(post.id, post.share_with, by=speaker, id=id)
    if post.away:
        known = world.scene.people.get(fold(handle), handle)
        is_in_group = known in world.scene.whereabouts or (channel == GROUP and not post.direct)
        going = Leave(people=(handle,), text="") if is_in_group else _attend(handle, False)
        yield messages.act(going, id=f"{post.id}/away")


def _attend(handle: str, attentive: bool) -> Attend:
    """Return how someone who is only in named channels goes or comes back, with nobody to see."""
    return Attend(people=(handle,), attentive=attentive, noticed=True, text="")


def _presence(scene: Scene, known: str, handle: str, channel: str) -> list[Action]:
    """Return what makes a speaker present. A named channel does not show them to the group."""
    if known in scene.whereabouts:
        return []
    if channel == GROUP or scene.is_away(known):
        return [Enter(people=(handle,), place=HERE, text="")]
    return [_attend(handle, True)] if known in scene.inattentive else []


def _arrival(
    post: Post, speaker: str, channel: str, world: World, assistant: str
) -> Iterator[BaseMessage]:
    """Make the speaker present, and the channel's members and standing as the post states them."""
    log, scene = world.log, world.scene

    def handles(people: Iterable[str]) -> dict[str, str]:
        """Return the handle to record for each person, under the log's spelling of it."""
        found = (identified(log, str(one), is_key=isinstance(one, Person)) for one in people)
        return {scene.people.get(fold(handle), handle): handle for handle in found}

    listed = post.members or []
    stated = [*(map(Person, listed, listed.values()) if isinstance(listed, dict) else listed)]
    wanted = handles([*stated, assistant, speaker])
    if channel == GROUP and post.members is None:
        wanted = {one: one for one in scene.whereabouts} | wanted
    members = scene.channels.get(fold(channel), frozenset())
    [(known, handle)] = handles([speaker]).items()
    actions = _presence(scene, known, handle, channel)
    if joining := tuple(wanted[one] for one in sorted(wanted.keys() - members)):
        actions.append(Membership(channel=channel, people=joining, history=post.history, text=""))
    if post.members is not None and (gone := tuple(sorted(members - wanted.keys()))):
        actions.append(Membership(channel=channel, people=gone, member=False, text=""))
    if post.public not in (None, log.grants.is_public(channel, len(log))):
        actions.append(Publish(channel=channel, public=bool(post.public)))
    if actions:
        yield messages.act(*actions, people=[speaker, *stated])
