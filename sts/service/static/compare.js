import { offers, post } from "../../static/js/api.js";
import { h, icon } from "../../static/js/dom.js";
import { addTexts, number, t } from "../../static/js/language.js";
import { go, href } from "../../static/js/router.js";
import { chips, intro, problem } from "../../static/js/widgets.js";
import { alignment } from "./alignment.js";
import { fileScorer } from "./file.js";
import { factorWords } from "./reasons.js";

addTexts({
  "compare.tab": ["Frases", "Sentences"],
  "compare.title": ["Comparar duas frases", "Compare two sentences"],
  "compare.lead": [
    "Veja se dizem o mesmo, se uma implica a outra, e que palavras as ligam.",
    "See whether they say the same, whether one implies the other, and which words join them.",
  ],
  "compare.a": ["Frase A", "Sentence A"],
  "compare.b": ["Frase B", "Sentence B"],
  "compare.go": ["Comparar", "Compare"],
  "compare.swap": ["Trocar as frases", "Swap the sentences"],
  "compare.model": ["Modelo", "Model"],
  "compare.similarity": ["Semelhança", "Similarity"],
  "compare.of": ["de 5", "of 5"],
  "compare.level.1": ["Sem relação", "Unrelated"],
  "compare.level.2": ["Pouco em comum", "Little in common"],
  "compare.level.3": ["Em parte o mesmo", "Partly the same"],
  "compare.level.4": ["Quase o mesmo", "Mostly the same"],
  "compare.level.5": ["O mesmo sentido", "The same meaning"],
  "compare.entailment": ["Implicação", "Entailment"],
  "compare.label.none": ["nenhuma", "none"],
  "compare.label.entailment": ["implicação", "entailment"],
  "compare.label.paraphrase": ["paráfrase", "paraphrase"],
  "compare.verdict.none": ["A não implica B", "A does not imply B"],
  "compare.verdict.entailment": ["A implica B", "A implies B"],
  "compare.verdict.paraphrase": ["Cada uma implica a outra", "Each implies the other"],
  "compare.factors": ["O que moveu a pontuação", "What moved the score"],
  "compare.example.0": ["Sinónimos", "Synonyms"],
  "compare.example.1": ["Mais geral", "More general"],
  "compare.example.2": ["Contrários", "Opposites"],
  "compare.example.3": ["Portugal e Brasil", "Portugal and Brazil"],
});

const EXAMPLES = [
  ["O menino comprou um carro veloz.", "O garoto adquiriu um automóvel rápido."],
  ["Um cão pequeno está a comer uma maçã no jardim.", "Um animal come um fruto."],
  ["Os preços subiram no início do ano.", "Os preços desceram no fim do ano."],
  ["Esqueci o telemóvel no autocarro.", "Deixei o celular no ônibus."],
];

function form({ a, b, model }) {
  const area = (name, text) => h("textarea", {
    name, required: true, rows: 2, lang: "pt", maxlength: offers.limits.text_characters, "data-key": name,
    onkeydown: (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      element.requestSubmit();
    },
  }, text);
  const [first, second] = [area("a", a), area("b", b)];
  const resubmit = () => first.value && second.value && element.requestSubmit();
  const swap = () => {
    [first.value, second.value] = [second.value, first.value];
    resubmit();
  };
  const models = h("select", { name: "model", "data-key": "model", onchange: resubmit },
    offers.models.map((name) => h("option", { selected: name === model }, name)));
  const submit = (event) => {
    event.preventDefault();
    go(href("compare", { a: first.value, b: second.value, model: models.selectedIndex ? models.value : null }));
  };
  const element = h("form.compare.card", { onsubmit: submit },
    h("label.field", {}, h("span.label", {}, t("compare.a")), first),
    h("button.round", { type: "button", onclick: swap, "data-key": "swap", title: t("compare.swap"), "aria-label": t("compare.swap") }, icon("swap")),
    h("label.field", {}, h("span.label", {}, t("compare.b")), second),
    h("div.actions", {},
      chips(t("examples"), EXAMPLES.map(([a, b], n) => [t(`compare.example.${n}`), href("compare", { a, b, model })])),
      h("label.choice", {}, h("span.label", {}, t("compare.model")), models),
      h("button.primary", { "data-key": "go" }, t("compare.go"))));
  return element;
}

function similarity(score) {
  return h("section.card.verdict", {},
    h("h2.label", {}, t("compare.similarity")),
    h("p.score", {}, h("strong", {}, number(score, 1)), ` ${t("compare.of")}`,
      h("span", {}, t(`compare.level.${Math.round(score)}`))),
    h("div.gauge", { "--share": (score - 1) / 4, "aria-hidden": "true" },
      h("div.bar"), h("div.ticks", {}, [1, 2, 3, 4, 5].map((tick) => h("span", {}, tick)))));
}

function entailment(label, probabilities) {
  return h("section.card.verdict", {},
    h("h2.label", {}, t("compare.entailment")),
    h("p.entailment", {}, t(`compare.verdict.${label}`)),
    h("ul.chances", {}, Object.entries(probabilities).map(([name, chance]) =>
      h(name === label ? "li.best" : "li", { "--share": chance },
        h("span", {}, t(`compare.label.${name}`)), h("span.bar"), h("span", {}, `${number(chance * 100)}%`)))));
}

function factors(all) {
  const largest = Math.max(0.5, ...all.map((factor) => Math.abs(factor.effect)));
  return h("section.card", {},
    h("h2.label", {}, t("compare.factors")),
    h("ul.factors", {}, all.map((factor) => {
      const [name, detail] = factorWords(factor), size = Math.abs(factor.effect), down = factor.effect < 0;
      return h(down ? "li.down" : "li.up", { "--share": size / largest },
        h("span", {}, name, h("small", {}, detail)),
        h("span.balance", {}, h("span")),
        h("b", {}, `${down ? "−" : "+"}${number(size, 2)}`));
    })));
}

async function answer({ a, b, model }) {
  const [found] = await post("sts/explain", { a, b, model });
  return h("div.compared", {},
    h("div.verdicts.answer", {}, similarity(found.score), found.entailment && entailment(found.entailment, found.probabilities)),
    alignment(found),
    found.factors.length > 0 && factors(found.factors));
}

async function render(options) {
  const result = options.a && options.b && await answer(options).catch(problem);
  const asking = form(options);
  return [intro("compare"), asking, result, fileScorer(() => asking.elements.model.value)];
}

export default { name: "compare", render };
