// The frame of the page. A view is {name, render(options)}, with the text "NAME.tab" as its tab.

import { get, offers } from "./api.js";
import { fill, h, icon } from "./dom.js";
import { addTexts, language, setLanguage, t } from "./language.js";
import { current, href, hrefWith } from "./router.js";
import path from "./views/path.js";
import sources from "./views/sources.js";
import word from "./views/word.js";
import { problem } from "./widgets.js";

addTexts({
  skip: ["Ir para o conteúdo", "Skip to content"],
  sections: ["Secções", "Sections"],
  share: ["Copiar o link desta página", "Copy a link to this page"],
  shared: ["Link copiado", "Link copied"],
  api: ["Documentação da API", "API documentation"],
  shortcut: ["para pesquisar", "to search"],
});

const [top, main, bottom, toast] = ["top", "view", "bottom", "toast"].map((id) => document.getElementById(id));
const views = [word, path];
let turns = 0;

async function share() {
  await navigator.clipboard.writeText(location.href);
  fill(toast, t("shared"));
  setTimeout(() => fill(toast), 2000);
}

function drawFrame(view) {
  const tab = (one) => h("a", { href: href(one.name), "aria-current": one === view && "page" }, t(`${one.name}.tab`));
  const languageLink = ([code, name]) => h("a", {
    href: hrefWith({ lang: code }), lang: code, "aria-label": name, "data-key": `lang:${code}`,
    "aria-current": code === language && "true", onclick: () => localStorage.setItem("lang", code),
  }, code.toUpperCase());
  fill(top,
    h("button.skip", { onclick: () => main.focus() }, t("skip")),
    h("div.top-row", {},
      h("a.brand", { href: href("word") }, h("img", { src: "static/icon.svg", alt: "" }), "lkb-pt"),
      h("nav", { "aria-label": t("sections") }, views.map(tab)),
      h("div.tools", {},
        navigator.clipboard && h("button.round", { onclick: share, title: t("share"), "aria-label": t("share") }, icon("link")),
        h("div.switch", {}, h("div", {}, [["pt", "Português"], ["en", "English"]].map(languageLink))))));
  fill(bottom,
    h("span", {}, `lkb-pt ${offers.version}`),
    h("a", { href: "docs" }, t("api")),
    h("span.shortcut", {}, h("kbd", {}, "/"), ` ${t("shortcut")}`));
}

/** After a switch, focus stays on it. After a move to other content, it goes to the heading. */
function restoreFocus(key, first) {
  const kept = key && document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  const typing = kept?.matches("input, textarea");
  if (kept && !(typing && matchMedia("(pointer: coarse)").matches)) {
    kept.focus({ preventScroll: true });
    if (kept.matches("input")) kept.select();
  } else if (!first) {
    const heading = main.querySelector("h1") ?? main;
    heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
    if (!typing) scrollTo(0, 0);
  }
  main.querySelector(".answer")?.scrollIntoView({ block: "nearest" });
}

async function show() {
  const turn = ++turns, { name, options } = current();
  const view = views.find((one) => one.name === name) ?? word;
  setLanguage(options.lang ?? localStorage.getItem("lang"));
  main.setAttribute("aria-busy", "true");
  const content = await view.render(options).catch(problem);
  if (turn !== turns) return;
  const key = document.activeElement?.dataset.key;
  drawFrame(view);
  fill(main, content).setAttribute("aria-busy", "false");
  document.title = `${main.querySelector("h1")?.textContent ?? t(`${view.name}.tab`)} · lkb-pt`;
  restoreFocus(key, turn === 1);
}

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, textarea, select")) return;
  const box = main.querySelector("input, textarea");
  if (!box) return;
  event.preventDefault();
  box.focus();
  box.select();
});

try {
  Object.assign(offers, await get("service"));
  for (const part of offers.page_parts) views.push(...(await import(`../../parts/${part}/main.js`)).default);
  views.push(sources);
  addEventListener("hashchange", show);
  await show();
} catch (error) {
  fill(main, problem(error));
}
