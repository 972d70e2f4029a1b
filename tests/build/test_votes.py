from collections import defaultdict

import numpy as np
import pytest

import lkb
from lkb.builder.votes import count_votes
from lkb.morphology.normal_form import normalise
from lkb.relations import BY_CODE, BY_NAME
from lkb.sources.catalogue import catalogue, select
from lkb.sources.gather import gather
from lkb.sources.parsed import ParsedSource
from tests.support import TINY_SOURCES

TEN = {"papel", "tep", "own-pt", "pulo", "dicionario-aberto", "mythes-pt-pt"}
OUR_OWN = {"varieties", "core"}
OUTSIDE = {"wiktionary", "mythes-pt-br"}


def either_way(a, relation, b):
    return min((a, relation, b), (b, BY_CODE[BY_NAME[relation].inverse].name, a))


def recount(kb, sources_dir):
    """Count the votes again with sets and dictionaries."""
    attesting, merged_count = defaultdict(set), defaultdict(int)
    for name, parsed in gather(select(), sources_dir, offline=True).items():
        if not isinstance(parsed, ParsedSource):
            continue
        forms = [normalise(word) for word in parsed.words]
        spelled = kb.snapshot().database.spelled(forms)
        # A plural that was filed under its lemma has no spelling of its own.
        words = [spelled[form].word if form in spelled else None for form in forms]
        for a, code, b, _, _, count in parsed.attestations.tolist():
            if words[a] and words[b] and words[a] != words[b]:
                key = either_way(words[a], BY_CODE[code].name, words[b])
                attesting[key].add(name)
                if name == "pt-lkb":
                    merged_count[key] = max(merged_count[key], count)
    for key, names in attesting.items():
        voting = names - {"mythes-pt-pt"} if names & {"papel", "tep"} else names
        yield key, max(merged_count[key], len(voting & TEN)) + len(voting & OUTSIDE), names


def stored(kb):
    return {
        either_way(*link[:3]): (link.votes, set(link.sources) - OUR_OWN)
        for link in kb.links()
        if set(link.sources) - OUR_OWN
    }


def test_votes_equal_a_plain_recount(tiny_kb):
    counted = {key: (votes, names) for key, votes, names in recount(tiny_kb, TINY_SOURCES)}
    assert len(counted) > 150
    plural = {("pai", "synonym", "progenitores"): (1, {"pt-lkb"})}  # written as "pais"
    assert stored(tiny_kb) == counted | plural


def test_real_votes_equal_a_plain_recount(real_kb, shared_data):
    found = stored(real_kb)
    counted = list(recount(real_kb, shared_data / "sources"))
    differing = [(key, votes) for key, votes, names in counted if found[key] != (votes, names)]
    # The recount leaves out the rows of plurals, which can only add to a lemma's votes.
    assert len(counted) > 900_000
    assert len(differing) < len(counted) / 200
    assert all(found[key][0] >= votes for key, votes in differing)


@pytest.mark.parametrize(
    ("names", "merged_count", "votes"),
    [
        ("pt-lkb", 3, 3),
        ("pt-lkb papel tep", 3, 3),
        ("pt-lkb papel tep pulo", 2, 3),
        ("pt-lkb wiktionary mythes-pt-br", 2, 4),
        ("mythes-pt-pt", 0, 1),
        ("mythes-pt-pt tep", 0, 1),
        ("mythes-pt-pt pulo", 0, 2),
        ("mythes-pt-pt pt-lkb", 1, 1),
    ],
)
def test_the_formula(names, merged_count, votes):
    sources = list(catalogue().values())
    mask = sum(1 << bit for bit, source in enumerate(sources) if source.name in names.split())
    assert count_votes(np.uint32([mask]), np.uint8([merged_count]), sources).tolist() == [votes]


def test_spellings_share_votes_and_different_words_do_not(tmp_path):
    files = {
        "papel/relacoes_final.txt": "projecto SINONIMO_N_DE plano\npais SINONIMO_N_DE gente\n",
        "tep/base_tep2.txt": "1. [Substantivo] {projeto, plano}\n2. [Substantivo] {país, gente}\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text, encoding="utf-8")
    lkb.build(
        tmp_path / "lkb.db",
        sources_dir=tmp_path,
        offline=True,
        only=["papel", "tep"],
        without=["core"],
    )
    kb = lkb.open(tmp_path / "lkb.db")
    assert [(r.word, r.votes) for r in kb.related("plano", doubtful=True)] == [("projeto", 2)]
    assert {(r.word, r.votes) for r in kb.related("gente", doubtful=True)} == {
        ("pais", 1),
        ("país", 1),
    }


def test_our_own_pairs_answer_but_cast_no_vote(tiny_kb):
    [link] = tiny_kb.between("telemóvel", "celular")
    assert (link.votes, link.sources) == (0, ("varieties", "core"))
    assert tiny_kb.between("telemóvel", "celular", graph="redun2") == []
