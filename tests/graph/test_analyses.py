import lkb
from lkb.morphology.frequency import commonest_forms
from lkb.morphology.lemmas import Lemmatiser


def test_stored_analyses_equal_the_lemmatisers(real_kb):
    database = real_kb.snapshot().database
    forms = [form for (form,) in database.rows("SELECT form FROM analysis")]
    assert {"fomos", "carros", "musica", "smartphones"} <= set(forms)
    lemmatiser = Lemmatiser(database)
    for form in forms[::13]:
        assert database.analysed_entries(form) == tuple(lemmatiser.entries(form))
    for form in commonest_forms(40_000)[::7]:
        if not real_kb.correction(form) and (stored := database.analysed_lemmas(form)) is not None:
            assert stored == tuple(lemmatiser.lemmas(form))
    assert database.analysed_lemmas("fomos") == ("ir", "ser")


def test_a_rare_form_of_a_word_in_use_has_a_lemma(real_kb):
    assert real_kb.lemmas("printávamos") == real_kb.lemmas("printávamos", "verb") == ["printar"]
    assert real_kb.lemmas("xyzzyqs") == []


def test_a_new_word_of_the_users_overrides_a_stored_analysis(own_db):
    kb = lkb.open(own_db)
    assert kb.snapshot().database.analysed_entries("anos") == ()
    kb.add("ano", "synonym", "carro")
    assert kb.synonyms("anos") == ["carro"]
