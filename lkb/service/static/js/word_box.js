// A text box that completes words: an ARIA combobox.

import { get, offers } from "./api.js";
import { fill, h } from "./dom.js";
import { current } from "./router.js";

const PAUSE_MS = 80;

/** `onPick` runs when a completion is chosen. */
export function wordBox({ name, label, value, onPick }) {
  let words = [], active = -1, timer, asked = 0;
  const list = h("ul.completions", { id: `${name}-list`, role: "listbox", "aria-label": label, hidden: true });
  const input = h("input", {
    name, value, placeholder: label, required: true, lang: "pt",
    maxlength: offers.limits.word_characters, enterkeyhint: "search",
    autocomplete: "off", autocapitalize: "none", spellcheck: "false",
    role: "combobox", "aria-label": label, "aria-autocomplete": "list",
    "aria-expanded": "false", "aria-controls": list.id, "data-key": name,
    oninput: ask, onkeydown: press, onblur: close,
  });

  function show(found, highlighted = -1) {
    [words, active] = [found, highlighted];
    fill(list, words.map((word, place) => h("li", {
      id: `${name}-${place}`, role: "option", lang: "pt", "aria-selected": String(place === active),
      onmousedown: (event) => event.preventDefault(), // A blur would close the list first.
      onclick: () => pick(word),
    }, word)));
    list.hidden = !words.length;
    input.setAttribute("aria-expanded", !list.hidden);
    if (active < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", `${name}-${active}`);
  }

  function close() {
    clearTimeout(timer);
    asked += 1;
    show([]);
  }

  function pick(word) {
    input.value = word;
    close();
    onPick();
  }

  function ask() {
    if (!input.value.trim()) return close();
    clearTimeout(timer);
    show(words);
    const turn = ++asked;
    timer = setTimeout(async () => {
      const { variety } = current().options;
      const rows = await get("completions", { word: input.value, limit: 8, variety }).catch(() => []);
      if (turn === asked) show(rows.map((row) => row.word));
    }, PAUSE_MS);
  }

  function press(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && words.length) {
      event.preventDefault();
      show(words, active < 0 && step < 0 ? words.length - 1 : (active + step + words.length) % words.length);
    } else if (event.key === "Enter" && active >= 0) {
      event.preventDefault();
      pick(words[active]);
    } else if (event.key === "Enter" || event.key === "Escape") {
      close();
    }
  }

  return h("div.word-box", {}, input, list);
}
