// The server speaks English. These are the messages that the page can meet, in its readers' words.

import { h } from "./dom.js";
import { addTexts, inVariety, language, t } from "./language.js";

addTexts({ line: ["Linha", "Row"] });

const messages = [];
const PLACE = /^upload\S*, (?:line|row) (\d+): /;

/** Each is [pattern, Portuguese] or, where the server's words do not suit the page, [pattern,
 * Portuguese, English]. "$1" is the pattern's first group. */
export function addMessages(more) {
  messages.push(...more);
}

addMessages([
  [/^this database has no graph (.*); use one of: ([^.]*)/s, "Não existe a rede $1. As redes são: $2.", "There is no graph $1. The graphs are: $2."],
  [/^unknown variety (.*); use/s, "Não existe a variedade $1. Escolha pt-PT ou pt-BR."],
  [
    /^(.*) has no sense (.*); give/s,
    "A palavra $1 não tem o sentido $2. Pesquise-a de novo para ver os sentidos.",
    "The word $1 has no sense $2. Search for it again to see its senses.",
  ],
  [/ is not a word of the text /, "Não há sinónimos para isto.", "There are no synonyms for this."],
  [/String should have at most (\d+)/, "O texto tem mais de $1 caracteres.", "The text has over $1 characters."],
  [/^the query string is over/, "O texto é demasiado longo.", "The text is too long."],
  [/^the (?:body|file) is over (\d+ MB)/, "O ficheiro tem mais de $1. Divida-o em partes.", "The file is over $1. Split it into parts."],
  [/^the body did not arrive/, "O envio demorou demasiado. Tente de novo."],
  [/^too many requests|^the engine process stopped/, "O servidor está ocupado. Tente de novo daqui a pouco."],
  [/^the database cannot be used/, "Não é possível ler a base de dados. Avise o responsável pelo servidor."],
  [/^the model or index cannot be used/, "Não é possível abrir o modelo ou o índice. Avise o responsável pelo servidor."],
  [/^the server failed|^HTTP 5/, "Houve uma falha no servidor. Se continuar, avise o responsável por ele."],
]);

/** Return a message in the reader's language. One that is not listed stays in English. */
export function message(english) {
  const line = english.match(PLACE)?.[1], rest = english.replace(PLACE, "");
  const [pattern, portuguese, plainEnglish] = messages.find(([one]) => one.test(rest)) ?? [];
  const text = language === "pt" ? portuguese && inVariety(portuguese) : plainEnglish;
  const place = line ? `${t("line")} ${line}: ` : "";
  if (!text) return h("span", { lang: "en" }, place, rest);
  const groups = rest.match(pattern);
  return place + text.replace(/\$(\d)/g, (_, n) => groups[n]);
}
