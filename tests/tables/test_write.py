import csv
import datetime
import io
import json

import numpy as np
import openpyxl
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lkb.errors import InputError
from lkb.io.tables import save
from lkb.io.tables.read import Role, read_table
from lkb.io.tables.save import FILE_FORMATS, save_table
from lkb.io.tables.write import write_rows

FORMULAS = ["=1+1", "+351 912", "-cmd|x", "@SUM(A1)", "\t=1", "-1+2"]


def written(rows, columns, output_format):
    write_rows(rows, columns, output_format, stream := io.StringIO())
    return stream.getvalue()


def test_formulas_become_text_and_numbers_stay_numbers():
    cells = [*FORMULAS, "-3.5", "-3,5", -2, "a=b"]
    header, *rows = csv.reader(io.StringIO(written([[cell] for cell in cells], ["=x"], "csv")))
    assert header == ["'=x"]
    assert [cell for (cell,) in rows] == [*("'" + f for f in FORMULAS), "-3.5", "-3,5", "-2", "a=b"]


def test_xlsx_holds_no_formula(tmp_path):
    save_table([[*FORMULAS, "007", -2.5, 10**17]], list("abcdefghi"), tmp_path / "t.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "t.xlsx").active[2]
    assert [cell.value for cell in cells] == [*FORMULAS, "007", -2.5, str(10**17)]
    assert "".join(cell.data_type for cell in cells) == "sssssssns"


def test_json_is_valid_for_any_value():
    row = ["=não", float("nan"), np.float32(0.5), ("a", "b"), datetime.date(2025, 1, 2)]
    expected = dict(zip("abcde", ["=não", None, 0.5, ["a", "b"], "2025-01-02"], strict=True))
    assert json.loads(written([row, row], "abcde", "json")) == [expected, expected]
    assert json.loads(written([row], "abcde", "jsonl")) == expected
    assert written([[[1.5, float("inf")]]], "a", "jsonl") == '{"a": [1.5, null]}\n'
    assert json.loads(written([], "abcde", "json")) == []


@given(st.lists(st.text('ab,\t\r\n" ').map("x{}".format), min_size=2, max_size=4))
def test_any_text_survives_csv(cells):
    text = written([cells], cells, "csv")
    assert list(csv.reader(io.StringIO(text, newline=""))) == [cells, cells]


@pytest.mark.parametrize("ending", [*FILE_FORMATS, "csv.gz"])
def test_what_is_saved_reads_back(tmp_path, ending):
    rows = [["=soma", 'diz "olá",\nsim'], ["007", "NA"]]
    save_table(rows, ["a", "b"], path := tmp_path / f"t.{ending}")
    with read_table(path, [Role("a"), Role("b")]) as table:
        assert [row.cells for row in table] == rows


@pytest.mark.parametrize("ending", FILE_FORMATS)
def test_a_failure_leaves_the_old_file(tmp_path, ending):
    def rows():
        yield ["x"]
        raise InputError("stop")

    (path := tmp_path / f"t.{ending}").write_text("old")
    with pytest.raises(InputError, match="stop"):
        save_table(rows(), ["a"], path)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


def test_parquet_never_rounds_or_drops_a_later_value(tmp_path, monkeypatch):
    monkeypatch.setattr(save, "_PARQUET_GROUP", 1)
    path = tmp_path / "t.parquet"
    save_table([[None, {"x": 1}], [7, {"y": 2}]], ["a", "b"], path)
    assert pyarrow.parquet.read_table(path).to_pylist()[1] == {"a": "7", "b": '{"y": 2}'}
    with pytest.raises(InputError, match="mixes types"):
        save_table([[1], [1.5]], ["a"], path)
