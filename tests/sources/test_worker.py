"""The second process that reads beside Dicionário Aberto."""

import shutil

import pytest

from lkb.errors import SourceError
from lkb.sources import gather as gathering
from lkb.sources.catalogue import select
from lkb.sources.parsed import ParsedSource
from tests.sources.samples import DICTIONARY, put, triples
from tests.support import TINY_SOURCES


@pytest.fixture
def folder(tmp_path):
    copy = shutil.copytree(TINY_SOURCES, tmp_path / "sources")
    return put(copy, "dicionario-aberto/A.xml", DICTIONARY)


def read_all(folder):
    found = gathering.gather(select(), folder, offline=True)
    return [(n, triples(h), h.synsets) for n, h in found.items() if isinstance(h, ParsedSource)]


def use_a_process(monkeypatch):
    monkeypatch.setattr(gathering, "_WORTH_A_PROCESS", 0)
    monkeypatch.setattr(gathering, "usable_cores", lambda: 2)


def test_small_input_needs_no_process_and_a_process_gives_the_same(folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(gathering, "process_pool", pytest.fail)
        expected = read_all(folder)
    use_a_process(monkeypatch)
    read_here, read_source = [], gathering.read_source
    monkeypatch.setattr(
        gathering,
        "read_source",
        lambda name, files: read_here.append(name) or read_source(name, files),
    )
    assert read_all(folder) == expected
    assert read_here == ["dicionario-aberto"]


def test_an_error_in_the_process_reaches_the_caller(folder, monkeypatch):
    use_a_process(monkeypatch)
    with pytest.raises(SourceError, match=r"base_tep2\.txt cannot be read as tep"):
        read_all(put(folder, "tep/base_tep2.txt", "lixo"))
