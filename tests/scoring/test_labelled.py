import numpy as np
import pytest

import sts
from lkb.errors import InputError

ASSIN = """
<?xml version="1.0" encoding="ISO-8859-1"?>
<entailment-corpus>
  <pair entailment="Paraphrase" id="7" similarity="4.5"><t>Pão &amp; água</t>
    <h>
      Água e pão
    </h></pair>
  <pair id="9" similarity="1" entailment="None"><t>Sol</t><h>Lua</h></pair>
</entailment-corpus>"""


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **options):
        (path := tmp_path / "pairs").write_text(text, encoding=encoding)
        return sts.read_labelled(path, **options)

    return read


def table(header, *cells):
    return f"a,b,{header}\n" + "".join(f"x,y,{cell}\n" for cell in cells)


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8-sig", "utf-16"])
def test_assin_xml(read, encoding):
    data = read(ASSIN, encoding)
    assert data.pairs == [("Pão & água", "Água e pão"), ("Sol", "Lua")]
    assert (data.scores.tolist(), data.labels.tolist()) == ([4.5, 1], [2, 0])
    assert not data.two_way.any()


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("nota", ["2", '"4,5"', "NA"], [2, 4.5, np.nan]),
        ("score", [0, 2.5, 5], [1, 3, 5]),
        ("score", [0.25, 0.5], [2, 3]),
        ("score", [25, 75], [2, 4]),
        ("score", [-1, 0, 1], [1, 3, 5]),
        ("label", [0.0, 3.75, 5], [1, 4, 5]),
        ("is_duplicate", [0, 1], [1, 5]),
    ],
)
def test_any_score_range(read, header, cells, expected):
    assert read(table(header, *cells)).scores.tolist() == pytest.approx(expected, nan_ok=True)


def test_a_given_score_range(read):
    assert read(table("score", 2.5, 5), score_range=(0, 10)).scores.tolist() == [2, 3]
    with pytest.raises(InputError, match="line 3: the score 11 is outside"):
        read(table("score", 1, 11), score_range=(0, 10))


def test_labels_by_name_and_number(read):
    data = read(table("label", "Neutral", "CONTRADIÇÃO", "entailment", "-"))
    assert (data.labels.tolist(), data.two_way.all()) == ([0, 0, 1, -1], True)
    assert data.contradiction.tolist() == [False, True, False, False]
    assert read(table("label", 1, 0)).labels.tolist() == [1, 0]
    assert read(table("entailment_judgment", 2, 1, 0)).labels.tolist() == [2, 1, 0]
    names = ("entailment", "neutral", "contradiction")
    assert read(table("label", 0, 1, 2), label_names=names).labels.tolist() == [1, 0, 0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table("label", 0, 1, 2), "--labels"),
        (table("label", "none", "talvez"), "line 3: unknown label 'talvez'"),
        (table("score", 1, "alto"), "line 3: the score 'alto' is not a number"),
        (table("autor", "Ana"), "no gold scores or labels"),
        (ASSIN.strip().replace("<t>Sol</t>", ""), "line 7: the first text is empty"),
        (ASSIN.strip()[:-30], "line 7: bad XML"),
        ('<?xml version="1.0"?><!DOCTYPE a [<!ENTITY x "xx">]><a>&x;</a>', "entities"),
        ('<?xml version="1.0"?>' + "<a>" * 99, "nested"),
        ('<?xml version="1.0"?><html/>', "none of ASSIN's"),
    ],
)
def test_faults(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_the_public_corpora(shared_data):
    files = ("stsb/stsb-pt-dev.csv", "inferbr/val.csv", "assin/assin2-dev.xml")
    data = sts.read_labelled(*(shared_data / file for file in files))
    assert np.bincount(data.origin).tolist() == [1500, 646, 500]
    assert data.score_ranges[0] == (0, 5)
    inferbr = data[data.origin == 1]
    assert (inferbr.labels.sum(), inferbr.contradiction.sum(), inferbr.scored.sum()) == (
        216,
        215,
        0,
    )
