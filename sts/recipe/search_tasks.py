"""The development sets of search. Nothing in them trained the models."""

import json
import random
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from sts.datasets.labelled_files import read_labelled
from sts.network import Network
from sts.recipe.corpora import TRAINED_SCENARIOS, massive_intents
from sts.recipe.written import TRAINING, read_intents
from sts.search.index import DEFAULT_RERANKER, Index, Reranker

DEV = TRAINING / "dev"
_OWN_PHRASINGS, _EXAMPLES, _PARAPHRASE_SCORE = 3, 5, 3.75
_MOST_QUERIES, _MOST_TEXTS = 150, 1000


class Task(NamedTuple):
    source: str
    name: str
    rows: list[dict[str, str]]
    """Each has a `text` and its `entry`, and may have an `answer`."""
    queries: list[tuple[str, str | None]]
    """Each with its right entry, if it has one."""

    def indexed(self, kb: Network = None, rerank: Reranker = DEFAULT_RERANKER) -> Index:
        grouped = len({row["entry"] for row in self.rows}) < len(self.rows)
        group, also = "entry" if grouped else None, ["answer"] * ("answer" in self.rows[0])
        return Index(self.rows, "text", group=group, also=also, kb=kb, rerank=rerank)


def _task(source: str, name: str, rows: list[Any], queries: list[tuple[str, str]]) -> Task:
    entries = {row["entry"] for row in rows}
    return Task(source, name, rows, [(q, e if e in entries else None) for q, e in queries])


def faq(source: str, phrasings: int = _OWN_PHRASINGS, answers: bool = True) -> Task:
    """Index the FAQ's own phrasings, and ask the customers'."""
    *intents, others = read_intents(DEV / f"faq-{source}.txt")
    answers = answers and bool(intents[0].answer)
    rows = [
        {"text": text, "entry": one.name} | ({"answer": one.answer} if answers else {})
        for one in intents
        for text in one.phrasings[:phrasings]
    ]
    queries = [(text, one.name) for one in intents for text in one.phrasings[phrasings:]]
    name = f"{source}, {phrasings} phrasing{'s' * (phrasings > 1)}{' and the answer' * answers}"
    return _task(source, name, rows, queries + [(text, "") for text in others.phrasings])


def rephrased(source: str, every: int = 4) -> Task:
    """Leave one text in `every` out, so that its queries have only near misses."""
    lines = (DEV / f"{source}.txt").read_text(encoding="utf-8").splitlines()
    found = [line.split(" | ") for line in lines if line and not line.startswith("#")]
    rows = [{"text": row[0], "entry": row[0]} for n, row in enumerate(found, 1) if n % every]
    return _task(source, source, rows, [(query, row[0]) for row in found for query in row[1:]])


def massive(data: Path, seed: int, split: str = "dev", most: int = 12) -> Task:
    """Index a few examples of three in four of the intents that training never saw."""
    draw = random.Random(seed)
    intents = [i for i in massive_intents(data, "train") if i.business not in TRAINED_SCENARIOS]
    rows = [
        {"text": text, "entry": one.name}
        for one in draw.sample(intents, len(intents) * 3 // 4)
        for text in draw.sample(one.phrasings, _EXAMPLES)
    ]
    queries = [
        (text, one.name)
        for one in massive_intents(data, split)
        if one.business not in TRAINED_SCENARIOS
        for text in draw.sample(one.phrasings, min(most, len(one.phrasings)))
    ]
    return _task("MASSIVE", f"MASSIVE {split}, draw {seed}", rows, queries)


def paraphrases(data: Path) -> Task:
    """Ask with dev sentences alone, as the similarity models were trained on the rest."""
    dev = read_labelled(*sorted(data.glob("assin/assin-pt*-dev.xml")), say=lambda _note: None)
    texts, asked = dict.fromkeys(b for _, b in dev.pairs), Counter(a for a, _ in dev.pairs)
    close = [
        p for p, score in zip(dev.pairs, dev.scores, strict=True) if score >= _PARAPHRASE_SCORE
    ]
    queries = [(a, b) for a, b in close if a not in texts and asked[a] == 1][:_MOST_QUERIES]
    rows = [{"text": text, "entry": text} for n, text in enumerate(texts) if n % 5]
    return _task("ASSIN", "ASSIN dev", rows[:_MOST_TEXTS], queries)


def passages(data: Path) -> Task:
    """Index one question of each passage with the passage, and ask another."""
    articles = json.loads((data / "faquad/dataset.json").read_bytes())["data"]
    found = [part for article in articles for part in article["paragraphs"] if len(part["qas"]) > 1]
    rows = [
        {"text": part["qas"][0]["question"], "entry": str(n), "answer": part["context"]}
        for n, part in enumerate(found[:100])
        if n % 4
    ]
    queries = [(part["qas"][1]["question"], str(n)) for n, part in enumerate(found[:100])]
    return _task("FaQuAD", "FaQuAD", rows, queries)


def development(data: Path) -> list[Task]:
    return [
        *(faq(source) for source in ("gym", "insurer", "chatbot")),
        faq("gym", answers=False),
        *(massive(data, seed) for seed in range(2)),
        faq("gym", 1),
        faq("insurer", 1, answers=False),
        faq("chatbot", 1),
        *map(rephrased, ("questions", "questions-formal", "names")),
        paraphrases(data),
        passages(data),
    ]
