// A word's relations by kind, best first, each with its sources and how their votes add up.

import { offers } from "./api.js";
import { h } from "./dom.js";
import { addTexts, counted, number, t } from "./language.js";
import { MAIN_RELATIONS, partOfSpeech, phrase, sourceList, sourceName, tone } from "./relations.js";
import { growingList, votes, wordLink } from "./widgets.js";

addTexts({
  "tally.show": ["{votes}: ver como se somam", "{votes}: see how they add up"],
  "tally.ten": [
    "dos dez recursos que a PT-LKB reúne. Cada um conta uma vez, lido nela ou diretamente ({sources}).",
    "of the ten resources that PT-LKB merges. Each counts once, read there or directly ({sources}).",
  ],
  "tally.copy": ["{source} repete outra destas fontes.", "{source} repeats another of these sources."],
  "tally.none": ["{source}: não é uma fonte independente, e não vota.", "{source}: not an independent source, so it casts no vote."],
});

const FIRST_ROWS = 6, FIRST_OTHER_ROWS = 3;

/** Return [votes, why] for each part of a relation's votes. */
export function tally({ votes: total, sources }) {
  const ten = [], parts = [];
  for (const name of sources) {
    const source = offers.sources[name], values = { source: sourceName(name) };
    if (!source?.votes) parts.push([0, t("tally.none", values)]);
    else if (source.parents.some((parent) => sources.includes(parent))) parts.push([0, t("tally.copy", values)]);
    else if (source.among_ten || source.counts_ten) ten.push(name);
    else parts.push([1, values.source]);
  }
  const others = parts.filter(([count]) => count).length;
  if (ten.length) parts.push([total - others, t("tally.ten", { sources: ten.map(sourceName).join(", ") })]);
  return parts.sort((x, y) => y[0] - x[0]);
}

function row(related) {
  const why = h("div.tally", { hidden: true },
    tally(related).map(([count, text]) => h("p", {}, h("b", {}, count ? `+${count}` : "0"), h("span", {}, text))));
  const label = t("tally.show", { votes: counted(related.votes, "vote") });
  const onclick = ({ currentTarget }) => {
    why.hidden = !why.hidden;
    currentTarget.setAttribute("aria-expanded", !why.hidden);
  };
  return h("li", {},
    h("span.entry", {}, wordLink(related.word), " ", partOfSpeech(related.pos)),
    h("small", {}, sourceList(related.sources)),
    h("button.why", { onclick, title: label, "aria-label": label, "aria-expanded": "false" }, votes(related.votes)),
    why);
}

export function relationLists(rows) {
  const groups = new Map(MAIN_RELATIONS.map((relation) => [relation, []]));
  for (const related of rows) {
    if (!groups.has(related.relation)) groups.set(related.relation, []);
    groups.get(related.relation).push(related);
  }
  return [...groups].filter(([, group]) => group.length).map(([relation, group]) => {
    const main = MAIN_RELATIONS.includes(relation);
    return h(`section.card.relations.tone-${tone(relation)}`, { "data-relation": relation },
      h("header", {},
        h("h2", {}, main ? t(`heading.${relation}`) : `${phrase(relation)}…`),
        main && h("small", {}, t(`hint.${relation}`)),
        h("span.count", {}, number(group.length))),
      growingList(relation, "ol", group, row, main ? FIRST_ROWS : FIRST_OTHER_ROWS));
  });
}
