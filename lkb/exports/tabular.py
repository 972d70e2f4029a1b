"""One row for each relation, with the columns of `Link`."""

import io
from functools import partial
from typing import Any, TextIO

from lkb.exports.pieces import write_pieces
from lkb.exports.selection import Selection
from lkb.extras import import_extra
from lkb.graph.views import decoded
from lkb.io.files import replacing_file
from lkb.io.tables.write import write_rows
from lkb.paths import StrPath
from lkb.records import Link


def _cell(output_format: str, ending: str, value: Any) -> str:
    if isinstance(value, str) and value.isalpha():
        return value + ending
    # The empty second cell keeps `csv` from quoting an empty first one.
    write_rows((), [value, ""], output_format, line := io.StringIO())
    return line.getvalue()[:-2] + ending


def _write_delimited(
    output_format: str, delimiter: str, selection: Selection, stream: TextIO
) -> int:
    write_rows((), Link._fields, output_format, stream)
    endings = [delimiter] * (len(Link._fields) - 1) + ["\n"]
    pieces = [(field, partial(_cell, output_format, end)) for field, end in enumerate(endings)]
    return write_pieces(selection, pieces, stream)


write_csv = partial(_write_delimited, "csv", ",")
write_tsv = partial(_write_delimited, "tsv", "\t")


def write_parquet(selection: Selection, out: StrPath) -> int:
    pa, parquet = (import_extra(name, "interop") for name in ("pyarrow", "pyarrow.parquet"))
    types = [*[pa.string()] * 5, pa.int64(), pa.list_(pa.string()), pa.float64()]
    credits = "\n".join(source.attribution for source in selection.sources)
    metadata = {"title": selection.title, "attribution": credits}
    schema = pa.schema(zip(Link._fields, types, strict=True), metadata)
    written = 0
    with (
        replacing_file(out) as draft,
        parquet.ParquetWriter(draft, schema, compression="zstd") as writer,
    ):
        for columns in decoded(selection.fields):
            writer.write_table(pa.table(list(map(pa.array, columns, types)), schema=schema))
            written += len(columns[0])
    return written
