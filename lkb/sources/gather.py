"""Finds the sources of a build, and runs their readers."""

import gc
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from importlib import import_module

from lkb.paths import StrPath
from lkb.processes import ONE_THREAD, process_pool, usable_cores
from lkb.sources.catalogue import WORDNET, catalogue, with_needs
from lkb.sources.collector import MALFORMED, Collector
from lkb.sources.files import MEGABYTE, SourceFile
from lkb.sources.locate import Missing, locate
from lkb.sources.parsed import ParsedSource
from lkb.sources.wordnet import align_by_ili, project, read_wordnet

__all__ = ["Missing", "gather"]

Located = Mapping[str, Sequence[SourceFile]]

# It takes longer to read than all the other default sources together.
_SLOWEST = "dicionario-aberto"
_WORTH_A_PROCESS = 2 * MEGABYTE
# A few bad rows are counted and skipped. Past this many, a file that is mostly bad is refused.
_TOLERATED_BAD_ROWS = 100


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """Readers make millions of objects and no cycles, so collecting would only cost time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def _within_limits(files: Sequence[SourceFile]) -> Iterator[None]:
    try:
        yield
    except OverflowError as error:
        raise files[0].error(str(error)) from None


def read_source(name: str, files: Sequence[SourceFile]) -> ParsedSource:
    """Read one source on its own, so with no relations from WordNet."""
    collector = Collector()
    import_module(f"lkb.sources.readers.{catalogue()[name].reader}").read(files, collector)
    with _within_limits(files):
        parsed = collector.finish()
    malformed = parsed.skipped[MALFORMED]
    usable = len(parsed.attestations) or parsed.synsets or parsed.definitions
    if not usable or malformed > max(_TOLERATED_BAD_ROWS, parsed.rows_read / 2):
        reasons = "".join(f"; {reason}: {count:,}" for reason, count in parsed.skipped.items())
        raise files[0].error(f"cannot be read as {name} (rows: {parsed.rows_read:,}{reasons})")
    return parsed


def read_sources(located: Located) -> dict[str, ParsedSource]:
    parsed_sources = {
        name: read_source(name, files) for name, files in located.items() if name != WORDNET
    }
    if WORDNET not in located:
        return parsed_sources
    aligned, keys = [], set[str]()
    for name, parsed in parsed_sources.items():
        if parsed.interlingual:
            align_by_ili(located[WORDNET], parsed)
            keys.update(parsed.interlingual)
        elif WORDNET in catalogue()[name].needs:
            keys.update(synset.key for synset in parsed.synsets)
        else:
            continue
        aligned.append(name)
    parsed_sources[WORDNET] = read_wordnet(located[WORDNET], keys)
    for name in aligned:
        with _within_limits(located[name]):
            project(parsed_sources[WORDNET], parsed_sources[name])
    return parsed_sources


def _is_large(files: Iterable[SourceFile]) -> bool:
    return sum(path.stat().st_size for path in {file.path for file in files}) > _WORTH_A_PROCESS


def _read_on_two_cores(located: Located) -> dict[str, ParsedSource]:
    slowest = located.get(_SLOWEST, ())
    others = {name: files for name, files in located.items() if name != _SLOWEST}
    if not _is_large(slowest) or not any(map(_is_large, others.values())) or usable_cores() == 1:
        return read_sources(located)
    with process_pool(1, prepare=gc.disable, env=ONE_THREAD) as pool:
        try:
            aside = pool.submit(read_sources, others)
            return read_sources({_SLOWEST: slowest}) | aside.result()
        except BrokenExecutor:  # As when it could not start, or memory ran out.
            return read_sources(located)


def gather(
    names: Iterable[str],
    sources_dir: StrPath | None = None,
    offline: bool = False,
    show_progress: bool = False,
) -> dict[str, ParsedSource | Missing]:
    """Return what each named source, and each that it needs, holds, in the catalogue's order."""
    sources = [catalogue()[name] for name in with_needs(names)]
    found = locate(sources, sources_dir, offline, show_progress)
    present = {name: files for name, files in found.items() if not isinstance(files, Missing)}
    with without_garbage_collection():
        parsed_sources = _read_on_two_cores(present)
    # Only its own file says that a wordnet takes its relations from Princeton's.
    if WORDNET not in found and any(parsed.interlingual for parsed in parsed_sources.values()):
        return gather([*found, WORDNET], sources_dir, offline, show_progress)
    return {
        name: files if isinstance(files, Missing) else parsed_sources[name]
        for name, files in found.items()
    }
