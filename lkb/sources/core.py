"""The core lexicon as plain records. data/core/README.md describes its files."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from lkb.errors import SourceError
from lkb.paths import DATA

CORE = "core"
SHIPPED = DATA / CORE
LINKS_FILE = "wordnet.tsv"

# Each class, as a part of speech, a gender and the labels that it implies.
_CLASSES: dict[str, tuple[str, str | None, tuple[str, ...]]] = {
    "nm": ("noun", "masculine", ()),
    "nf": ("noun", "feminine", ()),
    "nmf": ("noun", "common", ()),
    "nmp": ("noun", "masculine", ("plural",)),
    "nfp": ("noun", "feminine", ("plural",)),
    "pm": ("noun", "masculine", ("name",)),
    "pf": ("noun", "feminine", ("name",)),
    "p": ("noun", None, ("name",)),
    "v": ("verb", None, ()),
    "adj": ("adjective", None, ()),
    "adv": ("adverb", None, ()),
    "interj": ("interjection", None, ()),
}
_USAGE = {
    "BR": "pt-BR",
    "PT": "pt-PT",
    "inf": "informal",
    "formal": "formal",
    "dated": "dated",
    "vulgar": "vulgar",
    "offensive": "offensive",
    "sigla": "acronym",
}
VARIETIES = frozenset({"pt-BR", "pt-PT"})
RUDE = frozenset({"vulgar", "offensive"})
_FIELDS = 9
_MARKS = re.compile(rf"(?:/(?:{'|'.join(_USAGE)}))+$")
_WORD = re.compile(r"[^\W\d_]{4,}")
_SAME_WORDING = 0.4


class Term(NamedTuple):
    """A synonym or an antonym, with the labels that restrict it more than its sense."""

    word: str
    labels: tuple[str, ...] = ()


class CoreSense(NamedTuple):
    """One line of the core. Words are as written there, so names keep their capitals."""

    lemma: str
    pos: str
    """noun, verb, adjective, adverb or interjection."""
    gender: str | None
    """Of a noun: masculine, feminine or common. None for a name that takes no article."""
    definition: str
    example: str
    synonyms: tuple[Term, ...]
    antonyms: tuple[Term, ...]
    hypernym: str | None
    labels: tuple[str, ...]
    """pt-BR, pt-PT, informal, formal, dated, vulgar, offensive, acronym, name, plural, a field."""
    english: tuple[str, ...]
    place: str
    """Its file and line."""
    offset: str | None = None
    """Its synset in WordNet 3.0."""


class Core(NamedTuple):
    senses: dict[str, list[CoreSense]]
    """By lemma in lower case, the commonest sense first."""
    problems: list[str]
    """The lines that were left out, each with its place and the reason."""


def _items(field: str) -> list[str]:
    return [item for part in field.split(",") if (item := " ".join(part.split()))]


def _term(item: str) -> Term:
    if marks := _MARKS.search(item):
        return Term(
            item[: marks.start()].strip(), tuple(map(_USAGE.__getitem__, marks[0].split("/")[1:]))
        )
    return Term(item)


def _parse(line: str, place: str) -> CoreSense:
    fields = [field.strip() for field in line.split("|")]
    if len(fields) != _FIELDS:
        raise ValueError(f"has {len(fields)} fields, not {_FIELDS}")
    lemma, word_class, definition, example, synonyms, antonyms, hypernym, labels, english = fields
    if word_class not in _CLASSES:
        raise ValueError(f"{word_class!r} is not one of the classes {', '.join(_CLASSES)}")
    if not (lemma and definition):
        raise ValueError("has no lemma or no definition")
    pos, gender, implied = _CLASSES[word_class]
    return CoreSense(
        " ".join(lemma.split()),
        pos,
        gender,
        definition,
        example,
        tuple(map(_term, _items(synonyms))),
        tuple(map(_term, _items(antonyms))),
        next((_term(item).word for item in _items(hypernym)), None),
        (*(_USAGE.get(label, label) for label in _items(labels)), *implied),
        tuple(_items(english)),
        place,
    )


def _likeness(a: CoreSense, b: CoreSense) -> float:
    """Weigh the signs that two lines are one sense. From 1 they are."""
    if a.pos != b.pos or ({*a.labels, *b.labels} >= VARIETIES and a.english != b.english):
        return 0.0
    words = [{word[:5] for word in _WORD.findall(sense.definition.lower())} for sense in (a, b)]
    synonyms = {term.word for term in a.synonyms} & {term.word for term in b.synonyms}
    english = len({*a.english} & {*b.english}) / max(1, min(len(a.english), len(b.english)))
    return (
        len(words[0] & words[1]) / max(1, min(map(len, words))) / _SAME_WORDING * 0.7
        + 0.5 * min(2, len(synonyms))
        + 0.7 * english
        + 0.4 * bool(a.hypernym and a.hypernym == b.hypernym)
        + 0.4 * bool({*a.labels} & {*b.labels} - VARIETIES)
    )


def _joined(first: Iterable[Term], second: Iterable[Term]) -> tuple[Term, ...]:
    terms: dict[str, Term] = {}
    for term in (*first, *second):
        terms.setdefault(term.word.lower(), term)
    return tuple(terms.values())


def _merge(known: list[CoreSense], further: list[CoreSense]) -> None:
    """Add another file's senses of a word. One that is already there only adds its relations."""
    pairs = product(enumerate(known), enumerate(further))
    claims = sorted((-_likeness(a, b), place, number) for (place, a), (number, b) in pairs)
    places: dict[int, int] = {}
    for unlikeness, place, number in claims:
        if unlikeness <= -1 and place not in places.values():
            places.setdefault(number, place)
    for number, sense in enumerate(further):
        if number not in places:
            known.append(sense)
            continue
        same = known[places[number]]
        opposed = {term.word for term in same.antonyms} | {same.hypernym}
        alike = {term.word for term in same.synonyms}
        known[places[number]] = same._replace(
            synonyms=_joined(same.synonyms, (t for t in sense.synonyms if t.word not in opposed)),
            antonyms=_joined(same.antonyms, (t for t in sense.antonyms if t.word not in alike)),
            hypernym=same.hypernym or (None if sense.hypernym in alike else sense.hypernym),
        )


def _lines(path: Path) -> list[str]:
    try:
        return unicodedata.normalize("NFC", path.read_text("utf-8-sig")).splitlines()
    except (OSError, UnicodeDecodeError) as error:
        raise SourceError(f"cannot read {path} as UTF-8 text: {error}") from error


def link_key(sense: CoreSense) -> str:
    """Name a sense in the file of links, so that a change to it unlinks it."""
    return f"{sense.lemma}\t{' '.join(sense.definition.split()[:3])}\t{','.join(sense.english)}"


def read_core(folder: Path) -> Core:
    """Return the entries of a folder's `*.txt` files. Those of `common-*.txt` come first."""
    core = Core({}, [])
    links = _lines(folder / LINKS_FILE) if (folder / LINKS_FILE).is_file() else []
    offsets = dict(line.rpartition("\t")[::2] for line in links)
    for path in sorted(folder.glob("*.txt"), key=lambda p: (not p.name.startswith("common"), p)):
        senses: dict[str, list[CoreSense]] = {}
        for number, line in enumerate(_lines(path), 1):
            if line.strip() and not line.startswith("#"):
                try:
                    sense = _parse(line, f"{path.name}:{number}")
                except ValueError as error:
                    core.problems.append(f"{path.name}:{number}: {error}")
                    continue
                if offset := offsets.get(link_key(sense)):
                    sense = sense._replace(offset=offset)
                senses.setdefault(sense.lemma.lower(), []).append(sense)
        for lemma, further in senses.items():
            _merge(core.senses.setdefault(lemma, []), further)
    return core


@cache
def core_senses() -> dict[str, list[CoreSense]]:
    """Return the shipped core by lemma in lower case. It is shared: do not change it."""
    return read_core(SHIPPED).senses
