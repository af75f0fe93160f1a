"""Grouping tokens into noun phrases, verb groups and the small words between them."""

from collections.abc import Container, Mapping

from tomplugin.english.lexicon import (
    ADJECTIVES,
    GRAMMAR,
    KNOWN_NOUNS,
    NOUNS,
    PERSON_NOUNS,
    VERBS,
    inflection,
    is_adjective,
    singular,
)
from tomplugin.english.tokenising import Token
from tomplugin.reading.story.phrases import Chunk, Noun, Verb, Word, first_tag

_AUXILIARIES = ("be", "have", "do", "modal")
_NOUN_OPENERS = ("determiner", "possessive", "name", "pronoun")
_FULL = ("full", "filled", "brimming", "overflowing", "stuffed", "packed")
_SUBJECT_PRONOUNS = ("i", "he", "she", "we", "they", "it", "there", "that", "who", "what", "where")


def chunks(tokens: list[Token], names: Container[str], classes: Mapping[int, str]) -> list[Chunk]:
    """Group a sentence's tokens. `names` holds, in lower case, the words known to be names."""
    return _Chunker(tokens, names, classes).run()


class _Chunker:
    def __init__(
        self, tokens: list[Token], names: Container[str], classes: Mapping[int, str]
    ) -> None:
        self.tokens = tokens
        self.words = [token.word for token in tokens] + ["", "", ""]
        self.tags = [first_tag(tokens, index, names) for index in range(len(tokens))] + ["end"] * 3
        self.classes = [classes.get(token.start, "") for token in tokens]
        for at in range(1, len(tokens)):
            if self.tags[at] in ("modal", "subordinator") and self._is_noun(at):
                self.tags[at], self.classes[at] = "", "noun"
        self.found: list[Chunk] = []
        self.has_verb = False
        self.past = False
        self.form = self.lemma = ""
        """Of the latest verb."""

    def run(self) -> list[Chunk]:
        at = 0
        while at < len(self.tokens):
            tag = self.tags[at] = self._settle(at)
            if tag in _AUXILIARIES or (tag == "" and self._opens_verb(at)):
                at = self._verb(at)
            elif tag in _NOUN_OPENERS or (tag == "" and not self._is_predicate(at)):
                at = self._noun(at)
            else:
                token = self.tokens[at]
                word = token.text if tag == "quote" else token.word
                self.found.append(Word(word, tag or "adjective", token.start, token.end))
                if tag in ("comma", "stop", "conjunction", "subordinator", "that", "question"):
                    self.has_verb = False
                at += 1
        return self.found

    def _settle(self, at: int) -> str:
        """Choose the class of a function word that has several."""
        word, tag, following = self.words[at], self.tags[at], self.tags[at + 1]
        previous = self.found[-1] if self.found else None
        if word == "'s":
            return "have" if self.words[at + 1] in ("been", "got") else "be"
        if word == "'d" and (verb := inflection(self.words[at + 1])) and verb.form != "base":
            return "have"
        if tag == "that":
            linked = isinstance(previous, Verb | Noun) and following in _NOUN_OPENERS
            if linked or (isinstance(previous, Noun) and following != "end"):
                return tag
            if isinstance(previous, Word) and following in _NOUN_OPENERS:
                return tag
            return (
                "determiner"
                if following == "" and not self._verb_ahead(at + 2)
                else ("that" if following == "" and previous else "pronoun")
            )
        if (
            word in ("both", "all", "each")
            and isinstance(previous, Noun | Verb)
            and following not in _NOUN_OPENERS
            and (following or self._inflected(at + 1, "past", "base"))
        ):
            return "adverb" if self.words[at + 1] != "of" and following != "end" else tag
        if (
            word in ("last", "since")
            and isinstance(previous, Noun | None)
            and self._inflected(at + 1, "past")
        ):
            return "adverb"
        if (
            word == "but"
            and isinstance(previous, Noun)
            and previous.word in ("everyone", "everybody", "all")
        ):
            return "preposition" if following == "name" else tag
        if word == "her" and (
            following not in ("", "name")
            or self._inflected(at + 1, "past")
            or (self.lemma == "let" and self._inflected(at + 1, "base"))
        ):
            return "pronoun"
        if word == "like" and isinstance(previous, Noun) and not self.has_verb:
            return ""
        if word in ("back", "inside", "outside", "past") and self._after_determiner(at):
            return ""
        if word == "home" and not self._after_determiner(at):
            return "adverb"
        return tag

    def _is_noun(self, at: int) -> bool:
        """Whether a word such as "will" or "till" is a noun here."""
        if self.words[at] not in ("will", "can", "till"):
            return False
        if self.classes[at] == "noun" or self.words[at - 1] in ("the", "a", "his", "their", "my"):
            return True
        near = any(tag in ("determiner", "possessive") for tag in self.tags[max(0, at - 3) : at])
        ends = self.tags[at + 1] == "preposition" or self._inflected(at + 1, "past")
        return self.words[at] == "will" and near and self.tags[at - 1] == "" and ends

    def _is_verb(self, at: int) -> bool:
        """Whether the tagger takes a word for a deed, and it has the form of one."""
        known = self.classes[at] == "verb" and self._inflected(at, "past", "present")
        return known and not self._after_determiner(at) and not is_adjective(self.words[at - 1])

    def _after_determiner(self, at: int) -> bool:
        return at > 0 and self.tags[at - 1] in ("determiner", "possessive")

    def _inflected(self, at: int, *forms: str) -> bool:
        verb = inflection(self.words[at]) if self.tags[at] == "" else None
        return verb is not None and verb.form in forms

    def _verb_ahead(self, at: int) -> bool:
        return self.tags[at] in _AUXILIARIES or (
            self._inflected(at, "past") and self.words[at] not in KNOWN_NOUNS
        )

    def _is_predicate(self, at: int) -> bool:
        alone = self.tags[at + 1] not in ("", "name") or self.words[at + 1] in ADJECTIVES
        return is_adjective(self.words[at]) and alone

    def _opens_verb(self, at: int) -> bool:
        word = self.words[at]
        verb = inflection(word)
        previous = next(
            (c for c in self.found[:-5:-1] if not isinstance(c, Word) or c.kind != "adverb"), None
        )
        nominal = singular(word) in KNOWN_NOUNS
        takes_object = self.tags[at + 1] in _NOUN_OPENERS
        if self._is_verb(at):
            return True
        if verb is None:
            subject = isinstance(previous, Noun) and bool(
                previous.proper or previous.pronoun or takes_object
            )
            return subject and not self.has_verb and word.endswith("s") and not nominal
        if isinstance(previous, Noun):
            if word in ADJECTIVES and self.has_verb:
                return False
            if self.lemma == "let" and previous.pronoun:
                return True
            return not self.has_verb or takes_object or not nominal or verb.form == "past"
        if isinstance(previous, Verb):
            return verb.form in ("gerund", "past", "participle") and not (
                nominal or self.tags[at + 1] == ""
            )
        if previous and previous.kind == "preposition":
            if previous.word == "to" and verb.lemma == word:
                return takes_object or not nominal
            return verb.form == "gerund" and not nominal and self.tags[at + 1] != ""
        if verb.form == "gerund" and previous and previous.word == "and" and self.form != "gerund":
            return takes_object or self.tags[at + 1] in ("preposition", "adverb")
        if verb.form == "base" and self.form in ("past", "present") and self.tags[at + 1] == "":
            return False
        if verb.form == self.form == "present" and self.words[at + 1] in GRAMMAR["particle"]:
            return True
        if verb.form in ("base", "present"):
            return takes_object or not (nominal or self._verb_ahead(at + 1) or word in ADJECTIVES)
        return takes_object or not (nominal and verb.form == "gerund")

    def _verb(self, at: int) -> int:
        start, helpers, adverbs, negated = at, [], [], False
        last = at
        while True:
            tag, word = self.tags[at], self.words[at]
            if tag in _AUXILIARIES:
                helpers.append(word if tag == "modal" else tag)
                negated |= word == "cannot"
                last = at
            elif tag == "negation":
                negated = negated or self.words[at + 1] not in ("only", "just")
            elif tag == "adverb" or (
                word in ("all", "both", "since")
                and self._inflected(at + 1, "past", "participle", "gerund")
            ):
                adverbs.append(word)
            else:
                break
            at += 1
        main = inflection(word) if tag == "" or word == "like" else None
        if main and helpers and not self._follows(helpers[-1], at, main.form):
            main = None
        if main or not helpers:
            lemma, form = main or (word.removesuffix("s"), "present")
            last = at
            at += 1
        else:
            lemma = helpers.pop()
            form = "gerund" if self.words[last] in ("being", "having") else "present"
        done = form in ("past", "participle")
        previous = self.found[-1] if self.found else None
        modal = next((helper for helper in helpers if helper not in _AUXILIARIES), "")
        verb = Verb(
            lemma, self.words[last], form, self.tokens[start].start, self.tokens[at - 1].end
        )
        verb.negated, verb.modal, verb.adverbs = negated, modal, tuple(adverbs)
        verb.perfect = "have" in helpers and self.words[start] in ("had", "'d", "having")
        verb.passive = done and helpers[-1:] == ["be"]
        verb.finite = self.words[start] not in ("being", "having") and (
            bool(helpers) or form not in ("gerund", "participle")
        )
        if isinstance(previous, Word) and previous.word == "to" and form != "gerund":
            verb.form, verb.finite, verb.start = "infinitive", False, self.found.pop().start
        self.found.append(verb)
        self.has_verb = True
        self.form, self.lemma = verb.form, lemma
        self.past |= form == "past" and not helpers
        return at

    def _follows(self, helper: str, at: int, form: str) -> bool:
        """Whether the word at `at` is the main verb after this auxiliary."""
        word = self.words[at]
        if helper == "be":
            unmarked = word in ADJECTIVES or (word in KNOWN_NOUNS and form == "gerund")
            return form in ("past", "participle", "gerund") and not unmarked
        if helper == "have":
            return form in ("past", "participle") or word in ("come", "run", "become")
        return form != "gerund"

    def _noun(self, at: int) -> int:
        noun, at = self._simple_noun(at)
        while self.words[at] in ("'s", "'") and self._is_possessive(noun, at):
            owned, at = self._simple_noun(at + 1)
            owned.owner, owned.start, owned.determiner = noun, noun.start, "the"
            noun = owned
        if noun.head in PERSON_NOUNS and not noun.proper:
            noun, at = self._with_name(noun, at)
        last = noun
        while (link := self._link(last, at)) and self.tags[at + link] in ("", *_NOUN_OPENERS):
            last.of, at = self._simple_noun(at + link)
            while self.words[at] in ("'s", "'") and self._is_possessive(last.of, at):
                owned, at = self._simple_noun(at + 1)
                owned.owner, last.of = last.of, owned
            last = last.of
            noun.end = last.end
        self.found.append(noun)
        return at

    def _with_name(self, role: Noun, at: int) -> tuple[Noun, int]:
        """Join "his assistant, Carly," and "a student called Emeka" into one phrase."""
        if self.words[at] not in (",", "called", "named") or self.tags[at + 1] != "name":
            return role, at
        name, end = self._simple_noun(at + 1)
        if self.words[at] == ",":
            continues = self._verb_ahead(end + 1) or self._inflected(end + 1, "base", "present")
            continues |= self.has_verb and self.tags[end + 1] in ("preposition", "that")
            if self.words[end] != "," or not continues or (role.start and not self.has_verb):
                return role, at
            end += 1
        words = f"{role.name} {name.name}"
        return Noun(name.word, words, role.start, name.end, proper=name.proper), end

    def _link(self, noun: Noun, at: int) -> int:
        """How many words join a noun to the next, as "of" and "filled with" do."""
        if noun.determiner in ("a", "an") and noun.head in NOUNS["container"]:
            if self.words[at] in ("containing", "holding"):
                return 1
            if self.words[at] in _FULL and self.words[at + 1] in ("of", "with"):
                return 2
        return self.words[at] == "of"

    def _is_possessive(self, noun: Noun, at: int) -> bool:
        if noun.word in _SUBJECT_PRONOUNS or at + 1 >= len(self.tokens):
            return False
        if self.words[at + 1] in ("back", "inside"):
            return self.tags[at + 2] in ("", *_AUXILIARIES)
        verbal = self._inflected(at + 1, "past", "participle", "gerund") and self.tags[at + 2] != ""
        return self.tags[at + 1] in ("", "name") and (
            not verbal or self.words[at + 1] in KNOWN_NOUNS
        )

    def _simple_noun(self, at: int) -> tuple[Noun, int]:
        tokens, tags, words = self.tokens, self.tags, self.words
        opening = tokens[at]
        if tags[at] == "pronoun" or (words[at] == "her" and tags[at + 1] not in ("", "name")):
            return Noun(words[at], opening.text, opening.start, opening.end, pronoun=True), at + 1
        determiner = ""
        while tags[at] in ("determiner", "possessive"):
            determiner = words[at]
            at += 1
        first = at
        while at < len(tokens) and self._continues(first, at, bool(determiner)):
            at += 1
        if at == first:
            at += not determiner
            end = tokens[at - 1].end
            return Noun(words[at - 1], opening.text, opening.start, end, pronoun=True), at
        run = tokens[first:at]
        name = " ".join(token.text for token in run).replace(" ,", ",")
        noun = Noun(words[at - 1], name, opening.start, run[-1].end, determiner)
        named = at
        while named > first and tags[named - 1] == "name":
            named -= 1
        if named == first or len(noun.word) > 1:
            noun.proper = " ".join(token.text for token in tokens[named:at])
        return noun, at

    def _continues(self, first: int, at: int, determined: bool) -> bool:
        """Whether the token at `at` belongs to the noun phrase whose words begin at `first`."""
        tag, word, before = self.tags[at], self.words[at], self.words[at - 1]
        following = self.tags[at + 1]
        if at == first:
            if tag in ("adverb", "preposition") and determined:
                return following == "" or word in KNOWN_NOUNS
            return tag in ("", "name") or word in ("back", "can", "will")
        described = is_adjective(before) or before == "," or self.tags[at - 1] == "adverb"
        if word in (",", "and"):
            adjective = described or "-" in before or self._inflected(at - 1, "past")
            adjective |= (
                at == first + 1
                and is_adjective(self.words[at + 1])
                and before not in NOUNS["place"]
            )
            adjective |= word == "," and at == first + 1 and "noun" in self.classes[at + 2 : at + 3]
            return adjective and determined and following == self.tags[at + 2] == ""
        described |= before == "and"
        if word in ("last", "half") and self._inflected(at + 1, "past"):
            return False
        if word in ("full", "filled") and not described:
            return False
        if tag == "name":
            if self.tags[at - 1] == "name":
                return singular(before) not in NOUNS["time"]
            return (
                described or len(word) == 1 or before in PERSON_NOUNS or before in NOUNS["animal"]
            )
        if tag == "" and self._is_verb(at):
            return False
        if tag == "" and determined and self.classes[at] == "noun":
            return True
        if word == "home" and self.has_verb and not described and self.lemma in VERBS["carry"]:
            return False
        if word == "can":
            return not self._inflected(at + 1, "base") and following not in ("be", "negation")
        if tag != "":
            return word in ("back", "upstairs") and described and following == ""
        if self.tags[at - 1] == "name" and not determined:
            brand = self.classes[at] == "noun" and not inflection(word)  # "Lego bricks"
            return brand or word[0].isdigit() or (word in NOUNS["time"] and not inflection(word))
        verb = inflection(word)
        if verb is None and not self.has_verb and not described and following == "determiner":
            return not word.endswith("s") or singular(word) in KNOWN_NOUNS
        if verb is None or (described and before not in KNOWN_NOUNS):
            return True
        if verb.form == "present" and self.past and following in ("end", "comma", "stop"):
            return True
        if verb.form in ("past", "participle"):
            if self.has_verb and following == "" and self.tags[at + 2] != "" and determined:
                return before not in PERSON_NOUNS and not self._inflected(at + 1, "gerund")
            return word in KNOWN_NOUNS and (self.has_verb or self._verb_ahead(at + 1))
        if verb.form == "gerund":
            modifies = following == "" and not self._inflected(at + 1, "past")
            return word in KNOWN_NOUNS or (modifies and before not in PERSON_NOUNS)
        if self._verb_ahead(at + 1) and not (self.has_verb and following == ""):
            return True
        if self.has_verb or self._governed():
            bare = (
                verb.form == "base" and word not in KNOWN_NOUNS and self.lemma in VERBS["perceive"]
            )
            acts = following in _NOUN_OPENERS or (bare and following == "preposition")
            return not acts or word in KNOWN_NOUNS if self.has_verb else verb.form == "base"
        plural = singular(before) != before
        return verb.form == "base" and not plural

    def _governed(self) -> bool:
        previous = self.found[-1] if self.found else None
        return isinstance(previous, Word) and previous.kind == "preposition"
