"""A slow, obvious checker over explicit possible worlds, and random problems to try it on.

It shares nothing with the real one: formulas are tuples, which `text` writes out in full brackets.
"""

from itertools import combinations
from typing import NamedTuple


def subsets(items):
    items = list(items)
    return [frozenset(c) for size in range(len(items) + 1) for c in combinations(items, size)]


class Model(NamedTuple):
    worlds: tuple
    observes: dict
    told: tuple = ()
    """For each private announcement: its hearers, the worlds where it held, and whether it does."""

    def alike(self, agents, state):
        """The worlds, each with what was told there, that `agents` cannot tell from `state`."""
        seen = frozenset().union(*(self.observes[agent] for agent in agents))
        return [
            (
                self._replace(told=tuple((h, where, world in where) for h, where, _ in self.told)),
                world,
            )
            for world in self.worlds
            if world & seen == state & seen
            and all(
                (world in where) == held for h, where, held in self.told if set(h) & set(agents)
            )
        ]


def holds(model, state, formula):
    op, *parts = formula
    if op == "atom":
        return parts[0] in state
    if op in ("Forall", "Exists"):
        bound, body = parts
        each = (holds(model, state - set(bound) | true, body) for true in subsets(bound))
        return all(each) if op == "Forall" else any(each)
    if op in ("knows", "distknow", "comknow"):
        agents, link, body = parts
        places = reachable(model, state, agents) if op == "comknow" else model.alike(agents, state)
        values = {holds(there, world, body) for there, world in places}
        return len(values) < 2 if link == "whether" else False not in values
    if op == "announce":
        return announced(model, state, *parts)
    values = [holds(model, state, part) for part in parts]
    return {
        "Top": True,
        "Bot": False,
        "~": not any(values),
        "&": all(values),
        "AND": all(values),
        "|": any(values),
        "OR": any(values),
        "XOR": sum(values) % 2 == 1,
        "ONEOF": sum(values) == 1,
        "->": values != [True, False],
        "iff": len(set(values)) == 1,
    }[op]


def reachable(model, state, agents):
    found, waiting = {}, [(model, state)]
    while waiting:
        here, world = waiting.pop()
        for agent in agents:
            for there, other in here.alike([agent], world):
                if other not in found:
                    found[other] = there
                    waiting.append((there, other))
    return [(there, world) for world, there in found.items()]


def announced(model, state, box, hearers, mark, news, body):
    held = holds(model, state, news)
    if mark == "!" and not held:
        return box
    where = frozenset(world for there, world in everywhere(model) if holds(there, world, news))
    if hearers:
        return holds(model._replace(told=(*model.told, (hearers, where, held))), state, body)
    kept = tuple(world for world in model.worlds if (world in where) == held)
    return holds(model._replace(worlds=kept), state, body)


def everywhere(model):
    return model.alike([], frozenset())


def text(formula):
    op, *parts = formula
    if op == "atom":
        return str(parts[0])
    if op in ("Top", "Bot"):
        return op
    if op in ("Forall", "Exists"):
        return f"({op} {listed(parts[0])} {text(parts[1])})"
    if op in ("knows", "distknow", "comknow"):
        return f"({listed(parts[0])} {op} {parts[1]} {text(parts[2])})"
    if op == "announce":
        box, hearers, mark, news, body = parts
        opener, closer = "[]" if box else "<>"
        return f"({opener}{listed(hearers)} {mark} {text(news)}{closer} {text(body)})"
    if op == "~":
        return f"(~{text(parts[0])})"
    if op.isupper():
        return f"{op}({', '.join(map(text, parts))})"
    return f"({text(parts[0])} {op} {text(parts[1])})"


def listed(items):
    return ",".join(map(str, items))


def random_formula(chance, atoms, agents, depth):
    """Quantifiers get plain bodies: they leave the lawful worlds, where knowing has no meaning."""

    def part(among=agents):
        return random_formula(chance, atoms, among, depth - 1)

    def some(items):
        return tuple(chance.sample(items, chance.randint(1, len(items))))

    if depth == 0 or chance.random() < 0.1:
        leaf = ("atom", chance.choice(atoms))
        return leaf if chance.random() < 0.9 else (chance.choice(["Top", "Bot"]),)
    plain = ["~", "&", "|", "->", "iff", "AND", "OR", "XOR", "ONEOF", "Forall", "Exists"]
    modal = ["knows"] * 5 + ["distknow", "comknow"] * 2 + ["announce"] * 7
    op = chance.choice(plain + modal if agents else plain)
    if op == "announce":
        hearers = some(agents) if chance.random() < 0.5 else ()
        return (op, chance.random() < 0.6, hearers, chance.choice(["!", "?!"]), part(), part())
    if op in modal:
        group = some(agents)[: 1 if op == "knows" else None]
        return (op, group, chance.choice(["that", "whether"]), part())
    if op in ("Forall", "Exists"):
        return (op, some(atoms), part([]))
    count = 1 if op == "~" else chance.randint(1, 3) if op.isupper() else 2
    return (op, *(part() for _ in range(count)))


def random_problem(chance):
    """SMCDEL text up to its queries, the same as a model, and a formula."""
    atoms, agents = list(range(chance.randint(1, 4))), ["a", "b", "c"][: chance.randint(1, 3)]
    law = random_formula(chance, atoms, [], 2) if chance.random() < 0.6 else ("Top",)
    observes = {agent: chance.sample(atoms, chance.randint(1, len(atoms))) for agent in agents}
    worlds = tuple(state for state in subsets(atoms) if holds(None, state, law))
    seen = " ".join(f"{agent}: {listed(observes[agent])}" for agent in agents)
    head = f"VARS {listed(atoms)} LAW {text(law)} OBS {seen}"
    return head, Model(worlds, observes), random_formula(chance, atoms, agents, 4)
