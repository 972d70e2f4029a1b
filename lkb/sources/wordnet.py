"""Princeton WordNet's data files (wndb(5)), and carrying its links over to aligned wordnets."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from lkb.errors import SourceError
from lkb.morphology.normal_form import unaccented
from lkb.pos import parse_pos
from lkb.relations import BY_NAME, HYPERNYM
from lkb.sources.collector import MALFORMED, word_pairs
from lkb.sources.files import SourceFile
from lkb.sources.parsed import ParsedSource, Synset

_LETTERS = {"data.noun": "n", "data.verb": "v", "data.adj": "a", "data.adv": "r"}
# Inverse pointers (~, %p, -c and so on) repeat these from the other end. Region and usage (;r, ;u)
# and a verb's phrasal forms (^) are facts about English, so they are left out.
_EVERYWHERE = {
    "@": "hypernym",
    "@i": "hypernym",
    "#p": "part-of",
    "#m": "member-of",
    "#s": "material-of",
    ">": "causes",
    "*": "entails",
    "!": "antonym",
    "&": "similar-to",
    "$": "similar-to",
    "<": "related-to",
    ";c": "in-domain",
}
# These mean one thing for each pair of parts of speech: (pointer, from, to).
_BY_POS = {
    ("^", "a", "a"): "related-to",
    ("=", "a", "n"): "refers-to",
    ("\\", "a", "n"): "refers-to",
    ("\\", "r", "a"): "manner-of",
    ("+", "n", "v"): "nominalisation-of",
    ("+", "n", "a"): "related-to",
}
_RELATIONS = {
    (pointer, first, second): BY_NAME[name].code
    for first in "nvar"
    for second in "nvar"
    for pointer, name in _EVERYWHERE.items()
} | {key: BY_NAME[name].code for key, name in _BY_POS.items()}
_POINTER = re.compile(r" ([@#>*!&$^<;=\\+][a-z]?) ([0-9]{8}) ([nvasr]) ")
_POS = {letter: parse_pos(letter) for letter in "nvar"}
_POSITION_MARK = re.compile(r"\((?:a|p|ip)\)")
_TOLERATED_ABSENCES = 500
# These links say that one English word is formed from another. Between Portuguese synsets they
# hold only for words of one family: rapidamente is a manner of rápido, but depressa is not.
_DERIVATIONS = [BY_NAME[name].code for name in ("nominalisation-of", "manner-of")]
_STEM_LETTERS = 4

Link = tuple[str, int, str]


def _lines_by_key(files: Sequence[SourceFile]) -> dict[str, str]:
    lines = {}
    for file in files:
        ending = "-" + _LETTERS[file.name]
        # The licence at the head of each file is indented.
        found = {line[:8] + ending: line for line in file.text().split("\n") if line[:8].isdigit()}
        if not found:
            raise file.error("holds no WordNet synsets")
        lines.update(found)
    return lines


def _parse(key: str, line: str) -> tuple[Synset, list[Link]]:
    head, _, gloss = line.partition(" | ")
    _, _, _, hexadecimal_count, rest = head.split(" ", 4)
    if "(" in rest:
        rest = _POSITION_MARK.sub("", rest)
    *words, pointers = rest.split(" ", 2 * int(hexadecimal_count, 16))
    english = tuple([word.replace("_", " ") for word in words[::2]])
    links, own_letter = [], key[-1]
    for pointer, offset, letter in _POINTER.findall(pointers):
        letter = "a" if letter == "s" else letter
        if (relation := _RELATIONS.get((pointer, own_letter, letter))) is not None:
            links.append((key, relation, f"{offset}-{letter}"))
    definition = gloss.partition('; "')[0].strip() or None
    return Synset(key, _POS[own_letter], (), (), definition, english), links


def align_by_ili(files: Sequence[SourceFile], aligned: ParsedSource) -> None:
    """Give WordNet's keys to the synsets that have ILI ids.

    The ILI numbers WordNet 3.0's synsets from 1, by offset: adjectives, adverbs, verbs, nouns.
    """
    if len(files) < len(_LETTERS):
        raise files[0].error("is not with all four data files of WordNet, which ILI ids need")
    in_order = sorted(_lines_by_key(files), key=lambda key: ("arvn".index(key[-1]), key))
    by_ili = {f"i{number}": key for number, key in enumerate(in_order, 1)}
    keys = {own: by_ili[ili] for own, ili in aligned.interlingual.items() if ili in by_ili}
    aligned.synsets = [s._replace(key=keys.get(s.key, s.key)) for s in aligned.synsets]
    aligned.synset_links = [(keys.get(a, a), r, keys.get(b, b)) for a, r, b in aligned.synset_links]
    aligned.interlingual = {key: aligned.interlingual[own] for own, key in keys.items()}


def read_wordnet(files: Sequence[SourceFile], keys: Collection[str] | None) -> ParsedSource:
    """Return the synsets with these keys (or all), their ancestors, and the links among them."""
    lines = _lines_by_key(files)
    keys = list(lines) if keys is None else keys
    if (absent := sum(key not in lines for key in keys)) > _TOLERATED_ABSENCES:
        raise SourceError(
            f"{files[0].path.parent} lacks {absent:,} synsets that the Portuguese wordnets use, so "
            "it is not all of Princeton's WordNet 3.0 (Debian's copy has other offsets); replace it"
        )
    parsed = ParsedSource(rows_read=len(lines))
    synsets: dict[str, Synset] = {}
    links: list[Link] = []
    waiting = sorted(keys)
    while waiting:
        key = waiting.pop()
        if (line := lines.pop(key, None)) is None:
            continue
        try:
            synsets[key], own_links = _parse(key, line)
        except (ValueError, OverflowError):
            parsed.skipped[MALFORMED] += 1
            continue
        links += own_links
        waiting += [other for _, relation, other in own_links if relation == HYPERNYM]
    if lines:
        parsed.skipped["synset with no Portuguese word at or below it"] = len(lines)
    parsed.synsets = [synsets[key] for key in sorted(synsets)]
    parsed.synset_links = [
        link for link in dict.fromkeys(links) if link[2] in synsets and link[0] != link[2]
    ]
    return parsed


def project(wordnet: ParsedSource, aligned: ParsedSource) -> None:
    """Add to `aligned` the word relations that WordNet's links between its synsets imply."""
    place = {synset.key: position for position, synset in enumerate(aligned.synsets)}
    links = [
        (place[first], relation, place[second])
        for first, relation, second in wordnet.synset_links
        if first in place and second in place
    ]
    if absent := len(place.keys() - {synset.key for synset in wordnet.synsets}):
        aligned.skipped["links of a synset that WordNet 3.0 lacks"] += absent
    pairs = word_pairs(aligned.synsets, links)
    stems = np.array([unaccented(word.lower())[:_STEM_LETTERS] for word in aligned.words])
    unrelated = np.isin(pairs["relation"], _DERIVATIONS) & (stems[pairs["a"]] != stems[pairs["b"]])
    aligned.attestations = np.concatenate([aligned.attestations, pairs[~unrelated]])
