"""How often search puts the right text first: `python -m benchmarks.quality.search DATA_DIR`.

The development sets are faq.txt, faq-formal.txt and the paraphrases of ASSIN and STSb, without
their test splits. AIA-BDE is only for reporting.
"""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from scipy import optimize, sparse
from sklearn.linear_model import LogisticRegression

import sts
from benchmarks.search import real_sentences, with_definitions
from lkb.text.tokens import stems
from sts.search import duplicates, ranking
from sts.search.analysis import shared_analyser
from sts.search.postings import largest

RERANKERS = {"none": None, "fast": "fast", "accurate": "accurate"}
_PARAPHRASE_SCORE = 3.75
_REPHRASINGS = ("VG1", "VG2", "VUC", "VIN", "VMT")
_PENALTY = 3e-4


class Task(NamedTuple):
    name: str
    texts: list[str]
    queries: list[tuple[str, str]]
    """Each with the text that it rephrases."""


def faq(name: str) -> Task:
    lines = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8").splitlines()
    rows = [line.split(" | ") for line in lines if line and not line.startswith("#")]
    return Task(name, [row[0] for row in rows], [(q, row[0]) for row in rows for q in row[1:]])


def paraphrases(name: str, data: Path, pattern: str) -> Task:
    """Ask with dev sentences alone, as the similarity models were trained on the rest."""
    train, dev = (
        sts.read_labelled(*sorted(data.glob(pattern.format(s)))) for s in ("train", "dev")
    )
    texts = dict.fromkeys(b for _, b in [*train.pairs, *dev.pairs])
    asked = Counter(a for a, _ in [*train.pairs, *dev.pairs])
    close = (
        pair
        for pair, score in zip(dev.pairs, dev.scores, strict=True)
        if score >= _PARAPHRASE_SCORE
    )
    return Task(name, list(texts), [(a, b) for a, b in close if a not in texts and asked[a] == 1])


def development(data: Path) -> list[Task]:
    return [
        faq("faq"),
        faq("faq-formal"),
        paraphrases("ASSIN", data, "assin/assin-pt*-{}.xml"),
        paraphrases("STSb", data, "stsb/stsb-pt-{}.csv"),
    ]


def aia_bde(data: Path) -> tuple[Task, list[str]]:
    """Return the task, and the kind of each rephrasing."""
    texts, queries, kinds = [], [], []
    for line in (data / "aia-bde/AIA-BDE_v2.1.txt").read_text(encoding="utf-8").splitlines():
        kind, _, text = (part.strip() for part in line.partition(":"))
        if kind == "P":
            texts.append(text)
        elif kind in _REPHRASINGS and text:
            queries.append((text, texts[-1]))
            kinds.append(kind)
    return Task("AIA-BDE", texts, queries), kinds


def stemmed_bm25(texts: list[str]) -> Callable[[str], list[str]]:
    counts = [Counter(stems(text)) for text in texts]
    frequency, mean = Counter(t for c in counts for t in c), np.mean([c.total() for c in counts])
    column = {term: number for number, term in enumerate(frequency)}
    weights = sparse.lil_array((len(column), len(texts)))
    for text, own in enumerate(counts):
        for term, count in own.items():
            rarity = math.log(1 + (len(texts) - frequency[term] + 0.5) / (frequency[term] + 0.5))
            weights[column[term], text] = (
                rarity * count / (count + 1.5 * (0.25 + 0.75 * own.total() / mean))
            )
    weights = weights.tocsr()

    def search(query: str) -> list[str]:
        scores = weights[[column[term] for term in stems(query) if term in column]].sum(0)
        return [texts[n] for n in np.argsort(-scores, kind="stable")[:5]]

    return search


def report(task: Task, rerankers: list[str], kinds: list[str] | None = None) -> Iterator[str]:
    systems = {"stemmed BM25": stemmed_bm25(task.texts)}
    for name in rerankers:
        index = sts.Index(task.texts, rerank=RERANKERS[name])
        systems[f"rerank={name}"] = lambda query, index=index: [h.text for h in index.search(query)]
    for name, search in systems.items():
        found = [(search(query), wanted) for query, wanted in task.queries]
        first = np.array([hits[0] == wanted for hits, wanted in found])
        in_five = np.mean([wanted in hits for hits, wanted in found])
        parts = [
            f"{k} {first[np.array(kinds) == k].mean():.3f}" for k in dict.fromkeys(kinds or ())
        ]
        shares = f"{first.mean():.3f} | {in_five:.3f} | {', '.join(parts)}"
        yield f"| {task.name} ({len(found):,}) | {name} | {shares} |"


def no_match(reranker: str) -> Iterator[str]:
    """Index every other question, so that half the queries have only near misses."""
    task = faq("faq")
    kept = task.texts[::2]
    index = sts.Index(kept, rerank=RERANKERS[reranker])
    top = [(index.search(query, 1)[0], wanted) for query, wanted in task.queries]
    for threshold in (0.1, 0.3, 0.5, 0.7, 0.9):
        right = np.mean([h.text == w and h.score >= threshold for h, w in top if w in kept])
        wrong = np.mean([h.text != w and h.score >= threshold for h, w in top if w in kept])
        refused = np.mean([h.score < threshold for h, w in top if w not in kept])
        yield f"{threshold}: {right:.2f} right, {wrong:.2f} wrong; {refused:.2f} of others refused"


def duplicate_recall(data: Path, size: int = 100_000, sample: int = 1000) -> Iterator[str]:
    """Compare the groups of a large file with those that comparing every pair gives its start."""
    scorer, threshold = sts.load(duplicates.DEFAULT_MODEL), duplicates.DEFAULT_THRESHOLD
    dev = sts.read_labelled(*sorted(data.glob("assin/*-dev.xml")), data / "stsb/stsb-pt-dev.csv")
    closest = (text for n in np.argsort(-dev.scores, kind="stable") for text in dev.pairs[n])
    start = list(dict.fromkeys(closest))[:sample]
    texts = list(dict.fromkeys(start + with_definitions(real_sentences(data), size)))[:size]
    groups = sts.dedupe(texts, model=scorer)

    def best_first(text: int, firsts: np.ndarray) -> int:
        pairs = [(texts[first], texts[text]) for first in firsts]
        scores = duplicates.duplicate_scores(pairs, scorer, threshold)
        return firsts[scores.argmax()] if scores.any() else text

    exact = np.arange(sample)
    for text in range(1, sample):
        exact[text] = best_first(text, np.unique(exact[:text]))
    repeated = exact != np.arange(sample)
    same = (groups[:sample] == exact)[repeated]
    yield f"all pairs of the first {sample:,}: {same.sum()} of {len(same)} duplicates found"

    # Further down, each text has more neighbours to hide behind, and too many to score them all.
    analyser, is_first = shared_analyser(), groups == np.arange(len(texts))
    vectors = analyser.embed(texts)
    picked = np.random.default_rng(0).choice(
        np.arange(sample, len(texts)), 5 * sample, replace=False
    )
    missed = 0
    for part in np.array_split(picked[is_first[picked]], 25):
        for text, cosines in zip(part, vectors[part] @ vectors.T * is_first, strict=True):
            missed += best_first(text, largest(cosines[:text], 30)) != text
    found = np.count_nonzero(~is_first[picked])
    yield (
        f"{len(picked):,} rows of {len(texts):,}, each against its 30 exactly nearest: "
        f"{found} of {found + missed} duplicates found ({found / (found + missed):.3f})"
    )


def _listwise(lists: list[tuple[np.ndarray, int, float]]) -> np.ndarray:
    """Fit weights, none negative, that put the wanted row of each list first."""
    rows = np.concatenate([features for features, _, _ in lists])
    sizes = np.array([len(features) for features, _, _ in lists])
    starts = np.cumsum(sizes) - sizes
    wanted = starts + [place for _, place, _ in lists]
    shares = np.array([share for *_, share in lists])
    shares /= shares.sum()

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        points = rows @ weights
        norms = np.logaddexp.reduceat(points, starts)
        slopes = np.exp(points - norms.repeat(sizes))
        slopes[wanted] -= 1
        value = shares @ (norms - points[wanted]) + _PENALTY * weights @ weights
        return value, (slopes * shares.repeat(sizes)) @ rows + 2 * _PENALTY * weights

    start = np.ones(rows.shape[1])
    found = optimize.minimize(loss, start, jac=True, bounds=[(0, None)] * len(start))
    click.echo(f"loss {found.fun:.4f}", err=True)
    return found.x


def fit(tasks: list[Task], rerankers: list[str]) -> None:
    cases = []
    for task in tasks:
        index = sts.Index(task.texts)
        for query, wanted in task.queries:
            found = index.candidates(query)
            if wanted in found.texts:
                cases.append((query, found, found.texts.index(wanted), 1 / len(task.queries)))
    names = list(cases[0][1].features)
    fitted = _listwise([(np.column_stack(list(c[1].features.values())), *c[2:]) for c in cases])
    weights = json.loads(ranking.WEIGHTS_FILE.read_bytes())
    weights["features"] = dict(zip(names, fitted.round(2).tolist(), strict=True))

    for name in rerankers:
        scorer, lists = RERANKERS[name] and sts.load(name), []
        for query, found, wanted, share in cases:
            points = ranking.evidence(found, weights["features"])
            best = np.argsort(-points)[: ranking.RERANKED].tolist()
            if wanted in best:
                pairs = [(query, found.texts[n]) for n in best]
                opinions = scorer.score_pairs(pairs) if scorer else np.zeros(len(best))
                lists.append((np.column_stack([points[best], opinions]), best.index(wanted), share))
        blend = _listwise(lists)
        # Scores tell the wanted text from the best other, which is the hit when it is not indexed.
        points = [(f[w] @ blend, np.delete(f, w, 0).dot(blend).max()) for f, w, _ in lists]
        model = LogisticRegression().fit(np.reshape(points, (-1, 1)), [1, 0] * len(points))
        line = [*(blend * model.coef_.item()), model.intercept_.item()]
        weights["log odds"][name] = dict(
            zip(("features", "model", "intercept"), np.round(line, 3).tolist(), strict=True)
        )
    ranking.WEIGHTS_FILE.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rerank", multiple=True, type=click.Choice(RERANKERS), default=list(RERANKERS))
@click.option("--fit", "refit", is_flag=True, help="First fit data/search.json to the dev sets.")
@click.option("--aia-bde", "evaluate", is_flag=True, help="Report on AIA-BDE instead.")
@click.option("--dedupe", is_flag=True, help="Report the recall of dedupe instead.")
def main(data: Path, rerank: list[str], refit: bool, evaluate: bool, dedupe: bool) -> None:
    if dedupe:
        click.echo("\n".join(duplicate_recall(data)))
        return
    if refit:
        fit(development(data), rerank)
    click.echo("| Queries | System | Top 1 | Top 5 | |\n|---|---|---|---|---|")
    for task, kinds in [aia_bde(data)] if evaluate else [(t, None) for t in development(data)]:
        for line in report(task, rerank, kinds):
            click.echo(line)
    if not evaluate:
        click.echo("\n".join(no_match(rerank[-1])))


if __name__ == "__main__":
    main()
