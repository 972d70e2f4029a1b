"""The `ensemble` system: by default a Portuguese transformer and one that reads translations."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from lkb import KnowledgeBase
from lkb.errors import InputError
from lkb.io.files import remove_folder, replacing_folder
from sts.arrays import ARRAYS, read_arrays, write_arrays
from sts.datasets.checks import Pair
from sts.datasets.labelled_pairs import LabelledPairs
from sts.models import loading
from sts.models.folder import MANIFEST, Manifest
from sts.models.leakage import already_learned
from sts.models.neural import stacking
from sts.models.neural.checkpoints import ResumableScorer, checkpoint_folder
from sts.models.neural.transformer import Settings as TransformerSettings
from sts.models.neural.transformer import SharedSettings
from sts.models.scorer import Scorer
from sts.models.settings import setting
from sts.models.steps import Step, pack, unpack
from sts.models.systems import system_module
from sts.models.training import MIN_PAIRS, TrainOptions, train_with
from sts.results import Predictions

_TRANSLATION = ("translations", "translator", "translator_prompt")


@dataclass(frozen=True)
class Settings(SharedSettings):
    join: Literal["average", "stack"] = setting(
        "average", "Stacking trains each member again per fold."
    )
    folds: int = setting(5, "For stacking.")
    portuguese: str = setting(TransformerSettings.model, "The model for the texts, or none.")
    english: str = setting(
        "cross-encoder/nli-deberta-v3-xsmall", "The model for the translations, if there are any."
    )
    member: Sequence[str] = setting((), "A further system and its settings: 'hybrid learner=svm'.")


class Member(NamedTuple):
    system: str
    settings: dict[str, Any]


class EnsembleScorer(ResumableScorer):
    system = "ensemble"

    def __init__(self, members: list[Scorer], steps: dict[str, list[Step]]) -> None:
        self.members, self.steps = members, steps
        self.kb = next((member.kb for member in members if member.graphs), None)
        self.graphs = tuple(dict.fromkeys(graph for m in members for graph in m.graphs))
        self.has_entailment = any(member.has_entailment for member in members)
        self.uses_all_cores = any(member.uses_all_cores for member in members)
        self.max_characters = min(member.max_characters for member in members)

    def _predict(self, pairs: list[Pair]) -> Predictions:
        answers = [member.predict_checked(pairs) for member in self.members]
        return stacking.stack(self.steps, answers) if self.steps else stacking.average(answers)

    def _save(self, folder: Path) -> dict[str, Any]:
        for number, member in enumerate(self.members, 1):
            member.save_into(folder / f"member-{number}")
        packed = {name: pack(steps, name) for name, steps in self.steps.items()}
        write_arrays(folder, {k: v for _, arrays in packed.values() for k, v in arrays.items()})
        return {"members": len(self.members), "steps": {n: p[0] for n, p in packed.items()}}


def _further_member(text: str) -> Member:
    try:
        system, *words = shlex.split(text)
        member = Member(system, dict(word.split("=", 1) for word in words))
    except ValueError:
        raise InputError(f"write the member {text!r} as 'SYSTEM KEY=VALUE ...'") from None
    system_module(member.system)
    return member


def _members(settings: Settings) -> list[Member]:
    shared = {field.name: getattr(settings, field.name) for field in fields(SharedSettings)}
    untranslated = {name: value for name, value in shared.items() if name not in _TRANSLATION}
    members = []
    if settings.portuguese.lower() != "none":
        members.append(Member("transformer", untranslated | {"model": settings.portuguese}))
    if settings.translations or settings.translator:
        members.append(Member("transformer", shared | {"model": settings.english}))
    members += map(_further_member, settings.member)
    if len(members) < 2:
        raise InputError(
            "an ensemble needs two members: give --translations FILE or --translator MODEL "
            "for an English one, or add --member SYSTEM"
        )
    return members


def member_systems(settings: Settings) -> list[str]:
    return [member.system for member in _members(settings)]


def _trained(member: Member, data: LabelledPairs, options: TrainOptions) -> Scorer:
    """Train into `options.out`, unless an earlier run already has."""
    if options.out and (options.out / MANIFEST).exists():
        return loading.load(options.out, options.database)
    rest = options.out, options.dev, options.database, options.seed, options.show_progress
    return train_with(data, member.system, member.settings, *rest)


def _unseen_answers(
    member: Member, data: LabelledPairs, unseen: np.ndarray, options: TrainOptions
) -> np.ndarray:
    if options.out and (options.out / ARRAYS).exists() and not (options.out / MANIFEST).exists():
        return read_arrays(options.out)["answers"]
    scorer = _trained(member, data[~unseen], options)
    table = stacking.table_of([scorer.predict(data[unseen].pairs)])
    if options.out:  # the answers take the place of the model, which may be large
        remove_folder(options.out)
        with replacing_folder(options.out, ARRAYS) as draft:
            write_arrays(draft, {"answers": table})
    return table


def train(data: LabelledPairs, options: TrainOptions) -> EnsembleScorer:
    settings, checkpoint = options.settings(Settings), checkpoint_folder(data, options)
    members, folds = _members(settings), settings.folds if settings.join == "stack" else 0
    if settings.join == "stack" and not (2 <= folds <= len(data) and data.scored.any()):
        raise InputError("stacking needs scores, and from 2 folds to as many as there are pairs")

    # A shipped member's answers on its own training pairs would earn it too much trust.
    fresh = ~already_learned((member.system for member in members), data)
    if folds and not fresh.all():
        if (left := (fresh & data.scored).sum()) < MIN_PAIRS:
            raise InputError(
                "a shipped member was trained on these pairs, so stacking cannot judge it; "
                "add other pairs, or give --join average"
            )
        options.say(f"Stacking on the {left:,} scored pairs that are new to the shipped member")

    def stage(name: str) -> TrainOptions:
        options.say(f"Training {name}")
        return replace(options, out=checkpoint / name if checkpoint else None)

    # The last first, so that a wrong setting or a missing translation stops the run at its start.
    numbered = list(enumerate(members, 1))
    scorers = [_trained(m, data, stage(f"member-{n}")) for n, m in numbered[::-1]][::-1]
    steps = {}
    if folds:
        fold_of = np.random.default_rng(options.seed).permutation(len(data)) % folds
        blocks = [
            [
                _unseen_answers(member, data, fold_of == fold, stage(f"member-{n}-fold-{fold + 1}"))
                for n, member in numbered
            ]
            for fold in range(folds)
        ]
        order = np.argsort(fold_of, kind="stable")
        table, by_fold = np.block(blocks)[fresh[order]], data[order[fresh[order]]]
        steps = stacking.fit_stack(table, by_fold, options.seed)
    ensemble = EnsembleScorer(scorers, steps)
    ensemble.checkpoint = checkpoint
    return ensemble


def load(folder: Path, manifest: Manifest, kb: KnowledgeBase | None) -> EnsembleScorer:
    saved, arrays = manifest.settings, read_arrays(folder)
    members = [loading.load(folder / f"member-{n + 1}", kb) for n in range(saved["members"])]
    return EnsembleScorer(members, {n: unpack(k, arrays, n) for n, k in saved["steps"].items()})
