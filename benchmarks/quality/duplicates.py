"""`dedupe` beside SemHash and rapidfuzz: `python -m benchmarks.quality.duplicates DATA`.

The labelled pairs of the development set and of the tests are hidden among real sentences and
dictionary definitions. A merge of two of those is not judged, only counted.
"""

import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import click
import numpy as np
from rapidfuzz import fuzz, process, utils

import sts
from benchmarks.search import with_definitions
from benchmarks.texts import real_sentences
from lkb.paths import DATA
from sts.alignment.embedding import Embedder

_PAIRS = (DATA / "training/dev/duplicates.tsv", DATA.parent / "tests/fixtures/cases/pairs.tsv")
SEMHASH_MODEL = "minishlab/potion-multilingual-128M"
_LEAST_RATIO, _SAMPLED_ROWS = 90, 1500


class _StaticVectors:
    def encode(self, texts: Sequence[str], **_options: object) -> np.ndarray:
        return Embedder().embed(texts)


def semhash(texts: list[str], model: str) -> np.ndarray:
    from model2vec import StaticModel
    from semhash import SemHash

    encoder = _StaticVectors() if model == "static" else StaticModel.from_pretrained(model)
    places, groups = {text: n for n, text in enumerate(texts)}, np.arange(len(texts))
    for row in SemHash.from_records(texts, model=encoder).self_deduplicate().filtered:
        groups[places[row.record]] = places[row.duplicate_of]
    return groups


def fuzzy(texts: list[str], rows: Sequence[int]) -> np.ndarray:
    """Compare these rows with all the others, by the ratio of their sorted words."""
    keys = [" ".join(sorted(utils.default_process(text).split())) for text in texts]
    groups = np.arange(len(texts))
    for part in np.array_split(np.sort(rows), len(rows) // 250):
        asked = [keys[row] for row in part]
        ratios = process.cdist(
            asked, keys, scorer=fuzz.ratio, score_cutoff=_LEAST_RATIO, dtype="u1"
        )
        for row, found in zip(part, ratios, strict=True):
            groups[row] = groups[found[:row].argmax()] if found[:row].any() else row
    return groups


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rows", default=100_000, show_default=True)
@click.option("--semhash-model", default=SEMHASH_MODEL, help="Or static, for our word vectors.")
def main(data: Path, rows: int, semhash_model: str) -> None:
    lines = [line for path in _PAIRS for line in path.read_text(encoding="utf-8").splitlines()[1:]]
    pairs = [line.split("\t")[1:] for line in lines]
    planted = [text for pair in pairs for text in pair[:2]]
    texts = list(dict.fromkeys(planted + with_definitions(real_sentences(data), rows)))[:rows]
    random.Random(0).shuffle(texts)
    place = {text: n for n, text in enumerate(texts)}
    a, b = np.array([[place[text] for text in pair[:2]] for pair in pairs]).T
    same = np.array([meaning == "same" for *_, meaning in pairs])
    # All pairs would take rapidfuzz too long. A row needs only the earlier half of its comparisons.
    sample = list(dict.fromkeys([*a, *b, *range(_SAMPLED_ROWS)]))[:_SAMPLED_ROWS]
    systems: dict[str, tuple[Callable[[], np.ndarray], float]] = {
        "sts.dedupe": (lambda: sts.dedupe(texts), 1),
        f"SemHash with {semhash_model}": (lambda: semhash(texts, semhash_model), 1),
        "rapidfuzz, scaled up": (lambda: fuzzy(texts, sample), len(texts) / len(sample) / 2),
    }
    click.echo(f"| {len(texts):,} rows | Precision | Recall | False merges | All merges | CPU s |")
    for name, (run, scale) in systems.items():
        start = time.process_time()
        groups = run()
        seconds, merged = (time.process_time() - start) * scale, groups[a] == groups[b]
        click.echo(
            f"| {name} | {same[merged].mean():.2f} | {merged[same].mean():.2f} "
            f"| {merged[~same].sum()} of {(~same).sum()} "
            f"| {(groups != np.arange(len(texts))).sum():,} | {seconds:.0f} |"
        )


if __name__ == "__main__":
    main()
