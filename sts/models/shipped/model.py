"""The scorer behind `fast`, which `accurate` extends with an encoder."""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice, tee
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from sts.alignment.aligner import Aligner, aligner_for
from sts.alignment.equivalents import same_words
from sts.alignment.evidence import gather_evidence, similar_sizes
from sts.alignment.lexicon import LEXICON, MODELS, load_lexicon
from sts.alignment.passages import MOST_WORDS, Passages, length, match_passages, without_shared_runs
from sts.alignment.words import WordPair
from sts.arrays import read_arrays, write_arrays
from sts.datasets.checks import Pair
from sts.models.folder import Manifest, read_manifest
from sts.models.scorer import Scorer
from sts.models.shipped.adjustment import Adjustment, differences
from sts.models.shipped.head import (
    BACKWARD,
    BOTH,
    CASES,
    FORWARD,
    HEAD,
    NEVER,
    Answers,
    Outputs,
    head_inputs,
    softmax,
)
from sts.models.shipped.rules import combined, mind_look_alikes, mind_opaque_words
from sts.models.shipped.runtime import in_threads, open_session
from sts.results import HIGHEST, LOWEST, Predictions, Reasons

if TYPE_CHECKING:
    from lkb import KnowledgeBase
    from sts.datasets.labelled_pairs import LabelledPairs
    from sts.models.training import TrainOptions

_FADING_WORDS, _WORTH_A_LOOK = 16, 0.3
_PAIRS_IN_A_BLOCK = 1024
_OPAQUE = attrgetter("opaque")


class FastScorer(Scorer):
    """With `kb` None it goes without the network, which is only of use to measure that."""

    system = "fast"
    graphs = ("all",)
    batch_size = 4096
    files: tuple[str, ...] = (LEXICON, HEAD)
    cells_per_run = 24_000
    padding_step: int | None = None
    reads_spans = False

    def __init__(self, folder: Path, manifest: Manifest, kb: "KnowledgeBase | None") -> None:
        self.kb, folder = kb, folder.absolute()
        # A shipped model takes some files from its neighbours.
        shared = manifest.settings.get("shares", {})
        self._paths = {
            name: (folder.parent / shared[name] if name in shared else folder) / name
            for name in self.files
        }
        self.lexicon = load_lexicon(self._paths[LEXICON].parent)
        self._head = open_session(self._paths[HEAD])
        adapted = manifest.settings.get("adapted")
        self.adjustment = Adjustment.of(read_arrays(folder)) if adapted else None
        self._aligner = aligner_for(self.lexicon, kb)
        self._format_1 = self._aligner.reader.is_format_1
        self.tells_contradictions = not self._format_1

    @classmethod
    def shipped(cls, kb: "KnowledgeBase | None") -> "FastScorer":
        folder = MODELS / cls.system
        return cls(folder, read_manifest(folder), kb)

    @classmethod
    def adapted(cls, data: "LabelledPairs", options: "TrainOptions") -> "FastScorer":
        from sts.models.shipped.adaptation import adapt

        return adapt(cls.shipped(options.kb), data, options)

    def aligner(self) -> Aligner:
        """Return the aligner for the network as it is now."""
        # Keeping it is what keeps it alive.
        aligner = self._aligner = aligner_for(self.lexicon, self.kb)
        return aligner

    def _inputs(self, pairs: list[WordPair], aligner: Aligner, links: bool) -> dict[str, Any]:
        evidence = gather_evidence(pairs, aligner.links if links else None, self.padding_step)
        return head_inputs(evidence, self.lexicon)

    def outputs(
        self,
        pairs: Iterable[WordPair],
        texts: Iterable[Pair] | None,
        aligner: Aligner,
        links: bool = True,
    ) -> Outputs:
        """Return what the shipped weights say of one or more pairs that are not long.

        `texts` are what each pair was read from, or None if its words were changed since. They
        are known only once `pairs` is used up.
        """
        remaining, groups = iter(pairs), list[np.ndarray]()

        # Python's part stays in this thread, as threads that share it mostly wait for each other.
        def inputs() -> Iterator[dict[str, Any]]:
            while block := list(islice(remaining, _PAIRS_IN_A_BLOCK)):
                done = sum(map(len, groups))
                for group in similar_sizes(block, self.cells_per_run):
                    groups.append(np.add(group, done))
                    yield self._inputs([block[n] for n in group], aligner, links)

        runs = in_threads(partial(self._head.run, None), inputs())
        return self._in_order(runs, groups)

    def _in_order(self, runs: list[Any], groups: list[Any]) -> Outputs:
        """Join the head's outputs for these groups of places."""
        places = np.concatenate(groups).argsort()
        scores, logits, hidden = (np.concatenate(part)[places] for part in zip(*runs, strict=True))
        if self._format_1:
            logits = np.pad(logits, ((0, 0), (0, 1)), constant_values=NEVER)
        return Outputs(scores, logits, hidden)

    def shortened(self, pair: WordPair) -> WordPair:
        """Return the words that the head is given."""
        return pair if self._format_1 and length(pair) <= MOST_WORDS else without_shared_runs(pair)

    def compare(
        self,
        pairs: Iterable[WordPair],
        texts: Sequence[Pair] | None,
        aligner: Aligner,
        links: bool = True,
    ) -> Answers:
        """Answer for shortened pairs, while they are being read. A long one counts as equal."""
        listed, rows = list[WordPair](), list[int]()

        def for_the_head() -> Iterator[WordPair]:
            for row, pair in enumerate(pairs):
                listed.append(pair)
                if length(pair) <= MOST_WORDS and not same_words(pair):
                    rows.append(row)
                    yield pair

        asked, outputs = for_the_head(), None
        if first := next(asked, None):
            sources = None if texts is None else map(texts.__getitem__, rows)
            outputs = self.outputs(chain([first], asked), sources, aligner, links)
        found = Answers(np.full(len(listed), HIGHEST), np.zeros((len(listed), CASES)))
        found.chances[:, BOTH] = 1
        if outputs is None:
            return found
        if self.adjustment is not None:
            words = differences([listed[row] for row in rows], aligner.reader.function_words)
            outputs = self.adjustment.apply(outputs, words)
        scores, logits, _ = outputs
        found.scores[rows], found.chances[rows] = scores.clip(LOWEST, HIGHEST), softmax(logits)
        implied = found.chances[:, [FORWARD, BACKWARD, BOTH]].sum(1) > _WORTH_A_LOOK
        for row in rows:
            if implied[row] and not self._format_1:
                mind_look_alikes(listed[row], found, row)
            if any(map(_OPAQUE, listed[row][0])) or any(map(_OPAQUE, listed[row][1])):
                mind_opaque_words(listed[row], found, row)
        return found

    def by_passages(self, a: str, b: str, aligner: Aligner) -> tuple[Passages, Answers]:
        words = self.shortened(aligner.read(a, b, spans=True))
        passages = match_passages(a, b, words, self.lexicon)
        pairs = list(map(self.shortened, passages.pairs))
        return passages, self.compare(pairs, [(a, b)] * len(pairs), aligner)

    def answers(self, pairs: Sequence[Pair]) -> Answers:
        """Return the score and the chance of each case, for checked pairs of any length."""
        aligner = self.aligner()
        reading, words = tee(self.shortened(aligner.read(a, b, self.reads_spans)) for a, b in pairs)
        found = self.compare(reading, pairs, aligner)
        lengths = np.fromiter(map(length, words), int, len(pairs))
        # The passages' answer takes over by degrees, so that no length makes a step.
        fading = 1 if self._format_1 else _FADING_WORDS
        shares = (1 + (lengths - MOST_WORDS - 1) / fading).clip(0, 1)
        for row in np.flatnonzero(shares).tolist():
            score, chances = combined(*self.by_passages(*pairs[row], aligner))
            found.scores[row] += shares[row] * (score - found.scores[row])
            found.chances[row] += shares[row] * (chances - found.chances[row])
        return found

    def _predict(self, pairs: list[Pair]) -> Predictions:
        return self.answers(pairs).predictions(self.tells_contradictions)

    def _explain(self, a: str, b: str) -> Reasons:
        from sts.models.shipped.explanation import explain

        return explain(self, a, b)

    def _save(self, folder: Path) -> dict[str, Any]:
        """Copy all the weights, so that the model stays as it is when a release ships others."""
        for name, path in self._paths.items():
            shutil.copyfile(path, folder / name)
        if self.adjustment is not None:
            write_arrays(folder, self.adjustment._asdict())
        return {"adapted": self.adjustment is not None}


load, train = FastScorer, FastScorer.adapted
