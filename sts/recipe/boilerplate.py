"""Greetings, sign-offs and footers around training pairs, which must not change their answer."""

import random
from functools import cache

from lkb.morphology.normal_form import unaccented
from sts.recipe.corpora import Example
from sts.recipe.written import TRAINING

_SHARED, _ONE_SIDED, _UNACCENTED = 0.07, 0.05, 0.05
_WRAPPED = frozenset({"written", "sibling", "intent", "close"})


@cache
def _texts(kind: str) -> list[str]:
    lines = (TRAINING / "boilerplate.tsv").read_text(encoding="utf-8").splitlines()
    return [line.split("\t")[1] for line in lines if line.startswith(f"{kind}\t")]


class Boilerplate:
    def __init__(self, seed: int) -> None:
        self._draw = random.Random(seed)

    def _around(self, before: str, after: str) -> tuple[str, str]:
        side = self._draw.random()
        opening, closing = (self._draw.choice(_texts(kind)) for kind in (before, after))
        return f"{opening} " * (side < 0.6), f" {closing}" * (side > 0.45)

    def chatty(self, text: str) -> str:
        return text.join(self._around("greeting", "sign-off"))

    def varied(self, example: Example) -> Example:
        """Return the example, now and then with text that both share, or a greeting on one side."""
        draw, texts = self._draw, [example.a, example.b]
        if example.corpus in _WRAPPED and (chance := draw.random()) < _SHARED + _ONE_SIDED:
            if chance < _SHARED:
                around = self._around("opening", "footer")
                texts = [text.join(around) for text in texts]
            else:
                side = draw.randrange(2)
                texts[side] = self.chatty(texts[side])
        a, b = (unaccented(text) if draw.random() < _UNACCENTED else text for text in texts)
        return example._replace(a=a, b=b)
