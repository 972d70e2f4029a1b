"""The normalised compression distance, over five representations."""

import zlib

from sts.papers.family import Family, each_representation, grid
from sts.papers.representations import SEQUENCES


def _size(text: str) -> int:
    # Raw deflate: a header and a checksum would outweigh a short sentence.
    return len(zlib.compress(text.encode(), wbits=-15))


def _measure(first: list[str], second: list[str]) -> list[float]:
    a, b = " ".join(first), " ".join(second)
    smaller, larger = sorted((_size(a), _size(b)))
    return [(_size(f"{a} {b}") - smaller) / larger]


family = Family(
    grid(SEQUENCES, ["ncd"]), each_representation(_measure, SEQUENCES), needs={"clusters"}
)
