"""Full disks and read-only folders."""

import errno
import gzip
import os

import pytest

import lkb
import sts
from lkb.io import files
from tests.faults.steps import full_disk, read_only
from tests.support import FIXTURES


@pytest.mark.parametrize("fault", [full_disk, read_only])
def test_the_message_names_the_place_and_nothing_is_lost(writer, folder, fault):
    before = writer.read(folder)
    with fault(folder):
        done = writer.run(folder)
    message = done.stderr.splitlines()[-1]
    assert done.exit_code == 1 and message.startswith("Error: ")
    assert os.sep in message and files.DRAFTS not in message
    assert writer.read(folder) == before
    assert not list(folder.rglob(".lkb-*"))


@pytest.mark.parametrize("fault", [full_disk, read_only])
def test_an_older_database_opens_where_it_cannot_be_upgraded(tmp_path, fault, caplog):
    stored = gzip.decompress((FIXTURES / "formats/database-0001.db.gz").read_bytes())
    (tmp_path / "old.db").write_bytes(stored)
    with fault(tmp_path):
        assert lkb.open(tmp_path / "old.db").synonyms("carros")[0] == "automóvel"
    assert "upgraded in memory" in caplog.text
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [stored]


def test_training_learns_of_a_read_only_output_before_it_starts(tmp_path):
    with read_only(tmp_path), pytest.raises(OSError, match="Read-only") as raised:
        sts.train("never-read.csv", "jaccard+", tmp_path / "models" / "new")
    assert raised.value.filename == str(tmp_path / "models" / "new")


def test_the_innermost_name_of_a_full_disk_holds(tmp_path):
    with (
        pytest.raises(OSError) as raised,
        files.replacing_file(tmp_path / "out"),
        files.naming("temporary folder"),
    ):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert raised.value.filename == "temporary folder"
