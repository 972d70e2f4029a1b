"""Input past a limit is refused, and input that once took quadratic time is read."""

import gzip
import io
from zipfile import ZIP_BZIP2

import pyarrow as pa
import pyarrow.parquet
import pytest

from lkb.errors import InputError
from lkb.io.tables.source import MAX_LINE
from sts.datasets.pair_files import open_pairs
from tests.sources.test_files import zipped
from tests.tables.test_read import edited_workbook


def parquet(**columns):
    pyarrow.parquet.write_table(pa.table(columns), content := io.BytesIO(), store_schema=False)
    return content.getvalue()


def repeated(text, times):
    return pa.DictionaryArray.from_arrays([0] * times, [text])


def sheet_ending(rows):
    return edited_workbook("sheet1", "</sheetData>", rows + "</sheetData>")


def count_rows(path, content):
    path.write_bytes(gzip.compress(content.encode(), 1) if isinstance(content, str) else content)
    with open_pairs(path) as table:
        return sum(1 for _ in table)


PAST_A_LIMIT = {
    "line.csv": (lambda: "a,b\n" + "x" * MAX_LINE, "line 2: over 4,000,000"),
    "row.csv": (lambda: "a,b\n" + f'{"x" * 999}","y\n' * 5000, "line 2: .* row is too long"),
    "columns.csv": (lambda: "a,b" + ",c" * 16_383, "line 1: more than 16,384 columns"),
    "long.json": (lambda: '{"rows": [' + "[]," * 22_000_000 + "[]]}", "one JSON value is over"),
    "deep.jsonl": (lambda: '{"a": "x", "b": "y", "c": ' + "[" * 50 + "]" * 50 + "}", "50 levels"),
    "comment.xml": (lambda: "<c><!--" + f"{'x' * 999}\n" * 5000, "no pair ends within"),
    "packed.xlsx": (lambda: sheet_ending(" " * 40_000_000), "unpacks to over 100 times"),
    "row.xlsx": (lambda: sheet_ending(f"<row>{' ' * 5_000_000}</row>"), "a row or a text of over"),
    "rows.xlsx": (lambda: sheet_ending('<row r="2000000000"/>'), "over 1,048,576 rows"),
    "entities.xlsx": (
        lambda: edited_workbook("sheet1", "<worksheet", '<!DOCTYPE w [<!ENTITY a "a">]><worksheet'),
        "DOCTYPE",
    ),
    "sheets.xlsx": (
        lambda: edited_workbook("xl/workbook.xml", "<sheets>", " " * MAX_LINE + "<sheets>"),
        "workbook.xml is over",
    ),
    "bzip2.xlsx": (lambda: zipped({"xl/workbook.xml": "a"}, ZIP_BZIP2), "other than deflate"),
    "lists.parquet": (
        lambda: parquet(a=["x"], b=["y"], c=pa.ListArray.from_arrays([0, 10**7], pa.nulls(10**7))),
        "unpacks to over 100 times",
    ),
    "repeats.parquet": (
        lambda: parquet(a=repeated("x" * 50_000, 9000), b=repeated("y", 9000)),
        "unpacks to over 1,000 times",
    ),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(tmp_path, name):
    make, message = PAST_A_LIMIT[name]
    with pytest.raises(InputError, match=message):
        count_rows(tmp_path / name, make())


def test_long_runs_of_digits_and_of_stray_quotes_are_read(tmp_path):
    assert count_rows(tmp_path / "t.csv", f"{'1' * 100_000} x,{'1' * 100_000} y\n" * 5) == 5
    assert count_rows(tmp_path / "t.tsv", "a\tb\n" + 'x"\t"y\n' * 50_000) == 50_000
