"""What a server holds: its settings, the network, and the queries that it offers."""

import logging
import threading
from collections.abc import Callable
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, TypeVar, cast

from fastapi import APIRouter

import lkb
from lkb.errors import LkbError
from lkb.service.queries import EDITS, QUERIES, warm_up
from lkb.service.query import Query
from lkb.service.settings import Settings

log = logging.getLogger("lkb.service")

ENTRY_POINTS = "lkb.service"
Shared = TypeVar("Shared")


class Service:
    """Each function in the entry-point group `lkb.service` is called with this, to extend it."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.kb = lkb.open(settings.database, settings.variety)
        self.queries: dict[str, type[Query]] = QUERIES | (EDITS if settings.token else {})
        """Each is served as /api/NAME."""
        self.routers: list[APIRouter] = []
        """Any other routes."""
        self.page_parts: dict[str, Path] = {}
        """Folders served as /parts/NAME. The page imports the `main.js` of each."""
        self.offers: dict[str, Any] = {}
        """What /api/service tells clients, such as the names of the models."""
        self.checks: list[Callable[[], object]] = []
        """Run before `lkb serve` listens. An LkbError stops it."""
        self.warm_ups: list[Callable[[], object]] = [lambda: warm_up(self.kb)]
        """Run in the background as `lkb serve` starts, so that the first queries are quick."""
        self._shared: dict[object, object] = {}
        self._lock = threading.RLock()
        for extension in entry_points(group=ENTRY_POINTS):
            extension.load()(self)

    def shared(self, make: Callable[["Service"], Shared]) -> Shared:
        """Return `make(self)`, which is made once."""
        with self._lock:
            if make not in self._shared:
                self._shared[make] = make(self)
            return cast(Shared, self._shared[make])

    def warm_up(self) -> None:
        for step in self.warm_ups:
            try:
                step()
            except LkbError as error:
                log.warning("%s", error)
