"""Stage plays and screenplays: scene headings, speakers' cues, parentheticals and directions."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from tomplugin.beliefs.names import fold
from tomplugin.reading.formats.audiences import is_hushed
from tomplugin.reading.formats.headings import is_slug, scene_place
from tomplugin.reading.formats.labels import label, reports_speech, split_stamp
from tomplugin.reading.formats.layout import is_rule
from tomplugin.reading.formats.parts import Document, Narration, Part, Turn
from tomplugin.reading.formats.transcripts import direction

_TITLE_PAGE = re.compile(
    r"title|credit|authors?|(?:written )?by|source|draft(?: date)?|date|contact|notes|copyright"
    r"|revision|episode|series|format|language|translator|editor|release date",
    re.I,
)
_IMPRINT = re.compile(r"(?:\*{3} ?)?END OF (?:THE |THIS )?PROJECT GUTENBERG", re.I)
_TRANSITION = re.compile(
    r"(?:FADE|CUT|DISSOLVE|IRIS) (?:IN|OUT|TO)\b[A-Z ]*[.:]?|[A-Z ]+ (?:TO|CUT):|>[^<]*"
    r"|\(?(?:MORE|CONTINUED|CONT['’]D)\)?:?|(?:THE )?END(?: OF [A-Z\d ]+)?\.?|CURTAIN\.?|\d{1,4}\."
)
_STAGING = re.compile(r"(?i:(?:re-?)?enter|exit|exeunt|manen?t)\b")
_BARE_STAGING = re.compile(
    r"(?:[A-Z][a-z ,]{1,40}\. ){0,2}(?:(?:Re-?e|E)nter,? |Exit |Exeunt\b|Exit\.?$)[^?!]*"
    r"|(?:He|She|They|All|[A-Z]\w+)[\w ,]{0,80} exits?\."
)
_CAPITALS = (
    r"[^\W\d_a-z][^\Wa-z]*(?:(?:[ '’&/-]| ?#|(?<=\b\w\w)\. |(?<=MRS)\. | & |c)[^\Wa-z]+){0,4}"
)
_NOTES = r"(?P<notes>(?:\s*[(\[][^()\[\]]{1,600}[)\]]){0,3})"
_CUES = {
    "above": re.compile(rf"@?(?P<name>{_CAPITALS}){_NOTES}(?:\.|\s*\^)?(?P<text>)"),
    "beside": re.compile(
        rf"(?P<name>{_CAPITALS}),?{_NOTES}(?:\.\s+|\s{{2,}}|\t|(?<=[)\]]) (?![a-z]))(?P<text>\S.*)"
    ),
}
_DOTTED = re.compile(
    r"_?(?P<name>(?:(?:Mrs?|Ms|Dr)\. )?[A-Z][a-z]+(?: [A-Z][a-z]+){0,2})(?<!Mr)(?<!Mrs)"
    r"(?:\._?\s+(?P<text>\S.*)|\.?)"
)
_WEAK = ("apart", "dotted")
"""Capitals with a blank line below, and "Ana." in ordinary letters: prose can have either."""
_NOTE = re.compile(r"\(([^()]{1,600})\)|\[([^\[\]]{1,600})\]")
_BRACKETED = re.compile(r"\[([^\[\]]{1,2000})(?:\]|$)|\(([^()]{1,600})\)")
_WRAPPED = re.compile(r"\[(?:[^\[\]\n]{0,200}\n(?! *\n)){1,12}[^\[\]\n]{0,200}\]")
_OWN_LINE = re.compile(r"^ *\(([^()\[\]\n]{1,600})\) *$", re.M)
_ITALICS = re.compile(r"(?<!\w)_+|_+(?!\w)")
_ACTED = re.compile(r"\b(?:exits?|exeunt|enters?|leaves|goes|dies|sleeps|wakes|hides)\b", re.I)
_MOVING = re.compile(
    r"([A-Z][\w .]{1,40}?) (?:leaves|enters|exits|returns|arrives"
    r"|(?:walks|goes|comes|storms|steps|runs|heads) (?:in|out|off|away|back))\b[\w ,]{0,60}\."
)
_CONTINUED = re.compile(r"cont(?:['’]?d|inued|inuing)?\.?", re.I)
_ADDRESS = re.compile(r"(?:to|aloud|out loud|loud\w*|shout\w*|normal)\b", re.I)
_HEARER = r"[Tt]o (?:\w+self|(?:the )?(?:Mrs?\. )?[A-Z]\w*(?:(?: and|,)? [A-Z]\w*){0,3})"
_ASIDE = (
    r"(?i:aside|apart|whisper(?:ing|ed)|in a whisper|sotto voce|to (?:her|him)self)"
    rf"(?:,? (?:{_HEARER}|to (?:him|her|them)))?|{_HEARER},? (?:aside|apart)"
)
_UNBRACKETED = re.compile(
    rf"(?:(?<![\w*])[_*](?=[A-Z])(?P<italic>{_ASIDE}|Aloud)[.,:]?[_*][.,:]?"
    rf"|(?:^|(?<=[.!?:] ))(?=A)(?P<bare>{_ASIDE})[.:](?!\S))(?![^\[(\n]{{0,200}}[\])])",
    re.M,
)
_QUALIFIED_CUE = re.compile(
    rf"^( *{_CAPITALS}),? (?=[a-z])({_ASIDE}|{_HEARER}|aloud)(?=\.?$|[.:] |  |\t)", re.M
)
_STRAY_ASIDE = re.compile(
    rf"(?<=[a-z][.!?—]) *\n\n+ *(?P<mark>[\[(](?:{_ASIDE})\.?[\])]) *\n\n+"
    rf"(?P<cue> *{_CAPITALS})(?P<stop>[.:] |\.?$)",
    re.M,
)
_CLOSING_ASIDE = re.compile(rf"(?:{_ASIDE}|(?i:whispers|in \S+ ear))\b")
_CLOSING_EXIT = re.compile(
    r"(?<=[.!?—] )(?:(?:Exit|Exeunt)(?:(?:,| [A-Z]| (?:left|right|stage|all|omnes|with|through|by"
    r"|\w+(?:stairs|ly|ing))\b)[\w ,.]{0,60})?|(?:(?:He|She|They) e|E)xits?)\.?$"
)
_DRAWING_ASIDE = re.compile(
    r"(?:[Ss]?[Hh]e )?(?i:tak|draw|pull|lead)\w+ ([A-Z].*) (?:aside|apart|to one side)\.?"
)
_SPOKEN = re.compile(r"\b(?:I|[Ww]e|[Yy]our?|[Mm]y|me|[Oo]ur|us|thou|thee|thy)\b|\?")
_ANOTHER = re.compile(r"M(?:RS?|S|ISS)\.?|LADY|YOUNG\w*|OLD\w*|LITTLE|FIRST|SECOND|\w*OTHER|\d.*")
_CHORUS = ("ALL", "BOTH", "EVERYONE", "OMNES")
_TOP = 4
"""A chat's first message is within so many lines of the top. Above it may stand a title."""
_LONGEST_TITLE = 40
"""The most lines of a title page and a list of parts. To leave out any more takes a warning."""


class _Cue(NamedTuple):
    name: str
    notes: list[str]
    text: str
    shape: str


def read(text: str) -> Document | None:
    """Return the parts of a play or screenplay, or `None` for any other text.

    A script keeps to one shape of cue, so a line in another shape speaks for nobody.
    """
    lines = _lines(text)
    texts = [line.strip() for line in lines]
    found = _cues(texts)
    if not found or any(split_stamp(text)[0] for text in texts[: min(found) + 1][: _TOP * 2]):
        return None
    marks = [n for n, text in enumerate(texts) if n not in found and _is_mark(text)]
    shape = _shape(found, texts)
    cues = _in_shape(found, shape, " ".join(texts[n] for n in marks))
    speakers = Counter(cue.name for cue in cues.values())
    converses = len(speakers) > 1 and max(speakers.values()) > 1 and 2 * len(cues) > len(found)
    if shape in ("colon", "dotted"):
        if not any(_stages(texts[n], speakers) for n in marks):
            return None
    elif not (marks or converses):
        return None
    start = _opening(texts, cues)
    cues = _as_later_called({n: cue for n, cue in cues.items() if n >= start})
    warning = f"The {start:,} lines above the first scene were taken for front matter."
    return Document(list(_parts(lines, cues, start)), [warning] if start > _LONGEST_TITLE else [])


def _lines(text: str) -> list[str]:
    """Return the lines without italics or an e-book's licence, and each direction on one line."""
    text = _WRAPPED.sub(lambda note: " ".join(note[0].split()), text)
    text = _UNBRACKETED.sub(lambda note: f"[{note['italic'] or note['bare']}]", text)
    text = _QUALIFIED_CUE.sub(r"\1 [\2]", _ITALICS.sub("", text))
    text = _OWN_LINE.sub(lambda note: f"[{note[1]}]" if _ACTED.search(note[1]) else note[0], text)
    text = _STRAY_ASIDE.sub(_on_both_sides, text)
    lines = ("" if is_rule(line) else line for line in text.split("\n"))
    return list(takewhile(lambda line: not _IMPRINT.match(line), lines))


def _on_both_sides(stray: re.Match[str]) -> str:
    """Give an aside that is marked between two speeches to both, since it may be either's."""
    return f" {stray['mark']}\n\n{stray['cue']} {stray['mark']}{stray['stop']}"


def _shape(found: dict[int, _Cue], texts: list[str]) -> str:
    """Return the usual shape of cue. A chat keeps its own, whatever is pasted into a message."""
    uses = Counter((cue.name, cue.shape) for cue in found.values())
    recurring = Counter(cue.shape for cue in found.values() if uses[cue.name, cue.shape] > 1)
    usual = (recurring or Counter(cue.shape for cue in found.values())).most_common(1)[0][0]
    top = list(islice((n for n, text in enumerate(texts) if text), _TOP))
    above = takewhile(lambda n: found[n].shape != usual, found)
    heading = next((n for n, text in enumerate(texts) if _is_mark(text)), len(texts))
    chats = any(
        n in top or uses[found[n].name, "colon"] > 1
        for n in above
        if n < heading and found[n].shape == "colon"
    )
    return "colon" if chats else usual


def _in_shape(found: dict[int, _Cue], shape: str, staging: str) -> dict[int, _Cue]:
    """Return the cues of one shape. Capitals may stand above verse and beside prose in one play."""
    capitals = [cue for cue in found.values() if cue.shape in _CUES and shape in _CUES]
    known = {cue.name for cue in capitals if cue.shape == shape}
    known |= {name for name in {cue.name for cue in capitals} if name.title() in staging}
    return {
        n: cue
        for n, cue in found.items()
        if cue.shape == shape or (cue.shape in _CUES and cue.name in known)
    }


def _as_later_called(cues: dict[int, _Cue]) -> dict[int, _Cue]:
    """Give "JUDGE HALE", cued so only at his first line, the name "HALE" that he has after it."""
    uses = Counter(cue.name for cue in cues.values())
    firsts = {cue.name: n for n, cue in reversed(cues.items())}
    for name, number in firsts.items():
        lead, _, short = name.partition(" ")
        is_later = uses[name] == 1 and uses[short] > 2 and number < firsts[short]
        if is_later and short.isupper() and not _ANOTHER.fullmatch(lead):
            cues[number] = cues[number]._replace(name=short)
    return cues


def _opening(texts: list[str], cues: dict[int, _Cue]) -> int:
    """Return the line where the action starts, below any title page, preface and list of parts."""
    heading = next((n for n, text in enumerate(texts) if scene_place(text) is not None), 0)
    below = {cue.name for n, cue in cues.items() if n > heading}
    above = [cue for n, cue in cues.items() if n < heading]
    speaks = len(above) > len({cue.name for cue in above}) or any(
        cue.name in below and (cue.shape == "colon" or cue.notes) for cue in above
    )
    if heading and below and not speaks:
        return heading
    first = next(n for n, text in enumerate(texts) if text)
    titled = _TITLE_PAGE.fullmatch(texts[first].partition(":")[0]) and ":" in texts[first]
    ends = (n for n in range(first, len(texts)) if not texts[n] or n in cues)
    return next(ends, 0) if titled else 0


def is_staging(text: str) -> bool:
    """Whether a direction has a clause in the theatre's own form: "Enter Ana", "Exeunt"."""
    return any(_STAGING.match(clause) for clause in text.split(". "))


def _is_mark(text: str) -> bool:
    """Whether a line has what only scripts have."""
    if scene_place(text) is not None or _is_bare_staging(text):
        return True
    return any(is_staging(_words(note)) for note in _BRACKETED.finditer(text))


def _is_bare_staging(text: str) -> bool:
    return len(text) < 400 and bool(_BARE_STAGING.fullmatch(text)) and not _SPOKEN.search(text)


def _stages(mark: str, speakers: Counter[str]) -> bool:
    """Whether a mark is about the speakers, as "Enter the code" in a chat's message is not."""
    words = set(re.findall(r"\w+", fold(mark)))
    if scene_place(mark) is not None or words & {"exeunt"} or words == {"exit"}:
        return True
    return any(words.intersection(fold(name).split()) for name in speakers)


def _cues(texts: list[str]) -> dict[int, _Cue]:
    """Return the lines that may be cues. One of a weak shape counts only if its name recurs."""
    found = {n: cue for n in range(len(texts)) if (cue := _cue(texts, n))}
    counts = Counter((cue.name, cue.shape) for cue in found.values())
    recurring = Counter(shape for (_, shape), count in counts.items() if count > 1)
    strong = sum(cue.shape not in _WEAK for cue in found.values())
    if 10 * sum(_follows_break(texts, n) for n in found) >= 8 * len(found):
        # Speeches are set apart, so "July." at the start of a wrapped line is no cue.
        wrapped = [n for n in found if found[n].shape == "dotted" and not _follows_break(texts, n)]
        found = {n: found[n] for n in sorted(found.keys() - wrapped)}
    weak = [shape for shape in _WEAK if recurring[shape] and len(found) > 2 * strong]
    return {
        n: cue._replace(shape="above") if cue.shape == "apart" else cue
        for n, cue in found.items()
        if cue.shape not in _WEAK or cue.shape in weak
    }


def _follows_break(texts: list[str], index: int) -> bool:
    return not index or not texts[index - 1] or texts[index - 1].startswith(("[", "("))


def _cue(texts: list[str], index: int) -> _Cue | None:
    text = texts[index]
    if not text or scene_place(text) is not None or _TRANSITION.fullmatch(text):
        return None
    for shape, pattern in _CUES.items():
        match = pattern.fullmatch(text.replace("**", ""))
        if not match or len(match["name"]) < 2 or not match["name"].isupper():
            continue
        if _STAGING.match(text) or match["name"] in ("MR", "MRS", "MS", "DR"):
            continue
        if shape == "above" and not any(texts[index + 1 : index + 2]):
            shape = "apart"
        notes = [_words(note) for note in _NOTE.finditer(match["notes"])]
        return _Cue(match["name"], notes, match["text"], shape)
    found = label(text)
    if found and (found.likeness == "heading" or _TITLE_PAGE.fullmatch(found.name)):
        return None
    if found and not reports_speech(found.name):
        return _Cue(found.name, [found.note] if found.note else [], found.text, "colon")
    if (match := _DOTTED.fullmatch(text)) and not _STAGING.match(text):
        return _Cue(match["name"], [], match["text"] or "", "dotted")
    return None


def _parts(lines: list[str], cues: dict[int, _Cue], start: int) -> Iterator[Part]:
    """Yield each speech, and the headings, directions and action around the speeches."""
    names = Counter(cue.name for cue in cues.values())
    is_film = any(map(is_slug, lines))
    cue: _Cue | None = None
    notes: list[str] = []
    awaited = is_cut = False
    speaker = ""
    for first, block in _blocks(lines, cues, start, names):
        text = " ".join(" ".join(block).split())
        if first in cues:
            cue = cues[first]
            text = " ".join([cue.text, *text.split()]).strip()
            opening = [_words(note) for note in [_NOTE.match(text)] if note]
            goes_on = is_cut or any(map(_CONTINUED.fullmatch, [*cue.notes, *opening]))
            own = [note for note in cue.notes if not _CONTINUED.fullmatch(note)]
            goes_on &= cue.name == speaker and not any(map(_sets_hearers, own))
            notes = [*own, *filter(is_hushed, notes if goes_on else ())]
            speaker, is_cut = cue.name, False
        elif _TRANSITION.fullmatch(text):
            is_cut |= text.startswith(("(MORE", "MORE", "(CONT"))
            continue
        elif scene_place(text) is not None or _is_bare_staging(text) or _moves(text, names):
            cue = None if scene_place(text) is not None else cue
            yield Narration(text.strip("#*_[]() "), direction=True)
            continue
        elif cue is None or (
            not awaited and _is_action(text, lines[first - 1], names, is_film=is_film)
        ):
            cue = None if is_film else cue
            yield Narration(direction(text) or text.removeprefix("["), direction=True)
            continue
        awaited = not _NOTE.sub("", text).strip()
        yield from _speech(cue, notes, text)


def _blocks(
    lines: list[str], cues: dict[int, _Cue], start: int, names: Counter[str]
) -> Iterator[tuple[int, list[str]]]:
    """Yield the number of each block's first line, and its lines without the cue."""
    first: int | None = None
    block: list[str] = []
    for index in range(start, len(lines)):
        text = lines[index].strip()
        alone = scene_place(text) is not None or _TRANSITION.fullmatch(text)
        staged = _is_bare_staging(text) and (
            _stages(text, names) or text.endswith(("exit.", "exits."))
        )
        staged = staged or (index - 1 not in cues and _moves(text, names))
        if first is not None and (index in cues or alone or staged or not text):
            yield first, block
            first, block = None, []
        if index in cues:
            first = index
        elif alone or (staged and text.endswith(".")):
            yield index, [text]
        elif text:
            first = index if first is None else first
            block.append(text)
    if first is not None:
        yield first, block


def _moves(text: str, names: Counter[str]) -> bool:
    """Whether a line is only a character's coming or going, with no blank line to set it off."""
    match = _MOVING.fullmatch(text)
    return bool(match and match[1].upper() in names and not _SPOKEN.search(text))


def _is_action(text: str, above: str, names: Counter[str], *, is_film: bool) -> bool:
    """Whether a paragraph with no cue is the narrator's, and not more of the last speech."""
    if text.startswith("[") and "]" not in text:
        return True
    if (words := direction(text)) and not re.search(r"[)\]].*[(\[]", words):
        is_manner = is_hushed(words) and len(words.split()) <= 4 and not _ACTED.search(words)
        has_subject = any(fold(words).startswith(f"{fold(name)} ") for name in names)
        return has_subject or not (is_manner or _DRAWING_ASIDE.fullmatch(words))
    opening = set(fold(" ".join(text.split()[:2])).split())
    names_one = any(opening.intersection(fold(name).split()) for name in names)
    return not above.strip() and (is_film or (names_one and not _SPOKEN.search(text)))


def _speech(cue: _Cue, notes: list[str], text: str) -> Iterator[Part]:
    """Cut a speech at its directions. `notes` holds the manner, which lasts until it is changed."""
    name = cue.name.title() if cue.name.isupper() and cue.shape != "colon" else cue.name

    def spoken(words: str) -> Iterator[Part]:
        if not (words := words.strip().removeprefix(". ")).strip(".,;:"):
            return
        if cue.name.upper() in _CHORUS:
            yield Narration(f"{name}: {words}", direction=True)
            return
        # In a script "(to Ben)" only says whom the speaker faces. Beside a colon, it is private.
        facing = cue.shape != "colon" and not any(map(is_hushed, notes))
        manner = ", ".join(note for note in notes if not (facing and _ADDRESS.match(note)))
        alone = re.fullmatch(r"aside", manner, re.I) is not None
        yield Turn(name, words, to=() if alone else None, manner=manner)

    if (going := _CLOSING_EXIT.search(text)) and not _SPOKEN.search(going[0]):
        text = f"{text[: going.start()]}[{going[0]}]"
    done = 0
    end = len(_BRACKETED.sub(lambda note: " " * len(note[0]), text).rstrip(" ."))
    for match in _BRACKETED.finditer(text):
        note, before = _words(match), text[done : match.start()]
        is_set_off = match[1] or not before.strip() or before.rstrip()[-1] in ".!?…-—"
        if not (is_set_off or is_hushed(note)):
            continue
        if match.start() >= end and _CLOSING_ASIDE.match(note):  # It marks the words before it.
            notes[:] = [note.rstrip(".")]
        yield from spoken(before)
        done = match.end()
        is_sentence = note[:1].isupper() and len(note.split()) > 1 and not _ADDRESS.match(note)
        closes = bool(before.strip()) and not text[done:].strip(" .")
        if drawn := _DRAWING_ASIDE.fullmatch(note):
            yield Narration(f"{name} takes {drawn[1]} aside.", direction=True)
        elif _ACTED.search(note) or ((is_sentence or closes) and not is_hushed(note)):
            is_own = note[0].islower() or (len(note.split()) == 1 and not is_staging(note))
            is_own = is_own and not re.match(r"(?:s?he|they) ", note)
            told = f"{name} {note[0].lower()}{note[1:]}" if is_own else note
            yield Narration(told, direction=True)
        elif _sets_hearers(note) or not notes:
            notes[:] = [
                *(kept for kept in notes if kept in cue.notes and "." in kept),
                note.rstrip("."),
            ]
    yield from spoken(text[done:])


def _sets_hearers(note: str) -> bool:
    return is_hushed(note) or _ADDRESS.match(note) is not None


def _words(note: re.Match[str]) -> str:
    return (note[1] or note[2]).strip("_* ")
