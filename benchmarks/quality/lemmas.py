"""How often `kb.lemmas` has the lemma of UD Bosque's nouns, verbs and adjectives.

    python -m benchmarks.quality.lemmas DATA_DIR [--db PATH]

Much of Bosque is in the spelling of before 1990, and results are in today's, so the main figures
accept any spelling of the right word. The rows marked "letter for letter" do not.
"""

import argparse
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import lkb
from lkb.morphology.normal_form import normalise
from lkb.morphology.orthography import respell

TAGS = ("NOUN", "VERB", "ADJ")
_CLASSES = {"N": "noun", "V": "verb", "A": "adjective", "R": "adverb", "F": None}
Token = tuple[str, str, str]


class Word(NamedTuple):
    """A labelled word. `start` is where its token starts; a contraction's words share one."""

    form: str
    lemma: str
    pos: str | None
    features: str
    start: int
    part: int = 0


def read_treebank(data: Path) -> Iterator[tuple[str, list[Word]]]:
    """Yield each sentence of UD Bosque's dev file, with its words."""
    file = data / "ud-bosque" / "pt_bosque-ud-dev.conllu"
    for block in file.read_text(encoding="utf-8").strip().split("\n\n"):
        text, words, start, parts = "", [], 0, range(0)
        for cells in (line.split("\t") for line in block.splitlines() if line[0] != "#"):
            first, _, last = cells[0].partition("-")
            if last or int(first) not in parts:
                start, parts = len(text), range(int(first), int(last or first) + 1)
                text += cells[1] + " " * ("SpaceAfter=No" not in cells[9])
            if not last:
                words.append(Word(*cells[1:4], cells[5], start, int(first) - parts[0]))
        yield text, words


def read_dev() -> Iterator[tuple[str, list[Word]]]:
    """Yield each sentence of our own development set, with its labelled words."""
    for line in (Path(__file__).parent / "analysis-dev.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            text, words, parts = "", [], re.split(r"([\w-]+)=([\w-]+)/(\w)", line)
            for before, form, lemma, kind in zip(*(parts[n::4] for n in range(4)), strict=False):
                words.append(Word(form, lemma, _CLASSES[kind], "", len(text + before)))
                text += before + form
            yield text + parts[-1], words


def same_word(a: str | None, b: str) -> bool:
    """Return whether two forms are equal, or spellings of one word."""
    return a is not None and (a == b or respell(normalise(a))[1] == respell(normalise(b))[1])


def accuracy(
    tokens: Sequence[Token],
    lemmatise: Callable[[str, str], Sequence[str]],
    spell: Callable[[str], str],
) -> tuple[float, float]:
    """Return the shares of tokens whose lemma is among the answers, and first."""
    among = first = 0
    for form, lemma, tag in tokens:
        answers = [spell(answer) for answer in lemmatise(form, tag)]
        among += spell(lemma) in answers
        first += answers[:1] == [spell(lemma)]
    return among / len(tokens), first / len(tokens)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--db")
    arguments = parser.parse_args()
    words = [word for _, words in read_treebank(arguments.data) for word in words]
    tokens = [(word.form, word.lemma, word.pos) for word in words if word.pos in TAGS]
    kb = lkb.open(arguments.db)

    systems: dict[str, Callable[[str, str], Sequence[str]]] = {
        "kb.lemmas(form)": lambda form, _: kb.lemmas(form),
        "kb.lemmas(form, pos)": kb.lemmas,
    }
    try:
        import simplemma
    except ImportError:
        print("simplemma is not installed, so it is left out")
    else:
        systems["simplemma"] = lambda form, _: [simplemma.lemmatize(form.lower(), lang="pt")]
    spellings: dict[str, Callable[[str], str]] = {
        "any": lambda word: respell(normalise(word))[1],
        "letter for letter": normalise,
    }

    print(f"{len(tokens)} tokens\n\n| system | spelling | among | first |\n|---|---|---|---|")
    for spelling, spell in spellings.items():
        for name, lemmatise in systems.items():
            among, first = accuracy(tokens, lemmatise, spell)
            print(f"| {name} | {spelling} | {among:.2%} | {first:.2%} |")


if __name__ == "__main__":
    main()
