// Why a pair got its score, in plain words: what sets the texts apart, and what they share.

import { h } from "../../static/js/dom.js";
import { addTexts, hasText, number, t } from "../../static/js/language.js";
import { phrase, sourceList } from "../../static/js/relations.js";
import { growingList, words } from "../../static/js/widgets.js";

// After "why." comes the name of a model's factor, or the relation between two words.
addTexts({
  "link.same": ["igual a", "same as"],
  "link.stem": ["mesma família", "same family"],
  "link.lemma": ["mesma palavra", "same word"],
  "link.spelling": ["escrita parecida", "similar spelling"],
  "link.vector": ["uso parecido", "similar use"],
  "link.two-steps": ["sentido próximo", "close in meaning"],
  "link.via": ["via {word}", "via {word}"],
  "why.apart": ["O que as afasta", "What sets them apart"],
  "why.shared": ["O que as aproxima", "What brings them together"],
  "why.points": ["{points} na semelhança", "{points} in similarity"],
  "why.quoted": ["«{side}»", "“{side}”"],
  "why.same": ["Palavras em comum: {all}", "Words in both: {all}"],
  "why.negation": ["Uma nega o que a outra afirma: {all}", "One denies what the other states: {all}"],
  "why.numbers": ["Os números não são os mesmos: {all}", "The numbers are not the same: {all}"],
  "why.punctuation": ["A pontuação muda o sentido", "The punctuation changes the meaning"],
  "why.unmatched words": ["Só uma delas diz: {all}", "Only one of them says: {all}"],
  "why.word order": ["As palavras estão por outra ordem", "The words are in another order"],
  "why.passage of a": ["B não diz isto, ou diz outra coisa: {all}", "B lacks this, or says otherwise: {all}"],
  "why.passage of b": ["A não diz isto, ou diz outra coisa: {all}", "A lacks this, or says otherwise: {all}"],
  "why.synonym": ["«{a}» e «{b}» são sinónimos", "“{a}” and “{b}” are synonyms"],
  "why.lemma": ["«{a}» e «{b}» são formas da mesma palavra", "“{a}” and “{b}” are forms of one word"],
  "why.stem": ["«{a}» e «{b}» são da mesma família", "“{a}” and “{b}” have the same root"],
  "why.antonym": ["«{a}» é o contrário de «{b}»", "“{a}” is the opposite of “{b}”"],
  "why.hypernym": ["«{b}» é mais geral do que «{a}»", "“{b}” is more general than “{a}”"],
  "why.hyponym": ["«{b}» é mais específico do que «{a}»", "“{b}” is more specific than “{a}”"],
  "why.changed": ["Uma diz «{a}» onde a outra diz «{b}»", "One says “{a}” where the other says “{b}”"],
});

const ALIKE = ["same", "lemma", "stem", "synonym"];
const DENIALS = ["negation", "antonym", "numbers"];
const WHOLE_TEXT = /^(negation|numbers|punctuation|unmatched words|word order|passage of .)$/;
const LEAST_EFFECT = 0.05, FIRST_REASONS = 4, MOST_SHARED_WORDS = 12;

export function isAlike(relation) {
  return ALIKE.includes(relation);
}

export function linkName({ relation, via }) {
  if (via) return t("link.via", { word: via });
  return hasText(`link.${relation}`) ? t(`link.${relation}`) : phrase(relation);
}

/** A factor's detail is the words that differ: "of A / of B". */
function sentence({ name, detail }) {
  const sides = detail.split(" / "), [a, b] = sides;
  const all = sides.map((side) => t("why.quoted", { side })).join(", ");
  if (name === "unmatched words" && b) return t("why.changed", { a, b });
  if (WHOLE_TEXT.test(name)) return t(`why.${name}`, { all });
  return b && t(hasText(`why.${name}`) ? `why.${name}` : "why.changed", { a, b });
}

/** A synonym costs a little against the very same word, but it is not a difference. */
function apart({ factors }, verdict) {
  const decides = (factor) => verdict === "contradiction" && DENIALS.includes(factor.name);
  return factors
    .filter((factor) => !isAlike(factor.name) && sentence(factor) && (factor.effect <= -LEAST_EFFECT || decides(factor)))
    .sort((x, y) => decides(y) - decides(x) || x.effect - y.effect)
    .map((factor) => [sentence(factor), factor.effect < 0 && h("b", {}, t("why.points", { points: `−${number(-factor.effect, 1)}` }))]);
}

function shared({ links }) {
  const { same = [], others = [] } = Object.groupBy(links.filter((link) => isAlike(link.relation)),
    (link) => (link.relation === "same" ? "same" : "others"));
  const inBoth = [...new Set(same.map((link) => link.a))].filter((token) => words(token).length);
  const all = inBoth.slice(0, MOST_SHARED_WORDS).join(", ") + (inBoth.length > MOST_SHARED_WORDS ? "…" : "");
  return [
    ...others.map((link) => h("span", {}, t(`why.${link.relation}`, link), h("small", {}, sourceList(link.sources)))),
    ...(inBoth.length ? [t("why.same", { all })] : []),
  ];
}

export function reasons(found, verdict) {
  const lists = [["apart", apart(found, verdict)], ["shared", shared(found)]].filter(([, items]) => items.length);
  return lists.length > 0 && h("section.card.reasons", {}, lists.map(([key, items]) => h(`div.${key}`, {},
    h("h2.label", {}, t(`why.${key}`)),
    growingList(key, "ul", items, (item) => h("li", {}, item), FIRST_REASONS))));
}
