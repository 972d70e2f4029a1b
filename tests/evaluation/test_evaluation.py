import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics as oracle

import sts
from sts.datasets.comparison import Answers, compare
from sts.datasets.metrics import METRICS, label_measure, score_measure
from tests.scoring.sts_command import EXAMPLES, run_sts, sts_json


@pytest.mark.parametrize("seed", range(4))
def test_weighted_metrics_match_scipy_and_scikit_learn_on_the_resample(seed):
    generator = np.random.default_rng(seed)
    gold, found = generator.integers(4, 21, (2, 60)) / 4
    true, said = generator.integers(0, 2 + seed % 2, (2, 60))
    rows = generator.integers(60, size=60)
    weights = np.bincount(rows, minlength=60).astype(float)
    ours = score_measure(gold, found)(weights) | label_measure(true, said, 3)(weights)
    scores, labels = (gold[rows], found[rows]), (true[rows], said[rows])
    assert [ours[name] for name in METRICS] == pytest.approx(
        [
            stats.pearsonr(*scores)[0],
            stats.spearmanr(*scores)[0],
            oracle.mean_squared_error(*scores),
            oracle.accuracy_score(*labels),
            oracle.f1_score(*labels, average="macro"),
            oracle.matthews_corrcoef(*labels),
        ]
    )


def test_the_interval_is_near_fishers():
    generator = np.random.default_rng(0)
    gold = generator.normal(3, 0.4, 800)
    found = gold + generator.normal(0, 0.4, 800)
    data = sts.LabelledPairs.of([("a", "b")] * 800, gold)
    result = compare(data, Answers(found, np.full(800, -1)))
    fisher = stats.pearsonr(gold, found).confidence_interval()
    assert result.intervals["pearson"] == pytest.approx(tuple(fisher), abs=0.01)
    assert result.accuracy is None and set(result.intervals) == {"pearson", "spearman", "mse"}


def test_bands_and_two_way_labels():
    data = sts.LabelledPairs.of([("a", "b")] * 3, [1, 4, 5], ["none", "entailment", "entailment"])
    result = compare(data, Answers(np.full(3, 4.0), np.array([2, 2, 1])), resamples=5)
    assert result.confusion == {
        "none": {"none": 0, "entailment": 1},
        "entailment": {"none": 0, "entailment": 2},
    }
    assert [band[1:] for band in result.bands] == [
        (1, 9, 3, 3),
        *[(0, None, None, None)] * 2,
        (2, 0.5, 0.5, -0.5),
    ]
    assert result.pearson is None and result.mse == pytest.approx(10 / 3)


@pytest.mark.parametrize("ending", ["xml", "csv", "jsonl"])
def test_saved_predictions_score_as_the_model_does(tiny_db, tmp_path, ending):
    out = tmp_path / f"answers.{ending}"
    run_sts("score", "--pairs", EXAMPLES, "--model", "cosine+", "--out", out, db=tiny_db)
    [direct] = sts_json("evaluate", EXAMPLES, "--model", "cosine+", "--bootstrap", 9, db=tiny_db)
    [saved] = sts_json("evaluate", EXAMPLES, "--predictions", out, "--bootstrap", 9, db="none")
    assert list(direct)[:8] == ["file", "pairs", *METRICS]
    assert [saved[name] for name in METRICS] == pytest.approx([direct[n] for n in METRICS], 1e-5)


def test_predictions_match_by_id_or_order(tmp_path):
    gold, path = pd.read_csv(EXAMPLES), tmp_path / "answers.csv"

    def evaluate(frame, **options):
        frame.to_csv(path, index=False, **options)
        return run_sts("evaluate", EXAMPLES, "--predictions", path, "--format", "csv", db="none")

    perfect = ",24,1.0,1.0,0.0,"
    answers = pd.DataFrame({"id": gold["id"], "prediction": gold["similaridade"]})
    assert perfect in evaluate(answers[::-1]).stdout
    assert perfect in evaluate(answers["prediction"], header=False).stdout
    assert "lacks 1 pairs, from id 1" in evaluate(answers[1:]).stderr
    assert "has 23 answers" in evaluate(answers["prediction"][1:]).stderr
    assert "line 2: the texts differ" in evaluate(gold[::-1].drop(columns="id")).stderr
    answers.loc[4, "prediction"] = None
    assert "line 6: no predicted score" in evaluate(answers).stderr


def test_the_report_has_plots_and_keeps_text_as_text(tiny_db, tmp_path):
    pairs, report = tmp_path / "a&b.csv", tmp_path / "report.html"
    pairs.write_bytes(EXAMPLES.read_bytes() + b"25,<script>x</script>,outra,5,none\n")
    options = ("--model", "cosine+", "--report", report, "--details", "--bootstrap", 9)
    result = run_sts("evaluate", pairs, *options, db=tiny_db)
    assert "gold \\ predicted" in result.stdout
    page = report.read_text(encoding="utf-8")
    assert (page.count("<svg"), page.count("<circle")) == (2, 25)
    assert "<script" not in page and "&lt;script&gt;" in page and "a&amp;b.csv" in page
