import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks.quality.lemmas import accuracy, read_dev
from lkb.morphology.normal_form import normalise
from lkb.pos import ADJECTIVE, ADVERB, NOUN, VERB


def pairs(text):
    return [tuple(item.replace("_", " ").split(":")) for item in text.split()]


def answered(lemmatiser, text, pos=0):
    return [entry.word for entry in lemmatiser.entries(text, pos)]


NOMINALS = """preços:preço carros:carro aviões:avião pães:pão cães:cão mãos:mão mães:mãe
papéis:papel
fósseis:fóssil faróis:farol azuis:azul homens:homem flores:flor juízes:juiz raízes:raiz meses:mês
gases:gás países:país caracteres:caráter bonitas:bonito boa:bom inglesas:inglês europeia:europeu
alemã:alemão alemães:alemão maiores:grande ótima:bom gatinhos:gato cafezinho:café pãezinhos:pão
florzinhas:flor rapidíssimo:rápido amabilíssima:amável facílimo:fácil professoras:professor
vereadora:vereador"""
VERBS = """trabalharam:trabalhar trabalhávamos:trabalhar trabalharíeis:trabalhar amámos:amar
trabalhando:trabalhar trabalhadas:trabalhar fiquei:ficar chegue:chegar comecemos:começar
conheço:conhecer fujam:fugir foge:fugir ergo:erguer sigo:seguir seguiu:seguir sinta:sentir
durmo:dormir sobe:subir peça:pedir leem:ler ri:rir saíram:sair constrói:construir possui:possuir
dói:doer passeiam:passear odeia:odiar reúne:reunir produz:produzir aberto:abrir escritas:escrever
pago:pagar mantiveram:manter mantém:manter compuseram:compor pôs:pôr pondo:pôr farei:fazer
dissesse:dizer trouxe:trazer pôde:poder quiser:querer soube:saber intervieram:intervir é:ser
esteve:estar dê:dar vão:ir vê-la:ver fá-lo:fazer fê-lo:fazer di-lo:dizer pô-lo:pôr compô-lo:compor
amamo-lo:amar vamo-nos:ir dão-no:dar deu-se-lhe:dar dar-lhe-ei:dar fá-lo-ia:fazer
amá-la-ão:amar fazê:fazer arrependeu:arrepender-se"""
COMPOUNDS = """guarda-chuvas:guarda-chuva guarda_chuva:guarda-chuva fins_de_semana:fim_de_semana
fins-de-semana:fim_de_semana segundas-feiras:segunda-feira bateu_as_botas:bater_as_botas"""
SPELLINGS = """acções:ação económicas:econômico econômicas:econômico idéias:ideia vôos:voo vêem:ver
contactos:contato contatos:contato auto-estradas:autoestrada pharmácias:farmácia aviao:avião
avioes:avião coraçao:coração comecou:começar trabalhavamos:trabalhar maes:mãe musica:música
paises:país comecará:começar ve-la:ver far-se-a:fazer"""


@pytest.mark.parametrize(("form", "lemma"), pairs(f"{NOMINALS} {VERBS} {COMPOUNDS} {SPELLINGS}"))
def test_a_form_is_looked_up_as_its_lemma(lemmatiser, form, lemma):
    assert answered(lemmatiser, form)[0] == lemma
    assert lemma in lemmatiser.lemmas(form)


@pytest.mark.parametrize(
    ("form", "other"),
    pairs(
        """pais:país país:pai avô:avó avó:avô mães:mão pacto:pato mais:mal cais:cal casa:caso
        casas:caso senta:sentir poda:poder teu:ter devem:devir secretaria:secretária avõ:avô"""
    ),
)
def test_different_words_stay_apart(lemmatiser, form, other):
    assert other not in lemmatiser.lemmas(form) + answered(lemmatiser, form)


def test_a_form_of_two_verbs_answers_for_both(lemmatiser):
    assert answered(lemmatiser, "fomos") == lemmatiser.lemmas("fomos") == ["ir", "ser"]


def test_a_headword_answers_for_itself_after_one_look_up(lemmatiser, lexicon):
    assert answered(lemmatiser, "casa") == ["casa"]
    assert lexicon.calls == 1
    assert lemmatiser.lemmas("casa") == ["casa", "casar"]


def test_the_part_of_speech_chooses_the_reading(lemmatiser):
    assert answered(lemmatiser, "casa", VERB) == ["casar"]
    assert lemmatiser.lemmas("casa", NOUN) == ["casa"]
    assert lemmatiser.lemmas("casa", ADVERB) == []
    assert lemmatiser.lemmas("privatizadas", ADJECTIVE) == ["privatizado"]
    assert lemmatiser.lemmas("bonitas", NOUN) == ["bonito"]


def test_running_text_and_a_query_may_prefer_different_readings(lemmatiser):
    assert lemmatiser.lemmas("era") == ["ser", "era"]
    assert answered(lemmatiser, "era") == ["era"]


def test_the_preposition_por_is_no_verb(lemmatiser, lexicon):
    lexicon.add("por", 1, zipf=7.0, votes=60)
    assert lemmatiser.lemmas("pôs") == ["pôr"]


def test_a_plural_that_a_source_lists_is_no_lemma(lemmatiser):
    assert lemmatiser.lemmas("carros") == ["carro"]


def test_a_pronoun_also_finds_the_pronominal_verb(lemmatiser):
    assert answered(lemmatiser, "queixou-se") == ["queixar", "queixar-se"]
    assert lemmatiser.lemmas("arrependeu") == ["arrepender", "arrepender-se"]


@pytest.mark.parametrize(
    ("form", "lemma"),
    pairs(
        """ex-ministros:ex-ministro reprivatizaram:reprivatizar antinucleares:antinuclear
        privatizações:privatização smartphones:smartphone vereadoras:vereadora 3.º:3.º"""
    ),
)
def test_a_real_word_outside_the_network_has_a_lemma(lemmatiser, form, lemma):
    assert lemmatiser.lemmas(form)[0] == lemma


@pytest.mark.parametrize("text", ["xyzzyq", "blorfando", "carrro", "qwrtz-plmk", "123", "-", "a-"])
def test_gibberish_has_no_lemma(lemmatiser, text):
    assert lemmatiser.lemmas(text) == answered(lemmatiser, text) == []


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.sampled_from([*"aseoárç- 'ß²", "lo", "se", "casa", "ão", "inho", "ia"]), min_size=1
    ),
    st.sampled_from([0, NOUN, VERB, ADJECTIVE, ADVERB]),
)
def test_any_text_gives_distinct_words_of_the_lexicon(lemmatiser, lexicon, pieces, pos):
    text = normalise("".join(pieces)) or "a"
    entries, lemmas = lemmatiser.entries(text, pos), lemmatiser.lemmas(text, pos)
    assert set(entries) <= set(lexicon.entries.values())
    assert len(set(entries)) == len(entries)
    assert len(set(lemmas)) == len(lemmas)


@pytest.mark.parametrize("text", ["casas " * 80, "a-" * 250, "casas-" * 8, "re" * 250, "se-" * 160])
def test_long_text_costs_few_look_ups(lemmatiser, lexicon, text):
    assert lemmatiser.lemmas(normalise(text)) == []
    assert lexicon.calls < 100


@pytest.mark.parametrize(
    ("form", "lemma"),
    pairs(
        """Preços:preço recursos:recurso trabalharam:trabalhar vê-la:ver aviao:avião acções:ação
        automovel:automóvel onibus:ônibus agua:água pais:pai país:país bonita:bonito vai:ir
        musica:música
        acoes:ação paises:país numeros:número celula:célula avo:avo maca:maca
        deve:dever mães:mãe pacto:pacto facto:facto primeiros-ministros:primeiro-ministro"""
    ),
)
def test_the_real_network_answers_for_the_word_that_is_meant(real_kb, form, lemma):
    assert real_kb.entries(form)[0].word == real_kb.lemmas(form)[0] == lemma


def test_lemmas_keep_their_quality_on_the_dev_sentences(real_kb):
    words = [word[:3] for _, words in read_dev() for word in words if word.pos]
    among, first = accuracy(words, real_kb.lemmas, str)
    assert among >= 0.98
    assert first >= 0.93
