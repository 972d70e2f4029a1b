"""Finds and reads the sources of a build."""

from collections.abc import Iterable, Sequence

from lkb.paths import StrPath
from lkb.processes import usable_cores
from lkb.sources.catalogue import catalogue, with_needs
from lkb.sources.files import MEGABYTE, SourceFile
from lkb.sources.harvest import Harvest
from lkb.sources.locate import Missing, locate
from lkb.sources.reading import Located, read_sources, without_garbage_collection
from lkb.sources.worker import reading_aside

__all__ = ["Missing", "gather"]

# It takes longer to read than all the other default sources together.
_SLOWEST = "dicionario-aberto"
_WORTH_A_PROCESS = 2 * MEGABYTE


def _is_large(files: Iterable[SourceFile]) -> bool:
    return sum(path.stat().st_size for path in {file.path for file in files}) > _WORTH_A_PROCESS


def _read(located: Located) -> dict[str, Harvest]:
    slowest: Sequence[SourceFile] = located.get(_SLOWEST, ())
    others = {name: files for name, files in located.items() if name != _SLOWEST}
    if not _is_large(slowest) or not any(map(_is_large, others.values())) or usable_cores() == 1:
        return read_sources(located)
    with reading_aside(others) as other_harvests:
        return read_sources({_SLOWEST: slowest}) | other_harvests()


def gather(
    names: Iterable[str],
    sources_dir: StrPath | None = None,
    offline: bool = False,
    show_progress: bool = False,
) -> dict[str, Harvest | Missing]:
    """Return what each named source, and each that it needs, holds, in the catalogue's order."""
    sources = [catalogue()[name] for name in with_needs(names)]
    found = locate(sources, sources_dir, offline, show_progress)
    present = {name: files for name, files in found.items() if not isinstance(files, Missing)}
    with without_garbage_collection():
        harvests = _read(present)
    return {
        name: files if isinstance(files, Missing) else harvests[name]
        for name, files in found.items()
    }
