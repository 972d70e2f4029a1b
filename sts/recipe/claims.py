"""Claims cut out of longer sentences, true and made false, and pairs with another verb or name.

A claim whose words are all in its source looks implied, even if a negation was left out.
"""

from collections.abc import Iterator
from itertools import islice

from lkb.morphology.lists import word_set
from lkb.pos import VERB
from lkb.text.tokens import NEGATIONS
from sts.alignment.words import FUNCTION_WORDS
from sts.recipe.corpora import ANY, IMPLIED, NEITHER, OPPOSED, Example
from sts.recipe.variations import Variations, Words

_OPEN_A_PHRASE = word_set(
    "e mas de do da dos das em no na nos nas com para por pelo pela porque após"
)
# With one of these, the start of a sentence need not hold alone.
_HEDGES = word_set("se caso quando só apenas somente exceto salvo ou que ? , nem sem")
_FIRST_NAMES = """joão josé ana maria pedro paulo rui marta rita carlos luís sofia tiago inês bruno
    carla daniel lucas júlia miguel teresa andré paula mário helena jorge sara felipe""".split()  # noqa: SIM905
_SURNAMES = """silva santos costa pereira alves souza gomes ribeiro martins rocha nunes mendes
    cardoso teixeira moreira barbosa lopes fonseca""".split()  # noqa: SIM905
_SHORTEST_CLAIM, _LONGEST_SOURCE, _SHORT = 4, 28, 8


class Claims:
    def __init__(self, variations: Variations) -> None:
        self._changes, self._draw = variations, variations.random
        self._verbs: dict[str, Words] = {}
        for form in variations.lexicon.forms[:12_000]:
            if variations.has_class(form, VERB):
                self._verbs.setdefault(form[-2:], []).append(form)

    def _cut(self, words: Words) -> Iterator[tuple[Words, Words | None, frozenset[int]]]:
        ends = [
            end
            for end in range(_SHORTEST_CLAIM, len(words) - 1)
            if words[end] in _OPEN_A_PHRASE and words[end - 1] not in FUNCTION_WORDS
        ]
        if not ends or not _HEDGES.isdisjoint(words):
            return
        claim, changes = words[: self._draw.choice(ends)], self._changes
        yield words, changes.negated(claim), OPPOSED
        if not NEGATIONS.isdisjoint(claim):
            yield words, claim, ANY - OPPOSED
        elif denial := changes.negated(claim):
            denied = denial + words[len(claim) :]
            yield from ((words, claim, IMPLIED), (denied, claim, OPPOSED))
            yield denied, denial, ANY - OPPOSED
            yield words, changes.other_number(claim) or changes.opposite(claim), NEITHER

    def _other_verb(self, words: Words) -> Words | None:
        def others(form: str) -> Words:
            verbs = self._verbs.get(form[-2:]) if self._changes.has_class(form, VERB) else None
            return [self._draw.choice(verbs)] if verbs else []

        return self._changes.replaced(words, others)

    def examples(self, texts: list[str], count: int) -> list[Example]:
        """Return about `count` claims, and a third as many other pairs."""
        draw = self._draw
        made: list[Example] = []
        read = [self._changes.reader.forms(text) for text in draw.sample(texts, len(texts))]
        for words in (words for words in read if len(words) <= _LONGEST_SOURCE):
            for source, claim, cases in self._cut(words) if len(made) < count else ():
                low, high = (1.8, 3.6) if cases <= NEITHER else (2.8, 4.6)
                if claim and (cases <= IMPLIED or draw.random() < 0.6):
                    made.append(
                        Example(" ".join(source), " ".join(claim), "claim", low, high, cases)
                    )
        short = (words for words in read if len(words) <= _SHORT)
        changed = ((words, other) for words in short if (other := self._other_verb(words)))
        for a, b in islice(changed, count // 4):
            made.append(Example(" ".join(a), " ".join(b), "claim", 1.5, 3.2, NEITHER))
        for words in read[: count // 12]:
            (first, rival), (last, another) = (
                draw.sample(_FIRST_NAMES, 2),
                draw.sample(_SURNAMES, 2),
            )
            rest = " ".join(words[: draw.choice((0, 0, _SHORT))])
            second = f"{rival} {last}" if draw.random() < 0.6 else f"{first} {another}"
            made.append(
                Example(f"{first} {last} {rest}", f"{second} {rest}", "claim", 1.8, 3.4, NEITHER)
            )
        return made
