"""Whatever is typed as a setting, or saved as answers or translations, only our error comes out."""

import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from lkb.errors import InputError
from sts.models.neural.translation import read_translations
from tests.scoring.sts_command import EXAMPLES, run_sts

VALUES = st.text(st.characters(min_codepoint=1), max_size=6) | st.sampled_from(
    [*"tfidf none all cosine+ -1 0 2 1e999 nan * [ , ~x ~ . --".split(), "'", "x" * 5000]  # noqa: SIM905
)
FLAGS = {
    "hybrid": "--without --keep --graph --substitution --substitution-graphs --learner --vectors",
    "ensemble": "--member --folds --join --epochs --learning-rate --train-embeddings",
}
STARTS = {
    "hybrid": ["--features", "tfidf,plus"],
    "ensemble": ["--portuguese", "none", "--member", "cosine+", "--member", "jaccard+"],
}
NOISE = st.binary(max_size=8) | st.sampled_from(
    [b"1e308", b"-1e308", b"nan", b"inf", b"\n", b",", b'"', b"[]", b"null", b'"\\ud800"']
)
ANSWERS = {
    "a.csv": b"id,score,label\n1,1.5,none\n2,4,entailment\n3,5,paraphrase\n",
    "a.txt": b"0.1\n0.5\n0.9\n",
    "a.jsonl": b'{"id":1,"score":2}\n{"id":2,"score":3}\n{"id":3,"score":4}\n',
    "a.xml": b"<entailment-corpus>%b</entailment-corpus>"
    % b"".join(b'<pair id="%d" similarity="%d" entailment="None"/>' % (n, n) for n in (1, 2, 3)),
}


def damaged(clean, data):
    place = data.draw(st.integers(0, len(clean)))
    return clean[:place] + data.draw(NOISE) + clean[place + data.draw(st.integers(0, 3)) :]


def assert_clean(result):
    assert result.exit_code == 0 or "Error: " in result.stderr


@given(st.sampled_from(list(FLAGS)), st.data())
def test_settings(tiny_db, system, data):
    flags = st.sampled_from([*FLAGS[system].split(), "--set", "--", "--x"])
    typed = [
        part for pair in data.draw(st.lists(st.tuples(flags, VALUES), max_size=2)) for part in pair
    ]
    with tempfile.TemporaryDirectory() as folder:
        options = ("--system", system, "--out", Path(folder, "model"), *STARTS[system], *typed)
        assert_clean(run_sts("train", EXAMPLES, *options, db=tiny_db))


@given(st.sampled_from(list(ANSWERS)), st.data())
def test_predictions(name, data):
    with tempfile.TemporaryDirectory() as folder:
        gold, answers = Path(folder, "gold.csv"), Path(folder, name)
        gold.write_bytes(b"".join(EXAMPLES.read_bytes().splitlines(True)[:4]))
        answers.write_bytes(damaged(ANSWERS[name], data))
        options = ("--details", "--bootstrap", 3, "--report", Path(folder, "report.html"))
        assert_clean(run_sts("evaluate", gold, "--predictions", answers, *options, db="none"))


@given(st.data())
def test_translations(data):
    with tempfile.TemporaryDirectory() as folder, suppress(InputError):
        (path := Path(folder, "english.json")).write_bytes(damaged(b'{"um":"one","e":"and"}', data))
        assert all(english.encode() is not None for english in read_translations(path).values())
