"""What an index holds: the user's rows, and the terms and vectors that are derived from them."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from lkb.checksum import checksum
from lkb.errors import InputError
from lkb.io.tables.roles import cell_text
from lkb.io.tables.write import to_json
from sts.alignment.lexicon import MODELS
from sts.alignment.passages import MOST_WORDS
from sts.alignment.words import spellings
from sts.datasets.checks import checked_text
from sts.models.shipped.embedder import DIMENSIONS, EMBEDDER, shared_embedder
from sts.models.shipped.encoder import ENCODER
from sts.progress import progress_bar
from sts.search import terms
from sts.search.courtesy import without_courtesy
from sts.search.nearest import Vectors, quantised
from sts.search.rows import Row, Strings, optional_text, parse_fields
from sts.search.terms import Terms

_BLOCK = 2048


class Settings(NamedTuple):
    column: str | None = None
    """The column of the texts, if the user named it."""
    group: str | None = None
    also: tuple[str, ...] = ()
    threshold: float | None = None
    """The least score of an answer, if the user chose it."""

    def label(self, fields: dict[str, Any]) -> str:
        return "" if self.group is None else cell_text(fields.get(self.group))

    def other_text(self, fields: dict[str, Any]) -> str:
        return "\n\n".join(filter(None, (optional_text(fields.get(n), n) for n in self.also)))


@cache
def embedder_signature() -> str:
    """Changes with the embedder's weights, and with the reader that feeds them."""
    digest = 0
    for name in (ENCODER, EMBEDDER):
        digest = checksum((MODELS / "accurate" / name).read_bytes(), digest)
    return f"{terms.signature()}-{digest:08x}"


def embed_messages(texts: Sequence[str]) -> np.ndarray:
    """Return the vectors of checked texts without their greetings. An empty text gets zeros."""
    embedder, vectors = shared_embedder(), np.zeros((len(texts), DIMENSIONS), np.float32)
    short: dict[tuple[str, ...], list[int]] = {}
    long = []
    for row, text in enumerate(texts):
        forms = spellings(without_courtesy(terms.shared_reader().read(text))) if text else ()
        if len(forms) > MOST_WORDS:
            long.append(row)
        elif forms:
            short.setdefault(forms, []).append(row)
    for rows, vector in zip(short.values(), embedder.vectors(list(short)), strict=True):
        vectors[rows] = vector
    if long:
        vectors[long] = embedder.embed([texts[row] for row in long])
    return vectors


class Field(NamedTuple):
    """One text of each row, ready to be searched."""

    terms: Terms
    vectors: Vectors | None = None

    @classmethod
    def joined(cls, parts: Sequence["Field"]) -> "Field":
        known = [part.vectors for part in parts if part.vectors is not None]
        vectors = Vectors.joined(known) if len(known) == len(parts) else None
        return cls(Terms.joined([part.terms for part in parts]), vectors)

    def taken(self, rows: np.ndarray) -> "Field":
        return Field(self.terms.taken(rows), self.vectors and self.vectors.taken(rows))

    def embedded(self, texts: list[str], show_progress: bool) -> "Field":
        codes = np.empty((len(texts), DIMENSIONS), np.int8)
        with progress_bar("Indexing", len(texts), show_progress) as advance:
            for start in range(0, len(texts), _BLOCK):
                block = texts[start : start + _BLOCK]
                codes[start : start + _BLOCK] = quantised(embed_messages(block))
                advance(len(block))
        return Field(self.terms, Vectors(codes))


class Contents(NamedTuple):
    """It never changes, so a search can go on while rows are added."""

    texts: Strings
    fields: Strings
    """Each row's other columns, as JSON."""
    labels: Strings
    """Each row's group, or nothing."""
    main: Field
    also: Field | None

    @classmethod
    def of(cls, rows: Iterable[Row], settings: Settings) -> "Contents":
        texts, clean, packed, labels, others = (list[str]() for _ in range(5))
        for text, fields in rows:
            texts.append(text)
            clean.append(checked_text(text))
            try:
                packed.append(to_json(fields) if fields else "")
            except (TypeError, ValueError) as error:
                raise InputError(f"a row's columns cannot be stored as JSON: {error}") from error
            labels.append(settings.label(fields))
            others += [settings.other_text(fields)] if settings.also else []
        also = Field(Terms.of(others)) if settings.also else None
        return cls._make([*map(Strings.of, (texts, packed, labels)), Field(Terms.of(clean)), also])

    @classmethod
    def joined(cls, parts: Sequence["Contents"]) -> "Contents":
        parts = [part for part in parts if part.size] or parts[-1:]
        if len(parts) == 1:
            return parts[0]
        texts, fields, labels, main, also = zip(*parts, strict=True)
        strings = map(Strings.joined, (texts, fields, labels))
        return cls._make([*strings, Field.joined(main), also[0] and Field.joined(also)])

    @property
    def size(self) -> int:
        return self.texts.size

    @property
    def has_vectors(self) -> bool:
        return self.main.vectors is not None

    def holds_the_rows_of(self, other: "Contents") -> bool:
        ours, theirs = ((*one.texts, *one.fields) for one in (self, other))
        return all(map(np.array_equal, ours, theirs))

    def rows(self) -> Iterable[Row]:
        return zip(self.texts.each(), map(parse_fields, self.fields.each()), strict=True)

    def taken(self, places: Sequence[int] | np.ndarray) -> "Contents":
        rows = np.asarray(places, np.intp)
        texts, fields, labels = (own.taken(rows) for own in (self.texts, self.fields, self.labels))
        also = self.also and self.also.taken(rows)
        return Contents(texts, fields, labels, self.main.taken(rows), also)

    def embedded(self, settings: Settings, show_progress: bool = False) -> "Contents":
        if self.has_vectors:
            return self
        main = self.main.embedded(list(map(checked_text, self.texts.each())), show_progress)
        others = [settings.other_text(fields) for _, fields in self.rows()] if self.also else []
        return self._replace(
            main=main, also=self.also and self.also.embedded(others, show_progress)
        )
