import { get } from "../api.js";
import { h, icon } from "../dom.js";
import { addTexts, number, t } from "../language.js";
import { neighbourhood } from "../neighbourhood.js";
import { relationLists } from "../relation_lists.js";
import { go, href, hrefWith } from "../router.js";
import { senseList } from "../senses.js";
import { chips, networkSwitches, notice, problem, unknownWord } from "../widgets.js";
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
  "word.also": ["Veja também", "See also"],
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
    if (rows.length) showcase.append(neighbourhood(SHOWCASE, rows, graph));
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

function heading(typed, lemmas, others) {
  return h("div.headword", {},
    h("div", {},
      h("h1", { lang: "pt" }, lemmas.join(", ")),
      h("p.about", {},
        !lemmas.includes(typed.toLowerCase()) && h("span", {}, t("word.from", { word: typed })),
        others.length > 0 && h("span", {}, `${t("word.also")} `,
          others.map((word, place) => [place > 0 && ", ", h("a", { href: href("word", { word }), lang: "pt" }, word)])),
        h("a", { href: href("path", { a: lemmas[0] }) }, `${t("word.path")} →`))),
    networkSwitches());
}

async function entry({ word, graph, variety, sense }) {
  const [rows, senses, forms] = await Promise.all([
    get("related", { word, graph, variety, sense }),
    get("senses", { word, variety }),
    get("lemmas", { word, variety }),
  ]);
  const known = rows.length ? rows : await get("related", { word, variety, limit: 1 });
  if (!known.length && !senses.length) return unknownWord(word, (meant) => href("word", { word: meant }));
  const lemmas = [...new Set((known.length ? known : forms).map((row) => row.lemma))];
  const others = forms.map((form) => form.lemma).filter((lemma) => !lemmas.includes(lemma));
  const empty = notice(h("p", {}, t("word.empty")),
    (graph || sense) && h("a", { href: hrefWith({ graph: "", sense: "" }) }, t("word.wider")));
  return [
    heading(word, lemmas, others),
    h("div.entry-page", {},
      rows.length > 0 && neighbourhood(lemmas[0], rows, graph),
      h("div.lists", {}, senses.length > 0 && senseList(senses, sense), rows.length ? relationLists(rows) : empty)),
  ];
}

async function render(options) {
  return options.word ? [searchForm(options.word), await entry(options).catch(problem)] : home(options);
}

export default { name: "word", render };
