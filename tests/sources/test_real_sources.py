"""The readers and the catalogue against the real files."""

import shutil

import pytest

from lkb.sources.catalogue import catalogue, checksum, select
from lkb.sources.gather import gather
from tests.sources.samples import parsed_source, triples


@pytest.fixture(scope="module")
def real(shared_data):
    return gather(select(), shared_data / "sources", offline=True)


def test_the_catalogue_describes_the_real_files(shared_data):
    for source in map(catalogue().get, [*select(), "wordnet-3.0"]):
        for file in source.downloads:
            path = shared_data / "sources" / source.folder / file.name
            assert (path.stat().st_size, checksum(path)) == (file.size, file.sha256)


def test_counts_match_those_that_the_makers_publish(real):
    pt_lkb = real["pt-lkb"]
    assert pt_lkb.rows_read == len(pt_lkb.attestations) + pt_lkb.skipped.total() == 938_846
    assert pt_lkb.skipped.total() < 100
    assert (pt_lkb.attestations["count"] >= 3).sum() == 45_510
    assert (len(set(real["papel"].attestations.tolist())), len(real["papel"].words)) == (
        191_497,
        94_165,
    )
    assert len(real["tep"].synsets) == 19_885
    assert real["pulo"].rows_read == 25_700
    assert real["wiktionary"].rows_read == 16_178
    assert real["wordnet-3.0"].rows_read == 117_659
    assert real["dicionario-aberto"].rows_read == 128_524


def test_known_relations(real):
    assert ("carro", "synonym", "coche") in (brazilian := triples(real["mythes-pt-br"]))
    assert ("carro", "synonym", "condutor") not in brazilian
    assert ("abafamento", "nominalisation-of", "abafar") in triples(real["own-pt"])
    assert ("banco", "hypernym", "assento") in triples(real["dicionario-aberto"])


def test_real_rows_of_wikcionario(shared_data, tmp_path):
    shutil.copytree(shared_data / "format-samples", tmp_path / "wikcionario")
    parsed = parsed_source("wikcionario", tmp_path)
    assert ("dormir", "synonym", "adormecer") in triples(parsed)
    assert parsed.skipped == {"inflected form": 1}
