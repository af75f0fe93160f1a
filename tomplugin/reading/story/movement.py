"""Clauses that say where people go or are."""

from tomplugin.beliefs.actions import Enter, Leave
from tomplugin.beliefs.facts import HERE
from tomplugin.english.lexicon import (
    ADJECTIVES,
    MODIFIERS,
    NOUNS,
    PERSON_NOUNS,
    inflection,
)
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.passages import (
    arrive,
    depart,
    go_to,
    is_premature,
    is_somewhere,
    place_after,
)
from tomplugin.reading.story.phrases import Noun
from tomplugin.reading.story.stage import Stage
from tomplugin.reading.story.things import core

_TOWARD = ("into", "to", "inside", "in", "at", "onto", "toward", "towards", "for")
_FROM = ("out of", "from", "away from", "outside", "outside of", "off")
_AT = ("in", "at", "inside", "within", "around", "on", "inside of", "through", "about")
_OUTWARD = {"out", "off", "away", "outside", "outdoors", "upstairs", "downstairs", "next door",
            "abroad", "elsewhere"}  # fmt: skip
_INWARD = {"in", "back", "inside", "indoors", "here"}
_PASSAGES = ("arrival", "entrance", "entry", "return", "exit", "departure")
_OUTINGS = ("bath", "shower", "walk", "stroll", "swim", "break", "lift", "bus", "train", "taxi")


def read_movement(stage: Stage, clause: Clause, actors: list[str]) -> bool:
    """Read an arrival, a departure, a summons or someone's whereabouts."""
    if is_premature(stage, clause):
        return False
    if clause.act == "follow" and _follows(stage, clause):
        return True
    if clause.does("summon") and clause.objects and _summons(stage, clause, actors):
        return True
    if not actors or (
        clause.verb.passive and not clause.does("stay", "locate", "summon", "go", "lie")
    ):
        return False
    company = [*clause.qualifiers, *clause.phrases]
    along = next(
        (n for word, n in company if word in ("with", "along with", "together with")), None
    )
    movers = list(dict.fromkeys([*actors, *stage.people.of(along, actors)]))
    if clause.verb.word == "go" and clause.verb.passive and not clause.phrases:
        return depart(stage, clause, actors, None)
    if clause.act == "cross" and clause.objects and clause.objects[0].head == "threshold":
        noun = clause.objects[0].of or place_after(stage, clause, _TOWARD)
        return arrive(stage, clause, movers, stage.place_named(noun) if noun else None)
    if clause.act == "make" and clause.objects and clause.objects[0].word == "it":
        goal = place_after(stage, clause, _TOWARD)
        return goal is not None and go_to(stage, clause, movers, goal)
    if clause.does("depart") and _departure(stage, clause, movers):
        return True
    if clause.act == "answer" and clause.objects and clause.objects[0].head in ("door", "doorbell"):
        return depart(stage, clause, actors, None)
    if (
        clause.act in ("have", "take", "catch")
        and clause.objects
        and clause.objects[0].head in _OUTINGS
    ):
        return clause.verb.text != "has" and depart(stage, clause, actors, None)
    if clause.verb.passive and clause.does("summon"):
        called = any(word == "for" and n.head in NOUNS["errand"] for word, n in clause.phrases)
        if called or clause.marks & _OUTWARD:
            return depart(stage, clause, actors, None)
    if (clause.does("go", "arrive") or clause.verb.word == "go") and _journey(
        stage, clause, movers
    ):
        return True
    return _whereabouts(stage, clause, actors) or _by_direction(stage, clause, movers)


def read_passage(stage: Stage, clause: Clause) -> bool:
    """Read "Ben's arrival" and "the departure of Ben", which the tagger finds only at times."""
    for noun in filter(None, (clause.subject, *clause.nouns())):
        whose = noun.owner or noun.of
        awaited = noun is clause.phrase("for", "until")
        if awaited or not (whose and whose.proper and noun.head in _PASSAGES):
            continue
        if movers := stage.people.of(whose):
            if noun.head in ("exit", "departure"):
                return depart(stage, clause, movers, None)
            return arrive(stage, clause, movers, None)
    return False


def _follows(stage: Stage, clause: Clause) -> bool:
    """Read "Ben followed" and "followed by Ben", which go the way of the move before."""
    last = stage.beats[-1] if stage.beats else None
    if not (last and last.kind in (Enter, Leave) and (last.clause or last.echoes)):
        return False
    movers = stage.people.of(clause.phrase("by") or clause.subject, last.actors)
    if not movers or movers == last.actors:
        return False
    if last.kind is Leave:
        return depart(stage, clause, movers, None)
    return arrive(stage, clause, movers, last.place)


def is_gone(stage: Stage, clause: Clause, actors: list[str]) -> bool:
    """Read "is no longer in the hall" and "wasn't there"."""
    if clause.act != "be" or clause.objects or clause.verb.modal:
        return False
    noun = clause.phrase("in", "inside", "at")
    if noun and stage.things.is_place(noun):
        there = stage.where.get(actors[0]) in (HERE, stage.place_named(noun))
        return there and depart(stage, clause, actors, noun)
    if clause.marks & {"there", "here", "present", "around", "home"} and not clause.phrases:
        return depart(stage, clause, actors, None)
    return False


def _by_direction(stage: Stage, clause: Clause, movers: list[str]) -> bool:
    """With any verb, "into the hall" is an arrival and "out of the hall" a departure."""
    if clause.does("say", "perceive", "feel", "believe", "give") or clause.verb.passive:
        return False
    carried = [core(noun) for noun in clause.objects]
    if any(not _is_oneself(noun) for noun in carried if not stage.things.is_place(noun)):
        return False
    for word, noun in clause.phrases:
        doorway = noun.of if noun.head in NOUNS["opening"] else None
        if doorway and stage.things.is_place(doorway) and clause.does("go"):
            noun, word = (
                doorway,
                "out of" if stage.where.get(movers[0]) == stage.place_named(doorway) else "into",
            )
        if stage.things.is_place(noun):
            if word in ("out of", "from", "away from"):
                return depart(stage, clause, movers, noun)
            if word in ("into", "to") or (word in ("in", "inside") and clause.does("go")):
                return go_to(stage, clause, movers, noun)
    if (
        carried
        and stage.things.is_place(carried[0])
        and (
            clause.does("reach")
            or (inflection(clause.verb.text) is None and movers[0] not in stage.where)
        )
    ):
        return go_to(stage, clause, movers, carried[0])
    return False


def _is_oneself(noun: Noun) -> bool:
    reflexive = noun.pronoun and "sel" in noun.word
    return reflexive or noun.head in NOUNS["body"] | NOUNS["abstract"] or noun.head in _PASSAGES


def _departure(stage: Stage, clause: Clause, movers: list[str]) -> bool:
    origin = place_after(stage, clause, _FROM)
    if "behind" in clause.marks and not clause.objects:
        return False
    if clause.act == "take off" and not stage.hints.allow("go"):  # people also take off hats
        return False
    if clause.objects and " " not in clause.act:
        left = core(clause.objects[0])
        if clause.inner and clause.inner[0].verb.form != "infinitive":
            return False
        listed = stage.things.is_place(left) or left.head in NOUNS["scene"] | NOUNS["event"]
        person = left.word in ("him", "her", "them") or left.name in stage.people
        if not clause.verb.finite and (not listed or "behind" in clause.marks):
            return False
        if (
            listed
            or (is_somewhere(stage, left) and clause.verb.word != "leave")
            or left.head in ("pantry", "closet")
            or "_" in left.word
        ):
            origin = left
        elif not (person or left.head in NOUNS["time"]) or clause.phrases:
            return False
    elif clause.objects:
        if clause.act in ("take off", "hang up"):
            return False
        origin = origin or clause.objects[0].of or place_after(stage, clause, ("to",))
        return depart(stage, clause, movers, origin)
    goal = place_after(stage, clause, ("for", "to", "into"))
    if goal and stage.things.is_place(goal):
        return go_to(stage, clause, movers, goal)
    return depart(stage, clause, movers, origin)


def _journey(stage: Stage, clause: Clause, movers: list[str]) -> bool:
    marks, verb = clause.marks, clause.verb.word
    goal, origin = place_after(stage, clause, _TOWARD), place_after(stage, clause, _FROM)
    objects = [n for n in clause.objects if n.head not in NOUNS["time"] | NOUNS["errand"]]
    if objects and " " not in clause.act:
        if not clause.does("arrive") and (
            objects[0].determiner or not stage.things.is_place(objects[0])
        ):
            return False
        if stage.people.of(objects[0], movers) and verb in ("join", "rejoin", "visit"):
            host = stage.where.get(stage.people.of(objects[0])[0])
            return arrive(stage, clause, movers, stage.place_named(goal) if goal else host)
        if verb in ("join", "rejoin") and not stage.things.is_place(objects[0]):
            return arrive(stage, clause, movers, stage.place_named(goal) if goal else None)
        entered = verb in ("enter", "reenter", "re-enter")
        if entered and (objects[0].head in NOUNS["setting"] or objects[0].name[0].isdigit()):
            return False
        if not entered and not is_somewhere(stage, objects[0]):
            return False
        goal = objects[0]
    if verb in ("appear", "reach") and not goal and (marks or clause.inner or clause.phrases):
        return False
    if goal and clause.phrase("in") is goal and clause.does("stay"):
        return False
    if goal:
        return go_to(stage, clause, movers, goal)
    comes = verb in ("come", "return", "get") or clause.does("arrive")
    words = {word for word, _ in clause.phrases}
    if verb in ("go", "head", "run") and marks & _INWARD and movers[0] in stage.at(stage.scene):
        return depart(stage, clause, movers, None)
    if (
        marks & _INWARD or ("home" in marks and comes) or (comes and verb != "get" and not origin)
    ) and (verb in ("come", "return", "get") or clause.does("arrive") or "back" not in marks):
        if "across" in words or (
            verb == "come"
            and (clause.inner or clause.verb.form == "gerund")
            and not marks & {*_INWARD, "home"}
        ):
            return False
        return arrive(stage, clause, movers, None)
    if (
        origin
        and comes
        and verb != "get"
        and origin is clause.phrase("from")
        and stage.where.get(movers[0]) != stage.place_named(origin)
    ):
        return arrive(stage, clause, movers, None)
    if verb == "return" and not origin:
        return arrive(stage, clause, movers, None)
    errand = any(noun.head in NOUNS["errand"] for noun in clause.nouns()) or any(
        inner.verb.text in NOUNS["errand"]
        or (inner.verb.form == "infinitive" and verb in ("go", "head") and not inner.does("sleep"))
        for inner in clause.inner
    )
    outward = marks & _OUTWARD or "home" in marks or words & {"out", "off", "out of", "outside"}
    gone = clause.verb.text in ("went", "gone", "goes") and not (
        clause.inner or clause.phrases or marks & ADJECTIVES or "on" in marks
    )
    gone |= verb in ("go", "head") and any(
        w == "to" and not (n.determiner or n.pronoun or n.proper or n.owner)
        for w, n in clause.phrases
    )
    gone &= stage.hints.allow("go", "away") or not clause.objects
    if origin or outward or gone or (errand and verb != "get"):
        return depart(stage, clause, movers, origin)
    return False


def _summons(stage: Stage, clause: Clause, actors: list[str]) -> bool:
    """Read "sent them out", "called Ben back in" and "drew Ana into the pantry"."""
    first = clause.objects[0]
    if clause.act == "let" and clause.inner:
        return False
    walked = clause.act == "walk" or (clause.verb.word == "take" and "out" in clause.marks)
    if first.head == "dog" and walked and actors:
        return depart(stage, clause, actors, None)
    if first.word == "them" and clause.does("put") and clause.verb.word != "send":
        return False
    goal = place_after(stage, clause, ("into", "to"))
    outward = clause.marks & _OUTWARD or clause.phrase("out of")
    if not (goal or outward or clause.marks & _INWARD):
        return False
    if not (others := stage.people.of(first, actors)):
        return False
    stage.settle(actors, early=True)
    if clause.verb.word in ("send", "order", "shoo", "kick", "throw") or not (goal or outward):
        movers = others
    else:
        movers = [*actors, *others] if clause.verb.word not in ("call", "invite") else others
    if goal:
        stage.settle(others, early=True)
        place = stage.place_named(goal)
        stage.voice(stage.enter(movers, place, destination_seen=True))
        stage.scene = stage.scene if stage.at(stage.scene) else place
        return True
    if outward:
        return depart(stage, clause, movers, None)
    return arrive(stage, clause, movers, stage.where.get(actors[0]) if actors else None)


def _is_absent(stage: Stage, clause: Clause) -> bool:
    """Whether a state such as "away", "on holiday" or "at the dentist" takes someone elsewhere."""
    if clause.marks & MODIFIERS["absent"] or clause.phrase("out of", "away from", "outside"):
        return True
    for word, noun in clause.phrases:
        errand = noun.head in NOUNS["errand"] and (noun.head != "bed" or not noun.determiner)
        if errand and word in ("in", "at", "on"):
            return True
        elsewhere = noun.head in PERSON_NOUNS or is_somewhere(stage, noun) or not noun.determiner
        if word == "at" and clause.link in ("while", "when") and elsewhere:
            return noun.head not in NOUNS["time"] and not noun.pronoun
    return False


def _whereabouts(stage: Stage, clause: Clause, actors: list[str]) -> bool:
    """Read "is in the hall", "was away" and "is back"."""
    stative = clause.does("stay", "locate", "lie") or clause.verb.form == "gerund"
    if not stative or (clause.objects and clause.verb.form != "gerund"):
        return False
    named = (n for w, n in clause.phrases if w.lstrip("^") in _AT and stage.things.is_place(n))
    noun = next(named, None)
    if noun is None and clause.does("stay", "locate"):
        if _is_absent(stage, clause):
            return depart(stage, clause, actors, None)
        if any(word == "on" and noun.head == "way" for word, noun in clause.phrases):
            return False
        if clause.marks & {"back", "here", "home"} and clause.act == "be":
            return arrive(stage, clause, actors, None)
        noun = place_after(stage, clause, ("inside", "within")) or clause.phrase("in")
        if noun and not ("_" in noun.word or core(noun).head in ("pantry", "closet")):
            noun = None
    if noun is None or not clause.verb.finite:
        return False
    place = stage.place_named(noun)
    if len(actors) > 1 and all(stage.where.get(person) == HERE for person in actors):
        place = stage.name_scene(place)
    if all(stage.where.get(person) == place for person in actors):
        return False
    stage.learned.residents += [person for person in actors if person not in stage.where]
    deserted = stage.at(stage.scene).issubset(actors) and not stage.things.locations
    if deserted or (stage.scene not in stage.opened_at and not stage.at(stage.scene)):
        stage.scene = place
    stage.voice(stage.enter(actors, place))
    return True
