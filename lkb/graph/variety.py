"""Answering in the spelling and the words of Portugal or of Brazil."""

from lkb.errors import InputError
from lkb.storage.database import Database
from lkb.storage.layout import LABELS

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
        own, other = ("pt-PT", "pt-BR") if name == "pt-PT" else ("pt-BR", "pt-PT")
        rows = database.rows(
            f"SELECT word, {own.lower().replace('-', '_')}, labels FROM word "
            "WHERE pt_pt IS NOT NULL OR pt_br IS NOT NULL OR labels >= 4"
        )
        marks = LABELS[own] | LABELS[other]
        self.spelling: dict[str, str] = {word: spelled for word, spelled, _ in rows if spelled}
        self._foreign = {word for word, _, labels in rows if labels & marks == LABELS[other]}

    def spell(self, word: str) -> str:
        return self.spelling.get(word, word)

    def preference(self, word: str) -> float:
        """Return the share of its confidence that `word` keeps as an answer in this variety."""
        return _FOREIGN_SHARE if word in self._foreign else 1.0
