"""A kill leaves the files as they are at that moment, so a copy at each step stands for one."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import pytest

import sts
from lkb.io import files
from tests.faults.steps import before_each_step


def after_each_kill(action, folder):
    copies = {}

    def copy(_event, _path, writes):
        state = writes and frozenset((path, path.stat().st_size) for path in folder.rglob("*"))
        if writes and state not in copies:
            copies[state] = folder.with_name(f"killed-{len(copies)}")
            shutil.copytree(folder, copies[state], copy_function=copy_unless_locked)

    def copy_unless_locked(source, target):
        with suppress(PermissionError):  # Windows lets nobody read a held lock.
            shutil.copyfile(source, target)

    with before_each_step(copy):
        action()
    return list(copies.values())


def drafts(folder):
    return sorted(folder.rglob(".lkb-*"))


def write_folder(target, text):
    with files.replacing_folder(target, "mark") as draft:
        (draft / "inner").mkdir()
        for name in ("a", "inner/" + text, "mark", "z"):
            (draft / name).write_text(text)


def read_folder(target):
    files.finish_replacing(target, "mark")
    names = ("a", "mark", "z")
    return {(target / name).read_text() for name in names} | set(os.listdir(target / "inner"))  # noqa: PTH208


def test_a_kill_at_any_step_leaves_the_old_or_the_new_and_a_rerun_tidies_up(writer, folder):
    old = writer.read(folder)
    killed = after_each_kill(lambda: writer.run(folder), folder)
    new = writer.read(folder)
    assert old != new and not drafts(folder)
    assert {repr(writer.read(place)) for place in killed} == {repr(old), repr(new)}
    for place in killed:
        for draft in drafts(place):
            if not (draft / "new").exists():
                os.utime(draft, (0, 0))
        assert writer.run(place).exit_code == 0
        assert not drafts(place)


def test_ctrl_c_at_any_step_leaves_the_old_folder_or_the_new(tmp_path):
    def interrupted(stop_at):
        write_folder(target := tmp_path / str(stop_at), "old")
        steps = count(1)

        def interrupt(_event, _path, writes):
            if writes and next(steps) == stop_at:
                raise KeyboardInterrupt

        with suppress(KeyboardInterrupt), before_each_step(interrupt):
            write_folder(target, "new")
        return " ".join(read_folder(target)), next(steps)

    _, steps = interrupted(0)
    assert {interrupted(step)[0] for step in range(1, steps)} == {"old", "new"}


def test_a_folder_is_never_a_mix_and_keeps_the_users_files(tmp_path):
    write_folder(target := tmp_path / "out", "old")
    (target / "notes").write_text("mine")
    killed = after_each_kill(lambda: write_folder(target, "new"), target)
    assert any(not (place / "mark").exists() for place in killed)
    for place in killed:
        again = shutil.copytree(place, tmp_path / f"{place.name}-again")
        assert read_folder(place) in ({"old"}, {"new"})
        write_folder(again, "third")
        assert read_folder(again) == {"third"} and (again / "notes").read_text() == "mine"


def test_the_working_folder_can_be_the_output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for text in ("old", "new"):
        write_folder(".", text)
    assert "mark" in os.listdir()  # noqa: PTH208


def test_writers_of_one_folder_take_turns(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write_folder, [tmp_path / "out"] * 12, "bcdefghijklm"))
    assert len(read_folder(tmp_path / "out")) == 1 and not drafts(tmp_path)


def test_a_draft_in_use_is_not_taken_for_dead(tmp_path):
    with files.replacing_file(tmp_path / "slow") as draft:
        draft.write_text("whole")
        files.remove_dead_drafts.cache_clear()
        with files.replacing_file(tmp_path / "quick") as other:
            other.touch()
    assert (tmp_path / "slow").read_text() == "whole"


@pytest.mark.parametrize("reads_before", [1, 2])
def test_a_model_replaced_while_it_is_read_is_read_again(tiny_kb, tmp_path, reads_before):
    old, new = sts.load("jaccard+", tiny_kb), sts.load("cosine+", tiny_kb)
    (tmp_path / "weights").write_text("old")
    old.save_into(tmp_path)
    reads = []

    def replace(_event, path, _writes):
        reads.append(path)
        if sum(path.startswith(str(tmp_path)) for path in reads) == reads_before:
            with files.replacing_folder(tmp_path, "model.json") as draft:
                (draft / "weights").write_text("new")
                new.save_into(draft)
            reads.extend([str(tmp_path)] * 9)

    with before_each_step(replace):
        loaded = sts.load(tmp_path, tiny_kb)
    assert loaded.system == new.system
