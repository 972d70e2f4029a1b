"""How well the words of each candidate answer to the query's, as features. Higher is better."""

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from lkb.kernels import compiled
from lkb.memo import Memo
from lkb.text.reader import QUESTION
from lkb.text.tokens import NEGATIONS
from sts.alignment.lexicon import VECTOR_SCALE
from sts.alignment.words import Word, spellings
from sts.datasets.checks import checked_text
from sts.search import kernels
from sts.search.acronyms import Initials
from sts.search.courtesy import without_courtesy
from sts.search.postings import Query
from sts.search.questions import kinds_of
from sts.search.terms import shared_reader

# `quem está isento` asks what `quem não paga` does.
_NEGATIVES = NEGATIONS.union(
    ("falta", "isenção", "isenções", "dispensa"),
    (
        root + ending
        for root in ("isent", "dispensad", "excluíd", "proibid")
        for ending in ("o", "a", "os", "as")
    ),
)
_WORD_PAIRS_AT_A_TIME, _WORD_PAIRS_FOR_A_TEXT, _FEW_WORD_PAIRS = 2_000_000, 500_000, 10_000
_kinds = Memo(kinds_of, 20_000).__getitem__


class Reading(NamedTuple):
    """A query or an indexed text, without its greetings."""

    text: str
    words: list[Word]
    forms: tuple[str, ...]
    terms: tuple[str, ...]
    weighed: bytes
    """A WORD for each word. Its weight is high if it is rare in the index and in the language."""
    negative: bool
    initials: Initials

    @classmethod
    def of(cls, text: str, weigh: Callable[[str], tuple[str, bytes]]) -> "Reading":
        """`weigh` gives a form's term and WORD."""
        text = checked_text(text)
        words = without_courtesy(shared_reader().read(text))
        words = [word for word in words if word.text != QUESTION] or words
        forms = spellings(words)
        terms, packed = zip(*map(weigh, forms), strict=True)
        negative, initials = not _NEGATIVES.isdisjoint(forms), Initials(text, words, terms)
        return cls(text, words, forms, terms, b"".join(packed), negative, initials)

    def table(self) -> np.ndarray:
        return np.frombuffer(self.weighed, kernels.WORD)

    def likest_stretch(self, query: "Reading") -> "Reading":
        """Return it all or, if that is too much to compare, where the query's words weigh most."""
        size = _WORD_PAIRS_FOR_A_TEXT // len(query.words)
        if len(self.words) <= size:
            return self
        weights = dict(zip(query.terms, query.table()["weight"], strict=True))
        sums = np.cumsum([0, *(weights.get(name, 0) for name in self.terms)])
        part = slice(start := (sums[size:] - sums[:-size]).argmax(), start + size)
        return self._replace(forms=self.forms[part], weighed=self.table()[part].tobytes())


def _measured(query: Reading, said: Query, texts: Sequence[Reading], one_off: bool) -> np.ndarray:
    every = [query, *texts]
    words = np.frombuffer(b"".join([text.weighed for text in every]), kernels.WORD)
    starts = np.array([*accumulate([len(text.forms) for text in every])])
    vectors = shared_reader().lexicon.vectors.take(words["row"], 0, mode="clip")
    features, measure = np.empty((len(kernels.FEATURES), len(texts))), kernels.measure
    if not one_off or len(query.forms) * len(words) > _FEW_WORD_PAIRS:
        measure = compiled(measure, *kernels.MEASURE_CALLS)
    units = vectors * np.float32(1 / VECTOR_SCALE)
    measure(words, units, starts, said.wordings, said.bounds, features)
    return features


def word_features(
    query: Reading, said: Query, texts: Sequence[Reading], one_off: bool = False
) -> dict[str, np.ndarray]:
    texts = [text.likest_stretch(query) for text in texts]
    longest = max([len(text.forms) for text in texts])
    step = max(1, min(_WORD_PAIRS_AT_A_TIME // (max(len(query.words), 100) * longest), 64))
    parts = [
        _measured(query, said, texts[n : n + step], one_off) for n in range(0, len(texts), step)
    ]
    features = dict(zip(kernels.FEATURES, np.concatenate(parts, 1), strict=True))

    wanted = _kinds(query.forms)
    rows = [
        (
            -(text.negative != query.negative),
            kinds & wanted != 0,
            -(kinds != 0 and not kinds & wanted),
            -(kinds != wanted),
        )
        for text in texts
        for kinds in [wanted and _kinds(text.forms)]
    ]
    names = (
        "no lone negation",
        "a kind of question shared",
        "no other kind of question",
        "same kinds of question",
    )
    return features | dict(zip(names, np.array(rows, float).T, strict=True))
