"""Runs work on oxidd decision diagrams within the limits on nodes and time.

Most problems are tiny, so they borrow a small manager that is kept between calls. One that runs
out of nodes starts again in a fresh, larger one.
"""

import os
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeVar

from oxidd.bcdd import BCDDFunction, BCDDManager
from oxidd.util import DDMemoryError

from tomplugin.errors import LimitError
from tomplugin.logic.limits import Limits

T = TypeVar("T")

_SMALL_NODES = 1 << 15
_MOST_CACHE = 1 << 19  # unlike nodes, the cache is paid for when a manager is made
_SMALL_VARIABLES = 32
# By process id: a manager's threads do not survive a fork.
_idle: dict[int, deque[BCDDManager]] = {}


class Workspace:
    """One manager, used by one thread, with a deadline."""

    def __init__(self, manager: BCDDManager, nodes: int, deadline: float) -> None:
        self.manager = manager
        self.true = manager.true()
        self.false = manager.false()
        self._nodes = nodes
        self._collect_at = nodes // 2
        self._deadline = deadline

    def tick(self) -> None:
        """Call between operations: keeps to the deadline, and collects garbage when it is due."""
        if time.monotonic() > self._deadline:
            raise TimeoutError
        if self.manager.approx_num_inner_nodes() > self._collect_at:
            self.manager.gc()
            self._collect_at = (self._nodes + self.manager.num_inner_nodes()) // 2

    def fold(
        self, join: Callable[[BCDDFunction, BCDDFunction], BCDDFunction], parts: list[BCDDFunction]
    ) -> BCDDFunction:
        """Join neighbours pairwise, which keeps the diagrams in between small."""
        while len(parts) > 1:
            joined = []
            for index in range(1, len(parts), 2):
                self.tick()
                joined.append(join(parts[index - 1], parts[index]))
            parts = joined + parts[2 * len(joined) :]
        return parts[0]


def within_limits(work: Callable[[Workspace], T], variables: int, limits: Limits) -> T:
    """Return `work` done in a workspace with at least `variables` variables."""
    deadline = time.monotonic() + limits.seconds
    try:
        if variables <= _SMALL_VARIABLES and limits.nodes >= _SMALL_NODES:
            with suppress(DDMemoryError):
                return _in_small_manager(work, deadline)
        return _in_fresh_manager(work, variables, limits.nodes, deadline)
    except DDMemoryError:
        passed = f"{limits.nodes:,} decision diagram nodes"
    except TimeoutError:
        passed = f"{limits.seconds:g} s"
    raise LimitError(f"The check passed its limit of {passed}.")


def _manager(variables: int, nodes: int) -> BCDDManager:
    manager = BCDDManager(nodes, min(max(nodes // 4, 16), _MOST_CACHE), 1)
    manager.add_vars(variables)
    return manager


def _in_small_manager(work: Callable[[Workspace], T], deadline: float) -> T:
    idle = _idle.setdefault(os.getpid(), deque(maxlen=4))
    try:
        manager = idle.pop()
    except IndexError:
        manager = _manager(_SMALL_VARIABLES, _SMALL_NODES)
    result = work(Workspace(manager, _SMALL_NODES, deadline))
    idle.append(manager)
    return result


def _in_fresh_manager(
    work: Callable[[Workspace], T], variables: int, nodes: int, deadline: float
) -> T:
    # A single oxidd operation cannot be interrupted. On a thread of its own it cannot hold the
    # caller past the deadline, and the work stops at its next tick.
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work(Workspace(_manager(variables, nodes), nodes, deadline)))
        except BaseException as error:
            outcome.set_exception(error.with_traceback(None))  # the frames would pin the manager

    threading.Thread(target=run, name="tomplugin-check", daemon=True).start()
    return outcome.result(min(max(deadline - time.monotonic(), 0), threading.TIMEOUT_MAX))
