"""What the parts of `KnowledgeBase` share: the current snapshot, and checks on arguments."""

from abc import ABC, abstractmethod

from lkb.errors import InputError
from lkb.graph.lookup import RelationNames
from lkb.graph.snapshot import Snapshot
from lkb.relations import Relations


def relation_names(relations: Relations) -> RelationNames:
    return relations if relations is None or isinstance(relations, str) else tuple(relations)


def checked_count(name: str, value: int | None) -> int | None:
    if value is None:
        return None
    if not hasattr(value, "__index__") or value < 0:
        raise InputError(f"{name} must be a whole number from 0, not {value!r}")
    return min(int(value), 1 << 30)


class Facade(ABC):
    variety: str | None

    @abstractmethod
    def snapshot(self) -> Snapshot: ...
