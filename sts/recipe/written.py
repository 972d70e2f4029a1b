"""Reading the model-written data of data/training, whose README gives the formats."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lkb.errors import InputError
from lkb.paths import DATA
from sts.datasets.checks import checked_text
from sts.models.shipped.head import BACKWARD, BOTH, CONTRADICTION, FORWARD, NEUTRAL

TRAINING = DATA / "training"
_CASES = {"P": BOTH, "E": FORWARD, "R": BACKWARD, "C": CONTRADICTION, "N": NEUTRAL}
_LINE = re.compile(r"([PERCN])([1-4](?:\.\d+)?|5(?:\.0)?) +(.+)")


class Line(NamedTuple):
    text: str
    case: int
    score: float


class Block(NamedTuple):
    anchor: str
    lines: list[Line]
    kind: str
    """The last `# kind:` comment, else the file's name."""


class Intent(NamedTuple):
    business: str
    name: str
    answer: str
    phrasings: list[str]


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    return enumerate(map(str.strip, path.read_text(encoding="utf-8").splitlines()), 1)


def read_blocks(path: Path) -> list[Block]:
    blocks: list[Block] = []
    kind, opens = path.stem, True
    for number, line in _lines(path):
        if not line or line.startswith("#"):
            kind, opens = line.partition("kind: ")[2] or kind, True
        elif opens:
            blocks.append(Block(checked_text(line), [], kind))
            opens = False
        elif found := _LINE.fullmatch(line):
            blocks[-1].lines.append(Line(checked_text(found[3]), _CASES[found[1]], float(found[2])))
        else:
            raise InputError(f"{path}, line {number}: expected a letter and a score, as in P4.8")
    return blocks


def read_intents(path: Path) -> list[Intent]:
    intents: list[Intent] = []
    for _, line in _lines(path):
        if line.startswith("## "):
            intents.append(Intent(path.stem, line[3:], "", []))
        elif line.startswith(">"):
            intents[-1] = intents[-1]._replace(answer=line[1:].strip())
        elif line and not line.startswith("#"):
            intents[-1].phrasings.append(checked_text(line))
    return intents


def training_blocks() -> list[Block]:
    return [block for path in sorted(TRAINING.glob("pairs/*.txt")) for block in read_blocks(path)]


def training_intents() -> list[Intent]:
    return [one for path in sorted(TRAINING.glob("intents/*.txt")) for one in read_intents(path)]
