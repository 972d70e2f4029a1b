// All state is in the address after "#", so every view can be shared and Back works.

import { queryString } from "./api.js";

export function current() {
  const [, name, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  const given = [...new URLSearchParams(query)].filter(([, value]) => value.trim());
  return { name: name || "word", options: Object.fromEntries(given) };
}

/** The address of a view, keeping the reader's choice of graph, variety and language. */
export function href(name, options = {}) {
  const { graph, variety, lang } = current().options;
  return `#/${name}${queryString({ ...options, ...{ graph, variety, lang, ...options } })}`;
}

/** The address of this view with some options changed. */
export function hrefWith(changes) {
  const { name, options } = current();
  return href(name, { ...options, ...changes });
}

export function go(address) {
  if (address === location.hash) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = address;
}

/** What is on view, whatever the language, the switches and the chosen sense. */
export function subject() {
  const { name, options: { graph, variety, lang, sense, ...rest } } = current();
  return name + queryString(rest);
}
