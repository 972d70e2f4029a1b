// A word's senses, each with its synonyms. Choosing one keeps the relations and the ring to it.

import { h } from "./dom.js";
import { addTexts, hasText, number, t } from "./language.js";
import { partOfSpeech, sourceName } from "./relations.js";
import { hrefWith } from "./router.js";
import { growingList, wordLink } from "./widgets.js";

addTexts({
  senses: ["Sentidos e sinónimos", "Senses and synonyms"],
  "senses.hint": ["clique num número para filtrar", "click a number to filter by it"],
  "senses.choose": ["Ver só o sentido {number}", "Keep to sense {number}"],
  "senses.all": ["ver todos os sentidos", "see all senses"],
  "senses.kind": ["Um tipo de {words}.", "A kind of {words}."],
  "senses.opposites": ["Contrários:", "Opposites:"],
  "label.pt-PT": ["Portugal", "Portugal"],
  "label.pt-BR": ["Brasil", "Brazil"],
  "label.informal": ["informal", "informal"],
  "label.formal": ["formal", "formal"],
  "label.dated": ["antiquado", "dated"],
  "label.vulgar": ["calão", "vulgar"],
  "label.offensive": ["ofensivo", "offensive"],
  "label.acronym": ["sigla", "acronym"],
  "label.name": ["nome próprio", "name"],
  "label.plural": ["no plural", "in the plural"],
});

const FIRST_SENSES = 4, FIRST_SYNONYMS = 8;
const WARNINGS = ["vulgar", "offensive"];

function tags(labels = []) {
  return labels.map((label) =>
    [" ", h(WARNINGS.includes(label) ? "span.tag.warning" : "span.tag", {}, hasText(`label.${label}`) ? t(`label.${label}`) : label)]);
}

function wordList(sense, words, key) {
  const labels = new Map(Object.entries(sense.word_labels));
  const draw = (word) => h("span", {}, word !== words[0] && ", ", wordLink(word), tags(labels.get(word)));
  return growingList(`${key} ${sense.number}`, "span", words, draw, FIRST_SYNONYMS);
}

function definition(sense) {
  if (sense.definition) {
    return h("span.definition", { lang: sense.definition_language, title: sourceName(sense.definition_source) }, sense.definition);
  }
  return sense.hypernyms.length > 0 && h("span.definition", {}, t("senses.kind", { words: sense.hypernyms.slice(0, 2).join(", ") }));
}

function item({ sense, related }, chosen) {
  const active = String(sense.number) === chosen, synonyms = [...new Set(related.map((row) => row.word))];
  const link = {
    href: hrefWith({ sense: active ? "" : sense.number }), "aria-label": t("senses.choose", sense),
    "aria-current": active && "true", "data-key": `sense:${sense.number}`,
  };
  return h(active ? "li.sense.answer" : "li.sense", {},
    h("a.number", link, sense.number),
    h("p", {}, partOfSpeech(sense.pos), tags(sense.labels), " ", definition(sense)),
    synonyms.length > 0 && h("p.synonyms", {}, wordList(sense, synonyms, "synonyms")),
    sense.example && h("p.example", { lang: "pt" }, sense.example),
    sense.antonyms.length > 0 && h("p.opposites", {},
      h("small", {}, t("senses.opposites")), " ", wordList(sense, sense.antonyms, "antonyms")));
}

/** Each group is a sense with its related synonyms. */
export function senseList(groups, chosen) {
  const shown = Math.max(FIRST_SENSES, 1 + groups.findIndex(({ sense }) => String(sense.number) === chosen));
  return h("section.card.senses", {},
    h("header", {},
      h("h2", {}, t("senses")),
      chosen ? h("a.hint", { href: hrefWith({ sense: "" }) }, t("senses.all")) : h("small", {}, t("senses.hint")),
      h("span.count", {}, number(groups.length))),
    growingList("senses", "ol", groups, (group) => item(group, chosen), shown));
}
