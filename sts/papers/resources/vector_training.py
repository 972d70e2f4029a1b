"""Word vectors from a corpus: a truncated SVD of positive pointwise mutual information.

The weighting is that of Levy, Goldberg and Dagan (2015). It needs no compiler or GPU, and the same
seed gives the same vectors.
"""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TextIO

import numpy as np
from scipy.sparse import coo_array, csr_array
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from lkb.errors import InputError
from lkb.io.files import replacing_file
from lkb.io.tables.read import Role, TableOptions, read_table
from lkb.io.tables.save import open_text_output
from lkb.morphology.normal_form import normalise
from lkb.paths import StrPath
from lkb.text.tokens import words
from sts.papers.resources.vectors import Vectors, is_binary

_TEXT = Role("text", "texto sentence sentença frase paragraph parágrafo content", sentences=True)
_CONTEXTS = 20_000
_CONTEXT_SMOOTHING = 0.75
_TOKENS_AT_ONCE = 1_000_000
_BREAK = -1


def corpus_texts(
    files: Iterable[StrPath],
    options: TableOptions | None = None,
    say: Callable[[str], None] = lambda _note: None,
) -> Iterator[str]:
    """Yield each line of text files, or each cell of a table's text column."""
    for file in files:
        with read_table(file, [_TEXT], options) as table:
            yield from (row.values[0] for row in table)
        for note in table.notes:
            say(note)


def _id_runs(lines: TextIO, ids: dict[str, int], window: int) -> Iterator[list[int]]:
    run: list[int] = []
    for line in lines:
        run += [ids[word] for word in line.split() if word in ids] + [_BREAK] * window
        if len(run) >= _TOKENS_AT_ONCE:
            yield run
            run = []
    yield run


def _cooccurrences(lines: TextIO, ids: dict[str, int], window: int) -> Any:
    """Count, for each word, the common words near it on its line. Nearer ones count more."""
    shape = len(ids), min(len(ids), _CONTEXTS)
    counts = csr_array(shape, dtype=np.float32)
    for run in _id_runs(lines, ids, window):
        tokens, found = np.array(run, dtype=np.int32), csr_array(shape, dtype=np.float32)
        for distance in range(1, window + 1):
            before, after = tokens[:-distance], tokens[distance:]
            word, context = np.concatenate([before, after]), np.concatenate([after, before])
            real = (word != _BREAK) & (context != _BREAK) & (context < shape[1])
            weights = np.full(real.sum(), 1 / distance, dtype=np.float32)
            found += coo_array((weights, (word[real], context[real])), shape=shape).tocsr()
        counts += found
    return counts


def _positive_pmi(counts: Any) -> Any:
    contexts = counts.sum(axis=0) ** _CONTEXT_SMOOTHING
    expected = np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
    expected *= (contexts / contexts.sum())[counts.indices]
    counts.data = np.maximum(np.log(counts.data / expected), 0)
    counts.eliminate_zeros()
    return counts


def train_vectors(
    texts: Iterable[str],
    *,
    dimensions: int = 300,
    window: int = 5,
    min_count: int = 5,
    max_words: int = 100_000,
    seed: int = 0,
    say: Callable[[str], None] = lambda _note: None,
) -> Vectors:
    """Return a unit vector for each common word of `texts`, in lower case."""
    if min(dimensions, window, min_count, max_words) < 1:
        raise InputError("dimensions, window, min_count and max_words must be at least 1")
    # The corpus is read twice, and may come from a pipe or be larger than memory.
    with tempfile.TemporaryFile("w+", encoding="utf-8") as lines:
        frequency: Counter[str] = Counter()
        for text in [texts] if isinstance(texts, str) else texts:
            frequency.update(tokens := words(normalise(text)))
            lines.write(" ".join(tokens) + "\n")
        common = [word for word, count in frequency.most_common(max_words) if count >= min_count]
        say(f"Read {frequency.total():,} words; {len(common):,} different ones get a vector")
        lines.seek(0)
        counts = _cooccurrences(lines, {word: at for at, word in enumerate(common)}, window)
    if len(common) < 2 or not counts.nnz:
        raise InputError(
            f"the corpus has too few words that occur {min_count} times, on lines with other "
            "words; give more text, or lower --min-count"
        )
    size = min(dimensions, *counts.shape)
    say(f"Reducing to {size} dimensions")
    left, values, _ = randomized_svd(_positive_pmi(counts), size, n_iter=4, random_state=seed)
    return Vectors(common, normalize(left * np.sqrt(values)))


def save_vectors(vectors: Vectors, path: StrPath) -> None:
    """Write word2vec's text format, or its binary one if the name ends in .bin."""
    header = "{} {}\n".format(*vectors.matrix.shape)
    entries = zip(vectors.words(), vectors.matrix, strict=True)
    with replacing_file(path) as draft, open_text_output(draft, path) as file:
        if is_binary(path):
            file.buffer.write(header.encode())
            for word, vector in entries:
                file.buffer.write(b"%b %b\n" % (word.encode(), vector.astype("<f4").tobytes()))
        else:
            file.write(header)
            numbers = " %.5f" * vectors.matrix.shape[1] + "\n"
            file.writelines(word + numbers % tuple(vector.tolist()) for word, vector in entries)
