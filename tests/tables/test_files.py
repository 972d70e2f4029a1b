import errno

import pytest

from lkb.io.files import replacing_file, replacing_folder


@pytest.mark.parametrize("replacing", [replacing_file, lambda out: replacing_folder(out, "mark")])
def test_a_full_disk_names_the_output_and_leaves_nothing(tmp_path, replacing):
    with pytest.raises(OSError, match="No space") as raised, replacing(tmp_path / "out"):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert raised.value.filename == str(tmp_path / "out")
    assert list(tmp_path.iterdir()) == []
