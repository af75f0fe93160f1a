"""Confidence intervals for scores and win rates."""

from math import sqrt

_Z_95 = 1.959964


def wilson_interval(hits: int, trials: int) -> tuple[float, float]:
    """Return the 95% Wilson interval of a proportion, taking the trials to be independent."""
    if not trials:
        return 0.0, 1.0
    centre = hits + _Z_95**2 / 2
    spread = _Z_95 * sqrt(hits * (trials - hits) / trials + _Z_95**2 / 4)
    total = trials + _Z_95**2
    return max(0.0, (centre - spread) / total), min(1.0, (centre + spread) / total)
