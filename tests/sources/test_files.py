"""Source files as they are shipped, and as they arrive damaged."""

import bz2
import gzip
import io
import lzma
import random
import shutil
import zipfile

import pytest

from lkb.errors import InputError, SourceError
from lkb.sources import collector, files
from lkb.sources.catalogue import catalogue
from lkb.sources.gather import gather
from tests.sources.samples import LMF, SAMPLES, parsed_source, put, triples
from tests.support import TINY_SOURCES

PT_LKB = "pt-lkb/triplos_todos_10recs_n.txt"
FORMATS = [(name, path, text.encode()) for name, path, text in SAMPLES] + [
    (name, path, (TINY_SOURCES / path).read_bytes())
    for name, path in [
        ("pt-lkb", PT_LKB),
        ("papel", "papel/relacoes_final_SINONIMIA.txt"),
        ("tep", "tep/base_tep2.txt"),
        ("own-pt", "own-pt/wn-data-por.tab"),
        ("own-pt", "own-pt/own-pt-morphosemantic-links.ttl"),
        ("pulo", "pulo/matrix-por-30DB.tab"),
        ("own-pt", "wordnet-3.0/data.noun"),
        ("mythes-pt-br", "mythes/th_pt_BR.dat"),
        ("mythes-pt-pt", "mythes/th_pt_PT_v2.dat"),
    ]
]
each_format = pytest.mark.parametrize(
    ("name", "path", "content"), FORMATS, ids=[path for _, path, _ in FORMATS]
)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(TINY_SOURCES, tmp_path / "sources")


@each_format
def test_compression_and_windows_line_ends_change_nothing(folder, name, path, content):
    expected = triples(parsed_source(name, put(folder, path, content)))
    windows = b"\xef\xbb\xbf" + content.replace(b"\r", b"").replace(b"\n", b"\r\n")
    assert triples(parsed_source(name, put(folder, path, windows))) == expected
    for ending, module in {".gz": gzip, ".bz2": bz2, ".xz": lzma}.items():
        (folder / path).unlink()
        packed = put(folder, path + ending, module.compress(content))
        assert triples(parsed_source(name, packed)) == expected
        (folder / (path + ending)).rename(folder / path)


@pytest.mark.parametrize(("name", "packed"), [("papel", "papel"), ("own-pt", "wordnet-3.0")])
def test_an_official_zip_is_read_in_place(folder, name, packed):
    members = {f"../top/{path.name}": path.read_bytes() for path in (folder / packed).iterdir()}
    members |= {f"__MACOSX/._{path.name}": b"\0\5\xff" for path in (folder / packed).iterdir()}
    shutil.rmtree(folder / packed)
    before = set(put(folder, f"{packed}/official.zip", zipped(members)).parent.rglob("*"))
    assert triples(parsed_source(name, folder)) == triples(parsed_source(name, TINY_SOURCES))
    assert set(folder.parent.rglob("*")) == before


def mutated(content, generator):
    data = bytearray(content)
    for _ in range(generator.choice((1, 1, 3, 20))):
        start = generator.randrange(len(data) + 1)
        borrowed = generator.randrange(len(content))
        data[start : start + generator.choice((0, 1, 1, 8, 80, len(data)))] = generator.choice(
            (
                b"",
                generator.randbytes(1),
                bytes([generator.choice(b" \t\r\n\0|,;:(){}[]<>'\"\\_-019")]),
                content[borrowed : borrowed + 30],
                "٣²\u2028".encode(),
            )
        )
    return bytes(data)


@each_format
def test_fuzzed_files_give_a_sound_result_or_our_own_error(folder, name, path, content):
    generator = random.Random(path)
    for _ in range(100):
        try:
            parsed = parsed_source(name, put(folder, path, mutated(content, generator)))
        except SourceError as error:
            assert str(folder) in str(error)
            continue
        rows = parsed.attestations
        in_synsets = [word for synset in parsed.synsets for word in synset.members]
        defined = [definition.word for definition in parsed.definitions]
        assert {*rows["a"], *rows["b"], *in_synsets, *defined} <= set(range(len(parsed.words)))
        assert len(set(parsed.words)) == len(parsed.words)
        assert all(word and word == word.strip() for word in parsed.words)


@pytest.mark.parametrize("ending", [".gz", ".bz2", ".xz", ".zip"])
def test_fuzzed_archives_give_the_same_result_or_our_own_error(tmp_path, ending):
    content = (TINY_SOURCES / PT_LKB).read_bytes()
    packed = {
        ".gz": gzip.compress(content, mtime=0),
        ".bz2": bz2.compress(content),
        ".xz": lzma.compress(content),
        ".zip": zipped({PT_LKB: content}),
    }[ending]
    generator, refused = random.Random(ending), 0
    for _ in range(150):
        try:
            found = parsed_source(
                "pt-lkb", put(tmp_path, PT_LKB + ending, mutated(packed, generator))
            )
        except SourceError:
            refused += 1
        else:
            assert getattr(found, "rows_read", 159) == 159
    assert refused > 100


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "cannot be read as pt-lkb"),
        (b"<html>Not found</html>", "malformed row: 1"),
        (b"a SINONIMO_N_DE b\t1\n" + b"lixo\n" * 200, "malformed row: 200"),
        ("a SINONIMO_N_DE b\t1\ncão".encode("latin-1"), r"not UTF-8 text \(line 2\)"),
    ],
)
def test_a_file_that_is_something_else_is_refused(tmp_path, content, message):
    with pytest.raises(SourceError, match=message):
        parsed_source("pt-lkb", put(tmp_path, PT_LKB, content))


def test_an_archive_cannot_expand_without_bound(tmp_path):
    put(tmp_path, PT_LKB + ".bz2", bz2.compress(b"a" * files.MEGABYTE) * 1000)
    with pytest.raises(SourceError, match="more than its limit"):
        parsed_source("pt-lkb", tmp_path)


def test_a_zip_whose_reads_have_no_bound_is_refused(tmp_path):
    with pytest.raises(SourceError, match="does not use deflate"):
        parsed_source(
            "pt-lkb", put(tmp_path, "pt-lkb/a.zip", zipped({PT_LKB: "a"}, zipfile.ZIP_BZIP2))
        )


def test_a_streamed_file_cannot_be_one_endless_line(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_LINE_BYTES", files.MEGABYTE)
    with pytest.raises(SourceError, match="a line of more than 1 MB"):
        parsed_source(
            "wikcionario", put(tmp_path, "wikcionario/a.jsonl", b"[" * 2 * files.MEGABYTE)
        )


def test_xml_cannot_declare_entities(tmp_path):
    text = LMF.replace('SYSTEM "WN-LMF-1.1.dtd"', '[<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]')
    with pytest.raises(SourceError, match="declarations inside its DOCTYPE"):
        parsed_source("wn-lmf", put(tmp_path, "wn-lmf/mine.xml", text))


def test_xml_cannot_be_one_endless_element(tmp_path):
    with pytest.raises(SourceError, match="no entry within 4 MB"):
        parsed_source("wn-lmf", put(tmp_path, "wn-lmf/mine.xml", "<a>" + " " * 5 * files.MEGABYTE))


def test_synsets_cannot_imply_pairs_without_bound(tmp_path, monkeypatch):
    text = "a;b;c\n" + ";".join(f"w{n}" for n in range(201))
    put(tmp_path, "openthesaurus/thesaurus.txt", text)
    assert parsed_source("openthesaurus", tmp_path).skipped == {collector.OVERSIZED: 1}
    monkeypatch.setattr(collector, "MAX_PAIRS", 2)
    with pytest.raises(SourceError, match=r"thesaurus\.txt has synsets that imply more than 2"):
        parsed_source("openthesaurus", tmp_path)


def test_a_missing_source_says_where_to_get_it_and_where_to_put_it(tmp_path):
    missing = parsed_source("tep", tmp_path)
    assert "base_tep2.txt" in missing.reason
    assert missing.where_to_get.startswith("http")
    assert missing.where_to_put == str(tmp_path / "tep")
    with pytest.raises(InputError, match="does not exist"):
        parsed_source("tep", tmp_path / "typo")


def test_a_supplied_file_that_cannot_be_used_is_not_passed_over(tmp_path):
    with pytest.raises(SourceError, match="unpack or rename"):
        parsed_source("wn-lmf", put(tmp_path, "wn-lmf/mine.7z", b""))


def test_a_system_thesaurus_is_used_only_when_no_folder_is_named(tmp_path, monkeypatch):
    installed = (str(TINY_SOURCES / "mythes/th_pt_BR.dat"),)
    source = catalogue()["mythes-pt-br"]._replace(installed=installed)
    monkeypatch.setitem(catalogue(), source.name, source)
    assert "carro" in gather([source.name], offline=True)[source.name].words
    assert "offline" in parsed_source(source.name, tmp_path).reason
