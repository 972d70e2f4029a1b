"""What all formats share: filters, the command, and care for the user's files."""

import csv
import io

import pytest
from click.testing import CliRunner

import lkb
from lkb.cli import main
from lkb.exports import FORMATS, export
from lkb.paths import edits_path


def run(database, *arguments):
    return CliRunner().invoke(main, ["export", *map(str, arguments), "--db", str(database)])


def rows(database, *options):
    return list(csv.DictReader(io.StringIO(run(database, "csv", "-", *options).stdout)))


def test_filters(tiny_db, tiny_kb):
    found = rows(tiny_db, "--graph", "redun2", "--relation", "hyponym", "--pos", "noun")
    assert (
        [(row["a"], row["relation"], row["b"]) for row in found]
        == [link[:3] for link in tiny_kb.links("redun2", "hyponym", "noun")]
        != []
    )
    sure = sum(link.confidence >= 0.5 for link in tiny_kb.links())
    assert 0 < len(rows(tiny_db, "--min-confidence", "0.5")) == sure < len(rows(tiny_db))
    for variety, spelled, not_so in (
        ("pt-PT", "económico", "econômico"),
        ("br", "econômico", "económico"),
    ):
        words = {row[end] for row in rows(tiny_db, "--variety", variety) for end in "ab"}
        assert spelled in words and not_so not in words


@pytest.mark.parametrize("format", [name for name, kind in FORMATS.items() if kind.text])
def test_standard_output_is_the_file(edited_kb, tmp_path, format):
    assert run(edited_kb.path_on_disk, format, tmp_path / "out").stdout == ""
    printed = run(edited_kb.path_on_disk, format.upper(), "-")
    assert printed.stdout_bytes == (tmp_path / "out").read_bytes()
    assert "bólide" in printed.stdout and "Wrote" in printed.stderr


@pytest.mark.parametrize("format", [name for name in FORMATS if name != "wn-lmf"])
def test_an_empty_selection_gives_an_empty_export(tiny_kb, tmp_path, format):
    out = tmp_path / {"mythes": "out.dat", "review": "out.csv"}.get(format, "out")
    assert export(tiny_kb, format, out, "tep", relation="hypernym").written == 0


def test_only_the_sources_of_the_graph_are_credited(tiny_kb, tmp_path):
    credits = export(tiny_kb, "csv", tmp_path / "out", "pulo").credits
    assert [credit[:4] for credit in credits] == ["PULO", "Prin"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["yaml", "OUT"], "use one of: turtle"),
        (["csv", "OUT", "--graph", "redun9"], "no graph"),
        (["csv", "OUT", "--limit", "2"], "only for solr"),
        (["parquet", "-"], "name a file"),
        (["solr", "OUT", "--relation", "antonym"], "only synonym"),
        (["solr", "OUT", "--vocabulary", "OUT"], "also an input"),
        (["solr", "OUT", "--vocabulary", "no-such-file.txt"], "no-such-file.txt"),
        (["wn-lmf", "OUT", "--graph", "tep", "--relation", "hypernym"], "no empty lexicon"),
    ],
)
def test_a_refusal_leaves_the_earlier_file(tiny_db, tmp_path, arguments, message):
    out = tmp_path / "out.txt"
    out.write_text("carro")
    result = run(tiny_db, *(out if argument == "OUT" else argument for argument in arguments))
    assert result.exit_code == 1 and message in result.stderr
    assert list(tmp_path.iterdir()) == [out] and out.read_text() == "carro"


def test_the_database_and_the_edits_are_never_overwritten(own_db, tmp_path):
    kb, before = lkb.open(own_db), own_db.read_bytes()
    (tmp_path / "link.csv").symlink_to(own_db)
    for out in (own_db, tmp_path / "link.csv", edits_path(own_db)):
        with pytest.raises(lkb.InputError, match="choose another name"):
            export(kb, "csv", out)
    assert own_db.read_bytes() == before and not edits_path(own_db).exists()
