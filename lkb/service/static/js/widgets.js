// Small pieces that several views use.

import { get, offers, Refusal, Unanswered } from "./api.js";
import { fill, h } from "./dom.js";
import { addTexts, counted, number, t } from "./language.js";
import { remembered } from "./memory.js";
import { message } from "./messages.js";
import { current, go, href, hrefWith } from "./router.js";

addTexts({
  vote: ["voto", "vote"],
  votes: ["votos", "votes"],
  graph: ["Rede", "Graph"],
  "graph.all": ["Tudo", "All"],
  "graph.all.hint": ["Todas as relações, de qualquer fonte", "Every relation, from any source"],
  "graph.hint": ["Só relações com {n} ou mais votos", "Only relations with {n} or more votes"],
  variety: ["Variedade", "Variety"],
  "variety.pt-PT": ["Portugal", "Portugal"],
  "variety.pt-BR": ["Brasil", "Brazil"],
  "variety.both": ["Ambas", "Both"],
  examples: ["Experimente", "Try"],
  more: ["Mostrar mais {count}", "Show {count} more"],
  again: ["Tentar de novo", "Try again"],
  offline: ["O servidor não responde.", "The server is not answering."],
  fault: ["Houve uma falha nesta página.", "Something went wrong on this page."],
  unknown: ["«{word}» não está na rede.", "“{word}” is not in the network."],
  didYouMean: ["Quis dizer", "Did you mean"],
});

const MOST_DOTS = 10, MORE_ITEMS = 30;
let toastTimer;

/** Show a message over the page, for `ms` or until the next call. */
export function toast(text, ms) {
  clearTimeout(toastTimer);
  fill(document.getElementById("toast"), text);
  if (ms) toastTimer = setTimeout(toast, ms);
}

/** Have a screen reader say what has just been shown. */
export function announce(text) {
  fill(document.getElementById("announcement"), text);
}

export function votes(count) {
  const dots = Array.from({ length: MOST_DOTS }, (_, i) => h(i < count ? "i.on" : "i"));
  const label = counted(count, "vote");
  return h("span.votes", { role: "img", "aria-label": label, title: label }, dots, h("b", {}, count));
}

export function wordLink(word, selector = "a.word") {
  return h(selector, { href: href("word", { word }), lang: "pt" }, word);
}

/** Links that set one option of the view. Each choice is [value, label, hint]. `also` sets others. */
export function switcher(option, label, choices, also = {}) {
  const chosen = current().options[option] ?? "";
  const links = choices.map(([value, text, hint]) => {
    const state = { "aria-current": value === chosen && "true", "data-key": `${option}:${value}` };
    return h("a", { href: hrefWith({ ...also, [option]: value }), title: hint, ...state }, text);
  });
  const name = h("span.label", { "aria-hidden": "true" }, label);
  return h("div.switch", { role: "group", "aria-label": label }, name, h("div", {}, links));
}

export function varietySwitch() {
  const varieties = ["pt-PT", "pt-BR"].map((name) => [name, t(`variety.${name}`)]);
  return switcher("variety", t("variety"), [["", t("variety.both")], ...varieties]);
}

export function networkSwitches() {
  const redundant = (n) => [`redun${n}`, `Redun${n}`, t("graph.hint", { n })];
  const graphs = [["", t("graph.all"), t("graph.all.hint")], redundant(2), redundant(3)];
  return h("div.switches", {}, switcher("graph", t("graph"), graphs), varietySwitch());
}

/** A list that shows `first` items, and more at each click. It is remembered under `key`. */
export function growingList(key, selector, items, draw, first) {
  const list = h(selector), button = h("button.more"), state = remembered(key);
  const grow = (count) => {
    const added = items.slice(list.children.length, list.children.length + count).map(draw);
    list.append(...added);
    const left = items.length - list.children.length;
    button.hidden = !left;
    button.textContent = t("more", { count: number(Math.min(left, MORE_ITEMS)) });
    return added[0];
  };
  button.addEventListener("click", () => {
    grow(MORE_ITEMS).querySelector("a")?.focus({ preventScroll: true });
    state.length = list.children.length;
  });
  grow(Math.max(first, state.length ?? 0));
  return [list, button];
}

/** A part that opens on a click. It is remembered under `key`. */
export function folded(key, selector, summary, ...content) {
  const state = remembered(key), ontoggle = (event) => (state.open = event.target.open);
  return h(selector, { open: state.open, ontoggle }, h("summary", {}, summary), content);
}

/** A labelled box for a text. Enter sends its form, unless the text is expected to have lines. */
export function textBox(name, label, text, { rows = 2, maxlength = offers.limits.text_characters } = {}) {
  const onkeydown = (event) => {
    const sends = rows > 2 ? event.ctrlKey || event.metaKey : !event.shiftKey;
    if (event.key !== "Enter" || event.isComposing || !sends) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  };
  return h("label.field", {},
    h("span.label", {}, label),
    h("textarea", { name, rows, maxlength, onkeydown, required: true, lang: "pt", "data-key": name, "--rows": rows }, text));
}

/** Return a text as nodes, with each span of code points [start, end, selector] wrapped. */
export function marked(text, spans) {
  const letters = [...text], nodes = [];
  let done = 0;
  for (const [start, end, selector] of [...spans].sort((x, y) => x[0] - y[0])) {
    if (start < done) continue;
    nodes.push(letters.slice(done, start).join(""), h(selector, {}, letters.slice(start, end).join("")));
    done = end;
  }
  return [...nodes, letters.slice(done).join("")];
}

/** A row of [text, address] to click on. */
export function chips(label, links) {
  return h("p.chips", {},
    h("span.label", {}, label),
    links.map(([text, address]) => h("a.chip", { href: address }, text)));
}

export function notice(...content) {
  return h("div.notice", {}, content);
}

export function problem(error, retry = () => go(location.hash)) {
  const alert = (...said) => h("p.problem", { role: "alert" }, said);
  if (error instanceof Refusal) return alert(message(error.message));
  const isFault = !(error instanceof Unanswered);
  if (isFault) console.error(String(error), error);
  return alert(t(isFault ? "fault" : "offline"), " ", h("button.more", { onclick: retry }, t("again")));
}

/** Say that a word is unknown, with links, made by `addressFor`, to what was perhaps meant. */
export async function unknownWord(word, addressFor) {
  const near = await get("suggestions", { word, limit: 5 }).catch(() => []);
  return notice(
    h("p", {}, t("unknown", { word })),
    near.length > 0 && chips(t("didYouMean"), near.map((row) => [row.word, addressFor(row.word)])));
}

export function intro(key) {
  return h("div.intro", {}, h("h1", {}, t(`${key}.title`)), h("p", {}, t(`${key}.lead`)));
}

export function table(columns, rows) {
  return h("div.scroller", { tabindex: 0 },
    h("table", {},
      h("thead", {}, h("tr", {}, columns.map((name) => (name ? h("th", { scope: "col" }, name) : h("td"))))),
      h("tbody", {}, rows.map((row) => h("tr", {}, row.map((cell) => h("td", {}, cell)))))));
}

/** Return a text's words with their places, in code points as the server counts them. */
export function words(text) {
  let end = 0, done = 0;
  return [...text.matchAll(/[\p{L}\p{M}\p{N}]+(?:(?:[-'’]|(?<=\d)[.,:](?=\d))[\p{L}\p{M}\p{N}]+)*/gu)].map(({ 0: word, index }) => {
    const start = end + [...text.slice(done, index)].length;
    [end, done] = [start + [...word].length, index + word.length];
    return { word, start, end };
  });
}
