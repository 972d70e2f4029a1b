def members(kb, word):
    return [sense.members for sense in kb.senses(word)]


def test_an_added_synonym_joins_one_sense_and_takes_its_place(kb_to_edit):
    kb = kb_to_edit
    kb.add("cão", "synonym", "bobi")
    first, *others = members(kb, "cão")
    assert first[1] == "bobi" and all("bobi" not in other for other in others)
    assert members(kb, "bobi") == [("bobi", "cão")]
    assert kb.is_a("bobi", "animal")[0][:3] == ("bobi", "synonym", "cão")
    assert kb.is_a("caniche", "bobi") and not kb.is_a("bobi", "peça")
    assert "bobi" in kb.synonyms("cão", sense=1)


def test_a_blocked_synonym_leaves_the_sense(kb_to_edit):
    kb = kb_to_edit
    assert "automóvel" in members(kb, "carro")[0]
    kb.block("automóvel", "synonym", "carro")
    assert all("automóvel" not in words for words in members(kb, "carro"))
    assert not kb.is_a("carro", "automóvel")


def test_an_added_hypernym_is_handed_down(kb_to_edit):
    kb = kb_to_edit
    kb.add("cockapoo", "hypernym", "caniche")
    kb.add("mamífero", "hypernym", "amniota")
    steps = kb.is_a("cockapoo", "amniota")
    assert [step.b for step in steps] == ["caniche", "cão", "mamífero", "amniota"]
    assert steps[0].sources == steps[-1].sources == ("user",)
    assert kb.is_a("cockapoo", "animal") and not kb.is_a("cockapoo", "peça")
    assert kb.senses("mamífero")[0].hypernyms[0] == "amniota"


def test_a_blocked_hypernym_cuts_the_chain_until_it_is_undone(kb_to_edit):
    kb = kb_to_edit
    kb.block("caniche", "hypernym", "cão")
    assert not kb.is_a("caniche", "cão") and not kb.is_a("caniche", "animal")
    kb.undo()
    assert kb.is_a("caniche", "animal")


def test_a_blocked_hypernym_is_not_reached_by_a_longer_way(kb_to_edit):
    kb = kb_to_edit
    kb.block("cão", "hypernym", "animal")
    assert not kb.is_a("cão", "animal") and not kb.is_a("caniche", "animal")
    assert kb.is_a("cão", "mamífero") and kb.is_a("gato", "animal")
    assert "animal" not in kb.senses("cão")[0].hypernyms


def test_an_added_hypernym_holds_against_a_cycle(kb_to_edit):
    kb = kb_to_edit
    kb.add("animal", "hypernym", "caniche")
    assert kb.is_a("animal", "caniche")
    for chain in kb.hypernym_chains("gato"):
        assert len(set(chain.words)) == len(chain.words)
