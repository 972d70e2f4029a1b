"""Trains the tagger of lkb.text.tagger: `python -m sts.recipe.tagger DATA CACHE`.

The teacher's labels count only where the morphology allows them. The teacher knows little of the
first person and of commands, so words that can be read in one way only stand in for it: where a
sentence has `compro`, the tagger is also shown `trabalho`, with the same label.
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.numpy import save_file
from torch import nn

import lkb
from lkb.morphology.analyses import Analysis
from lkb.morphology.frequency import zipf_by_form
from lkb.morphology.normal_form import in_case_of, unaccented
from lkb.text.analysis import POS_NAMES
from lkb.text.candidates import MOST_CANDIDATES, Candidate, candidates, function_words, written_out
from lkb.text.tagger import BOUNDARY, LAYERS, WEIGHTS, features, labels
from lkb.text.tokens import tokens
from sts.recipe.tagger_data import Label, Sentence, read_sentences, teacher_labels

_WIDTH, _EPOCHS, _ROWS_IN_A_BATCH = 64, 7, 1500
_LEAST_USES, _MOST_FEATURES = 4, 24
_SWAPPED, _SWAPPED_IF_RARE_CELL, _SWAPPED_VERB = 0.06, 0.35, 0.25
_LOWER_CASE, _UNACCENTED, _CAPITALS, _NO_STOP, _JOINED = 0.08, 0.08, 0.01, 0.15, 0.3
_OPEN = ("NOUN", "VERB", "ADJ")
_BEFORE_A_NOUN = ("DET", "ADP", "NUM", "ADJ")
_SER_OR_IR = ("fui", "foste", "foi", "fomos", "foram", "fosse", "fossem", "for", "forem", "fores")


class Word(NamedTuple):
    text: str
    right: tuple[Candidate, ...]
    """The candidates that may be right; none if nothing is known."""


Candidates = Callable[[str], list[Candidate]]


def _agreeing(options: list[Candidate], label: Label) -> list[Candidate]:
    """Return the candidates of the teacher's class that share the most features with its label."""
    upos, _, morph = label
    theirs = set(morph.split("|"))
    kin = {"AUX": "VERB", "SCONJ": "ADP"}.get(upos)
    same = [one for one in options if one.upos == upos] or [o for o in options if o.upos == kin]
    if upos in ("ADP", "DET", "SCONJ"):
        contracted = [one for one in options if one.second and one.score > -2]
        same = contracted or [one for one in same if not one.second]
    shared = [len(theirs & set(one.features.split("|"))) for one in same]
    return [one for one, count in zip(same, shared, strict=True) if count == max(shared)]


def _labelled(sentence: Sentence, teacher: list[Label], options_of: Candidates) -> list[Word]:
    words, before = [], ""
    for token, label in zip(tokens(sentence.text, True), teacher, strict=True):
        options = options_of(token.text)
        right = _agreeing(options, label)
        finite = [one for one in options if "VerbForm=Fin" in one.features]
        if not sentence.is_news:
            if label[0] in ("VERB", "AUX") and any(one in finite for one in right):
                right = finite if "Ind" not in label[2] or not before else right
            is_bare = label[0] in ("NOUN", "PROPN", "ADJ", "ADV") and before not in _BEFORE_A_NOUN
            if (finite and is_bare and before != "AUX") or (label[0] == "PROPN" and not before):
                right = []
        shown = [one for one in options if (one.lemma, POS_NAMES[one.upos]) == sentence.headword]
        if shown:
            right = [one for one in right if one in shown] or shown
        plain = [one for one in options if one.score > -2.5 and one.upos != "PROPN"]
        is_name = token.text[0].isupper() and (before or sentence.is_news)
        if not right and not is_name and len({one.upos for one in plain}) == 1:
            right = plain
        words.append(Word(token.text, tuple(right)))
        before = label[0]
    return words


class _Swaps:
    """Forms that can be read in several ways, by each of their labels."""

    def __init__(self, options_of: Candidates, chance: random.Random) -> None:
        self._options_of, self._chance = options_of, chance
        found = defaultdict(list)
        for form, zipf in zipf_by_form(3.2).items():
            options = [one for one in options_of(form) if one.score > -3.5]
            if form.isalpha() and len({one.upos for one in options} - {"PROPN"}) > 1:
                is_closed = form in function_words().candidates
                for one in options:
                    if one.upos in _OPEN and one.lemma not in ("ser", "ir"):
                        weight = 10 ** (0.5 * (min(zipf, 5.0) + one.score) + is_closed)
                        found[labels(one)].append((form, weight))
        self._forms = {
            label: ([form for form, _ in forms], list(accumulate(w for _, w in forms)))
            for label, forms in found.items()
        }

    def swapped(self, word: Word) -> Word:
        if not word.right or word.right[0].upos not in _OPEN or "-" in word.text:
            return word
        one, draw = word.right[0], self._chance.random()
        if one.lemma in ("ser", "ir"):
            return self._ser_or_ir(word) if draw < _SWAPPED_VERB else word
        label = labels(one)
        is_rare = "Sing|Person=1" in one.features or "Mood=Imp" in word.right[-1].features
        if label not in self._forms or draw > (_SWAPPED_IF_RARE_CELL if is_rare else _SWAPPED):
            return word
        forms, weights = self._forms[label]
        text = in_case_of(word.text, self._chance.choices(forms, cum_weights=weights)[0])
        allowed = {labels(one) for one in word.right}
        return Word(text, tuple(one for one in self._options_of(text) if labels(one) in allowed))

    def _ser_or_ir(self, word: Word) -> Word:
        """Put foi for é and for vai, whose lemmas are plain."""
        one = word.right[0]
        if word.text.lower() in _SER_OR_IR or "Fin" not in one.features:
            return word
        forms = [
            form
            for form in _SER_OR_IR
            for other in self._options_of(form)[:1]
            if labels(other)[1] == labels(one)[1] and other.features[:8] == one.features[:8]
        ]
        if not forms:
            return word
        text = in_case_of(word.text, self._chance.choice(forms))
        return Word(
            text, tuple(other for other in self._options_of(text) if other.lemma == one.lemma)
        )


def _as_typed(words: list[Word], options_of: Candidates, chance: random.Random) -> list[Word]:
    """Return a sentence as it may be typed in a hurry."""
    if chance.random() < _NO_STOP and words[-1].text in ".?!":
        words = words[:-1]
    for change, share in (
        (str.lower, _LOWER_CASE),
        (unaccented, _UNACCENTED),
        (str.upper, _CAPITALS),
    ):
        if chance.random() < share:
            changed = []
            for text, right in words:
                new, allowed = change(text), {labels(one) for one in right}
                if change is unaccented:
                    new = new.encode("ascii", "ignore").decode() or text
                options = options_of(new)
                changed.append(Word(new, tuple(one for one in options if labels(one) in allowed)))
            words = changed
    return words


class _Network(nn.Module):  # type: ignore[misc]
    def __init__(self, feature_count: int, label_count: int) -> None:
        super().__init__()
        self.embeddings = nn.EmbeddingBag(feature_count, _WIDTH, mode="sum", sparse=True)
        nn.init.normal_(self.embeddings.weight, std=0.02)
        self.layers = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH) for _ in range(LAYERS))
        self.output = nn.Linear(_WIDTH, label_count, bias=False)
        self.prior = nn.Parameter(torch.ones(1))

    def forward(
        self, ids: torch.Tensor, choices: torch.Tensor, priors: torch.Tensor
    ) -> torch.Tensor:
        # Hiding features at random keeps the network from leaning on the word alone.
        kept = (ids > 0) * (torch.rand(ids.shape) > 0.15) / 0.85
        state = self.embeddings(ids[ids > 0], _offsets(ids), per_sample_weights=kept[ids > 0])
        for layer in self.layers:
            window = torch.cat([state[:-2], state[1:-1], state[2:]], 1)
            state = state[1:-1] + torch.relu(layer(window))
        outputs = self.output(state).gather(1, choices.flatten(1)).view(choices.shape)
        scores: torch.Tensor = outputs.sum(2) + self.prior * priors.clamp(min=-10)
        return scores.masked_fill(priors < -100, -1e4)


def _offsets(ids: torch.Tensor) -> torch.Tensor:
    counts = (ids > 0).sum(1)
    return counts.cumsum(0) - counts


class _Encoder:
    """Numbers the features and the labels, and keeps the arrays of each form."""

    def __init__(self, counts: Counter[str], options_of: Candidates) -> None:
        self._options_of, uses, names = options_of, Counter[str](), {""}
        for text, count in counts.items():
            uses.update(dict.fromkeys(features(text, written_out(text), options_of(text)), count))
            names.update(label for one in options_of(text) for label in labels(one))
        common = sorted(name for name, count in uses.items() if count >= _LEAST_USES)
        self.features = {name: at for at, name in enumerate(["", BOUNDARY, *common])}
        self.labels = {name: at for at, name in enumerate(sorted(names))}
        self._rows: dict[Word, np.ndarray] = {}
        self.boundary = self._encoded([BOUNDARY], [], ())

    def _encoded(
        self, names: list[str], options: list[Candidate], right: tuple[Candidate, ...]
    ) -> np.ndarray:
        ids = [self.features[name] for name in names if name in self.features][:_MOST_FEATURES]
        choices = [
            (*(self.labels.get(label, 0) for label in labels(one)), one.score, one in right)
            for one in options
        ]
        choices += [(0, 0, 0, -1e4, False)] * (MOST_CANDIDATES - len(options))
        padded = ids + [0] * (_MOST_FEATURES - len(ids))
        return np.concatenate([padded, np.ravel(choices)], dtype=np.float32)

    def row(self, word: Word) -> np.ndarray:
        if word not in self._rows:
            options = self._options_of(word.text)
            names = features(word.text, written_out(word.text), options)
            self._rows[word] = self._encoded(names, options, word.right)
        return self._rows[word]


def _batches(
    corpus: list[list[Word]], encoder: _Encoder, vary: Callable[[list[Word]], list[Word]]
) -> Iterator[torch.Tensor]:
    chance, boundary = random.Random(0), [encoder.boundary] * LAYERS
    for _ in range(_EPOCHS):
        rows = boundary.copy()
        for words in chance.sample(corpus, len(corpus)):
            words = vary(words)
            rows += map(encoder.row, words)
            if not (words and words[-1].text in ".?!" and chance.random() < _JOINED):
                rows += boundary
                if len(rows) >= _ROWS_IN_A_BATCH:
                    yield torch.from_numpy(np.array(rows))
                    rows = boundary.copy()


def _fit(network: _Network, batches: Iterator[torch.Tensor], steps: int) -> None:
    dense = [p for name, p in network.named_parameters() if not name.startswith("embeddings")]
    optimisers = torch.optim.SparseAdam([network.embeddings.weight]), torch.optim.AdamW(dense)
    for step, batch in enumerate(batches):
        table = batch[LAYERS:-LAYERS, _MOST_FEATURES:].view(-1, MOST_CANDIDATES, 5)
        scores = network(batch[:, :_MOST_FEATURES].long(), table[:, :, :3].long(), table[:, :, 3])
        right = table[:, :, 4] > 0
        losses = scores.logsumexp(1) - scores.masked_fill(~right, -1e4).logsumexp(1)
        (loss := losses[right.any(1)].mean()).backward()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = 3e-3 * max(1 - step / steps, 0.02)
            optimiser.step()
            optimiser.zero_grad()
        if step % 1000 == 0:
            print(f"step {step} of about {steps}: loss {loss.item():.3f}", flush=True)


def _save(network: _Network, encoder: _Encoder) -> None:
    weights = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    scale = np.abs(weights["embeddings.weight"]).max() / 127
    arrays = {
        "features": np.frombuffer("\n".join(encoder.features).encode(), np.uint8),
        "labels": np.frombuffer("\n".join(encoder.labels).encode(), np.uint8),
        "embeddings": np.rint(weights["embeddings.weight"] / scale).astype(np.int8),
        "scale": np.array([scale], np.float32),
        "output": weights["output.weight"].T,
        "prior": weights["prior"],
    }
    for n in range(LAYERS):
        # One product gives what a token adds to its left neighbour, to itself and to its right one.
        arrays[f"weight{n}"] = np.hstack(np.split(weights[f"layers.{n}.weight"].T, 3))
        arrays[f"bias{n}"] = weights[f"layers.{n}.bias"]
    WEIGHTS.parent.mkdir(exist_ok=True)
    save_file({name: np.ascontiguousarray(array) for name, array in arrays.items()}, WEIGHTS)


def train(data: Path, cached_labels: Path) -> None:
    torch.manual_seed(0)
    analyses: Callable[[str], list[Analysis]] = cache(lkb.open().snapshot().vocabulary.analyses)

    @cache
    def options_of(text: str) -> list[Candidate]:
        return candidates(text, written_out(text), analyses)

    sentences, chance = read_sentences(data), random.Random(0)
    teacher = teacher_labels([sentence.text for sentence in sentences], cached_labels)
    corpus = [words for s in sentences if (words := _labelled(s, teacher[s.text], options_of))]
    counts = Counter(word.text for words in corpus for word in words)
    swaps, encoder = _Swaps(options_of, chance), _Encoder(counts, options_of)
    print(f"{len(corpus)} sentences, {counts.total()} tokens, {len(encoder.features)} features")

    def vary(words: list[Word]) -> list[Word]:
        return _as_typed(list(map(swaps.swapped, words)), options_of, chance)

    network = _Network(len(encoder.features), len(encoder.labels))
    steps = _EPOCHS * (counts.total() + LAYERS * len(corpus)) // _ROWS_IN_A_BATCH
    _fit(network, _batches(corpus, encoder, vary), steps)
    _save(network, encoder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public corpora")
    parser.add_argument("cache", type=Path, help="a file in which to keep the teacher's labels")
    arguments = parser.parse_args()
    train(arguments.data, arguments.cache)
