import os
import time

import pandas as pd
import pytest

import lkb
import sts
from lkb.errors import InputError
from sts.batch import cores
from sts.batch.rows import Job, score_file
from tests.scoring.sts_command import EXAMPLES, run_sts

FRAME = pd.read_csv(EXAMPLES)


def test_workers_give_the_same_answers_in_order(tiny_kb, monkeypatch):
    monkeypatch.setattr(cores, "WORKER_START_SECONDS", 0)
    scorer, pairs = sts.load("cosine+", tiny_kb), sts.read_labelled(EXAMPLES).pairs
    here, predict = [], scorer.predict_checked
    monkeypatch.setattr(scorer, "predict_checked", lambda batch: here.append(1) or predict(batch))
    with cores.on_cores(scorer, jobs=2) as engine:
        deadline, sent = time.monotonic() + 60, 0
        while sent == len(here):  # Until a worker takes a batch.
            assert time.monotonic() < deadline
            engine.submit(pairs[:1]).future.result()
            sent += 1
            time.sleep(0.1)
        here.clear()
        found = list(cores.in_order(enumerate([pair] for pair in pairs), engine))
    assert len(here) < len(pairs)
    assert [(tag, *one.scores) for tag, one in found] == list(enumerate(scorer.score_pairs(pairs)))


def test_rows_come_out_before_the_file_is_read_through(tiny_kb, tmp_path):
    (path := tmp_path / "pairs.csv").write_text("a,b\n" + "sol,lua\n" * 5000 + '"unclosed')
    with score_file(path, Job(sts.load("cosine+", tiny_kb), jobs=1)) as scored:
        assert next(scored.rows) == ["sol", "lua", 1.0, "none"]
        with pytest.raises(InputError, match="line 5002"):
            list(scored.rows)


@pytest.fixture
def score_parts(own_db, tmp_path):
    (tmp_path / "in").mkdir()
    for number in range(3):
        FRAME[number * 8 : number * 8 + 8].to_parquet(tmp_path / "in" / f"{number}.parquet")

    def score(*more, out=tmp_path / "out"):
        options = ("--model", "cosine+", "--pairs", tmp_path / "in" / "*.parquet", "--out", out)
        return run_sts("score", *options, *more, db=own_db).stderr

    return score


def test_a_rerun_redoes_only_what_changed(score_parts, own_db, tmp_path):
    assert "Scored 3 of 3" in score_parts()
    expected = sts.score_frame(FRAME, model="cosine+", kb=own_db)
    assert pd.read_parquet(tmp_path / "out").values.tolist() == expected.values.tolist()
    assert "Scored 0 of 3" in score_parts()
    (tmp_path / "out" / "1.parquet").unlink()
    os.utime(tmp_path / "in" / "2.parquet", (0, 0))
    assert "Scored 2 of 3" in score_parts()
    lkb.open(own_db).add("sopa", "synonym", "satélite")
    assert "Scored 3 of 3" in score_parts()
    assert "Scored 3 of 3" in score_parts("--model", "jaccard+")


def test_parts_before_a_bad_one_are_kept(score_parts, tmp_path):
    (tmp_path / "in" / "1.parquet").write_bytes(b"PAR1\x15 cut")
    assert "1.parquet is damaged" in score_parts("--format", "csv")
    FRAME[:0].to_parquet(tmp_path / "in" / "1.parquet")
    assert "Scored 2 of 3" in score_parts("--format", "csv")
    assert [len(pd.read_csv(tmp_path / "out" / f"{n}.csv")) for n in range(3)] == [8, 0, 8]


def test_parts_never_go_among_other_files(score_parts, tmp_path):
    assert "inside --out" in score_parts(out=tmp_path / "in")
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "0.parquet").write_text("mine")
    assert "holds other data" in score_parts()


def test_a_pandas_frame_keeps_its_index_and_columns(tiny_kb):
    frame = pd.DataFrame({"x": ["sol", None], "y": ["sol", "lua"], "score": [1, 2]}, ["p", "p"])
    with pytest.raises(InputError, match="row p: the first text is missing"):
        sts.score_frame(frame, "x", "y", "cosine+", kb=tiny_kb)
    with pytest.raises(InputError, match="a= and b="):
        sts.score_frame(frame.assign(z="mar"), model="cosine+", kb=tiny_kb)
    scored = sts.score_frame(frame, "x", "y", "cosine+", kb=tiny_kb, keep_going=True)
    assert list(scored.columns) == ["x", "y", "input_score", "score", "entailment"]
    assert scored["score"].fillna(0).tolist() == [5, 0] and list(scored.index) == ["p", "p"]
