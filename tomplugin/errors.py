"""The errors that tomplugin raises. Each message is one line that names the cause."""


class TomError(Exception):
    """The base of every error that tomplugin raises."""


class InputError(TomError, ValueError):
    """An argument, text or file cannot be used as given."""

    message_id: str | None = None
    """The id of the message that a graph refused, if that is what went wrong."""
    message_ids: tuple[str, ...] = ()
    """That id, and those of any other messages that were refused with it."""
    _marks: tuple[str, ...] = ()

    def __repr__(self) -> str:
        # A checkpointer saves this text, from which the next run learns what was refused.
        return " ".join((super().__repr__(), *self._marks))


class UnknownNameError(InputError):
    """A person, channel or event is not known."""


class QuestionError(InputError):
    """A question cannot be read."""


class LimitError(InputError):
    """An input is past one of the stated limits."""


class StorageError(TomError):
    """A saved log or a database cannot be written or opened."""


class ModelError(TomError):
    """A model failed, refused, gave an unusable reply or cannot be fetched."""
