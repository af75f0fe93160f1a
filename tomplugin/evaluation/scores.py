"""Outcomes, and the scores that sum them up."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from tomplugin.intervals import wilson_interval


@dataclass(frozen=True)
class Outcome:
    """How one question or phrase went."""

    case: str
    group: str
    right: bool
    asked: str = ""
    expected: str = ""
    got: str = ""
    kind: Literal["question", "heard", "hidden", "measure"] = "question"
    """A measure is reported by its `group`, and is no part of accuracy."""
    ability: str | None = None
    error: str | None = None
    """Why nothing came back. It counts against the score, and is never left out."""


@dataclass(frozen=True)
class Share:
    """A count out of a total."""

    count: int
    total: int

    @classmethod
    def of(cls, flags: Iterable[bool]) -> "Share":
        """Return the share of `flags` that are true."""
        listed = list(flags)
        return cls(sum(listed), len(listed))

    @property
    def rate(self) -> float:
        """The count as a fraction of the total."""
        return self.count / self.total if self.total else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which takes the items to be independent."""
        return wilson_interval(self.count, self.total)

    def as_json(self) -> dict[str, Any]:
        """Return the share as plain data."""
        interval = [round(end, 4) for end in self.interval]
        return asdict(self) | {"rate": round(self.rate, 4), "interval": interval}


@dataclass
class Usage:
    """What an arm asked of the model. A reply that came from disk counts as when it was made."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0


@dataclass
class ArmReport:
    """The outcomes of one arm, such as a model alone, on one suite."""

    name: str
    outcomes: list[Outcome]
    arm: str = "key-free"
    rules: str | None = None
    usage: Usage | None = None
    sealed: bool = False
    """Its text must not be shown, so it lists no misses."""
    coherent: bool = False
    waiting: int = 0
    """How many cases are left out because a batch reply that they need has not come."""
    figures: dict[str, float] = field(default_factory=dict)
    """Any other measurements, by name."""

    @property
    def totals(self) -> dict[str, Share]:
        """Those of accuracy, coherent, leaked, withheld and other measures that apply."""
        questions = self._of_kind("question")
        failed = {outcome.case for outcome in questions if not outcome.right}
        stories = {outcome.case for outcome in questions if self.coherent}
        totals = {
            "accuracy": Share.of(outcome.right for outcome in questions),
            "coherent": Share.of(story not in failed for story in stories),
            "leaked": Share.of(not outcome.right for outcome in self._of_kind("hidden")),
            "withheld": Share.of(not outcome.right for outcome in self._of_kind("heard")),
        }
        totals |= _shares((each.group, each.right) for each in self._of_kind("measure"))
        return {name: share for name, share in totals.items() if share.total}

    @property
    def groups(self) -> dict[str, Share]:
        """Accuracy by group."""
        return _shares((each.group, each.right) for each in self._of_kind("question"))

    @property
    def abilities(self) -> dict[str, Share]:
        """Accuracy by ability, where questions name one."""
        return _shares((each.ability, each.right) for each in self.outcomes if each.ability)

    @property
    def coherent_groups(self) -> dict[str, Share]:
        """By group, the share of stories with every question right."""
        if not self.coherent:
            return {}
        stories: dict[tuple[str, str], bool] = {}
        for each in self._of_kind("question"):
            stories[each.group, each.case] = stories.get((each.group, each.case), True) & each.right
        return _shares((group, right) for (group, _), right in stories.items())

    @property
    def errors(self) -> dict[str, int]:
        """How many outcomes each kind of error cost."""
        return dict(Counter(each.error.partition(":")[0] for each in self.outcomes if each.error))

    @property
    def misses(self) -> list[Outcome]:
        """The outcomes that are wrong, unless the suite is sealed."""
        return [] if self.sealed else [each for each in self.outcomes if not each.right]

    def as_json(self, *, misses: bool = False) -> dict[str, Any]:
        """Return the report as plain data, leaving out the parts that do not apply."""
        data: dict[str, Any] = {"name": self.name, "arm": self.arm, "rules": self.rules}
        data |= {name: share.as_json() for name, share in self.totals.items()}
        for part in ("groups", "abilities", "coherent_groups"):
            data[part] = {name: share.as_json() for name, share in getattr(self, part).items()}
        data |= {"errors": self.errors, "waiting": self.waiting, "figures": self.figures}
        data["usage"] = self.usage and asdict(self.usage)
        data["misses"] = misses and [asdict(miss) for miss in self.misses]
        return {name: value for name, value in data.items() if value}

    def _of_kind(self, kind: str) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.kind == kind]


def _shares(pairs: Iterable[tuple[str, bool]]) -> dict[str, Share]:
    flags: dict[str, list[bool]] = {}
    for name, right in pairs:
        flags.setdefault(name, []).append(right)
    return {name: Share.of(flags[name]) for name in sorted(flags)}


def same_answer(got: str, expected: str) -> bool:
    """Return whether two answers are equal, but for case, a leading article and `_` for a space."""
    return answer_key(got) == answer_key(expected)


def answer_key(answer: str) -> str:
    """Return the form in which answers are compared."""
    words = answer.casefold().replace("_", " ").split()
    return " ".join(words[1:] if len(words) > 1 and words[0] in ("a", "an", "the") else words)
