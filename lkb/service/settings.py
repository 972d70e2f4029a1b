"""What the operator chooses. Nothing that a client sends can name a file or a folder."""

from collections.abc import Sequence
from typing import NamedTuple

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")


class Settings(NamedTuple):
    database: str | None = None
    variety: str | None = None
    token: str | None = None
    """Without one, the service has no route that edits."""
    hosts: Sequence[str] = LOOPBACK_HOSTS
    """The names that the Host header may give. If empty, any."""
    models: Sequence[str] = ()
    indexes: Sequence[str] = ()
