"""The project's own pt-PT/pt-BR pairs, which answer queries and cast no vote."""

from typing import TYPE_CHECKING

from lkb.morphology.varieties import variety_pairs
from lkb.relations import SYNONYM
from lkb.sources.catalogue import Source

if TYPE_CHECKING:
    from lkb.sources.parsed import ParsedSource

OWN_SOURCE = Source(
    name="varieties",
    title="lkb-pt's pairs of European and Brazilian words (model-written)",
    licence="MIT",
    open_licence=True,
    citation="",
    homepage="",
    reliability=0.95,
    votes=False,
    edited=True,
)


def own_source() -> "ParsedSource":
    import numpy as np

    from lkb.sources.parsed import ATTESTATION, ParsedSource

    pairs = variety_pairs()
    words = list(dict.fromkeys(word for pair in pairs for word in pair[:2]))
    place = {word: index for index, word in enumerate(words)}
    rows = [(place[pt], SYNONYM, place[br], pos, pos, 1) for pt, br, pos in pairs]
    return ParsedSource(words, np.array(rows, ATTESTATION), rows_read=len(pairs))
