// The views that sts adds to the page.

import { offers } from "../../static/js/api.js";
import { h } from "../../static/js/dom.js";
import check from "./check.js";
import compare from "./compare.js";
import duplicates from "./duplicates.js";
import "./messages.js";
import search from "./search.js";

await new Promise((done) => {
  const href = new URL("sts.css", import.meta.url);
  document.head.append(h("link", { rel: "stylesheet", href, onload: done, onerror: done }));
});

export default [compare, check, duplicates, ...(offers.indexes.length ? [search] : [])];
