"""Fetches one file over HTTP or through pip, and keeps it only if it is whole."""

import hashlib
import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import requests
import urllib3

from lkb.errors import SourceError
from lkb.io.files import replacing_file
from lkb.sources.catalogue import Download, checksum

CONNECT_SECONDS = 3.0
READ_SECONDS = 10.0
PAUSES = (0.3, 1.0)
"""Seconds to wait before the second attempt and the third."""

_PIP_SECONDS = 600
_BLOCK_BYTES = 1 << 16
_GZIP_START = b"\x1f\x8b"
_WORTH_RETRYING = frozenset({408, 429, 500, 502, 503, 504})


class _PassingError(SourceError):
    """A failure that another attempt may not meet."""


class _NoConnectionError(_PassingError):
    pass


def save(blocks: Iterable[bytes], expected: Download, target: Path) -> None:
    """Write `target`, unless the content is larger than expected or fails its checksum."""
    digest, size = hashlib.sha256(), 0
    with replacing_file(target) as draft, draft.open("wb") as file:
        for block in blocks:
            if not size and target.suffix == ".gz" and not block.startswith(_GZIP_START):
                raise SourceError(f"{expected.name} is not a gzip file")
            size += len(block)
            if size > expected.size:
                raise SourceError(f"{expected.name} is larger than {expected.size:,} bytes")
            digest.update(block)
            file.write(block)
        if not size or (expected.sha256 and size < expected.size):
            raise _PassingError(f"{expected.name} is cut short, so its checksum cannot match")
        if expected.sha256 not in (None, digest.hexdigest()):
            raise SourceError(f"{expected.name} has the wrong checksum")


def host_of(url: str) -> str:
    """Return the host and port, leaving out any password that a mirror's address holds."""
    return urlsplit(url).netloc.rpartition("@")[2]


class Client:
    """Downloads for many threads. A host that has never answered is given up on once."""

    def __init__(self) -> None:
        self.cancelled = threading.Event()
        self._unreachable: dict[str, str] = {}
        self._answered: set[str] = set()

    def _silence(self, host: str, why: str) -> SourceError:
        if host in self._answered:
            return _PassingError(why)
        return SourceError(self._unreachable.setdefault(host, why))

    def _blocks(self, url: str, advance: Callable[[int], None]) -> Iterator[bytes]:
        host, name, received = host_of(url), url.rpartition("/")[2], 0
        # A server may label a .gz file as gzip-encoded; it must be stored still compressed.
        decode = not name.endswith(".gz")
        try:
            response = requests.get(
                url,
                stream=True,
                timeout=(CONNECT_SECONDS, READ_SECONDS),
                headers={"Accept-Encoding": "gzip" if decode else "identity"},
            )
        except requests.Timeout:
            raise self._silence(host, "no answer") from None
        except requests.exceptions.SSLError:
            raise self._silence(host, "TLS failed") from None
        except requests.ConnectionError:
            raise _NoConnectionError("cannot connect") from None
        except (requests.RequestException, ValueError) as error:
            raise SourceError(f"the request failed ({type(error).__name__})") from None
        self._answered.add(host)
        with response:
            if response.status_code != 200:
                kind = _PassingError if response.status_code in _WORTH_RETRYING else SourceError
                raise kind(f"HTTP {response.status_code} for {name}")
            response.raw.enforce_content_length = True
            try:
                for block in response.raw.stream(_BLOCK_BYTES, decode_content=decode):
                    if self.cancelled.is_set():
                        raise SourceError("cancelled")
                    received += len(block)
                    advance(len(block))
                    yield block
            except urllib3.exceptions.HTTPError as error:
                advance(-received)
                if isinstance(error, urllib3.exceptions.TimeoutError):
                    raise _PassingError(f"{name} stalled") from None
                raise _PassingError(f"{name} is cut short") from None

    def download(
        self, url: str, expected: Download, target: Path, advance: Callable[[int], None]
    ) -> None:
        host = host_of(url)
        for pause in (*PAUSES, None):
            if self.cancelled.is_set():
                raise SourceError("cancelled")
            if host in self._unreachable and host not in self._answered:
                raise SourceError(self._unreachable[host])
            try:
                return save(self._blocks(url, advance), expected, target)
            except _PassingError as error:
                if pause is None:
                    if isinstance(error, _NoConnectionError):
                        self._unreachable[host] = str(error)
                    raise SourceError(str(error)) from None
                self.cancelled.wait(pause)
        return None


def pip_command() -> list[str]:
    """Return a way to run pip, also in an environment without it, such as uv's or pipx's."""
    if sys.executable and find_spec("pip"):
        return [sys.executable, "-P", "-m", "pip"]
    if sys.executable and (ensurepip := find_spec("ensurepip")) and ensurepip.origin:
        for bundled in Path(ensurepip.origin).parent.glob("_bundled/pip-*.whl"):
            return [sys.executable, str(bundled / "pip")]
    if program := shutil.which("pip3") or shutil.which("pip"):
        return [program]
    raise SourceError("not installed")


def download_wheel(requirement: str, sha256: str, folder: Path) -> Path:
    """Fetch a wheel from the index that the user's pip is set up for. None of its code is run."""
    options = (
        "--no-deps --only-binary=:all: --ignore-requires-python --no-input --quiet "
        f"--disable-pip-version-check --retries=1 --timeout={READ_SECONDS}"
    )
    try:
        result = subprocess.run(
            [*pip_command(), "download", *options.split(), "--dest", str(folder), requirement],
            # That setting guards against installing, which this does not do.
            env=os.environ | {"PIP_REQUIRE_VIRTUALENV": "0"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PIP_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise SourceError(f"did not run to its end ({type(error).__name__})") from None
    if result.returncode or not (wheel := next(folder.glob("*.whl"), None)):
        raise SourceError(f"could not download {requirement}")
    if checksum(wheel) != sha256:
        raise SourceError(f"{wheel.name} has the wrong checksum")
    return wheel
