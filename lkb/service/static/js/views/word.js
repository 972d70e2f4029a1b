import { get } from "../api.js";
import { fill, h, icon } from "../dom.js";
import { formTables } from "../forms.js";
import { addTexts, number, t } from "../language.js";
import { neighbourhood } from "../neighbourhood.js";
import { relationLists } from "../relation_lists.js";
import { go, href, hrefWith } from "../router.js";
import { senseList } from "../senses.js";
import { chips, networkSwitches, notice, problem, switcher, unknownWord } from "../widgets.js";
import { wordBox } from "../word_box.js";

addTexts({
  "word.tab": ["Palavras", "Words"],
  "word.title": ["As palavras do português, em rede", "The words of Portuguese, connected"],
  "word.lead": [
    "Sentidos, sinónimos, contrários e muito mais, de Portugal e do Brasil. Cada relação mostra as fontes que a atestam.",
    "Senses, synonyms, opposites and much more, from Portugal and Brazil. Each relation shows the sources that attest it.",
  ],
  "word.ask": ["Escreva uma palavra", "Type a Portuguese word"],
  "word.go": ["Pesquisar", "Search"],
  "word.size": ["{words} palavras · {relations} relações", "{words} words · {relations} relations"],
  "word.from": ["a partir de «{word}»", "looked up from “{word}”"],
  "word.forms": ["«{word}» pode ser", "“{word}” may be"],
  "word.empty": ["Não há relações com estes filtros.", "No relation passes these filters."],
  "word.wider": ["Ver todas as relações", "See all relations"],
  "word.path": ["Caminho até outra palavra", "Path to another word"],
});

const EXAMPLES = ["saudade", "banco", "cão", "fomos", "ônibus"];
const SHOWCASE = "alegria";

function searchForm(value) {
  const box = wordBox({ name: "word", label: t("word.ask"), value, onPick: () => form.requestSubmit() });
  const submit = (event) => {
    event.preventDefault();
    go(href("word", { word: form.elements.word.value.trim() }));
  };
  const form = h("form.search", { role: "search", onsubmit: submit },
    icon("search"), box, h("button.primary", {}, t("word.go")));
  return form;
}

function home({ graph, variety }) {
  const size = h("p.hint.size"), showcase = h("div.showcase");
  // Both are ornaments: the search box works at once, and without them.
  get("stats").then(([{ words, relations }]) => {
    size.append(t("word.size", { words: number(words), relations: number(relations) }));
  }, () => {});
  get("related", { word: SHOWCASE, graph, variety }).then((rows) => {
    fill(showcase, neighbourhood(SHOWCASE, rows, graph));
  }, () => {});
  return h("div.home", {},
    h("div", {},
      h("h1", {}, t("word.title")),
      h("p.lead", {}, t("word.lead")),
      searchForm(),
      chips(t("examples"), EXAMPLES.map((word) => [word, href("word", { word })])),
      size),
    showcase);
}

/** A form of several words, such as `fomos`, shows one of them at a time. */
function heading(typed, lemma, lemmas) {
  const choices = lemmas.map((one, place) => [place ? one : "", one]);
  return h("div.headword", {},
    h("div.title", {},
      h("h1", { lang: "pt" }, lemma),
      lemmas.length > 1
        ? switcher("lemma", t("word.forms", { word: typed }), choices, { sense: "" })
        : lemma.toLowerCase() !== typed.toLowerCase() && h("p.hint", {}, t("word.from", { word: typed }))),
    networkSwitches());
}

/** A lemma may be a form of another word too, whose rows are left out. */
function only(lemma, rows, lemmaOf = (row) => row.lemma) {
  const others = new Set(rows.map(lemmaOf).filter((one) => one && one !== lemma));
  return rows.some((row) => lemmaOf(row) === lemma) ? rows.filter((row) => !others.has(lemmaOf(row))) : rows;
}

async function entry({ word: typed, lemma: wanted, graph, variety, sense }) {
  const lemmas = (await get("lemmas", { word: typed, variety })).map((row) => row.lemma);
  const word = lemmas.includes(wanted) ? wanted : lemmas[0] ?? typed;
  const [related, grouped, forms] = await Promise.all([
    get("related", { word, graph, variety, sense }),
    get("related-by-sense", { word, graph, variety, relation: "synonym" }),
    get("forms", { word, variety }),
  ]);
  const rows = only(word, related), groups = only(word, grouped, (group) => group.sense?.lemma);
  const senses = groups.filter((group) => group.sense);
  if (!rows.length && !senses.length && !(await get("related", { word, limit: 1 })).length) {
    return unknownWord(typed, (meant) => href("word", { word: meant }));
  }
  const empty = (graph || sense) && notice(
    h("p", {}, t("word.empty")), h("a", { href: hrefWith({ graph: "", sense: "" }) }, t("word.wider")));
  return [
    heading(typed, word, lemmas),
    h("div.entry-page", {},
      h("div.lists", {},
        senses.length > 0 && senseList(senses, sense),
        rows.length ? relationLists(rows) : empty),
      h("div.aside", {},
        formTables(only(word, forms), typed),
        neighbourhood(word, rows, graph),
        h("a.onward", { href: href("path", { a: word }) }, `${t("word.path")} →`))),
  ];
}

async function render(options) {
  return options.word ? [searchForm(options.word), await entry(options).catch(problem)] : home(options);
}

export default { name: "word", render };
