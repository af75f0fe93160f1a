"""Variants of labelled sentences: other people and things, added flourishes, and joined pairs.

The encoder is frozen, so without these the head would learn each sentence's states by heart.
"""

from collections import defaultdict
from random import Random

from tomplugin.english.lexicon import NAMES, NOUNS, TAGS
from tomplugin.reading.story.tagger import words_in
from training.stories.corpus import Label, Sentence

_GENDERS = {
    **dict.fromkeys(("Ana", "Eva", "Mia"), "female"),
    **dict.fromkeys(("Ben", "Tom", "Dev"), "male"),
}
_RARE_NAMES = (
    *("Oluwaseun", "Thandiwe", "Zbigniew", "Xiomara", "Siobhán", "Yusuf", "Anouk", "Bao", "Kofi"),
    *("Ximena", "Ilse", "Tevita", "Parvati", "Wojtek", "Nkechi", "Eilidh", "Søren", "Hye-jin"),
    *("Brooklyn", "Hunter", "Paisley", "Colton", "Kendall", "Sawyer", "Addison", "Weston"),
)
_ROLES = {
    "female": ("the nurse", "his aunt", "Mrs Okafor", "the manager", "Grandma", "her daughter"),
    "male": ("the porter", "her uncle", "Mr Lindqvist", "the baker", "Grandad", "a colleague"),
}
_LINKS = (", and", ", and then", ";", ", but", ", and a moment later", ", after which")
_COLOURING = ("spy", "miss", "tell", "lapse", "away")
"""Kinds that are told by a whole sentence, so that none of its phrases is a mere flourish."""
_THINGS = {"put": "what", "lies": "what", "claim": "what", "take": "what", "alter": "what"}


class Varier:
    """Makes variants out of the words and phrases of the sentences that it is given."""

    def __init__(self, sentences: list[Sentence], seed: int) -> None:
        self.sentences, self.chance = sentences, Random(seed)
        self.names = {gender: sorted(NAMES[gender]) for gender in _ROLES}
        self.pools: dict[str, list[str]] = defaultdict(list)
        self.openings: list[list[str]] = []
        self.endings: list[list[str]] = []
        for sentence in sentences:
            for number, pool in _nouns(sentence).items():
                self.pools[pool].append(sentence.words[number])
            self._collect(sentence)
        self.pools["container"] += [f" {noun}" for noun in sorted(NOUNS["container"])]
        self.pools["place"] += [f" {noun}" for noun in sorted(NOUNS["place"])]

    def variant(self, sentence: Sentence) -> Sentence:
        """Return a sentence that tells the same kinds of thing, and perhaps more."""
        chance = self.chance
        sentence = self._reworded(sentence)
        if sentence.words[-1] != "." or '"' in sentence.text:
            return sentence
        roll, other = chance.random(), chance.choice(self.sentences)
        if roll < 0.2 and len(sentence.words) + len(other.words) < 40:
            link = _spaced(chance.choice(_LINKS), "")
            return _joined(sentence.words[:-1] + link, sentence.labels, self._reworded(other))
        if roll < 0.4:
            ending = self._reworded(Sentence(chance.choice(self.endings), []))
            return Sentence(sentence.words[:-1] + ending.words, sentence.labels)
        return _joined(chance.choice(self.openings), [], sentence) if roll < 0.55 else sentence

    def _collect(self, sentence: Sentence) -> None:
        """Keep an opening or closing phrase that no label touches."""
        words = sentence.words
        commas = [number for number, word in enumerate(words) if word == ","]
        if not commas or '"' in sentence.text or any(k in _COLOURING for k, *_ in sentence.labels):
            return
        used = [
            n for one in sentence.labels for ns in ([one.word], *one.slots.values()) for n in ns
        ]
        leads = TAGS.get(words[0].strip().lower()) == "preposition" or commas[0] == 1
        if leads and words[0].strip() not in _GENDERS and min(used, default=99) > commas[0]:
            self.openings.append(words[: commas[0] + 1])
        if max(used, default=0) < commas[-1] and len(words) - commas[-1] > 5 and len(words) > 18:
            self.endings.append(words[commas[-1] :])

    def _reworded(self, sentence: Sentence) -> Sentence:
        chance, nouns = self.chance, _nouns(sentence)
        people = {name: self._person(gender) for name, gender in _GENDERS.items()}
        words: list[str] = []
        heads = []
        for number, word in enumerate(sentence.words):
            if person := people.get(word.strip()):
                person = person if number else person[0].upper() + person[1:]
                words += _spaced(person, " " * word.startswith(" "))
            elif number in nouns and chance.random() < 0.4:
                words += _spaced(chance.choice(self.pools[nouns[number]]).strip(), " ")
            else:
                words.append(word)
            heads.append(len(words) - 1)
        return Sentence(words, _renumbered(sentence.labels, heads))

    def _person(self, gender: str) -> str:
        roll = self.chance.random()
        if roll < 0.35:
            return self.chance.choice(_ROLES[gender] if roll < 0.1 else _RARE_NAMES)
        return self.chance.choice(self.names[gender]).title()


def _nouns(sentence: Sentence) -> dict[int, str]:
    """Return the words that another noun can replace, each with the sort of noun."""
    found = {}
    for label in sentence.labels:
        for slot, numbers in label.slots.items():
            for number in numbers:
                word = sentence.words[number].strip()
                if not word.islower() or word in TAGS or number == label.word:
                    continue
                if slot == _THINGS.get(label.kind):
                    found[number] = "things" if word.endswith("s") else "thing"
                elif slot == "where" and (word in NOUNS["container"] or word in NOUNS["place"]):
                    found[number] = "container" if word in NOUNS["container"] else "place"
    return found


def _spaced(text: str, lead: str) -> list[str]:
    found = words_in(text)
    return [(" " * (text[w.start() - 1] == " ") if w.start() else lead) + w[0] for w in found]


def _joined(words: list[str], labels: list[Label], second: Sentence) -> Sentence:
    first = second.words[0]
    first = first.lower() if first.strip().lower() in TAGS and first != " I" else first
    numbers = list(range(len(words), len(words) + len(second.words)))
    return Sentence(
        [*words, first, *second.words[1:]], labels + _renumbered(second.labels, numbers)
    )


def _renumbered(labels: list[Label], numbers: list[int]) -> list[Label]:
    return [
        Label(kind, numbers[word], {slot: [numbers[n] for n in ns] for slot, ns in slots.items()})
        for kind, word, slots in labels
    ]
