"""What surrounds the core of a question: instructions, options, a point of view, a time."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from tomplugin.reading.questions import words as w
from tomplugin.reading.questions.queries import Moment

_INSTRUCTION = re.compile(
    r"(?<=[?.)]) ?\(?(?:please )?(?:answer(?!: (?!yes or no|yes/no))|reply|respond|choose"
    r"|yes or no)\b[^?]{0,80}$",
    re.I,
)
_OPTIONS = re.compile(r"\(([^()/]+(?:/[^()/]+)+)\)\W*$")
_LABEL = re.compile(r"\b(?:question|information|statement|fact|target|q): ", re.I)
_OPENING = rf"(?:(?:in|at|on) )?(?:wh(?:ere|at|ich|o|en)\b|how\b|{w.AUXILIARY})"
_INFORMED = re.compile(
    rf"(?:^|(?<=[.?!\"] ))(?P<head>(?:{w.AUXILIARY}|who\b|which\b|list\b|name\b)[^?:]{{0,120}}?"
    rf"(?:{w.KNOW}|{w.PERCEIVE}|{w.IGNORE}))(?: (?:of|about))?"
    rf"(?: the (?:\w+ ){{0,2}}answer to (?:this|the following) question| {w.INFORMATION}) ?[?:.]",
    re.I,
)
_VIEWPOINT = re.compile(
    rf"(?:^|,? )(?:(?:from|in) (?P<a>[^,]{{1,60}}?)'s? {w.OPINION}(?! {w.ABOUT})"
    rf"|from the {w.OPINION} of (?P<b>[^,]{{1,60}})|according to (?P<c>[^,]{{1,60}})"
    r"|as far as (?P<d>[^,]{1,60}?) (?:knows|is aware|can tell))(?:,|$)",
    re.I,
)
_PROPER = re.compile(r"[A-Z][\w.-]*(?: [A-Z][\w.-]*){0,2}")
_SOURCE = re.compile(
    r"^(?:according to|based on|in|from|given) (?:the|this) (?:story|text|passage|conversation"
    r"|chat|transcript|above)(?: above)?, ",
    re.I,
)
_LEAD = re.compile(
    rf"(?P<setting>[^.?]{{1,60}} (?:returns|returned|(?:comes|came|is|gets) back)[^.?]{{0,40}})\. "
    rf"(?P<core>{_OPENING}.*)",
    re.I,
)
_REQUEST = re.compile(
    r"(?:please )?(?:(?:(?:can|could) you )?(?:please )?(?:tell me|say)|do you know|i wonder) "
    r"(?=wh(?:ere|at|ich|o|en)\b|how\b)",
    re.I,
)
_SETTING = re.compile(
    rf"(?P<setting>(?:after|before|when|once|upon|on|at|by|in|now|if|as|so|initially|originally)"
    rf"\b.*?), (?P<core>{_OPENING}.*)",
    re.I,
)
_CLAUSE = re.compile(
    r" (?P<relation>(?:just |right )?(?:before|after)|when|once|upon) (?=\S)", re.I
)
_FIRST = re.compile(rf" ?{w.FIRST}(?:(?<!first) of (?:the|this) \w+)?", re.I)
_END = re.compile(rf",? {w.END}(?: of (?:the|this) \w+)?", re.I)


@dataclass
class Framed:
    """The core of a question, and what was around it."""

    core: str
    viewpoints: list[str] = field(default_factory=list)
    setting: str = ""
    """An opening phrase, such as "when Ben returns"."""
    information: str = ""
    """What "this information" stands for."""
    options: tuple[str, ...] = ()
    indirect: bool = False
    """It followed "tell me", so its verb comes after its subject."""


def unframe(question: str, is_person: Callable[[str], bool]) -> Framed:
    """Take a question apart."""
    text = " ".join(question.replace("’", "'").replace("？", "?").split())
    if len(text) > 1 and text[0] in '"“' and text[-1] in '"”':
        text = text[1:-1]
    text = _LABEL.sub("", text) if _LABEL.match(text) else text
    text = _INSTRUCTION.sub("", text)
    if informed := _INFORMED.search(text):
        rest = _LABEL.sub("", text[: informed.start()] + text[informed.end() :]).strip(' "“”')
        if rest:
            return Framed(informed["head"], information=rest)
    framed = Framed("")
    if options := _OPTIONS.search(text):
        framed.options = tuple(option.strip() for option in options[1].split("/"))
        text = text[: options.start()]
    text = _SOURCE.sub("", text.rstrip(" ?.!"))
    if lead := _LEAD.fullmatch(text):
        framed.setting, text = lead["setting"], lead["core"]
    if request := _REQUEST.match(text):
        framed.indirect, text = True, text[request.end() :]
    while viewpoint := _VIEWPOINT.search(text):
        name = next(name for name in viewpoint.groups() if name)
        if not (is_person(name) or _PROPER.fullmatch(name)):
            break  # "according to the story"
        framed.viewpoints.append(name)
        text = f"{text[: viewpoint.start()]} {text[viewpoint.end() :].strip()}".strip()
    if not re.match(rf"(?:in|at|on) wh|when {w.AUXILIARY}", text, re.I) and (
        setting := _SETTING.fullmatch(text)
    ):
        framed.setting, text = setting["setting"], setting["core"]
    framed.core = _END.sub("", text)
    return framed


def split_moment(text: str, *, past: bool, seeking: bool = False) -> tuple[str, Moment | None]:
    """Take the time off a phrase. "After Ben returns" is now, and so is "look first"."""
    moment = None
    if earlier := re.search(rf" {w.EARLIER}$", text, re.I):
        text, moment = text[: earlier.start()], Moment("before")
    elif clause := _CLAUSE.search(text):
        event = text[clause.end() :]
        text = text[: clause.start()]
        if clause["relation"].lower().endswith("before"):
            moment = Moment("before", event)
        elif past:
            moment = Moment("after", event)
    for first in _FIRST.finditer(text):
        if not re.search(r"\b(?:the|his|her|their|my|our|'s)$", text[: first.start()], re.I):
            text = text[: first.start()] + text[first.end() :]
            return text.strip(" ,"), moment if seeking else Moment("first")
    return text.strip(" ,"), moment
