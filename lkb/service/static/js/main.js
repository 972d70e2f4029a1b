// The frame of the page. A view is {name, render(options)}, with the text "NAME.tab" as its tab.

import { get, offers, unanswered } from "./api.js";
import { fill, h, icon } from "./dom.js";
import { addTexts, language, setLanguage, t } from "./language.js";
import { keepDrafts, keepPlace, restoreDrafts, restorePlace } from "./memory.js";
import { current, href, hrefWith, subject } from "./router.js";
import path from "./views/path.js";
import sources from "./views/sources.js";
import text from "./views/text.js";
import word from "./views/word.js";
import { announce, problem, toast } from "./widgets.js";

addTexts({
  skip: ["Ir para o conteúdo", "Skip to content"],
  sections: ["Secções", "Sections"],
  share: ["Copiar o link desta página", "Copy a link to this page"],
  shared: ["Link copiado", "Link copied"],
  api: ["Documentação da API", "API documentation"],
  slow: ["O servidor está a demorar. Aguarde um pouco…", "The server is slow to answer. Please wait…"],
  shortcut: ["para pesquisar", "to search"],
});

const MS_TO_SEEM_SLOW = 5000;
const [top, main, bottom] = ["top", "view", "bottom"].map((id) => document.getElementById(id));
const lastOptions = new Map(); // A tab leads back to what it showed.
let views = [], turns = 0, shown;

async function share() {
  await navigator.clipboard.writeText(location.href);
  toast(t("shared"), 2000);
}

function tab(view, isCurrent) {
  const options = isCurrent ? {} : lastOptions.get(view);
  return h("a", { href: href(view.name, options), "aria-current": isCurrent && "page" }, t(`${view.name}.tab`));
}

function otherLanguage() {
  const [lang, name] = language === "pt" ? ["en", "English"] : ["pt", "Português"];
  return h("a.language", {
    href: hrefWith({ lang }), lang, "data-key": "language", onclick: () => localStorage.setItem("lang", lang),
  }, name);
}

function drawFrame(view) {
  fill(top,
    h("button.skip", { onclick: () => main.focus() }, t("skip")),
    h("div.top-row", {},
      h("a.brand", { href: href("word") }, h("img", { src: "static/icon.svg", alt: "" }), "lkb-pt"),
      h("nav", { "aria-label": t("sections") }, views.map((one) => tab(one, one === view))),
      h("div.tools", {},
        navigator.clipboard && h("button.round", { onclick: share, title: t("share"), "aria-label": t("share") }, icon("link")),
        otherLanguage())));
  fill(bottom,
    h("span", {}, `lkb-pt ${offers.version}`),
    h("a", { href: "docs" }, t("api")),
    h("span.shortcut", {}, h("kbd", {}, "/"), ` ${t("shortcut")}`));
}

/** After a switch, focus stays on it. After a move to other content, it goes to the heading. */
function restoreFocus(key) {
  const kept = key && document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  // On a touch screen, focus on a text box would cover the answer with the keyboard.
  if (kept && !(kept.matches("input, textarea") && matchMedia("(pointer: coarse)").matches)) {
    kept.focus({ preventScroll: true });
    if (kept.matches("input") && kept.value === kept.defaultValue) kept.select();
  } else {
    const heading = main.querySelector("h1") ?? main;
    heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
  }
}

async function show() {
  const turn = ++turns, { name, options } = current();
  const view = views.find((one) => one.name === name) ?? word;
  setLanguage(options.lang ?? localStorage.getItem("lang"));
  main.setAttribute("aria-busy", "true");
  const slow = setTimeout(() => turn === turns && toast(t("slow")), MS_TO_SEEM_SLOW);
  const content = await view.render(options).catch(problem);
  clearTimeout(slow);
  if (turn !== turns) return;

  const key = document.activeElement?.dataset.key, before = shown;
  if (before) {
    keepDrafts(before.view.name, main);
    keepPlace(before.subject);
  }
  shown = { view, subject: subject() };
  const { graph, variety, lang, ...own } = options;
  lastOptions.set(view, own);
  toast();
  drawFrame(view);
  fill(main, content).setAttribute("aria-busy", "false");
  document.title = `${main.querySelector("h1")?.textContent ?? t(`${view.name}.tab`)} · lkb-pt`;
  restoreDrafts(view.name, main);
  if (before) restoreFocus(key);
  if (!restorePlace(shown.subject, before?.view !== view)) {
    if (before?.subject !== shown.subject) scrollTo(0, 0);
    if (key !== "language") main.querySelector(".answer")?.scrollIntoView({ block: "nearest" });
  }
  announce(main.querySelector(".notice, .spoken")?.innerText);
}

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, textarea, select")) return;
  const box = main.querySelector("input, textarea");
  if (!box) return;
  event.preventDefault();
  box.focus();
  box.select();
});

/** A module that cannot be fetched gives a TypeError. */
function unloaded(error) {
  if (error instanceof TypeError) unanswered(error);
  throw error;
}

try {
  Object.assign(offers, await get("service"));
  const added = [];
  for (const part of offers.page_parts) added.push(...(await import(`../../parts/${part}/main.js`).catch(unloaded)).default);
  views = [word, text, ...added, path, sources];
  addEventListener("hashchange", show);
  await show();
} catch (error) {
  fill(main, problem(error, () => location.reload()));
}
