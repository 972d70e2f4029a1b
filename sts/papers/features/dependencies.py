"""The Jaccard similarity of the dependency triples."""

from sts.papers.bags import jaccard
from sts.papers.family import Family, each_pair

family = Family(
    ["jaccard"],
    each_pair(lambda a, b, _: [jaccard(a.parse.dependencies, b.parse.dependencies)]),
    needs={"parse"},
)
