"""Labelled pairs split for an experiment, with their features measured once."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.model_selection import GroupKFold

from lkb.errors import InputError, warn
from sts.arrays import Array, Floats
from sts.datasets.checks import Pair
from sts.datasets.comparison import Answers, compare
from sts.datasets.labelled_pairs import UNLABELLED, LabelledPairs
from sts.datasets.metrics import METRICS
from sts.models.leakage import already_learned
from sts.models.settings import parse_settings
from sts.models.systems import system_module
from sts.models.training import MIN_PAIRS, Data, as_dataset
from sts.network import Network
from sts.papers.design import Design
from sts.papers.heads import Heads, fit_heads
from sts.papers.pair_features import PairFeatures
from sts.results import Predictions

Row = dict[str, Any]
Split = tuple[Array, Array]
"""The rows to train on, and the rows to test on."""


def _group_numbers(pairs: Iterable[Pair]) -> list[int]:
    numbers: dict[frozenset[str], int] = {}
    return [numbers.setdefault(frozenset(pair), len(numbers)) for pair in pairs]


def metrics_of(data: LabelledPairs, answers: Answers) -> Row:
    result = compare(data, answers, resamples=0)
    return {name: getattr(result, name) for name in METRICS}


class Study:
    """Trains on `data` and tests on `test` or, without one, on `folds` held-out parts of `data`.

    `settings` are those of `sts.train` for that system.
    """

    def __init__(
        self,
        data: Data,
        system: str = "asapp",
        settings: Mapping[str, Any] | None = None,
        *,
        test: Data | None = None,
        folds: int = 5,
        kb: Network = None,
        seed: int = 0,
        show_progress: bool = False,
        say: Callable[[str], None] = warn,
    ) -> None:
        self.system, self.settings = system, dict(settings or {})
        self.train, self.test = as_dataset(data), None if test is None else as_dataset(test)
        self.folds, self.kb, self.seed, self.show_progress = folds, kb, seed, show_progress
        self.say = say
        self.data = self.train if self.test is None else LabelledPairs.join([self.train, self.test])
        if (usable := (self.train.scored | self.train.labelled).sum()) < MIN_PAIRS:
            raise InputError(f"this needs {MIN_PAIRS} scored or labelled pairs; found {usable}")

    def variant(self, **changes: Any) -> "Study":
        """Return the same study with other settings."""
        return Study(
            self.train,
            self.system,
            self.settings | changes,
            test=self.test,
            folds=self.folds,
            kb=self.kb,
            seed=self.seed,
            show_progress=self.show_progress,
            say=self.say,
        )

    def as_published(self) -> "Study":
        """Return the study with the paper's own features, unless others were chosen."""
        chosen = self.design.features or self.design.keep
        return self if chosen else self.variant(features=self.system)

    @property
    def uses_features(self) -> bool:
        return issubclass(getattr(system_module(self.system), "Settings", object), Design)

    @cached_property
    def design(self) -> Design:
        if not self.uses_features:
            raise InputError(f"this needs asapp, hybrid or inesc-id, not {self.system}")
        design: Design = parse_settings(system_module(self.system).Settings, self.settings)
        return design

    def _new_to_the_system(self) -> Array:
        """Return the rows that a shipped model, alone or in an ensemble, was not trained on."""
        module, systems = system_module(self.system), [self.system]
        if hasattr(module, "member_systems"):
            systems = module.member_systems(parse_settings(module.Settings, self.settings))
        fresh = np.flatnonzero(~already_learned(systems, self.data))
        if learned := len(self.data) - len(fresh):
            known = f"the shipped model was trained on {learned:,} of the {len(self.data):,} pairs"
            if len(fresh) < max(MIN_PAIRS, self.folds):
                raise InputError(f"{known}, which would overrate it; cross-validate on others")
            self.say(f"Testing on {len(fresh):,} pairs, as {known}")
        return fresh

    @cached_property
    def splits(self) -> list[Split]:
        if self.test is not None:
            return [(np.arange(len(self.train)), np.arange(len(self.train), len(self.data)))]
        # Copies of a pair, in either order, stay in one fold.
        fresh = self._new_to_the_system()
        groups = _group_numbers(self.data[fresh].pairs)
        if not 2 <= self.folds <= max(groups) + 1:
            raise InputError(f"folds must be from 2 to the {max(groups) + 1} distinct pairs")
        folds = GroupKFold(self.folds, shuffle=True, random_state=self.seed)
        tests = (fresh[unseen] for _, unseen in folds.split(groups, groups=groups))
        return [(np.setdiff1d(np.arange(len(self.data)), unseen), unseen) for unseen in tests]

    @cached_property
    def tested(self) -> Array:
        """The rows that are tested on, in the order of `held_out_answers`."""
        return np.concatenate([unseen for _, unseen in self.splits])

    @cached_property
    def features(self) -> PairFeatures:
        """Fitted on the training text of all folds at once, which involves no labels."""
        return self.design.extractor(self.kb, self.seed, self.show_progress).fit(self.train.pairs)

    @cached_property
    def table(self) -> Floats:
        return self.features.transform(self.data.pairs)

    def held_out_answers(self, predictions: Iterable[Predictions]) -> Answers:
        """Join the predictions for each split."""
        scores, labels = map(np.concatenate, zip(*map(Answers.of, predictions), strict=True))
        # A fold with one label learns no entailment, and the other folds alone would mislead.
        return Answers(scores, labels if labels.min() >= 0 else np.full_like(labels, UNLABELLED))

    def predict(
        self, table: Floats, split: Split, fit: Callable[..., Heads] = fit_heads
    ) -> Predictions:
        seen, unseen = split
        return fit(self.design, table[seen], self.data[seen], self.seed).predict(table[unseen])

    def assess(self, columns: Sequence[int], fit: Callable[..., Heads] = fit_heads) -> Row:
        """Return the held-out metrics of the system with only these columns of the table."""
        table = self.table[:, columns]
        answers = self.held_out_answers(self.predict(table, split, fit) for split in self.splits)
        return metrics_of(self.data[self.tested], answers)
