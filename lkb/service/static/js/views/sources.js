import { get } from "../api.js";
import { h } from "../dom.js";
import { addTexts, number, t } from "../language.js";
import { sourceName } from "../relations.js";
import { intro, problem, table } from "../widgets.js";

addTexts({
  "sources.tab": ["Fontes", "Sources"],
  "sources.title": ["De onde vêm as relações", "Where the relations come from"],
  "sources.lead": [
    "Cada fonte independente que atesta uma relação dá-lhe um voto. Redun2 e Redun3 guardam só as relações com pelo menos dois ou três votos.",
    "Each independent source that attests a relation gives it one vote. Redun2 and Redun3 keep only the relations with at least two or three votes.",
  ],
  "sources.words": ["Palavras", "Words"],
  "sources.relations": ["Relações", "Relations"],
  "sources.through": ["através de {source}", "through {source}"],
  "sources.count": ["{count} relações", "{count} relations"],
});

function credit(source) {
  const [, through] = source.status.split("present through ");
  const part = through
    ? t("sources.through", { source: sourceName(through) })
    : source.relations > 0 && t("sources.count", { count: number(source.relations) });
  return h("li.card", {},
    h("h2", {}, sourceName(source.name), " ", h("small", {}, part)),
    h("p", { lang: "en" }, source.attribution));
}

async function content() {
  const [stats, sources] = await Promise.all([get("stats"), get("sources")]);
  const names = { all: t("graph.all"), redun2: "Redun2", redun3: "Redun3" };
  const sizes = stats.filter((row) => row.graph in names)
    .map((row) => [names[row.graph], number(row.words), number(row.relations)]);
  return [
    h("div.card.sizes", {}, table([t("graph"), t("sources.words"), t("sources.relations")], sizes)),
    h("ul.credits", {}, sources.filter((source) => source.status !== "absent").map(credit)),
  ];
}

export default { name: "sources", render: async () => [intro("sources"), await content().catch(problem)] };
