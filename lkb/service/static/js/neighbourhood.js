// A word among its best neighbours, on a ring. Each label has a row, so none can overlap.

import { post } from "./api.js";
import { fill, h, svg } from "./dom.js";
import { addTexts, counted, t } from "./language.js";
import { MAIN_RELATIONS, phrase, sourceList, tone } from "./relations.js";
import { href } from "./router.js";

addTexts({
  neighbourhood: ["Vizinhança de {word}", "Neighbourhood of {word}"],
  "neighbourhood.hint": [
    "Clique numa palavra para seguir a rede. Linhas mais grossas têm mais votos.",
    "Click a word to follow the network. Thicker lines have more votes.",
  ],
});

// Clockwise from the top, with each kind's share of the ring.
const SHARES = { synonym: 3, antonym: 1.5, other: 1.5, hyponym: 2, hypernym: 1.2 };
const LEAST_CONFIDENCE = 0.5;
const KINDS = Object.keys(SHARES);

/** Take the best of each kind in turn, so that no kind crowds out the others. */
function chosen(rows, most) {
  const seen = new Set(), taken = {};
  // "Is related to" says the least, and low confidence marks the tail.
  const weak = (row) => row.relation === "related-to" || (row.confidence < LEAST_CONFIDENCE && row.votes < 3);
  const turns = [...rows].sort((a, b) => weak(a) - weak(b)).map((row) => {
    const kind = tone(row.relation);
    taken[kind] = (taken[kind] ?? 0) + 1;
    return { ...row, kind, turn: taken[kind] / SHARES[kind] };
  });
  return turns.sort((a, b) => weak(a) - weak(b) || a.turn - b.turn)
    .filter((row) => !seen.has(row.word) && seen.add(row.word))
    .slice(0, most)
    .sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
}

/** Places in percent of the drawing: down the right side, then up the left. */
function placed(nodes, radius) {
  const onRight = Math.ceil(nodes.length / 2);
  return nodes.map((node, index) => {
    const side = index < onRight ? 1 : -1;
    const [row, rows] = side > 0 ? [index, onRight] : [index - onRight, nodes.length - onRight];
    const height = side * ((2 * row + 1) / rows - 1);
    return { ...node, side, x: 50 + side * radius * Math.sqrt(1 - height ** 2), y: 50 + 48 * height };
  });
}

async function linksAmong(nodes, graph) {
  const pairs = nodes.flatMap((a, index) => nodes.slice(index + 1).map((b) => [a, b]));
  const words = pairs.map((pair) => pair.map((node) => node.word));
  const found = await post("distance", { pairs: words, graph, max: 1, relation: "synonym" });
  return pairs.filter((_, index) => found[index].distance === 1);
}

export function neighbourhood(word, rows, graph) {
  const narrow = matchMedia("(max-width: 560px)").matches;
  // A word that is too long for its place stays in the lists.
  const fitting = rows.filter((row) => row.word.length <= (narrow ? 11 : 18));
  if (!fitting.length) return null;
  const nodes = placed(chosen(fitting, narrow ? 16 : 24), narrow ? 18 : 23);
  const caption = h("figcaption", {}, t("neighbourhood.hint"));
  const chords = svg("g", { class: "chords" });

  function highlight(node) {
    figure.classList.toggle("pointing", Boolean(node));
    for (const lit of figure.querySelectorAll(".lit")) lit.classList.remove("lit");
    for (const part of node?.parts ?? []) part.classList.add("lit");
    fill(caption, !node ? t("neighbourhood.hint") : [
      h("strong", {}, node.lemma), ` ${phrase(node.relation)} `, h("strong", {}, node.word),
      ` — ${counted(node.votes, "vote")}: ${sourceList(node.sources)}`,
    ]);
  }

  for (const node of nodes) {
    const { x, y, kind } = node;
    const spoke = svg("path", {
      class: `spoke tone-${kind}`,
      d: `M50 50Q${50 + (x - 50) * 0.15} ${y * 0.8 + 10} ${x} ${y}`,
      "--weight": Math.min(node.votes, 8),
    });
    const label = h(`a.node.tone-${kind}.${node.side > 0 ? "right" : "left"}`, {
      href: href("word", { word: node.word }), lang: "pt",
      "aria-label": `${phrase(node.relation)} ${node.word}`, "--x": `${x}%`, "--y": `${y}%`,
      onpointerenter: () => highlight(node), onpointerleave: () => highlight(),
      onfocus: () => highlight(node), onblur: () => highlight(),
    }, h(node.word.length > (narrow ? 9 : 13) ? "span.long" : "span", {}, node.word));
    node.parts = [spoke, label];
  }

  // Synonyms among the neighbours show which of them share a sense.
  linksAmong(nodes, graph).then((pairs) => fill(chords, pairs.map(([a, b]) => {
    const bend = (one, other) => 50 + ((one + other) / 2 - 50) * 0.55;
    const chord = svg("path", { d: `M${a.x} ${a.y}Q${bend(a.x, b.x)} ${bend(a.y, b.y)} ${b.x} ${b.y}` });
    a.parts.push(chord, b.parts[1]);
    b.parts.push(chord, a.parts[1]);
    return chord;
  }))).catch(() => {}); // The ring is complete without them.

  const present = [...MAIN_RELATIONS, "other"].filter((kind) => nodes.some((node) => node.kind === kind));
  const figure = h("figure.neighbourhood.card", { "aria-label": t("neighbourhood", { word }) },
    h("div.ring", { "--rows": Math.max(6, Math.ceil(nodes.length / 2)) },
      svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" },
        chords, nodes.map((node) => node.parts[0])),
      h("a.hub", { lang: "pt", href: href("word", { word }), "--letters": Math.max(...word.split(" ").map((part) => part.length)) }, word),
      nodes.map((node) => node.parts[1])),
    h("ul.legend", {}, present.map((kind) => h(`li.tone-${kind}`, {}, t(`heading.${kind}`)))),
    caption);
  return figure;
}
