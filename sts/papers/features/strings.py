"""Longest common subsequence, edit distance and lengths, over five representations."""

from rapidfuzz.distance import LCSseq, Levenshtein

from sts.papers.bags import ratio
from sts.papers.family import Family, each_sequence, grid
from sts.papers.representations import SEQUENCES


def _measure(a: str, b: str) -> list[float]:
    shorter, longer = sorted((len(a), len(b)))
    common = ratio(LCSseq.similarity(a, b), longer)
    return [common, Levenshtein.distance(a, b), longer - shorter, longer, shorter]


family = Family(
    grid(SEQUENCES, ("lcs", "edit_distance", "length_gap", "max_length", "min_length")),
    each_sequence(_measure),
    needs={"clusters"},
)
