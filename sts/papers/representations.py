"""The six representations of a text in the INESC-ID paper."""

from collections.abc import Callable, Iterable

from lkb.extras import import_extra
from lkb.memo import Memo
from lkb.morphology.normal_form import unaccented
from lkb.text.tokens import stem
from sts.papers.resources.clusters import Clusters

WRITTEN = ("original", "lowercase", "stems")
SEQUENCES = (*WRITTEN, "clusters", "metaphone")
REPRESENTATIONS = (*SEQUENCES, "trigrams")


def _metaphone(token: str) -> str:
    letters = unaccented(token.lower().replace("ç", "s")).encode("ascii", "ignore").decode()
    code: str = import_extra("doublemetaphone", "papers").doublemetaphone(letters)[0]
    # Numbers and other scripts have no code, and must not all count as one word.
    return code or token.lower()


_OF_TOKEN: dict[str, Callable[[str], str]] = {
    "original": str,
    "lowercase": str.lower,
    "stems": lambda token: stem(token.lower()),
    "metaphone": Memo(_metaphone).__getitem__,
}


def represent(tokens: Iterable[str], representation: str, clusters: Clusters) -> list[str]:
    if representation == "trigrams":
        text = f" {' '.join(tokens).lower()} "
        return [text[start : start + 3] for start in range(len(text) - 2)]
    if representation == "clusters":
        words = map(str.lower, tokens)
        return [f"#{clusters[word]}" if word in clusters else word for word in words]
    return list(map(_OF_TOKEN[representation], tokens))
