"""Chooses among each token's candidates, by a small convolutional network over its neighbours.

A token's vector is the sum of those of its features, so it is worked out once for each form.
sts.recipe.tagger trains the weights.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from safetensors.numpy import load_file

from lkb.paths import DATA
from lkb.text.candidates import MOST_CANDIDATES, Candidate

WEIGHTS = DATA / "tagger" / "tagger.safetensors"
LAYERS = 3
"""Each sees one token further on either side."""
BOUNDARY = "<>"
"""The feature of the places before and after a text."""
_AGREEMENT = re.compile(r"Gender=\w+\|Number=\w+")
_IMPOSSIBLE = -1e4


@lru_cache(1 << 12)
def _labels(upos: str, features: str, mark: str) -> tuple[str, str, str]:
    agreement = _AGREEMENT.search(features)
    if upos == "VERB":
        person = "|".join(part for part in features.split("|") if part[:3] in ("Num", "Per", "Gen"))
        kind = "|".join(part for part in features.split("|") if part[:3] in ("Moo", "Ten", "Ver"))
        return kind, person, mark or upos
    return upos, agreement[0] if agreement else "", mark


def labels(candidate: Candidate) -> tuple[str, str, str]:
    """Return the three outputs of the network whose sum is the candidate's score."""
    mark = candidate.lemma if candidate.lemma in ("ser", "ir") else ""
    if candidate.upos == "PRON" and "Prs" in candidate.features:
        mark = "personal"
    return _labels(candidate.upos, candidate.features, "contraction" if candidate.second else mark)


def features(text: str, form: str, candidates: Sequence[Candidate]) -> list[str]:
    """Return what the network is told about a token."""
    shape = "lower" if not text[0].isupper() else "capitals" if text[1:].isupper() else "capital"
    best = candidates[0]
    found = ["w " + form, "2 " + form[-2:], "3 " + form[-3:], shape, f"l {best.lemma} {best.upos}"]
    found += ["b " + label for label in labels(best)]
    if "-" in form:
        found.append("hyphen")
    for candidate in candidates:
        kind, person, _ = labels(candidate)
        doubt = min(int(-candidate.score), 3)
        found += f"c {kind} {doubt}", f"p {person} {doubt > 0}"
    return list(dict.fromkeys(found))


class Tagger:
    def __init__(self) -> None:
        stored = load_file(WEIGHTS)
        self._feature_ids, self._label_ids = (
            {name: at for at, name in enumerate(stored[key].tobytes().decode().split("\n"))}
            for key in ("features", "labels")
        )
        self._embeddings = stored["embeddings"] * stored["scale"]
        self._layers = [(stored[f"weight{n}"], stored[f"bias{n}"]) for n in range(LAYERS)]
        self._output, self._prior = stored["output"], float(stored["prior"][0])
        self._width = self._embeddings.shape[1]
        self.boundary = [self._row([BOUNDARY], [])] * LAYERS
        """The rows to put before, between and after texts."""

    def row(self, text: str, form: str, candidates: Sequence[Candidate]) -> bytes:
        """Return all that `choose` needs to know about a token."""
        return self._row(features(text, form, candidates), candidates)

    def _row(self, names: list[str], candidates: Sequence[Candidate]) -> bytes:
        ids, known = self._feature_ids, self._label_ids
        vector = self._embeddings[[ids[name] for name in names if name in ids]].sum(0)
        choices: list[float] = []
        for candidate in candidates:
            choices += [known.get(label, 0) for label in labels(candidate)]
            choices.append(candidate.score * self._prior)
        choices += [0, 0, 0, _IMPOSSIBLE] * (MOST_CANDIDATES - len(candidates))
        return bytes(vector.tobytes() + np.array(choices, np.float32).tobytes())

    def choose(self, rows: bytes) -> list[int]:
        """Return the place of the best candidate of each row, but the outer boundaries'."""
        width = self._width
        table = np.frombuffer(rows, np.float32).reshape(-1, width + 4 * MOST_CANDIDATES)
        state = table[:, :width]
        for weight, bias in self._layers:
            sides = state @ weight
            change = sides[:-2, :width] + sides[1:-1, width:-width]
            change += sides[2:, -width:]
            change += bias
            state = state[1:-1] + np.maximum(change, 0, out=change)
        outputs = state @ self._output
        choices = table[LAYERS:-LAYERS, width:].reshape(-1, MOST_CANDIDATES, 4)
        places = choices[:, :, :3].astype(np.intp)
        places += np.arange(0, outputs.size, outputs.shape[1])[:, None, None]
        scores = outputs.take(places)
        total = scores[:, :, 0] + scores[:, :, 1] + scores[:, :, 2] + choices[:, :, 3]
        best: list[int] = total.argmax(1).tolist()
        return best


@cache
def tagger() -> Tagger:
    return Tagger()
