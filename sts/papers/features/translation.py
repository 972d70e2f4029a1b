"""BLEU-3, METEOR, TER and ROUGE-N, -L and -S, over five representations."""

from rapidfuzz.distance import LCSseq

from sts.papers.bags import ratio
from sts.papers.family import Family, each_sequence, grid
from sts.papers.representations import SEQUENCES
from sts.papers.sequences import bleu, meteor, rouge_n, rouge_s, ter


def _measure(premise: str, hypothesis: str) -> list[float]:
    # ROUGE is a recall. Entailment asks how much of the hypothesis the premise covers.
    return [
        bleu(premise, hypothesis),
        meteor(premise, hypothesis),
        ter(premise, hypothesis),
        rouge_n(hypothesis, premise),
        ratio(LCSseq.similarity(premise, hypothesis), len(hypothesis)),
        rouge_s(hypothesis, premise),
    ]


family = Family(
    grid(SEQUENCES, ("bleu", "meteor", "ter", "rouge_n", "rouge_l", "rouge_s")),
    each_sequence(_measure),
    needs={"clusters"},
)
