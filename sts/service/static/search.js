import { offers, post } from "../../static/js/api.js";
import { h, icon } from "../../static/js/dom.js";
import { addTexts, number, t } from "../../static/js/language.js";
import { go, href } from "../../static/js/router.js";
import { folded, intro, notice, problem, switcher } from "../../static/js/widgets.js";

addTexts({
  "search.tab": ["Pesquisa", "Search"],
  "search.title": ["Pesquisar pelo sentido", "Search by meaning"],
  "search.lead": [
    "Escreva a pergunta como quiser, e veja os textos mais próximos.",
    "Ask in your own words, and see the closest texts.",
  ],
  "search.query": ["A sua pergunta", "Your question"],
  "search.go": ["Pesquisar", "Search"],
  "search.index": ["Índice", "Index"],
  "search.none": ["Nenhum texto responde a esta pergunta.", "No text answers this question."],
  "search.found": ["Melhor resposta: {text}", "Best answer: {text}"],
  "search.weak": ["Outros textos, que provavelmente não respondem", "Other texts, which probably do not answer it"],
});

const LEAST_SCORE = 0.4; // For the hits after the best.

function hit({ text, score, position, mismatch, ...fields }) {
  const others = Object.entries(fields).filter(([, value]) => value != null && value !== "" && value !== text);
  return h("li.card", { "--share": score },
    h("div", {},
      h("h2", { lang: "pt" }, text),
      h("dl", {}, others.map(([name, value]) =>
        [h("dt", {}, name), h("dd", {}, typeof value === "string" ? value : JSON.stringify(value))]))),
    h("p.match", {}, h("b", {}, number(score, 2)), h("span.bar")));
}

async function hits({ query, index }) {
  // The index's own threshold, which may have been calibrated, decides whether there is an answer.
  const [found, [best]] = await Promise.all(["sts/search", "sts/answer"].map((route) => post(route, { query, index })));
  const answers = (one) => best && !one.mismatch && one.score >= Math.min(best.score, LEAST_SCORE);
  const { good = [], weak } = Object.groupBy(found, (one) => (answers(one) ? "good" : "weak"));
  return [
    good.length
      ? [h("p.unseen.spoken", {}, t("search.found", good[0])), h("ol.hits", {}, good.map(hit))]
      : notice(t("search.none")),
    weak && folded("weak", "details.weak", t("search.weak"), h("ul", {}, weak.map((one) => h("li", { lang: "pt" }, one.text)))),
  ];
}

async function render(options) {
  const input = h("input", {
    value: options.query, required: true, lang: "pt", maxlength: offers.limits.text_characters,
    placeholder: t("search.query"), "aria-label": t("search.query"), "data-key": "query",
  });
  const submit = (event) => {
    event.preventDefault();
    go(href("search", { query: input.value, index: options.index }));
  };
  return [
    intro("search"),
    h("form.search", { role: "search", onsubmit: submit },
      icon("search"), h("div.word-box", {}, input), h("button.primary", {}, t("search.go"))),
    offers.indexes.length > 1 && h("div.switches", {},
      switcher("index", t("search.index"), offers.indexes.map((name, place) => [place ? name : "", name]))),
    options.query && await hits(options).catch(problem),
  ];
}

export default { name: "search", render };
