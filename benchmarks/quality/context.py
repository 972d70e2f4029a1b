"""Senses in context on our dev sentences, and substitutes on SIMPLEX-PB. `--fit` refits both.

    python -m benchmarks.quality.context DATA_DIR [--db PATH] [--fit] [--misses]

The weights are fitted on these sets, so each figure comes with one from five-fold cross-validation,
in which a word's sentences stay together.
"""

import argparse
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logsumexp, softmax

import lkb
from lkb.context import disambiguation, substitution
from lkb.context.weights import WEIGHTS_FILE, weights
from lkb.morphology.normal_form import normalise

# Where the dev sentences are too few to tell, the weights stay near these.
SENSE_PRIOR = {
    "rank": -1.0, "has an example": 2.0, "other class": -4.0, "other gender": -4.0,
    "other number": -3.0, "name": -2.0, "restricted": -0.7, "same word before": 0.5,
    "same word after": 0.5,
    **{name: 3.0 for name in disambiguation.FEATURES if ", " in name},
}  # fmt: skip
# SIMPLEX-PB's answers are Brazilian, and came in part from thesauri that know no senses.
SUBSTITUTE_PRIOR = {"restricted": -1.5, "core sense": 1.0, "place in the core sense": 1.5}
_FOLDS = 5


class Case(NamedTuple):
    word: str
    features: np.ndarray
    right: np.ndarray


def dev_sentences() -> Iterator[tuple[str, str, str]]:
    """Yield each word, its sentence, and the pattern that tells its sense."""
    file = Path(__file__).parent / "senses-in-context-dev.txt"
    for line in file.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            word, pattern, texts = line.split("\t")
            yield from ((word, text, pattern) for text in texts.split(";"))


def is_meant(sense: lkb.Sense, pattern: str) -> bool:
    return bool(
        re.search(
            pattern, " ".join([sense.definition or "", *sense.members[1:6], *sense.hypernyms[:1]])
        )
    )


def sense_misses(kb: lkb.KnowledgeBase, in_context: bool = True) -> list[str]:
    return [
        f"{text} {senses and senses[0].definition}"
        for word, text, pattern in dev_sentences()
        for senses in [kb.senses(word, context=text if in_context else None)]
        if not (senses and is_meant(senses[0], pattern))
    ]


def sense_cases(kb: lkb.KnowledgeBase) -> Iterator[Case]:
    for word, text, pattern in dev_sentences():
        where = disambiguation.target(kb, word, text)
        choices = disambiguation.candidates(kb, word, where, None, None)
        right = np.array([is_meant(choice.sense, pattern) for choice in choices])
        yield Case(word, disambiguation.features(kb.snapshot(), choices, where), right)


def simplex(data: Path) -> Iterator[tuple[str, str, set[str]]]:
    """Yield each sentence, its hard word and the substitutes that people gave, in any form."""
    for line in (data / "simplex-pb" / "dataset_propor2018.txt").read_text("utf-8").splitlines():
        text, word, _, *answers = line.split("\t")
        yield text, word, {normalise(answer.partition(":")[2]) for answer in answers}


def _lemmas(kb: lkb.KnowledgeBase, answers: set[str]) -> set[str]:
    forms = answers | {lemma for answer in answers if answer for lemma in kb.lemmas(answer)}
    return {form.removesuffix("-se") for form in forms}


def substitute_cases(kb: lkb.KnowledgeBase, data: Path) -> Iterator[Case]:
    for text, word, answers in simplex(data):
        where, right = disambiguation.target(kb, word, text), _lemmas(kb, answers)
        found = substitution.options(kb, where, None) if where.span else []
        rows = np.array([option.features for option in found])
        yield Case(word, rows, np.array([one.lemma.removesuffix("-se") in right for one in found]))


def fit_senses(cases: list[Case]) -> np.ndarray:
    prior = np.array([SENSE_PRIOR.get(name, 0.0) for name in disambiguation.FEATURES])

    def loss(fitted: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = 0.2 * (fitted - prior) @ (fitted - prior), 0.4 * (fitted - prior)
        for _, rows, right in (case for case in cases if case.right.any()):
            scores = rows @ fitted
            total += logsumexp(scores) - logsumexp(scores[right])
            slope += softmax(scores) @ rows - softmax(scores[right]) @ rows[right]
        return total, slope

    return minimize(loss, prior, jac=True, method="L-BFGS-B", tol=1e-5).x


def fit_substitutes(cases: list[Case]) -> np.ndarray:
    rows = np.vstack([case.features for case in cases if case.right.any()])
    right = np.concatenate([case.right for case in cases if case.right.any()])
    prior = np.array([SUBSTITUTE_PRIOR.get(name, 0.0) for name in substitution.FEATURES])
    firmness = np.where(prior, 100.0, 1.0)

    def loss(fitted: np.ndarray) -> tuple[float, np.ndarray]:
        odds = rows @ fitted
        pull = firmness * (fitted - prior)
        total = np.logaddexp(0, odds).sum() - odds[right].sum() + 0.5 * pull @ (fitted - prior)
        return total, rows.T @ (expit(odds) - right) + pull

    return minimize(loss, np.zeros(rows.shape[1]), jac=True, method="L-BFGS-B").x


def cross_validated(cases: list[Case], fit: Callable[[list[Case]], np.ndarray]) -> float:
    hits = 0
    for fold in range(_FOLDS):
        held = [crc32(case.word.encode()) % _FOLDS == fold for case in cases]
        fitted = fit([case for case, out in zip(cases, held, strict=True) if not out])
        for (_, rows, right), out in zip(cases, held, strict=True):
            hits += bool(out and right.any() and right[(rows @ fitted).argmax()])
    return hits / len(cases)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--db")
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    kb = lkb.open(arguments.db)

    def save(model: str, names: tuple[str, ...], fitted: np.ndarray) -> None:
        stored = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
        stored[model] = dict(zip(names, fitted.round(3).tolist(), strict=True))
        WEIGHTS_FILE.write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")
        weights.cache_clear()

    cases = list(sense_cases(kb))
    if arguments.fit:
        save("senses", disambiguation.FEATURES, fit_senses(cases))
    misses, plain = sense_misses(kb), sense_misses(kb, in_context=False)
    print(
        f"Senses, {len(cases)} sentences: the first is right in {1 - len(misses) / len(cases):.1%}"
    )
    print(f"  cross-validated {cross_validated(cases, fit_senses):.1%}")
    print(f"  with no context {1 - len(plain) / len(cases):.1%}")
    if arguments.misses:
        print(*misses, sep="\n")

    cases, first, synonym = list(substitute_cases(kb, arguments.data)), 0, 0
    if arguments.fit:
        save("substitutes", substitution.FEATURES, fit_substitutes(cases))
    for (text, word, answers), case in zip(simplex(arguments.data), cases, strict=True):
        right = _lemmas(kb, answers)
        found = kb.substitutes(text, word, limit=1) if len(case.right) else []
        first += any(one.lemma.removesuffix("-se") in right for one in found)
        synonym += not right.isdisjoint(kb.synonyms(word, limit=1))
        if arguments.misses and not (found and found[0].lemma in right):
            print(word, [one.word for one in found], *answers, end="; ")
    print(
        f"Substitutes, {len(cases)} sentences: the first is an answer in {first / len(cases):.1%}"
    )
    print(f"  cross-validated {cross_validated(cases, fit_substitutes):.1%}")
    print(f"  the first synonym {synonym / len(cases):.1%}")
    print(f"  any candidate {np.mean([case.right.any() for case in cases]):.1%}")


if __name__ == "__main__":
    main()
