"""Who observes which fact: what the puzzle says, and otherwise what the kind of fact suggests."""

from tomplugin.logic.english.scene import WORLD, PuzzleScene
from tomplugin.logic.english.traits import Seen, Trait


class Sight:
    """What a puzzle says about seeing, before anything is announced."""

    def __init__(self, scene: PuzzleScene) -> None:
        self.scene = scene
        self.mirror = False
        self.sees: dict[tuple[str, str], bool] = {}
        """By viewer and the person in view."""
        self.stated: dict[tuple[str, str], bool] = {}
        """By viewer and atom. These override all else."""

    def observations(self) -> tuple[dict[str, list[str]], list[str]]:
        """The atoms that each person observes, and the guesses on which that rests."""
        scene = self.scene
        observed: dict[str, list[str]] = {person: [] for person in scene.people}
        kinds, guesses = self._kinds()
        for owner, trait in scene.facts():
            fact = scene.wording(owner, trait)
            for viewer, seen in observed.items():
                usually = owner != WORLD and self._usually(viewer, owner, kinds[trait])
                if self.stated.get((viewer, fact), usually):
                    seen.append(fact)
        return observed, guesses

    def _kinds(self) -> tuple[dict[Trait, Seen | None], list[str]]:
        scene, granted = self.scene, {fact for (_, fact), seen in self.stated.items() if seen}
        kinds: dict[Trait, Seen | None] = {}
        guesses = []
        for trait in scene.basic_traits():
            related = (
                other.seen for other in scene.traits if scene.topic(other) == scene.topic(trait)
            )
            kind = scene.dealt.get(trait.thing, "unknown")
            if kind == "unknown":
                kind = next((seen for seen in related if seen != "unknown"), "unknown")
            spoken_of = any(scene.wording(owner, trait) in granted for owner in scene.people)
            if kind == "unknown" and not spoken_of:
                kind = "outward" if trait.thing else "inward"
                who = "those who see a person" if trait.thing else "only a person themself"
                guesses.append(f"{who} can tell whether {scene.wording('that person', trait)}")
            kinds[trait] = kind
        return kinds, guesses

    def _usually(self, viewer: str, owner: str, kind: Seen | None) -> bool:
        if kind == "outward":
            return self.sees.get((viewer, owner), self.mirror and viewer == owner)
        return kind is None or (kind == "inward" and viewer == owner)
