"""Fits data/words/genders.tsv: the fewest endings that give the gender of the nouns in use.

python -m sts.recipe.genders MORPHOBR/nouns.tsv.gz
"""

import gzip
import sys
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from lkb.morphology.frequency import zipf_by_form
from lkb.paths import DATA

_HEADER = """\
# The gender of a noun, by its longest listed ending; ^ marks the start of the word.
# Fitted by sts.recipe.genders on MorphoBr (Alencar and others; Apache 2.0) and data/core.
"""
_LEAST_ZIPF = 2.3
_CLASSES = {"nm": "Masc", "nf": "Fem", "nmf": "Both"}
# Loanwords and others that MorphoBr lacks, or gives both genders for the sake of a rare homograph.
_OWN = {
    "Fem": "aids van t-shirt sweatshirt pen box bandolete curgete courgette manete retrete etar "
    "trotinete tiroide tireoide parvoíce semifinal liminar cassete moto foto carne penalidade "
    "prestação segurança selfie live internet web homepage playlist startup app pizza lingerie "
    "sandes catedral vogal variável filial credencial espiral",
    "Masc": "anião lixão cardigã vaga-lume defesa-central irã vietnã cromossoma ribossoma balde "
    "abacaxi restaurante uniforme sanduíche bilião detergente plano estepe carpete pivô",
    "Both": "cara polícia estafeta autarca bandeirinha colega atleta guia caixa grama rádio "
    "capital modelo jovem chefe intérprete líder fã mártir indígena camarada personagem "
    "hóspede cúmplice",
}
# Elsewhere, two genders in MorphoBr mostly stand for two words.
_OF_PEOPLE = ("ista", "nte", "ense", "ita", "crata", "cida", "iatra", "peuta", "nauta", "al", "vel")


def _genders(morphobr: Path) -> dict[str, str]:
    """Return the gender of each noun in use. The core lexicon's commonest sense comes first."""
    in_use, seen = zipf_by_form(_LEAST_ZIPF), defaultdict(set)
    with gzip.open(morphobr, "rt", encoding="utf-8") as lines:
        for line in lines:
            form, _, analysis = line.rstrip().partition("\t")
            if form in in_use and (tags := analysis.split("+")[1:])[-1] == "SG" and len(tags) < 4:
                is_lemma = analysis.startswith(form + "+")
                seen[form].add((is_lemma, {"M": "Masc", "F": "Fem"}.get(tags[1], "Both")))
    found = {}
    for form, readings in seen.items():
        kinds = {kind for is_lemma, kind in readings if is_lemma == max(readings)[0]}
        kind = kinds.pop() if len(kinds) == 1 else "Both"
        if kind != "Both" or (form.endswith(_OF_PEOPLE) and not form.endswith("uita")):
            found[form] = kind
    core: dict[str, str] = {}
    for file in sorted((DATA / "core").glob("*.txt")):
        for line in file.read_text(encoding="utf-8").splitlines():
            lemma, kind, *_ = [*line.split("|"), ""]
            if kind in _CLASSES and lemma.isalpha():
                core.setdefault(lemma.lower(), _CLASSES[kind])
    return found | core | {noun: kind for kind, nouns in _OWN.items() for noun in nouns.split()}


def _endings(nouns: dict[str, str], ending: str, inherited: str) -> Iterator[tuple[str, str]]:
    """Yield the endings, from `ending` on, whose commonest gender is not that of a shorter one."""
    counts = Counter(nouns.values())
    commonest = max(sorted(counts), key=lambda kind: (counts[kind], kind == inherited))
    if ending and commonest != inherited:
        # An exception stands for itself alone, or it would take unlisted words with it.
        yield (next(iter(nouns)) if len(nouns) == 1 else ending), commonest
    if len(counts) > 1:
        longer: dict[str, dict[str, str]] = defaultdict(dict)
        for noun, kind in nouns.items():
            longer[noun[-len(ending) - 1 :]][noun] = kind
        for more, group in sorted(longer.items()):
            yield from _endings(group, more, commonest if ending else "")


def main(morphobr: Path) -> None:
    nouns = {"^" + noun: kind for noun, kind in _genders(morphobr).items()}
    compounds = [(noun, nouns.pop(noun)) for noun in list(nouns) if "-" in noun]
    found = [*_endings(nouns, "", ""), *compounds]
    lines = [
        f"{kind}\t{line}\n"
        for kind in _CLASSES.values()
        for line in textwrap.wrap(
            " ".join(ending for ending, of in found if of == kind), 92, break_on_hyphens=False
        )
    ]
    (DATA / "words" / "genders.tsv").write_text(_HEADER + "".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
