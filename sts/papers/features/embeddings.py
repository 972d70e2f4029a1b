"""The cosine of the summed word vectors."""

from sts.papers.analysis import Sentence
from sts.papers.bags import vector_cosine
from sts.papers.family import Family, Resources, each_pair


def summed_cosine(a: Sentence, b: Sentence, resources: Resources) -> float:
    first, second = (resources.vectors.of(each.content_words)[1].sum(axis=0) for each in (a, b))
    return vector_cosine(first, second)


family = Family(
    ["cosine"],
    each_pair(lambda *pair: [summed_cosine(*pair)]),
    needs={"vectors"},
    after_substitution=True,
)
