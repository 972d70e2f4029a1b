"""Prints what `sts.augment` makes of our dev sentences, for reading.

python -m benchmarks.quality.augmentation [--db PATH]
"""

import argparse
from pathlib import Path

import sts


def dev_sentences() -> list[str]:
    lines = (Path(__file__).parent / "augment-dev.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--db")
    database = parser.parse_args().db
    model = sts.load(kb=database)
    found = {text: sts.augment(text, kb=database, model=model) for text in dev_sentences()}
    for text, rewordings in found.items():
        print(text, *rewordings, sep="\n    ")
    counts = [len(rewordings) for rewordings in found.values()]
    print(f"{sum(counts)} rewordings of {len(counts)} sentences; {counts.count(0)} have none")


if __name__ == "__main__":
    main()
