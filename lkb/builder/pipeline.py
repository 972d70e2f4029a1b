"""A build from start to end: which sources to read, the stages, and replacing the file safely."""

import gc
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import Table

from lkb.builder import rows
from lkb.builder.confidence import confidence
from lkb.builder.core import Entries
from lkb.builder.draft import assemble
from lkb.builder.senses import write_senses
from lkb.errors import DamagedDatabaseError, DatabaseError, SourceError
from lkb.io.files import replacing_file
from lkb.paths import StrPath, expanded
from lkb.records import SourceOutcome
from lkb.sources.catalogue import catalogue, select, with_needs
from lkb.sources.core import CORE, SHIPPED, Core, read_core
from lkb.sources.gather import Missing, gather
from lkb.sources.own import OWN_SOURCE, own_source
from lkb.sources.parsed import ParsedSource
from lkb.storage import schema
from lkb.storage.database import Database
from lkb.storage.layout import LIKELY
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
    with closing(database):
        return [s.name for s in database.sources if s.name in catalogue() and s.name != CORE]


def _advice(missing: Missing) -> str:
    return (
        f"{missing.reason}. Get it from {missing.where_to_get} and put it in {missing.where_to_put}"
    )


def _check_enough(
    found: Mapping[str, ParsedSource | Missing], current: list[str], path: Path
) -> None:
    missing = {name: result for name, result in found.items() if isinstance(result, Missing)}
    if lost := [name for name in current if name in missing]:
        advice = "".join(f"\n  {name}: {_advice(missing[name])}" for name in lost)
        options = " ".join(f"--without {name}" for name in lost if catalogue()[name].votes)
        raise SourceError(
            f"{path} is unchanged, as this build would lose sources that it has:{advice}\n"
            f"To build it anyway, leave them out by name: {options}"
        )
    if not any(isinstance(result, ParsedSource) and result.words for result in found.values()):
        advice = "".join(f"\n  {name}: {_advice(result)}" for name, result in missing.items())
        raise SourceError(f"every source is missing, so nothing was built:{advice}")


def _tables(
    parsed_sources: dict[str, ParsedSource], core: Core | None, request: Request
) -> tuple[dict[Table, Iterable[rows.Row]], Entries]:
    """Return each table's rows. Only they hold the draft, so it is freed as they are written."""
    request.say("Unifying spellings and counting votes")
    draft = assemble(parsed_sources, core)
    vocabulary, relations, network = draft.vocabulary, draft.relations, draft.network
    network.confidence = confidence(draft)
    request.say(f"Writing {len(relations.a):,} relations among {len(vocabulary.words):,} words")
    likely, classed = network.confidence >= LIKELY, draft.listed.with_classes(network)
    tables: dict[Table, Iterable[rows.Row]] = {
        schema.meta: [
            ("words", str(len(vocabulary.words))),
            ("likely", str(LIKELY)),
            ("analysed", "all in use" if draft.forms.has_all_in_use else "the commonest"),
        ],
        schema.source: list(rows.sources(parsed_sources, relations)),
        schema.relation_type: rows.relation_types(),
        schema.word: rows.words(vocabulary, draft.forms),
        schema.spelling: rows.spellings(vocabulary),
        schema.analysis: rows.analyses(draft.forms),
        schema.sound: sorted(draft.forms.sounds.items()),
        schema.relation: rows.relations(relations),
        schema.answers: rows.answers(vocabulary, classed, likely, draft.bit(CORE)),
        schema.doubtful: rows.answers(vocabulary, classed, ~likely, draft.bit(CORE)),
        schema.adjacency: rows.adjacency(network),
        schema.synset: rows.synsets(parsed_sources),
        schema.synset_member: rows.synset_members(parsed_sources, vocabulary),
        schema.synset_link: rows.synset_links(parsed_sources),
        schema.definition: rows.definitions(parsed_sources, vocabulary),
    }
    return tables, draft.listed.entries


def _write(
    parsed_sources: dict[str, ParsedSource], core: Core | None, request: Request
) -> dict[str, int]:
    """Write the database, and return how many relations each source attests."""
    tables, entries = _tables(parsed_sources, core, request)
    with replacing_file(request.path) as file:
        write_database(file, request.path, tables, partial(write_senses, core=entries))
    return {name: attested for _, name, _, _, attested in tables[schema.source]}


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


def _core(sources_dir: StrPath | None, without: Iterable[str]) -> Core | None:
    """Read the core of the sources folder, if it has one, and else the one that is shipped."""
    if CORE in with_needs(without):
        return None
    own = expanded(sources_dir) / CORE if sources_dir else SHIPPED
    return read_core(own if own.is_dir() else SHIPPED)


def run(request: Request) -> list[SourceOutcome]:
    names = select(request.only, request.without, request.also, request.open_licences)
    with _sole_builder(request.path.resolve(), request.say), _without_garbage_collection():
        current = _current_sources(request.path)
        if not request.only:
            opted_in = [name for name in current if catalogue()[name].opt_in]
            names = select(None, request.without, [*names, *opted_in], request.open_licences)
        request.say("Reading the sources")
        sources_dir = request.sources_dir or os.environ.get("LKB_SOURCES")
        found = gather(
            [n for n in names if n != CORE], sources_dir, request.offline, request.show_progress
        )
        _check_enough(found, current, request.path)
        parsed_sources = {
            name: result for name, result in found.items() if isinstance(result, ParsedSource)
        }
        found[OWN_SOURCE.name] = parsed_sources[OWN_SOURCE.name] = own_source()
        core = _core(sources_dir, request.without)
        for problem in core.problems if core else ():
            request.say(f"Skipped {problem}")
        attested = _write(parsed_sources, core, request)
        found |= parsed_sources
    return [
        SourceOutcome(name, "missing", 0, 0, {}, _advice(result))
        if isinstance(result, Missing)
        else SourceOutcome(name, "read", result.rows_read, attested[name], dict(result.skipped), "")
        for name, result in found.items()
        if isinstance(result, ParsedSource) or not catalogue()[name].optional or request.only
    ]
