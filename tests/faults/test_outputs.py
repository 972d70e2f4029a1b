"""Outputs that would take the place of something else."""

import sys

import pytest

import lkb
import sts
from lkb.io.files import refuse_overwriting


def test_an_input_is_known_through_the_home_folder_and_standard_input(tmp_path, monkeypatch):
    (pairs := tmp_path / "pairs.csv").touch()
    for home in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(home, str(tmp_path))
    with pairs.open() as redirected:
        monkeypatch.setattr(sys, "stdin", redirected)
        for name in ("-", "~/pairs.csv"):
            with pytest.raises(lkb.InputError, match="also an input"):
                refuse_overwriting(pairs, ["~$missing.xlsx", name])
            refuse_overwriting(tmp_path / "other.csv", [name])


def test_another_programs_model_is_not_replaced(tiny_kb, tmp_path):
    (tmp_path / "model.json").write_text('{"format": "layers-model"}')
    with pytest.raises(lkb.InputError, match="another program's"):
        sts.load("jaccard+", tiny_kb).save(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ['{"format": "layers-model"}']


@pytest.mark.parametrize("opening", [lkb.open, sts.load, sts.Index.load])
def test_a_tilde_that_names_no_user_is_part_of_the_name(opening):
    with pytest.raises(lkb.LkbError):
        opening("~$missing")
