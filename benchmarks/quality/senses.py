"""Measure the making of senses against the core lexicon, or fit its parameters.

python -m benchmarks.quality.senses DATABASE BARE_DATABASE [--fit]

BARE_DATABASE is built `--without core`. Every fifth word is held out of the fit, and is measured.
"""

import json
from itertools import product
from pathlib import Path

import click
import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from benchmarks.quality.ranking import fold_of
from lkb.builder.core import is_complete, resolve
from lkb.builder.senses import induction
from lkb.builder.senses.context import Context
from lkb.builder.senses.hierarchy import Parents
from lkb.builder.senses.inventory import LETTERS, Inventory, core_bag
from lkb.memo import Memo
from lkb.morphology.normal_form import normalise
from lkb.relations import SYNONYM
from lkb.sources.core import SHIPPED, read_core
from lkb.storage.database import Database


def core_entries(database):
    def word_id(text):
        return next((entry.id for entry in database.spelled([normalise(text)]).values()), -1)

    entries = resolve(read_core(SHIPPED), Memo(word_id))
    return {
        word: [s._replace(links=[link for link in s.links if link.target >= 0]) for s in senses]
        for word, senses in entries.items()
        if word >= 0
    }


class Clustering:
    """Senses induced for the core's words from the other sources, beside the core's own."""

    def __init__(self, bare):
        context, wordnet = Context(bare), bare.wordnet()
        core = {word: senses for word, senses in core_entries(bare).items() if is_complete(senses)}
        wanted = np.isin(np.arange(context.size), list(core))
        members, synset_bags = induction.synset_bags(context, wordnet)
        self.items = items = induction.items_of(context, wordnet, members, wanted)
        bags = sparse.vstack([context.own_bags, synset_bags], "csr")
        self.pairs = later, earlier, _ = induction.item_pairs(context, items, bags)
        # A bit for each of the core's senses that lists the item.
        keys = [f"{key >> 4:08}-{LETTERS[key & 15]}" for key in wordnet.keys.tolist()]
        names = [*range(context.size), *keys]
        senses = np.array(
            [
                sum(
                    1 << number
                    for number, sense in enumerate(core[word])
                    if names[bag] in (sense.entry.offset, *(link.target for link in sense.links))
                )
                for word, bag in zip(items.word.tolist(), items.bag.tolist(), strict=True)
            ]
        )
        self.judged = (senses[later] > 0) & (senses[earlier] > 0)
        self.same = senses[later] & senses[earlier] > 0
        self.held_out = fold_of(context.words) == 0
        self.words = np.unique(items.word)
        self.counts = np.array([len(core[word]) for word in self.words.tolist()])

    def measure(self, parameters, held_out):
        """Return the share kept together of pairs with one sense and with two, and the counts."""
        leader, leaders, _ = induction.cluster(self.items, self.pairs, parameters)
        later, earlier, _ = self.pairs
        chosen = self.judged & (self.held_out[self.items.word[later]] == held_out)
        joined = leader[later] == leader[earlier]
        words = self.held_out[self.words] == held_out
        found = np.bincount(self.items.word[leaders])[self.words]
        return {
            "joined, of one sense": joined[chosen & self.same].mean(),
            "joined, of two senses": joined[chosen & ~self.same].mean(),
            "senses for each of the core's": found[words].sum() / self.counts[words].sum(),
            "error in the count": np.abs(np.log(found / self.counts))[words].mean(),
        }

    def fit(self, parameters):
        later, _, compared = self.pairs
        seen = self.judged & ~self.held_out[self.items.word[later]]
        model = LogisticRegression(class_weight="balanced").fit(compared[seen], self.same[seen])
        together = [
            *model.coef_[0].astype(float).round(2).tolist(),
            round(float(model.intercept_[0]), 2),
        ]

        def merit(choice):
            one, two, _, error = self.measure(choice, held_out=False).values()
            return one - two - error

        grid = product(np.arange(-1, 1.1, 0.25), (0.8, 1, 1.3, 1.6, 2), (1, 1.5, 2), (0.3, 0.6, 1))
        return max(
            (
                parameters._replace(
                    together=together,
                    **dict(zip(parameters._fields[1:5], map(float, values), strict=True)),
                )
                for values in grid
            ),
            key=merit,
        )


def attaching(inventory):
    """Take the last synonym out of each core sense, and ask which sense it goes with."""
    context, senses = inventory.context, inventory.senses
    taken = {
        number: synonyms[-1]
        for number, sense in inventory.core.items()
        if (synonyms := [link.target for link in sense.links if link.relation == SYNONYM])
    }
    hidden = {(senses.word[number], target) for number, target in taken.items()}

    def bag(number, word):
        sense = inventory.core.get(number)
        links = [link for link in sense.links if (word, link.target) not in hidden] if sense else ()
        return core_bag(context, sense._replace(links=links)) if sense else ()

    bags = context.bags(bag(*pair) for pair in enumerate(senses.word.tolist()))
    numbers, targets = np.array(list(taken.items())).T
    queries = senses.word[numbers], senses.pos[numbers], context.own_bags, targets
    rivals = induction.candidates(context, senses._replace(bags=bags), *queries)
    return rivals, rivals.sense == numbers[rivals.query], senses.word[numbers]


def climbing(inventory, database):
    """Ask for the sense of each core hypernym, where WordNet tells which it is."""
    parents = Parents(inventory, database)
    links = parents.word_links()
    is_core = np.isin(links.sense, list(inventory.core)) & np.isin(
        links.target, [inventory.senses.word[n] for n in inventory.core]
    )
    links = type(links)(*(column[is_core] for column in links))
    rivals = parents.rivals(links)
    return rivals, parents.confirmed(links, rivals), inventory.senses.word[links.sense]


def choice(rivals, right, words, held_out, weights):
    """Fit a softmax unless given weights. Return them, and the accuracy with and without them."""
    is_open = (np.bincount(rivals.query) > 1) & (np.bincount(rivals.query, right) > 0)
    is_held_out = held_out[words[: len(is_open)]]

    def loss(tried):
        odds = np.exp(rivals.features @ tried)
        sums = (
            np.bincount(rivals.query, part)[is_open & ~is_held_out] for part in (odds, odds * right)
        )
        return np.subtract(*map(np.log, sums)).sum() + 0.01 * tried @ tried

    weights = (
        weights
        or minimize(loss, np.zeros(4), bounds=[(0, None)] * 3 + [(None, 0)]).x.round(2).tolist()
    )
    tested = (is_open & is_held_out)[rivals.query]
    chosen = (
        rivals.choose(w, len(words))[0][rivals.query] == rivals.sense
        for w in (weights, [0, 0, 0, -1])
    )
    return weights, *(right[tested & best].mean() for best in chosen)


@click.command(help=__doc__)
@click.argument("database", type=click.Path(exists=True, path_type=Path))
@click.argument("bare_database", type=click.Path(exists=True, path_type=Path))
@click.option("--fit", "fitting", is_flag=True)
def main(database, bare_database, fitting):
    parameters, clustering = induction.read_parameters(), Clustering(Database(bare_database))
    if fitting:
        parameters = clustering.fit(parameters)
    for name, value in clustering.measure(parameters, held_out=True).items():
        print(f"{name}: {value:.2f}")
    tables = Database(database)
    inventory = Inventory(tables, core_entries(tables), parameters)
    held_out = fold_of(inventory.context.words) == 0
    for name, task in {
        "attach": attaching(inventory),
        "parent": climbing(inventory, tables),
    }.items():
        known = None if fitting else getattr(parameters, name)
        weights, accuracy, by_order = choice(*task, held_out, known)
        parameters = parameters._replace(**{name: weights})
        print(f"{name}: right sense {accuracy:.2f}, and by taking the first {by_order:.2f}")
    if fitting:
        lines = (f" {json.dumps(name)}: {value}" for name, value in parameters._asdict().items())
        induction.PARAMETERS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
