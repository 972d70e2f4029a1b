"""The noun, verb, prepositional and adverbial phrases in each sentence, and their differences."""

from sts.papers.analysis import CHUNKS
from sts.papers.bags import count_columns, counts_and_gaps
from sts.papers.family import Family, each_pair

family = Family(
    count_columns(CHUNKS),
    each_pair(lambda a, b, _: counts_and_gaps(a.parse.chunks, b.parse.chunks)),
    needs={"parse"},
)
