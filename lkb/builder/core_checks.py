"""Check a core lexicon for what a program can tell is wrong.

python -m lkb.builder.core_checks [FOLDER]    # default: the shipped core
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from lkb.morphology.endings import inflections
from lkb.morphology.normal_form import normalise, unaccented
from lkb.morphology.orthography import respell
from lkb.sources.core import SHIPPED, VARIETIES, CoreSense, read_core

_WORD = re.compile(r"\w+")
_TERM = re.compile(r"[^|/()\[\];=]+|\w+/\w+")
_LONGEST_DEFINITION = 160
_STEM = 3


def _shows(lemma: str, example: str) -> bool:
    """Tell whether the example has the lemma's longest word, in any form."""
    word = max(_WORD.findall(lemma.lower()), key=len, default="")
    tokens = _WORD.findall(example.lower())
    stem = unaccented(word)[: max(_STEM, len(word) - 4)]
    return any(unaccented(token).startswith(stem) for token in tokens) or any(
        candidate in _WORD.findall(lemma.lower())
        for token in tokens
        for candidate, _ in inflections().candidates(token)
    )


def _faults(sense: CoreSense) -> Iterator[str]:
    lemma, hypernym = sense.lemma.lower(), (sense.hypernym or "").lower()
    synonyms, antonyms = ([t.word.lower() for t in ts] for ts in (sense.synonyms, sense.antonyms))
    if len(sense.definition) > _LONGEST_DEFINITION:
        yield f"the definition has over {_LONGEST_DEFINITION} characters"
    if not _shows(sense.lemma, sense.example):
        yield "the example does not hold the word"
    if lemma in {*synonyms, *antonyms, hypernym}:
        yield "the word is related to itself"
    if twice := {*synonyms} & {*antonyms} or {hypernym} & {*synonyms, *antonyms}:
        yield f"{min(twice)!r} has two relations to this sense"
    if hypernym and sense.pos not in ("noun", "verb"):
        yield f"an {sense.pos} has no hypernym"
    for term in (*sense.synonyms, *sense.antonyms):
        if not _TERM.fullmatch(term.word) or re.search(r"/(?:[a-zà-ú]{3}|BR|PT)", term.word):
            yield f"{term.word!r} has a stray sign or an unknown label"
    if {*sense.labels} >= VARIETIES:
        yield "a sense of both varieties takes neither label"
    if unknown := [x for x in sense.labels if x != x.lower() and x not in VARIETIES]:
        yield f"{unknown[0]!r} is not a label"
    form = normalise(sense.lemma)
    is_foreign = not sense.lemma.islower() or form in sense.english
    if not is_foreign and form not in (today := respell(form)):
        yield f"the 1990 spelling is {today[1]!r}"


def problems(folder: Path) -> list[str]:
    """Return each fault with its file and line."""
    core = read_core(folder)
    found = core.problems.copy()
    for senses in core.senses.values():
        definitions = [(sense.pos, sense.definition) for sense in senses]
        for number, sense in enumerate(senses):
            found += [f"{sense.place}: {sense.lemma}: {fault}" for fault in _faults(sense)]
            if definitions[number] in definitions[:number]:
                found.append(f"{sense.place}: {sense.lemma}: the definition is repeated")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(sys.argv[1]) if sys.argv[1:] else SHIPPED)) or None)
