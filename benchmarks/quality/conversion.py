"""What `kb.convert` does to NTREX's news, which was translated apart into each variety.

    python -m benchmarks.quality.conversion DATA_DIR [--db PATH] [--changes]

A change is confirmed if the other translation has the new word, and refuted if it has the old one.
The translators mostly chose other words still, so many changes are neither.
"""

import argparse
from collections import Counter
from pathlib import Path

from sacrebleu import corpus_chrf

import lkb
from lkb.morphology.lists import stop_words
from lkb.text.tokens import words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--db")
    parser.add_argument("--changes", action="store_true", help="list the changes")
    arguments = parser.parse_args()
    kb = lkb.open(arguments.db)
    texts = {
        name: (arguments.data / "ntrex" / f"{name}.txt").read_text("utf-8").splitlines()
        for name in ("pt-PT", "pt-BR")
    }
    for source, target in (("pt-PT", "pt-BR"), ("pt-BR", "pt-PT")):
        converted = [kb.convert(text, target) for text in texts[source]]
        verdicts, changes = Counter[str](), Counter[str]()
        for lines in zip(texts[source], converted, texts[target], strict=True):
            before, after, theirs = (set(words(line)) - stop_words() for line in lines)
            if old := before - after:
                new = after - before
                verdict = "confirmed" if new & theirs else "refuted" if old & theirs else "neither"
                verdicts[verdict] += 1
                changes[f"{' '.join(sorted(old))} > {' '.join(sorted(new))} ({verdict})"] += 1
        touched = [
            (text, new) for text in texts[target] if (new := kb.convert(text, target)) != text
        ]
        was, now = (corpus_chrf(side, [texts[target]]).score for side in (texts[source], converted))
        print(f"To {target}: chrF {was:.2f} to {now:.2f}; changed sentences: {dict(verdicts)}")
        print(
            f"  of {len(texts[target])} sentences already in {target}, {len(touched)} are changed"
        )
        if arguments.changes:
            print(*(f"{change} {count}" for change, count in changes.most_common()), sep="; ")
            print(*(set(words(text)) ^ set(words(new)) for text, new in touched))


if __name__ == "__main__":
    main()
