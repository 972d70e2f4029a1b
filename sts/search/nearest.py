"""Nearest vectors: exactly among a few thousand, and above that by faiss's inverted lists."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

_SCALE = 300.0
MOST_EXACT = 5000
_SAMPLE_PER_CELL, _ROUNDS, _BLOCK = 25, 5, 20_000
_SCANNED = 12_000


def largest(values: np.ndarray, count: int) -> np.ndarray:
    """Return the places of the `count` largest values, in no order."""
    if len(values) <= count:
        return np.arange(len(values))
    return values.argpartition(-count)[-count:]


def unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9))


def quantised(vectors: np.ndarray) -> np.ndarray:
    codes: np.ndarray = np.rint(vectors * _SCALE).clip(-127, 127).astype(np.int8)
    return codes


class Vectors:
    """Unit vectors as 8-bit codes. It never changes, and its k-means cells are made when needed."""

    def __init__(
        self, codes: np.ndarray, centres: np.ndarray | None = None, cells: np.ndarray | None = None
    ) -> None:
        """`cells` has the nearest of `centres` for the first vectors, or for all."""
        self.codes = codes
        self._centres = np.empty((0, codes.shape[1]), np.float32) if centres is None else centres
        self._cells = np.empty(0, np.int32) if cells is None else cells

    @classmethod
    def joined(cls, parts: Sequence["Vectors"]) -> "Vectors":
        known = vars(parts[0]).get("clusters", (parts[0]._centres, parts[0]._cells))
        return cls(np.concatenate([part.codes for part in parts]), *known)

    def taken(self, rows: np.ndarray) -> "Vectors":
        return Vectors(self.codes[rows], self._centres)

    def at(self, rows: np.ndarray | slice) -> np.ndarray:
        return np.asarray(self.codes[rows] * np.float32(1 / _SCALE))

    @cached_property
    def clusters(self) -> tuple[np.ndarray, np.ndarray]:
        """The centres, and each vector's cell. Both are empty where the search is exact."""
        codes, centres, cells = self.codes, self._centres, self._cells
        if len(codes) <= MOST_EXACT:
            return centres[:0], cells[:0]
        import faiss

        if 2 * len(centres) < (count := round(1.5 * len(codes) ** 0.5)):
            sample = np.random.default_rng(0).permutation(len(codes))[: count * _SAMPLE_PER_CELL]
            kmeans = faiss.Kmeans(
                codes.shape[1], count, niter=_ROUNDS, spherical=True, min_points_per_centroid=1
            )
            kmeans.train(self.at(sample))
            centres, cells = np.asarray(kmeans.centroids), cells[:0]
        added = [
            (self.at(slice(start, start + _BLOCK // 10)) @ centres.T).argmax(1)
            for start in range(len(cells), len(codes), _BLOCK // 10)
        ]
        return centres, np.concatenate([cells, *added]).astype(np.int32)

    @cached_property
    def _all(self) -> np.ndarray:
        return self.at(slice(None))

    @cached_property
    def _lists(self) -> Any:
        import faiss
        from faiss.contrib.ivf_tools import add_preassigned

        centres, cells = self.clusters
        quantiser = faiss.IndexFlatIP(centres.shape[1])
        quantiser.add(centres)
        kind = faiss.ScalarQuantizer.QT_8bit_direct_signed
        lists = faiss.IndexIVFScalarQuantizer(
            quantiser, centres.shape[1], len(centres), kind, faiss.METRIC_INNER_PRODUCT, False
        )
        lists.is_trained = True
        for start in range(0, len(cells), _BLOCK):
            rows = slice(start, start + _BLOCK)
            add_preassigned(  # type: ignore[no-untyped-call]
                lists, self.codes[rows].astype(np.float32), cells[rows].astype(np.int64)
            )
        return lists

    def nearest(
        self, vectors: np.ndarray, count: int, scanned: int = _SCANNED
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the cosines and rows of each vector's nearest, in no order, padded with -1.

        In a large set, about `scanned` are looked at.
        """
        count = min(count, len(self.codes))
        if len(self.codes) <= MOST_EXACT:
            cosines = vectors @ self._all.T
            rows = np.argpartition(cosines, -count)[:, -count:]
            return np.take_along_axis(cosines, rows, 1), rows
        import faiss

        probes = -(-max(scanned, 2 * count) * self._lists.nlist // len(self.codes))
        options = faiss.SearchParametersIVF()
        options.nprobe = probes
        queries = quantised(vectors).astype(np.float32)
        products, rows = self._lists.search(queries, count, params=options)
        return products / np.float32(_SCALE**2), rows
