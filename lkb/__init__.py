"""A lexical knowledge base of Portuguese: `lkb.build()` makes it, and `lkb.open()` queries it."""

from collections.abc import Iterable

from lkb.errors import (
    DatabaseError,
    InputError,
    InputWarning,
    LimitError,
    LkbError,
    ModelError,
    SourceError,
    TableError,
)
from lkb.knowledge_base import KnowledgeBase
from lkb.paths import StrPath, database_path
from lkb.records import (
    AnalysedToken,
    Edit,
    Entry,
    Form,
    GraphStats,
    Link,
    Related,
    SourceInfo,
    SourceOutcome,
    Substitute,
)
from lkb.senses.records import Chain, CommonHypernym, Neighbour, Sense, Step

__all__ = [
    "AnalysedToken",
    "Chain",
    "CommonHypernym",
    "DatabaseError",
    "Edit",
    "Entry",
    "Form",
    "GraphStats",
    "InputError",
    "InputWarning",
    "KnowledgeBase",
    "LimitError",
    "Link",
    "LkbError",
    "ModelError",
    "Neighbour",
    "Related",
    "Sense",
    "SourceError",
    "SourceInfo",
    "SourceOutcome",
    "Step",
    "Substitute",
    "TableError",
    "build",
    "open",
]


def open(path: StrPath | None = None, variety: str | None = None) -> KnowledgeBase:
    """Open the database at `path`, else at `LKB_DB`, else in the user's data folder."""
    return KnowledgeBase(path, variety)


def build(
    path: StrPath | None = None,
    *,
    sources_dir: StrPath | None = None,
    offline: bool = False,
    only: Iterable[str] = (),
    without: Iterable[str] = (),
    also: Iterable[str] = (),
    open_licences: bool = False,
    show_progress: bool = False,
) -> list[SourceOutcome]:
    """Build the database from the sources, and return what became of each.

    `also` adds sources that are too large to be read unasked.
    """
    from lkb.builder.pipeline import Request, run

    return run(
        Request(
            database_path(path),
            sources_dir,
            offline,
            only,
            without,
            also,
            open_licences,
            show_progress,
        )
    )
