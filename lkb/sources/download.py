"""Fills the cache with the files of sources, trying each of their addresses in turn."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock, Timeout
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TransferSpeedColumn

from lkb.errors import InputError, SourceError
from lkb.sources.catalogue import Download, Source, download_folder, still_to_fetch
from lkb.sources.files import MEGABYTE, members
from lkb.sources.transfer import Client, download_wheel, host_of, save

_FILES_AT_ONCE = 4
_MAX_ARCHIVE_BYTES = 100 * MEGABYTE
_PIP = "pip:"


def _mirror() -> str | None:
    if not (mirror := os.environ.get("LKB_MIRROR", "").strip().rstrip("/")):
        return None
    with suppress(ValueError):
        if urlsplit(mirror).scheme in ("http", "https") and host_of(mirror):
            return mirror
    raise InputError("LKB_MIRROR must be an address that begins with http:// or https://")


class _Fetch:
    """The fetching of one source."""

    def __init__(self, source: Source, client: Client, advance: Callable[[int], None]) -> None:
        self._source, self._client, self._advance = source, client, advance
        self._folder = download_folder(source)
        self._scratch = self._folder / ".archives"

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Wait for any other build fetching this source, and clear what a killed one left."""
        self._folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._folder / ".lock")
        while not lock.is_locked:
            if self._client.cancelled.is_set():
                raise SourceError("cancelled")
            with suppress(Timeout):
                lock.acquire(timeout=0.5)
        try:
            shutil.rmtree(self._scratch, ignore_errors=True)
            yield
        finally:
            shutil.rmtree(self._scratch, ignore_errors=True)
            lock.release()

    def _from_archive(self, archive: Path, wanted: Sequence[Download]) -> None:
        try:
            inside = {member.stored_name.name: member for member in members(archive)}
        except SourceError:
            raise SourceError(f"{archive.name} is not a whole zip file") from None
        for file in wanted:
            if file.name not in inside:
                raise SourceError(f"{archive.name} does not hold {file.name}")
            save(inside[file.name].blocks(), file, self._folder / file.name)

    def _from_address(self, address: str, wanted: Sequence[Download]) -> None:
        last_part = address.rpartition("/")[2]
        if address.startswith(_PIP):
            requirement, _, sha256 = address.removeprefix(_PIP).partition("#")
            self._from_archive(download_wheel(requirement, sha256, self._scratch), wanted)
        elif last_part.endswith(".zip"):
            archive, limit = self._scratch / last_part, Download(last_part, _MAX_ARCHIVE_BYTES)
            self._client.download(address, limit, archive, self._advance)
            self._from_archive(archive, wanted)
        elif len(self._source.downloads) == 1:  # Its host may have renamed it.
            self._each_file(address, wanted)
        else:
            self._each_file(address, [f for f in wanted if last_part in ("{name}", f.name)])

    def _each_file(self, address: str, wanted: Sequence[Download]) -> None:
        def fetch(file: Download) -> None:
            url = address.replace("{name}", file.name)
            self._client.download(url, file, self._folder / file.name, self._advance)

        # After the first failure, map cancels the files that have not been started.
        with ThreadPoolExecutor(_FILES_AT_ONCE) as pool:
            list(pool.map(fetch, wanted))

    def run(self, addresses: Sequence[str]) -> str | None:
        """Return why the source could not be fetched, or None once its files are in the cache."""
        failures: dict[str, None] = {}
        try:
            with self._alone():
                for address in addresses:
                    if not (wanted := still_to_fetch(self._source)):
                        return None
                    try:
                        self._from_address(address, wanted)
                    except SourceError as error:
                        place = "pip" if address.startswith(_PIP) else host_of(address)
                        failures[f"{place}: {error}"] = None
        except OSError as error:
            return f"cannot write to {self._folder}: {error.strerror}"
        return f"download failed ({'; '.join(failures)})" if still_to_fetch(self._source) else None


def fetch(sources: Sequence[Source], show_progress: bool) -> dict[str, str | None]:
    """Fetch sources side by side. Return, for each, None or why it could not be fetched."""
    mirror, client = _mirror(), Client()
    columns = ("{task.description}", BarColumn(), DownloadColumn(), TransferSpeedColumn())
    console = Console(stderr=True, quiet=not show_progress)
    console.print(f"Downloading {', '.join(source.name for source in sources)}", highlight=False)
    with_bars = show_progress and console.is_terminal
    progress = Progress(*columns, console=console, transient=True, disable=not with_bars)

    def fetch_one(source: Source) -> str | None:
        total = sum(file.size for file in source.downloads if file.sha256) or None
        task = progress.add_task(source.name, total=total)
        addresses = [f"{mirror}/{source.folder}/{{name}}"] if mirror else source.addresses
        try:
            return _Fetch(source, client, partial(progress.advance, task)).run(addresses)
        finally:
            progress.remove_task(task)

    with progress, ThreadPoolExecutor(len(sources)) as pool:
        try:
            names = (source.name for source in sources)
            return dict(zip(names, pool.map(fetch_one, sources), strict=True))
        finally:
            client.cancelled.set()  # After Ctrl-C, the threads stop at their next block.
