"""Turns a post, the plain JSON that the shared assistant takes, into messages."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any
from uuid import uuid4

from langchain_core.messages import BaseMessage
from langgraph.channels import EphemeralValue
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tomplugin import limits
from tomplugin.agents import messages
from tomplugin.agents._log.granting import NOT_OWN, wrote_directly
from tomplugin.beliefs.actions import Action, Enter, Leave, Membership
from tomplugin.beliefs.facts import HERE
from tomplugin.beliefs.names import checked, fold, same
from tomplugin.beliefs.people import Person, identified
from tomplugin.beliefs.scene import Scene
from tomplugin.beliefs.world import World
from tomplugin.errors import InputError
from tomplugin.validation import first_problem

GROUP = "group"
"""The channel of posts that name none. Its members are addressed while away."""


class PostChannel(EphemeralValue[Any]):
    """Gives a post its id as it is saved, so that a rewound thread finds it recorded."""

    __slots__ = ()

    def update(self, values: Sequence[Any]) -> bool:
        return super().update(
            [v | {"id": v.get("id") or str(uuid4())} if isinstance(v, dict) else v for v in values]
        )


class Post(BaseModel):
    """Something that one person writes or does."""

    model_config = ConfigDict(extra="forbid", strict=True)

    speaker: str
    id: str
    key: str | None = None
    text: str | None = Field(None, max_length=limits.MESSAGE_CHARACTERS)
    channel: str | None = None
    direct: bool = False
    secret: bool = False
    away: bool = False
    time: datetime | None = Field(None, strict=False)
    reply_to: str | None = None
    share_with: list[str] = []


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
    if post.direct and post.channel is not None:
        raise InputError("A post is `direct` or goes to a `channel`, not both.")
    return post


def posted(post: Post, world: World, assistant: str) -> Iterator[BaseMessage]:
    """Yield the messages for a post. Writing directly does not bring anyone back to the group."""
    speaker = Person(post.key, post.speaker) if post.key else post.speaker
    handle = identified(world.log, str(speaker), is_key=bool(post.key))
    channel = GROUP if post.channel is None else messages.name(post.channel)
    is_new = post.id not in world.log.sources
    if post.share_with:
        is_own = post.direct and post.text is not None
        if not (is_own if is_new else wrote_directly(world.log, handle, post.id)):
            raise InputError(NOT_OWN)
    if is_new and (post.away or not post.direct):
        yield from _arrival(speaker, handle, channel, world.scene, assistant)
    if post.text is not None:
        stated: dict[str, Any] = {"to": assistant} if post.direct else {"channel": channel}
        stated |= post.model_dump(include={"id", "secret", "time", "reply_to"})
        yield messages.say(speaker, post.text, **stated)
    if post.share_with:
        yield messages.grant(post.id, post.share_with, by=speaker)
    if post.away:
        yield messages.act(Leave(people=(handle,), text=""), id=f"{post.id}/away")


def _arrival(
    stated: str, handle: str, channel: str, scene: Scene, assistant: str
) -> Iterator[BaseMessage]:
    """Make the speaker present, and a member. All who are present are members of the group."""
    speaker = scene.people.get(fold(handle), handle)
    actions: list[Action] = []
    if speaker not in scene.whereabouts:
        actions.append(Enter(people=(handle,), place=HERE, text=""))
    wanted = {speaker, assistant, *(scene.whereabouts if channel == GROUP else ())}
    if joining := sorted(wanted - scene.channels.get(fold(channel), frozenset())):
        people = tuple(handle if one == speaker else one for one in joining)
        actions.append(Membership(channel=channel, people=people, text=""))
    if actions:
        yield messages.act(*actions, people=stated)
