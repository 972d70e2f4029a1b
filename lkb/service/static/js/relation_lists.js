// A word's relations by kind, best first, each with its votes and sources.

import { h } from "./dom.js";
import { addTexts, number, t } from "./language.js";
import { MAIN_RELATIONS, phrase, sourceList, tone } from "./relations.js";
import { votes, wordLink } from "./widgets.js";

addTexts({ more: ["Mostrar mais {count}", "Show {count} more"] });

const FIRST_ROWS = 6, FIRST_OTHER_ROWS = 3, MORE_ROWS = 30;

function row(related) {
  return h("li", {},
    h("span.entry", {}, wordLink(related.word), " ",
      related.pos && h("abbr", { title: t(`pos.${related.pos}`) }, t(`short.${related.pos}`))),
    h("small", {}, sourceList(related.sources)),
    votes(related.votes));
}

/** A list that shows `first` items, and more at each click. */
export function growingList(selector, items, draw, first) {
  const list = h(selector), button = h("button.more");
  const grow = (count) => {
    const added = items.slice(list.children.length, list.children.length + count).map(draw);
    list.append(...added);
    const left = items.length - list.children.length;
    button.hidden = !left;
    button.textContent = t("more", { count: number(Math.min(left, MORE_ROWS)) });
    return added[0];
  };
  button.addEventListener("click", () => grow(MORE_ROWS).querySelector("a").focus({ preventScroll: true }));
  grow(first);
  return [list, button];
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
      growingList("ol", group, row, main ? FIRST_ROWS : FIRST_OTHER_ROWS));
  });
}
