// Each text is [Portuguese, English]. "{name}" is filled in.

const texts = {};
const BRAZILIAN = [
  [/(sin|ant|hiper|hip)ónim/gi, "$1ônim"],
  [/ficheiro/g, "arquivo"],
  [/Descarregar/, "Baixar"],
  [/Secções/, "Seções"],
  [/^A (\p{L}+[aei])r(?= |…)/u, (_, stem) => `${stem[0].toUpperCase()}${stem.slice(1)}ndo`],
  [/está a (\p{L}+[aei])r\b/u, "está $1ndo"],
  [/gralhas/, "erros de digitação"],
  [/Guarde/, "Salve"],
  [/\bfolha/g, "planilha"],
  [/Folha/, "Planilha"],
  [/é aceite/, "é aceito"],
  [/conjuntivo/, "subjuntivo"],
  [/Condicional/, "Futuro do pretérito"],
  [/\bcalão/, "chulo"],
];
export const inBrazil = navigator.language.toLowerCase() === "pt-br";

export let language = navigator.language.toLowerCase().startsWith("pt") ? "pt" : "en";

export function setLanguage(chosen) {
  if (chosen === "pt" || chosen === "en") language = chosen;
  document.documentElement.lang = language;
}

export function addTexts(more) {
  Object.assign(texts, more);
}

export function hasText(key) {
  return Object.hasOwn(texts, key);
}

export function inVariety(portuguese) {
  return inBrazil ? BRAZILIAN.reduce((text, rule) => text.replace(...rule), portuguese) : portuguese;
}

export function t(key, values = {}) {
  const text = language === "pt" ? inVariety(texts[key][0]) : texts[key][1];
  return text.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export function number(value, decimals = 0) {
  const locale = language === "en" ? "en" : inBrazil ? "pt-BR" : "pt-PT";
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return value.toLocaleString(locale, digits);
}

/** "1 voto", "3 votos": the texts `key` and `keys`. */
export function counted(count, key) {
  return `${number(count)} ${t(count === 1 ? key : `${key}s`)}`;
}
