import pytest

import lkb
from tests.support import TINY_SOURCES


@pytest.fixture(scope="session")
def triples_kb(tmp_path_factory):
    """The small network with no synsets, as a build from PT-LKB alone has."""
    path = tmp_path_factory.mktemp("triples") / "lkb.db"
    lkb.build(path, sources_dir=TINY_SOURCES, offline=True, only=["pt-lkb"])
    return lkb.open(path)


@pytest.fixture(params=["tiny_kb", "triples_kb"])
def either_kb(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def kb_to_edit(either_kb, tmp_path):
    path = tmp_path / "own.db"
    path.write_bytes(either_kb.path_on_disk.read_bytes())
    return lkb.open(path)


@pytest.fixture(scope="session")
def kb_of(tmp_path_factory):
    """Build a network from (hyponym, hypernym, votes) alone."""

    def build(relations):
        folder = tmp_path_factory.mktemp("own")
        (folder / "pt-lkb").mkdir()
        rows = "".join(f"{b} HIPERONIMO_DE {a}\t{votes}\n" for a, b, votes in relations)
        (folder / "pt-lkb" / "triplos_todos_10recs_n.txt").write_text(rows, "utf-8")
        lkb.build(
            folder / "lkb.db", sources_dir=folder, offline=True, only=["pt-lkb"], without=["core"]
        )
        return lkb.open(folder / "lkb.db")

    return build
