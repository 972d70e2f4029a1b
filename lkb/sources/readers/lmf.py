"""WN-LMF, the Global WordNet Association's XML: the Portuguese lexicons in a user's file."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from lkb.pos import UNKNOWN, parse_pos
from lkb.relations import BY_CODE, BY_NAME
from lkb.sources.collector import MALFORMED, OTHER_LANGUAGE, OTHER_RELATION, Collector
from lkb.sources.files import SourceFile
from lkb.sources.markup import elements
from lkb.sources.parsed import Synset

# A relType names what the target is to the source: a holo_part is a whole that it is part of.
_RELATIONS = {
    theirs: BY_NAME[ours].code
    for ours, names in {
        "synonym": "eq_synonym ir_synonym",
        "antonym": "antonym anto_gradable anto_simple anto_converse",
        "hypernym": "hypernym instance_hypernym",
        "hyponym": "hyponym instance_hyponym",
        "part-of": "holo_part holonym holo_location holo_portion",
        "has-part": "mero_part meronym mero_location mero_portion",
        "member-of": "holo_member",
        "has-member": "mero_member",
        "material-of": "holo_substance",
        "made-of": "mero_substance",
        "causes": "causes",
        "caused-by": "is_caused_by",
        "entails": "entails",
        "entailed-by": "is_entailed_by",
        "similar-to": "similar",
        "refers-to": "pertainym",
        "in-domain": "domain_topic",
        "domain-of": "has_domain_topic",
        "related-to": "also attribute derivation participle",
    }.items()
    for theirs in names.split()
}
# OpenWordNet-PT 1.0.0 has these relTypes upside down. Its dc:type names what the source is.
_BY_DC_TYPE = {
    "hypernymOf": "hyponym",
    "hyponymOf": "hypernym",
    "hasInstance": "instance_hyponym",
    "instanceOf": "instance_hypernym",
    "classifiesByTopic": "has_domain_topic",
    "classifiedByTopic": "domain_topic",
    **{f"{kind}HolonymOf": f"mero_{kind}" for kind in ("part", "member", "substance")},
    **{f"{kind}MeronymOf": f"holo_{kind}" for kind in ("part", "member", "substance")},
}
_DC_TYPES = (
    "{https://globalwordnet.github.io/schemas/dc/}type",
    "{http://purl.org/dc/elements/1.1/}type",
)
_POS = {letter: parse_pos(letter) for letter in "nvasr"}
_LEXICONS = ("Lexicon", "LexiconExtension")
_EXTERNAL = ("ExternalLexicalEntry", "ExternalSynset")

_Link = tuple[str, str, str]


@dataclass
class _Lexicon:
    requires: list[str] = field(default_factory=list)
    rows: int = 0
    malformed: int = 0
    senses: dict[str, tuple[str, int]] = field(default_factory=dict)
    members: dict[str, list[tuple[str, int]]] = field(default_factory=lambda: defaultdict(list))
    definitions: dict[str, str] = field(default_factory=dict)
    ili: dict[str, str] = field(default_factory=dict)
    sense_links: list[_Link] = field(default_factory=list)
    synset_links: list[_Link] = field(default_factory=list)

    def add_entry(self, entry: Element) -> None:
        self.rows += 1
        lemma = entry.find("Lemma")
        if lemma is None or not (form := lemma.get("writtenForm")):
            self.malformed += 1
            return
        word = (form, _POS.get(lemma.get("partOfSpeech", ""), UNKNOWN))
        for sense in entry.findall("Sense"):
            if sense.get("lexicalized") == "false":  # A gap or a paraphrase, not a word.
                continue
            self.senses[sense.get("id", "")] = word
            if synset := sense.get("synset"):
                self.members[synset].append(word)
            self.sense_links += _links(sense, "SenseRelation")

    def add_synset(self, synset: Element) -> None:
        self.rows += 1
        if (ili := synset.get("ili", "")) not in ("", "in"):  # "in" only proposes a new concept.
            self.ili[synset.get("id", "")] = ili
        for definition in synset.findall("Definition"):
            text = " ".join((definition.text or "").split())
            if text and _is_portuguese(definition.get("language", "pt")):
                self.definitions.setdefault(synset.get("id", ""), text)
        self.synset_links += _links(synset, "SynsetRelation")


def _is_portuguese(tag: str) -> bool:
    return tag.lower().partition("-")[0] in ("pt", "por")


def _relation_name(link: Element) -> str:
    original = next(filter(None, map(link.get, _DC_TYPES)), "")
    return _BY_DC_TYPE.get(re.split("[/#:]", original)[-1], link.get("relType", ""))


def _links(source: Element, tag: str) -> list[_Link]:
    key = source.get("id", "")
    return [(key, _relation_name(link), link.get("target", "")) for link in source.findall(tag)]


def _known(links: list[_Link], collector: Collector) -> list[tuple[str, int, str]]:
    """Return each link once, in its stored direction, though files list it from both ends."""
    found: dict[tuple[str, int, str], None] = {}
    collector.count(len(links))
    for first, name, second in links:
        if name not in _RELATIONS:
            collector.skip(OTHER_RELATION)
            continue
        kind = BY_CODE[_RELATIONS[name]]
        backwards = first > second if kind.symmetric else kind.inverse < kind.code
        found[(second, kind.inverse, first) if backwards else (first, kind.code, second)] = None
    return list(found)


def _add(lexicon: _Lexicon, collector: Collector) -> None:
    collector.skip(MALFORMED, lexicon.malformed)
    for key, words in lexicon.members.items():
        members = tuple(collector.number(word) for word, _ in words)
        collector.add_synset(Synset(key, words[0][1], members, (), lexicon.definitions.get(key)))
    for link in _known(lexicon.synset_links, collector):
        collector.link(*link)
    for first, relation, second in _known(lexicon.sense_links, collector):
        if first in lexicon.senses and second in lexicon.senses:
            (a, pos_a), (b, pos_b) = lexicon.senses[first], lexicon.senses[second]
            collector.relate(a, relation, b, pos_a, pos_b)
        else:
            collector.skip("link to a sense that is not there")


def _borrow_links(lexicon: _Lexicon, others: dict[str, _Lexicon], collector: Collector) -> None:
    """The Open Multilingual Wordnet's lexicons have only the relations of the one they require."""
    own = {ili: key for key, ili in lexicon.ili.items() if key in lexicon.members}
    for name in lexicon.requires:
        if (required := others.get(name)) is None:
            collector.parsed.interlingual |= {key: ili for ili, key in own.items()}
            continue
        same = {key: own[ili] for key, ili in required.ili.items() if ili in own}
        lexicon.synset_links += [
            (same[first], relation, same[second])
            for first, relation, second in required.synset_links
            if first in same and second in same
        ]


def read(files: Sequence[SourceFile], collector: Collector) -> None:
    portuguese, linked = list[_Lexicon](), dict[str, _Lexicon]()
    for file in files:
        lexicon = _Lexicon()
        for element in elements(file, {"LexicalEntry", "Synset", *_EXTERNAL, *_LEXICONS}):
            if element.tag == "LexicalEntry":
                lexicon.add_entry(element)
            elif element.tag == "Synset":
                lexicon.add_synset(element)
            elif element.tag in _EXTERNAL:
                collector.count()
                collector.skip("addition to an entry or a synset of another lexicon")
            else:
                collector.count(lexicon.rows)
                # Version 1.4 of the schema renames `id` to `ref`.
                lexicon.requires = [
                    r.get("ref") or r.get("id", "") for r in element.iter("Requires")
                ]
                if lexicon.synset_links:
                    linked[element.get("id", "")] = lexicon
                if _is_portuguese(element.get("language", "")):
                    portuguese.append(lexicon)
                else:
                    collector.skip(OTHER_LANGUAGE, lexicon.rows)
                lexicon = _Lexicon()
    for lexicon in portuguese:
        _borrow_links(lexicon, linked, collector)
        _add(lexicon, collector)
