import { offers, post } from "../../static/js/api.js";
import { h } from "../../static/js/dom.js";
import { addTexts, number, t } from "../../static/js/language.js";
import { go, href } from "../../static/js/router.js";
import { chips, intro, marked, problem, textBox } from "../../static/js/widgets.js";

addTexts({
  "check.tab": ["Verificar", "Check"],
  "check.title": ["Verificar uma afirmação", "Check a claim"],
  "check.lead": [
    "Veja se um texto confirma uma afirmação, a desmente ou não fala dela, e em que frase.",
    "See whether a text supports a claim, contradicts it or does not state it, and in which sentence.",
  ],
  "check.source": ["Texto de referência", "Source text"],
  "check.claim": ["Afirmação", "Claim"],
  "check.go": ["Verificar", "Check"],
  "check.supported": ["O texto confirma a afirmação", "The text supports the claim"],
  "check.contradicted": ["O texto desmente a afirmação", "The text contradicts the claim"],
  "check.unsupported": ["O texto não diz isso", "The text does not say that"],
  "check.evidence": ["Está marcada a passagem que o mostra.", "The passage that shows it is marked."],
  "check.closest": ["Está marcada a passagem mais próxima.", "The closest passage is marked."],
  "check.example.0": ["Confirmada", "Supported"],
  "check.example.1": ["Desmentida", "Contradicted"],
  "check.example.2": ["Não consta", "Not stated"],
});

const SOURCE = "A loja abre de segunda a sábado. As encomendas acima de 50 euros não pagam portes. "
  + "Os artigos podem ser devolvidos no prazo de 30 dias.";
const CLAIMS = ["Pode devolver um artigo até 30 dias.", "As encomendas acima de 50 euros pagam portes.", "A loja tem estacionamento."];

function form({ source, claim }) {
  const submit = (event) => {
    event.preventDefault();
    go(href("check", Object.fromEntries(new FormData(event.target))));
  };
  return h("form.card.stack", { onsubmit: submit },
    textBox("source", t("check.source"), source, { rows: 4, maxlength: offers.limits.source_characters }),
    textBox("claim", t("check.claim"), claim, { rows: 1 }),
    h("div.actions", {},
      chips(t("examples"), CLAIMS.map((one, n) => [t(`check.example.${n}`), href("check", { source: SOURCE, claim: one })])),
      h("button.primary", { "data-key": "go" }, t("check.go"))));
}

async function answer({ source, claim }) {
  const [{ verdict, probabilities, evidence, span }] = await post("sts/check", { claim, source });
  // The server drops markup and invisible characters, and its offsets are in what is left.
  const isInPlace = [...source].slice(...span).join("").replace(/\s/g, " ") === evidence.replace(/\s/g, " ");
  const sure = t("compare.sure", { percent: number(Math.min(probabilities[verdict] * 100, 99)) });
  return h("section.card.verdict.checked", { "data-verdict": verdict },
    h("h2.headline.spoken.answer", {}, t(`check.${verdict}`)),
    h("p.hint", {}, `${sure}. ${t(verdict === "unsupported" ? "check.closest" : "check.evidence")}`),
    h("p.passage", { lang: "pt" }, isInPlace ? marked(source, [[...span, "mark"]]) : h("mark", {}, evidence)));
}

async function render(options) {
  return [intro("check"), form(options), options.source && options.claim && await answer(options).catch(problem)];
}

export default { name: "check", render };
