"""The negations in each sentence, and their difference."""

import re

from lkb.text.tokens import NEGATIONS
from sts.papers.analysis import Sentence
from sts.papers.bags import count_columns, counts_and_gaps
from sts.papers.family import Family, each_pair

_NEGATIVE_PHRASE = re.compile(r"\bde (?:modo algum|jeito algum|forma alguma|maneira alguma)\b")


def _count(sentence: Sentence) -> list[int]:
    phrases = _NEGATIVE_PHRASE.findall(" ".join(sentence.words))
    return [len(phrases) + sum(word in NEGATIONS for word in sentence.words)]


family = Family(
    count_columns(["count"]), each_pair(lambda a, b, _: counts_and_gaps(_count(a), _count(b)))
)
