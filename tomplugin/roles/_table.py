"""A deck and its players: the events that deal it, and each player's posterior."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from random import Random

from tomplugin import narration
from tomplugin.beliefs.actions import Action, Enter, Happen, Witnesses
from tomplugin.beliefs.audiences import Audience
from tomplugin.beliefs.facts import HERE, Fact
from tomplugin.beliefs.names import checked, fold
from tomplugin.beliefs.views import View
from tomplugin.errors import InputError
from tomplugin.limits import MESSAGE_CHARACTERS, enforce
from tomplugin.recording import Recorder
from tomplugin.roles._deals import every_deal, own_deals
from tomplugin.roles._deck import Deck, Words, listed
from tomplugin.roles._deduction import deductions
from tomplugin.roles._evidence import Among, Claim, Clue, Evidence, Vote
from tomplugin.roles._facts import APPEARANCE, ROLE, claims_of, clues_in, fact_of
from tomplugin.roles._posterior import Posterior, weighed
from tomplugin.roles._reading import role_facts


class Table:
    """What is public about a game. It holds no secrets: those are events in your tracker.

    >>> from tomplugin import Tracker
    >>> table = Table(Deck({"wolf": 1, "villager": 2}, evil="wolf"), ["Ana", "Ben", "Cleo"])
    >>> tracker = Tracker()
    >>> _ = tracker.record(table.deal({"Ana": "villager", "Ben": "wolf", "Cleo": "villager"}))
    >>> table.posterior(tracker.view("Ana")).chances("wolf")
    {'Ana': 0.0, 'Ben': 0.5, 'Cleo': 0.5}
    """

    def __init__(self, deck: Deck, players: Iterable[str]) -> None:
        self.deck = deck
        self.players = tuple(checked(name, "player") for name in listed(players))
        if len(self.players) != len(deck):
            raise InputError(f"The deck has {len(deck)} cards for {len(self.players)} players.")
        if len(set(map(fold, self.players))) < len(self.players):
            raise InputError("Two players have the same name.")
        self._every = every_deal(deck, self.players)

    def shuffle(self, seed: int | str | None = None) -> dict[str, str]:
        """Return a role for each player, at random. The seed gives the deal away: guard it."""
        cards = list(Counter(self.deck.cards).elements())
        return dict(zip(self.players, Random(seed).sample(cards, len(cards)), strict=True))

    def deal(self, roles: Mapping[str, str]) -> list[Action]:
        """Return the actions that seat everyone, hand out these roles and show each its share.

        They end with what each player can then `deduce`.
        """
        dealt = {self._spelled(name): self.deck.role(role) for name, role in roles.items()}
        if Counter(dealt.values()) != +Counter(self.deck.cards):
            raise InputError("The roles dealt are not those of the deck, one for each player.")
        actions = list(self._night({name: dealt[name] for name in self.players}))
        scratch = Recorder()
        scratch.record(actions)
        return [*actions, *self.deduce(scratch.view())]

    def show(self, text: str, *evidence: Among | Vote, to: Words | None = None) -> Happen:
        """Return the action that shows evidence, in these words, to some players or to all."""
        audience = self.players if to is None else listed(to)
        return _shown(text, audience, (fact_of(each, self._every) for each in evidence))

    def deduce(self, reality: View) -> list[Action]:
        """Return the actions that give a tracker what the rules now let each player be sure of.

        Record them after hard evidence, so that questions and nested views agree with the
        posteriors. They have no words, and each rests on one player's view alone.
        """
        if not isinstance(reality, View) or reality.chain:
            raise InputError("Deductions are made for every player: pass `tracker.view()`.")
        return list(deductions(reality, self._every))

    def read(self, speaker: str, text: str) -> tuple[Fact, ...]:
        """Return what a remark claims about roles, as the `facts` of a `say`.

        It knows the deck's words, so it finds more than a tracker's reader alone, and it caches.
        """
        enforce("characters in a message", len(listed(text)[0]), MESSAGE_CHARACTERS)
        return role_facts(self._every, self._spelled(speaker), text)

    def claims(self, speaker: str, text: str) -> tuple[Claim, ...]:
        """Return what `read` finds, as evidence for `infer`."""
        return tuple(claims_of(self._spelled(speaker), self.read(speaker, text), self._every))

    def posterior(self, view: View, evidence: Iterable[Evidence] = ()) -> Posterior:
        """Return the posterior of a view, from it alone. `evidence` adds what everyone knows."""
        if not isinstance(view, View):
            raise InputError("A posterior is worked out from a view: pass `tracker.view(name)`.")
        if len(view.chain) > 1:
            own = View(view.lens._replace(chain=view.chain[:1]))
            return self.posterior(own, evidence).of(*view.chain[1:])
        clues = (*clues_in(view, self._every), *map(Clue, _checked(evidence)))
        return weighed(self._every, clues, *view.chain)

    def infer(
        self,
        evidence: Iterable[Evidence] = (),
        *,
        player: str | None = None,
        role: str | None = None,
        seen: Words = (),
        private: Iterable[Evidence] = (),
    ) -> Posterior:
        """Return a posterior with no tracker: a spectator's, or that of a `player` with a `role`.

        `evidence` is known to all. The player was also shown `seen`, and alone knows `private`.
        """
        clues, seen, private = tuple(map(Clue, _checked(evidence))), listed(seen), _checked(private)
        if player is None and role is None and not (seen or private):
            return weighed(self._every, clues)
        if player is None or role is None:
            raise InputError("A player's own posterior needs both `player` and `role`.")
        alone = Audience(frozenset([self._spelled(player)]))
        deals = own_deals(self._every, player, self.deck.role(role), seen)
        return weighed(deals, (*clues, *(Clue(each, alone) for each in private)), player)

    def _spelled(self, player: str) -> str:
        return self.players[self._every.seat(player)]

    def _night(self, roles: Mapping[str, str]) -> Iterator[Action]:
        deck = self.deck
        cards = [f"{role} ({count})" for role, count in deck.cards.items() if count]
        yield Enter(people=self.players, place=HERE, text="")
        yield _shown(f"{_and(roles)} sit down. In play: {_and(cards)}.", roles)
        for name, role in roles.items():
            text = f"{name}, your role is {role}, on the side of {deck.side(role)}."
            yield _shown(text, [name], [Fact(name, ROLE, role)])
        for name, role in roles.items():
            sight = [each for each in deck.sees[role] if deck.cards[each]]
            seen = [other for other, held in roles.items() if held in sight]
            # Those who are shown exactly one another wake together, and know that they do.
            together = role in sight and all(deck.sees[each] == deck.sees[role] for each in sight)
            if seen and (name == seen[0] or not together):
                looks = " or ".join(sight)
                facts = [Fact(other, APPEARANCE, looks) for other in seen]
                verb = "are each" if seen[1:] else "is"
                text = f"At night you see that {_and(seen)} {verb} {looks}."
                yield _shown(text, seen if together else [name], facts)


def _checked(evidence: Iterable[Evidence]) -> tuple[Evidence, ...]:
    if isinstance(evidence, Iterable):
        pieces = tuple(evidence)
        if all(isinstance(one, Claim) or hasattr(one, "log_likelihood") for one in pieces):
            return pieces
    raise InputError("Evidence is a flat list of `Among`, `Vote`, `Claim` or `Behaviour`.")


def _shown(text: str, audience: Iterable[str], facts: Iterable[Fact] = ()) -> Happen:
    return Happen(text=text, facts=tuple(facts), witnesses=Witnesses(only=tuple(audience)))


def _and(words: Iterable[str]) -> str:
    return narration.listed(list(words))
