"""How often `kb.analyse` gives the right lemma and class, on our dev set and on UD Bosque.

    python -m benchmarks.quality.analysis [DATA_DIR] [--db PATH]

It reads raw text, so a word that is tokenised differently counts as wrong. Without DATA_DIR it
scores the dev set alone, and lists its mistakes.
"""

import argparse
from collections.abc import Iterable, Iterator
from pathlib import Path

import lkb
from benchmarks.quality.lemmas import TAGS, Word, read_dev, read_treebank, same_word


def paired(
    kb: lkb.KnowledgeBase, sentences: Iterable[tuple[str, list[Word]]]
) -> Iterator[tuple[str, Word, str, str, str | None]]:
    """Yield each labelled word with its sentence, and our lemma, tag and class for it."""
    for text, words in sentences:
        tokens = {token.start: token for token in kb.analyse(text)}
        for word in words:
            token = tokens.get(word.start)
            parts = (token.parts or [token]) if token else []
            if token and word.part < len(parts):
                yield text, word, parts[word.part].lemma, parts[word.part].upos, token.pos
            else:
                yield text, word, "", "", None


def dev_mistakes(kb: lkb.KnowledgeBase) -> tuple[list[str], int]:
    """Return the dev set's words with a wrong lemma or class, and how many words it has."""
    found, content = list(paired(kb, read_dev())), ("noun", "verb", "adjective", "adverb")
    return [
        f"{text} {word.form}: {lemma}, {pos}"
        for text, word, lemma, _, pos in found
        if not same_word(lemma, word.lemma)
        or (pos != word.pos and (word.pos or pos in content[:3]))
    ], len(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--db")
    arguments = parser.parse_args()
    kb = lkb.open(arguments.db)
    mistakes, count = dev_mistakes(kb)
    print(f"Dev set, lemma and class: {1 - len(mistakes) / count:.1%} of {count}")
    if not arguments.data:
        print(*mistakes, sep="\n")
        return
    everything = list(paired(kb, read_treebank(arguments.data)))
    content = [row for row in everything if row[1].pos in TAGS]
    for name, rows in {"all words": everything, "nouns, verbs and adjectives": content}.items():
        lemmas = sum(same_word(lemma, word.lemma) for _, word, lemma, _, _ in rows) / len(rows)
        exact = sum(lemma == word.lemma for _, word, lemma, _, _ in rows) / len(rows)
        tags = sum(upos == word.pos for _, word, _, upos, _ in rows) / len(rows)
        print(f"Bosque, {name} ({len(rows)}): lemmas {lemmas:.2%}, ", end="")
        print(f"letter for letter {exact:.2%}, tags {tags:.2%}")


if __name__ == "__main__":
    main()
