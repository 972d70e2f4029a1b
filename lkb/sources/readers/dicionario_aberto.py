"""Dicionário Aberto, from 1913: `dic/entry/{form/orth, sense/{gramGrp, usg, def}}`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from lkb.pos import ADJECTIVE, ADVERB, NOUN, UNKNOWN, VERB
from lkb.sources.collector import MALFORMED, NO_WORD, NOT_A_WORD, Collector, clean_word
from lkb.sources.definitions import Extractor
from lkb.sources.files import SourceFile
from lkb.sources.labels import labels_in, whole_word_labels
from lkb.sources.markup import elements
from lkb.sources.old_spelling import OldSpelling
from lkb.sources.parsed import Definition

_CATEGORIES = {"m": NOUN, "f": NOUN, "pl": NOUN, "v": VERB, "adj": ADJECTIVE, "adv": ADVERB}
_LETTERS = re.compile(r"[^\W\d_]+")
_CATEGORY_LINE = re.compile(r"_((?:[a-z]{1,3}\.? ?){1,4})_(?: \(e der\.?\))?\.?$")
# Examples, citations, the editor's remarks, and the numbers that tell homographs apart.
_NOT_DEFINING = re.compile(r"(?:: [«_]| (?:Cf|Cp|Pl)\. |--).*|\^\d")
_SIDE_SENSE = re.compile(r"\b(?:ant|des|prov|obsol|gír|chul|pleb|burl|bras\. d[aeo]|t\. d[aeo])\b")
_MAX_DEFINITION_LENGTH = 2000
_MAX_MARKS_LENGTH = 200
# A word this common today has outgrown the mark that it had in 1913, as letramento has.
_IN_COMMON_USE = 2.0
_MAIN_SENSES = 3


class _Sense(NamedTuple):
    word: str
    pos: int
    marks: str
    text: str


@lru_cache(maxsize=1024)
def _category(abbreviations: str) -> tuple[int, bool]:
    """Return the first part of speech in "m. e adj." and the like, and if it is reflexive."""
    parts = _LETTERS.findall(abbreviations.lower())
    if not parts or parts[0] == "loc":
        return UNKNOWN, False
    return _CATEGORIES.get(parts[0], UNKNOWN), parts == ["v", "p"]


def _senses(entry: Element, word: str) -> Iterator[_Sense]:
    """Yield a sense for each line of an entry. One with no category keeps the one before it."""
    pos, reflexive = UNKNOWN, False
    for sense in entry.findall("sense"):
        if abbreviations := sense.findtext("gramGrp"):
            pos, reflexive = _category(abbreviations)
        marks = " ".join([usage.text or "" for usage in sense.findall("usg")])[:_MAX_MARKS_LENGTH]
        if (definition := sense.find("def")) is None:
            continue
        lines = (definition.text or "").split("\n")
        for child in definition:
            lines += [f"O mesmo que _{term.text}_." for term in child.iter("term") if term.text]
            lines += (child.tail or "").split("\n")[1:]
        for line in map(str.strip, lines):
            # Brackets hold an etymology, and italics open a set phrase.
            if line and line[0] not in "(_" and len(line) <= _MAX_DEFINITION_LENGTH:
                text = _NOT_DEFINING.sub("", line)
                yield _Sense(word + "-se" if reflexive else word, pos, marks, text)
            elif line[:1] == "_" and (category := _CATEGORY_LINE.match(line)):
                pos, reflexive = _category(category[1])


def _entries(files: Sequence[SourceFile], collector: Collector) -> Iterator[list[_Sense]]:
    for entry in (entry for file in files for entry in elements(file, {"entry"})):
        collector.count()
        form = entry.find("form")
        word = "" if form is None else form.findtext("orth", "").strip().lower().rstrip("!")
        if not word:
            collector.skip(MALFORMED)
        elif entry.get("geo") or entry.get("name"):
            collector.skip("proper name")
        elif "..." in word:
            collector.skip("prefix or suffix")
        elif not (senses := list(_senses(entry, word))):
            collector.skip("entry with only set phrases or an etymology")
        elif clean_word(word) is None:
            collector.skip(NOT_A_WORD)
        else:
            yield senses


def _add_relations(senses: Sequence[_Sense], spelling: OldSpelling, collector: Collector) -> None:
    headwords: dict[str, int] = defaultdict(int)
    for sense in senses:
        headwords[sense.word] |= sense.pos
    extractor = Extractor(headwords)
    is_side_sense = cache(lambda marks: bool(_SIDE_SENSE.search(marks.lower())))
    in_general_use = {sense.word for sense in senses if not is_side_sense(sense.marks)}
    earlier_senses: Counter[tuple[str, int]] = Counter()
    for word, pos, marks, text in senses:
        is_main = earlier_senses[word, pos] < _MAIN_SENSES
        earlier_senses[word, pos] += 1
        # An old, slang or local sense of an everyday word would only mislead: cão as diabo.
        if not (is_side_sense(marks) and word in in_general_use):
            for relation, other, other_pos in extractor.relations(text, pos, is_main):
                if (a := spelling.headword(word)) != (b := spelling.headword(other)):
                    collector.relate(a, relation, b, pos, other_pos)


def read(files: Sequence[SourceFile], collector: Collector) -> None:
    senses = [sense for entry in _entries(files, collector) for sense in entry]
    spelling, parsed, uses = OldSpelling(), collector.parsed, []
    _add_relations(senses, spelling, collector)
    for word, pos, marks, text in senses:
        number = collector.number(spelling.headword(word))
        marked = f"({marks}) {text}" if marks else text
        definition = spelling.text(marked.replace("_", "").rstrip("."))
        if definition and number != NO_WORD:
            parsed.definitions.append(Definition(number, pos, definition))
        uses.append((number, labels_in(marks)))
    parsed.labels = [
        (word, label)
        for word, label in whole_word_labels(uses)
        if spelling.zipf_today(parsed.words[word]) < _IN_COMMON_USE
    ]
