"""Where things are: the user's database and cache, and the files that ship with the package."""

import os
from pathlib import Path

StrPath = str | os.PathLike[str]
Stamp = tuple[int, int, int] | None

_PACKAGE = Path(__file__).parent
# A wheel holds data/ and migrations/ inside the package; a checkout holds them beside it.
_SHIPPED = _PACKAGE if (_PACKAGE / "data").is_dir() else _PACKAGE.parent
DATA = _SHIPPED / "data"
MIGRATIONS = _SHIPPED / "migrations"


def expanded(path: StrPath) -> Path:
    """Return `path` with `~` as the home folder. pathlib's own raises for a name like `~$a`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def database_path(path: StrPath | None = None) -> Path:
    """Return `path`, else `LKB_DB`, else the file in the user's data folder."""
    if chosen := path or os.environ.get("LKB_DB"):
        return expanded(chosen).absolute()
    from platformdirs import user_data_path

    return user_data_path("lkb-pt", appauthor=False) / "lkb.db"


def edits_path(database: Path) -> Path:
    """Return the file, beside the database, that holds the user's edits."""
    return database.with_name(database.name + ".edits")


def wanted_path(file: Path) -> Path:
    """Return the marker by which, on Windows, a writer asks the readers of `file` to close it."""
    return file.with_name(f".{file.name}.wanted")


def cache_path() -> Path:
    """Return `LKB_CACHE`, else the user's cache folder. Downloaded sources are kept there."""
    if chosen := os.environ.get("LKB_CACHE"):
        return expanded(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("lkb-pt", appauthor=False)


def stamp(path: str) -> Stamp:
    """Return what changes when a file is replaced, or None if it is not there."""
    try:
        status = os.stat(path)  # noqa: PTH116 (pathlib would triple the cost)
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
