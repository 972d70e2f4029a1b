"""The sources that a build can read, as data/sources.toml describes them, and their downloads."""

import hashlib
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lkb.errors import InputError
from lkb.paths import DATA, cache_path

WORDNET = "wordnet-3.0"


class Download(NamedTuple):
    """A file to fetch. One with no checksum changes over time, and `size` is its upper limit."""

    name: str
    size: int
    sha256: str | None = None


class Source(NamedTuple):
    """One entry of the catalogue. The head of data/sources.toml explains each field."""

    name: str
    title: str
    licence: str
    open_licence: bool
    citation: str
    homepage: str
    reliability: float = 0.0
    votes: bool = True
    among_ten: bool = False
    counts_ten: bool = False
    parents: tuple[str, ...] = ()
    edited: bool = False
    opt_in: bool = False
    optional: bool = False
    through: str | None = None
    needs: tuple[str, ...] = ()
    reader: str = ""
    folder: str = ""
    patterns: tuple[str, ...] = ()
    installed: tuple[str, ...] = ()
    where_to_get: str = ""
    addresses: tuple[str, ...] = ()
    downloads: tuple[Download, ...] = ()

    @property
    def attribution(self) -> str:
        """The credit that goes with any use of this source's data."""
        return f"{self.title} ({self.licence}). {self.citation} {self.homepage}".strip()


def _source(name: str, entry: Mapping[str, Any]) -> Source:
    fields: dict[str, Any] = {"folder": name, "where_to_get": entry["homepage"]}
    fields |= {
        key: tuple(value) if isinstance(value, list) else value for key, value in entry.items()
    }
    fields["downloads"] = tuple(Download(*row) for row in entry.get("downloads", ()))
    return Source(name, **fields)


@cache
def catalogue() -> dict[str, Source]:
    """Return every source by name, in a fixed order."""
    entries = tomllib.loads((DATA / "sources.toml").read_text(encoding="utf-8"))
    return {name: _source(name, entry) for name, entry in entries.items()}


def _named(names: str | Iterable[str] | None) -> set[str]:
    """Return the sources meant by names as users type them; a folder stands for all in it."""
    found: set[str] = set()
    for typed in [names] if isinstance(names, str) else names or ():
        name = str(typed).strip().lower()
        meant = [source for source in catalogue().values() if name in (source.name, source.folder)]
        if not meant:
            readable = ", ".join(source.name for source in catalogue().values() if source.reader)
            raise InputError(f"unknown source {typed!r}; use one of: {readable}")
        if through := meant[0].through:
            raise InputError(f"{name} is present only as part of {through}; name that instead")
        found.update(source.name for source in meant)
    return found


def with_needs(names: Iterable[str]) -> list[str]:
    """Return the named sources and those that they need, in the catalogue's order."""
    wanted = _named(names)
    wanted.update(*(catalogue()[name].needs for name in wanted))
    return [name for name in catalogue() if name in wanted]


def select(
    only: Iterable[str] | None = (),
    without: Iterable[str] | None = (),
    also: Iterable[str] | None = (),
    open_licences: bool = False,
) -> list[str]:
    """Return the names of the sources that a build should read, in the catalogue's order."""
    sources = catalogue()
    alone, extra, left_out = _named(only), _named(also), _named(without)
    usual = {name for name, source in sources.items() if source.votes and source.reader}
    chosen = ((alone or {name for name in usual if not sources[name].opt_in}) | extra) - left_out
    if open_licences:
        closed = {name for name in chosen if not sources[name].open_licence}
        if asked_for := closed & (alone | extra):
            raise InputError(f"no open licence is stated for: {', '.join(sorted(asked_for))}")
        chosen -= closed
    for name in sorted(chosen):
        if needed := left_out.intersection(sources[name].needs):
            raise InputError(f"{name} needs {', '.join(needed)}; leave out both or neither")
    if not chosen & usual:
        raise InputError("no source of words is left to read; name at least one")
    return [name for name in sources if name in chosen]


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def download_folder(source: Source) -> Path:
    return cache_path() / "downloads" / source.name


def _is_whole(path: Path, expected: Download) -> bool:
    try:
        return checksum(path) == expected.sha256 if expected.sha256 else path.is_file()
    except OSError:
        return False


def still_to_fetch(source: Source) -> list[Download]:
    """Return the source's files that the cache lacks or holds damaged."""
    folder = download_folder(source)
    return [file for file in source.downloads if not _is_whole(folder / file.name, file)]
