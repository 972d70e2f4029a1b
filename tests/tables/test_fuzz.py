"""Whatever the bytes, a reader gives well-shaped rows or one of our own errors."""

import random
from contextlib import suppress

import pytest

import sts
from lkb.errors import LkbError
from lkb.tables.read import read_table
from tests.tables.test_read import CORPUS, GLOSSARY, SAVED_FORMS

XML = '<?xml version="1.0"?>\n<c><pair id="1" similarity="2"><t>a</t><h>b</h></pair></c>'
SCRAPS = [bytes([byte]) for byte in b'"\n\r\t,;[]{}<>&\0\xff\xc3 0#'] + [b"null", b"\\ud800"]


def damaged(content, generator):
    content = bytearray(content)
    for _ in range(generator.randint(1, 5)):
        start = generator.randrange(len(content) + 1)
        length = generator.choice([0, 0, 1, 1, 5, 40, len(content)])
        content[start : start + length] = generator.choice([b"", *SCRAPS])
    return content


def fuzz(path, content, rounds):
    generator = random.Random(0)
    for _ in range(rounds):
        path.write_bytes(
            damaged(content.encode() if isinstance(content, str) else content, generator)
        )
        with suppress(LkbError):
            assert len(sts.read_labelled(path)) > 0
        for roles in (GLOSSARY, CORPUS):
            with suppress(LkbError), read_table(path, roles) as table:
                for row in table:
                    assert (len(row.values), len(row.cells)) == (len(roles), len(table.columns))


@pytest.mark.parametrize("name", [*SAVED_FORMS, "pairs.xml"])
def test_damaged_files(tmp_path, name):
    fuzz(tmp_path / name, SAVED_FORMS.get(name, XML), rounds=20)
