import json
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.quality.analysis import dev_mistakes
from lkb.errors import InputError, LimitError
from tests.support import run_lkb


def analysed(kb, text, word):
    return next(token for token in kb.analyse(text) if token.text == word)


@pytest.mark.parametrize(
    ("text", "word", "lemma", "upos"),
    [
        ("Eles foram à escola.", "foram", "ir", "VERB"),
        ("Eles foram felizes.", "foram", "ser", "AUX"),
        ("Eu como queijo.", "como", "comer", "VERB"),
        ("Trabalha como garçom.", "como", "como", "ADP"),
        ("Ele casa hoje.", "casa", "casar", "VERB"),
        ("A casa caiu.", "casa", "casa", "NOUN"),
        ("Ela tinha saído.", "tinha", "ter", "AUX"),
        ("vc tá bem?", "tá", "estar", "AUX"),
        ("Perdi o aviao.", "aviao", "avião", "NOUN"),
        ("As crises económicas passam.", "económicas", "económico", "ADJ"),
        ("Eles blorfaram tudo.", "blorfaram", "blorfar", "VERB"),
        ("Os países-membros votaram.", "países-membros", "país-membro", "NOUN"),
        ("A crise política pôs fim ao governo.", "política", "político", "ADJ"),
        ("A crise política pôs fim ao governo.", "pôs", "pôr", "VERB"),
        ("Kit 3 Camisetas Masculinas Pretas Zorblix", "Camisetas", "camiseta", "NOUN"),
        ("Kit 3 Camisetas Masculinas Pretas Zorblix", "Zorblix", "Zorblix", "PROPN"),
        ("Maria Helena Costa da Silva", "Costa", "Costa", "PROPN"),
        ("Falei com o Costa ontem.", "Costa", "Costa", "PROPN"),
        ("O Sr. Silva ficou em 2.º lugar.", "2.º", "2.º", "ADJ"),
    ],
)
def test_the_context_decides(real_kb, text, word, lemma, upos):
    token = analysed(real_kb, text, word)
    assert (token.lemma, token.upos) == (lemma, upos)


def test_features_give_the_form_back(real_kb):
    for token in real_kb.analyse("As professoras alemãs compraram pães e nós fizemos bolos."):
        if token.pos in ("noun", "verb", "adjective"):
            assert real_kb.inflect(token.lemma, token.pos, token.features) == token.text


def test_contractions_clitics_and_multiwords(real_kb):
    tokens = real_kb.analyse("Vendê-la-ei nos fins de semana.")
    assert [(part.text, part.lemma) for part in tokens[0].parts] == [
        ("venderei", "vender"),
        ("a", "ela"),
    ]
    assert [(part.text, part.upos) for part in tokens[1].parts] == [("em", "ADP"), ("os", "DET")]
    assert [token.multiword for token in tokens] == [None, None, *["fim de semana"] * 3, None]


def test_the_dev_sentences_keep_their_quality(real_kb):
    mistakes, count = dev_mistakes(real_kb)
    assert len(mistakes) <= 0.06 * count, mistakes


def test_decomposed_accents_change_only_the_offsets(real_kb):
    text = "A ação não é fácil."
    apart = real_kb.analyse(unicodedata.normalize("NFD", text))
    assert [token[3:] for token in apart] == [token[3:] for token in real_kb.analyse(text)]


@given(st.lists(st.text() | st.text("aeo rs-.ãº2\n\u0301\u200b_'A"), max_size=4))
def test_tokens_are_slices_and_a_batch_changes_nothing(tiny_kb, texts):
    for text, tokens in zip(texts, tiny_kb.analyse_many(texts), strict=True):
        assert tokens == tiny_kb.analyse(text)
        assert all(token.text == text[token.start : token.end] and token.lemma for token in tokens)


def test_a_long_text_is_tagged_alike_throughout(tiny_kb):
    lemmas = [token.lemma for token in tiny_kb.analyse("Eles foram ao banco com o cão. " * 700)]
    assert lemmas[8:-8] == lemmas[8:16] * 698


def test_bad_texts_are_refused(tiny_kb):
    with pytest.raises(InputError, match="must be text"):
        tiny_kb.analyse(None)
    with pytest.raises(LimitError):
        tiny_kb.analyse("a " * 600_000)


def test_the_command_writes_conllu(tiny_db, tmp_path):
    file = tmp_path / "texts.txt"
    file.write_bytes("O cão saiu do carro. Vi-o.\r\n\r\nAdeus\r\n".encode("cp1252"))
    printed = run_lkb("analyse", "--file", file, "--format", "conllu", db=tiny_db).stdout
    first, second, third = (block.splitlines() for block in printed.strip().split("\n\n"))
    assert first[:2] == ["# sent_id = 1-1", "# text = O cão saiu do carro."]
    rows = [line.split("\t") for line in first[2:]]
    assert [" ".join(row[:3]) for row in rows[3:6]] == ["4-5 do _", "4 de de", "5 o o"]
    assert {len(row) for row in rows} == {10}
    assert rows[6][9] == "SpaceAfter=No"
    assert (second[0], third[0]) == ("# sent_id = 1-2", "# sent_id = 3-1")


def test_the_command_reads_standard_input(tiny_db):
    printed = run_lkb("analyse", "--format", "jsonl", db=tiny_db, stdin="Sim\nos carros\n").stdout
    last = json.loads(printed.splitlines()[-1])
    assert (last["line"], last["start"], last["lemma"]) == (2, 3, "carro")


def test_it_needs_no_spacy(tiny_db):
    code = f"import lkb, sys; lkb.open({str(tiny_db)!r}).analyse('Olá'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"spacy", "torch", "numba"}.isdisjoint(modules)
