"""Every word's senses, with the relations, synsets and definitions that go with each."""

from collections import defaultdict
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lkb.builder.core import Entries, ResolvedSense, is_complete, is_only_slang
from lkb.builder.senses.context import Bag, Context, ranks
from lkb.builder.senses.induction import (
    Parameters,
    Senses,
    best_of,
    candidates,
    cluster,
    item_pairs,
    items_of,
    prominence,
    synset_bags,
)
from lkb.pos import ADJECTIVE, ADVERB, NOUN, VERB
from lkb.relations import ANTONYM, HYPERNYM, SYNONYM
from lkb.storage.database import Tables
from lkb.storage.layout import LABELS, adjacency_key

LETTERS = {NOUN: "n", VERB: "v", ADJECTIVE: "a", ADVERB: "r"}
# A relation or a synset that fits no sense better than this goes with none.
_LEAST_CHANCE, _LEAST_OVERLAP = 0.5, 0.1
_WEIGHT_OF = {SYNONYM: 1.0, HYPERNYM: 1.0, ANTONYM: 0.5}
_DEFINITION_WEIGHT, _EXAMPLE_WEIGHT = 0.8, 0.4
_MOST_SENSES, _SENSES_FROM_DEFINITIONS = 12, 3
_OLD_DICTIONARY = "dicionario-aberto"


class Definition(NamedTuple):
    word: int
    pos: int
    source: int
    text: str


class Placed(NamedTuple):
    """The items that induced senses are made of, as in `Items`, each with its sense."""

    sense: np.ndarray
    edge: np.ndarray
    bag: np.ndarray


def core_bag(context: Context, sense: ResolvedSense) -> Bag:
    bag = dict(context.text_bag(sense.entry.example, _EXAMPLE_WEIGHT))
    bag |= context.text_bag(
        " ".join([sense.entry.definition, *sense.entry.labels[-1:]]), _DEFINITION_WEIGHT
    )
    bag |= {link.target: _WEIGHT_OF[link.relation] for link in sense.links}
    return bag.items()


def _definitions(tables: Tables, words: list[str]) -> list[Definition]:
    """Return them by word: a modern dictionary's first, and the plain before the marked."""
    old = tables.source_bit(_OLD_DICTIONARY)
    found = [
        Definition._make(row)
        for row in tables.definitions()
        # A line that opens with the word itself defines a phrase: carro de mão.
        if not row[3].lower().startswith(f"{words[row[0]]} de ")
    ]
    return sorted(found, key=lambda d: (d.word, 1 << d.source == old, d.text.startswith("(")))


class Inventory:
    """Arrays over senses, by word and then the commonest first, and what is attached to them."""

    def __init__(self, tables: Tables, core: Entries, parameters: Parameters) -> None:
        self.context, self.parameters = Context(tables), parameters
        self.wordnet = tables.wordnet()
        self.offsets = [
            f"{key >> 4:08}-{LETTERS.get(key & 15, 'n')}" for key in self.wordnet.keys.tolist()
        ]
        self.synset_members, self._synset_bags = synset_bags(self.context, self.wordnet)
        self._core_bit = tables.source_bit("core")
        lines = _definitions(tables, self.context.words)
        placed = self._make_senses(core, lines)
        self.edge_sense, self.edge_chance = self._attach_edges(placed)
        """For each of the context's edges, its sense or -1, and the chance that it is right."""
        self.synsets = self._attach_synsets(placed)
        """By sense, its synsets' numbers, the main one first."""
        self.definitions |= self._attach_definitions(lines)

    def _make_senses(self, core: Entries, lines: list[Definition]) -> Placed:
        """Number the senses: the core's, the induced ones, and those that only a dictionary has."""
        context = self.context
        open_ = context.columns.labels & LABELS["misspelt"] == 0
        open_[[word for word, senses in core.items() if is_complete(senses)]] = False
        items = items_of(context, self.wordnet, self.synset_members, open_)
        bags = sparse.vstack([context.own_bags, self._synset_bags], "csr")
        leader, leaders, weight = cluster(items, item_pairs(context, items, bags), self.parameters)
        # Beside the core's senses of a word, a group must be strong and about something else.
        in_core = np.append(context.edges.sources & self._core_bit != 0, False)[items.edge]
        known = np.bincount(leader, in_core, len(leader)) > 0
        is_new = ~known[leaders] & (weight[leaders] >= self.parameters.least_weight)
        leaders = leaders[is_new | ~np.isin(items.word[leaders], list(core))]
        slang = [word for word, senses in core.items() if is_only_slang(senses)]
        plain = np.flatnonzero(
            np.isin(items.word, slang) & ~known & (weight >= self.parameters.least_weight / 2)
        )
        plain = plain[best_of(items.word[plain], weight[plain])]
        leaders = np.union1d(leaders, plain)

        listed = [(word, sense) for word, senses in core.items() for sense in senses]
        has_senses = {*core, *items.word[leaders].tolist()}
        defined = [
            line
            for word, own in groupby(lines, itemgetter(0))
            if word not in has_senses and open_[word]
            for line in list(own)[:_SENSES_FROM_DEFINITIONS]
        ]
        word = np.concatenate(
            [[w for w, _ in listed], items.word[leaders], [d.word for d in defined]]
        )
        pos = np.concatenate(
            [[s.pos for _, s in listed], items.pos[leaders], [d.pos for d in defined]]
        )
        weights = np.concatenate([[np.inf] * len(listed), weight[leaders], [0.5] * len(defined)])
        merit = np.where(np.isinf(weights), weights, 0)
        merit[len(listed) :][: len(leaders)] = prominence(items, leader, weight)[leaders]
        # A strong plain sense goes before the core's slang.
        leads = np.isin(leaders, plain) & (weight[leaders] >= self.parameters.least_weight)
        first = np.zeros(len(word), bool)
        first[len(listed) :][: len(leaders)] = leads
        order = np.lexsort((-merit, ~first, word))
        order = order[(ranks(word[order]) < _MOST_SENSES) | (order < len(listed))]
        place = np.full(len(word) + 1, -1)
        place[order] = np.arange(len(order))

        of_leader = np.full(len(leader), -1)
        of_leader[leaders] = place[len(listed) : len(listed) + len(leaders)]
        item_sense = of_leader[leader]
        kept = np.flatnonzero(item_sense >= 0)
        cells = items.weight[kept], (item_sense[kept], items.bag[kept])
        own_bags = sparse.csr_array(cells, (len(order), bags.shape[0])) @ bags
        written = context.bags(core_bag(context, sense) for _, sense in listed).tocoo()
        own_bags += context.matrix(place[written.row], written.col, written.data, len(order))

        self.senses = Senses(word[order].astype(np.int64), pos[order].astype(np.int64), own_bags)
        self.weight = weights[order]
        self.core = {
            number: sense for number, (_, sense) in zip(place.tolist(), listed, strict=False)
        }
        last = place[len(word) - len(defined) : -1].tolist()
        self.definitions = dict(zip(last, defined, strict=True))
        # The surest group of hypernyms is a word's own, unless one of its senses has some.
        upward = np.flatnonzero(items.kind == 1)
        surest = upward[
            best_of(items.word[upward], items.weight[upward] + (item_sense[upward] >= 0))
        ]
        is_own = np.isin(leader, leader[surest]) | known[leader] | (item_sense >= 0)
        self._stray_hypernyms = items.edge[(items.kind == 1) & ~is_own]
        return Placed(item_sense[kept], items.edge[kept], items.bag[kept])

    def _attach(
        self, word: np.ndarray, pos: np.ndarray, bags: sparse.csr_array, bag: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        rivals = candidates(self.context, self.senses, word, pos, bags, bag)
        chosen, chance = rivals.choose(self.parameters.attach, len(word))
        is_chosen = rivals.sense == chosen[rivals.query]
        overlap = np.zeros(len(word))
        overlap[rivals.query[is_chosen]] = rivals.features[is_chosen, 0]
        is_clear = (chance >= _LEAST_CHANCE) & (overlap >= _LEAST_OVERLAP) | (chance == 1)
        return np.where(is_clear, chosen, -1), chance

    def _attach_edges(self, placed: Placed) -> tuple[np.ndarray, np.ndarray]:
        edges = self.context.edges
        sense, chance = self._attach(
            edges.word, edges.pos & 15, self.context.own_bags, edges.target
        )
        # A synonym too faint to be a sense joins its parent, but such a hypernym would mislead.
        sense[self._stray_hypernyms] = -1
        known = placed.edge >= 0
        sense[placed.edge[known]], chance[placed.edge[known]] = placed.sense[known], 1
        # What a core sense lists is its own, and no other sense's.
        listed = [
            adjacency_key(int(self.senses.word[number]), link.target, link.relation)
            for number, entry in self.core.items()
            for link in entry.links
        ]
        keys = adjacency_key(edges.word.astype(np.int64), edges.target, edges.relation)
        sense[np.isin(keys, listed)] = -1
        return sense, chance

    def _attach_synsets(self, placed: Placed) -> dict[int, list[int]]:
        number = {offset: place for place, offset in enumerate(self.offsets)}
        found: dict[int, list[int]] = defaultdict(list)
        for sense, entry in self.core.items():
            if entry.entry.offset in number:
                found[sense].append(number[entry.entry.offset])
        is_synset = placed.edge < 0
        pairs = placed.sense[is_synset], placed.bag[is_synset] - self.context.size
        for sense, synset in zip(*(column.tolist() for column in pairs), strict=True):
            found[sense].append(synset)

        words = self.senses.word.tolist()
        taken = {(words[sense], synset) for sense, own in found.items() for synset in own}
        listed = self.synset_members.tocoo()
        order = np.argsort(-listed.data, kind="stable")
        synset, word = listed.row[order], listed.col[order]
        rivals = candidates(
            self.context,
            self.senses,
            word,
            self.wordnet.keys[synset] & 15,
            self._synset_bags,
            synset,
        )
        chosen, _ = rivals.choose(self.parameters.attach, len(word))
        # A word's only sense need not be that of each synset, so each must show a likeness.
        asked = np.flatnonzero(chosen >= 0)
        compared = self.context.compare(
            self.senses.bags, self._synset_bags, chosen[asked], synset[asked], word[asked]
        )
        together = self.parameters.together
        asked = asked[compared @ together[:-1] + together[-1] >= self.parameters.least_odds]
        for sense, own in zip(chosen[asked].tolist(), synset[asked].tolist(), strict=True):
            if (words[sense], own) not in taken:
                found[sense].append(own)
        return dict(found)

    def _attach_definitions(self, lines: list[Definition]) -> dict[int, Definition]:
        """Give each induced sense the line that is most like it, if no other sense is more so."""
        is_induced = np.ones(len(self.senses.word), bool)
        is_induced[[*self.core, *self.definitions]] = False
        wanted = set(self.senses.word[is_induced].tolist())
        lines = [line for line in lines if line.word in wanted]
        word, pos = np.array([line[:2] for line in lines], np.int64).reshape(-1, 2).T
        # Where one sense meets one line, there is nothing to read.
        choices = np.bincount(word, minlength=self.context.size) * np.bincount(
            self.senses.word, minlength=self.context.size
        )
        is_open = (choices[word] > 1).tolist()
        bags = self.context.bags(
            self.context.text_bag(line.text) if read else ()
            for line, read in zip(lines, is_open, strict=True)
        )
        sense, _ = self._attach(word, pos, bags, np.arange(len(lines)))
        line = np.flatnonzero((sense >= 0) & is_induced[sense])
        line = line[np.argsort(sense[line], kind="stable")]
        compared = self.context.compare(self.senses.bags, bags, sense[line], line, word[line])
        # A dictionary gives a word's main sense first.
        merit = np.column_stack([compared, np.log1p(ranks(word)[line])]) @ self.parameters.parent
        best = line[best_of(sense[line], merit)]
        return {int(sense[place]): lines[place] for place in best.tolist()}
