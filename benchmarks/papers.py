"""Training the papers' systems on ASSIN, scoring with them, and training on far more pairs."""

import csv
from collections.abc import Iterator
from pathlib import Path

import sts
from benchmarks.harness import Context, Result, python_process, timed
from sts.papers.analysis import known_sentences
from sts.papers.resources.language import spacy_model

SYSTEMS = ("asapp", "hybrid", "inesc-id")
SCORED_PAIRS = 500
LARGE_SIZES = (10_000, 100_000)


def _scoring(system: str, model: Path, pairs: list[tuple[str, str]]) -> Result:
    scorer = sts.load(model)
    scorer.score("Uma frase abre os grafos.", "Outra frase não.")
    known_sentences.clear()
    seconds = timed(lambda: scorer.predict(pairs))
    result = Result(f"score with {system}", "python", len(pairs), seconds)
    if system != "asapp":
        return result
    texts = list(dict.fromkeys(text for pair in pairs for text in pair))
    parsing = timed(lambda: list(spacy_model().pipe(texts)))
    return result._replace(peer="spaCy's parse alone", peer_seconds=parsing, target=0.5)


def write_distinct_pairs(data: sts.LabelledPairs, size: int, path: Path) -> None:
    """Repeat the pairs with a number added, so that no sentence comes from a cache."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["a", "b", "score", "label"])
        for number in range(size):
            row = number % len(data)
            label = ("none", "entailment", "paraphrase")[data.labels[row]]
            texts = (f"{text} {number}" for text in data.pairs[row])
            writer.writerow([*texts, data.scores[row], label])


def run(context: Context) -> Iterator[Result]:
    files = [context.data / "assin" / f"assin-{name}-train.xml" for name in ("ptpt", "ptbr")]
    data = sts.read_labelled(*files)
    unseen = sts.read_labelled(context.data / "assin" / "assin-ptpt-dev.xml").pairs[:SCORED_PAIRS]
    for system in SYSTEMS:
        model = context.scratch / system
        usage = python_process(["-m", "sts", "train", *files, "--system", system, "--out", model])
        yield Result(f"train {system} on ASSIN", "cli", len(data), *usage, note="limit: 180 s")
        yield _scoring(system, model, unseen)
    # Cheap features, so that the run shows how the approximated kernels grow.
    for size in LARGE_SIZES:
        pairs, model = context.scratch / f"{size}.csv", context.scratch / "large"
        write_distinct_pairs(data, size, pairs)
        settings = ["--system", "asapp", "--features", "tfidf,negations", "--out", model]
        usage = python_process(["-m", "sts", "train", pairs, *settings])
        yield Result("train approximated kernels", "cli", size, *usage)
