"""Whatever the bytes, a reader gives well-shaped rows or one of our own errors."""

import io
import json
import random
from contextlib import suppress
from functools import partial
from zipfile import ZipFile

import pytest

import sts
from lkb.errors import LkbError
from lkb.io.tables.read import read_table
from lkb.io.tables.write import write_rows
from tests.tables.test_read import CORPUS, GLOSSARY, SAVED_FORMS, sharing_workbook

XML = '<?xml version="1.0"?>\n<c><pair id="1" similarity="2"><t>a</t><h>b</h></pair></c>'
SCRAPS = [bytes([byte]) for byte in b'"\n\r\t,;[]{}<>&\0\xff\xc3 0#'] + [b"null", b"\\ud800"]


def damaged(content, generator):
    content = bytearray(content)
    for _ in range(generator.randint(1, 5)):
        start = generator.randrange(len(content) + 1)
        length = generator.choice([0, 0, 1, 1, 5, 40, len(content)])
        content[start : start + length] = generator.choice([b"", *SCRAPS])
    return content


def check(path, content):
    path.write_bytes(content)
    with suppress(LkbError):
        assert len(sts.read_labelled(path)) > 0
    for roles in (GLOSSARY, CORPUS):
        with suppress(LkbError), read_table(path, roles) as table:
            for row in table:
                assert (len(row.values), len(row.cells)) == (len(roles), len(table.columns))
                write_rows([row.cells], table.columns, "json", written := io.StringIO())
                assert json.loads(written.getvalue().encode(), parse_constant=pytest.fail)


def with_part(book, part, change):
    with ZipFile(io.BytesIO(book)) as original, ZipFile(packed := io.BytesIO(), "w") as edited:
        for name in original.namelist():
            content = original.read(name)
            edited.writestr(name, change(content) if part in name else content)
    return packed.getvalue()


@pytest.mark.parametrize("name", [*SAVED_FORMS, "pairs.xml"])
def test_damaged_files(tmp_path, name):
    content, generator = SAVED_FORMS.get(name, XML), random.Random(0)
    content = content.encode() if isinstance(content, str) else content
    for _ in range(20):
        check(tmp_path / name, damaged(content, generator))


@pytest.mark.parametrize("part", ["sheet1", "texts", "styles", "workbook"])
def test_damaged_parts_of_a_whole_workbook(tmp_path, part):
    book, damage = sharing_workbook(), partial(damaged, generator=random.Random(0))
    for _ in range(20):
        check(tmp_path / "t.xlsx", with_part(book, part, damage))
