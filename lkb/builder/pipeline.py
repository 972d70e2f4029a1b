"""A build from start to end: which sources to read, the stages, and replacing the file safely."""

import gc
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from lkb.builder import rows
from lkb.builder.confidence import confidence
from lkb.builder.network import both_directions
from lkb.builder.vocabulary import make_vocabulary
from lkb.builder.votes import merge
from lkb.errors import DamagedDatabaseError, DatabaseError, SourceError
from lkb.io.files import replacing_file
from lkb.paths import StrPath
from lkb.records import SourceOutcome
from lkb.sources.catalogue import catalogue, select
from lkb.sources.gather import Missing, gather
from lkb.sources.harvest import Harvest
from lkb.sources.own import OWN_SOURCE, own_harvest
from lkb.storage import schema
from lkb.storage.database import Database
from lkb.storage.opening import has_our_header
from lkb.storage.writer import write_database


@dataclass(frozen=True)
class Request:
    path: Path
    sources_dir: StrPath | None
    offline: bool
    only: Iterable[str]
    without: Iterable[str]
    also: Iterable[str]
    open_licences: bool
    show_progress: bool

    def say(self, message: str) -> None:
        if self.show_progress:
            print(message, file=sys.stderr)


@contextmanager
def _sole_builder(path: Path, say: Callable[[str], None]) -> Iterator[None]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(path.with_name(f".{path.name}.lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            say(f"Waiting for another build of {path}")
            lock.acquire()
    except OSError as error:
        raise DatabaseError(f"cannot write in {path.parent}: {error.strerror}") from error
    try:
        yield
    finally:
        lock.release()


def _current_sources(path: Path) -> list[str]:
    """Return the sources of the file that the build replaces, which must be one of ours."""
    if not path.exists() or (path.is_file() and path.stat().st_size == 0):
        return []
    if not path.is_file() or not has_our_header(path):
        raise DatabaseError(f"{path} is not an lkb database; move it away, or name another file")
    try:
        database = Database(path)
    except DamagedDatabaseError:
        return []
    database.close()
    return [source.name for source in database.sources if source.name in catalogue()]


def _advice(missing: Missing) -> str:
    return (
        f"{missing.reason}. Get it from {missing.where_to_get} and put it in {missing.where_to_put}"
    )


def _check_enough(found: Mapping[str, Harvest | Missing], current: list[str], path: Path) -> None:
    missing = {name: result for name, result in found.items() if isinstance(result, Missing)}
    if lost := [name for name in current if name in missing]:
        advice = "".join(f"\n  {name}: {_advice(missing[name])}" for name in lost)
        options = " ".join(f"--without {name}" for name in lost if catalogue()[name].votes)
        raise SourceError(
            f"{path} is unchanged, as this build would lose sources that it has:{advice}\n"
            f"To build it anyway, leave them out by name: {options}"
        )
    if not any(isinstance(result, Harvest) and result.words for result in found.values()):
        advice = "".join(f"\n  {name}: {_advice(result)}" for name, result in missing.items())
        raise SourceError(f"every source is missing, so nothing was built:{advice}")


def _write(harvests: dict[str, Harvest], request: Request) -> dict[str, int]:
    """Write the database, and return how many relations each source attests."""
    sources = {name: catalogue().get(name, OWN_SOURCE) for name in harvests}
    request.say("Unifying spellings")
    vocabulary = make_vocabulary(harvests, sources)
    request.say("Counting votes")
    relations = merge(harvests, vocabulary.ids, list(sources.values()))
    network = both_directions(relations, len(vocabulary.words))
    network.confidence = confidence(network, vocabulary, harvests, list(sources.values()))
    request.say(f"Writing {len(relations.a):,} relations among {len(vocabulary.words):,} words")
    source_rows = list(rows.sources(harvests, relations))
    tables = {
        schema.source: source_rows,
        schema.relation_type: rows.relation_types(),
        schema.word: rows.words(vocabulary, network),
        schema.spelling: rows.spellings(vocabulary),
        schema.analysis: rows.analyses(vocabulary, network),
        schema.relation: rows.relations(relations),
        schema.answers: rows.answers(vocabulary, network),
        schema.adjacency: rows.adjacency(network),
        schema.synset: rows.synsets(harvests),
        schema.synset_member: rows.synset_members(harvests, vocabulary),
        schema.synset_link: rows.synset_links(harvests),
        schema.definition: rows.definitions(harvests, vocabulary),
    }
    with replacing_file(request.path) as draft:
        write_database(draft, request.path, tables, {"words": str(len(vocabulary.words))})
    return {name: attested for _, name, _, _, attested in source_rows}


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """A build makes millions of objects and no cycles, so the collector would only cost time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def run(request: Request) -> list[SourceOutcome]:
    names = select(request.only, request.without, request.also, request.open_licences)
    with _sole_builder(request.path.resolve(), request.say), _without_garbage_collection():
        current = _current_sources(request.path)
        if not request.only:
            opted_in = [name for name in current if catalogue()[name].opt_in]
            names = select(None, request.without, [*names, *opted_in], request.open_licences)
        request.say("Reading the sources")
        sources_dir = request.sources_dir or os.environ.get("LKB_SOURCES")
        found = gather(names, sources_dir, request.offline, request.show_progress)
        _check_enough(found, current, request.path)
        harvests = {name: result for name, result in found.items() if isinstance(result, Harvest)}
        found[OWN_SOURCE.name] = harvests[OWN_SOURCE.name] = own_harvest()
        attested = _write(harvests, request)
    return [
        SourceOutcome(name, "missing", 0, 0, {}, _advice(result))
        if isinstance(result, Missing)
        else SourceOutcome(name, "read", result.rows_read, attested[name], dict(result.skipped), "")
        for name, result in found.items()
        if isinstance(result, Harvest) or not catalogue()[name].optional or request.only
    ]
