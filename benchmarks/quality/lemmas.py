"""How often `kb.lemmas` has the lemma of UD Bosque's nouns, verbs and adjectives.

    python -m benchmarks.quality.lemmas DATA_DIR [--db PATH]

Much of Bosque is in the spelling of before 1990, and results are in today's, so the main figures
accept any spelling of the right word. The rows marked "letter for letter" do not.
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import lkb
from lkb.morphology.normal_form import normalise
from lkb.morphology.orthography import respell

TAGS = ("NOUN", "VERB", "ADJ")
Token = tuple[str, str, str]


def read_tokens(path: Path) -> Iterator[Token]:
    """Yield the form, lemma and tag of each noun, verb and adjective of a CoNLL-U file."""
    for line in path.read_text(encoding="utf-8").splitlines():
        cells = line.split("\t")
        if cells[0].isdigit() and cells[3] in TAGS:
            yield cells[1], cells[2], cells[3]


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
    tokens = list(read_tokens(arguments.data / "ud-bosque" / "pt_bosque-ud-dev.conllu"))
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
