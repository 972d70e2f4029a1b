// Drop in a table, see how it is read and correct that, and follow the work on it.

import { offers, Refusal, upload } from "../../static/js/api.js";
import { fill, h, icon } from "../../static/js/dom.js";
import { addTexts, number, t } from "../../static/js/language.js";
import { message } from "../../static/js/messages.js";
import { announce, notice, problem, table } from "../../static/js/widgets.js";

addTexts({
  "file.kinds": ["Excel, CSV, TSV ou JSON, com até {rows} linhas", "Excel, CSV, TSV or JSON, with up to {rows} rows"],
  "file.reading": ["A ler {name}…", "Reading {name}…"],
  "file.progress": ["{done} de {total} linhas", "{done} of {total} rows"],
  "file.cancel": ["Cancelar", "Cancel"],
  "file.cancelled": ["Cancelado.", "Cancelled."],
  "file.sheet": ["Folha", "Sheet"],
  "file.header": ["A primeira linha é", "The first row is"],
  "file.header.true": ["um cabeçalho", "a header"],
  "file.header.false": ["uma linha de dados", "a row of data"],
  "file.column": ["Coluna {number}", "Column {number}"],
  "file.all": ["Todas as de texto", "All that hold text"],
  "file.choose": ["Escolha…", "Choose…"],
  "file.ask.sheet": ["Há mais de uma folha que pode servir: escolha uma.", "More than one sheet could serve: choose one."],
  "file.ask.header": ["Confirme se a primeira linha é um cabeçalho.", "Confirm whether the first row is a header."],
  "file.ask.columns": ["Escolha em que colunas estão os textos.", "Choose the columns that hold the texts."],
  "file.twice": ["Escolha colunas diferentes.", "Choose different columns."],
  "file.download": ["Descarregar {name}", "Download {name}"],
  "file.row": ["linha", "row"],
  "file.rows": ["linhas", "rows"],
});

const ALL = "all";
const ENDINGS = ["csv", "tsv", "txt", "json", "jsonl", "xml", "xlsx", "parquet"];
// The pickers and the result show these, so the server's notes on them would only repeat.
const ALREADY_SHOWN = /read as (the header|data)|--columns chooses|--sheet|rows repeat an earlier/;

/** The notes that came with an answer, in the reader's language. */
export function notes(response) {
  const said = JSON.parse(response.headers.get("Lkb-Notes") ?? "[]");
  return () => said.filter((note) => !ALREADY_SHOWN.test(note)).map((note) => h("p.hint", {}, message(note)));
}

function picker(name, label, choices, chosen, onchange) {
  const options = choices.map(([value, text]) => h("option", { value: String(value), selected: String(value) === String(chosen) }, text));
  return h("label.field", {},
    h("span.label", {}, label),
    h("select", { name, required: true, onchange, "data-key": `file:${name}` },
      chosen == null && h("option", { value: "" }, t("file.choose")), options));
}

/**
 * One lasts as long as the page, so a change of tab or language loses neither file nor work.
 *
 * `name` leads its texts: NAME.drop, NAME.go, NAME.working and NAME.ROLE for each of `roles`, the
 * columns that it reads. `work(tool)` does the job, and returns a function that draws the result.
 * With `readsAll`, the server takes every column of text unless one is chosen.
 */
export class FileTool {
  constructor({ name, route, roles, work, readsAll = false }) {
    Object.assign(this, { name, route, roles, work, readsAll });
    this.outcome = h("div.outcome");
    this.running = new AbortController();
    // A file may be dropped anywhere on the page, which the browser would otherwise leave to open it.
    for (const type of ["dragover", "dragleave", "drop"]) {
      addEventListener(type, (event) => {
        if (!this.outcome.isConnected || !event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        this.outcome.parentElement.classList.toggle("over", type === "dragover");
        if (type === "drop") this.open(event.dataTransfer.files[0]);
      });
    }
  }

  /** `title` goes above the place to drop the file. */
  element(title) {
    const onchange = ({ target }) => {
      this.open(target.files[0]);
      target.value = "";
    };
    this.draw();
    return h("section.file", {},
      title,
      h("label.drop", {}, h("input", { type: "file", onchange }), icon("upload"),
        h("strong", {}, t(`${this.name}.drop`)),
        h("span.hint", {}, t("file.kinds", { rows: number(offers.limits.batch_items) }))),
      this.outcome);
  }

  async open(file) {
    if (!file) return;
    const [, stem, suffix] = file.name.match(/^(.*?)(?:\.([^.]*?))?(?:\.gz)?$/is);
    const ending = ENDINGS.find((one) => one === suffix?.toLowerCase());
    Object.assign(this, { file, stem, ending, format: ending && ending !== "txt" ? ending : "csv" });
    Object.assign(this, { choices: {}, preview: null, result: null });
    document.querySelector("textarea:focus")?.blur();
    if (await this.read() && !this.preview.ask.length) await this.start();
  }

  /** Send the file with the reader's choices. */
  send(route, options) {
    const onProgress = ({ done, total }) => {
      this.progress = { done, total };
      this.drawProgress();
    };
    const all = { ending: this.ending, "keep-going": true, ...this.choices, ...options };
    return upload(route, this.file, all, { signal: this.running.signal, onProgress });
  }

  /** Do `task` in place of whatever was under way, and tell whether it ended well. */
  async attempt(doing, task) {
    this.running.abort();
    const { signal } = (this.running = new AbortController());
    Object.assign(this, { doing, progress: null, status: null });
    this.draw();
    this.reveal();
    announce(t(doing, this.file));
    try {
      await task();
    } catch (error) {
      if (!signal.aborted) this.status = () => problem(error, () => this.attempt(doing, task));
    }
    if (signal.aborted) return false;
    this.doing = null;
    this.draw();
    this.reveal();
    announce(this.outcome.querySelector(".notice, .spoken")?.innerText);
    return !this.status;
  }

  /** Scroll to what is new, unless the reader has gone on to type something else. */
  reveal() {
    if (document.activeElement.matches("textarea")) return;
    const isQuestion = !this.doing && !this.status && !this.result;
    (isQuestion ? this.outcome : this.outcome.querySelector(".working, .problem, .spoken, .notice"))
      ?.scrollIntoView({ block: isQuestion ? "start" : "center" });
  }

  cancel() {
    this.running.abort();
    Object.assign(this, { doing: null, status: () => notice(t("file.cancelled")) });
    this.draw();
    announce(t("file.cancelled"));
  }

  read() {
    this.result = null;
    return this.attempt("file.reading", async () => {
      const [preview] = await (await this.send(`${this.route}/preview`)).json();
      if (!preview.rows.length && preview.sheets.length < 2) throw new Refusal("upload is empty");
      preview.offersAll = this.readsAll && !preview.ask.includes("columns");
      if (preview.offersAll) preview.chosen = { [this.roles[0]]: ALL };
      this.preview = preview;
    });
  }

  start() {
    this.result = null;
    return this.attempt(`${this.name}.working`, async () => {
      this.result = await this.work(this);
    });
  }

  /** Return the address of an answer, for a link that downloads it. */
  async address(response) {
    const content = await response.blob();
    URL.revokeObjectURL(this.lastAddress);
    return (this.lastAddress = URL.createObjectURL(content));
  }

  pickers() {
    const { sheets, sheet, header, columns, chosen, offersAll } = this.preview;
    const names = columns.map((name, n) => [n + 1, header && name ? name : t("file.column", { number: n + 1 })]);
    const choices = offersAll ? [[ALL, t("file.all")], ...names] : names;
    const reread = (changes) => {
      this.choices = { sheet, ...changes };
      this.read();
    };
    const pickedColumns = () => this.roles.map((role) => form.elements[role].value);
    const pickColumn = () => {
      this.roles.forEach((role) => (chosen[role] = form.elements[role].value || undefined));
      this.choices = { sheet, header, columns: pickedColumns().filter((column) => column !== ALL).join(",") };
      form.elements[this.roles.at(-1)].setCustomValidity(new Set(pickedColumns()).size < this.roles.length ? t("file.twice") : "");
    };
    const submit = (event) => {
      event.preventDefault();
      this.choices = { ...this.choices, sheet, header };
      this.preview.ask = [];
      this.start();
    };
    const form = h("form.actions.pickers", { onsubmit: submit },
      sheets.length > 1 && picker("sheet", t("file.sheet"), sheets.map((name) => [name, name]), sheet,
        ({ target }) => reread({ sheet: target.value })),
      picker("header", t("file.header"), [true, false].map((is) => [is, t(`file.header.${is}`)]), header,
        ({ target }) => reread({ header: target.value })),
      this.roles.map((role) => picker(role, t(`${this.name}.${role}`), choices, chosen[role], pickColumn)),
      h(this.result || this.doing ? "button.secondary" : "button.primary", { "data-key": "file:go" }, t(`${this.name}.go`)));
    return [form, !this.result && table(names.map(([, name]) => name), this.preview.rows)];
  }

  drawProgress() {
    const row = this.outcome.querySelector(".working");
    if (!row || !this.progress) return;
    const { done, total } = this.progress;
    Object.assign(row.querySelector("progress"), { max: total || 1, value: done });
    fill(row.querySelector(".hint"), t("file.progress", { done: number(done), total: number(total) }));
  }

  draw() {
    const focused = this.outcome.contains(document.activeElement) && (document.activeElement.dataset.key ?? "file:go");
    const [form, rows] = this.preview ? this.pickers() : [], asked = this.preview?.ask ?? [];
    fill(this.outcome,
      asked.length > 0 && notice(asked.map((choice) => t(`file.ask.${choice}`)).join(" ")),
      form,
      this.doing && h("p.actions.working", {},
        t(this.doing, this.file), h("progress", { "aria-label": t(this.doing, this.file) }), h("span.hint"),
        h("button.secondary", { onclick: () => this.cancel() }, t("file.cancel"))),
      this.status?.(),
      this.result?.(),
      rows);
    this.drawProgress();
    if (focused) this.outcome.querySelector(`[data-key="${focused}"]`)?.focus({ preventScroll: true });
  }
}
