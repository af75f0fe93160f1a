"""The clock that the benchmarks share."""

import time
from collections.abc import Callable


def seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    """Return the processor time of one call."""
    start = time.process_time()
    work(*arguments, **options)
    return time.process_time() - start
