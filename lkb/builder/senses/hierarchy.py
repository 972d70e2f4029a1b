"""Which senses each sense is a kind of."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lkb.builder.senses.context import ranks
from lkb.builder.senses.induction import Candidates, candidates
from lkb.builder.senses.inventory import Inventory
from lkb.relations import HYPERNYM, SYNONYM
from lkb.storage.database import Tables
from lkb.storage.layout import FULL_CONFIDENCE, LABELS

_WORDNET_STEP, _CORE_STEP = 0.97, 0.99
_HYPERNYMS, _TOPMOST = 3, 3
_LEAST_CHANCE, _SURE_OF_A_HEAD = 0.4, 0.75
_DECISIVE = 8.0
# A sense that is informal, or a name, is seldom what a definition means by a word.
_MARKED, _ODDS_IF_MARKED = frozenset({"informal", "vulgar", "offensive", "dated", "name"}), -3.0
_UNFIT = LABELS["archaic"] | LABELS["obscene"] | LABELS["misspelt"]


class Parent(NamedTuple):
    word: int
    sense: int
    """Its place in the inventory, or -1 where the word's sense is in doubt."""
    sources: int
    confidence: float
    relation: int


class WordLinks(NamedTuple):
    """Links from a sense to a word, whose sense is yet to be chosen."""

    sense: np.ndarray
    target: np.ndarray
    sources: np.ndarray
    confidence: np.ndarray
    relation: np.ndarray


class Parents:
    def __init__(self, inventory: Inventory, tables: Tables) -> None:
        self._inventory = inventory
        self._core_bit, self._wordnet_bit = map(tables.source_bit, ("core", "wordnet-3.0"))
        self._words = inventory.senses.word.tolist()
        self._hypernyms: dict[int, list[int]] = defaultdict(list)
        for lower, higher in inventory.wordnet.hypernyms.tolist():
            self._hypernyms[lower].append(higher)
        self._above: dict[int, frozenset[int]] = {}

    def _at_or_above(self, synset: int) -> frozenset[int]:
        if synset not in self._above:
            self._above[synset] = frozenset([synset])  # A cycle ends here.
            higher = map(self._at_or_above, self._hypernyms.get(synset, ()))
            self._above[synset] = self._above[synset].union(*higher)
        return self._above[synset]

    def _is_nearer(self, rows: np.ndarray) -> np.ndarray:
        """Find the hypernyms that are kinds of a sense's first one: mamífero, of animal."""
        edges, first = self._inventory.context.edges, rows[rows[:, 0].searchsorted(rows[:, 0])]
        upward = edges.at(np.flatnonzero(edges.relation == HYPERNYM))
        known = upward.word.astype(np.int64) << 28 | upward.target
        is_kind = np.isin(rows[:, 1] << 28 | first[:, 1], known)
        return np.asarray((rows[:, 4] == HYPERNYM) & is_kind & (first[:, 2] & self._core_bit == 0))

    def word_links(self) -> WordLinks:
        """Return each sense's hypernyms, the core's first, or else its best synonym."""
        inventory, edges = self._inventory, self._inventory.context.edges
        listed = [
            (sense, link.target, self._core_bit, _CORE_STEP * FULL_CONFIDENCE, HYPERNYM)
            for sense, entry in inventory.core.items()
            for link in entry.links
            if link.relation == HYPERNYM
        ]
        places = np.flatnonzero(
            (inventory.edge_sense >= 0) & np.isin(edges.relation, (SYNONYM, HYPERNYM))
        )
        columns = (
            inventory.edge_sense,
            edges.target,
            edges.sources,
            edges.confidence,
            edges.relation,
        )
        found = np.column_stack([column[places].astype(np.int64) for column in columns])
        # A wrong link at the top would mislead every word below, so there only the core speaks.
        general = {row[1] for row in listed}
        found = found[
            ~np.isin(found[:, 0], [n for n in inventory.core if self._words[n] in general])
        ]
        rows = np.vstack([np.array(listed, np.int64).reshape(-1, 5), found])
        rows = rows[np.lexsort((rows[:, 4] != HYPERNYM, rows[:, 0]))]
        rows = rows[np.lexsort((~self._is_nearer(rows), rows[:, 0]))]
        rank, is_synonym = ranks(rows[:, 0]), rows[:, 4] == SYNONYM
        # Only towards a commoner word, so that two synonyms do not lead to each other.
        can_lead = (rank == 0) & (rows[:, 1] < inventory.senses.word[rows[:, 0]])
        can_lead &= (inventory.senses.pos[rows[:, 0]] < 4) & ~np.isin(
            rows[:, 0], list(inventory.core)
        )
        return WordLinks(*rows[np.where(is_synonym, can_lead, rank < _HYPERNYMS)].T)

    def rivals(self, links: WordLinks) -> Candidates:
        inventory, senses = self._inventory, self._inventory.senses
        bags = sparse.csr_array(senses.bags + inventory.context.own_bags[senses.word])
        return candidates(
            inventory.context, senses, links.target, senses.pos[links.sense], bags, links.sense
        )

    def confirmed(self, links: WordLinks, rivals: Candidates) -> np.ndarray:
        """Tell which of the rivals WordNet has at or above the lower sense."""
        synsets, lower = self._inventory.synsets, links.sense[rivals.query]
        has_synset = np.zeros(len(self._words), bool)
        has_synset[list(synsets)] = True
        places = np.flatnonzero(has_synset[lower] & has_synset[rivals.sense])
        found = np.zeros(len(lower), bool)
        found[places] = [
            not self._at_or_above(synsets[low][0]).isdisjoint(synsets[high])
            for low, high in zip(lower[places].tolist(), rivals.sense[places].tolist(), strict=True)
        ]
        return found

    def _by_word(self) -> dict[int, list[Parent]]:
        links, inventory = self.word_links(), self._inventory
        rivals, marked = self.rivals(links), np.zeros(len(self._words))
        for sense, entry in inventory.core.items():
            marked[sense] = _ODDS_IF_MARKED * (not _MARKED.isdisjoint(entry.entry.labels))
        bonus = _DECISIVE * self.confirmed(links, rivals) + marked[rivals.sense]
        chosen, chance = rivals.choose(inventory.parameters.parent, len(links.sense), bonus)
        # A further hypernym may be about another sense, so its own hypernyms are not inherited.
        is_clear = (chance >= _LEAST_CHANCE) & (ranks(links.sense) == 0)
        # The head of a phrase, as meio is of meio de transporte, is seldom in its first sense.
        is_head = (links.sources == self._core_bit) & ~np.isin(links.sense, list(inventory.core))
        is_clear &= ~is_head | (chance >= _SURE_OF_A_HEAD)
        is_clear |= np.isin(np.arange(len(chosen)), rivals.query[bonus > 0])
        confidence = links.confidence / FULL_CONFIDENCE * np.where(is_clear, chance, 1)
        columns = (
            links.target,
            np.where(is_clear, chosen, -1),
            links.sources,
            confidence,
            links.relation,
        )
        parents: dict[int, list[Parent]] = defaultdict(list)
        for sense, *link in zip(links.sense.tolist(), *(c.tolist() for c in columns), strict=True):
            parents[sense].append(Parent._make(link))
        return parents

    def _representatives(self) -> dict[int, int]:
        """Return the sense that best stands for each synset: the core's, else a well known one."""
        inventory, columns = self._inventory, self._inventory.context.columns
        listed = inventory.synset_members.tocoo()
        support = dict(
            zip(
                zip(listed.row.tolist(), listed.col.tolist(), strict=True),
                listed.data.tolist(),
                strict=True,
            )
        )
        zipf, labels = columns.zipf.tolist(), columns.labels.tolist()
        best: dict[int, tuple[float, int]] = {}
        for sense, synsets in inventory.synsets.items():
            word, entry = self._words[sense], inventory.core.get(sense)
            if labels[word] & _UNFIT or (entry and not _MARKED.isdisjoint(entry.entry.labels)):
                continue
            for place, synset in enumerate(synsets):
                is_linked = entry is not None and entry.entry.offset == inventory.offsets[synset]
                votes = support.get((synset, word), 0)
                # Words for WordNet's topmost synsets, such as abstração, tell a reader nothing.
                is_known = votes >= 1 and len(self._at_or_above(synset)) > _TOPMOST
                if is_linked or (is_known and place == 0 and entry is None):
                    merit = 3 * is_linked + votes + zipf[word] / 2, -sense
                    best[synset] = max(best.get(synset, merit), merit)
        return {synset: -sense for synset, (_, sense) in best.items()}

    def all(self) -> dict[int, list[Parent]]:
        """Return each sense's parents, the one to climb by first."""
        parents, standing_for = self._by_word(), self._representatives()

        @cache
        def named_above(synset: int, word: int = -1, steps: int = 20) -> list[int]:
            """Return the nearest senses above a synset, passing over synsets with none."""
            found = []
            for higher in self._hypernyms.get(synset, ()) if steps else ():
                sense = standing_for.get(higher)
                is_named = sense is not None and self._words[sense] != word
                found += (
                    [standing_for[higher]] if is_named else named_above(higher, word, steps - 1)
                )
            return found

        for sense, synsets in self._inventory.synsets.items():
            word, entry, own = self._words[sense], self._inventory.core.get(sense), parents[sense]
            if entry and entry.entry.offset != self._inventory.offsets[synsets[0]] and own:
                continue
            above = named_above(synsets[0])
            if any(self._words[higher] == word for higher in above):
                above = named_above(synsets[0], word)
            synonyms = (
                {link.target for link in entry.links if link.relation == SYNONYM} if entry else ()
            )
            from_wordnet = [
                Parent(self._words[higher], higher, self._wordnet_bit, _WORDNET_STEP, HYPERNYM)
                for higher in above
                if self._words[higher] not in synonyms
            ]
            # The core's hypernym leads, and so does a source's that WordNet does not gainsay.
            known = self._at_or_above(synsets[0])
            leading = [
                parent
                for parent in own[:1]
                if parent.relation == HYPERNYM
                and (parent.sources & self._core_bit or self._synsets_of(parent.sense) <= known)
            ]
            rest = [
                parent
                if not from_wordnet or self._synsets_of(parent.sense) <= known
                else parent._replace(sense=-1)
                for parent in own
            ]
            parents[sense] = self._distinct(leading + from_wordnet + rest)
        return parents

    def _synsets_of(self, sense: int) -> set[int]:
        return set(self._inventory.synsets.get(sense, ())[:1])

    def _distinct(self, parents: list[Parent]) -> list[Parent]:
        """Keep the first link to each word and to each synset. A known sense settles a doubt."""
        settled = {parent.word: parent for parent in parents if parent.sense >= 0}
        parents = [p if p.sense >= 0 else settled.get(p.word, p) for p in parents]
        kept, words, synsets = [], set[int](), set[int]()
        for parent in parents:
            if parent.word not in words and synsets.isdisjoint(
                own := self._synsets_of(parent.sense)
            ):
                kept.append(parent)
                words.add(parent.word)
                synsets |= own
        return kept
