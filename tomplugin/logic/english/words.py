"""The grammar's word lists. A property needs no entry here: these only say who can tell it."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


HAVING = _set("have own carry hold wear")
DRAWING = _set("pick draw take choose receive get pull select grab roll flip toss")
DEALT = _set("dealt given handed")
"""Only in these forms do their verbs say that someone got a thing."""

OUTWARD_THINGS = _set(
    """forehead face nose cheek chin ear eye eyebrow lip mouth neck hair head back brow beard skin
    hat cap helmet crown headband hood collar shirt coat jacket scarf badge sticker tie shoe
    tooth teeth hand arm sleeve glasses"""
)
"""On show to those who see the person."""
INWARD_THINGS = _set("stomach belly throat mind mood heart conscience memory secret vote password")
OUTWARD_STATES = _set(
    """muddy dirty clean sooty dusty grimy filthy greasy stained smudged painted marked spotty
    freckled sunburnt sunburned tanned pale flushed blushing bruised bald blond blonde bearded
    tattooed blue-eyed brown-eyed green-eyed dishevelled disheveled"""
)
INWARD_STATES = _set(
    """thirsty hungry tired sleepy bored happy sad angry afraid scared nervous anxious worried cold
    hot dizzy ill sick lonely jealous excited curious homesick guilty innocent ready sore itchy
    aching numb"""
)
ACHING = _set("hurt ache itch throb rumble")

COLOURS = _set("red black white blue green yellow orange purple pink brown grey gray gold silver")
"""One thing has at most one of these."""
OPPOSITES = (
    *((soiled, "clean") for soiled in ("muddy", "dirty", "sooty", "dusty", "stained")),
    *(("wet", "dry"), ("asleep", "awake"), ("guilty", "innocent"), ("heads", "tails")),
    *(("odd", "even"), ("open", "closed"), ("locked", "unlocked"), ("on", "off")),
    *(("good", "evil"), ("alive", "dead"), ("present", "absent")),
)

STRUCTURAL = _set(
    """and or nor but not no never if then unless because when while whether that which who whom
    iff only either neither although so until before after except than too also else other others
    know knows knew known believe believes believed think thinks thought suspect suspects
    say says said tell tells told announce announces announced learn learns see sees saw
    may might must could can should would will probably possibly maybe perhaps same different
    everyone everybody someone somebody nobody anyone anybody each every all is are was were"""
)
"""Words that carry logic. Inside a property they show that the sentence was not understood."""
