"""All the examples that the recipe uses, read as the models will read them."""

import json
import random
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path

from lkb import KnowledgeBase
from lkb.io.files import replacing_file
from sts.alignment.aligner import Aligner
from sts.alignment.equivalents import same_words
from sts.alignment.passages import MOST_WORDS, length, without_shared_runs
from sts.recipe import corpora
from sts.recipe.boilerplate import Boilerplate
from sts.recipe.claims import Claims
from sts.recipe.close_pairs import alternative_examples, core_examples
from sts.recipe.corpora import Example
from sts.recipe.fitting import Item
from sts.recipe.roles import role_examples
from sts.recipe.variations import Variations
from sts.recipe.written import training_blocks, training_intents

_VARIATIONS, _ROLES, _IN_CONTEXT, _CLAIMS = 6000, 1200, 6000, 4500

Shares = Mapping[str, Sequence[float]]
"""For each corpus, how much of it each epoch has."""


def epochs(items: Sequence[Item], shares: Shares) -> list[list[Item]]:
    """Deal each corpus out in turn, so that no pair comes again before all have come."""
    dealt: dict[int, list[Item]] = {}
    for corpus, own_shares in shares.items():
        own = [item for item in items if item.example.corpus == corpus]
        random.Random(0).shuffle(own)
        turns = cycle(own)
        for epoch, share in enumerate(own_shares):
            dealt.setdefault(epoch, []).extend(islice(turns, round(share * len(own))))
    return list(dealt.values())


class TrainingData:
    def __init__(self, folder: Path, kb: KnowledgeBase, aligner: Aligner, work: Path) -> None:
        self._work = work
        self.folder, self._kb, self._aligner = folder, kb, aligner
        self.public, public_dev = corpora.read_corpora(folder)
        self.blocks, self.intents = training_blocks(), training_intents()
        self.written = corpora.block_examples(self.blocks)
        self.dev = self.items(public_dev + corpora.other_dev_examples(folder))

    def items(self, examples: Iterable[Example], spans: bool = False) -> list[Item]:
        """Leave out the pairs that no head is asked about: long ones, and those read as equal."""
        read = (Item(e, without_shared_runs(self._aligner.read(e.a, e.b, spans))) for e in examples)
        return [
            one for one in read if length(one.words) <= MOST_WORDS and not same_words(one.words)
        ]

    def _made_by_rule(self) -> list[Example]:
        if not (path := self._work / "made-by-rule.json").exists():
            made = Variations(self._kb, self._aligner.reader, seed=0).examples(
                self.public, _VARIATIONS
            )
            made += [*role_examples(_ROLES, seed=0), *core_examples(self._kb)]
            with replacing_file(path) as draft:
                draft.write_text(json.dumps(made, default=sorted))
        return [
            Example._make([*row, frozenset(cases)]) for *row, cases in json.loads(path.read_text())
        ]

    @cached_property
    def claims(self) -> list[Item]:
        texts = [block.anchor for block in self.blocks] + [e.b for e in self.written[::4]]
        made = Claims(Variations(self._kb, self._aligner.reader, seed=1)).examples(texts, _CLAIMS)
        return self.items(made + corpora.examples_in_context(made[:_CLAIMS], _CLAIMS // 6, "claim"))

    @cached_property
    def train(self) -> list[Item]:
        made, close = self._made_by_rule(), list(alternative_examples())
        negated = [example for example in made if example.cases == corpora.OPPOSED]
        examples = [
            *self.public,
            *made,
            *corpora.intent_examples(self.intents),
            *self.written,
            *close,
            *corpora.examples_in_context(self.written, _IN_CONTEXT),
            *corpora.examples_in_context(negated + close, _IN_CONTEXT // 3),
            *corpora.sibling_examples(self.blocks),
        ]
        return self.items(map(Boilerplate(seed=0).varied, examples))
