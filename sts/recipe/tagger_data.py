"""Sentences for the tagger, with the labels of its teacher, spaCy's pt_core_news_md."""

import csv
import json
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lkb.paths import DATA
from lkb.sources.core import core_senses
from lkb.text.tokens import sentences, tokens
from sts.datasets.labelled_files import read_labelled

TEACHER = "pt_core_news_md"
_CAPTIONS, _REPEATS = 2500, 4


class Sentence(NamedTuple):
    text: str
    is_news: bool
    """The teacher learned from news, and is less to be trusted on anything else."""
    headword: tuple[str, str] = ("", "")
    """The lemma and class of the word that a dictionary example shows."""


Label = tuple[str, str, str]
"""A token's class, lemma and features."""


def _table(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def _texts(*files: Path) -> list[str]:
    return sorted({text for pair in read_labelled(*files).pairs for text in pair})


def _own_texts() -> Iterator[str]:
    for file in sorted([*DATA.glob("training/pairs/*.txt"), *DATA.glob("training/intents/*.txt")]):
        for line in file.read_text(encoding="utf-8").splitlines():
            if line and line[0] != "#":
                yield re.sub(r"^(?:[PERCN]\d(?:\.\d+)?|>) ", "", line)


def _labelled_sentences() -> Iterator[Sentence]:
    for line in (DATA / "training" / "tagger.txt").read_text(encoding="utf-8").splitlines():
        if line[0] != "#":
            lemma, pos, texts = re.split(r"[ \t]", line, maxsplit=2)
            yield from (Sentence(text, False, (lemma, pos)) for text in texts.split(";"))


def read_sentences(data: Path) -> list[Sentence]:
    """Return the training splits of the public corpora, our own texts and the core's examples."""
    news = _texts(*sorted(data.glob("assin/assin-pt??-train.xml")))
    simplified = _table(data / "porsimplessent" / "pss0_align_concat_ori_nat.tsv")
    news += [row["sentence_text_from"] for row in simplified]
    faquad = json.loads((data / "faquad" / "dataset.json").read_text(encoding="utf-8"))
    passages = [part["context"] for topic in faquad["data"] for part in topic["paragraphs"]]
    news += [sentence.text for passage in passages for sentence in sentences(passage)]
    captions = _texts(data / "stsb" / "stsb-pt-train.csv", data / "assin" / "assin2-train-only.xml")
    news += random.Random(0).sample(captions, _CAPTIONS)
    requests = _table(data / "massive" / "massive-pt-PT.tsv")
    others = [row["text"] for row in requests if row["partition"] == "train"][::2]
    return [
        *(Sentence(text, True) for text in dict.fromkeys(news)),
        *(Sentence(text, False) for text in dict.fromkeys([*others, *_own_texts()])),
        *[*_labelled_sentences()] * _REPEATS,
        *(
            Sentence(sense.example, False, (lemma, sense.pos))
            for lemma, senses in core_senses().items()
            for sense in senses
            if sense.example
        ),
    ]


def teacher_labels(texts: list[str], cache: Path) -> dict[str, list[Label]]:
    """Return the teacher's label for each of our tokens. `cache` keeps them between runs."""
    import spacy
    from spacy.tokens import Doc

    known = json.loads(cache.read_text(encoding="utf-8")) if cache.exists() else {}
    if new := [text for text in dict.fromkeys(texts) if text not in known]:
        nlp = spacy.load(TEACHER, exclude=["parser", "ner"])
        docs = (Doc(nlp.vocab, [token.text for token in tokens(text, True)]) for text in new)
        for text, doc in zip(new, nlp.pipe(docs, batch_size=200), strict=True):
            known[text] = [(token.pos_, token.lemma_, str(token.morph)) for token in doc]
        cache.write_text(json.dumps(known), encoding="utf-8")
    return {text: [(upos, lemma, morph) for upos, lemma, morph in known[text]] for text in texts}
