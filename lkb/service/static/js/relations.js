// How relations, parts of speech and sources are named and coloured.

import { h } from "./dom.js";
import { addTexts, hasText, t } from "./language.js";

// Each reads "WORD … RESULT".
const PHRASES = {
  synonym: ["sinónimo de", "synonym of"],
  antonym: ["antónimo de", "opposite of"],
  hypernym: ["é um tipo de", "is a kind of"],
  hyponym: ["tem como tipo", "has as a kind"],
  "part-of": ["é parte de", "is part of"],
  "has-part": ["tem como parte", "has as a part"],
  "member-of": ["é membro de", "is a member of"],
  "has-member": ["tem como membro", "has as a member"],
  "contained-in": ["está contido em", "is contained in"],
  contains: ["contém", "contains"],
  "material-of": ["é material de", "is the material of"],
  "made-of": ["é feito de", "is made of"],
  causes: ["causa", "causes"],
  "caused-by": ["resulta de", "is caused by"],
  produces: ["produz", "produces"],
  "produced-by": ["é produzido por", "is produced by"],
  "purpose-of": ["faz-se com", "is the purpose of"],
  "has-purpose": ["serve para", "is used for"],
  "place-of": ["é o local de", "is the place of"],
  "has-place": ["tem como local", "has as its place"],
  "has-quality": ["tem a qualidade", "has the quality"],
  "quality-of": ["é qualidade de", "is a quality of"],
  "has-state": ["tem o estado", "has the state"],
  "state-of": ["é estado de", "is a state of"],
  "manner-of": ["é a maneira de", "is the manner of"],
  "has-manner": ["dá a maneira", "gives the manner"],
  "manner-without": ["é a maneira sem", "is the manner without"],
  "absent-from-manner": ["não há na maneira", "is absent from the manner"],
  "refers-to": ["diz-se de", "is said of"],
  "referred-to-by": ["é referido por", "is referred to by"],
  "similar-to": ["semelhante a", "similar to"],
  "co-hyponym": ["co-hipónimo de", "co-hyponym of"],
  entails: ["implica", "entails"],
  "entailed-by": ["é implicado por", "is entailed by"],
  "nominalisation-of": ["é nominalização de", "is the noun for"],
  "has-nominalisation": ["tem a nominalização", "has as its noun"],
  "in-domain": ["é do domínio", "is in the domain"],
  "domain-of": ["é o domínio de", "is the domain of"],
  "related-to": ["relaciona-se com", "is related to"],
};
addTexts(Object.fromEntries(Object.entries(PHRASES).map(([k, v]) => [`relation.${k}`, v])));
addTexts({
  "heading.synonym": ["Sinónimos", "Synonyms"],
  "heading.antonym": ["Antónimos", "Antonyms"],
  "heading.hypernym": ["Hiperónimos", "Hypernyms"],
  "heading.hyponym": ["Hipónimos", "Hyponyms"],
  "heading.other": ["Outras relações", "Other relations"],
  "hint.synonym": ["querem dizer o mesmo", "mean the same"],
  "hint.antonym": ["querem dizer o contrário", "mean the opposite"],
  "hint.hypernym": ["palavras mais gerais", "more general words"],
  "hint.hyponym": ["palavras mais específicas", "more specific words"],
  "pos.noun": ["substantivo", "noun"],
  "pos.verb": ["verbo", "verb"],
  "pos.adjective": ["adjetivo", "adjective"],
  "pos.adverb": ["advérbio", "adverb"],
  "pos.interjection": ["interjeição", "interjection"],
  "short.interjection": ["interj.", "interj."],
  "short.noun": ["s.", "n."],
  "short.verb": ["v.", "v."],
  "short.adjective": ["adj.", "adj."],
  "short.adverb": ["adv.", "adv."],
  "source.user": ["edição própria", "own edit"],
  "source.core": ["Léxico próprio", "Own lexicon"],
  "source.varieties": ["Lista PT/BR", "PT/BR list"],
});

export const MAIN_RELATIONS = ["synonym", "antonym", "hypernym", "hyponym"];

const SOURCES = new Map(Object.entries({
  "pt-lkb": "PT-LKB",
  papel: "PAPEL",
  tep: "TeP",
  "own-pt": "OpenWordNet-PT",
  pulo: "PULO",
  wiktionary: "Wiktionary",
  "wordnet-3.0": "WordNet 3.0",
  "mythes-pt-br": "MyThes BR",
  "mythes-pt-pt": "MyThes PT",
  "wordnet-br": "WordNet.Br",
  port4nooj: "Port4NooJ",
  "dicionario-aberto": "Dicionário Aberto",
  openthesaurus: "OpenThesaurus.PT",
  wikcionario: "Wikcionário",
  conceptnet: "ConceptNet",
  "wn-lmf": "WN-LMF",
}));

/** The CSS class that colours a relation is `tone-` and this. */
export function tone(relation) {
  return MAIN_RELATIONS.includes(relation) ? relation : "other";
}

export function phrase(relation) {
  return hasText(`relation.${relation}`) ? t(`relation.${relation}`) : relation;
}

export function partOfSpeech(pos) {
  return hasText(`pos.${pos}`) && h("abbr", { title: t(`pos.${pos}`) }, t(`short.${pos}`));
}

export function sourceName(name) {
  return hasText(`source.${name}`) ? t(`source.${name}`) : (SOURCES.get(name) ?? name);
}

export function sourceList(names) {
  return names.map((name) => sourceName(name).replaceAll(" ", "\u00a0")).join("\u00a0· ");
}
