"""A floor under the ranking, on the development sets."""

from statistics import mean

from benchmarks.quality.ranking import DEVELOPMENT_SET, JUDGED, reciprocal_ranks, rows_of


def test_a_wanted_answer_is_among_the_first(real_kb):
    queries = [row for row in rows_of(DEVELOPMENT_SET) if row[2] != "-"]
    assert mean(reciprocal_ranks(real_kb, queries)) > 0.85


def test_what_is_shown_is_far_oftener_right_than_what_is_hidden(real_kb):
    verdicts = {True: [], False: []}
    for word, relation, answer, verdict in rows_of(JUDGED):
        shown = answer in [related.word for related in real_kb.related(word, relation)]
        verdicts[shown].append(verdict == "right")
    assert mean(verdicts[True]) > 0.68 > 0.4 > mean(verdicts[False])
    assert min(map(len, verdicts.values())) > 250
