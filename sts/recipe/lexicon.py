"""Builds the lexicon: wordfreq's forms, the network's lemmas, and vectors from MiniLM."""

import re
from collections.abc import Callable

import numpy as np
import wordfreq
from scipy import sparse

from lkb import KnowledgeBase
from lkb.morphology.frequency import commonest_forms, zipf_by_form
from lkb.morphology.normal_form import lacks_only_accents, unaccented
from lkb.relations import ANTONYM, SYNONYM
from lkb.text.reader import PAUSE, QUESTION
from sts.alignment.lexicon import (
    CENTIZIPF,
    LEMMA,
    OTHER_LEMMA,
    POS,
    ROW,
    SPELLING,
    VECTOR_SCALE,
    Lexicon,
)
from sts.alignment.links import link_strength
from sts.alignment.words import FUNCTION_WORDS, key

FORMS, ROWS, DIMENSIONS = 120_000, 52_000, 128
_SILENT_CONSONANT = re.compile("[cp](?=[tçc])")
_ACCENT_OF_PORTUGAL = re.compile("[óé](?=[mn][aeiou]|s?$)")
# How much more common an accented form must be for its bare twin to be taken as a typo: 8 times.
_MARGIN = 90
_COMMON_IN_ENGLISH = 2.5
_SIGNS = (QUESTION, PAUSE, "%", "+")


def _usual_spellings(
    centizipf: dict[str, int], lemma_of: Callable[[str], str], is_word: Callable[[str], bool]
) -> dict[str, str]:
    """Map forms typed without accents, or in another orthography, to one spelling."""
    usual: dict[str, str] = {}
    for form, frequency in centizipf.items():
        bare = unaccented(form)
        margin = _MARGIN if is_word(bare) or bare in FUNCTION_WORDS else 0
        if bare != form and frequency - centizipf.get(bare, -_MARGIN) >= margin:
            usual.setdefault(bare, form)
    for form in centizipf:
        full = usual.get(unaccented(form), form)
        if full != form and lacks_only_accents(form, full) and not is_word(form):
            usual.setdefault(form, full)
        circumflex = _ACCENT_OF_PORTUGAL.sub(lambda vowel: "ôê"[vowel[0] == "é"], form)
        for variant in (_SILENT_CONSONANT.sub("", form), circumflex):
            if variant != form and variant in centizipf and lemma_of(variant) == lemma_of(form):
                usual.setdefault(form, variant)
    for form in usual:
        for _ in range(2):
            usual[form] = usual.get(usual[form], usual[form])
    return usual


def _unit(vectors: np.ndarray) -> np.ndarray:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9))


def _retrofitted(
    vectors: np.ndarray, lemmas: list[str], centizipf: np.ndarray, kb: KnowledgeBase
) -> np.ndarray:
    """Draw each word towards its neighbours in the network, the more the rarer it is.

    MiniLM knows little about rare words, and places them by their spelling.
    """
    graph = kb.adjacency("all")
    node_of = {word: node for node, word in enumerate(kb.words())}
    nodes = np.array([-1 if w in FUNCTION_WORDS else node_of.get(w, -1) for w in lemmas])
    pull = link_strength(graph.votes) ** 2 * np.where(graph.relation == SYNONYM, 1, 0.3)
    pull[graph.relation == ANTONYM] = 0
    size = len(graph.starts) - 1
    links = sparse.csr_array((pull, graph.targets, graph.starts), (size, size))[nodes][:, nodes]
    linked = sparse.diags_array((nodes >= 0).astype(float))
    links = linked @ links @ linked
    # Hubs such as `pessoa` say little about each of their neighbours.
    links = links @ sparse.diags_array((1 + links.sum(1)) ** -0.5)
    trust = (centizipf[:, None] / 400).clip(0.25, 1.25) ** 2
    result = vectors
    for _ in range(2):
        mean = (links @ (result * trust)) / (0.1 + links @ trust)
        result = _unit(trust * vectors + mean)
    return result


def _real_words(kb: KnowledgeBase, usual: dict[str, str]) -> np.ndarray:
    """Return the checksums of the network's words, and of the forms in use that it explains."""
    real = {word for word in kb.words() if word.isalpha()}
    for form, zipf in zipf_by_form().items():
        explained = form.isalpha() and kb.entries(form)
        if explained or wordfreq.zipf_frequency(form, "en") >= max(zipf, _COMMON_IN_ENGLISH):
            real.add(form)
    return np.unique(np.array([key(form) for form in real - usual.keys()], np.uint32))


def build_lexicon(kb: KnowledgeBase, form_vectors: np.ndarray) -> Lexicon:
    """`form_vectors` has MiniLM's embedding of each of `commonest_forms(FORMS)`."""
    forms = commonest_forms(FORMS)
    frequency = wordfreq.get_frequency_dict("pt")
    centizipf = {form: round(100 * (np.log10(frequency[form]) + 9)) for form in forms}
    lemmas, pos = {}, {}
    for form in forms:
        entries = kb.entries(form)
        listed = [entry.word for entry in entries[:1]] + kb.lemmas(form)
        lemmas[form] = [*dict.fromkeys(listed)][:2] or [form]
        votes = entries[0].pos_votes if entries else (0,)
        pos[form] = sum(1 << bit for bit, count in enumerate(votes) if 4 * count > sum(votes))
    words = set(kb.words())
    usual = _usual_spellings(centizipf, lambda form: lemmas[form][0], words.__contains__)

    spelled = [n for n, form in enumerate(forms) if usual.get(form, form) == form]
    heads = list(dict.fromkeys(lemmas[forms[n]][0] for n in spelled))[:ROWS]
    row_of = {head: row for row, head in enumerate(heads)}
    summed, best = np.zeros((len(heads), form_vectors.shape[1])), np.zeros(len(heads))
    centred = _unit(form_vectors.astype(np.float32) - form_vectors[:20_000].mean(0, np.float32))
    for n in spelled:
        if (row := row_of.get(lemmas[forms[n]][0])) is not None:
            summed[row] += centred[n] * frequency[forms[n]] ** 0.4
            best[row] = max(best[row], centizipf[forms[n]])
    vectors = _retrofitted(_unit(summed), heads, best, kb)
    vectors -= vectors[:15_000].mean(0)
    _, spread, axes = np.linalg.svd(vectors[:15_000], full_matrices=False)
    vectors = _unit(vectors @ axes[:DIMENSIONS].T / spread[:DIMENSIONS] ** 0.5)
    stored = np.vstack([np.zeros(DIMENSIONS), vectors * VECTOR_SCALE]).round().clip(-127, 127)

    every = list(
        dict.fromkeys([*_SIGNS, *forms, *usual, *(w for form in forms for w in lemmas[form])])
    )
    index = {form: n for n, form in enumerate(every)}
    table = np.zeros((len(every), POS + 1), np.int32)
    for n, form in enumerate(every):
        spelling = usual.get(form, form)
        own = lemmas.get(spelling, [spelling])
        table[n, [SPELLING, LEMMA, OTHER_LEMMA]] = index[spelling], index[own[0]], index[own[-1]]
        table[n, ROW] = 1 + row_of.get(own[0], row_of.get(own[-1], -1))
        table[n, CENTIZIPF], table[n, POS] = (
            centizipf.get(spelling, 600 if form in _SIGNS else 150),
            pos.get(spelling, 0),
        )
    return Lexicon(every, table, stored.astype(np.int8), _real_words(kb, usual))
