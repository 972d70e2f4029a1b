"""More pairs for `fast` to learn from, labelled by `accurate`."""

import numpy as np
from scipy.special import softmax

from sts.accurate.model import AccurateScorer
from sts.alignment.aligner import Aligner
from sts.alignment.embedding import embed_words
from sts.alignment.equivalents import same_words
from sts.recipe.corpora import ANY, Example
from sts.recipe.fitting import Item

# How many of its nearest training sentences each sentence is paired with.
_NEIGHBOURS = {"ptpt": 3, "ptbr": 3, "assin2": 3, "stsb": 1, "inferbr": 1}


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


def teacher_answers(teacher: AccurateScorer, items: list[Item]) -> np.ndarray:
    """Return a row for each item: its score and its four logits."""
    teacher.remember_texts(2 * len(items))
    pairs, aligner = [item.words for item in items], teacher.aligner()
    parts = (teacher.verdicts(pairs[n : n + 4096], aligner) for n in range(0, len(pairs), 4096))
    return np.concatenate([np.column_stack([part.scores, part.logits]) for part in parts])


def taught(items: list[Item], answers: np.ndarray) -> list[Item]:
    return [
        Item(item.example._replace(low=score, high=score), item.words, chances)
        for item, score, chances in zip(
            items, answers[:, 0].tolist(), softmax(answers[:, 1:], axis=1), strict=True
        )
    ]
