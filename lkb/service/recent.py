"""Recent replies to look-ups, kept until the network changes."""

import gc
from collections.abc import Hashable

from starlette.responses import Response

from lkb import KnowledgeBase
from lkb.service.limits import MEGABYTE

_CAPACITY = 24 * MEGABYTE
_BYTES_AROUND_A_REPLY = 700


class RecentReplies:
    """It starts afresh when full, so memory stays flat. Only the event loop uses it."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb, self._revision = kb, kb.revision
        self._replies: dict[Hashable, Response] = {}
        self._size = 0

    def _forget(self) -> None:
        self._replies.clear()
        self._size = 0

    def get(self, name: str, query_string: bytes) -> Response | None:
        if (revision := self._kb.revision) != self._revision:
            self._revision = revision
            self._forget()
            gc.collect()  # The last network's caches and file are held by reference cycles.
        return self._replies.get((name, query_string))

    def keep(self, name: str, query_string: bytes, response: Response) -> None:
        """Call it straight after `get` missed, with no `await` between."""
        if self._size > _CAPACITY:
            self._forget()
        self._size += len(query_string) + len(response.body) + _BYTES_AROUND_A_REPLY
        self._replies[name, query_string] = response
