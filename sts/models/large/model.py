"""The scorer behind `large`: `accurate`'s answer, joined with a head's on two large encoders."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lkb.text.shorthand import shorthand
from sts.alignment.aligner import Aligner
from sts.alignment.words import Word, WordPair, WordReader, spellings
from sts.datasets.checks import Pair
from sts.models.folder import Manifest
from sts.models.large.encoders import NliEncoder, SentenceEncoder
from sts.models.shipped.accurate import AccurateScorer
from sts.models.shipped.head import Outputs
from sts.models.shipped.runtime import open_session

if TYPE_CHECKING:
    from lkb import KnowledgeBase

STACK = "stack.onnx"
Encode = Callable[[Sequence[Any]], np.ndarray]


def _spelled_out(text: str, words: list[Word], reader: WordReader) -> str:
    """Return the part of `text` that `words` came from, with its shorthand and typos mended.

    The encoders were trained with capitals and punctuation, so all else stays as it was typed.
    """
    spans = [word.span for word in words if word.span]
    before, after = text[: spans[0][0]], text[spans[-1][1] :]
    parts, done = [], spans[0][0] if any(map(str.isalnum, before)) else 0
    for (start, end), run in groupby(words, attrgetter("span")):
        typed, usual = text[start:end].lower(), " ".join(spellings(run))
        is_short = typed in shorthand() and not typed.startswith(("num", "dum"))
        if typed.isalpha() and typed != usual and (is_short or not reader.is_word(typed)):
            parts += [text[done:start], usual]
            done = end
    return "".join(parts) + text[done : spans[-1][1] if any(map(str.isalnum, after)) else None]


def stack_inputs(
    pairs: Sequence[WordPair],
    texts: Sequence[Pair],
    reader: WordReader,
    nli: Encode,
    sentence: Encode,
) -> dict[str, np.ndarray]:
    a, b = (
        [
            _spelled_out(own[side], words[side], reader)
            for words, own in zip(pairs, texts, strict=True)
        ]
        for side in (0, 1)
    )
    forward, backward = np.split(nli([*zip(a + b, b + a, strict=True)]), 2)
    first, second = np.split(sentence(a + b), 2)
    return {"forward": forward, "backward": backward, "first": first, "second": second}


class LargeScorer(AccurateScorer):
    system = "large"
    files = (*AccurateScorer.files, STACK)
    batch_size = 128
    reads_spans = True

    def __init__(self, folder: Path, manifest: Manifest, kb: "KnowledgeBase | None") -> None:
        super().__init__(folder, manifest, kb)
        self._stack = open_session(self._paths[STACK])
        self._encoders = NliEncoder(), SentenceEncoder()

    def outputs(
        self,
        pairs: Iterable[WordPair],
        texts: Iterable[Pair] | None,
        aligner: Aligner,
        links: bool = True,
    ) -> Outputs:
        pairs = list(pairs)
        found = super().outputs(pairs, texts, aligner, links)
        if texts is None:
            return found
        inputs = stack_inputs(pairs, list(texts), aligner.reader, *self._encoders)
        inputs |= {"own_scores": found.scores, "own_logits": found.logits}
        scores, logits = self._stack.run(None, inputs)
        return Outputs(scores, logits, found.hidden)


load, train = LargeScorer, LargeScorer.adapted
