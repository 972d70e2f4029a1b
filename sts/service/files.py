"""Previewing, scoring and grouping the rows of an uploaded file."""

import json
from pathlib import Path

from fastapi import Response

from lkb.errors import LimitError
from lkb.io.tables.read import Preview, Row, Table, TableOptions, read_table
from lkb.io.tables.save import save_table
from lkb.service.limits import ANSWER_BYTES, BATCH_ITEMS, MEGABYTE, TEXT_CHARACTERS
from lkb.service.query import Progress
from lkb.service.responses import MEDIA_TYPES
from lkb.service.uploads import without_folder
from sts.batch.engine import in_order
from sts.batch.rows import Job, ScoredTable, read_batches
from sts.datasets.pair_files import open_pairs
from sts.search.duplicate_files import dedupe_file, text_roles
from sts.search.duplicates import Criteria

_ADVICE = "use the `sts` command for larger files"
_MOST_NOTES, _NOTE_CHARACTERS = 12, 300
_PREVIEW_CHARACTERS = 200


def _rows_within_limits(table: Table, named_rows: int) -> list[Row]:
    """Read the whole file first, so that a refusal does not wait for any scoring.

    JSON repeats the columns' names in each of `named_rows`, so those count too.
    """
    names = len(json.dumps(dict.fromkeys(table.columns, ""), ensure_ascii=False))
    rows, size = list[Row](), 0
    for row in table:
        size += sum(len(str(cell)) + 1 for cell in row.cells) + names * (len(rows) < named_rows)
        if len(rows) == BATCH_ITEMS:
            raise LimitError(f"the file has over {BATCH_ITEMS:,} rows; {_ADVICE}")
        if size > ANSWER_BYTES:
            raise LimitError(
                f"the scored file would be over {ANSWER_BYTES // MEGABYTE} MB; {_ADVICE}"
            )
        if max(map(len, row.values)) > TEXT_CHARACTERS:
            place = table.place(row.line)
            raise LimitError(f"{place}: a text has over {TEXT_CHARACTERS:,} characters")
        rows.append(row)
    return rows


def _file_response(out: Path, output_format: str, rows: int, notes: list[str]) -> Response:
    said = [without_folder(note, out)[:_NOTE_CHARACTERS] for note in notes[:_MOST_NOTES]]
    headers = {"Lkb-Rows": str(rows), "Lkb-Notes": json.dumps(said)}
    return Response(out.read_bytes(), headers=headers, media_type=MEDIA_TYPES[output_format])


def scored_file(
    path: Path, job: Job, output_format: str, limit: int | None, progress: Progress
) -> Response:
    notes: list[str] = []
    job = job._replace(jobs=1, say=notes.append)
    out = path.with_name("scored")
    with open_pairs(path, job.table) as table, job.engine() as engine:
        most = BATCH_ITEMS if limit is None else limit
        rows = _rows_within_limits(table, most if output_format.startswith("json") else 0)
        table.rows = iter(rows[:limit])
        done, total = 0, min(len(rows), most)

        def advance(count: float) -> None:
            nonlocal done
            progress(done := done + int(count), total)

        advance(0)
        ScoredTable(in_order(read_batches(table, job), engine), job, advance).save(
            out, output_format
        )
    return _file_response(out, output_format, len(rows), notes)


def deduplicated_file(
    path: Path,
    options: TableOptions,
    criteria: Criteria,
    unique: bool,
    output_format: str,
    raw: bool,
    progress: Progress,
) -> Response:
    with read_table(path, text_roles(options), options) as table:
        count = len(_rows_within_limits(table, BATCH_ITEMS * output_format.startswith("json")))
    found, _ = dedupe_file(path, options, criteria, unique, progress=progress)
    out, types, like = path.with_name("grouped"), found.arrow_types, found.like
    save_table(found.rows, found.columns, out, output_format, types, like=like, raw=raw)
    return _file_response(out, output_format, count, found.notes)


def shortened(preview: Preview, path: Path) -> Preview:
    return preview._replace(
        rows=[[cell[:_PREVIEW_CHARACTERS] for cell in row] for row in preview.rows],
        notes=[without_folder(note, path) for note in preview.notes],
    )
