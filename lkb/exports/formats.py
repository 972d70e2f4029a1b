"""The export formats, and the steps that all of them share."""

import importlib
import sys
from collections.abc import Iterable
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


FORMATS = {
    "turtle": Format("rdf.write_turtle", "ttl rdf ontolex"),
    "ntriples": Format("rdf.write_ntriples", "nt"),
    "wn-lmf": Format("lmf.write_lmf", "lmf"),
    "graphml": Format("graphml.write_graphml"),
    "csv": Format("tabular.write_csv", holds_credits=False),
    "tsv": Format("tabular.write_tsv", holds_credits=False),
    "parquet": Format("tabular.write_parquet", text=False),
    "pt-lkb": Format("triples.write_triples", "triples", holds_credits=False),
    "solr": Format("solr.write_solr", "elasticsearch opensearch lucene synonyms", unit="rules"),
}
_BY_ANY_NAME = {
    alias.replace("-", ""): name
    for name, kind in FORMATS.items()
    for alias in (name, *kind.aliases.split())
}


class Exported(NamedTuple):
    """What an export wrote. `unit` is "relations" or "rules"."""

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
    keep_stop_words: bool = False,
    table: "TableOptions | None" = None,
) -> Exported:
    """Write a graph, with the user's edits, to the file `out`, or to standard output for "-".

    `limit`, `vocabulary` (texts, or a file that `table` describes) and `keep_stop_words` are for
    search synonyms alone.
    """
    from lkb.exports.selection import Selection
    from lkb.io.tables.save import open_text_output

    name = _format_name(format)
    kind = FORMATS[name]
    options: dict[str, Any] = {
        "limit": limit,
        "vocabulary": vocabulary,
        "keep_stop_words": keep_stop_words or None,
    }
    options = {key: value for key, value in options.items() if value is not None}
    if name == "solr":
        options["table"] = table
    elif options:
        raise InputError(f"{next(iter(options))} is only for the solr format, not for {name}")
    if out != "-":
        _refuse_our_own_files(out, kb.path_on_disk)
        refuse_overwriting(out, [vocabulary] if isinstance(vocabulary, str | Path) else [])
    elif not kind.text:
        raise InputError(f"{name} is not text, so it cannot go to standard output; name a file")

    selection = Selection(
        kb.snapshot(), graph, relation, pos, variety or kb.variety, min_confidence
    )
    module, function = kind.writer.split(".")
    write = getattr(importlib.import_module(f"lkb.exports.{module}"), function)
    if out == "-":
        written = write(selection, sys.stdout, **options)
        sys.stdout.flush()
    else:
        with replacing_file(out) as draft:
            if kind.text:
                with open_text_output(draft, out) as stream:
                    written = write(selection, stream, **options)
            else:
                written = write(selection, draft)
    if not kind.holds_credits:
        selection.notes.append(f"{name} has no place for credits: share `lkb sources` with it")
    credits = [source.attribution for source in selection.sources]
    return Exported(written, kind.unit, credits, selection.notes)
