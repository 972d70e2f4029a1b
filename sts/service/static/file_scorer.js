// Score a file of pairs: its first rows are shown, and the whole is downloaded.

import { h, icon } from "../../static/js/dom.js";
import { addTexts, counted, number, t } from "../../static/js/language.js";
import { table } from "../../static/js/widgets.js";
import { FileTool, notes } from "./file_tool.js";

addTexts({
  "pairs.title": ["Muitos pares de uma vez", "Many pairs at once"],
  "pairs.drop": ["Arraste para aqui um ficheiro de pares, ou clique para escolher", "Drop a file of pairs here, or click to choose one"],
  "pairs.a": ["Coluna da frase A", "Column of sentence A"],
  "pairs.b": ["Coluna da frase B", "Column of sentence B"],
  "pairs.go": ["Pontuar", "Score"],
  "pairs.working": ["A pontuar {name}…", "Scoring {name}…"],
  "pairs.scored": ["pontuado", "scored"],
  "pairs.first": ["As primeiras linhas:", "The first rows:"],
  "pairs.relation": ["Implicação", "Entailment"],
  "pairs.label.none": ["nenhuma", "none"],
  "pairs.label.entailment": ["implicação", "entailment"],
  "pairs.label.paraphrase": ["paráfrase", "paraphrase"],
});

const ROWS_SHOWN = 6;
let chosenModel;

/** Only the pair and its answers: the other cells would show without their formats. */
function firstRows(rows, { header, columns, chosen }) {
  const texts = (row) => ["a", "b"].map((role) => String(row[header ? columns[chosen[role] - 1] : role] ?? ""));
  const cells = rows.map((row) => [
    row.score != null && h("b", {}, number(row.score, 2)),
    row.entailment && t(`pairs.label.${row.entailment}`),
    ...texts(row),
  ]);
  const names = ["compare.similarity", "pairs.relation", "compare.a", "compare.b"].map((key) => t(key));
  return rows.length > 0 && [h("p.hint", {}, t("pairs.first")), table(names, cells)];
}

async function work(tool) {
  const model = chosenModel(), { route, stem, format } = tool, preview = structuredClone(tool.preview);
  const whole = await tool.send(route, { model, format });
  const first = await (await tool.send(route, { model, limit: ROWS_SHOWN })).json();
  const href = await tool.address(whole), said = notes(whole);
  return () => {
    const name = `${stem}-${t("pairs.scored")}.${format}`;
    return [
      h("p.actions.spoken", {},
        h("a.primary", { href, download: name }, icon("download"), t("file.download", { name })),
        h("span.hint", {}, `${counted(Number(whole.headers.get("Lkb-Rows")), "file.row")} · ${model}`)),
      said(),
      firstRows(first, preview),
    ];
  };
}

const tool = new FileTool({ name: "pairs", route: "sts/score/file", roles: ["a", "b"], work });

/** `model` returns the name of the model to score with. */
export function fileScorer(model) {
  chosenModel = model;
  return tool.element(h("h2", {}, t("pairs.title")));
}
