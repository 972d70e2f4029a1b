// A word's forms: a small table for each tense of a verb, or for a noun or an adjective.

import { h } from "./dom.js";
import { addTexts, hasText, t } from "./language.js";
import { folded } from "./widgets.js";

// After "forms." come the values of Universal Dependencies' features.
addTexts({
  forms: ["Formas", "Forms"],
  "forms.Ind Pres": ["Presente", "Present"],
  "forms.Ind Past": ["Pretérito perfeito", "Preterite"],
  "forms.Ind Imp": ["Pretérito imperfeito", "Imperfect"],
  "forms.Ind Pqp": ["Mais-que-perfeito", "Pluperfect"],
  "forms.Ind Fut": ["Futuro", "Future"],
  "forms.Cnd": ["Condicional", "Conditional"],
  "forms.Sub Pres": ["Presente do conjuntivo", "Present subjunctive"],
  "forms.Sub Imp": ["Imperfeito do conjuntivo", "Imperfect subjunctive"],
  "forms.Sub Fut": ["Futuro do conjuntivo", "Future subjunctive"],
  "forms.Imp": ["Imperativo", "Imperative"],
  "forms.personal": ["Infinitivo pessoal", "Personal infinitive"],
  "forms.nominal": ["Formas nominais", "Non-finite forms"],
  "forms.Inf": ["infinitivo", "infinitive"],
  "forms.Ger": ["gerúndio", "gerund"],
  "forms.Part": ["particípio", "participle"],
  "forms.Masc": ["masculino", "masculine"],
  "forms.Fem": ["feminino", "feminine"],
  "forms.any": ["formas", "forms"],
});

const PRONOUNS = { Sing: ["eu", "tu", "ele, você"], Plur: ["nós", "vós", "eles, vocês"] };
const FORMS_IN_A_GLANCE = 4;

/** Return the heading of a form's table, and the name of its row. */
function place({ pos, features }) {
  const is = Object.fromEntries(features.split("|").map((feature) => feature.split("=")));
  const named = (key, otherwise = "any") => t(`forms.${hasText(`forms.${key}`) ? key : otherwise}`);
  if (is.Person) return [named([is.Mood, is.Tense].join(" ").trim(), "personal"), PRONOUNS[is.Number][is.Person - 1]];
  if (is.VerbForm) return [named("nominal"), named(is.VerbForm)];
  return [hasText(`pos.${pos}`) ? t(`pos.${pos}`) : named("any"), named(is.Gender)];
}

export function formTables(forms, typed) {
  const distinct = [...new Set(forms.map(({ form }) => form))];
  if (distinct.length < 2) return null;
  const cell = (row) => [...new Set(row.map(({ form }) => form))]
    .map((form, n) => [n > 0 && ", ", form === typed.toLowerCase() ? h("mark", {}, form) : form]);
  const tables = [...Map.groupBy(forms, (form) => place(form)[0])].map(([heading, group]) => h("div", {},
    h("h3.label", {}, heading),
    h("table", {}, h("tbody", {}, [...Map.groupBy(group, (form) => place(form)[1])].map(([name, row]) =>
      h("tr", {}, h("th", { scope: "row" }, name), h("td", { lang: "pt" }, cell(row))))))));
  const glance = distinct.slice(0, FORMS_IN_A_GLANCE).join(", ") + (distinct.length > FORMS_IN_A_GLANCE ? "…" : "");
  return folded("forms", "details.card.forms", [h("h2", {}, t("forms")), h("small", { lang: "pt" }, glance)],
    h("div.paradigms", {}, tables));
}
