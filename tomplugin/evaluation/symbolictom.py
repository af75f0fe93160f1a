"""Reads symbolictom.zip in memory. Its authors ask that its text is never shown or unpacked."""

import re
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from tomplugin.errors import InputError
from tomplugin.evaluation.cases import FILE_BYTES, Case, Question, Suite
from tomplugin.limits import enforce

_PASSWORD = b"symbolictom"  # published with the data, to keep it from crawlers
_NAMES = {"Fixed and Unambiguous ToMi": "tomi", "Linguistic Diversity Dataset": "paraphrased-tomi"}
_STRUCTURE_SET = re.compile(r"D\d+")
_BELIEF_TYPE = re.compile(r"(first|second)_order_\d+_(no_)?tom")


def symbolictom_suites(path: Path, split: str, only: str = "") -> list[Suite]:
    """Return corrected ToMi and its paraphrase in one `split`, and D1 to D3, which have none.

    `only` names one of them, and spares the decryption of the others.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            members = _members(archive, split)
            if not members:
                raise InputError(f"{path} does not hold the SymbolicToM data sets.")
            if only in members:
                members = {only: members[only]}
            return [_suite(archive, name, member, split) for name, member in members.items()]
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, UnicodeDecodeError):
        raise InputError(f"{path} is damaged, or is not the SymbolicToM archive.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _members(archive: zipfile.ZipFile, split: str) -> dict[str, PurePosixPath]:
    members = {}
    for member in sorted(map(PurePosixPath, archive.namelist())):
        if member.suffix == ".txt" and member.stem == split:
            members[_NAMES.get(member.parent.name, member.parent.name)] = member
        elif member.suffix == ".txt" and _STRUCTURE_SET.fullmatch(member.stem):
            members[member.stem.lower()] = member
    return members


def _suite(archive: zipfile.ZipFile, name: str, member: PurePosixPath, split: str) -> Suite:
    trace = str(member.with_suffix(".trace"))
    types = iter(_lines(archive, trace) if trace in archive.namelist() else ())
    stories: dict[str, list[Question]] = {}
    story: list[str] = []
    for line in _lines(archive, str(member)):
        number, _, words = line.partition(" ")
        if number == "1":
            story = []
        question, asked, rest = words.partition("\t")
        if not asked:
            story.append(words.strip())
            continue
        stories.setdefault("\n".join(story), []).append(
            Question(
                question=question.strip(),
                answer=rest.partition("\t")[0],
                group=_group(next(types, "")),
            )
        )
    cases = [
        Case(id=f"#{number}", text=text, questions=tuple(questions))
        for number, (text, questions) in enumerate(stories.items(), 1)
    ]
    return Suite(f"{name} ({split})" if member.stem == split else name, cases, "tomi", sealed=True)


def _lines(archive: zipfile.ZipFile, member: str) -> list[str]:
    enforce("bytes in a file of the archive", archive.getinfo(member).file_size, FILE_BYTES)
    text = archive.read(member, pwd=_PASSWORD).decode()
    return [line for line in text.splitlines() if line.strip()]


def _group(trace: str) -> str:
    if "," not in trace:
        return "questions"
    kind = trace.split(",")[-2]
    if belief := _BELIEF_TYPE.fullmatch(kind):
        return f"{belief[1]} order, {'true' if belief[2] else 'false'} belief"
    return kind
