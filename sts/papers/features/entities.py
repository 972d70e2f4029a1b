"""The named entities of each type in each sentence, and their differences."""

from sts.papers.analysis import ENTITIES
from sts.papers.bags import count_columns, counts_and_gaps
from sts.papers.family import Family, each_pair

family = Family(
    count_columns(ENTITIES),
    each_pair(lambda a, b, _: counts_and_gaps(a.parse.entities, b.parse.entities)),
    needs={"parse"},
)
