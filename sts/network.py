"""The `kb=` argument: an open database, a path to one, or None for the default."""

from functools import lru_cache
from pathlib import Path

from lkb import KnowledgeBase
from lkb.paths import StrPath, database_path

Network = KnowledgeBase | StrPath | None


@lru_cache(maxsize=4)
def _opened(path: Path) -> KnowledgeBase:
    return KnowledgeBase(path)


def open_network(kb: Network) -> KnowledgeBase:
    """A database named by path is opened once, so that its caches serve every later call."""
    return kb if isinstance(kb, KnowledgeBase) else _opened(database_path(kb))
