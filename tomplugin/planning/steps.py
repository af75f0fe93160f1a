"""The six actions that a plan is made of."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from tomplugin.planning.task import Name


class _Step(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class EnterRoom(_Step):
    """A person who is outside every room enters one, and sees who and what is visible there."""

    action: Literal["enter_room"] = "enter_room"
    person: str
    room: str


class LeaveRoom(_Step):
    """A person leaves the room that they are in. Those who stay do not learn where they go."""

    action: Literal["leave_room"] = "leave_room"
    person: str
    room: str


class MoveObjectContainer(_Step):
    """A person puts an object into a closed container. All three must be in the same room."""

    action: Literal["move_object_container"] = "move_object_container"
    person: str
    object: str
    container: str


class LeaveContainer(_Step):
    """A person takes an object out of its container, and it then lies in the room."""

    action: Literal["leave_container"] = "leave_container"
    person: str
    object: str
    container: str


class MoveObjectRoom(_Step):
    """A person carries an object that is in no container to another room, seen in both rooms."""

    action: Literal["move_object_room"] = "move_object_room"
    person: str
    object: str
    room: str


class UpdateObjectState(_Step):
    """A person changes the state of an object in their room. Only those there learn of it."""

    action: Literal["update_object_state"] = "update_object_state"
    person: str
    object: str
    state: Name


Step = Annotated[
    EnterRoom
    | LeaveRoom
    | MoveObjectContainer
    | LeaveContainer
    | MoveObjectRoom
    | UpdateObjectState,
    Field(discriminator="action"),
]
"""One action of a plan."""
