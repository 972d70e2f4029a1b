import { get } from "../api.js";
import { h, icon } from "../dom.js";
import { addTexts, counted, number, t } from "../language.js";
import { phrase, sourceList, tone } from "../relations.js";
import { go, href, hrefWith } from "../router.js";
import { chips, intro, networkSwitches, notice, problem, unknownWord, votes, wordLink } from "../widgets.js";
import { wordBox } from "../word_box.js";

addTexts({
  "path.tab": ["Caminho", "Path"],
  "path.title": ["O caminho entre duas palavras", "The path between two words"],
  "path.lead": [
    "A cadeia de relações mais curta que as liga, pelas relações mais seguras.",
    "The shortest chain of relations that joins them, along the surest relations.",
  ],
  "path.a": ["De", "From"],
  "path.b": ["Para", "To"],
  "path.go": ["Ligar", "Connect"],
  "path.swap": ["Trocar as palavras", "Swap the words"],
  "path.step": ["passo", "step"],
  "path.steps": ["passos", "steps"],
  "path.similarity": ["Semelhança de sentido", "Similarity in meaning"],
  "path.scale": ["de 0 a 1", "from 0 to 1"],
  "path.common": ["Ambas são tipos de", "Both are kinds of"],
  "path.same": ["São a mesma palavra.", "They are the same word."],
  "path.none": ["Nenhum caminho as liga nesta rede.", "No path joins them in this graph."],
  "path.wider": ["Procurar em todas as relações", "Look in all relations"],
});

const EXAMPLES = [["cão", "gato"], ["abelha", "doce"], ["livro", "escola"], ["café", "alegria"]];
const MOST_STEPS_ACROSS = 4;

function form({ a, b }) {
  const next = () => (inputs.find((input) => !input.value.trim())?.focus(), element.checkValidity() && element.requestSubmit());
  const boxes = [["a", a], ["b", b]].map(([name, value]) => wordBox({ name, value, label: t(`path.${name}`), onPick: next }));
  const inputs = boxes.map((box) => box.querySelector("input"));
  const submit = (event) => {
    event.preventDefault();
    go(href("path", { a: inputs[0].value.trim(), b: inputs[1].value.trim() }));
  };
  const swap = () => {
    [inputs[0].value, inputs[1].value] = [inputs[1].value, inputs[0].value];
    next();
  };
  const element = h("form.search.two", { onsubmit: submit },
    boxes[0],
    h("button.round", { type: "button", onclick: swap, "data-key": "swap", title: t("path.swap"), "aria-label": t("path.swap") }, icon("swap")),
    boxes[1],
    h("button.primary", { "data-key": "go" }, t("path.go")));
  return element;
}

/** What else the network says about the two ends. It is added when it arrives. */
function facts({ a, b, graph, variety }) {
  const list = h("dl.facts"), add = (key, value) => list.append(h("div", {}, h("dt.label", {}, t(key)), h("dd", {}, value)));
  // Main senses only: through rare ones, almost any two words have something in common.
  const kinds = get("common-hypernym", { a, b, variety, "sense-a": 1, "sense-b": 1 }).catch(() => []);
  Promise.all([get("similarity", { a, b, graph }), kinds]).then(([[alike], [common]]) => {
    add("path.similarity", [number(alike.similarity, 2), h("small", {}, ` ${t("path.scale")}`)]);
    if (common) add("path.common", wordLink(common.word));
  }, () => {});
  return list;
}

function drawing(steps, options) {
  const stop = (word) => h("li.stop", {}, wordLink(word));
  const leg = (step) => h(`li.leg.tone-${tone(step.relation)}`, { "--weight": Math.min(step.votes, 8) },
    h("span.relation", {}, phrase(step.relation)),
    h("span.arrow"),
    h("span.proof", {}, votes(step.votes), h("small", {}, sourceList(step.sources))));
  return h("section.card.answer.route", {},
    h("h2.label", {}, counted(steps.length, "path.step")),
    h(steps.length > MOST_STEPS_ACROSS ? "ol.chain" : "ol.chain.across", {},
      stop(steps[0].a), steps.map((step) => [leg(step), stop(step.b)])),
    facts(options));
}

async function whyNoPath(options) {
  const { a, b, graph } = options;
  for (const end of ["a", "b"]) {
    const known = await get("related", { word: options[end], limit: 1 });
    if (!known.length) return unknownWord(options[end], (word) => hrefWith({ [end]: word }));
  }
  const [{ distance }] = await get("distance", { a, b, graph });
  if (distance === 0) return notice(t("path.same"));
  return notice(h("p", {}, t("path.none")), graph && h("a", { href: hrefWith({ graph: "" }) }, t("path.wider")));
}

async function answer(options) {
  const { a, b, graph, variety } = options;
  const steps = await get("path", { a, b, graph, variety });
  return steps.length ? drawing(steps, options) : whyNoPath(options);
}

async function render(options) {
  return [
    intro("path"),
    form(options),
    h("div.under-form", {},
      chips(t("examples"), EXAMPLES.map(([a, b]) => [`${a} → ${b}`, href("path", { a, b })])),
      networkSwitches()),
    options.a && options.b && await answer(options).catch(problem),
  ];
}

export default { name: "path", render };
