"""The fitted weights of data/context, each set by the names of its features."""

import json
from collections.abc import Sequence
from functools import cache

import numpy as np

from lkb.paths import DATA

WEIGHTS_FILE = DATA / "context" / "weights.json"


@cache
def weights(model: str, names: Sequence[str]) -> np.ndarray:
    stored = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))[model]
    return np.array([stored[name] for name in names])
