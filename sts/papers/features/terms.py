"""Term-frequency cosine and Jaccard similarity, over six representations."""

from sts.papers.bags import bag_cosine, jaccard
from sts.papers.family import Family, each_representation, grid
from sts.papers.representations import REPRESENTATIONS

family = Family(
    grid(REPRESENTATIONS, ("cosine", "jaccard")),
    each_representation(lambda a, b: [bag_cosine(a, b), jaccard(a, b)], REPRESENTATIONS),
    needs={"clusters"},
)
