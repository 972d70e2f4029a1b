"""Small files of our own in each source's format, and ways to read them in tests."""

import json

from lkb.relations import BY_CODE
from lkb.sources.gather import gather


def _entry(word, *senses, attributes=""):
    body = "".join(
        f"<sense>{f'<gramGrp>{category}</gramGrp>' if category else ''}"
        f"{f'<usg>{mark}</usg>' if mark else ''}<def>\n{text}\n</def></sense>"
        for category, mark, text in senses
    )
    return f"<entry {attributes}><form><orth>{word}</orth></form>{body}</entry>\n"


DICTIONARY = "".join(
    [
        '<?xml version="1.0"?>\n<dic>\n',
        _entry("Animal", ("m.", "", "Sêr vivo.")),
        _entry("Diabo", ("m.", "", "Espírito do mal.")),
        _entry(
            "Cão",
            ("m.", "", "Animal, que ladra: _o cão fugiu_.\n(Do lat. _canis_)"),
            ("", "Bras. do N", "O mesmo que _diabo_."),
        ),
        _entry("Zorrango", ("m.", "Ant.", "O mesmo que _cão_^1. Cf. _Livro_, 3.")),
        _entry("Botica", ("f.", "", "Loja, em que se vendem remédios; pharmácia.")),
        _entry("Pharmácia", ("f.", "", "<ref>(V. <term>botica</term>)</ref>")),
        _entry("Queixar", ("v. p.", "", "Gemer.")),
        _entry("Gemer", ("v. i.", "", "Soltar gemidos.")),
        _entry("Ante...", ("pref.", "", "(designativo de anterioridade)")),
        _entry("Olisipo", ("", "", "Cidade antiga."), attributes='geo="1"'),
        "</dic>\n",
    ]
)

WIKCIONARIO = "".join(
    json.dumps(entry, ensure_ascii=False) + "\n"
    for entry in [
        {
            "word": "casa",
            "lang_code": "pt",
            "pos": "noun",
            "senses": [{"glosses": ["lugar onde se mora"]}],
            "synonyms": [{"word": "lar"}, {"word": "casinha", "tags": ["diminutive"]}],
            "hypernyms": [{"word": "edifício"}],
            "hyponyms": [{"word": "vivenda"}],
        },
        {
            "word": "asinha",
            "lang_code": "pt",
            "pos": "adv",
            "senses": [{"glosses": ["depressa"], "tags": ["archaic"]}],
            "antonyms": [{"word": "devagar"}],
        },
        {"word": "casas", "lang_code": "pt", "senses": [{"glosses": ["x"], "tags": ["form-of"]}]},
        {"word": "house", "lang_code": "en", "pos": "noun", "synonyms": [{"word": "home"}]},
        {"title": "kasa", "redirect": "casa"},
    ]
)

CONCEPTNET = "".join(
    f"/a/[/r/{relation}/,/c/{a}/,/c/{b}/]\t/r/{relation}\t/c/{a}\t/c/{b}\t{{}}\n"
    for relation, a, b in [
        ("IsA", "pt/cão/n/wn/animal", "pt/animal/n"),
        ("UsedFor", "pt/faca", "pt/cortar_pão"),
        ("Synonym", "pt/cão", "en/dog"),
        ("Synonym", "en/dog", "en/hound"),
        ("FormOf", "pt/cães", "pt/cão"),
        ("Causes", "pt/ficar_muito_tempo_acordado", "pt/sono"),
    ]
)

LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "WN-LMF-1.1.dtd">
<LexicalResource>
<Lexicon id="p" language="pt-BR">
  <LexicalEntry id="e1"><Lemma writtenForm="carro" partOfSpeech="n"/>
    <Sense id="s1" synset="car"/></LexicalEntry>
  <LexicalEntry id="e2"><Lemma writtenForm="automóvel" partOfSpeech="n"/>
    <Sense id="s2" synset="car"/></LexicalEntry>
  <LexicalEntry id="e3"><Lemma writtenForm="roda" partOfSpeech="n"/>
    <Sense id="s3" synset="wheel"/></LexicalEntry>
  <LexicalEntry id="e4"><Lemma writtenForm="frio" partOfSpeech="a"/>
    <Sense id="s4" synset="cold"><SenseRelation relType="antonym" target="s5"/></Sense>
  </LexicalEntry>
  <LexicalEntry id="e5"><Lemma writtenForm="quente" partOfSpeech="a"/>
    <Sense id="s5" synset="hot"><SenseRelation relType="antonym" target="s4"/></Sense>
  </LexicalEntry>
  <LexicalEntry id="e6"><Lemma writtenForm="coisa que anda" partOfSpeech="n"/>
    <Sense id="s6" synset="car" lexicalized="false"/></LexicalEntry>
  <Synset id="car" ili=""><Definition language="en">a car</Definition>
    <Definition>veículo de quatro rodas</Definition>
    <SynsetRelation relType="mero_part" target="wheel"/>
    <SynsetRelation relType="exemplifies" target="wheel"/></Synset>
  <Synset id="wheel" ili=""><SynsetRelation relType="holo_part" target="car"/></Synset>
</Lexicon>
<Lexicon id="e" language="en">
  <LexicalEntry id="e9"><Lemma writtenForm="car" partOfSpeech="n"/>
    <Sense id="s9" synset="en-car"/></LexicalEntry>
</Lexicon>
</LexicalResource>
"""

PULO_DUMP = r"""-- MySQL dump
CREATE TABLE `wei_por-30_synset` (
  `offset` varchar(17) NOT NULL,
  `gloss` text,
  PRIMARY KEY (`offset`)
) ENGINE=MyISAM;
INSERT INTO `wei_por-30_synset` (`offset`, `gloss`) VALUES
('por-30-00000500-n', 'animal (doméstico); ladra'),
('por-30-00000600-n', NULL);
CREATE TABLE `wei_por-30_variant` (
  `word` varchar(100) NOT NULL DEFAULT '',
  `sense` int(1) NOT NULL DEFAULT '0',
  `offset` varchar(17) NOT NULL,
  `pos` char(1) NOT NULL DEFAULT '',
  `csco` float NOT NULL DEFAULT '0',
  KEY `word` (`word`)
) ENGINE=MyISAM;
INSERT INTO `wei_por-30_variant` VALUES ('cão',1,'por-30-00000500-n','n',55),
('cachorro',1,'por-30-00000500-n','n',2.1);
INSERT  IGNORE INTO `wei_por-30_variant` VALUES ('cão_d\'água',1,'por-30-00000600','n',55);
INSERT INTO `wei_spa-30_variant` VALUES ('perro',1,'spa-30-00000500-n','n',99);
"""

OPENTHESAURUS = "# Sinónimos\ncarro;automóvel;viatura (formal)\nsozinho\n"

# Source, its file in a sources folder, and that file's text.
SAMPLES = [
    ("dicionario-aberto", "dicionario-aberto/A.xml", DICTIONARY),
    ("wikcionario", "wikcionario/pt.jsonl", WIKCIONARIO),
    ("conceptnet", "conceptnet/assertions.csv", CONCEPTNET),
    ("wn-lmf", "wn-lmf/mine.xml", LMF),
    ("pulo", "pulo/pulo.20160508.sql", PULO_DUMP),
    ("openthesaurus", "openthesaurus/thesaurus.txt", OPENTHESAURUS),
]


def put(folder, path, content):
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    (folder / path).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def parsed_source(name, folder):
    return gather([name], folder, offline=True)[name]


def triples(parsed):
    words = parsed.words
    rows = parsed.attestations[["a", "relation", "b"]].tolist()
    return {(words[a], BY_CODE[relation].name, words[b]) for a, relation, b in rows}


def labels(parsed):
    return {(parsed.words[word], label) for word, label in parsed.labels}
