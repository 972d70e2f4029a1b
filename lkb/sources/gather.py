"""Finds and reads the sources of a build."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from lkb.errors import InputError, SourceError
from lkb.paths import StrPath, cache_path
from lkb.sources.catalogue import WORDNET, catalogue, with_needs
from lkb.sources.collector import Collector
from lkb.sources.files import SourceFile, find_files
from lkb.sources.harvest import Harvest
from lkb.sources.projection import project
from lkb.sources.wordnet import read_wordnet


class Missing(NamedTuple):
    reason: str
    where_to_get: str
    where_to_put: str


def read_source(name: str, files: Sequence[SourceFile]) -> Harvest:
    collector = Collector()
    import_module(f"lkb.sources.readers.{catalogue()[name].reader}").read(files, collector)
    harvest = collector.finish()
    if not harvest.words:
        raise SourceError(f"{files[0]} holds no row that can be read as {name}")
    return harvest


def gather(
    names: Iterable[str],
    sources_dir: StrPath | None = None,
    offline: bool = False,
    show_progress: bool = False,
) -> dict[str, Harvest | Missing]:
    """Return what each named source, and each that it needs, holds, in the catalogue's order."""
    if sources_dir and not Path(sources_dir).is_dir():
        raise InputError(f"the sources folder {sources_dir} does not exist")
    root = Path(sources_dir) if sources_dir else cache_path() / "sources"
    results: dict[str, Harvest | Missing] = {}
    aligned = []
    for name in sorted(with_needs(names), key=lambda name: name == WORDNET):
        source = catalogue()[name]
        if not (files := find_files(root / source.folder, source.patterns)):
            results[name] = Missing("not found", source.where_to_get, str(root / source.folder))
        elif name == WORDNET:
            keys = {synset.key for harvest in aligned for synset in harvest.synsets}
            results[name] = wordnet = read_wordnet(files, keys)
            for harvest in aligned:
                project(wordnet, harvest)
        else:
            results[name] = harvest = read_source(name, files)
            if source.needs:
                aligned.append(harvest)
    return {name: results[name] for name in catalogue() if name in results}
