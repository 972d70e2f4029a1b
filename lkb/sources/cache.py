"""The downloaded files, kept so that each is fetched once."""

import hashlib
from pathlib import Path

from lkb.paths import cache_path
from lkb.sources.catalogue import Download, Source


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
