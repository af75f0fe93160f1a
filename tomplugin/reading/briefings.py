"""The role that a message gives its hearer, however it is put: "Welcome! You're the seer."."""

import re
from collections.abc import Iterator

from tomplugin.beliefs.facts import Fact
from tomplugin.english.lexicon import NOUNS, TAGS, singular
from tomplugin.english.splitting import sentences
from tomplugin.reading.shared import Shared

_READ, _LONGEST = 10_000, 400
"""How many characters are read of a message, and of a sentence."""
_SIDES = ("good", "evil")
_GAMES = ("werewolf", "mafia")
_MARKUP = re.compile(r"[*_`]|[^\w\s!-~‘’“”–—]")
_BREAK = r"(?:[,:;!]| [-–—]|[–—]) ?"
_ROUND = r"(?:(?:in|for) )?(?:this|the) (?:game|round)"
_WHEN = rf"(?:now|tonight|today|secretly|actually|still|also|again|{_ROUND})"
_CARD = r"(?:(?:secret|hidden|true|assigned|new) )?(?:role|card|character|identity)"
_GIVEN = r"(?:assigned|given|dealt|chosen|picked|selected|cast)(?: to be| as)?"
_ROLE = re.compile(
    rf"(?:^|{_BREAK}| and )(?:(?:{_WHEN}|so|and|remember(?: that)?) )?(?:"
    rf"(?P<card>(?:your {_CARD}(?: {_WHEN})?(?: is:?| will be|:| [-–—=])|^role:))"
    r"|(?:you(?: and (?P<partner>\w+))?|(?P<first>\w+) and you)(?:"
    rf"(?:['’]re| are|(?:['’]ll| will) be)(?: {_WHEN}| both)?(?: playing(?: as)?| {_GIVEN})?"
    rf"|(?:['’]ll| will)? play(?: as)?|(?:(?:['’]ve| have) been| were) {_GIVEN}"
    r"|(?:['’]ve| have)? (?P<drawn>drew|drawn|got|have|become))"
    r"|(?P<duty>^as)(?= [\w ]+, you))"
    r"(?P<named> (?:the )?role(?: of|:))?(?: (?P<own>\w+),(?= the | an? ))?"
    r"(?: one of| on)? (?P<article>the |an? )?[\"“']?(?P<role>[\w-]+(?: [\w-]+){0,2}?)[\"”']?"
    r"(?P<token> card| role)?(?P<team> team| side)?"
    rf"(?=\W*$|\.|{_BREAK}| \(| (?:and|but|so|who|of|in|for|with|along|together|{_WHEN})\b)",
    re.I,
)
_UNMEANT = re.compile(
    r"\b(?:if|unless|when|whether|suppose|imagine|pretend|maybe|perhaps|example|kidding"
    r"|sa(?:ys?|id)|claim\w*|think\w*|believ\w+|tell|told|according)\b",
    re.I,
)


def briefed(speaker: str, text: str, shared: Shared) -> list[Fact]:
    """Return the roles that a message gives to "you". With no `speaker`, it is the host's."""
    hearers = sorted(shared.hearers - {speaker})
    if speaker and len(hearers) != 1:
        return []
    lines = _MARKUP.sub("", text[:_READ]).splitlines()
    parts = [one.strip(" -#") for line in lines for one in sentences(" ".join(line.split()))]
    found = [
        (match, role)
        for part in parts
        for match in _matches(part[:_LONGEST])
        if (role := _role(match, speaker, hearers))
    ]
    # Rules may go through every role: "As the seer, you look. As a werewolf, you kill."
    if len(hearers) > 1 or len({role for match, role in found if match["duty"]}) > 1:
        found = [(match, role) for match, role in found if not match["duty"]]
    roles: dict[str, str] = {}
    for match, role in sorted(found, key=lambda one: _vagueness(*one)):
        for person in _addressed(match, hearers):
            roles.setdefault(person, role)
    return [Fact(person, "role", role) for person, role in roles.items()]


def one_role(role: str) -> str:
    """Return a well-known role in the singular, as one person has it: "werewolves"."""
    one = singular(re.sub("lves$", "lf", role.lower()))
    return one if one != role.lower() and one in NOUNS["game role"] | NOUNS["office"] else role


def _matches(sentence: str) -> Iterator[re.Match[str]]:
    """Yield the places where a sentence asserts a role, and does not ask, suppose or report it."""
    for match in () if "?" in sentence else _ROLE.finditer(sentence):
        is_conditional = re.search(r"\b(?:if|unless)\b", sentence[match.end() :].split(",")[0])
        if not (_UNMEANT.search(sentence[: match.start()]) or is_conditional):
            yield match


def _role(match: re.Match[str], speaker: str, hearers: list[str]) -> str | None:
    """Return the role in a match: a well-known one, or any that the wording calls a role."""
    *before, last = match["role"].split()
    role = one_role(last)
    if match["own"] and match["own"] not in hearers:
        role = match["own"]  # "You are Merlin, the wizard"
    elif any(word.lower() in (*TAGS, "not") or word.endswith("ing") for word in before):
        return None
    if match["drawn"] in ("have", "got") and not (match["token"] or match["named"]):
        return None
    if role.lower() in _GAMES and match[0].endswith(f"playing {role}"):
        return None
    if role.lower() in NOUNS["game role"] and (match["article"] or not before):
        return role
    if speaker or role in hearers or role.lower() in TAGS:
        return None
    is_called_one = match["named"] or (match["card"] and "role" in match["card"].lower())
    if is_called_one and not re.search(r"(?:ed|ant|secret|hidden|unknown|private)$", role):
        return str(match["role"])
    is_side = role.lower() in _SIDES and (not match["article"] or match["team"])
    is_titled = match["article"] and role.istitle() and not match["drawn"]
    return role if not before and (is_side or is_titled or role in NOUNS["office"]) else None


def _vagueness(match: re.Match[str], role: str) -> tuple[bool, bool, bool]:
    """Rank "Merlin" ahead of "the leader", and both ahead of "good"."""
    return role.lower() in _SIDES, role.lower() in NOUNS["office"], bool(match["duty"])


def _addressed(match: re.Match[str], hearers: list[str]) -> list[str]:
    """Return who "you" is, with anyone named beside them: "You and Dev are the werewolves"."""
    opening = re.findall(r"\w+", match.string[: match.start() + 1])
    called = [one for one in hearers if one == match["own"] or one in opening]
    if not called and len(hearers) > 1 and not match.string.startswith(match[0]):
        return []
    partner = match["partner"] or match["first"] or ""
    return [*(called or hearers), *([partner] if partner.istitle() else [])]
