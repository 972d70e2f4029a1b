"""`sts.embed` beside multilingual mpnet, on intents that neither was trained on.

python -m benchmarks.quality.embeddings DATA [--test]

A query goes to the intent whose examples' mean vector is the nearest.
"""

import random
from collections.abc import Callable, Iterator
from pathlib import Path

import click
import numpy as np

import sts
from sts.models.large.encoders import SentenceEncoder
from sts.recipe.corpora import TRAINED_SCENARIOS, massive_intents
from sts.recipe.written import TRAINING, read_intents

Texts = dict[str, list[str]]
_DRAWS = 5


def _tasks(data: Path, partition: str) -> Iterator[tuple[str, list[Texts], Texts]]:
    """Yield each task's name, its draws of examples, and its queries."""
    train, queries = (
        {
            one.name: one.phrasings
            for one in massive_intents(data, part)
            if one.business not in TRAINED_SCENARIOS
        }
        for part in ("train", partition)
    )
    draw = random.Random(0)
    draws = [{name: draw.sample(texts, 5) for name, texts in train.items()} for _ in range(_DRAWS)]
    yield "MASSIVE, 5 examples", draws, queries
    for path in sorted(TRAINING.glob("dev/faq-*.txt")):
        *intents, _without_an_entry = read_intents(path)
        examples = {intent.name: intent.phrasings[:3] for intent in intents}
        yield (
            f"{path.stem}, 3 examples",
            [examples],
            {one.name: one.phrasings[3:] for one in intents},
        )


def _accuracy(
    embed: Callable[[list[str]], np.ndarray], draws: list[Texts], queries: Texts
) -> float:
    vectors = embed([text for texts in queries.values() for text in texts])
    gold, right = [name for name, texts in queries.items() for _ in texts], []
    for examples in draws:
        means = np.array([embed(texts).mean(0) for texts in examples.values()])
        nearest = (vectors @ means.T / np.linalg.norm(means, axis=1)).argmax(1)
        right.append(np.array(list(examples))[nearest] == gold)
    return float(np.mean(right))


@click.command()
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--test", is_flag=True, help="Take MASSIVE's queries from its test split.")
def main(data: Path, test: bool) -> None:
    embedders = {"sts.embed": sts.embed, "mpnet": SentenceEncoder()}
    for name, draws, queries in _tasks(data, "test" if test else "dev"):
        found = (
            f"{key} {_accuracy(embed, draws, queries):.3f}" for key, embed in embedders.items()
        )
        print(name, *found, sep=" | ")


if __name__ == "__main__":
    main()
