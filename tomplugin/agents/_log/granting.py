"""Who may change what others may be told: the host, or a person for their own direct message."""

from langchain_core.messages import BaseMessage

from tomplugin.agents._log.labels import MessageLabel
from tomplugin.beliefs.actions import Action, Grant, Membership, Mute, Publish, Trust
from tomplugin.beliefs.log import Log
from tomplugin.beliefs.names import same
from tomplugin.beliefs.people import identified
from tomplugin.errors import InputError

NOT_OWN = "A person can pass on only a direct message of their own."
"""The same words serve for an unknown id, so that trying ids reveals nothing."""


def is_grant(action: Action) -> bool:
    """Return whether an action changes who may be told of something."""
    if isinstance(action, Membership):
        return action.history or action.public
    return isinstance(action, Grant | Publish)


def check_grants(log: Log, message: BaseMessage, label: MessageLabel) -> None:
    """Refuse a grant that comes from a model, or from a person whose message it is not."""
    if message.type != "human" and any(isinstance(one, Mute | Trust) for one in label.actions):
        raise InputError("A model cannot change who may speak, or whom others trust.")
    for action in filter(is_grant, label.actions):
        if message.type != "human":
            raise InputError("A model cannot change who may be told of something.")
        if label.by is not None:
            person = identified(log, label.by, is_key=label.by in label.names)
            if not (isinstance(action, Grant) and wrote_directly(log, person, action.id)):
                raise InputError(NOT_OWN)


def wrote_directly(log: Log, person: str, source: str) -> bool:
    """Return whether a source is a person's own direct message."""
    speeches = [event.speech for event in log.standing(source) if event.text]
    return bool(speeches) and all(
        one and one.private and not one.reported and same(one.speaker, person) for one in speeches
    )
