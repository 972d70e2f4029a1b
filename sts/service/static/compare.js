import { offers, post } from "../../static/js/api.js";
import { h, icon } from "../../static/js/dom.js";
import { addTexts, number, t } from "../../static/js/language.js";
import { go, href } from "../../static/js/router.js";
import { chips, intro, problem, textBox } from "../../static/js/widgets.js";
import { alignment } from "./alignment.js";
import { fileScorer } from "./file_scorer.js";
import { reasons } from "./reasons.js";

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
  "compare.level.denied": ["Mesmo assunto, em conflito", "Same subject, in conflict"],
  "compare.level.apart": ["Parecidas, mas não iguais", "Alike, but not the same"],
  "compare.conclusion": ["Conclusão", "Conclusion"],
  "compare.verdict.contradiction": ["São contraditórias", "They contradict each other"],
  "compare.verdict.paraphrase": ["Dizem o mesmo", "They say the same"],
  "compare.verdict.entailment": ["A implica B", "A implies B"],
  "compare.verdict.implied": ["B implica A", "B implies A"],
  "compare.verdict.neutral": ["Dizem coisas diferentes", "They say different things"],
  "compare.if": ["Se {one} é verdade, {other} também é?", "If {one} is true, is {other} true too?"],
  "compare.answer.yes": ["Sim", "Yes"],
  "compare.answer.no": ["Não, é falsa", "No, it is false"],
  "compare.answer.maybe": ["Não necessariamente", "Not necessarily"],
  "compare.sure": ["{percent}% de certeza", "{percent}% sure"],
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
  const boxes = [textBox("a", t("compare.a"), a), textBox("b", t("compare.b"), b)];
  const [first, second] = boxes.map((box) => box.lastChild);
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
    boxes[0],
    h("button.round", { type: "button", onclick: swap, "data-key": "swap", title: t("compare.swap"), "aria-label": t("compare.swap") }, icon("swap")),
    boxes[1],
    h("div.actions", {},
      chips(t("examples"), EXAMPLES.map(([a, b], n) => [t(`compare.example.${n}`), href("compare", { a, b, model })])),
      h("label.choice", {}, h("span.label", {}, t("compare.model")), models),
      h("button.primary", { "data-key": "go" }, t("compare.go"))));
  return element;
}

function similarity(score, verdict) {
  let level = Math.round(score);
  if (verdict === "contradiction") level = "denied";
  else if (verdict === "neutral" && level > 3) level = "apart";
  else if (verdict?.match(/entailment|implied/) && level > 4) level = 4;
  return h("section.card.similarity", {},
    h("h2.label", {}, t("compare.similarity")),
    h("p.score", {}, h("strong", {}, number(score, 1)), ` ${t("compare.of")}`, h("span", {}, t(`compare.level.${level}`))),
    h("div.gauge", { "--share": (score - 1) / 4, "aria-hidden": "true" },
      h("div.bar"), h("div.ticks", {}, [1, 2, 3, 4, 5].map((tick) => h("span", {}, tick)))));
}

/** Return whether the first text of an explanation makes the second true, and how sure that is. */
function follows({ relation, probabilities: { none }, contradiction }) {
  if (relation === "contradiction") return ["no", contradiction];
  return relation === "neutral" ? ["maybe", none - contradiction] : ["yes", 1 - none];
}

/** The two directions are separate answers of the model, and the verdict agrees with both. */
function verdictOf([forward], [backward]) {
  if (forward === "yes") return backward === "yes" ? "paraphrase" : "entailment";
  if (backward === "yes") return "implied";
  return forward === "no" || backward === "no" ? "contradiction" : "neutral";
}

function conclusion(verdict, forward, backward) {
  const direction = (one, other, [answer, chance]) => h("div", {},
    h("dt", {}, t("compare.if", { one, other })),
    h("dd", {}, h("b", {}, t(`compare.answer.${answer}`)), " ",
      h("small", {}, t("compare.sure", { percent: number(Math.min(chance * 100, 99)) }))));
  return h("section.card.verdict", {},
    h("h2.label", {}, t("compare.conclusion")),
    h("p.headline.spoken", {}, t(`compare.verdict.${verdict}`)),
    h("dl.directions", {}, direction("A", "B", forward), direction("B", "A", backward)));
}

async function answer({ a, b, model }) {
  const [[found], [reversed]] = await post("sts/explain", { pairs: [[a, b], [b, a]], model });
  const directions = found.relation && [follows(found), follows(reversed)];
  const verdict = directions && verdictOf(...directions);
  return h("div.stack.compared", {},
    h("div.verdicts.answer", { "data-verdict": verdict },
      verdict && conclusion(verdict, ...directions), similarity(found.score, verdict)),
    reasons(found, verdict),
    alignment(found));
}

async function render(options) {
  const result = options.a && options.b && await answer(options).catch(problem);
  const asking = form(options);
  return [intro("compare"), asking, result, fileScorer(() => asking.elements.model.value)];
}

export default { name: "compare", render };
