"""The mean of the embedding and TF-IDF cosines, times the relative difference in length."""

from sts.papers.analysis import Sentence
from sts.papers.bags import ratio
from sts.papers.family import Family, Resources, counted, each_pair
from sts.papers.features.embeddings import summed_cosine
from sts.papers.features.tfidf import tfidf_cosine


def _measure(a: Sentence, b: Sentence, resources: Resources) -> list[float]:
    similarity = (summed_cosine(a, b, resources) + tfidf_cosine(a, b, resources)) / 2
    shorter, longer = sorted((len(a.content_words), len(b.content_words)))
    return [similarity * ratio(longer - shorter, longer)]


family = Family(["penalty"], each_pair(_measure), needs={"vectors"}, counted=counted("stems"))
