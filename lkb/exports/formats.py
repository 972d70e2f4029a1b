"""The export formats, and the steps that all of them share."""

import importlib
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from lkb.errors import InputError
from lkb.io.files import refuse_overwriting, replacing_file
from lkb.paths import StrPath, edits_path
from lkb.relations import Relations
from lkb.storage.opening import has_our_header

if TYPE_CHECKING:
    from lkb import KnowledgeBase
    from lkb.io.tables.source import TableOptions


class Format(NamedTuple):
    writer: str
    """`module.function`, which takes a selection and the output and returns how many it wrote."""
    aliases: str = ""
    unit: str = "relations"
    holds_credits: bool = True
    text: bool = True
    """Its writer takes a text stream, and not a path."""
    search: bool = False
    """Its writer takes search rules in place of the selection."""


def _search_format(writer: str, aliases: str = "", holds_credits: bool = True) -> Format:
    return Format(f"synonyms.{writer}", aliases, "rules", holds_credits, search=True)


FORMATS = {
    "turtle": Format("rdf.write_turtle", "ttl rdf ontolex"),
    "ntriples": Format("rdf.write_ntriples", "nt"),
    "wn-lmf": Format("lmf.write_lmf", "lmf"),
    "graphml": Format("graphml.write_graphml"),
    "csv": Format("tabular.write_csv", holds_credits=False),
    "tsv": Format("tabular.write_tsv", holds_credits=False),
    "parquet": Format("tabular.write_parquet", text=False),
    "pt-lkb": Format("triples.write_triples", "triples", holds_credits=False),
    "mythes": Format("mythes.write_mythes", "libreoffice", "entries", text=False),
    "solr": _search_format("engines.write_solr", "elasticsearch opensearch lucene synonyms"),
    "meilisearch": _search_format("engines.write_meilisearch", holds_credits=False),
    "typesense": _search_format("engines.write_typesense", holds_credits=False),
    "postgresql": _search_format("engines.write_postgresql", "postgres"),
    "review": Format("synonyms.review.write_review", unit="rows", text=False, search=True),
}
_BY_ANY_NAME = {
    alias.replace("-", ""): name
    for name, kind in FORMATS.items()
    for alias in (name, *kind.aliases.split())
}


class Exported(NamedTuple):
    """What an export wrote. `unit` is "relations", "rules", "entries" or "rows"."""

    written: int
    unit: str
    credits: list[str]
    """The attribution that must go with the file."""
    notes: list[str]
    """What was left out or assumed."""


def _format_name(typed: str) -> str:
    name = _BY_ANY_NAME.get(str(typed).strip().lower().replace("-", "").replace("_", ""))
    if name is None:
        raise InputError(f"unknown export format {typed!r}; use one of: {', '.join(FORMATS)}")
    return name


def _refuse_our_own_files(out: StrPath, database: Path) -> None:
    target, edits = Path(out).resolve(), edits_path(database)
    if target.is_file() and has_our_header(target):
        raise InputError(f"{out} is an lkb database; choose another name for the export")
    if target == edits.resolve() or (target.suffix == edits.suffix and target.exists()):
        raise InputError(f"{out} is where edits are kept; choose another name for the export")


def _write(name: str, subject: Any, out: StrPath, **options: Any) -> int:
    from lkb.io.tables.save import open_text_output

    module, _, function = FORMATS[name].writer.rpartition(".")
    write = partial(getattr(importlib.import_module(f"lkb.exports.{module}"), function), **options)
    if not FORMATS[name].text:
        return int(write(subject, out))
    if out == "-":
        written: int = write(subject, sys.stdout)
        sys.stdout.flush()
        return written
    with replacing_file(out) as draft, open_text_output(draft, out) as stream:
        return int(write(subject, stream))


def export(
    kb: "KnowledgeBase",
    format: str,
    out: StrPath,
    graph: str = "all",
    *,
    relation: Relations = None,
    pos: str | None = None,
    variety: str | None = None,
    min_confidence: float | None = None,
    limit: int | None = None,
    vocabulary: StrPath | Iterable[str] | None = None,
    terms: bool | None = None,
    stop_words: str | None = None,
    keep_stop_words: bool = False,
    table: "TableOptions | None" = None,
    ili: StrPath | None = None,
) -> Exported:
    """Write a graph, with the user's edits, to the file `out`, or to standard output for "-".

    The options from `limit` on are for search synonyms alone. `vocabulary` is texts, or a file that
    `table` describes; `terms` says whether each is one term, to be matched whole. `stop_words` is
    where a term may have them: "inside" (the default, and what `keep_stop_words` means),
    "anywhere" or "none".

    `ili` is for WN-LMF: the path of CILI's `ili-map-pwn30.tab`.
    """
    from lkb.exports.selection import Selection

    name = _format_name(format)
    kind = FORMATS[name]
    options: dict[str, Any] = {
        "limit": limit,
        "vocabulary": vocabulary,
        "terms": terms,
        "stop_words": stop_words or ("inside" if keep_stop_words else None),
    }
    options = {key: value for key, value in options.items() if value is not None}
    if kind.search:
        options["table"] = table
    elif options:
        raise InputError(
            f"{next(iter(options))} is only for solr and other search formats, not for {name}"
        )
    if ili is not None:
        if name != "wn-lmf":
            raise InputError(f"ili is only for the wn-lmf format, not for {name}")
        options["ili"] = ili
    if out != "-":
        _refuse_our_own_files(out, kb.path_on_disk)
        refuse_overwriting(out, [f for f in (vocabulary, ili) if isinstance(f, str | Path)])
    elif not kind.text:
        raise InputError(f"{name} cannot go to standard output; name a file")

    kb = kb.frozen()
    selection = Selection(
        kb.snapshot(), graph, relation, pos, variety or kb.variety, min_confidence
    )
    subject: Any = selection
    if kind.search:
        from lkb.exports.synonyms.rules import Rules

        subject = Rules(kb, selection, **options)
    written = _write(name, subject, out, **({} if kind.search else options))
    if not kind.holds_credits:
        selection.notes.append(f"{name} has no place for credits: share `lkb sources` with it")
    credits = [source.attribution for source in selection.sources]
    return Exported(written, kind.unit, credits, selection.notes)
