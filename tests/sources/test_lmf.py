"""WN-LMF as OpenWordNet-PT and the Open Multilingual Wordnet publish it."""

import io
import shutil
import tarfile

import pytest

from lkb.errors import SourceError
from lkb.relations import BY_NAME
from tests.sources.samples import parsed_source, put, triples

DC = 'xmlns:dc="https://globalwordnet.github.io/schemas/dc/"'


def lexicon(synsets, name="p", language="pt", requires=""):
    """`synsets` has, for each word, its ILI id and its relations."""
    entries = "".join(
        f'<LexicalEntry><Lemma writtenForm="{word}" partOfSpeech="n"/>'
        f'<Sense id="s-{word}" synset="{word}"/></LexicalEntry>'
        for word in synsets
    )
    body = "".join(
        f'<Synset id="{w}" ili="{ili}">{links}</Synset>' for w, (ili, links) in synsets.items()
    )
    return (
        f'<LexicalResource {DC}><Lexicon id="{name}" language="{language}">'
        f"{requires}{entries}{body}</Lexicon></LexicalResource>"
    )


def link(relation, target, original=""):
    return f'<SynsetRelation relType="{relation}" target="{target}" dc:type="{original}"/>'


def holds(found, a, relation, b):
    inverse = next(k.name for k in BY_NAME.values() if k.code == BY_NAME[relation].inverse)
    assert (b, relation, a) not in found and (a, inverse, b) not in found
    return (a, relation, b) in found or (b, inverse, a) in found


OMW = lexicon(
    {"cão": ("i46360", ""), "canídeo": ("i46359", "")},
    requires='<Requires id="omw-en" version="1.4"/>',
)


@pytest.mark.parametrize("name", ["own-pt.tar.gz", "own-pt.tar.xz"])
def test_openwordnets_release_is_read_the_right_way_up(tmp_path, name):
    schema = "https://w3id.org/own-pt/wn30/schema/"
    content = lexicon(
        {
            "animal": ("", link("hypernym", "cão", schema + "hypernymOf")),
            "cão": ("", link("holo_part", "cauda", schema + "partHolonymOf")),
            "cauda": ("", link("mero_part", "cão", "owns:partMeronymOf")),
        }
    ).encode()
    (tmp_path / "wn-lmf").mkdir()
    with tarfile.open(tmp_path / "wn-lmf" / name, f"w:{name[-2:]}") as tar:
        (entry := tarfile.TarInfo("own-pt/own-pt-lmf.xml")).size = len(content)
        tar.addfile(entry, io.BytesIO(content))
    found = triples(parsed_source("wn-lmf", tmp_path))
    assert holds(found, "cão", "hypernym", "animal") and holds(found, "cauda", "part-of", "cão")


def test_a_cut_tarball_is_named(tmp_path):
    with pytest.raises(SourceError, match="not a whole tarball"):
        parsed_source("wn-lmf", put(tmp_path, "wn-lmf/omw.tar.xz", b"\xfd7zXZ\0\0"))


def test_relations_come_from_a_required_lexicon_beside_it(tmp_path):
    english = {"dog": ("i46360", link("hypernym", "canid")), "canid": ("i46359", "")}
    put(tmp_path, "wn-lmf/omw-en.xml", lexicon(english, "omw-en", "en"))
    found = triples(parsed_source("wn-lmf", put(tmp_path, "wn-lmf/omw-pt.xml", OMW)))
    assert holds(found, "cão", "hypernym", "canídeo")


def test_else_they_come_from_wordnet_by_ili(tmp_path, shared_data):
    shutil.copytree(shared_data / "sources" / "wordnet-3.0", tmp_path / "wordnet-3.0")
    found = parsed_source(
        "wn-lmf", put(tmp_path, "wn-lmf/omw-pt.xml", OMW.replace("46359", "46356"))
    )
    assert found.synsets[0].key == "02084071-n"
    assert holds(triples(found), "cão", "hypernym", "canídeo")
