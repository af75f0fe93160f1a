"""Stage directions that move people in or out: "(Ben leaves)", "*Ana is back*"."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from tomplugin.beliefs.names import fold
from tomplugin.reading.formats.audiences import names_in

Way = Literal["in", "out", "hiding", "inattentive", "attentive"]

_MOTION = (
    r"(?:go(?:es|ing)?|gone|went|c[oa]m(?:es?|ing)|ran|(?:walk|step|head|run|rush|hurr[yi]|storm"
    r"|dash|slip|pop|nip|duck|wander|stroll|march|sneak|burst|barg|stomp|driv|mov|jump|hop|shuffl"
    r"|limp|trudg|stumbl|bolt|rac|dart|saunter|creep|tipto|sweep|strid|pad|trot|climb|scurr[yi]"
    r"|swan|breez|flounc|jog|sprint|amble|disappear)(?:[pn]?(?:e?[sd]|ing)|e)?)(?: \w+ly)?"
)
_SCENE = (
    r"(?:the |this )?(?:\w+ )?(?:call|chat|meeting|conversation|discussion|room|channel|group|line"
    r"|voice|server|party|session|office|table|others|them)"
)
_FURNITURE = (
    r"(?:the |a |his |her |their )?(?:\w+ )?(?:window|table|desk|\w*board|sofa|couch|chair|seat"
    r"|shelf|fridge|sink|stove|drawer|fire\w*|screen|front|back|next|podium|mirror|cabinet|box)\b"
)
_EARPHONES = r"(?:\w+ ){0,2}(?:headphones|earbuds|earphones)"
_WAYS: dict[Way, str] = {
    "hiding": (
        r"eavesdrop\w*|overhear\w*|(?:secretly|quietly) (?:listen|watch)\w*"
        r"|(?:listen|watch)\w* (?:in\b|at|from|through|behind|outside|secretly)"
        r"|hid(?:es|ing)? (?:behind|under|in|outside)"
    ),
    "inattentive": (
        r"(?:f[ae]ll\w* |fast )?asleep|(?:doz|nod|drift)\w+ off|zon\w+ out|deafen\w*"
        rf"|put\w* (?:on )?{_EARPHONES}|(?:tak\w+|took) (?:\w+ ){{0,2}}headset"
    ),
    "attentive": (
        r"w[ao]k\w+|undeafen\w*|put\w* (?:\w+ ){0,2}headset"
        rf"|(?:tak\w+|took|remov\w+|pull\w+) {_EARPHONES}"
    ),
    "in": (
        r"(?:re-?)?(?:enter|join|arriv|appear|connect)(?:e?s|ed|ing|e)?\b"
        r"(?! (?:in|to be|the (?:code|password|number|pin))\b(?! the \w+way))"
        r"|arriv\w+ in\b|return(?:s|ed|ing)?\b(?! (?:the|a|his|her|it)\b)"
        rf"|back\b(?! (?:away|out|off))|(?:{_MOTION}|gets?|got) "
        rf"(?:back\b(?! (?:out|to (?!{_SCENE})))|in\b|inside|into {_SCENE}|on\b)"
        r"|c[oa]m(?:es?|ing) (?:into|over|down|up|home|online|through)|(?:show|turn)\w* up$"
        r"|online|here$|(?:log|sign|dial|call|tun)\w* (?:back )?(?:in|on)\b"
        r"|(?:added|admitted|let in|brought in)(?:$| to| by)|sit\w* back down"
        r"|(?:pok|stick|pop|put)\w* \w+ head (?:in|round|around)"
    ),
    "out": (
        r"(?:leav(?:es?|ing)|left)"
        r"(?=$| (?:\w+ly|for|to|with|early|again|in|without|through|at|by|unnoticed|unseen)\b"
        rf"| {_SCENE}| the \w+(?: \w+)?(?:$| (?:to|for|with)\b))"
        r"|(?:exit|depart|disconnect|disappear|vanish|withdraw|retir)(?:e?s|ed|ing)?\b"
        rf"|quit(?:s|ting)?\b|{_MOTION} (?:back )?"
        r"(?:out|off|away|outside|upstairs|downstairs|home|offline|afk|next door)\b"
        rf"|{_MOTION} (?:back |down |up |over )?(?:to|into|for|and) (?!{_FURNITURE}|sleep)"
        r"|(?:log|sign)\w* (?:off|out)\b|drop\w* (?:off|out|from)\b|drop(?:s|ped)?$|h[au]ng\w* up"
        r"|excus\w+ \w+sel\w+|(?:called|pulled|sent|shown|led) (?:away|out)"
        r"|(?:kicked|removed|booted)(?:$| from| out| by)|(?:gone|goes|away|afk|offline|out|absent)$"
        rf"|out of {_SCENE}|los\w+ (?:\w+ )?(?:connection|signal)|tim\w+ out"
        r"|tak\w+ (?:a|the) (?:phone )?call (?:outside|in)|(?:is )?(?:connection|line) (?:drop|cut)"
    ),
}
_AUXILIARIES = r"(?:(?:has|have|had|is|are|was|were|been|gets|just|now|then|all|both|also|\w+ly) )*"
_VERB = re.compile(
    _AUXILIARIES + "(?:" + "|".join(f"(?P<{way}>{verbs})" for way, verbs in _WAYS.items()) + ")",
    re.I,
)
_CLAUSE_BREAK = re.compile(r"(?i:(?<!\bM[rs])(?<!\bDr)(?<!\bMrs))[.;!] |,? (?:as|while|then|but) ")
_FURTHER_VERB = re.compile(r"(?:,? and|,) (?:then )?")
_PREAMBLE = re.compile(
    r"(?:(?:[^,]{0,40}\b(?:later|after|point|meanwhile|then|soon|now|suddenly|eventually)"
    r"|after [^,]{1,40}),? )?",
    re.I,
)
_INVERTED = re.compile(r"(?:(?:re-?)?(enter)|exit|exeunt) (.+)", re.I)
_ADMINISTERED = re.compile(r".{1,60} (?:(added)|removed) (.+)")
_UNNOTICED = re.compile(r"\b(?:unnoticed|unseen|secretly|without (?:being|anyone)|nobody notic)")
_OWN_NOTE = re.compile(r"\(([^()]{1,80})\)|\[([^\[\]]{1,80})\]|\*([^*]{1,80})\*|^/me (.{1,80})")
_ACTED = re.compile(r"(?:\w+ly )?(?:\w+(?:s|ing)|left)\b")
_NOT_A_NAME = re.compile(
    r"the|an?|it|no|some\w*|every\w*|nobody|all|both|\w{4,}ing|pizza|food|lunch|dinner|dessert"
    r"|coffee|tea|drinks|music|silence|laughter|applause|lights?|power|time|night|audio|video|call",
    re.I,
)
_HUDDLES = [
    re.compile(pattern, re.I)
    for pattern in (
        r"(.+?) (?:\w+ly )?(?:pull|take|took|draw|lead)\w* (.+?) (?:aside|apart|to one side)",
        r"(.+?) (?:lean\w* (?:\w+ )?and )?whisper\w* (?:to|with|in(?:to)?) (.+?)(?:['’]s ear)?",
        r"(.+?) (?:speak|talk)\w* (?:aside|apart|privately) (?:to|with) (.+)",
        r"(.+?),? (?:are |is )?(?:now |left )?(?:alone|in private|privately|whisper\w*"
        r"|(?:step|walk|go|draw|talk|speak|con[fv]er)\w* (?:aside|apart)"
        r"|(?:talk|speak|chat|confer)\w* (?:privately|in private|quietly))"
        r"(?: (?:in|at|to each) .+)?",
        r"(?:in )?(?:an? )?(?:private|direct|side|separate|breakout|dms?\b)[\w ]{0,20}?"
        r"(?: between| with|:|,) (.+)",
    )
]
_LONGEST_SUBJECT = 12


class Movement(NamedTuple):
    """People come, go, hide within earshot, or stop or start paying attention."""

    people: tuple[str, ...]
    way: Way
    unnoticed: bool = False


class OwnMovements(NamedTuple):
    """What a speaker acts out inside their own turn, as in "brb *leaves*"."""

    arrives: bool
    leaves: bool


def movements(direction: str, cast: Mapping[str, str]) -> list[Movement]:
    """Return the movements in a direction. `cast` gives each known person by their folded name."""
    found: list[Movement] = []
    people: tuple[str, ...] = ()
    words = " ".join(re.sub(r"\([^()]*\)", "", direction[:600]).split()).rstrip(".!")
    unnoticed = _UNNOTICED.search(direction.lower()) is not None
    for clause in _CLAUSE_BREAK.split(words):
        if preamble := _PREAMBLE.match(clause):
            clause = clause[preamble.end() :]
        listed = _INVERTED.fullmatch(clause) or _ADMINISTERED.fullmatch(clause)
        if listed and (moved := _people(listed[2].partition(" to ")[0], cast)):
            found.append(Movement(moved, "in" if listed[1] else "out"))
            continue
        for phrase in _phrases(clause, cast):
            subject, predicate = _subject(phrase, cast)
            people = subject or people
            if people and (way := _way(predicate)):
                found.append(Movement(people, way, unnoticed))
    return found


def huddle(direction: str, cast: Mapping[str, str]) -> tuple[str, ...]:
    """Return the people who begin a private talk, as in "Ana takes Ben aside"."""
    text = " ".join(direction[:300].split()).rstrip(".:")
    if preamble := _PREAMBLE.match(text):
        text = text[preamble.end() :]
    for pattern in _HUDDLES:
        if match := pattern.fullmatch(text):
            names = names_in(" and ".join(match.groups()))
            if len(names) > 1 and all(fold(name) in cast for name in names):
                return tuple(cast[fold(name)] for name in names)
    return ()


def own_movements(speaker: str, text: str, manner: str = "") -> OwnMovements:
    """Read the notes in and beside a turn, as far as they are about its own speaker."""
    notes = [manner] if manner else []
    for edge in {text[:200], text[-200:]}:
        inside = (next(filter(None, match.groups())) for match in _OWN_NOTE.finditer(edge))
        notes += filter(_ACTED.match, (note.removeprefix(f"{speaker} ") for note in inside))
    ways = {_way(phrase) for note in notes for phrase in _FURTHER_VERB.split(note.strip(" ."))}
    return OwnMovements("in" in ways, "out" in ways)


def _way(predicate: str) -> Way | None:
    match = _VERB.match(predicate)
    return next((way for way in _WAYS if match[way]), None) if match else None


def _phrases(clause: str, cast: Mapping[str, str]) -> list[str]:
    """Cut at "and" and commas, but not inside a list of names."""
    phrases: list[str] = []
    for piece in _FURTHER_VERB.split(clause):
        if phrases and _people(phrases[-1], cast):
            phrases[-1] += f" and {piece}" if _subject(piece, cast)[0] else f" {piece}"
        else:
            phrases.append(piece)
    return phrases


def _subject(phrase: str, cast: Mapping[str, str]) -> tuple[tuple[str, ...], str]:
    """Split a phrase into the people it opens with and the rest."""
    words = re.sub(r"['’]s\b", " is", phrase, count=1).split()
    if words and words[0].lower() in ("he", "she", "they"):
        return (), " ".join(words[1:])
    splits = range(1, min(len(words), _LONGEST_SUBJECT) + 1)
    candidates = [(_people(" ".join(words[:n]), cast), " ".join(words[n:])) for n in splits]
    named = [(people, rest) for people, rest in candidates if people]
    moving = (candidate for candidate in named if _way(candidate[1]))
    return next(moving, named[-1] if named else ((), phrase))


def _people(listing: str, cast: Mapping[str, str]) -> tuple[str, ...]:
    names = names_in(listing)
    known = all(fold(name) in cast or _is_proper(name) for name in names)
    return tuple(cast.get(fold(name), name) for name in names) if known else ()


def _is_proper(name: str) -> bool:
    words = name.split()
    capitalised = all(word[0].isupper() for word in words)
    return len(words) <= 3 and capitalised and not _NOT_A_NAME.fullmatch(words[0])
