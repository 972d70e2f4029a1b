"""The pairs that the models learn from and are selected on, as one kind of example."""

import csv
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sts.datasets.labelled_files import read_labelled
from sts.models.shipped.adjustment import fingerprint
from sts.models.shipped.head import BACKWARD, BOTH, CASES, CONTRADICTION, FORWARD, NEUTRAL
from sts.recipe.written import TRAINING, Block, Intent, read_blocks
from sts.results import ENTAILMENT, NONE, PARAPHRASE

Cases = frozenset[int]
"""The cases that an example allows."""
ANY: Cases = frozenset(range(CASES))
NEITHER: Cases = frozenset({NEUTRAL, CONTRADICTION})
IMPLIED: Cases = frozenset({FORWARD, BOTH})
NOT_IMPLIED = ANY - IMPLIED
ONE_WAY, SAME, OPPOSED = frozenset({FORWARD}), frozenset({BOTH}), frozenset({CONTRADICTION})
UNRELATED = frozenset({NEUTRAL})

FILES = {
    "ptpt": ("assin/assin-ptpt-train.xml", "assin/assin-ptpt-dev.xml"),
    "ptbr": ("assin/assin-ptbr-train.xml", "assin/assin-ptbr-dev.xml"),
    "assin2": ("assin/assin2-train-only.xml", "assin/assin2-dev.xml"),
    "stsb": ("stsb/stsb-pt-train.csv", "stsb/stsb-pt-dev.csv"),
    "inferbr": ("inferbr/train.csv", "inferbr/val.csv"),
}
TEST_FILES = ("assin/assin-ptpt-test.xml", "assin/assin-ptbr-test.xml", "assin/assin2-test.xml")
# MASSIVE's other scenarios are left out of training, to measure intents that were never seen.
TRAINED_SCENARIOS = frozenset({"alarm", "calendar", "general", "news", "qa"})
_SHORT, _UNRELATED = 16, 9000


class Example(NamedTuple):
    a: str
    b: str
    corpus: str
    low: float
    """The score is known to lie between `low` and `high`."""
    high: float
    cases: Cases


def labelled_examples(path: Path, corpus: str) -> list[Example]:
    data = read_labelled(path, say=lambda _note: None)
    none = NOT_IMPLIED - OPPOSED if data.contradiction.any() else NOT_IMPLIED
    two_way = {NONE: none, ENTAILMENT: IMPLIED}
    three_way = {NONE: NEITHER, ENTAILMENT: ONE_WAY, PARAPHRASE: SAME}
    examples = []
    for n, (a, b) in enumerate(data.pairs):
        cases = (two_way if data.two_way[n] else three_way).get(int(data.labels[n]), ANY)
        score = float(data.scores[n])
        low, high = (score, score) if score == score else (1.0, 5.0)
        if cases == ANY and high < 3.4:
            cases = NEITHER  # STSb's guidelines: "not equivalent, but share some details" or less
        examples.append(
            Example(a, b, corpus, low, high, OPPOSED if data.contradiction[n] else cases)
        )
    return examples


def _table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def _simplifications(folder: Path) -> Iterator[Example]:
    for path in sorted(folder.glob("porsimplessent/*.tsv")):
        for row in _table(path):
            a, b = row["sentence_text_from"], row["sentence_text_to"]
            if row["changed"] == "S" and a.strip() and b.strip():
                yield Example(a, b, "simplified", 3.9, 5.0, IMPLIED)


def read_corpora(folder: Path) -> tuple[list[Example], list[Example]]:
    """Return the public training and dev pairs. None of the first is in a dev or a test split."""
    train, dev = (
        [e for name, files in FILES.items() for e in labelled_examples(folder / files[split], name)]
        for split in (0, 1)
    )
    train += _simplifications(folder)
    held_out = {fingerprint(example.a, example.b) for example in dev}
    for name in TEST_FILES:
        held_out.update(fingerprint(*pair) for pair in read_labelled(folder / name).pairs)
    return [e for e in train if fingerprint(e.a, e.b) not in held_out], dev


def corpus_of(block: Block) -> str:
    return "news" if block.kind.startswith("news-") else "written"


def block_examples(blocks: list[Block], corpus: str | None = None) -> list[Example]:
    return [
        Example(
            block.anchor,
            text,
            corpus or corpus_of(block),
            score,
            score,
            frozenset({case}),
        )
        for block in blocks
        for text, case, score in block.lines
    ]


def sibling_examples(blocks: list[Block]) -> list[Example]:
    """Put a paraphrase in its anchor's place. What held of the anchor holds of it."""
    draw, examples = random.Random(0), []
    for block in (block for block in blocks if corpus_of(block) == "written"):
        for line in block.lines:
            if others := [each for each in block.lines if each.case == BOTH and each != line]:
                other = draw.choice(others)
                high = min(line.score, other.score)
                cases = frozenset({line.case})
                examples.append(Example(other.text, line.text, "sibling", high - 0.3, high, cases))
    return examples


def examples_in_context(
    examples: list[Example], count: int, corpus: str = "context"
) -> list[Example]:
    """Put first texts beside another sentence, as they stand in a source that claims are about."""
    draw, made = random.Random(0), []
    statements = [e for e in examples if "?" not in e.a + e.b and len(e.a.split()) <= _SHORT]
    for place in draw.sample(range(len(statements)), count):
        # Its neighbours in the list are on the same subject.
        example, other = statements[place], statements[place - draw.randint(30, 200)]
        first = " ".join(draw.sample([example.a, other.a], 2))
        if example.cases <= IMPLIED:
            made.append(Example(first, example.b, corpus, 3.0, 4.2, ONE_WAY))
        else:
            cases = UNRELATED if example.cases == {BACKWARD} else example.cases
            made.append(Example(first, example.b, corpus, 1.0, min(3.2, example.high), cases))
    return made


def unrelated_examples(examples: list[Example]) -> list[Example]:
    """Pair texts at random, whole or cut short. Few corpora have pairs with nothing in common."""
    draw, made = random.Random(0), []
    for _ in range(_UNRELATED):
        most = draw.choice((3, 5, 8, None))
        a, b = (" ".join(example.b.split()[:most]) for example in draw.sample(examples, 2))
        made.append(Example(a, b, "unrelated", 1.0, 1.1, UNRELATED))
    return made


def intent_examples(intents: list[Intent]) -> list[Example]:
    """Pair each phrasing with its intent's first, and with one of another intent nearby."""
    draw, examples = random.Random(0), []
    alike = frozenset({FORWARD, BACKWARD, BOTH})
    for intent in intents:
        rivals = [each for each in intents if each.business == intent.business and each != intent]
        for text in intent.phrasings[1:]:
            examples.append(Example(text, intent.phrasings[0], "intent", 3.9, 5.0, alike))
            other = draw.choice(draw.choice(rivals).phrasings[:3])
            examples.append(Example(text, other, "intent", 1.0, 3.0, NEITHER))
    return examples


def massive_intents(folder: Path, partition: str) -> list[Intent]:
    found: dict[str, Intent] = {}
    for row in _table(folder / "massive/massive-pt-PT.tsv"):
        if row["partition"] == partition:
            intent = found.setdefault(row["intent"], Intent(row["scenario"], row["intent"], "", []))
            intent.phrasings.append(row["text"])
    return list(found.values())


def translated_examples(folder: Path, rows: slice) -> list[Example]:
    """Return these rows of RTE, and of NTREX's two translations."""
    european, brazilian = (
        (folder / f"ntrex/{name}.txt").read_text(encoding="utf-8").splitlines()[rows]
        for name in ("pt-PT", "pt-BR")
    )
    cases = {"entailment": IMPLIED, "not_entailment": NOT_IMPLIED}
    examples = [
        Example(row["sentence1"], row["sentence2"], "rte", 1, 5, cases[row["label"]])
        for row in _table(folder / "rte/train.tsv")[rows]
    ]
    pairs = zip(european, brazilian, strict=True)
    return examples + [Example(a, b, "ntrex", 1, 5, ANY - NEITHER) for a, b in pairs]


def other_dev_examples(folder: Path) -> list[Example]:
    return [
        *block_examples(read_blocks(TRAINING / "dev/pairs.txt"), "hard"),
        *block_examples(read_blocks(TRAINING / "dev/claims.txt"), "claims"),
        *translated_examples(folder, slice(500)),
    ]
