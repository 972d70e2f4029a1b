"""More pairs for `fast` to learn from, labelled by `accurate`."""

import random
from itertools import groupby

import numpy as np

from sts.alignment.aligner import Aligner
from sts.alignment.embedding import embed_words
from sts.alignment.equivalents import same_words
from sts.alignment.words import FUNCTION_WORDS, Word
from sts.models.shipped.head import softmax
from sts.recipe.corpora import ANY, Example
from sts.recipe.fitting import Item

# How many of its nearest training sentences each sentence is paired with.
_NEIGHBOURS = {"ptpt": 1, "ptbr": 1, "assin2": 2, "intent": 2}
# How many shortened copies are made of each training pair.
_CUTS = {"ptpt": 4, "ptbr": 4, "assin2": 1}


def _shortened(words: list[Word], other: list[Word], draw: random.Random) -> list[Word]:
    """Drop some of the stretches that the other text lacks, or failing that the end."""
    there = {word.lemma for word in other if word.text not in FUNCTION_WORDS}
    stretches = [(shared, list(run)) for shared, run in groupby(words, lambda w: w.lemma in there)]
    kept = [
        w for shared, run in stretches if shared or len(run) < 3 or draw.random() < 0.4 for w in run
    ]
    if len(kept) == len(words):
        kept = words[: draw.randint(len(words) // 2, len(words))]
    return kept if len(kept) > 2 else words


def shortened_pairs(train: list[Item]) -> list[Item]:
    """Cut pairs down, which moves them across the line between entailment and none."""
    draw, pairs = random.Random(0), []
    for example, (a, b), _ in train:
        made = {(tuple(a), tuple(b))}
        for _ in range(_CUTS.get(example.corpus, 0)):
            side = draw.random()
            words = (
                _shortened(a, b, draw) if side < 0.5 else a,
                _shortened(b, a, draw) if side > 0.3 else b,
            )
            if (key := (tuple(words[0]), tuple(words[1]))) not in made and not same_words(words):
                made.add(key)
                pairs.append(Item(Example("", "", f"cut {example.corpus}", 1, 5, ANY), words))
    return pairs


def neighbouring_pairs(train: list[Item], aligner: Aligner) -> list[Item]:
    """Pair training sentences with others that are close to them, where no corpus does."""
    pairs = []
    for corpus, count in _NEIGHBOURS.items():
        own = [item for item in train if item.example.corpus == corpus]
        texts = {item.example[:2][side]: item.words[side] for item in own for side in (0, 1)}
        names, known = list(texts), {frozenset(item.example[:2]) for item in own}
        vectors = embed_words(list(texts.values()), aligner.lexicon)
        for start in range(0, len(names), 1024):
            likeness = vectors[start : start + 1024] @ vectors.T
            nearest = np.argpartition(-likeness, range(count + 2), axis=1)[:, 1 : count + 2]
            for name, places in zip(names[start:], nearest, strict=False):
                for other in (names[place] for place in places):
                    words = texts[name], texts[other]
                    if frozenset((name, other)) not in known and not same_words(words):
                        known.add(frozenset((name, other)))
                        pairs.append(Item(Example(name, other, f"near {corpus}", 1, 5, ANY), words))
    return pairs


def taught(items: list[Item], answers: np.ndarray) -> list[Item]:
    return [
        Item(item.example._replace(low=score, high=score), item.words, chances)
        for item, score, chances in zip(
            items, answers[:, 0].tolist(), softmax(answers[:, 1:]), strict=True
        )
    ]
