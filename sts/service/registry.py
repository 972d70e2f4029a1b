"""The models and indexes that the operator offers. Clients choose by name, never by path."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Generic, TypeVar

from lkb.errors import InputError
from lkb.paths import expanded
from lkb.service.service import Service
from sts.models.systems import DEFAULT_MODEL, SHIPPED

if TYPE_CHECKING:
    from sts.models.scorer import Scorer
    from sts.search.index import Index

Item = TypeVar("Item")


class Registry(ABC, Generic[Item]):
    """A folder goes by its last name, and the first item is the default. Each opens when needed."""

    option: str
    setting: str
    built_in: Sequence[str] = ()

    def __init__(self, service: Service) -> None:
        self._kb, self.places = service.kb, dict[str, str]()
        for place in map(str, getattr(service.settings, self.setting)):
            name = expanded(place).resolve().name
            if self.places.setdefault(name, place) != place:
                raise InputError(f"two of --{self.option} are called {name!r}; rename one")
        self._chosen = list(self.places)
        self.places |= {name: name for name in self.built_in if name not in self.places}
        self._locks = {name: threading.Lock() for name in self.places}
        self._opened: dict[str, tuple[Hashable, Item]] = {}

    @abstractmethod
    def _open(self, place: str) -> Item: ...

    def _revision(self, place: str) -> Hashable:
        """Return what changes when the item must be opened again."""
        return None

    def open_chosen(self) -> None:
        for name in self._chosen:
            self.get(name)

    def get(self, name: str | None) -> Item:
        if not self.places:
            raise InputError(f"this server has no {self.option}; start it with --{self.option} DIR")
        if name is None:
            name = next(iter(self.places))
        elif name not in self.places:
            # In a query string, the + of cosine+ stands for a space.
            if (with_plus := name.replace(" ", "+")) not in self.places:
                choices = ", ".join(self.places)
                raise InputError(f"unknown {self.option} {name!r}; use one of: {choices}")
            name = with_plus
        with self._locks[name]:
            revision = self._revision(self.places[name])
            if name not in self._opened or self._opened[name][0] != revision:
                self._opened[name] = revision, self._open(self.places[name])
            return self._opened[name][1]


class Models(Registry["Scorer"]):
    option, setting = "model", "models"
    built_in = (DEFAULT_MODEL, *SHIPPED)

    def _open(self, place: str) -> "Scorer":
        from sts.models.loading import scorer_for

        return scorer_for(place, self._kb)

    def warm_up(self) -> None:
        self.get(None).explain("O cão corre no parque.", "Um animal anda pelo jardim.")


class Indexes(Registry["Index"]):
    option, setting = "index", "indexes"

    def _open(self, place: str) -> "Index":
        from sts.search.index import Index

        return Index.load(place, kb=self._kb)

    def warm_up(self) -> None:
        for name in self.places:
            self.get(name).search("Como posso pedir ajuda?")

    def _revision(self, place: str) -> Hashable:
        from sts.search.storage import revision

        return revision(place)
