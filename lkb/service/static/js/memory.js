// What the reader would lose when a view is drawn again: typed text, open lists, and the place.

import { subject } from "./router.js";

const drafts = new Map(), places = new Map(), states = new Map();
const FIELDS = "input[data-key], textarea[data-key]";

history.scrollRestoration = "manual"; // The browser would scroll before the view is there.

/** A draft belongs to what its box first held, so another word or example starts afresh. */
function draftKey(view, field) {
  return JSON.stringify([view, field.dataset.key, field.defaultValue]);
}

export function keepDrafts(view, root) {
  for (const field of root.querySelectorAll(FIELDS)) {
    if (field.value === field.sent) drafts.delete(draftKey(view, field));
    else drafts.set(draftKey(view, field), field.value);
  }
}

export function restoreDrafts(view, root) {
  for (const field of root.querySelectorAll(FIELDS)) field.value = drafts.get(draftKey(view, field)) ?? field.value;
}

// Text that was sent is in the address, and is no longer a draft.
addEventListener("submit", (event) => {
  for (const field of event.target.querySelectorAll(FIELDS)) field.sent = field.value;
}, true);

export function keepPlace(shown) {
  places.set(shown, scrollY);
}

/** Scroll to where the reader was, after Back, Forward or a return to a tab. Tell if it did. */
export function restorePlace(shown, isOtherTab) {
  const returned = (history.state?.seen || isOtherTab) && places.has(shown);
  history.replaceState({ seen: true }, "");
  if (returned) scrollTo(0, places.get(shown));
  return returned;
}

/** Return an object that is the same each time that this part of this subject is drawn. */
export function remembered(part) {
  const key = `${subject()} ${part}`;
  if (!states.has(key)) states.set(key, {});
  return states.get(key);
}
