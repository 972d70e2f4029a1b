"""Reading Parquet, a few rows at a time."""

from collections.abc import Iterator
from typing import Any

from lkb.extras import import_extra
from lkb.io.tables.source import InputFile, RawRow

_MOST_ROWS = 4096
# A dictionary of repeated texts expands far more than the pages that hold it.
_ROW_EXPANSION = 1000


def _page_bytes(group: Any) -> int:
    """Return the size of a row group's pages once unpacked, with the items of its lists."""
    columns = map(group.column, range(group.num_columns))
    return sum(c.total_uncompressed_size + 8 * (c.num_values - group.num_rows) for c in columns)


def _plain(column: Any) -> Any:
    return column.dictionary_decode() if hasattr(column, "dictionary_decode") else column


def read_parquet(source: InputFile) -> tuple[dict[str, Any], int, Iterator[RawRow]]:
    """Return each column's Arrow type, the number of rows, and the rows."""
    parquet = import_extra("pyarrow.parquet", "interop")
    with source.damage_reported("Parquet"):
        file = parquet.ParquetFile(source.seekable_bytes(), buffer_size=1 << 20, pre_buffer=False)
        # pandas stores the row numbers of a filtered frame under this name.
        types = {f.name: f.type for f in file.schema_arrow if f.name != "__index_level_0__"}
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        largest = max(map(_page_bytes, groups), default=0)
    source.check_unpacked(largest)
    # At worst, every row repeats one value that fills its row group.
    rows_at_a_time = min(_ROW_EXPANSION * (source.size or 0) // max(largest, 1) + 1, _MOST_ROWS)

    def rows() -> Iterator[list[Any]]:
        unpacked = 0
        with source.damage_reported("Parquet"):
            for batch in file.iter_batches(rows_at_a_time, use_threads=False):
                columns = [_plain(batch.column(name)) for name in types]
                unpacked += sum(column.get_total_buffer_size() for column in columns)
                source.check_unpacked(unpacked, _ROW_EXPANSION)
                yield from map(list, zip(*(column.to_pylist() for column in columns), strict=True))

    return types, file.metadata.num_rows, enumerate(rows(), 1)
