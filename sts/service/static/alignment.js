// Two sentences with their matched words joined, in two rows or two columns. Between long texts
// the lines would tangle, so those have their differences marked.

import { h, svg } from "../../static/js/dom.js";
import { addTexts, t } from "../../static/js/language.js";
import { tone } from "../../static/js/relations.js";
import { href } from "../../static/js/router.js";
import { marked, words } from "../../static/js/widgets.js";
import { isAlike, linkName } from "./reasons.js";

addTexts({
  "alignment.title": ["Palavras alinhadas", "Aligned words"],
  "alignment.long": ["Onde diferem", "Where they differ"],
  "alignment.unmatched": ["sem correspondência", "no counterpart"],
  "alignment.alike": ["outra palavra, o mesmo sentido", "another word, the same meaning"],
  "alignment.changed": ["outro sentido", "another meaning"],
  "alignment.hint": [
    "Cada linha lê-se de A para B. Clique numa palavra para a ver na rede.",
    "Each line reads from A to B. Click a word to see it in the network.",
  ],
});

const PLAIN = ["same", "stem", "lemma"];
const MOST_WORDS_TO_JOIN = 14;

function toneOf(link) {
  return `tone-${PLAIN.includes(link.relation) ? "plain" : tone(link.relation)}`;
}

/** Cut a text into pieces: one for each linked span, overlaps merged, and one for each other word. */
function pieces(text, spans) {
  const letters = [...text], found = []; // Spans count code points, and JavaScript does not.
  const addWords = (start, end) => found.push(...words(letters.slice(start, end).join("")).map(({ word }) => ({ text: word })));
  let done = 0;
  for (const [start, end] of [...spans].sort((x, y) => x[0] - y[0])) {
    if (start >= done) {
      addWords(done, start);
      found.push({ start });
    }
    const piece = found.at(-1);
    piece.end = done = Math.max(done, end);
    piece.text = letters.slice(piece.start, done).join("");
  }
  addWords(done, letters.length);
  return found;
}

function sentence(side, found, links) {
  const parts = pieces(found[side], links.map((link) => link[`span_${side}`]));
  for (const part of parts) part.element = h("a.token", { href: href("word", { word: part.text }) }, part.text);
  for (const link of links) {
    const [start] = link[`span_${side}`];
    const { element } = parts.find((part) => part.start <= start && start < part.end);
    if (!element.classList.contains("linked")) element.classList.add("linked", toneOf(link));
    link.ends.push(element);
  }
  return h("div.sentence", { lang: "pt" }, h("b", {}, side.toUpperCase()), parts.map((part) => part.element));
}

/** Slide each label along its line to the first place that is free. */
function placeLabel(label, line, taken) {
  const [width, height] = [label.offsetWidth, label.offsetHeight];
  const places = [0.5, 0.3, 0.7, 0.16, 0.84].map((share) => line.getPointAtLength(share * line.getTotalLength()));
  const clashes = (point) => taken.some((other) =>
    Math.abs(other.x - point.x) < (other.width + width) / 2 && Math.abs(other.y - point.y) < height);
  const { x, y } = places.find((point) => !clashes(point)) ?? places[0];
  taken.push({ x, y, width });
  label.style.setProperty("--x", `${x}px`);
  label.style.setProperty("--y", `${y}px`);
}

function draw(board, links) {
  board.classList.remove("upright");
  const upright = [...board.querySelectorAll(".sentence")].some((row) => row.scrollWidth > row.clientWidth);
  board.classList.toggle("upright", upright);
  const origin = board.getBoundingClientRect(), taken = [];
  for (const link of links) {
    const [a, b] = link.ends.map((end) => end.getBoundingClientRect());
    const [x1, x2] = (upright ? [a.right, b.left] : [a.x + a.width / 2, b.x + b.width / 2]).map((x) => x - origin.x);
    const [y1, y2] = (upright ? [a.y + a.height / 2, b.y + b.height / 2] : [a.bottom, b.top]).map((y) => y - origin.y);
    const [x, y] = [(x1 + x2) / 2, (y1 + y2) / 2];
    link.line.setAttribute("d", `M${x1} ${y1}C${upright ? `${x} ${y1} ${x} ${y2}` : `${x1} ${y} ${x2} ${y}`} ${x2} ${y2}`);
  }
  for (const link of links) if (link.label) placeLabel(link.label, link.line, taken);
}

function differences(found) {
  const passage = (side) => {
    const links = found.links.filter((link) => link[`span_${side}`]), span = (link) => link[`span_${side}`];
    const unmatched = words(found[side])
      .filter(({ start, end }) => !links.some((link) => span(link)[0] < end && start < span(link)[1]))
      .map(({ start, end }) => [start, end, "mark.tone-other"]);
    const changed = links.filter((link) => !PLAIN.includes(link.relation))
      .map((link) => [...span(link), isAlike(link.relation) ? "mark.tone-synonym" : "mark.tone-antonym"]);
    return h("div", {}, h("h3.label", {}, side.toUpperCase()),
      h("p.passage", { lang: "pt" }, marked(found[side], [...unmatched, ...changed])));
  };
  const keys = { other: "unmatched", antonym: "changed", synonym: "alike" };
  return h("section.card", {},
    h("h2.label", {}, t("alignment.long")),
    h("div.differences", {}, passage("a"), passage("b")),
    h("ul.legend", {}, Object.entries(keys).map(([colour, key]) => h(`li.tone-${colour}`, {}, t(`alignment.${key}`)))));
}

export function alignment(found) {
  if (Math.max(words(found.a).length, words(found.b).length) > MOST_WORDS_TO_JOIN) return differences(found);
  const links = found.links.filter((link) => link.span_a && link.span_b).map((link) => ({
    ...link,
    ends: [],
    line: svg("path", { class: toneOf(link), "--weight": link.weight }),
    label: link.relation !== "same" && h(`span.link-name.${toneOf(link)}`, { "aria-hidden": "true" }, linkName(link)),
  }));
  const board = h("div.alignment", {},
    svg("svg", { "aria-hidden": "true" }, links.map((link) => link.line)),
    sentence("a", found, links), sentence("b", found, links), links.map((link) => link.label));
  const card = h("section.card", {},
    h("h2.label", {}, t("alignment.title")),
    board,
    h("p.hint", {}, t("alignment.hint")));
  // Drawing may change the board's height, so only its width is watched.
  const ruler = board.appendChild(h("div.ruler"));
  new ResizeObserver(() => board.isConnected && draw(board, links)).observe(ruler);
  return card;
}
