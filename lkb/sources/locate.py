"""Finds each source's files: in the user's folder, else the cache, else by downloading them."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lkb.errors import InputError, SourceError
from lkb.paths import StrPath, cache_path, expanded
from lkb.sources.catalogue import Source, download_folder, still_to_fetch
from lkb.sources.files import SourceFile, find_files


class Missing(NamedTuple):
    reason: str
    where_to_get: str
    where_to_put: str


def _cached(source: Source) -> list[SourceFile]:
    names = sorted((file.name for file in source.downloads), key=str.lower)
    return [SourceFile(download_folder(source) / name) for name in names]


def _on_this_machine(source: Source, folder: Path, use_installed: bool) -> list[SourceFile]:
    if own := find_files(folder, source.patterns):
        return own
    if source.optional and any(folder.glob("[!.]*")):
        raise SourceError(
            f"{folder} holds no file named {source.patterns[0]}, plain or in .zip, .tar, .gz, .bz2 "
            "or .xz form; unpack or rename what is there"
        )
    if source.downloads and not still_to_fetch(source):
        return _cached(source)
    installed = filter(Path.is_file, map(Path, source.installed if use_installed else ()))
    return [SourceFile(path) for path in installed][:1]


def locate(
    sources: Sequence[Source], sources_dir: StrPath | None, offline: bool, show_progress: bool
) -> dict[str, list[SourceFile] | Missing]:
    root = expanded(sources_dir) if sources_dir else cache_path() / "sources"
    if sources_dir and not root.is_dir():
        raise InputError(f"the sources folder {sources_dir} does not exist, or is not a folder")
    # A build from a named folder must not depend on which system packages are installed.
    found = {
        source.name: _on_this_machine(source, root / source.folder, use_installed=not sources_dir)
        for source in sources
    }
    to_fetch = [source for source in sources if source.downloads and not found[source.name]]
    failures: dict[str, str | None] = {
        source.name: f"offline, and no {source.patterns[0]} was found" for source in to_fetch
    }
    if to_fetch and not offline:
        from lkb.sources.download import fetch

        failures = fetch(to_fetch, show_progress)
        found |= {source.name: _cached(source) for source in to_fetch if not failures[source.name]}
    return {
        source.name: found[source.name]
        or Missing(
            failures.get(source.name) or "not supplied",
            source.where_to_get,
            str(root / source.folder),
        )
        for source in sources
    }
