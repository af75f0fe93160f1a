"""The phrases of the question grammar, built from its word lists."""

import re

from tomplugin.reading.questions import words as w


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.I)


_NAME = r"(?P<person>[^\s,]+(?: [^\s,]+){0,4}?)"
_HELPERS = rf"(?P<helpers>(?: (?:{w.AUXILIARY}|{w.ADVERB}|{w.FIRST}|not|\w+n't|going to|to|be))*)"
_ASKING = r"(?:(?:in|at|on|inside|under) )?(?:where|when|whose|whom|who|what|which|how|why)\b"
INVERTED = _pattern(
    rf"(?:(?P<asking>{_ASKING}(?: [\w-]+){{0,5}}?) )?"
    rf"(?P<auxiliary>{w.AUXILIARY}|won't|\w+n't) (?P<clause>.+)"
)
EMBEDDED = _pattern(
    rf"(?P<asking>how (?:much|many|long|old|far)|what (?:time|day|date|colou?r)"
    rf"|(?:in )?(?:which|what) (?:{w.PLACE}|{w.CONTAINER})|{_ASKING}) (?P<clause>.+)"
)
MIND = _pattern(
    rf"(?:that )?{_NAME}{_HELPERS} (?:(?P<think>{w.THINK})|(?P<know>{w.KNOW})"
    rf"|(?P<perceive>{w.PERCEIVE})|(?P<ignore>{w.IGNORE})|(?P<say>{w.SAY}))(?P<rest>(?:,? .*)?)"
)
HEARING = _pattern(
    r" (?:(?:over)?hear|(?:been )?(?:told|informed)|miss)"
    rf"|.* (?:{w.SAY}|told|mention\w*|accus\w+|called)\b"
)
"""Asks who has heard some words, or knows that they were said."""
SEEK = _pattern(
    rf"(?:that )?{_NAME}{_HELPERS} {w.SEEK}(?: (?:{w.ADVERB}|first|in|and look))*"
    rf"(?:(?: {w.FETCH})? (?P<thing>.+))?"
)
OPINION = _pattern(rf"{_NAME}'s? {w.OPINION}(?: (?:is|was|are))? {w.ABOUT} (?P<rest>.+)")
WHO = _pattern(
    r"(?:who(?: else| all)?|which (?:people|characters|participants|of them)"
    r"|(?:list|name) (?:\w+ ){1,3}who) (?P<clause>.+)"
)
PUT = _pattern(rf"(?:that )?{_NAME}{_HELPERS} {w.PUT} (?P<thing>.+)")
TRAILING = _pattern(rf"(?:,? (?:{w.ADVERB}|{w.LIE}|in|at|to|is|are|was|were|has|have|had))+$")
HOLDER = _pattern(r"(?:has|have|had|holds|(?:is )?(?:holding|carrying))(?: got)? (?P<thing>.+)")
CONTENTS = _pattern(
    rf"(?:(?:there|is|are|was|were|will|would|be|to|find|see|(?P<supposed>should|supposed)"
    rf"|{w.ADVERB}|{w.PRONOUN}) )*(?:in|inside|within)(?: of)? (?P<a>.+)"
    r"|(?:(?:is|are|was|were) )?(?P<b>.+?)(?: to| will| would)?(?: (?:is|are|was|were|be))?"
    rf"(?: {w.ADVERB})? (?:contain(?:s|ed)?|holds?|ha(?:s|ve) in(?: it|side)|full of|filled with)"
)
WHERE = _pattern(
    rf"where|(?:\w+ )?(?:which|what) (?:{w.PLACE}|{w.CONTAINER})|(?:in|inside|under) which \w+"
)
LABEL = _pattern(
    rf"the (?:label|sign|tag|sticker) (?:on (?P<a>.+) {w.SAY}.*|{w.SAY}.* in(?:side)? (?P<b>.+))"
)
ACTS = _pattern(rf"{_NAME}{_HELPERS} {w.ACT}(?P<rest>(?: .+)?)")
PRACTICAL = _pattern(r"where|when|how much|(?:\w+ )?(?:which|what) \w+")
INNER_MIND = _pattern(rf" {w.THINK}|'s? {w.OPINION} {w.ABOUT}")
NOT_A_NAME = _pattern(rf"{w.AUXILIARY}|\b(?:that|who|which|what|where|when|how|about|of|and)\b")


MISTAKEN = _pattern(
    rf"(?:(?:have|has|hold|holds) (?:a |any )?(?:false|mistaken|wrong) beliefs?"
    r"|(?:is |are )?(?:mistaken|wrong|(?P<right>right|correct)))"
    rf"(?: {w.ABOUT} (?P<rest>.+))?"
)
JUDGED = _pattern(rf"{_NAME} (?P<claim>(?:have|hold|mistaken|wrong|right|correct)\b.*)")
LIED = _pattern(rf"{_NAME} (?:lied?|(?:is |was )?lying|told a lie)(?: to (?P<to>\w+))?")
ALTERNATIVES = _pattern(
    r"(?P<subject>.+? (?:is|are|was|were|has|have|contains?|costs?)) (?P<options>.+ or .+)"
)
NEGATED = _pattern(r"\bnot\b|n't")
SECOND_QUESTION = _pattern(rf"\? (?:and )?(?:{_ASKING}|{w.AUXILIARY})")
ON_A_TOPIC = _pattern(rf"what [^?]{{1,80}}? {w.THINK} {w.ABOUT}")
"""A second question after one of these only says more of the topic."""
EVERYONE = _pattern(r"every(?:one|body)|(?P<any>(?:any|some)(?:one|body))")
WHO_SAID = _pattern(r"(?:said|says|claimed|claims|mentioned|brought up)(?: that)? (?P<rest>.+)")
LOOKS_IN = _pattern(
    rf"{_NAME}{_HELPERS} {w.SEEK} {w.FETCH} (?P<thing>.+?) (?P<place>{w.INSIDE} .+)"
)
WHILE_AWAY = _pattern(
    rf"what (?:happened|was said) (?:while|when) {_NAME} was (?:away|out|gone|absent)"
)
NO_BELIEF = _pattern(r" (?:expecting (?:an? \w+|twins)(?:$| and| in)|\w+ how to\b)")
"""A verb of the mind that takes no belief: "is expecting a baby", "learnt how to swim"."""
ANYONE = _pattern(r"others|people|everyone|everybody|someone|anyone|we|you|i|one|both|all|it")
OCCASION = _pattern(
    r"(?: (?:(?:on|in the|this|that|next|the next|the following) (?:\w+day|morning|afternoon"
    r"|evening|night|day|week)(?: morning| afternoon| evening)?|tomorrow(?: \w+ing)?|tonight|later"
    r"|on (?:his|her|their) return|at \d[\w:]*))$"
)
THING = _pattern(
    r"(?:the|(?:the )?\S+'s)(?: new)? \S+(?: \S+(?<!ed))?"
    r"(?: (?:of|for) (?:(?:the|our) \S+(?: \S+(?<!ed))?|\S+))?"
)
A_CHANGE = _pattern(r"(?P<thing>the \S+(?: \S+)?) change")
GAP = _pattern(
    rf"(?: {w.ABOUT} (?P<topic>.+?))?(?: (?:while|when) (?:\S+ w\w+ )?(?:away|out|gone|absent))?"
)
"""What may follow "what did Ben miss"."""
OUTDATED = _pattern(
    rf"is {_NAME}(?: still)? (?:out[ -]of[ -]date|out of the loop)(?: {w.ABOUT} (?P<topic>.+))?"
)
WHO_SUSPECTS = _pattern(rf"who (?P<clause>(?:still )?suspect(?:s|ed) {_NAME}(?: of .+)?)")
ROLE_OPINION = _pattern(rf"whom? (?:does|did) {_NAME} (?:suspect|distrust|accuse|(?P<trust>trust))")
WISH = _pattern(rf"what (?:does|did|would) {_NAME}(?: {w.ADVERB})? (?:want|prefer|like|wish for)")
EVERYDAY = [
    (_pattern(everyday), plain)
    for everyday, plain in (
        (
            r"(who|does \S+) (?:still )?(?:is|are|has|have|holds?|is working from)(?: still)?"
            r"(?: an?| any| the)? (?:stale|outdated|old|out[ -]of[ -]date|behind|out of the loop)"
            rf"(?: (?:beliefs?|info|information|news))?((?: {w.ABOUT} .+)?)",
            r"\1 have a false belief\2",
        ),
        (
            r"who (?:still )?(?:needs|has yet) to (?:know|hear|be told) (.+)",
            r"who does not know \1",
        ),
        (r"who (?:still )?(?:hasn't|has not) (?:been told|heard) (.+)", r"who does not know \1"),
        (r"(did \S+(?: \S+)? miss) (?:anything|something|much)\b(.*)", r"what \1\2"),
        (r"whose (?:job|task|responsibility) is (.+)", r"who owns \1"),
        (r"who does (.+) belong to", r"who owns \1"),
        (r"what is the latest (?:word |news )?(?:on|about|with) (.+)", r"what is \1"),
    )
]
"""Everyday ways to ask, each with the plain form that the grammar reads."""
