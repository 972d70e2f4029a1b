"""A sentence in every form that features need. Each form is worked out once, on first use."""

import re
import threading
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from lkb.memo import Memo
from lkb.morphology.lists import stop_words
from lkb.text.tokens import WORD, stem
from sts.papers.resources.language import spacy_model

CHUNKS = ("noun", "verb", "prepositional", "adverbial")
ENTITIES = ("person", "organisation", "place", "other", "number", "time")
SENTENCES_KEPT = 20_000

_OPEN_CLASSES = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV"})
_WITHIN_A_PHRASE = frozenset({"flat", "flat:name", "flat:foreign", "compound", "fixed"})
_CHUNK_OF_HEAD = {
    "NOUN": "noun",
    "PROPN": "noun",
    "PRON": "noun",
    "VERB": "verb",
    "ADP": "prepositional",
    "ADV": "adverbial",
}
_ENTITY_OF_LABEL = {"PER": "person", "ORG": "organisation", "LOC": "place"}
_TIME_WORDS = frozenset(
    """janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro
    segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado domingo
    ontem anteontem hoje amanhã""".split()  # noqa: SIM905
)
# spaCy takes time in the square of a run of signs, and 3 kB for each character of a batch.
_RUN = re.compile(r"\S{1,100}")
_CHARACTERS_PARSED_AT_ONCE = 50_000
# A spaCy pipeline is not safe to share between threads.
_parser_lock = threading.Lock()


class Parse(NamedTuple):
    """What the features use of spaCy's analysis. Words are in lower case."""

    lemmas: list[str]
    open_class_lemmas: list[str]
    chunks: list[int]
    """How many phrases of each of CHUNKS."""
    entities: list[int]
    """How many of each of ENTITIES."""
    dependencies: frozenset[str]
    """Head, dependant and relation of each arc, without punctuation."""


class Sentence:
    def __init__(self, text: str) -> None:
        self.text = text
        self.parsed: Parse | None = None

    @cached_property
    def tokens(self) -> list[str]:
        """Words and numbers as they were typed."""
        return WORD.findall(self.text)

    @cached_property
    def words(self) -> list[str]:
        return [token.lower() for token in self.tokens]

    @cached_property
    def stems(self) -> list[str]:
        return list(map(stem, self.words))

    @cached_property
    def content_words(self) -> list[str]:
        common = stop_words()
        return [word for word in self.words if word not in common] or self.words

    @cached_property
    def content_stems(self) -> list[str]:
        return list(map(stem, self.content_words))

    @property
    def parse(self) -> Parse:
        """Call `parse_all` first where there are many sentences: spaCy is faster in batches."""
        if self.parsed is None:
            parse_all([self])
        assert self.parsed is not None
        return self.parsed


SentencePair = tuple[Sentence, Sentence]

known_sentences = Memo(Sentence, SENTENCES_KEPT)
"""`known_sentences[text]` keeps its analysis across pairs, batches and systems."""


def _read_parse(document: Any) -> Parse:
    lemmas, open_class_lemmas, dependencies = [], [], set()
    chunks: Counter[str | None] = Counter()
    entities = Counter(_ENTITY_OF_LABEL.get(entity.label_, "other") for entity in document.ents)
    for token in document:
        tag, relation, word = token.pos_, token.dep_, token.lower_
        if tag in ("PUNCT", "SPACE"):
            continue
        lemma = token.lemma_.lower()
        lemmas += lemma.split()  # do is "de o"
        if tag in _OPEN_CLASSES:
            open_class_lemmas.append(lemma.partition(" ")[0])
        if relation != "ROOT":
            dependencies.add(f"{token.head.lower_} {word} {relation}")
        if relation not in _WITHIN_A_PHRASE:
            chunks["verb" if relation == "cop" else _CHUNK_OF_HEAD.get(tag)] += 1
            entities["number"] += tag == "NUM"
        entities["time"] += word in _TIME_WORDS
    return Parse(
        lemmas,
        open_class_lemmas,
        [chunks[kind] for kind in CHUNKS],
        [entities[kind] for kind in ENTITIES],
        frozenset(dependencies),
    )


def parse_all(sentences: Iterable[Sentence]) -> None:
    with _parser_lock:
        waiting = list(dict.fromkeys(each for each in sentences if each.parsed is None))
        texts = [" ".join(_RUN.findall(each.text)) for each in waiting]
        size = _CHARACTERS_PARSED_AT_ONCE // max(map(len, texts), default=1)
        documents = spacy_model().pipe(texts, batch_size=min(max(size, 1), 128))
        for sentence, document in zip(waiting, documents, strict=True):
            sentence.parsed = _read_parse(document)
