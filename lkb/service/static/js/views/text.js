// A text in which a click on a word offers synonyms, and its conversion to the other variety.

import { post } from "../api.js";
import { fill, h } from "../dom.js";
import { addTexts, t } from "../language.js";
import { go, href, hrefWith } from "../router.js";
import { announce, chips, intro, marked, problem, textBox, toast, varietySwitch, words } from "../widgets.js";

addTexts({
  "text.tab": ["Texto", "Text"],
  "text.title": ["Reescrever um texto", "Reword a text"],
  "text.lead": [
    "Troque palavras por sinónimos que cabem na frase, ou passe o texto para o português de Portugal ou do Brasil.",
    "Swap words for synonyms that fit the sentence, or turn the text into European or Brazilian Portuguese.",
  ],
  "text.box": ["O seu texto", "Your text"],
  "text.synonyms": ["Ver sinónimos", "Find synonyms"],
  "text.to.pt-PT": ["Passar para Portugal", "Convert for Portugal"],
  "text.to.pt-BR": ["Passar para o Brasil", "Convert for Brazil"],
  "text.in.pt-PT": ["Em português de Portugal", "In European Portuguese"],
  "text.in.pt-BR": ["Em português do Brasil", "In Brazilian Portuguese"],
  "text.click": ["Clique numa palavra para a trocar", "Click a word to swap it"],
  "text.instead": ["Em vez de «{word}»", "Instead of “{word}”"],
  "text.looking": ["A procurar…", "Looking…"],
  "text.none": ["Nenhum sinónimo de «{word}» cabe aqui.", "No synonym of “{word}” fits here."],
  "text.entry": ["Ver a palavra", "See the word"],
  "text.same": ["Não havia nada a mudar.", "There was nothing to change."],
  "text.copy": ["Copiar o texto", "Copy the text"],
  "text.copied": ["Texto copiado", "Text copied"],
  "text.example.0": ["Sinónimos", "Synonyms"],
  "text.example.1": ["De Portugal", "From Portugal"],
  "text.example.2": ["Do Brasil", "From Brazil"],
});

const EXAMPLES = [
  { text: "Comprámos uma casa bonita, mas as obras começaram tarde e o preço subiu." },
  { text: "Estou a ver no ecrã do telemóvel a que horas passa o autocarro.", to: "pt-BR" },
  { text: "A equipe está tomando o café da manhã no trem.", to: "pt-PT" },
];
const MOST_SUBSTITUTES = 8;

function form({ text }) {
  const submit = (event) => {
    event.preventDefault();
    go(href("text", { text: element.elements.text.value, to: event.submitter?.value }));
  };
  const element = h("form.card.stack", { onsubmit: submit },
    textBox("text", t("text.box"), text, { rows: 4 }),
    h("div.actions", {},
      h("button.primary", { "data-key": "go" }, t("text.synonyms")),
      ["pt-BR", "pt-PT"].map((value) => h("button.secondary", { value, "data-key": value }, t(`text.to.${value}`)))),
    chips(t("examples"), EXAMPLES.map((example, n) => [t(`text.example.${n}`), href("text", example)])));
  return element;
}

function result(title, tools, text, content) {
  const copy = () => navigator.clipboard.writeText(text).then(() => toast(t("text.copied"), 2000));
  return h("section.card.result.answer", {},
    h("header", {}, h("h2.label", {}, title), tools),
    content,
    navigator.clipboard && h("footer", {}, h("button.secondary", { onclick: copy }, t("text.copy"))));
}

/** Open the synonyms under the clicked word. Choosing one goes to the new text, so Back undoes it. */
async function offerSubstitutes(button, { word, start }, { text, variety }) {
  const passage = button.parentElement, wasOpen = button.ariaExpanded === "true";
  passage.querySelector(".substitutes")?.remove();
  for (const open of passage.querySelectorAll("[aria-expanded=true]")) open.ariaExpanded = "false";
  if (wasOpen) return;
  button.ariaExpanded = "true";
  const panel = h("span.substitutes", { role: "group", "aria-label": t("text.instead", { word }) }, t("text.looking"));
  button.nextSibling.after(panel); // Past the space or punctuation that follows the word.
  try {
    const found = await post("substitutes", { text, word, start, variety, limit: MOST_SUBSTITUTES });
    const choose = (changed) => () => {
      button.focus({ preventScroll: true });
      go(hrefWith({ text: changed }));
    };
    fill(panel,
      found.map((one) => h("button", { onclick: choose(one.text) }, one.word)),
      !found.length && t("text.none", { word }),
      h("a", { href: href("word", { word }) }, t("text.entry")));
    announce(found.length ? `${panel.ariaLabel}: ${found.map((one) => one.word).join(", ")}` : t("text.none", { word }));
  } catch (error) {
    fill(panel, problem(error));
  }
}

function clickable(options) {
  const found = words(options.text);
  const passage = h("div.passage", { lang: "pt" }, marked(options.text, found.map(({ start, end }) => [start, end, "button"])));
  [...passage.children].forEach((button, n) => {
    Object.assign(button, { ariaExpanded: "false", onclick: () => offerSubstitutes(button, found[n], options) });
    button.dataset.key = `word:${n}`;
  });
  return result(t("text.click"), varietySwitch(), options.text, passage);
}

async function converted({ text, to }) {
  const [{ text: changed }] = await post("convert", { text, to });
  const before = new Set(words(text).map(({ word }) => word));
  const spans = words(changed).filter(({ word }) => !before.has(word)).map(({ start, end }) => [start, end, "mark.tone-synonym"]);
  return result(t(`text.in.${to}`), changed === text && h("p.hint", {}, t("text.same")), changed,
    h("p.passage.spoken", { lang: to }, marked(changed, spans)));
}

async function render(options) {
  const { text, to } = options;
  return [intro("text"), form(options), text && (to ? await converted(options).catch(problem) : clickable(options))];
}

export default { name: "text", render };
