"""What the operator chooses. Nothing that a client sends can name a file or a folder."""

import ipaddress
from collections.abc import Sequence
from pathlib import Path

from pydantic import ConfigDict, NonNegativeInt
from pydantic.dataclasses import dataclass

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1")


def is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name.strip("[]")).is_loopback
    except ValueError:
        return name.lower() == "localhost"


@dataclass(frozen=True, config=ConfigDict(extra="forbid", hide_input_in_errors=True))
class Settings:
    """The options of `lkb serve` that `create_app` takes too."""

    database: str | Path | None = None
    variety: str | None = None
    token: str | None = None
    """Without one, the service has no route that edits."""
    hosts: Sequence[str] = LOOPBACK_HOSTS
    """The names that the Host header may give. If empty, any."""
    models: Sequence[str | Path] = ()
    indexes: Sequence[str | Path] = ()
    engines: NonNegativeInt = 0
    """Processes for large batches and files. With none, those run in threads."""
