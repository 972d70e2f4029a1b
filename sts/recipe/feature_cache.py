"""A pretrained encoder's outputs, kept on disk, as they take most of the recipe's time."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np

from lkb.io.files import replacing_file

_INPUTS_IN_A_FILE = 2000


def _key(value: Any) -> int:
    return int.from_bytes(blake2b(json.dumps(value).encode(), digest_size=8).digest())


class FeatureCache:
    """Stands in for the encoder that `load` returns, which is loaded only if something is new."""

    def __init__(self, folder: Path, load: Callable[[], Callable[[Any], np.ndarray]]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._load = folder, load
        self._rows: dict[int, np.ndarray] = {}
        for path in folder.glob("[0-9]*.npz"):
            with np.load(path) as part:
                self._rows.update(zip(part["keys"].tolist(), part["rows"], strict=True))

    @cached_property
    def _encoder(self) -> Callable[[Any], np.ndarray]:
        return self._load()

    def __call__(self, inputs: Sequence[Any]) -> np.ndarray:
        new = [value for value in dict.fromkeys(inputs) if _key(value) not in self._rows]
        for start in range(0, len(new), _INPUTS_IN_A_FILE):
            part = new[start : start + _INPUTS_IN_A_FILE]
            keys, rows = list(map(_key, part)), self._encoder(part).astype(np.float16)
            with replacing_file(self._folder / f"{keys[0]}.npz") as draft, draft.open("wb") as file:
                np.savez(file, keys=np.array(keys, np.uint64), rows=rows)
            self._rows.update(zip(keys, rows, strict=True))
            print(f"{self._folder.name}: {start + len(part)} of {len(new)}", flush=True)
        return np.array([self._rows[_key(value)] for value in inputs], np.float32)
