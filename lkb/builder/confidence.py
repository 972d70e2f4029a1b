"""The chance that each answer is right.

1. A logistic model over `features`, fitted to what the core lists, ranks the sources' answers.
2. A second one, fitted to a judged sample, turns that into the chance of being right.
3. What the core lists leads, and rules hide contradictions, misspellings and slurs.
"""

import json
from collections.abc import Iterable, Mapping

import numpy as np
from scipy import sparse
from scipy.special import expit

from lkb.builder.draft import Draft
from lkb.builder.network import Network
from lkb.paths import DATA
from lkb.pos import ADJECTIVE
from lkb.relations import ANTONYM, BY_NAME, HYPERNYM, HYPONYM, SYNONYM
from lkb.sources.catalogue import WORDNET
from lkb.sources.own import OWN_SOURCE
from lkb.storage.layout import FULL_CONFIDENCE, LIKELY, WITHHELD

WEIGHTS_FILE = DATA / "ranking.json"
# Each feature has a weight for each of these relations, and a last one for all the others.
WEIGHTED_APART = ("synonym", "antonym", "hypernym", "hyponym")

# A word that is archaic by one dictionary but common in today's text has another, living sense.
_ZIPF_OF_A_LIVING_WORD = 3.0
_ODDS_KEPT_IF_ARCHAIC = 0.3
# In thousandths. The core's own answers are ordered by sense, and within it by place.
_LISTED, _PER_SENSE, _LAST_SENSE = 995, 10, 8
_BELOW_THE_LISTED = 900
# A word that lists this one is a surer answer if it does so in its main sense.
_LISTING, _PER_SENSE_OF_THE_LISTING, _LEAST_LISTING = 850, 80, 600
_IF_PASSED_OVER = 200  # This word has an entry of its own, which does not list that one.
_ANCESTOR, _VARIETY_PAIR = 800, 850
_RANGE_OF_THE_SOURCES = 50
_ROWS_OF_PT_LKB = 500_000
_HYPERNYMS_OF_A_FULL_CORE, _GENERAL_IF_UNKNOWN = 1000, 0.7
# The relations that the answer's own entry would list too.
_LISTED_BACK = (SYNONYM, ANTONYM, HYPONYM)


def weight_columns(relation: np.ndarray) -> np.ndarray:
    column = np.full(256, len(WEIGHTED_APART), np.uint8)
    column[[BY_NAME[name].code for name in WEIGHTED_APART]] = range(len(WEIGHTED_APART))
    columns: np.ndarray = column[relation]
    return columns


def weights_name(draft: Draft) -> str:
    return "with wordnets" if WORDNET in draft.parsed_sources else "without wordnets"


def _weighed(
    features: Iterable[tuple[str, np.ndarray]],
    weights: Mapping[str, list[float]],
    relation: np.ndarray,
) -> np.ndarray:
    columns = weight_columns(relation)
    total = np.zeros(len(columns), np.float32)
    for name, values in features:
        # A source that the weights were not fitted on counts by its votes and reliability alone.
        if name in weights:
            total += np.array(weights[name], np.float32)[columns] * values
    return total


def ranking(draft: Draft, weights: Mapping[str, list[float]]) -> np.ndarray:
    """Return the log-odds that the core would list each answer, from the other sources alone."""
    attested = draft.attested()
    log_odds = np.zeros(len(attested), np.float32)
    log_odds[attested] = _weighed(draft.features(), weights, draft.network.relation[attested])
    return log_odds


def _borne_out(draft: Draft, log_odds: np.ndarray) -> np.ndarray:
    """Sum how surely the synonyms that the core gives a word have each of its answers too."""
    network, core, size = draft.network, draft.listed, len(draft.vocabulary.words)
    listed, found = core.relation == SYNONYM, np.zeros(len(log_odds), np.float32)
    cells = np.ones(listed.sum(), np.float32), (core.word[listed], core.target[listed])
    synonyms = sparse.csr_array(cells, (size, size)).minimum(1)
    has_entry, is_listed = np.diff(synonyms.indptr) > 0, draft.vocabulary.has("listed")
    for relation in (SYNONYM, ANTONYM, HYPERNYM):
        own = np.flatnonzero((network.relation == relation) & is_listed[network.word])
        cells = expit(log_odds[own] + 2), (network.word[own], network.target[own])
        if len(asked := own[has_entry[network.word[own]]]):
            shared = synonyms @ sparse.csr_array(cells, (size, size))
            shared.sort_indices()
            found[asked] = shared[network.word[asked], network.target[asked]]
    return found


def calibration_features(draft: Draft, log_odds: np.ndarray) -> dict[str, np.ndarray]:
    """Return the features of the second model, which is for answers that the core does not list."""
    network, relation, complete = draft.network, draft.network.relation, draft.listed.complete
    rarity = np.clip(1 - draft.vocabulary.zipf / 4, 0, 1).astype(np.float32)
    columns, has_some = weight_columns(network.relation), np.ones((len(complete), 5), bool)
    has_some[:, :3] = False
    has_some[draft.listed.word, weight_columns(draft.listed.relation)] = True
    above = draft.listed.target[draft.listed.relation == HYPERNYM]
    general = np.sqrt(np.bincount(above, minlength=len(complete)).clip(max=9) / np.float32(9))
    if len(above) < _HYPERNYMS_OF_A_FULL_CORE:  # It then says nothing of the words that it lacks.
        general = general.clip(min=_GENERAL_IF_UNKNOWN)
    ranked = np.clip(log_odds, -8, 3) + np.float32(8)
    return {
        "base": np.ones(len(ranked), np.float32),
        "log-odds": ranked / 2 - 2,
        "log-odds seen back": ranked[network.mirror] / 2 - 2,
        "behind the best": (network.best_of_list(ranked * draft.attested()) - ranked) / 2,
        "votes": np.log(np.maximum(network.votes, 1), dtype=np.float32),
        "passed over by the word's entry": complete[network.word],
        "passed over by the answer's entry": complete[network.target]
        & np.isin(relation, _LISTED_BACK),
        "a hypernym in the core": np.select(
            [relation == HYPERNYM, relation == HYPONYM],
            [general[network.target], general[network.word]],
        ),
        "the entry has none": complete[network.word] & ~has_some[network.word, columns],
        "borne out by the entry": np.sqrt(_borne_out(draft, log_odds)),
        "vague answer": np.clip(draft.vocabulary.zipf - 5, 0, 1)[network.target],
        "rare word": rarity[network.word],
        "rare answer": rarity[network.target],
    }


def _raised(values: np.ndarray, places: np.ndarray, least: np.ndarray | int) -> None:
    np.maximum.at(values, places, np.asarray(least, values.dtype))


def _from_the_core(draft: Draft, sure: np.ndarray, ranked: np.ndarray) -> np.ndarray:
    """Raise what the core lists in either direction. Return which answers it does list."""
    network, core = draft.network, draft.listed
    places = network.places(core.word, core.relation, core.target)
    back, sense = network.mirror[places], np.minimum(core.sense, _LAST_SENSE)
    lower, higher = core.ancestors()
    inherited = network.places(lower, HYPERNYM, higher)
    for ends in (inherited, network.mirror[inherited]):
        _raised(sure, ends, _ANCESTOR + ranked[ends] * _RANGE_OF_THE_SOURCES)

    listing = _LISTING - _PER_SENSE_OF_THE_LISTING * (sense + core.marked_sense)
    commonness = np.clip(draft.vocabulary.zipf[core.word] / 5, 0, 1)
    bonus = (commonness + ranked[back]) * _RANGE_OF_THE_SOURCES / 2
    passed_over = core.complete[core.target] & (core.relation != HYPERNYM)
    listing = np.maximum(listing, _LEAST_LISTING) - _IF_PASSED_OVER * passed_over
    _raised(sure, back, listing + bonus)
    first = np.where(core.only_slang[core.word], _ANCESTOR, _LISTED)
    _raised(sure, places, first - _PER_SENSE * sense - np.minimum(core.place, _PER_SENSE - 1))
    listed = np.zeros(len(sure), bool)
    listed[places] = listed[back] = listed[inherited] = listed[network.mirror[inherited]] = True
    return listed


def _outranked(network: Network, sure: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """Of synonym, antonym, hypernym and hyponym, two words keep only the surest."""
    main = np.isin(network.relation, (SYNONYM, ANTONYM, HYPERNYM, HYPONYM))
    both_ways = sure.astype(np.int32) + sure[network.mirror]
    own_entry = np.where(sure > _BELOW_THE_LISTED, sure, 0).astype(np.int32)
    claim = (((own_entry * 2 + listed) * 2048 + both_ways) * 8 + 7 - network.relation % 8) * main
    best = np.zeros(len(claim), np.int32)
    np.maximum.at(best, network.pair_number, claim)
    return np.asarray(main & (claim < best[network.pair_number]))


def _withheld(draft: Draft, listed: np.ndarray) -> np.ndarray:
    """Find slurs, and insulting senses of groups. Only a rude word may answer with them."""
    network, core, vocabulary = draft.network, draft.listed, draft.vocabulary
    word, target = network.word, network.target
    rude = vocabulary.has("obscene") & ~vocabulary.has("delicate")
    places = network.places(core.word, core.relation, core.target)
    about_a_group = core.group[core.word] | core.group[core.target]
    insulting = about_a_group & (core.rude_sense | core.rude_term)
    insulting |= core.group[core.word] & core.marked_sense
    coarse = core.rude_term | core.vulgar_sense
    plain, fit = np.zeros((2, len(word)), bool)
    for ends in (places, network.mirror[places]):
        plain[ends[~(insulting | coarse)]] = True
        fit[ends[~insulting]] = True
    only_rudely = np.zeros(len(word), bool)
    only_rudely[places] = only_rudely[network.mirror[places]] = True
    only_rudely &= ~plain
    startling = vocabulary.has("delicate")[target] & ~listed & ~vocabulary.has("obscene")[word]
    withheld = (rude[target] | only_rudely) & ~rude[word] | startling
    # The sources' synonyms join a group only to its other names.
    one_group = (core.group[word] != core.group[target]) & (network.relation == SYNONYM)
    is_defined = rude[word] & listed
    return np.asarray(withheld | one_group & ~fit & ~is_defined)


def _only_of_a_name(draft: Draft) -> np.ndarray:
    """Return the places of answers that need a capital, since peru is no country."""
    core = draft.listed
    places = draft.network.places(core.word, core.relation, core.target)
    return np.setdiff1d(places[core.homonym], places[~core.homonym])


def _masculine(feminine: str, ids: Mapping[str, int]) -> int:
    stem = feminine.removesuffix("a")
    forms = (stem + "o", stem) if stem.endswith("or") else (stem + "o",)
    return next((ids[form] for form in forms if form in ids), -1)


def _ruled_out(draft: Draft) -> np.ndarray:
    """Find what is wrong whatever its votes, unless the core lists it."""
    network, core, vocabulary = draft.network, draft.listed, draft.vocabulary
    word, target = network.word, network.target
    lemma = draft.forms.lemma_ids(vocabulary)
    is_a_form = (lemma != np.arange(len(lemma))) & ~vocabulary.headword & ~vocabulary.has("listed")
    no_lemma = vocabulary.has("misspelt") | is_a_form
    ids, words = vocabulary.spellings, vocabulary.words
    singular = np.array([ids.get(text[:-1], -1) if text[-1] == "s" else -1 for text in words])
    masculine = np.array([_masculine(text, ids) if text[-1] in "aã" else -1 for text in words])
    is_feminine = (masculine[target] >= 0) & (network.pos >> 4 == ADJECTIVE)
    is_feminine &= ~vocabulary.has("listed")[target] & ~vocabulary.headword[target]
    wrong = (lemma[target] == word) | (singular[target] == word) | is_feminine
    wrong |= (masculine[target] == word) & (network.relation == SYNONYM) & (network.votes < 3)
    # Peixes beside peixe says nothing more.
    plural = np.flatnonzero((singular[target] >= 0) & ~vocabulary.has("listed")[target])
    twin = network.has(word[plural], network.relation[plural], singular[target[plural]])
    wrong[plural[twin]] = True
    lower, higher = core.ancestors()
    upside_down = network.places(higher, HYPERNYM, lower)
    wrong[upside_down] = wrong[network.mirror[upside_down]] = True
    wrong |= core.only_name[word] & (network.relation <= HYPONYM)  # Brasil is no wood.
    own_pos = network.own_pos & 15
    another_class = core.complete[word] & (own_pos > 0) & (own_pos & core.classes[word] == 0)
    stereotype = (core.group[word] != core.group[target]) & (network.votes < 3)
    return np.asarray(no_lemma[target] | another_class | stereotype | wrong)


def _is_as_fitted(draft: Draft) -> bool:
    """Without PT-LKB's counts, few votes say little, so only the rules may hide an answer."""
    counted = (draft.parsed_sources[source.name] for source in draft.sources if source.counts_ten)
    return any(parsed.rows_read >= _ROWS_OF_PT_LKB for parsed in counted)


def confidence(draft: Draft) -> np.ndarray:
    """Return thousandths for each answer. Full confidence is kept for the user's own relations."""
    network, vocabulary = draft.network, draft.vocabulary
    weights = json.loads(WEIGHTS_FILE.read_bytes())
    ranked = ranking(draft, weights[weights_name(draft)])
    described = calibration_features(draft, ranked).items()
    log_odds = _weighed(described, weights["calibration"], network.relation)
    archaic = vocabulary.has("archaic") & (vocabulary.zipf < _ZIPF_OF_A_LIVING_WORD)
    log_odds += np.log(_ODDS_KEPT_IF_ARCHAIC) * (archaic[network.target] & ~archaic[network.word])

    chance = expit(log_odds) * draft.attested()
    if not _is_as_fitted(draft):
        chance = np.maximum(chance, (LIKELY + 1 + _RANGE_OF_THE_SOURCES * chance) / FULL_CONFIDENCE)
        chance *= draft.attested()
    sure = np.rint(chance * (FULL_CONFIDENCE - 1)).astype(np.int32)
    # Squeezed, not cut off, so that the best answers keep their order.
    squeezed = _ANCESTOR + (sure - _ANCESTOR) * _RANGE_OF_THE_SOURCES // (
        FULL_CONFIDENCE - _ANCESTOR
    )
    sure = np.where(
        vocabulary.has("listed")[network.word],
        np.minimum(sure, np.maximum(squeezed, _ANCESTOR)),
        sure,
    )
    listed = _from_the_core(draft, sure, expit(ranked) * draft.attested())
    pairs = np.flatnonzero(network.sources & draft.bit(OWN_SOURCE.name))
    _raised(sure, pairs, _VARIETY_PAIR)
    listed[pairs] = True

    wrong = _outranked(network, sure, listed) | _ruled_out(draft) & ~listed
    wrong[_only_of_a_name(draft)] = True
    sure = np.where(wrong, sure * LIKELY // (2 * FULL_CONFIDENCE), sure).clip(WITHHELD + 1)
    return np.where(_withheld(draft, listed), WITHHELD, sure).astype(np.uint16)
