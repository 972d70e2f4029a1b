// A word's senses. Choosing one keeps the relations and the graph to it.

import { h } from "./dom.js";
import { addTexts, number, t } from "./language.js";
import { growingList } from "./relation_lists.js";
import { sourceList, sourceName } from "./relations.js";
import { hrefWith } from "./router.js";

addTexts({
  senses: ["Sentidos", "Senses"],
  "senses.hint": ["escolha um para filtrar", "choose one to filter by it"],
  "senses.all": ["ver todos os sentidos", "see all senses"],
  "senses.kind": ["tipo de {words}", "a kind of {words}"],
});

const FIRST_SENSES = 3, MOST_MEMBERS = 6;

function item(sense, chosen) {
  const active = String(sense.number) === chosen;
  const english = sense.definition_source === "wordnet-3.0";
  const origin = [
    sense.hypernyms.length > 0 && t("senses.kind", { words: sense.hypernyms.slice(0, 2).join(", ") }),
    sourceList(sense.sources),
  ];
  const link = {
    href: hrefWith({ sense: active ? "" : sense.number }),
    "aria-current": active && "true", "data-key": `sense:${sense.number}`,
  };
  return h("li", {}, h("a", link,
    h("b", {}, sense.number),
    h("span.members", { lang: "pt" },
      sense.members.slice(0, MOST_MEMBERS).join(", "), sense.members.length > MOST_MEMBERS && "…", " ",
      sense.pos && h("abbr", { title: t(`pos.${sense.pos}`) }, t(`short.${sense.pos}`))),
    sense.definition && h("span.definition", { lang: english ? "en" : "pt", title: sourceName(sense.definition_source) },
      sense.definition),
    h("small", {}, origin.filter(Boolean).join(" — "))));
}

export function senseList(senses, chosen) {
  const shown = Math.max(FIRST_SENSES, 1 + senses.findIndex((sense) => String(sense.number) === chosen));
  return h("section.card.senses", {},
    h("header", {},
      h("h2", {}, t("senses")),
      h("small", {}, chosen ? h("a", { href: hrefWith({ sense: "" }) }, t("senses.all")) : t("senses.hint")),
      h("span.count", {}, number(senses.length))),
    growingList("ol", senses, (sense) => item(sense, chosen), shown));
}
