"""Word vectors: spaCy's, or those of a word2vec, GloVe or fastText file."""

import gzip
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import numpy as np

from lkb.errors import InputError
from lkb.io.tables.save import named_format
from lkb.io.tables.source import open_source
from lkb.paths import StrPath, expanded
from sts.arrays import Floats
from sts.papers.resources.language import spacy_model

# Files list the commonest words first, and a trained model keeps a copy of what was read.
MAX_WORDS = 300_000
MAX_DIMENSIONS = 10_000
_LONGEST_WORD = 1000
_WORDS_AVERAGED = 5000
_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")


class Vectors:
    """`matrix` has a row for each of `words`, which are listed commonest first."""

    def __init__(self, words: Iterable[str], matrix: Floats) -> None:
        self._rows = {word: row for row, word in enumerate(words)}
        self.matrix = matrix

    def words(self) -> Iterator[str]:
        return iter(self._rows)

    def row(self, word: str) -> int | None:
        return self._rows.get(word)

    def find(self, word: str) -> int | None:
        """Return the row of a lower-case word, which may be listed only as a name."""
        row = self.row(word)
        return self.row(word.title()) if row is None else row

    def of(self, words: Iterable[str]) -> tuple[list[str], Floats]:
        """Return those of the lower-case words that have a vector, and their vectors."""
        found = [(word, row) for word in words if (row := self.find(word)) is not None]
        vectors = self.matrix[[row for _, row in found]].astype(np.float32, copy=False)
        return [word for word, _ in found], vectors

    @cached_property
    def _centre(self) -> Floats:
        centre: Floats = self.matrix[:_WORDS_AVERAGED].mean(axis=0, dtype=np.float32)
        return centre

    def directions(self, words: Sequence[str]) -> Floats:
        """Return unit vectors less what all words share; zeros for numbers and unknown words."""
        rows = [None if word[0].isdigit() else self.find(word) for word in words]
        vectors = self.matrix[[row or 0 for row in rows]] - self._centre
        vectors[[row is None for row in rows]] = 0
        units: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
        return units


class SpacyVectors(Vectors):
    """The vectors of spaCy's model, where a rare word shares the row of a common one."""

    def __init__(self) -> None:
        vocabulary = spacy_model().vocab
        self._strings, self._row_of_key = vocabulary.strings, vocabulary.vectors.key2row
        self.matrix = np.asarray(vocabulary.vectors.data)

    def words(self) -> Iterator[str]:
        return (self._strings[key] for key in self._row_of_key)

    def row(self, word: str) -> int | None:
        row: int | None = self._row_of_key.get(self._strings[word])
        return row

    def __reduce__(self) -> tuple[Any, ...]:
        return SpacyVectors, ()


def _is_header(fields: list[str] | list[bytes]) -> bool:
    return len(fields) == 2 and all(f.isascii() and f.isdigit() and len(f) < 12 for f in fields)


def _text_entries(path: Path) -> Iterator[tuple[str, Floats]]:
    with open_source(path) as source:
        if source.kind in ("xlsx", "parquet"):
            raise InputError(f"{path} is an archive; unpack it and name the file of vectors")
        lines = (entry for entry in enumerate(source.lines(), 1) if entry[1].strip())
        if (first := next(lines, None)) is None:
            return
        fields = first[1].split()
        has_header = _is_header(fields)
        width = int(fields[1]) if has_header else len(fields) - 1
        if width > MAX_DIMENSIONS:
            raise InputError(f"{path} has more than {MAX_DIMENSIONS:,} dimensions")
        done = 0
        for number, line in lines if has_header else chain([first], lines):
            done += 1
            # From the right, because some files have words with a blank in them.
            word, *numbers = line.rsplit(maxsplit=width)
            if len(numbers) == width - 1 and line[0].isspace():
                continue  # fastText has a vector for the no-break space
            try:
                # On the first line, more fields mean that the header has the wrong width.
                if not 0 < len(numbers) == width or (done == 1 and len(word.split()) > 1):
                    raise ValueError
                yield word.strip(), np.array(numbers, dtype=np.float64)
            except ValueError:
                raise InputError(
                    f"{path}, line {number}: expected a word and {width or 'its'} numbers, "
                    "as in word2vec's, GloVe's or fastText's text format"
                ) from None
        if has_header and 0 < done < int(fields[0]):
            raise InputError(
                f"{path} is cut off after {done:,} of {int(fields[0]):,} words; "
                "if you shortened it, correct the count on its first line"
            )


def _binary_word(file: IO[bytes]) -> str:
    word = bytearray()
    while (byte := file.read(1)) not in (b" ", b"") and len(word) < _LONGEST_WORD:
        word += byte
    # word2vec cuts long words short, even within a character.
    return word.decode(errors="ignore").lstrip("\n")


def _binary_entries(path: Path) -> Iterator[tuple[str, Floats]]:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as file:
            header = file.readline(100)
            if header.startswith(_FASTTEXT_MAGIC):
                raise InputError(f"{path} is a whole fastText model; name its .vec file")
            if not _is_header(header.split()):
                raise InputError(f"{path} is not in word2vec's binary format")
            count, width = map(int, header.split())
            if not 0 < width <= MAX_DIMENSIONS:
                raise InputError(f"{path} must have from 1 to {MAX_DIMENSIONS:,} dimensions")
            for done in range(count):
                word, numbers = _binary_word(file), file.read(4 * width)
                if len(numbers) < 4 * width:
                    raise InputError(f"{path} is cut off after {done:,} of {count:,} words")
                yield word, np.frombuffer(numbers, dtype="<f4")
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read {path}: {error}") from None


def is_binary(path: StrPath) -> bool:
    return named_format(path) == "bin"


def read_vectors(path: StrPath) -> Vectors:
    """Read the first MAX_WORDS words of a text file, or of word2vec's .bin. Either may be .gz."""
    file = expanded(path)
    entries = _binary_entries(file) if is_binary(file) else _text_entries(file)
    found: dict[str, Floats] = {}
    for word, vector in islice(entries, MAX_WORDS):
        if not np.abs(vector).max() <= np.finfo(np.float16).max:
            raise InputError(f"{path}: the vector of {word!r} has a huge or undefined number")
        found.setdefault(unicodedata.normalize("NFC", word), vector.astype(np.float16))
    if not found:
        raise InputError(f"{path} has no vectors")
    return Vectors(found, np.array(list(found.values())))


def open_vectors(chosen: Vectors | StrPath | None) -> Vectors:
    if chosen is None:
        return SpacyVectors()
    return chosen if isinstance(chosen, Vectors) else read_vectors(chosen)
