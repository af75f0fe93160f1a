"""The headings of scenes: "INT. KITCHEN - NIGHT", "ACT II", "Scene 3: A street"."""

import re

_SLUG = re.compile(
    r"(?:(?i:scene )?#?[A-Z]{0,2}\d{1,4}[A-Za-z]{0,2}[.):]?\s+)?"
    # A telephone's extension, a year of founding and a time of day are no places.
    r"(?!(?i:ext|est)\W+[\d:.-]+(?:$|[ ,]+(?:[a-z]|[AP]M\b)[^-–—]*$))"
    r"(?:(?i:int\.? ?/ ?ext|ext\.? ?/ ?int|i/e)|(?:INT|EXT)(?:ERIOR)?|EST"
    r"|(?i:(?:int|ext)(?:erior)?(?=\.|.* [-–—]+ (?:day|night)$)))"
    r"(?:\.\s*|[:,]?\s+)(?:[-–—]+\s+)?(?P<place>\S.*?)(?:\s+[-–—]+\s.*|\s+\d{1,4}[A-Z]?)?"
    r"|\.(?P<forced>(?:\d+ ?)?[A-Z][^a-z]+)"
)
_ORDINAL = (
    r"(?i:(?:\w+ty[- ])?(?:first|second|third|(?:four|fif|six|seven|eigh|nin)th)|last"
    r"|tenth|eleventh|twelfth|\w+teenth|\w+tieth|\d+(?:st|nd|rd|th))"
)
_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_NUMBER = (
    rf"(?:#?\d+(?:\.\d+)?[A-Za-z]?|[IVXL]+|[ivx]+|(?i:the )?{_ORDINAL}|(?i:{_UNITS}|ten|eleven"
    rf"|twelve|(?:twen|thir|four|for|fif|six|seven|eigh|nine)(?:teen|ty(?:[- ](?:{_UNITS}))?)))\b"
)
_DIVISION = re.compile(
    rf"(?:(?:(?i:act|scene) {_NUMBER}|{_ORDINAL} (?:ACT|SCENE))[.,:]?\s*[-–—]*\s*){{1,2}}"
    r"(?:(?<=[.:–—-] )(?P<place>.+)|(?<=[–—-])(?P<joined>.+)|)"
    r"|(?:SCENE[.:—]|Scene:)[-\s]*(?P<forced>.+)"
)


def scene_place(text: str) -> str | None:
    """Return the place in a scene's heading, "" if it names none, and `None` for any other line."""
    words = text.strip("#*_[]() ")
    match = len(words) <= 200 and (_SLUG.fullmatch(words) or _DIVISION.fullmatch(words))
    if not match:
        return None
    place = next(filter(None, match.groups()), "").partition(". ")[0]
    return re.sub(r"^(?:an?|the) ", "", place.strip(" .").lower())


def is_slug(text: str) -> bool:
    """Whether a line is a screenplay's heading: "INT. KITCHEN - NIGHT"."""
    return _SLUG.fullmatch(text.strip()) is not None
