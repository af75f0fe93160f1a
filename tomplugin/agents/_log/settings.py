"""The settings of a conversation, which any node of a graph may state for all of them."""

import logging
from dataclasses import dataclass, field
from functools import reduce
from typing import TYPE_CHECKING, TypedDict

from langchain_core.language_models import BaseChatModel

from tomplugin import limits
from tomplugin.agents._log.format import LogSetup
from tomplugin.agents.messages import Names, names
from tomplugin.beliefs.names import refuse_lookalikes
from tomplugin.beliefs.people import display_names
from tomplugin.beliefs.rules import Rules, resolve
from tomplugin.caching import text_cache
from tomplugin.errors import InputError
from tomplugin.reading.reader import Reader
from tomplugin.recording import Recorder
from tomplugin.transacting import SharedRecorder

if TYPE_CHECKING:
    from tomplugin.tracker import Tracker

_logger = logging.getLogger("tomplugin")


class Options(TypedDict, total=False):
    """How a conversation is read."""

    rules: Rules | str
    """How people perceive, and whom they believe."""
    reader: Reader | None
    """What turns text into facts and actions. By default, the one that needs no model."""
    model: BaseChatModel | str | None
    """A model to read with, unless `reader` is given."""
    infer_presence: bool
    """Let "gotta run, bye" take its speaker away."""
    strict: bool
    """Refuse a message that was not made by `say`, `narrate` or their like."""
    tracker: "Tracker | None"
    """Keep the log there, for any number of threads, and not in the graph's state."""


@dataclass(frozen=True, eq=False)
class Settings:
    """What is declared, which goes into the log, and the reader and tracker, which do not."""

    setup: LogSetup = field(default_factory=LogSetup)
    reader: Reader | None = None
    tracker: "Tracker | None" = None

    @staticmethod
    def of(participants: Names | None, options: Options, agent: str | None = None) -> "Settings":
        """Return a node's arguments, checked."""
        if not (participants or options or agent):
            return AS_RECORDED
        if unknown := sorted(options.keys() - Options.__annotations__.keys()):
            raise InputError(f"There is no option {unknown[0]!r}.")
        people = () if participants is None else names(participants)
        if isinstance(participants, list | tuple) and len(people) < len(participants):
            _logger.warning(
                "A name that is listed twice is one person. Tell two apart by `Person`."
            )
        limits.enforce("participants", len(people), limits.PARTICIPANTS)
        refuse_lookalikes(people)
        setup = LogSetup(
            rules=resolve(options["rules"]) if "rules" in options else None,
            participants=people,
            agents=(agent,) if agent else (),
            infer_presence=options.get("infer_presence", False),
            strict=options.get("strict", False),
            names=tuple(display_names((*people, agent)).items()),
        )
        reader, tracker = options.get("reader"), options.get("tracker")
        if not isinstance(tracker, SharedRecorder | None):
            raise InputError(f"`tracker` is a Tracker, not {type(tracker).__name__}.")
        if reader is None and options.get("model") is not None:
            reader = Recorder(model=options["model"]).reader
        return Settings(setup, reader, tracker)

    @staticmethod
    @text_cache(maxsize=128)
    def merged(*every: "Settings") -> "Settings":
        """Return the settings of several nodes as one."""
        if len({one.setup.rules for one in every} - {None}) > 1:
            raise InputError("The nodes of one graph cannot have different `rules`.")
        reader = next((one.reader for one in every if one.reader is not None), None)
        if len(trackers := {one.tracker for one in every} - {None}) > 1:
            raise InputError("The nodes of one graph cannot have different trackers.")
        setup = reduce(LogSetup.plus, (one.setup for one in every))
        return Settings(setup, reader, next(iter(trackers), None))


AS_RECORDED = Settings()
"""Adds nothing to what the log already declares."""
