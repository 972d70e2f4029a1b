"""Runs the readers on files that have been found."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module

from lkb.sources.catalogue import WORDNET, catalogue
from lkb.sources.collector import MALFORMED, Collector
from lkb.sources.files import SourceFile
from lkb.sources.harvest import Harvest
from lkb.sources.projection import project
from lkb.sources.wordnet import read_wordnet

Located = Mapping[str, Sequence[SourceFile]]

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


def read_source(name: str, files: Sequence[SourceFile]) -> Harvest:
    """Read one source on its own, so with no relations from WordNet."""
    collector = Collector()
    import_module(f"lkb.sources.readers.{catalogue()[name].reader}").read(files, collector)
    with _within_limits(files):
        harvest = collector.finish()
    malformed = harvest.skipped[MALFORMED]
    usable = len(harvest.attestations) or harvest.synsets or harvest.definitions
    if not usable or malformed > max(_TOLERATED_BAD_ROWS, harvest.rows_read / 2):
        reasons = "".join(f"; {reason}: {count:,}" for reason, count in harvest.skipped.items())
        raise files[0].error(f"cannot be read as {name} (rows: {harvest.rows_read:,}{reasons})")
    return harvest


def read_sources(located: Located) -> dict[str, Harvest]:
    harvests = {
        name: read_source(name, files) for name, files in located.items() if name != WORDNET
    }
    if WORDNET in located:
        aligned = [name for name in harvests if WORDNET in catalogue()[name].needs]
        keys = {synset.key for name in aligned for synset in harvests[name].synsets}
        harvests[WORDNET] = read_wordnet(located[WORDNET], keys)
        for name in aligned:
            with _within_limits(located[name]):
                project(harvests[WORDNET], harvests[name])
    return harvests
