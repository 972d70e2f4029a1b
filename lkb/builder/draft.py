"""A network in memory, from the parsed sources to the point where it can be ranked."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lkb.builder.core import Listed, add_core_words, core_source
from lkb.builder.features import features
from lkb.builder.forms import Forms
from lkb.builder.network import Network, both_directions
from lkb.builder.vocabulary import Vocabulary, label_from_lists, make_vocabulary
from lkb.builder.votes import Relations, merge
from lkb.sources.catalogue import Source, catalogue
from lkb.sources.core import CORE, Core
from lkb.sources.own import OWN_SOURCE
from lkb.sources.parsed import ParsedSource


class Draft(NamedTuple):
    parsed_sources: dict[str, ParsedSource]
    sources: list[Source]
    """In the order of their bits."""
    vocabulary: Vocabulary
    relations: Relations
    network: Network
    forms: Forms
    listed: Listed

    def bit(self, name: str) -> int:
        return sum(1 << place for place, source in enumerate(self.sources) if source.name == name)

    def attested(self) -> np.ndarray:
        """Tell which relations a source other than the core has."""
        return np.asarray(self.network.sources != self.bit(CORE))

    def features(self) -> Iterator[tuple[str, np.ndarray]]:
        """Yield the features of the `attested` relations. The core has no part in them."""
        sources = [source for source in self.sources if source.name != CORE]
        return features(
            self.network.where(self.attested()), self.vocabulary, self.parsed_sources, sources
        )


def assemble(parsed_sources: dict[str, ParsedSource], core: Core | None) -> Draft:
    """`parsed_sources` gains the core's relations, as its last source."""
    sources = {name: catalogue().get(name, OWN_SOURCE) for name in parsed_sources}
    vocabulary, ids = make_vocabulary(parsed_sources, sources), dict[str, int]()
    if core:
        vocabulary, ids = add_core_words(vocabulary, core)
    label_from_lists(vocabulary)
    listed = Listed(core, ids, vocabulary)
    if core:
        sources[CORE], parsed_sources[CORE] = catalogue()[CORE], core_source(core, listed)
        vocabulary.ids[CORE] = np.arange(len(vocabulary.words), dtype=np.int32)
    relations = merge(parsed_sources, vocabulary.ids, list(sources.values()))
    network = both_directions(relations, len(vocabulary.words))
    forms = Forms(vocabulary, network)
    return Draft(
        parsed_sources, list(sources.values()), vocabulary, relations, network, forms, listed
    )
