"""Measure the ranking on BATS-PT, or fit its weights on our model-written development set.

python -m benchmarks.quality.ranking DATA_DIR
python -m benchmarks.quality.ranking DATA_DIR --fit    # rewrites the weights and vectors
"""

import json
from pathlib import Path

import click
import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

import lkb
from lkb.builder.confidence import WEIGHTED_APART, WEIGHTS_FILE, weight_columns
from lkb.builder.evidence import signs
from lkb.builder.network import both_directions
from lkb.builder.vocabulary import make_vocabulary
from lkb.builder.votes import merge
from lkb.builder.word_vectors import save_vectors
from lkb.morphology.normal_form import normalise
from lkb.relations import BY_NAME
from lkb.sources.catalogue import catalogue, select
from lkb.sources.gather import gather
from lkb.sources.harvest import Harvest
from sts.alignment.lexicon import MODELS, NO_VECTOR, ROW, load_lexicon

DEVELOPMENT_SET = Path(__file__).with_name("ranking-dev.tsv")
BATS_TESTS = {
    "hypernyms-animals": "hypernym",
    "hypernyms-misc": "hypernym",
    "hyponyms-misc": "hyponym",
    "synonyms-exact": "synonym",
    "antonyms-binary": "antonym",
    "antonyms-gradable": "antonym",
}
DIMENSIONS = 64
PULL_TO_THE_MEAN = 3.0
# What we know beforehand, where examples are too few to teach it.
BOUNDS = {
    "reliability": (0.3, None),
    "contradicted": (None, -0.5),
    "outvoted": (None, -2.0),
    "inflected": (None, -0.5),
    "a commoner word without its accents": (None, -1.5),
    "word's usual class": (0.5, None),
}
KINDS = (*WEIGHTED_APART, "other")


def rows_of(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if "\t" in line.strip() and line[0] != "#"]


def reciprocal_rank(hits):
    return next((1 / rank for rank, hit in enumerate(hits[:10], 1) if hit), 0.0)


def report(data_dir):
    kb, everything = lkb.open(), []
    for test, relation in BATS_TESTS.items():
        ranks = []
        for word, answers in rows_of(data_dir / "bats-pt" / f"{test}.tsv"):
            right = set(map(normalise, answers.split("/")))
            found = kb.related(word, relation, limit=10)
            ranks.append(reciprocal_rank([right & set(kb.spellings(r.word)) for r in found]))
        everything += ranks
        print(f"{test:20} {len(ranks):4} words  MRR@10 {np.mean(ranks):.3f}")
    print(f"{'all':20} {len(everything):4} words  MRR@10 {np.mean(everything):.3f}")


def examples(data_dir, names, queries):
    """Return the signs, kind, rightness and query of each answer in a network of these sources."""
    found = gather(names, data_dir / "sources", offline=True)
    harvests = {name: result for name, result in found.items() if isinstance(result, Harvest)}
    sources = {name: catalogue()[name] for name in harvests}
    vocabulary = make_vocabulary(harvests, sources)
    relations = merge(harvests, vocabulary.ids, list(sources.values()))
    network = both_directions(relations, len(vocabulary.words))
    places, right, query = [], [], []
    for number, (word, relation, answers) in enumerate(queries):
        row = np.flatnonzero(network.word == vocabulary.spellings.get(word, -1))
        row = row[network.relation[row] == BY_NAME[relation].code]
        wanted = {vocabulary.spellings.get(answer) for answer in answers.split("/")}
        places += row.tolist()
        right += [target in wanted for target in network.target[row].tolist()]
        query += [number] * len(row)
    table = {
        name: v[places] for name, v in signs(network, vocabulary, harvests, list(sources.values()))
    }
    return table, weight_columns(network.relation[places]), np.array(right), np.array(query)


def solve(features, kind, right, names):
    """Fit a logistic model for each kind of relation, each held close to their mean."""
    parts = [(features[kind == k].astype(float), right[kind == k]) for k in range(len(KINDS))]

    def loss(flat):
        weights = flat.reshape(len(names), len(KINDS))
        mean = weights.mean(axis=1, keepdims=True)
        total = (mean**2).sum() + PULL_TO_THE_MEAN * ((weights - mean) ** 2).sum()
        slope = 2 * mean / len(KINDS) + 2 * PULL_TO_THE_MEAN * (weights - mean)
        for k, (rows, wanted) in enumerate(parts):
            odds = rows @ weights[:, k]
            total += np.logaddexp(0, odds).sum() - odds[wanted].sum()
            slope[:, k] += rows.T @ (expit(odds) - wanted)
        return total, slope.ravel()

    bounds = [BOUNDS.get(name, (None, None)) for name in names for _ in KINDS]
    found = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, tol=1e-7)
    return found.x.reshape(len(names), len(KINDS))


def copy_vectors():
    """Take the main axes of the `fast` model's vectors, for the words that the network has."""
    lexicon, known = load_lexicon(MODELS / "fast"), set(lkb.open().words())
    rows = dict(zip(lexicon.forms, lexicon.table[:, ROW], strict=True))
    words = sorted(word for word, row in rows.items() if word in known and row != NO_VECTOR)
    vectors = lexicon.vectors[[rows[word] for word in words]].astype(float)
    axes = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -DIMENSIONS:]
    save_vectors(words, vectors @ axes)


def fit(data_dir):
    copy_vectors()
    tests = (data_dir / "bats-pt").glob("*.tsv")
    held_out = {normalise(row[0]) for test in tests for row in rows_of(test)}
    queries = [row for row in rows_of(DEVELOPMENT_SET) if row[0] not in held_out]
    # Many users have PT-LKB alone, so one set of weights must serve both networks.
    networks = {"every source": select(), "PT-LKB alone": ["pt-lkb"]}
    tables, *rest = zip(*(examples(data_dir, n, queries) for n in networks.values()), strict=True)
    network = np.repeat(list(networks), list(map(len, rest[0])))
    kind, right, query = map(np.concatenate, rest)
    names = [name for name, values in tables[0].items() if values.any()]
    shared = np.vstack(
        [np.column_stack([t.get(name, 0 * t["base"]) for name in names]) for t in tables]
    )
    unseen = np.zeros(len(right))
    for fold in range(5):
        seen = query % 5 != fold
        weights = solve(shared[seen], kind[seen], right[seen], names)
        unseen[~seen] = (shared * weights.T[kind]).sum(axis=1)[~seen]
    print(f"MRR@10 on {len(queries)} development queries, five-fold, and by votes alone")
    for name in networks:
        for k, title in enumerate(KINDS):
            lists = [
                (query == q) & (network == name) for q in np.unique(query[(kind == k) & right])
            ]
            means = [
                np.mean(
                    [reciprocal_rank(right[a][np.argsort(-s[a], kind="stable")]) for a in lists]
                )
                for s in (unseen, shared[:, names.index("votes")])
            ]
            print(f"{name:14} {title:10} {means[0]:.3f} {means[1]:.3f}")

    weights = solve(shared, kind, right, names).round(3).tolist()
    lines = (f"{json.dumps(name)}: {row}" for name, row in zip(names, weights, strict=True))
    WEIGHTS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


@click.command(help=__doc__)
@click.argument("data_dir", type=click.Path(exists=True, path_type=Path))
@click.option("--fit", "fitting", is_flag=True)
def main(data_dir, fitting):
    (fit if fitting else report)(data_dir)


if __name__ == "__main__":
    main()
