"""A text as its content words, each with the prepositions and negation that lead up to it."""

from typing import NamedTuple

from lkb.morphology.lists import word_set
from lkb.pos import VERB
from lkb.text.reader import QUESTION
from lkb.text.values import UNIT_WORDS, scale_of
from sts.alignment.words import FUNCTION_WORDS, Word, spellings

_ARTICLES = {
    "o": "o",
    "os": "o",
    "um": "o",
    "uns": "o",
    "a": "a",
    "as": "a",
    "uma": "a",
    "umas": "a",
}
_CONTRACTIONS = {
    stem + ending: (preposition, _ARTICLES[ending])
    for preposition, stem in {"de": "d", "em": "n", "por": "pel"}.items()
    for ending in _ARTICLES
    if stem != "pel" or ending[0] != "u"
} | {"ao": ("a", "o"), "aos": ("a", "o"), "à": ("a", "a"), "às": ("a", "a")}
_MARKERS = word_set("de em por para com sem não e ou até desde contra sobre sob após só apenas")
_DENIALS = word_set("não sem")
_MY = word_set("meu minha meus minhas")
_OWNERS = {
    form: owner
    for owner, forms in {
        "meu": _MY,
        "teu": word_set("teu tua teus tuas"),
        "seu": word_set("seu sua seus suas"),
        "nosso": word_set("nosso nossa nossos nossas"),
        "vosso": word_set("vosso vossa vossos vossas"),
    }.items()
    for form in forms
}


class Item(NamedTuple):
    """A word, or a number with its unit, and the little words that lead up to it."""

    text: str
    word: Word
    marker: str
    """Its prepositions, conjunctions and negation."""
    gender: str
    owner: str
    place: int

    @property
    def denied(self) -> bool:
        return not _DENIALS.isdisjoint(self.marker.split())

    @property
    def is_value(self) -> bool:
        return self.text.lstrip("-")[:1].isdecimal()

    def __str__(self) -> str:
        return " ".join(filter(None, (self.marker, self.owner, self.text)))


def items(words: list[Word]) -> list[Item]:
    found: list[Item] = []
    markers: list[str] = []
    gender = owner = ""
    for word, after in zip(words, (*spellings(words[1:]), QUESTION), strict=True):
        text, leads = word.text, after != QUESTION
        if text == QUESTION or (text == "eu" and leads and not markers):
            continue
        # With no noun to come, it names something: bloco A, o meu.
        heads = leads and after not in _CONTRACTIONS and after not in _MARKERS
        if leads and text in _MARKERS:
            markers.append(text)
        elif leads and text in _CONTRACTIONS:
            preposition, gender = _CONTRACTIONS[text]
            markers.append(preposition)
        elif heads and text in _ARTICLES:
            gender = _ARTICLES[text]
        elif heads and text in _OWNERS:
            owner = _OWNERS[text]
        elif found and not markers and text in UNIT_WORDS and found[-1].text[-1].isdecimal():
            found[-1] = found[-1]._replace(text=f"{found[-1].text} {text}")
        else:
            found.append(Item(text, word, " ".join(markers), gender, owner, len(found)))
            markers, gender, owner = [], "", ""
    return found


def on_one_scale(x: Item, y: Item) -> bool:
    """Whether they are two bare numbers, or two measures of one quantity: 80 cm and 1,2 m."""
    ours, theirs = (scale_of(item.text.partition(" ")[2]) for item in (x, y))
    return x.is_value and y.is_value and ours == theirs


def is_finite_verb(word: Word) -> bool:
    if word.text in FUNCTION_WORDS:
        return word.lemma.endswith("r")
    return word.pos & VERB != 0 and word.lemma.endswith("r") and not is_participle(word)


def is_participle(word: Word) -> bool:
    return word.text.removesuffix("s").endswith(("ado", "ada", "ido", "ida", "ído", "ída"))
