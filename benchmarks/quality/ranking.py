"""Measure the ranking on BATS-PT, or fit its weights on the core lexicon and a judged sample.

python -m benchmarks.quality.ranking DATA_DIR
python -m benchmarks.quality.ranking DATA_DIR --fit       # rewrites data/ranking.json
python -m benchmarks.quality.ranking DATA_DIR --vectors   # rewrites the word vectors
"""

import json
import zlib
from pathlib import Path

import click
import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

import lkb
from lkb.builder import confidence
from lkb.builder.confidence import WEIGHTED_APART, WEIGHTS_FILE, weight_columns
from lkb.builder.draft import assemble
from lkb.builder.word_vectors import save_vectors
from lkb.morphology.normal_form import normalise
from lkb.relations import BY_NAME, HYPERNYM, HYPONYM
from lkb.sources.catalogue import select
from lkb.sources.core import SHIPPED, read_core
from lkb.sources.gather import gather
from lkb.sources.parsed import ParsedSource

DEVELOPMENT_SET = Path(__file__).with_name("ranking-dev.tsv")
JUDGED = Path(__file__).with_name("relations-judged.tsv")
BATS_TESTS = {
    "hypernyms-animals": "hypernym",
    "hypernyms-misc": "hypernym",
    "hyponyms-misc": "hyponym",
    "synonyms-exact": "synonym",
    "antonyms-binary": "antonym",
    "antonyms-gradable": "antonym",
}
KINDS = (*WEIGHTED_APART, "other")
DIMENSIONS = 64
FOLDS = 5
# What we know beforehand, where examples are too few to teach it.
BOUNDS = {
    "reliability": (0.3, None),
    "contradicted": (None, -0.5),
    "inflected": (None, -0.5),
    "a commoner word without its accents": (None, -1.5),
    "log-odds": (0.5, None),
    "behind the best": (None, 0),
    "rare answer": (None, 0),
    "borne out by the entry": (0, None),
    "the entry has none": (None, 0),
}


def rows_of(path):
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if "\t" in line.strip() and line[0] != "#"]


def reciprocal_rank(hits):
    return next((1 / rank for rank, hit in enumerate(hits[:10], 1) if hit), 0.0)


def reciprocal_ranks(kb, queries):
    for word, relation, answers in queries:
        right = set(map(normalise, answers.split("/")))
        found = kb.related(word, relation, limit=10)
        yield reciprocal_rank([right & set(kb.spellings(r.word)) for r in found])


def report(data_dir):
    kb, everything = lkb.open(), []
    for test, relation in BATS_TESTS.items():
        rows = rows_of(data_dir / "bats-pt" / f"{test}.tsv")
        ranks = list(reciprocal_ranks(kb, [(word, relation, answers) for word, answers in rows]))
        everything += ranks
        print(f"{test:20} {len(ranks):4} words  MRR@10 {np.mean(ranks):.3f}")
    print(f"{'all':20} {len(everything):4} words  MRR@10 {np.mean(everything):.3f}")


def drafts(data_dir):
    """Yield the network of every source, and that of PT-LKB alone, which many users have."""
    for names in (select(), ["pt-lkb"]):
        found = gather(names, data_dir / "sources", offline=True)
        parsed_sources = {
            name: result for name, result in found.items() if isinstance(result, ParsedSource)
        }
        yield assemble(parsed_sources, read_core(SHIPPED))


def answers_to(draft, word, relation):
    network, number = draft.network, draft.vocabulary.spellings.get(word, -1)
    row = np.arange(*network.starts[number : number + 2]) if number >= 0 else np.arange(0)
    return row[network.relation[row] == BY_NAME[relation].code]


def labels(draft, excluded):
    """Return 1 where the core lists an answer, 0 where an entry passes it over, and else -1.

    The core has only four relations, so the development set labels the others.
    """
    network, core, spellings = draft.network, draft.listed, draft.vocabulary.spellings
    judged = (network.relation <= HYPONYM) & core.complete[network.word]
    right, (lower, higher) = np.zeros(len(judged), bool), core.ancestors()
    right[network.places(lower, HYPERNYM, higher)] = True
    right[network.places(core.word, core.relation, core.target)] = True
    label = np.where(judged, right | right[network.mirror], -1)
    for word, relation, answers in rows_of(DEVELOPMENT_SET):
        if relation not in WEIGHTED_APART:
            row, wanted = answers_to(draft, word, relation), map(spellings.get, answers.split("/"))
            label[row] = np.isin(network.target[row], [n for n in wanted if n is not None])
    label[np.isin(network.word, [spellings.get(word, -1) for word in excluded])] = -1
    return label


def solve(features, kind, right, names, pull):
    """Fit a logistic model for each kind of relation, each pulled towards their mean."""
    parts = [(features[kind == k], right[kind == k]) for k in range(len(KINDS))]

    def loss(flat):
        weights = flat.reshape(len(names), len(KINDS))
        mean = weights.mean(axis=1, keepdims=True)
        total = (mean**2).sum() / 2 + pull * ((weights - mean) ** 2).sum()
        slope = mean / len(KINDS) + 2 * pull * (weights - mean)
        for k, (rows, wanted) in enumerate(parts):
            odds = (rows @ weights[:, k].astype(rows.dtype)).astype(float)
            total += np.logaddexp(0, odds).sum() - odds[wanted].sum()
            slope[:, k] += (expit(odds) - wanted).astype(rows.dtype) @ rows
        return total, slope.ravel()

    bounds = [BOUNDS.get(name, (None, None)) for name in names for _ in KINDS]
    start, options = np.zeros(len(bounds)), {"maxiter": 300}
    found = minimize(loss, start, jac=True, bounds=bounds, tol=1e-7, options=options)
    return found.x.reshape(len(names), len(KINDS))


def fold_of(words):
    return np.array([zlib.crc32(word.encode()) % FOLDS for word in words])


def mean_reciprocal_rank(lists, right, scores):
    order = np.lexsort((-scores, lists))
    lists, hits = lists[order], np.flatnonzero(right[order])
    firsts = hits[np.diff(lists[hits], prepend=-1) != 0]
    ranks = firsts - lists.searchsorted(lists[firsts]) + 1
    return np.mean((ranks <= 10) / ranks)


def fit_ranking(draft, excluded):
    """Fit on four fifths of the words, and report on the rest."""
    attested, network = draft.attested(), draft.network
    label = labels(draft, excluded)[attested]
    chosen = np.flatnonzero(label >= 0)
    table = {name: values[chosen] for name, values in draft.features()}
    names = [name for name, values in table.items() if values.any()]
    features = np.column_stack([table[name] for name in names]).astype(np.float32)
    places, right = np.flatnonzero(attested)[chosen], label[chosen] > 0
    kind = weight_columns(network.relation[places])
    seen = fold_of(draft.vocabulary.words)[network.word[places]] > 0
    weights = solve(features[seen], kind[seen], right[seen], names, pull=3)
    scores = (features * weights.T[kind]).sum(axis=1)
    print(f"{confidence.weights_name(draft)}: MRR@10 on held-out words, and by votes alone")
    for k, title in enumerate(KINDS):
        part = ~seen & (kind == k)
        lists = network.list_number[places][part]
        means = [
            mean_reciprocal_rank(lists, right[part], s[part]) for s in (scores, table["votes"])
        ]
        print(f"  {title:10} {len(set(lists[right[part]])):5} words {means[0]:.3f} {means[1]:.3f}")
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def judged_examples(draft, weights):
    """Return the second model's features, kind, rightness and word for the judged answers."""
    network, spellings = draft.network, draft.vocabulary.spellings
    unlisted = network.sources & draft.bit("core") == 0
    found = [
        (place, verdict == "right", word)
        for word, relation, answer, verdict in rows_of(JUDGED)
        for place in answers_to(draft, word, relation)
        if network.target[place] == spellings.get(answer) and unlisted[place]
    ]
    places, right, words = map(list, zip(*found, strict=True))
    table = confidence.calibration_features(draft, confidence.ranking(draft, weights))
    features = np.column_stack([values[places] for values in table.values()]).astype(float)
    return list(table), features, weight_columns(network.relation[places]), right, fold_of(words)


def fit_calibration(examples):
    names, folds = examples[0][0], np.concatenate([example[4] for example in examples])
    features, kind, right = (
        np.concatenate([example[n] for example in examples]) for n in (1, 2, 3)
    )
    unseen = np.zeros(len(right))
    for fold in range(FOLDS):
        seen = folds != fold
        weights = solve(features[seen], kind[seen], right[seen], names, pull=1)
        unseen[~seen] = expit((features * weights.T[kind]).sum(axis=1))[~seen]
    network = np.repeat(["every source", "PT-LKB alone"], [len(example[1]) for example in examples])
    print("Judged answers, five-fold: count, mean confidence, share that is right")
    for name in dict.fromkeys(network):
        error = 0
        for band in range(5):
            part = (network == name) & ((unseen * 5).astype(int) == band)
            if part.any():
                error += abs((unseen - right)[part].sum()) / (network == name).sum()
                print(f"  {name} {part.sum():5} {unseen[part].mean():.2f} {right[part].mean():.2f}")
        print(f"  {name}: calibration error {error:.3f}")
    weights = solve(features, kind, right, names, pull=1)
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def save(models):
    parts = (
        f"{json.dumps(model)}: {{\n"
        + ",\n".join(f"  {json.dumps(name)}: {row}" for name, row in weights.items())
        + "\n}"
        for model, weights in models.items()
    )
    WEIGHTS_FILE.write_text("{\n" + ",\n".join(parts) + "\n}\n", encoding="utf-8")


def fit(data_dir):
    tests = (data_dir / "bats-pt").glob("*.tsv")
    excluded = {normalise(row[0]) for test in tests for row in rows_of(test)}
    models, examples = {}, []
    for draft in drafts(data_dir):
        weights = models[confidence.weights_name(draft)] = fit_ranking(draft, excluded)
        examples.append(judged_examples(draft, weights))
    save(models | {"calibration": fit_calibration(examples)})


def copy_vectors():
    """Take the main axes of the `fast` model's vectors, for the words that the network has."""
    from sts.alignment.lexicon import MODELS, NO_VECTOR, ROW, load_lexicon

    lexicon, known = load_lexicon(MODELS / "fast"), set(lkb.open().words())
    rows = dict(zip(lexicon.forms, lexicon.table[:, ROW], strict=True))
    words = sorted(word for word, row in rows.items() if word in known and row != NO_VECTOR)
    vectors = lexicon.vectors[[rows[word] for word in words]].astype(float)
    axes = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -DIMENSIONS:]
    save_vectors(words, vectors @ axes)


@click.command(help=__doc__)
@click.argument("data_dir", type=click.Path(exists=True, path_type=Path))
@click.option("--fit", "fitting", is_flag=True)
@click.option("--vectors", is_flag=True)
def main(data_dir, fitting, vectors):
    if vectors:
        copy_vectors()
    else:
        (fit if fitting else report)(data_dir)


if __name__ == "__main__":
    main()
