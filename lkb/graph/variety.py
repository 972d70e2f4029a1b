"""Answering in the spelling and the words of Portugal or of Brazil."""

from typing import Any

from lkb.errors import InputError
from lkb.storage.database import Database
from lkb.storage.layout import LABELS, VARIETY_MASK

_NAMES = {"pt-pt": "pt-PT", "pt": "pt-PT", "pt-br": "pt-BR", "br": "pt-BR"}
_FOREIGN_SHARE = 0.4


def parse_variety(name: str | None) -> str | None:
    if name is None:
        return None
    variety = _NAMES.get(str(name).strip().lower().replace("_", "-"))
    if variety is None:
        raise InputError(f"unknown variety {name!r}; use pt-PT or pt-BR")
    return variety


class Variety:
    def __init__(self, database: Database, name: str) -> None:
        own, other = (1, "pt-BR") if name == "pt-PT" else (2, "pt-PT")
        rows: list[Any] = database.varieties()
        self.name, self.other = name, other
        self.spelling: dict[str, str] = {row[0]: row[own] for row in rows if row[own]}
        self._foreign = {row[0] for row in rows if row[3] & VARIETY_MASK == LABELS[other]}

    def spell(self, word: str) -> str:
        if word[:1].isupper() and (spelled := self.spelling.get(word.lower())):
            return word[0] + spelled[1:] if word[1:].islower() else word
        return self.spelling.get(word, word)

    def preference(self, word: str) -> float:
        """Return the share of its confidence that `word` keeps as an answer in this variety."""
        return _FOREIGN_SHARE if word.lower() in self._foreign else 1.0
