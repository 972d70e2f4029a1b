"""The cosine of the TF-IDF vectors of the content stems."""

from sts.papers.analysis import Sentence
from sts.papers.bags import dot
from sts.papers.family import Family, Resources, counted, each_pair


def tfidf_cosine(a: Sentence, b: Sentence, resources: Resources) -> float:
    weigh = resources.frequencies["stems"].unit_tfidf
    return dot(weigh(a.content_stems), weigh(b.content_stems))


family = Family(
    ["cosine"],
    each_pair(lambda *pair: [tfidf_cosine(*pair)]),
    counted=counted("stems"),
    after_substitution=True,
)
