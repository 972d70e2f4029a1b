"""How often `kb.inflect` gives the form that MorphoBr, or UD Bosque, has for a lemma and features.

    python -m benchmarks.quality.inflection DATA_DIR [--db PATH] [--misses]

MorphoBr is the development set, limited to the forms in use; `--misses` lists its mismatches.
"""

import argparse
import gzip
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import lkb
from benchmarks.quality.lemmas import TAGS, read_treebank, same_word
from lkb.morphology.frequency import zipf_by_form

_FEATURES = {
    "M": "Gender=Masc", "F": "Gender=Fem", "SG": "Number=Sing", "PL": "Number=Plur",
    "1": "Person=1", "2": "Person=2", "3": "Person=3",
    "INF": "VerbForm=Inf", "GRD": "VerbForm=Ger", "PTPST": "VerbForm=Part",
    "PRS": "Mood=Ind|Tense=Pres", "PRF": "Mood=Ind|Tense=Past", "IMPF": "Mood=Ind|Tense=Imp",
    "PQP": "Mood=Ind|Tense=Pqp", "FUT": "Mood=Ind|Tense=Fut", "COND": "Mood=Cnd", "IMP": "Mood=Imp",
    "SBJR": "Mood=Sub|Tense=Pres", "SBJP": "Mood=Sub|Tense=Imp", "SBJF": "Mood=Sub|Tense=Fut",
}  # fmt: skip
_COMMON_LEMMA, _FORM_IN_USE = 3.0, 2.0


def morphobr_cells(file: Path, zipf: dict[str, float]) -> Iterator[tuple[str, str, set[str]]]:
    """Yield each common lemma and features with their forms, where one of them is in use."""
    cells = defaultdict(set)
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        for line in lines:
            form, _, analysis = line.rstrip().partition("\t")
            if form in zipf:
                cells[analysis].add(form)
    for analysis, forms in cells.items():
        lemma, _, *tags = analysis.split("+")
        if zipf.get(lemma, 0) >= _COMMON_LEMMA and set(tags) <= _FEATURES.keys():
            yield lemma, "|".join(map(_FEATURES.__getitem__, tags)), forms


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--db")
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    kb, zipf = lkb.open(arguments.db), zipf_by_form(_FORM_IN_USE)
    for pos in ("noun", "adjective", "verb"):
        cells = list(morphobr_cells(arguments.data / "morphobr" / f"{pos}s.tsv.gz", zipf))
        misses = [
            f"{lemma} {features}: {ours} for {'/'.join(forms)}"
            for lemma, features, forms in cells
            for ours in [kb.inflect(lemma, pos, features)]
            if not any(same_word(ours, form) for form in forms)
        ]
        print(f"MorphoBr, {pos}s: {1 - len(misses) / len(cells):.2%} of {len(cells)}")
        if arguments.misses:
            print(*misses, sep="\n")
    if not arguments.misses:
        words = [word for _, words in read_treebank(arguments.data) for word in words]
        words = [word for word in words if word.pos in TAGS]
        forms = [(kb.inflect(w.lemma, w.pos, w.features) or "", w.form) for w in words]
        right = sum(same_word(ours, form) for ours, form in forms)
        exact = sum(ours.lower() == form.lower() for ours, form in forms)
        total = len(words)
        print(f"UD Bosque: {right / total:.2%} of {total}; letter for letter {exact / total:.2%}")


if __name__ == "__main__":
    main()
