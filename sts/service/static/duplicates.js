import { h, icon } from "../../static/js/dom.js";
import { addTexts, number, t } from "../../static/js/language.js";
import { growingList, intro, notice } from "../../static/js/widgets.js";
import { FileTool, notes } from "./file_tool.js";

addTexts({
  "duplicates.tab": ["Duplicados", "Duplicates"],
  "duplicates.title": ["Encontrar linhas repetidas", "Find repeated rows"],
  "duplicates.lead": [
    "Veja que linhas de uma lista dizem o mesmo, apesar de gralhas, abreviaturas ou sinónimos, e fique só com uma de cada.",
    "See which rows of a list say the same, despite typos, abbreviations or synonyms, and keep just one of each.",
  ],
  "duplicates.drop": ["Arraste para aqui um ficheiro de textos, ou clique para escolher", "Drop a file of texts here, or click to choose one"],
  "duplicates.text": ["Coluna a comparar", "Column to compare"],
  "duplicates.go": ["Procurar duplicados", "Find duplicates"],
  "duplicates.working": ["A comparar as linhas de {name}…", "Comparing the rows of {name}…"],
  "duplicates.found": ["Linhas que repetem outra: {count} de {total}.", "Rows that repeat another: {count} of {total}."],
  "duplicates.none": ["Nenhuma das {total} linhas repete outra.", "None of the {total} rows repeats another."],
  "duplicates.save.unique": ["Descarregar sem os duplicados", "Download without the duplicates"],
  "duplicates.save.marked": ["Descarregar com os duplicados assinalados", "Download with the duplicates marked"],
  "duplicates.unique": ["sem-duplicados", "unique"],
  "duplicates.marked": ["duplicados", "duplicates"],
});

const FIRST_GROUPS = 20, MOST_IN_A_GROUP = 10;

/** The server adds `group`, `duplicate` and `score` after the file's own cells. */
function parted(row) {
  const cells = Object.values(row), [group] = cells.splice(-3);
  return { group, text: cells.filter((cell) => cell != null && cell !== "").join(" · ") };
}

function groupCard(rows) {
  return h("li.card", { lang: "pt" },
    rows.slice(0, MOST_IN_A_GROUP).map(({ text }) => h("p", {}, text)),
    rows.length > MOST_IN_A_GROUP && h("p", {}, `+ ${number(rows.length - MOST_IN_A_GROUP)}`));
}

function saveButton(selector, kind) {
  const save = () => tool.attempt("duplicates.working", async () => {
    const answer = await tool.send(tool.route, { format: tool.format, unique: kind === "unique" });
    h("a", { href: await tool.address(answer), download: `${tool.stem}-${t(`duplicates.${kind}`)}.${tool.format}` }).click();
  });
  return h(selector, { onclick: save, "data-key": `file:${kind}` }, icon("download"), t(`duplicates.save.${kind}`));
}

async function work() {
  const answer = await tool.send(tool.route), said = notes(answer), rows = (await answer.json()).map(parted);
  const all = [...Map.groupBy(rows, (row) => row.group).values()], groups = all.filter((group) => group.length > 1);
  return () => {
    const counts = { count: number(rows.length - all.length), total: number(rows.length) };
    if (!groups.length) return [notice(t("duplicates.none", counts)), said()];
    return [
      h("h2.spoken", {}, t("duplicates.found", counts)),
      h("p.actions", {}, saveButton("button.primary", "unique"), saveButton("button.secondary", "marked")),
      said(),
      h("div", {}, growingList("groups", "ol.groups", groups, groupCard, FIRST_GROUPS)),
    ];
  };
}

const tool = new FileTool({ name: "duplicates", route: "sts/dedupe/file", roles: ["text"], work, readsAll: true });

export default { name: "duplicates", render: async () => [intro("duplicates"), tool.element()] };
