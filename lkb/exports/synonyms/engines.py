"""Search rules in the formats of Lucene's engines, Meilisearch, Typesense and PostgreSQL."""

import json
from collections.abc import Iterable
from functools import cache
from typing import TextIO

from lkb.exports.synonyms.rules import Rules
from lkb.exports.synonyms.terms import engine_tokens
from lkb.morphology.inflection import inflect
from lkb.morphology.normal_form import unaccented
from lkb.pos import ADJECTIVE, NOUN

_LONGEST_MEILISEARCH_QUERY = 3
_POSTGRESQL_START = """\
SET client_encoding = 'UTF8';
BEGIN;
CREATE TABLE IF NOT EXISTS lkb_synonyms (query text PRIMARY KEY, finds text[] NOT NULL);
DELETE FROM lkb_synonyms;
"""
# Not ts_rewrite: it applies each rule to the output of those before it, and to stems.
_POSTGRESQL_END = """\
CREATE OR REPLACE FUNCTION lkb_tsquery(typed text, config regconfig DEFAULT 'portuguese')
RETURNS tsquery LANGUAGE plpgsql STABLE STRICT SET client_min_messages = warning AS $$
DECLARE
    words text[] := array_remove(regexp_split_to_array(lower(typed), '[[:space:],;:!?()"]+'), '');
    place int := 1;
    size int;
    terms text[];
    term text;
    choices tsquery;
    result tsquery := ''::tsquery;
BEGIN
    WHILE place <= cardinality(words) LOOP
        -- The longest phrase that has a rule, or else one word.
        size := least({longest}, cardinality(words) - place + 1);
        LOOP
            term := array_to_string(words[place:place + size - 1], ' ');
            SELECT finds INTO terms FROM lkb_synonyms WHERE query = rtrim(term, '.');
            EXIT WHEN FOUND OR size = 1;
            size := size - 1;
        END LOOP;
        choices := plainto_tsquery(config, term);
        FOREACH term IN ARRAY coalesce(terms, '{{}}') LOOP
            choices := choices || phraseto_tsquery(config, term);
        END LOOP;
        result := result && choices;
        place := place + size;
    END LOOP;
    RETURN result;
END $$;
COMMIT;
"""


def _write_credits(rules: Rules, stream: TextIO, comment: str) -> None:
    selection = rules.selection
    head = [selection.title, f"One-way rules with a confidence of {rules.least:g} or more, from:"]
    lines = head + [source.attribution for source in selection.sources]
    stream.writelines(f"{comment} {line}\n" for line in lines)


def write_solr(rules: Rules, stream: TextIO) -> int:
    made = rules.made()
    _write_credits(rules, stream, "#")
    for queries, found in made:
        stream.write(f"{', '.join(queries)} => {', '.join(queries + found)}\n")
    return len(made)


def _with_plurals(rules: Rules) -> dict[str, list[str]]:
    """Return what each query also finds, for engines that match rules without a stemmer."""
    vocabulary = rules.selection.snapshot.vocabulary

    @cache
    def plural(term: str) -> str:
        entries = vocabulary.entries(term, 0)[:1]
        senses = [s for e in entries for s in rules.senses_in_use(e.id)]
        pos = next((sense.pos for sense in senses if sense.pos in (NOUN, ADJECTIVE)), None)
        # A plural depends on the stress, which a spelling without accents does not show.
        accented = next((e.word for e in entries if unaccented(e.word) == term != e.word), None)
        found = (pos and inflect(accented or term, pos, {"Number": "Plur"}, False)) or term
        return unaccented(found) if accented else found

    made = rules.made()
    singulars, table = {query for rule in made for query in rule.queries}, dict[str, list[str]]()
    for queries, found in made:
        forms = [form for term in (*queries, *found) for form in (term, plural(term))]
        # `costas` keeps its own rule, and takes none from `costa`.
        for query in (*queries, *(p for p in map(plural, queries) if p not in singulars)):
            others = (form for form in (*table.get(query, ()), *forms) if form != query)
            table[query] = list(dict.fromkeys(others))
    return dict(sorted(table.items()))


def _write_json(opening: str, items: Iterable[str], closing: str, stream: TextIO) -> None:
    """One rule a line, so that two exports can be compared."""
    stream.write(opening + "\n" + ",\n".join(items) + "\n" + closing + "\n")


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def write_meilisearch(rules: Rules, stream: TextIO) -> int:
    every = _with_plurals(rules)
    table = {q: f for q, f in every.items() if len(engine_tokens(q)) <= _LONGEST_MEILISEARCH_QUERY}
    if longer := len(every) - len(table):
        rules.selection.notes.append(
            f"Left out {longer:,} queries of over three words, which Meilisearch does not look up"
        )
    _write_json("{", (f"{_json(q)}: {_json(found)}" for q, found in table.items()), "}", stream)
    return len(table)


def write_typesense(rules: Rules, stream: TextIO) -> int:
    table = _with_plurals(rules)
    items = (
        _json({"id": f"lkb-{number}", "root": query, "synonyms": found})
        for number, (query, found) in enumerate(table.items(), 1)
    )
    _write_json('{"items": [', items, "]}", stream)
    return len(table)


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def write_postgresql(rules: Rules, stream: TextIO) -> int:
    table = _with_plurals(rules)
    _write_credits(rules, stream, "--")
    stream.write(_POSTGRESQL_START)
    if table:
        rows = (f"({_literal(q)}, ARRAY[{', '.join(map(_literal, f))}])" for q, f in table.items())
        stream.write("INSERT INTO lkb_synonyms VALUES\n" + ",\n".join(rows) + ";\n")
    stream.write(_POSTGRESQL_END.format(longest=max((len(q.split()) for q in table), default=1)))
    return len(table)
