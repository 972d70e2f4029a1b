import { get, offers } from "../api.js";
import { h } from "../dom.js";
import { addTexts, hasText, language, number, t } from "../language.js";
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
  "sources.licence": ["Licença", "Licence"],
  "sources.site": ["Página de {source}", "{source}'s home page"],
  "sources.cite": ["Como citar", "How to cite it"],
  "sources.own": ["Escrito por um modelo de linguagem para este projeto. Não vota.", "Written by a language model for this project. It casts no vote."],
  "licence.not stated": ["não indicada pelos autores", "none stated by its authors"],
  "licence.as the file states": ["a que o ficheiro indica", "as the file states"],
  "licence.WordNet 3.0 licence": ["a da WordNet 3.0", "WordNet 3.0's own"],
  "sources.count": ["{count} relações", "{count} relations"],
});

// A licence is a name such as CC BY 3.0, sometimes among these words.
const IN_PORTUGUESE = {
  "as part of": "como parte de", "or later": "ou posterior", "with parts under": "com partes sob",
  senses: "sentidos", nominalisations: "nominalizações", or: "ou", and: "e",
};

function licence(english) {
  if (hasText(`licence.${english}`)) return t(`licence.${english}`);
  const words = new RegExp(`\\b(${Object.keys(IN_PORTUGUESE).join("|")})\\b`, "g");
  return language === "pt" ? english.replace(words, (found) => IN_PORTUGUESE[found]) : english;
}

function credit(source) {
  const { homepage, citation } = offers.sources[source.name] ?? {}, name = sourceName(source.name);
  const [, through] = source.status.split("present through ");
  const part = through
    ? t("sources.through", { source: sourceName(through) })
    : source.relations > 0 && t("sources.count", { count: number(source.relations) });
  return h("li.card", {},
    h("h2", {}, name, " ", h("small", {}, part)),
    h("p", {}, h("strong", {}, `${t("sources.licence")}: `), licence(source.licence)),
    h("p", {}, homepage ? h("a", { href: homepage, rel: "noreferrer" }, t("sources.site", { source: name })) : t("sources.own")),
    citation && h("details", {}, h("summary", {}, t("sources.cite")), h("p", { lang: "en" }, citation)));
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
