"""The core lexicon: its files, and what it does to the answers."""

import pickle

import pytest

import lkb
import sts
from lkb.builder.core_checks import problems
from lkb.sources.core import SHIPPED, read_core
from tests.support import TINY_SOURCES, run_lkb


def test_the_shipped_core_has_no_fault_that_a_program_can_find():
    assert problems(SHIPPED) == []


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("mesa|nf|móvel", "has 3 fields"),
        ("mesa|n|móvel de tampo|A mesa caiu.|||||", "not one of the classes"),
        ("mesa|nf|móvel de tampo|A cadeira caiu.|||||", "does not hold the word"),
        ("mesa|nf|móvel de tampo|A mesa caiu.|móvel||móvel||", "two relations"),
        ("mesa|nf|móvel de tampo|A mesa caiu.|banca/gíria||||", "unknown label"),
        ("acção|nf|ato|Boa acção.|||||", "1990 spelling"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, line, fault):
    (tmp_path / "own.txt").write_text(f"# ours\nir|v|mover-se|Fomos lá.|||||\n{line}\n", "utf-8")
    [found] = problems(tmp_path)
    assert found.startswith("own.txt:3: ") and fault in found


def test_a_sense_in_two_files_is_merged_and_a_new_one_is_added():
    senses = read_core(TINY_SOURCES / "core").senses
    assert [[term.word for term in s.synonyms] for s in senses["manga"]] == [[], ["manga-rosa"]]
    assert [sense.lemma for sense in senses["peru"]] == ["peru", "Peru"]


def test_a_core_sense_has_its_attributes_and_unpacks_as_before(tiny_kb):
    sense = tiny_kb.senses("celulares")[0]
    number, lemma, pos, members, hypernyms, definition, source, _, _, _ = sense
    assert (number, lemma, pos, source) == (1, "celular", "noun", "core")
    assert (members[:2], hypernyms) == (("celular", "telemóvel"), ("telefone",))
    assert definition == "telefone portátil" and sense.example == "Meu celular ficou sem bateria."
    assert (sense.labels, sense.gender) == (("pt-BR", "tecnologia"), "masculine")
    assert sense.word_labels["telemóvel"] == ("pt-PT",)
    for copy in (pickle.loads(pickle.dumps(sense)), sense._replace(number=1)):
        assert copy._asdict() == sense._asdict()


@pytest.fixture(scope="module")
def bare_kb(tmp_path_factory):
    path = tmp_path_factory.mktemp("bare") / "lkb.db"
    lkb.build(path, sources_dir=TINY_SOURCES, offline=True, without=["core"])
    return lkb.open(path)


def test_the_core_changes_no_vote_and_no_measure_of_the_papers(tiny_kb, bare_kb):
    def votes(kb):
        return {(frozenset(link[:3:2]), link.votes) for link in kb.links() if link.votes}

    assert not bare_kb.senses("manga") and votes(tiny_kb) == votes(bare_kb)
    pairs = [("Comi uma manga ao jantar", "Comi fruta na ceia"), ("O carro", "Os automóveis")]
    for measure in (sts.jaccard_plus, sts.cosine_plus):
        with_core, without = (
            [measure(a, b, graph="all", kb=kb) for a, b in pairs] for kb in (tiny_kb, bare_kb)
        )
        assert with_core == without and without[1] > 0


def test_the_form_picks_the_reading(tiny_kb):
    assert tiny_kb.synonyms("jantar") == ["ceia", "cear"]
    assert tiny_kb.synonyms("jantei") == ["cear"]
    assert [sense.pos for sense in tiny_kb.senses("jantei")] == ["verb"]
    assert tiny_kb.hypernyms("peru") == ["galináceo"]
    assert tiny_kb.hypernyms("Peru")[0] == "nação andina"
    assert tiny_kb.synonyms("cpf")[0] == "Cadastro de Pessoas Físicas"


def test_a_false_friend_answers_for_the_variety_asked(tiny_kb):
    assert tiny_kb.synonyms("camisola", variety="pt-BR") == ["camisa de dormir"]
    assert set(tiny_kb.synonyms("camisola", variety="pt-PT")) == {"pulôver", "suéter"}
    assert tiny_kb.senses("camisola", variety="pt-BR")[0].labels == ("pt-BR",)
    assert tiny_kb.synonyms("celular", variety="pt-PT")[0] == "telemóvel"


def test_slurs_are_labelled_and_never_offered(tiny_kb):
    assert tiny_kb.synonyms("cigano") == ["rom"] and "cigano" not in tiny_kb.synonyms("trapaceiro")
    assert tiny_kb.synonyms("cigano", graph="core") == ["rom"]
    assert tiny_kb.senses("cigano")[1].labels == ("offensive",)
    assert "fodido" not in tiny_kb.synonyms("zangado") + list(tiny_kb.senses("zangado")[0].members)
    assert tiny_kb.completions("fod") == tiny_kb.suggestions("fodida") == []
    assert "fodido" in tiny_kb.synonyms("zangado", doubtful=True)


@pytest.mark.parametrize("typed", ["excessão", "eceção", "Exessão"])
def test_a_word_spelled_by_ear_leads_to_the_right_one(tiny_db, tiny_kb, typed):
    assert tiny_kb.lemmas(typed) == ["exceção"] and tiny_kb.synonyms(typed) == ["ressalva"]
    assert "as 'exceção'" in run_lkb("related", typed, db=tiny_db).stderr
    assert tiny_kb.distance(typed, "ressalva") == 1
    assert [form.form for form in tiny_kb.forms(typed)] == ["exceção", "exceções"]


def test_a_table_groups_answers_under_their_senses(tiny_db, tiny_kb):
    groups = tiny_kb.related_by_sense("manga", "hypernym")
    assert [(s.number, [r.word for r in rows]) for s, rows in groups] == [
        (1, ["parte"]),
        (2, ["fruta"]),
    ]
    table = run_lkb("related", "manga", db=tiny_db).stdout
    marks = ["1. manga, noun: parte da roupa", "\nparte ", "2. manga", "\nfruta "]
    assert sorted(marks, key=table.index) == marks


def test_no_word_is_both_a_synonym_and_a_hypernym_or_an_antonym(real_kb):
    for word in real_kb.words()[:3000:7]:
        found = real_kb.related(word, ("synonym", "antonym", "hypernym", "hyponym"))
        pairs = [(related.lemma, related.word) for related in found]
        assert len(set(pairs)) == len(pairs), word


@pytest.mark.parametrize(
    ("word", "relation", "first", "never"),
    [
        ("escola", "antonym", None, "inexperiência"),
        ("mãe", "hypernym", "parente", "pai"),
        ("abrir", "antonym", "fechar", "abrir"),
        ("celular", "synonym", "telemóvel", "célula"),
        ("pudemos", "synonym", "conseguir", "potência"),
        ("Brasil", "hypernym", "país", "madeira"),
        ("sábia", "hypernym", ..., "árvore"),
        ("óculos", "synonym", ..., "vidro"),
        ("cigano", "synonym", ..., "trapaceiro"),
    ],
)
def test_real_answers_are_right_or_absent(real_kb, word, relation, first, never):
    found = [related.word for related in real_kb.related(word, relation)]
    assert never not in found and first in (..., next(iter(found), None))


def test_a_real_feminine_answers_as_its_lemma(real_kb):
    assert "ignorante" in real_kb.antonyms("sábia")


def test_real_misspellings_are_corrected_and_real_homophones_are_not(real_kb):
    wrong = {"excessão": "exceção", "analizar": "analisar", "quizer": "querer", "geito": "jeito"}
    assert {typed: real_kb.related(typed)[0].lemma for typed in wrong} == wrong
    assert not any(map(real_kb.correction, ["paço", "sesta", "coser", "cessão", "apreçar", "cela"]))
    assert not any(map(real_kb.correction, ["recém", "impressa", "fixada", "Honda", "Zeus"]))
