"""Fixtures for every test: a small network of our own, and the real one where its data is here."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

import lkb
from tests.support import SHARED_DATA, TINY_SOURCES, require

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_files(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LKB_DB", str(home / "none.db"))
        patch.setenv("LKB_CACHE", str(home / "cache"))
        patch.delenv("LKB_SOURCES", raising=False)
        yield


@pytest.fixture(scope="session")
def shared_data():
    require(SHARED_DATA.is_dir(), "../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def tiny_db(tmp_path_factory):
    """The network of tests/fixtures/sources. Do not edit it: use `own_db` for that."""
    path = tmp_path_factory.mktemp("tiny") / "lkb.db"
    lkb.build(path, sources_dir=TINY_SOURCES, offline=True)
    return path


@pytest.fixture
def own_db(tiny_db, tmp_path):
    """A copy of the small network for one test."""
    path = tmp_path / "own.db"
    path.write_bytes(tiny_db.read_bytes())
    return path


@pytest.fixture(scope="session")
def tiny_kb(tiny_db):
    return lkb.open(tiny_db)


@pytest.fixture(scope="session")
def real_db(shared_data, tmp_path_factory):
    """The real network. LKB_TEST_DB names one that is already built, to save the wait."""
    if built := os.environ.get("LKB_TEST_DB"):
        return Path(built)
    path = tmp_path_factory.mktemp("real") / "lkb.db"
    lkb.build(path, sources_dir=shared_data / "sources", offline=True)
    return path


@pytest.fixture(scope="session")
def real_kb(real_db):
    return lkb.open(real_db)
