"""Each format, read back by the library that its users would read it with."""

import gzip
import re
from itertools import combinations, product

import networkx
import pandas
import pyarrow.parquet
import pytest
import rdflib
import wn
import wn.lmf
import wn.validate

import lkb
from lkb.exports import export
from lkb.relations import BY_CODE, BY_NAME

RELATIONS = """
SELECT ?a ?relation ?b ?votes ?confidence (GROUP_CONCAT(?source) AS ?sources) WHERE {
  ?link vartrans:category ?relation ; vartrans:source ?one ; vartrans:target ?other ;
        lkb:votes ?votes ; lkb:confidence ?confidence ; dcterms:source ?source .
  ?one rdfs:label ?a ; ?relation ?other .
  ?other rdfs:label ?b .
} GROUP BY ?link ?a ?relation ?b ?votes ?confidence
"""
LMF_NAMES = {
    "holo_part": "part-of",
    "mero_part": "has-part",
    "holo_member": "member-of",
    "mero_member": "has-member",
    "holo_substance": "material-of",
    "mero_substance": "made-of",
    "is_caused_by": "caused-by",
    "similar": "similar-to",
    "is_entailed_by": "entailed-by",
    "domain_topic": "in-domain",
    "has_domain_topic": "domain-of",
}


def both_ways(links):
    triples = {link[:3] for link in links}
    return triples | {(b, BY_CODE[BY_NAME[name].inverse].name, a) for a, name, b in triples}


def last_part(iri):
    return iri.rsplit(":", 1)[1]


def evidence(graph):
    return {
        (
            str(row.a),
            last_part(row.relation),
            str(row.b),
            int(row.votes),
            float(row.confidence),
            frozenset(map(last_part, row.sources.split())),
        )
        for row in graph.query(RELATIONS)
    }


@pytest.mark.parametrize("format", ["turtle", "ntriples", "to_rdflib"])
def test_rdf_gives_sparql_every_relation_with_its_evidence(edited_kb, tmp_path, format):
    graph = edited_kb.to_rdflib()
    if format != "to_rdflib":
        export(edited_kb, format, tmp_path / "out")
        size = len(graph)
        graph.remove((None, None, None))
        assert len(graph.parse(tmp_path / "out", format=format)) == size
    assert evidence(graph) == {
        (*link[:3], link.votes, link.confidence, frozenset(link.sources))
        for link in edited_kb.links()
    }
    by_old_spelling = graph.query(
        """SELECT ?word WHERE {
          ?entry ontolex:canonicalForm/ontolex:writtenRep "projecto"@pt ;
                 lexinfo:partOfSpeech lexinfo:noun ; lkb:synonym/rdfs:label ?word }"""
    )
    assert {str(row.word) for row in by_old_spelling} == set(edited_kb.synonyms("projeto")) != set()
    assert any("Linguateca" in text for text in graph.objects(None, rdflib.DCTERMS.rights))


def valid_lexicon(path):
    [lexicon] = wn.lmf.load(path, progress_handler=None)["lexicons"]
    report = wn.validate.validate(lexicon, progress_handler=None)
    assert {code: check["items"] for code, check in report.items() if check["items"]} == {}
    return lexicon


def implied_relations(lexicon):
    words = {
        sense["id"]: entry["lemma"]["writtenForm"]
        for entry in lexicon["entries"]
        for sense in entry["senses"]
    }
    members = {s["id"]: [words[sense] for sense in s["members"]] for s in lexicon["synsets"]}
    implied = {(a, "synonym", b) for group in members.values() for a, b in combinations(group, 2)}
    for synset in lexicon["synsets"]:
        for link in synset.get("relations", ()):
            name = link["meta"]["type"] if link["relType"] == "other" else link["relType"]
            pairs = product(members[synset["id"]], members[link["target"]])
            implied |= {(a, LMF_NAMES.get(name, name), b) for a, b in pairs if a != b}
    return both_ways(implied)


@pytest.mark.parametrize(
    "filters",
    [
        {},
        {"graph": "redun2"},
        {"graph": "tep"},
        {"graph": "papel"},
        {"relation": "hyponym"},
        {"pos": "adjective"},
    ],
)
def test_wn_lmf_is_valid_and_implies_the_graph_and_nothing_else(edited_kb, tmp_path, filters):
    export(edited_kb, "wn-lmf", tmp_path / "out.xml", **filters)
    lexicon = valid_lexicon(tmp_path / "out.xml")
    assert implied_relations(lexicon) == both_ways(edited_kb.links(**filters))


def test_wn_lmf_of_the_real_network_is_valid(real_kb, tmp_path):
    export(real_kb, "wn-lmf", tmp_path / "out.xml", "wiktionary")
    lexicon = valid_lexicon(tmp_path / "out.xml")
    assert implied_relations(lexicon) == both_ways(real_kb.links("wiktionary"))


def test_wn_imports_wn_lmf_with_senses_apart(tiny_kb, tmp_path, monkeypatch):
    (tmp_path / "wn").mkdir()
    monkeypatch.setattr(wn.config, "_data_directory", tmp_path / "wn")
    monkeypatch.setattr(wn.config, "_dbpath", tmp_path / "wn" / "wn.db")
    export(tiny_kb, "wn-lmf", tmp_path / "out.xml.gz")
    wn.add(tmp_path / "out.xml.gz", progress_handler=None)
    wordnet = wn.Wordnet("lkb-pt:all", expand="")
    cars = [set(synset.lemmas()) for synset in wordnet.synsets("carro")]
    assert any({"carro", "automóvel"} <= words for words in cars)
    assert not any({"vagão", "automóvel"} <= words for words in cars)
    poodle = wordnet.synsets("caniche")[0]
    above = {word for synset in poodle.closure("hypernym") for word in synset.lemmas()}
    assert "cão" in above and "peça" not in above
    assert re.fullmatch(r"\d{8}-n", poodle.metadata()["identifier"]) and poodle.definition()
    assert wordnet.words("projecto")[0].lemma() == "projeto"
    assert "Linguateca" in wordnet.lexicons()[0].citation


def test_wn_lmf_has_the_cores_definitions_and_the_ili_ids_of_a_map(tiny_kb, tmp_path):
    (tmp_path / "ili.tab").write_text("i7\t00000600-n\ni8\t00000001-s\n", encoding="utf-8")
    export(tiny_kb, "wn-lmf", tmp_path / "out.xml", ili=tmp_path / "ili.tab")
    synsets = valid_lexicon(tmp_path / "out.xml")["synsets"]
    assert [s["id"] for s in synsets if s["ili"]] == ["lkb-pt-00000600-n"]
    defined = {d["text"]: s for s in synsets for d in s.get("definitions", ())}
    assert defined["parte da roupa que cobre o braço"]["examples"][0]["text"].startswith("A camisa")
    with pytest.raises(lkb.InputError, match="ILI map"):
        export(tiny_kb, "wn-lmf", tmp_path / "other.xml", ili=tmp_path / "out.xml.txt")


def test_the_rdf_lexicon_lists_every_entry(edited_kb):
    graph = edited_kb.to_rdflib()
    listed = graph.query("SELECT ?entry { [] a lime:Lexicon ; lime:entry ?entry }")
    entries = graph.query("SELECT ?entry { ?entry a ontolex:LexicalEntry }")
    assert set(listed) == set(entries) != set()


def test_graphml_is_the_networkx_graph(edited_kb, tmp_path):
    export(edited_kb, "graphml", tmp_path / "out.graphml")
    graph = networkx.read_graphml(tmp_path / "out.graphml", force_multigraph=True)
    assert all(re.fullmatch(r"[\w.:-]+", node) for node in graph) and "carro" in graph
    graph = networkx.relabel_nodes(graph, dict(graph.nodes(data="label")))
    assert set(graph) == set(edited_kb.to_networkx())
    assert all({a, b} == {data["a"], data["b"]} for a, b, data in graph.edges(data=True))
    assert {tuple(map(data.get, lkb.Link._fields)) for *_, data in graph.edges(data=True)} == {
        link._replace(sources=", ".join(link.sources)) for link in edited_kb.links()
    }
    assert "Linguateca" in graph.graph["attribution"]


def test_parquet_is_the_pandas_table(edited_kb, tmp_path):
    export(edited_kb, "parquet", tmp_path / "out.parquet")
    table = pandas.read_parquet(tmp_path / "out.parquet")
    table["sources"] = table["sources"].map(tuple)
    pandas.testing.assert_frame_equal(table, edited_kb.to_pandas())
    metadata = pyarrow.parquet.read_schema(tmp_path / "out.parquet").metadata
    assert b"Linguateca" in metadata[b"attribution"]


@pytest.mark.parametrize(("format", "delimiter"), [("csv", ","), ("tsv", "\t")])
def test_delimited_text_holds_each_link_and_no_formula(edited_kb, tmp_path, format, delimiter):
    export(edited_kb, format, tmp_path / "out.gz")
    with gzip.open(tmp_path / "out.gz") as file:
        table = pandas.read_csv(file, sep=delimiter, keep_default_na=False)
    assert tuple(table.columns) == lkb.Link._fields
    assert {"'=soma(a1)", "'-ão"} <= set(table["a"])
    table["a"] = table["a"].str.removeprefix("'")
    assert list(table.itertuples(index=False, name=None)) == [
        (
            *link[:3],
            link.pos_a or "",
            link.pos_b or "",
            link.votes,
            ", ".join(link.sources),
            link[7],
        )
        for link in edited_kb.links()
    ]


def test_triples_build_the_same_network_again(own_db, tmp_path):
    kb = lkb.open(own_db)
    kb.add("carro", "synonym", "bólide novo")
    kb.add("carro", "related-to", "banco")
    file = tmp_path / "pt-lkb" / "triplos_todos_10recs_n.txt"
    done = export(kb, "pt-lkb", file)
    lines = file.read_text(encoding="utf-8").splitlines()
    assert "carro SINONIMO_N_DE bólide_novo\t3" in lines
    assert any(line.startswith("cão HIPERONIMO_DE caniche\t") for line in lines)
    assert "related-to" in done.notes[0]

    built = lkb.build(tmp_path / "again.db", sources_dir=tmp_path, offline=True, only=["pt-lkb"])
    assert (built[0].rows_read, built[0].skipped) == (done.written, {})
    again = lkb.open(tmp_path / "again.db")
    for graph in ("redun2", "redun3"):
        named = (link for link in kb.links(graph) if link.relation not in done.notes[0])
        assert both_ways(again.links(graph)) == both_ways(named)
