"""A chat's notices in German, Spanish, Portuguese, French, Italian and Dutch, put into English."""

import re

_WORDINGS = {
    "Messages and calls are end-to-end encrypted": (
        r"(?:Nachrichten|Los mensajes|As mensagens|Les messages|I messaggi|Berichten) .{0,80}"
        r"(?:Ende-zu-Ende|extremo a extremo|pont[ao] a pont[ao]|bout en bout|end-to-end).*",
    ),
    "{by} created the group": (
        r"(?P<by>.{1,80}?) (?:has?t (?:die|diese) Gruppe .*erstellt|heeft (?:de )?groep .*gemaakt)",
        r"(?P<by>.{1,80}?) (?:creó|criou|a(?:vez)? créé|ha creato) \w+ (?:grupo|groupe|gruppo)\b.*",
    ),
    "{who} left": (
        r"(?P<who>.{1,80}?) (?:has?t die Gruppe verlassen|he(?:eft|bt) de groep verlaten"
        r"|sali[óu](?: del grupo)?|saiu(?: do grupo)?|est parti(?:e|\(e\))?|a quitté le groupe"
        r"|ha (?:abbandonato|lasciato)(?: il gruppo)?|è uscit[oa](?:/a)?)",
    ),
    "{who} joined": (
        r"(?P<who>.{1,80}?) (?:ist .*beigetreten|se unió .+|entrou .+|a rejoint .+"
        r"|si è unit[oa]\S* .+|neemt deel via .+)",
    ),
    "{who} was added": (
        r"(?P<who>.{1,80}?) (?:wurde hinzugefügt|foi adicionad\S+|a été ajouté\S*|is toegevoegd)",
        r"(?:Se añadió a|Añadiste a|Hai aggiunto|Adicionou) (?P<who>.+)",
    ),
    "{who} was removed": (
        r"(?P<who>.{1,80}?) (?:wurde entfernt|foi removid\S+|a été retiré\S*|is verwijderd)",
        r"(?:Se eliminó a|Eliminaste a|Hai rimosso|Removeu) (?P<who>.+)",
    ),
    "{by} added you": (r"(?P<by>.{1,80}?) (?:te añadió|vous a ajouté\S*|ti ha aggiunt\S+)",),
    "{by} added {who}": (
        r"(?P<by>.{1,80}?) (?:has?t|he(?:eft|bt)) (?P<who>.+) (?:hinzugefügt|toegevoegd)",
        r"(?P<by>.{1,80}?) (?:añadió a|agregó a|adicionou|a(?:vez)? ajouté|ha aggiunto)"
        r" (?P<who>.+)",
    ),
    "{by} removed {who}": (
        r"(?P<by>.{1,80}?) (?:has?t|he(?:eft|bt)) (?P<who>.+) (?:entfernt|verwijderd)",
        r"(?P<by>.{1,80}?) (?:eliminó a|removeu|a(?:vez)? retiré|ha rimosso) (?P<who>.+)",
    ),
}
_PATTERNS = [(re.compile(one), english) for english, each in _WORDINGS.items() for one in each]
_AND = re.compile(r" (?:und|y a|y|e|et|en) ")
_YOU = re.compile(r"du|dich|você|vous|je|jij|jou|u", re.I)
_THING = re.compile(r"(?:d(?:as|ie|en|e|it)|het|l[ae]|il|[ao]|une?|eine?n?) |l['’]")
"""The article in "removed the group's picture", which is nobody."""


def in_english(notice: str) -> str | None:
    """Return a notice as an English phone would word it, or `None` if its wording is not known.

    >>> in_english("Du hast Ben und Cleo hinzugefügt")
    'you added Ben and Cleo'
    """
    for pattern, english in _PATTERNS:
        if match := pattern.fullmatch(notice):
            parties = match.groupdict()
            if any(map(_THING.match, parties.values())):
                return None
            return english.format_map({role: _listed(one) for role, one in parties.items()})
    return None


def _listed(people: str) -> str:
    return " and ".join("you" if _YOU.fullmatch(one) else one for one in _AND.split(people))
