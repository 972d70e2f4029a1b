"""Groups the spellings of one word, across the 1990 agreement and the two varieties."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple


class Spelling(NamedTuple):
    word: str
    pt_pt: str
    pt_br: str


def unify(attested: Mapping[str, int], zipf: Callable[[str], float]) -> dict[str, Spelling]:
    """Return today's spellings of each word that has variants or is outdated."""
    found = {}
    for word in attested:
        modern = re.sub("(?<=[ae])c(?=ç)|(?<=je|fe|re)c(?=t)", "", word).replace("éia", "eia")
        brazilian = re.sub("ó(?=[mn][aeiou])", "ô", re.sub("é(?=[mn][aeiou])", "ê", modern))
        if brazilian != word and brazilian in attested:
            found[word] = found[brazilian] = Spelling(brazilian, modern, brazilian)
    return found
