"""The public pairs that the models learn from, as one kind of example."""

from pathlib import Path
from typing import NamedTuple

from sts.datasets.labelled_files import read_labelled
from sts.models.shipped.adjustment import fingerprint
from sts.results import ENTAILMENT, NONE, PARAPHRASE

# Which of (neither, a implies b, b implies a, both) an example allows.
Ways = tuple[bool, bool, bool, bool]
ANY: Ways = (True, True, True, True)
NEITHER: Ways = (True, False, False, False)
ONE_WAY: Ways = (False, True, False, False)
BOTH: Ways = (False, False, False, True)
IMPLIED: Ways = (False, True, False, True)
NOT_IMPLIED: Ways = (True, False, True, False)

FILES = {
    "ptpt": ("assin/assin-ptpt-train.xml", "assin/assin-ptpt-dev.xml"),
    "ptbr": ("assin/assin-ptbr-train.xml", "assin/assin-ptbr-dev.xml"),
    "assin2": ("assin/assin2-train-only.xml", "assin/assin2-dev.xml"),
    "stsb": ("stsb/stsb-pt-train.csv", "stsb/stsb-pt-dev.csv"),
    "inferbr": ("inferbr/train.csv", "inferbr/val.csv"),
}
TEST_FILES = ("assin/assin-ptpt-test.xml", "assin/assin-ptbr-test.xml", "assin/assin2-test.xml")


class Example(NamedTuple):
    a: str
    b: str
    corpus: str
    low: float
    """The score is known to lie between `low` and `high`."""
    high: float
    ways: Ways


def _examples(path: Path, corpus: str) -> list[Example]:
    data = read_labelled(path)
    examples = []
    for n, (a, b) in enumerate(data.pairs):
        three_way = {NONE: NEITHER, ENTAILMENT: ONE_WAY, PARAPHRASE: BOTH}
        two_way = {NONE: NEITHER if data.contradiction[n] else NOT_IMPLIED, ENTAILMENT: IMPLIED}
        ways = (two_way if data.two_way[n] else three_way).get(int(data.labels[n]), ANY)
        score = float(data.scores[n])
        low, high = (score, score) if score == score else (1.0, 5.0)
        if ways == ANY and high < 3.4:
            ways = NEITHER  # STSb's guidelines: "not equivalent, but share some details" or less
        examples.append(Example(a, b, corpus, low, high, ways))
    return examples


def read_corpora(folder: Path) -> tuple[list[Example], list[Example]]:
    """Return the training and dev examples. No training pair is in a dev or an ASSIN test split."""
    train, dev = (
        [e for corpus, files in FILES.items() for e in _examples(folder / files[split], corpus)]
        for split in (0, 1)
    )
    held_out = {fingerprint(example.a, example.b) for example in dev}
    for name in TEST_FILES:
        held_out.update(fingerprint(*pair) for pair in read_labelled(folder / name).pairs)
    return [e for e in train if fingerprint(e.a, e.b) not in held_out], dev
