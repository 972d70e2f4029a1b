"""Wikcionário as Wiktextract exports it, streamed: one JSON object for each entry."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import orjson

from lkb.pos import ADJECTIVE, ADVERB, NOUN, UNKNOWN, VERB
from lkb.relations import BY_NAME
from lkb.sources.collector import MALFORMED, NO_WORD, NOT_A_WORD, OTHER_LANGUAGE, Collector
from lkb.sources.files import SourceFile
from lkb.sources.labels import labels_in, whole_word_labels
from lkb.sources.parsed import Definition

_POS = {"noun": NOUN, "verb": VERB, "adj": ADJECTIVE, "adv": ADVERB}
_LISTS = {
    "synonyms": "synonym",
    "antonyms": "antonym",
    "hypernyms": "hypernym",
    "hyponyms": "hyponym",
    "holonyms": "part-of",
    "meronyms": "has-part",
}
# Entries list their own diminutives and the like among their synonyms.
_OWN_FORM = re.compile("diminutiv|augmentativ|aumentativ|superlativ|comparativ|feminin|plural")


def _items(record: dict[str, Any], key: str, kind: type) -> list[Any]:
    values = record.get(key)
    return [value for value in values if isinstance(value, kind)] if type(values) is list else []


def _tags(record: dict[str, Any]) -> str:
    return " ".join(_items(record, "tags", str) + _items(record, "raw_tags", str))


def _lemma_entries(files: Sequence[SourceFile], collector: Collector) -> Iterator[dict[str, Any]]:
    for line in (line for file in files for line in file.lines()):
        collector.count()
        try:
            entry = orjson.loads(line)
        except orjson.JSONDecodeError:
            entry = None
        if not isinstance(entry, dict):
            collector.skip(MALFORMED)
        elif "redirect" in entry:
            collector.skip("redirect")
        elif not isinstance(entry.get("word"), str):
            collector.skip(MALFORMED)
        elif entry.get("lang_code") != "pt":
            collector.skip(OTHER_LANGUAGE)
        elif "form-of" in _tags(entry) or (_items(entry, "senses", dict) and not _senses(entry)):
            collector.skip("inflected form")
        elif collector.number(entry["word"]) == NO_WORD:
            collector.skip(NOT_A_WORD)
        else:
            yield entry


def _senses(entry: dict[str, Any]) -> list[dict[str, Any]]:
    return [sense for sense in _items(entry, "senses", dict) if "form-of" not in _tags(sense)]


def _add_lists(word: str, pos: int, record: dict[str, Any], collector: Collector) -> None:
    for key, relation in _LISTS.items():
        for item in _items(record, key, dict):
            if _OWN_FORM.search(_tags(item).lower()):
                collector.skip("diminutive or other form of the same word")
            elif isinstance(item.get("word"), str):
                collector.relate(word, BY_NAME[relation].code, item["word"], pos, pos)
            else:
                collector.skip(NOT_A_WORD)


def read(files: Sequence[SourceFile], collector: Collector) -> None:
    uses = []
    for entry in _lemma_entries(files, collector):
        word, pos = entry["word"], _POS.get(str(entry.get("pos")), UNKNOWN)
        number = collector.number(word)
        _add_lists(word, pos, entry, collector)
        for sense in _senses(entry):
            _add_lists(word, pos, sense, collector)
            uses.append((number, labels_in(_tags(sense))))
            # A nested sense repeats its parents' glosses before its own.
            for gloss in _items(sense, "glosses", str)[-1:]:
                collector.parsed.definitions.append(Definition(number, pos, gloss))
    collector.parsed.labels = whole_word_labels(uses)
