"""Word clusters: from a Brown paths file, or induced from word vectors."""

import re
import unicodedata
from itertools import islice

from lkb.errors import InputError
from lkb.io.tables.source import open_source
from lkb.paths import StrPath
from sts.papers.resources.vectors import Vectors

Clusters = dict[str, int]
"""The cluster of each lower-case word."""

CLUSTERS = 1000
_WORDS_FITTED, _WORDS_ASSIGNED = 20_000, 100_000
_BITS = re.compile("[01]+")


def read_brown_paths(path: StrPath) -> Clusters:
    """Read the `paths` file of Liang's brown-cluster: bits, word and count on each line."""
    numbers: dict[str, int] = {}
    best: dict[str, tuple[int, int]] = {}
    with open_source(path) as source:
        if source.kind in ("xlsx", "parquet"):
            raise InputError(f"{path} is an archive; unpack it and name the paths file")
        for number, line in enumerate(source.lines(), 1):
            if not (fields := line.split("\t" if "\t" in line.strip() else None)):
                continue
            bits, word, count = (field.strip() for field in (*fields, "", "")[:3])
            if not (_BITS.fullmatch(bits) and word and re.fullmatch("[0-9]{0,18}", count)):
                raise InputError(
                    f"{path}, line {number}: expected a path of 0s and 1s, a word and its count"
                )
            # Casa and casa may lie in different clusters; the commoner form decides.
            entry = int(count or 0), numbers.setdefault(bits, len(numbers))
            key = unicodedata.normalize("NFC", word.lower())
            best[key] = max(entry, best.get(key, entry))
    if not best:
        raise InputError(f"{path} has no clusters")
    return {word: cluster for word, (_, cluster) in best.items()}


def induce_clusters(vectors: Vectors, seed: int = 0) -> Clusters:
    """Cluster the directions of the commonest words' vectors by k-means."""
    from sklearn.cluster import KMeans
    from sklearn.preprocessing import normalize

    row_of: dict[str, int] = {}
    for word in islice(vectors.words(), _WORDS_ASSIGNED):
        row_of.setdefault(word.lower(), vectors.row(word) or 0)
    rows = list(dict.fromkeys(row_of.values()))
    points = normalize(vectors.matrix[rows].astype("float32"), copy=False)
    fitted = points[:_WORDS_FITTED]
    count = max(1, min(CLUSTERS, len(fitted) // 10))
    means = KMeans(count, init="random", n_init=1, max_iter=10, random_state=seed).fit(fitted)
    cluster_of = dict(zip(rows, means.predict(points).tolist(), strict=True))
    return {word: cluster_of[row] for word, row in row_of.items()}
