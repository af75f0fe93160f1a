"""Who knows what a container holds, when its label or its name says something else."""

import re

from tomplugin.beliefs.actions import Change, Container, Happen
from tomplugin.english.lexicon import MODIFIERS, NOUNS, singular
from tomplugin.reading.story import containers
from tomplugin.reading.story.beats import Beat
from tomplugin.reading.story.cast import words_of
from tomplugin.reading.story.frames import Clause
from tomplugin.reading.story.glossary import tokens_of
from tomplugin.reading.story.stage import LOOKBACK, Stage
from tomplugin.reading.story.statements import is_asserted

_WRITING = NOUNS["label"] | {"sign", "word", "cover"}
_SHUT = re.compile(r"\b(closed|sealed|shut|opaque|unopened|wrapped)\b", re.I)


def read_containers(stage: Stage, clause: Clause, actors: list[str]) -> None:
    """Note what the containers that a clause names suggest, and show them to its actors."""
    things = stage.things
    for noun in clause.mentions():
        if noun.head not in NOUNS["container"] or noun.of or things.is_place(noun):
            continue
        adorned = stage.line[noun.start : noun.end].lower().split()[:-1]
        if noun.head != noun.word and not MODIFIERS["clear"].isdisjoint(adorned):
            stage.clear_kinds.add(noun.head)
        if noun.head != noun.word or not noun.determiner:
            continue
        *described, _ = noun.name.lower().split()
        minded = things.container
        if not (name := things.of(noun)):
            continue
        things.container = minded or name
        if not MODIFIERS["clear"].isdisjoint(adorned) or noun.head in stage.clear_kinds:
            containers.see_through(stage, name)
        if _SHUT.search(" ".join(adorned)):
            stage.shut.add(name)
        if described and singular(described[-1]) in NOUNS["goods"]:
            containers.suggest(stage, name, " ".join(name.split()[:-1]) or described[-1])
        if is_asserted(clause):
            shown = stage.people.known(next(iter(clause.objects), None), actors)
            _show_label(stage, [*actors, *shown], name)
    fills = (clause.does("fill") or clause.act == "pack") and not clause.phrases
    if actors and is_asserted(clause) and fills:
        _know_contents(stage, actors)
    if actors and is_asserted(clause) and reads_label(stage, clause):
        _show_label(stage, actors, _last_label(stage))


def reads_label(stage: Stage, clause: Clause) -> bool:
    """Tell whether a clause is like "reads the label" or "glanced at the writing"."""
    if not (clause.does("perceive", "inspect") or clause.act == "study") or not _last_label(stage):
        return False
    noted = any(beat.fields.get("speaker") and not beat.fields["to"] for beat in stage.beats[-6:])
    return any(
        noun.head in _WRITING or (noun.word == "it" and clause.act == "read" and not noted)
        for noun in clause.nouns()
    )


def _know_contents(stage: Stage, actors: list[str]) -> None:
    """Those who "filled it themselves" know what it holds."""
    for beat in stage.beats[-LOOKBACK:]:
        if beat.kind is Change and beat.fields["value"] == stage.things.container:
            beat.roles.update(dict.fromkeys(actors, "also"))
            beat.seen.update(actors)


def _last_label(stage: Stage) -> str | None:
    labels = (beat for beat in stage.beats[:-LOOKBACK:-1] if beat.fields.get("label"))
    return next((beat.fields["name"] for beat in labels if beat.is_told), None)


def _show_label(stage: Stage, actors: list[str], name: str | None) -> None:
    labels = [
        beat
        for beat in stage.beats[-LOOKBACK:]
        if beat.fields.get("label") and beat.fields["name"] == name
    ]
    for person in actors if labels else ():
        if not any(beat.reaches(person) for beat in labels):
            place = labels[-1].place
            label = labels[-1].fields["label"]
            shown = stage.emit(Container, [], place, name=name, place=place, label=label)
            shown.only, shown.background = [person], True


def conceal(stage: Stage, lines: list[str]) -> None:
    """Keep what misleading containers hold from those who only turn up beside them."""
    written = {b.fields["name"] for b in stage.beats if b.fields.get("label") and b.is_told}
    misleading = (stage.labelled | stage.shut) - stage.clear
    opened: set[str] = set()
    secrets: set[str] = set()
    for beat in stage.beats if stage.labelled or stage.shut else ():
        name = beat.fields.get("name")
        if beat.kind is Container and name and "open" in beat.fields:
            (opened.add if beat.fields["open"] else opened.discard)(name)
        if beat.kind is Happen and not beat.actors and beat.only is None and beat.clause:
            words = words_of(" ".join(tokens_of(lines[beat.sentence])))
            beat.only = [] if words & secrets else None
        if beat.kind is not Change or beat.fields.get("kind") != "container":
            continue
        holder = beat.fields["value"]
        if holder in stage.clear and not beat.actors:
            beat.only, beat.roles = None, {}
        elif holder in misleading - opened:
            _keep_inside(stage, beat, lines, narrated=holder in written and not beat.actors)
            if beat.only == [] and not beat.actors:
                secrets |= _giveaways(stage, beat)


def _keep_inside(stage: Stage, beat: Beat, lines: list[str], narrated: bool) -> None:
    if narrated and beat.only is None:
        beat.only = []
    told = " ".join(lines[max(0, beat.sentence - LOOKBACK) : beat.sentence + 1])
    so_far = words_of(" ".join(tokens_of(re.sub(r"['’]s\b", "", told))))
    for person in sorted(beat.present - {*beat.actors, *beat.roles, *beat.seen}):
        is_known = not so_far.isdisjoint(words_of(person) - {"the"})
        if not (is_known or person in stage.context.people()):
            beat.roles[person] = "without"
    if beat.echoes and beat.echoes.fields.get("label") and beat.only is not None:
        # One clause tells both the label and the contents, so its words go with the secret.
        label = beat.echoes
        beat.clause, beat.echoes, label.clause, label.described = label.clause, None, None, True


def _giveaways(stage: Stage, beat: Beat) -> set[str]:
    """Return the words by which a narrator's remark would tell what a container holds."""
    labels = (b for b in stage.beats if b.fields.get("name") == beat.fields["value"])
    names = [beat.fields["subject"], *filter(None, (one.fields.get("label") for one in labels))]
    return {singular(name.split()[-1].lower()) for name in names}
