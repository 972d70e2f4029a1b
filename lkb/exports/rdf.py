"""OntoLex-Lemon RDF. One description of the graph is written as text or added to rdflib."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain, count, islice, starmap
from typing import TYPE_CHECKING, Any, NamedTuple, TextIO

from lkb.exports.selection import Selection
from lkb.extras import import_extra
from lkb.relations import BY_CODE, BY_NAME

if TYPE_CHECKING:
    import rdflib

PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "dcterms": "http://purl.org/dc/terms/",
    "ontolex": "http://www.w3.org/ns/lemon/ontolex#",
    "vartrans": "http://www.w3.org/ns/lemon/vartrans#",
    "lime": "http://www.w3.org/ns/lemon/lime#",
    "lexinfo": "http://www.lexinfo.net/ontology/3.0/lexinfo#",
    "lkb": "urn:lkb-pt:schema:",
    "entry": "urn:lkb-pt:entry:",
    "form": "urn:lkb-pt:form:",
    "source": "urn:lkb-pt:source:",
}
# What is left stands unescaped in an IRI and, after a prefix, in Turtle and SPARQL.
_NEEDS_ESCAPE = re.compile(r"[^0-9A-Za-zÀ-ÖØ-öø-ÿ -]|^-")
_DESCRIPTIONS_AT_A_TIME = 1000

Term = Any
Description = tuple[Term, Sequence[tuple[Term, Term]]]
"""A subject with its predicates and objects."""


class Terms(NamedTuple):
    """How one output makes its terms."""

    name: Callable[[str], Term]
    """From a prefixed name."""
    text: Callable[[str, str | None], Term]
    """From text and its language."""
    number: Callable[[str, str], Term]
    """From digits and their XSD type."""
    blank: Callable[[int], Term]


def _expanded(name: str) -> str:
    prefix, local = name.split(":", 1)
    return PREFIXES[prefix] + local


def _local_name(word: str, pos: str | None) -> str:
    escaped = _NEEDS_ESCAPE.sub(lambda m: "%" + m[0].encode().hex("%").upper(), word)
    return f"{escaped.replace(' ', '_')}-{pos or 'unknown'}"


def _quoted(text: str, language: str | None) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'"{escaped}"@{language}' if language else f'"{escaped}"'


def _schema(terms: Terms) -> Iterator[Description]:
    name = terms.name
    for kind in BY_CODE.values():
        nature = (
            (name("rdf:type"), name("owl:SymmetricProperty"))
            if kind.symmetric
            else (name("owl:inverseOf"), name(f"lkb:{BY_CODE[kind.inverse].name}"))
        )
        parent = name("rdfs:subPropertyOf"), name("vartrans:lexicalRel")
        yield name(f"lkb:{kind.name}"), [parent, nature]


def _credits(selection: Selection, terms: Terms) -> Iterator[Description]:
    credits = {source.name: source.attribution for source in selection.sources}
    name, text = terms.name, terms.text
    yield (
        name("lkb:lexicon"),
        [
            (name("rdf:type"), name("lime:Lexicon")),
            (name("lime:language"), text("pt", None)),
            (name("dcterms:title"), text(selection.title, "en")),
            *((name("dcterms:source"), name(f"source:{source}")) for source in credits),
        ],
    )
    for source, attribution in credits.items():
        yield name(f"source:{source}"), [(name("dcterms:rights"), text(attribution, None))]


def _network(selection: Selection, terms: Terms, counter: Iterator[int]) -> Iterator[Description]:
    """Describe each relation twice: as one triple, and as a node with its evidence."""
    name, is_a = cache(terms.name), terms.name("rdf:type")
    source, target = name("vartrans:source"), name("vartrans:target")
    spellings = {selection.words[word]: forms for word, forms in selection.spellings().items()}
    entries: dict[tuple[str, str | None], Term] = {}

    def new_entry(word: str, pos: str | None) -> Iterator[Description]:
        local = _local_name(word, pos)
        entry = entries[word, pos] = terms.name(f"entry:{local}")
        form, written = terms.name(f"form:{local}"), terms.text(word, "pt")
        facts = [
            (is_a, name("ontolex:LexicalEntry")),
            (name("rdfs:label"), written),
            (name("ontolex:canonicalForm"), form),
        ]
        if pos:
            facts.append((name("lexinfo:partOfSpeech"), name(f"lexinfo:{pos}")))
        yield entry, facts
        yield name("lkb:lexicon"), ((name("lime:entry"), entry),)
        forms = [written, *(terms.text(other, "pt") for other in spellings.get(word, ()))]
        yield (
            form,
            [(is_a, name("ontolex:Form")), *((name("ontolex:writtenRep"), f) for f in forms)],
        )

    @cache
    def evidence(relation: str, votes: int, sources: tuple[str, ...]) -> list[tuple[Term, Term]]:
        return [
            (is_a, name("vartrans:LexicalRelation")),
            (name("vartrans:category"), name(f"lkb:{relation}")),
            (name("lkb:votes"), terms.number(str(votes), "integer")),
            *((name("dcterms:source"), name(f"source:{each}")) for each in sources),
        ]

    @cache
    def how_sure(confidence: float) -> tuple[Term, Term]:
        return name("lkb:confidence"), terms.number(f"{confidence:.3f}", "decimal")

    kinds = {kind.name: (name(f"lkb:{kind.name}"), kind.symmetric) for kind in BY_NAME.values()}
    for link, number in zip(selection.classed_links(), counter, strict=False):
        word_a, relation, word_b, pos_a, pos_b, votes, sources, confidence = link
        if (word_a, pos_a) not in entries:
            yield from new_entry(word_a, pos_a)
        if (word_b, pos_b) not in entries:
            yield from new_entry(word_b, pos_b)
        a, b, (predicate, symmetric) = (
            entries[word_a, pos_a],
            entries[word_b, pos_b],
            kinds[relation],
        )
        yield a, ((predicate, b),)
        if symmetric:
            yield b, ((predicate, a),)
        facts = [
            (source, a),
            (target, b),
            how_sure(confidence),
            *evidence(relation, votes, sources),
        ]
        yield terms.blank(number), facts


def _descriptions(
    selection: Selection, terms: Terms, counter: Iterator[int]
) -> Iterator[Description]:
    """`counter` numbers the relations, so afterwards it tells how many there were."""
    return chain(_credits(selection, terms), _schema(terms), _network(selection, terms, counter))


def _write(
    terms: Terms, layout: Callable[[Term, Any], str], selection: Selection, stream: TextIO
) -> int:
    counter = count()
    lines = starmap(layout, _descriptions(selection, terms, counter))
    while chunk := "".join(islice(lines, _DESCRIPTIONS_AT_A_TIME)):
        stream.write(chunk)
    return next(counter)


def write_turtle(selection: Selection, stream: TextIO) -> int:
    stream.writelines(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in PREFIXES.items())
    terms = Terms(str, _quoted, lambda digits, _: digits, lambda _: "[]")

    def layout(subject: str, facts: Sequence[tuple[str, str]]) -> str:
        return f"{subject} {' ; '.join(map(' '.join, facts))} .\n"

    return _write(terms, layout, selection, stream)


def write_ntriples(selection: Selection, stream: TextIO) -> int:
    terms = Terms(
        lambda name: f"<{_expanded(name)}>",
        _quoted,
        lambda digits, kind: f'"{digits}"^^<{PREFIXES["xsd"]}{kind}>',
        "_:r{}".format,
    )

    def layout(subject: str, facts: Sequence[tuple[str, str]]) -> str:
        between = f" .\n{subject} "
        return f"{subject} {between.join(map(' '.join, facts))} .\n"

    return _write(terms, layout, selection, stream)


def to_rdflib(selection: Selection) -> "rdflib.Graph":
    """Return the triples of the Turtle export as an rdflib graph, with its prefixes bound."""
    import_extra("rdflib", "interop")
    import rdflib

    graph = rdflib.Graph(bind_namespaces="none")
    for prefix, iri in PREFIXES.items():
        graph.bind(prefix, iri)
    batch = rdflib.BNode()
    terms = Terms(
        lambda name: rdflib.URIRef(_expanded(name)),
        rdflib.Literal,
        lambda digits, kind: rdflib.Literal(digits, datatype=rdflib.XSD[kind]),
        lambda number: rdflib.BNode(f"{batch}r{number}"),
    )
    for subject, facts in _descriptions(selection, terms, count()):
        for predicate, value in facts:
            graph.add((subject, predicate, value))
    return graph
